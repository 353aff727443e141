//! Every snippet of the gallery and the lessons, at each keystroke of typing it.

use sparkloom::effect::{Collider, Emitter, ForceLaw, Trigger, Update, Value};
use sparkloom::files::{Files, embedded};

use super::properties::{assert_presentable, prefixes};
use super::*;

/// Every name that any snippet has, so that a prefix is not cut short by an unknown one.
const NAMES: [(&str, Type); 4] = [
    ("p t age life id dt size opacity event.size event.age event.life event.id", Type::Float),
    ("position velocity color normal angles spin event.position event.velocity event.color", Type::Vec3),
    ("uv", Type::Vec2),
    ("alive", Type::Bool),
];

fn snippets(emitter: &Emitter) -> Vec<(Gives, &Snippet)> {
    let props = emitter.outputs.iter().map(|output| &output.props).chain([&emitter.props]);
    let settings = props.flat_map(|props| props.0.values()).map(|setting| &setting.value);
    let values = settings.chain(emitter.attributes.iter().map(|attribute| &attribute.value));
    let mut found: Vec<&Snippet> = Vec::new();
    found.extend(values.filter_map(|value| if let Value::Snippet(it) = value { Some(it) } else { None }));
    found.extend(
        emitter.forces.iter().filter_map(|force| if let ForceLaw::Snippet(it) = &force.law { Some(it) } else { None }),
    );
    found.extend(
        emitter
            .colliders
            .iter()
            .filter_map(|collider| if let Collider::Distance(it) = collider { Some(it) } else { None }),
    );
    found.extend(
        emitter
            .emissions
            .iter()
            .filter_map(|emission| if let Trigger::Condition(it) = &emission.trigger { Some(it) } else { None }),
    );
    let update = if let Some(Update::Snippet(it)) = &emitter.update { Some((Gives::Nothing, it)) } else { None };
    found.into_iter().map(|snippet| (Gives::Any, snippet)).chain(update).collect()
}

fn add(variables: &mut Vec<Variable>, name: &str, ty: Type) {
    variables.push(Variable::new(name, ty, Access::Write(format!("in_{}", variables.len()))));
}

#[test]
fn every_prefix_of_every_shipped_snippet_gives_a_value_or_a_located_error() {
    let mut seen = std::collections::HashSet::new();
    for path in embedded::gallery().into_iter().chain(embedded::lessons()) {
        let files = Files::default();
        let effect = sparkloom::script::run(&files, &path, &Arc::default()).effect.expect("a shipped script runs");
        let library = Library::new(&files, &effect.glsl).unwrap();
        for emitter in &effect.emitters {
            let mut variables: Vec<Variable> = effect.params.iter().map(Variable::from).collect();
            for (names, ty) in NAMES {
                names.split(' ').for_each(|name| add(&mut variables, name, ty));
            }
            let run = |variables: &[Variable], gives, code: &str| {
                translate_in(&Scope { gives, variables, other: true, has_pixels: false, library: &library }, code)
            };
            for attribute in &emitter.attributes {
                let ty = match &attribute.value {
                    Value::Snippet(it) => {
                        run(&variables, Gives::Any, &it.code).ok().and_then(|translated| translated.ty)
                    }
                    _ => (attribute.shape != Some(sparkloom::effect::Shape::Number)).then_some(Type::Vec3),
                };
                add(&mut variables, &attribute.name.name, ty.unwrap_or(Type::Float));
            }
            for (gives, snippet) in
                snippets(emitter).into_iter().filter(|(_, snippet)| seen.insert(snippet.code.clone()))
            {
                for code in prefixes(&snippet.code) {
                    run(&variables, gives, code).err().iter().for_each(|error| assert_presentable(error, code));
                }
            }
        }
    }
}

#[test]
fn a_slip_in_an_imported_file_is_found_past_line_ends_tabs_and_accents() {
    let lib = "fn shape(it) {\r\n\tit.ribbon_shape(`=float a = p;\r\n\t// é\r\n\t/* é */ return a * lief;`)\r\n}";
    let files = Files::default()
        .with_text("/slip/main.rhai", r#"import "lib" as lib; lib::shape(ribbon("a"));"#)
        .with_text("/slip/lib.rhai", lib);
    let effect = sparkloom::script::run(&files, "/slip/main.rhai".as_ref(), &Arc::default()).effect.unwrap();
    let library = Library::default();
    let scope =
        Scope { gives: Gives::Number, variables: &variables(), other: false, has_pixels: false, library: &library };
    let error =
        Translator::default().translate(snippets(&effect.emitters[0])[0].1, &scope, "s1").unwrap_err().remove(0);
    assert_eq!(format!("{:?}", error.span.unwrap()), "/slip/lib.rhai:4:21");
    assert_eq!(error.hint.unwrap(), "did you mean `life`?");
}
