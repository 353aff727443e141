//! A ribbon's shape, and its other parts, as code for other programs.

mod aframe;
mod function;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec4;

use super::print::{self, Purpose};
use super::{Access, Gives, Library, Scope, Type, Variable, event_fields, program};
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::grammar::Wanted;
use crate::effect::{Attribute, Curve, Effect, Key, Named, Output, Prop, Shape, Snippet, Value};
use crate::files::Files;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
    Hlsl,
    /// The `ribbonShape` item of A-Frame's `sprite-particles` attribute.
    AFrame,
}

/// What an exported function may take. It always takes the first two.
const INPUTS: [(&str, Type); 10] = [
    ("p", Type::Float),
    ("t", Type::Float),
    ("age", Type::Float),
    ("life", Type::Float),
    ("id", Type::Float),
    ("position", Type::Vec3),
    ("velocity", Type::Vec3),
    ("birth_position", Type::Vec3),
    ("birth_velocity", Type::Vec3),
    ("camera_position", Type::Vec3),
];

/// What only some parts may take besides. The user's own names hide these.
const ALONG: [(&str, Type); 3] = [("s", Type::Float), ("tangent", Type::Vec3), ("curvature", Type::Float)];
const ON_SURFACE: [(&str, Type); 5] = [
    ("uv", Type::Vec2),
    ("normal", Type::Vec3),
    ("color", Type::Vec3),
    ("view", Type::Vec3),
    ("screen_uv", Type::Vec2),
];

/// A setting of a ribbon that can be exported.
pub struct Part {
    pub prop: Prop,
    /// Its function is `ribbon_` and this.
    pub name: &'static str,
    gives: Gives,
    purpose: &'static str,
}

pub const PARTS: [Part; 6] = [
    Part { prop: Prop::RibbonShape, name: "shape", gives: Gives::Number, purpose: "is a factor on a ribbon's width" },
    Part {
        prop: Prop::Shade,
        name: "shade",
        gives: Gives::Color,
        purpose: "is a pixel's sRGB colour, and a factor on its opacity",
    },
    Part { prop: Prop::RibbonPath, name: "path", gives: Gives::Vector, purpose: "is a point of a ribbon, in metres" },
    Part { prop: Prop::Color, name: "color", gives: Gives::Color, purpose: "is a ribbon's sRGB colour, and its alpha" },
    Part { prop: Prop::Opacity, name: "opacity", gives: Gives::Number, purpose: "is a factor on a ribbon's alpha" },
    Part {
        prop: Prop::RibbonSection,
        name: "section",
        gives: Gives::Pair,
        purpose: "is the point q of the way round a tube, in widths",
    },
];

/// The output's `ribbon_shape` as a self-contained `ribbon_shape(p, t, …)`, or as `ribbonShape: =…`.
///
/// Params are written as their present values, and keys that vary between particles as their means.
pub fn export_function(
    effect: &Effect,
    output: &Output,
    language: Language,
    files: &Files,
) -> Result<String, Vec<Diagnostic>> {
    export_part(effect, output, &PARTS[0], language, files)
}

/// The same for any part. Its function too is called `ribbon_shape`.
pub fn export_part(
    effect: &Effect,
    output: &Output,
    part: &Part,
    language: Language,
    files: &Files,
) -> Result<String, Vec<Diagnostic>> {
    let library = Library::new(files, &effect.glsl)?;
    let span = output.props.span(part.prop).unwrap_or(&output.span);
    let snippet = match output.props.get(part.prop) {
        Some(Value::Snippet(snippet)) => snippet.clone(),
        Some(Value::Curve(curve)) if part.prop == Prop::RibbonSection => {
            let corners: Vec<_> =
                curve.means().into_iter().cycle().take(curve.keys.len() + 1).map(|it| [it; 2]).collect();
            formula(&Curve::even(corners), part, span)
        }
        Some(Value::Curve(curve)) => formula(curve, part, span),
        Some(Value::Path(path)) => formula(&path.as_curve(), part, span),
        _ => formula(&Curve::constant(Vec4::X), part, span),
    };

    let mut variables: Vec<Variable> =
        INPUTS.iter().map(|(name, ty)| Variable { yields: name.contains('_'), ..input(name, *ty) }).collect();
    let own: &[_] = match part.prop {
        Prop::Shade => &ON_SURFACE,
        Prop::RibbonSection => &[("q", Type::Float)],
        _ => &[],
    };
    variables.extend(own.iter().chain(&ALONG).map(|(name, ty)| Variable { yields: true, ..input(name, *ty) }));
    variables.extend(effect.params.iter().map(Variable::from));
    let owner = effect.emitters.iter().find(|emitter| emitter.outputs.iter().any(|own| std::ptr::eq(own, output)));
    for attribute in owner.iter().flat_map(|emitter| &emitter.attributes) {
        variables.push(attribute_input(attribute, &variables, &library));
    }
    let no_events =
        Access::Unavailable("an exported shape has no events: keep the value in an `attribute`, and read that");
    let of_event = |field: &Named| Variable::new(&format!("event.{}", field.name), Type::Float, no_events.clone());
    variables.extend(event_fields(&snippet).iter().map(of_event));
    // The user's own name wins.
    let is_hidden = |index: &usize| variables[index + 1..].iter().any(|later| later.name == variables[*index].name);
    let hidden: Vec<usize> = (0..variables.len()).filter(is_hidden).collect();
    hidden.into_iter().for_each(|index| variables[index].name.insert_str(0, "own_"));
    if language == Language::AFrame {
        for variable in variables[1..].iter_mut().filter(|variable| !matches!(variable.access, Access::Number(_))) {
            variable.access = Access::Unavailable("A-Frame's `ribbonShape` knows only `p`: put a number in its place");
        }
    }

    let has_pixels = part.prop == Prop::Shade;
    let scope = Scope { gives: part.gives, variables: &variables, other: false, has_pixels, library: &library };
    let program = program::link(&snippet, &scope)?.program;
    let (_, mut uses) = print::wgsl(&program, &variables, "shape", Purpose::Template);
    let is_free = |event: &mut Named| variables.iter().all(|other| other.name != print::since_input(&event.name));
    let timers: BTreeSet<String> = uses.events.extract_if(.., is_free).map(|it| print::since_input(&it.name)).collect();
    variables.extend(timers.iter().map(|name| input(name, Type::Float)));
    uses.reads.extend(timers);
    for (named, what) in [(&uses.nodes, "nodes"), (&uses.images, "pictures"), (&uses.events, "events")] {
        if let Some(Named { span, .. }) = named.first() {
            let error = Diagnostic::error(format!("an exported {} has no {what}", part.name));
            return Err(vec![error.hint("put a `param` or a `vec3(…)` in its place").at(span)]);
        }
    }
    let text = match language {
        Language::AFrame => aframe::item(&program, &snippet),
        _ => function::definition(&program, &variables, &uses, &snippet, part.purpose, language),
    };
    text.map_err(|error| vec![error.at(span)])
}

fn input(name: &str, ty: Type) -> Variable {
    Variable::new(name, ty, Access::Read(name.into()))
}

fn attribute_input(attribute: &Attribute, earlier: &[Variable], library: &Library) -> Variable {
    let ty = match (&attribute.value, attribute.shape) {
        (Value::Snippet(snippet), _) => {
            let mut variables = earlier.to_vec();
            variables.extend(event_fields(snippet).iter().map(|field| {
                let is_vector = matches!(field.name.as_str(), "position" | "velocity" | "color");
                input(&format!("event.{}", field.name), if is_vector { Type::Vec3 } else { Type::Float })
            }));
            let scope = Scope { gives: Gives::Any, variables: &variables, other: true, has_pixels: false, library };
            program::link(snippet, &scope).ok().and_then(|linked| linked.given).unwrap_or(Type::Float)
        }
        (_, Some(Shape::Vector | Shape::Color)) => Type::Vec3,
        _ => Type::Float,
    };
    input(&attribute.name.name, ty)
}

/// Keys as a snippet: the first value, plus a ramp for each change.
fn formula(curve: &Curve, part: &Part, span: &Span) -> Snippet {
    let count = Wanted::from(part.prop).components();
    let value = |value: Vec4| {
        let components = value.to_array().map(|component| format!("{component:?}"))[..count].join(", ");
        if count == 1 { components } else { format!("vec{count}({components})") }
    };
    let (means, p) = (curve.means(), if part.prop == Prop::RibbonSection { "q" } else { "p" });
    let ramp = |(key, pair): (usize, &[Key])| {
        let (rise, start, run) = (means[key + 1] - means[key], pair[0].at, pair[1].at - pair[0].at);
        let x = match run {
            0.0 => format!("step({start:?}, {p})"),
            1.0 => p.into(),
            _ => format!("clamp(({p} - {start:?}) / {run:?}, 0.0, 1.0)"),
        };
        (rise != Vec4::ZERO).then(|| match curve.bulge(&means, key) {
            bulge if bulge == [Vec4::ZERO; 2] => format!("{} * {x}", value(rise)),
            [first, second] => {
                format!("({} + (1.0 - {x}) * mix({}, {}, {x})) * {x}", value(rise), value(first), value(second))
            }
        })
    };
    let terms: Vec<String> =
        [value(means[0])].into_iter().chain(curve.keys.windows(2).enumerate().filter_map(ramp)).collect();
    let sums: Vec<String> =
        terms.chunks(limits::SNIPPET_CHAIN / 2).map(|terms| terms.join(" + ").replace("+ -", "- ")).collect();
    let code = if sums.len() == 1 { sums.concat() } else { format!("({})", sums.join(") + (")) };
    Snippet { code: code.into(), span: span.clone(), offsets: Arc::default() }
}
