//! Snippets: what is taken, what it gives, what is refused and how that is said.

#[cfg(target_os = "linux")]
mod differential;
#[cfg(target_os = "linux")]
mod driver;
mod export;
mod files;
mod language;
mod limits;
mod mistakes;
mod preprocessor;
mod properties;
mod reach;
mod running;
mod shipped;

use std::sync::Arc;

use glam::Vec4;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use sparkloom::diagnostic::{Diagnostic, Source, Span};
use sparkloom::effect::Snippet;
use sparkloom::shader::snippet::{
    Access, Gives, LIBRARY, Library, SNIPPET_LIBRARY, Scope, Translated, Translator, Type, Variable,
};

/// The variables of the tests' scope, and whether each may be assigned. The template's names are the same.
const STORED: [(&str, Type, bool); 9] = [
    ("p", Type::Float, false),
    ("id", Type::Float, false),
    ("life", Type::Float, false),
    ("uv", Type::Vec2, false),
    ("event.position", Type::Vec3, false),
    ("position", Type::Vec3, true),
    ("velocity", Type::Vec3, true),
    ("color", Type::Vec4, true),
    ("alive", Type::Bool, true),
];

fn source(name: &str, text: &str) -> Arc<Source> {
    Arc::new(Source { path: name.into(), text: text.into() })
}

/// A snippet that is the whole of its file.
fn snippet(code: &str) -> Snippet {
    let span = Span::new(&source("effect.rhai", code), 0..code.len());
    Snippet { code: code.into(), span, offsets: (0..=code.len() as u32).collect() }
}

fn variables() -> Vec<Variable> {
    let variable = Variable::new;
    let stored = STORED.map(|(name, ty, writable)| {
        variable(name, ty, if writable { Access::Write } else { Access::Read }(name.replace('.', "_")))
    });
    let others = [
        variable("gain", Type::Float, Access::Number(Vec4::new(9.5, 0.0, 0.0, 0.0))),
        variable("wind", Type::Vec3, Access::Number(Vec4::new(7.0, 8.0, 9.0, 0.0))),
        variable("on", Type::Bool, Access::Number(Vec4::X)),
        variable("dt", Type::Float, Access::Unavailable("only `update` has it")),
    ];
    let mut all: Vec<Variable> = stored.into_iter().chain(others).collect();
    all.insert(1, variable("t", Type::Float, Access::Time));
    all
}

#[track_caller]
fn assert_valid(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let validity = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    assert!(validity.is_ok(), "{wgsl}\n{validity:?}");
}

fn translate_with(library: &Library, gives: Gives, code: &str) -> Result<Translated, Diagnostic> {
    translate_in(&Scope { gives, variables: &variables(), other: true, has_pixels: false, library }, code)
}

/// Translates, and holds each success to the rule that it is valid in all three stages.
fn translate_in(scope: &Scope, code: &str) -> Result<Translated, Diagnostic> {
    let translated = Translator::default().translate(&snippet(code), scope, "s1").map_err(|mut all| all.remove(0))?;
    let host = include_str!("../../../shaders/snippet_host.wgsl");
    let mut wgsl = [LIBRARY, SNIPPET_LIBRARY, host, include_str!("stages.wgsl"), &translated.wgsl].concat();
    for variable in scope.variables {
        if let Access::Read(name) | Access::Write(name) = &variable.access {
            wgsl += &format!("var<private> {name}: {};", variable.ty.wgsl());
        }
    }
    for index in 0..translated.uses.events.len() {
        wgsl += &format!("fn s1_since_{index}() -> f32 {{ return 1.0; }}");
    }
    for index in 0..translated.uses.images.len() {
        wgsl += &format!("fn s1_sample_{index}(uv: vec2f) -> vec4f {{ return uv.xxyy; }}");
    }
    assert_valid(&wgsl);
    Ok(translated)
}

fn translate(gives: Gives, code: &str) -> Result<Translated, Diagnostic> {
    translate_with(&Library::default(), gives, code)
}

#[track_caller]
fn good(gives: Gives, code: &str) -> Translated {
    translate(gives, code).unwrap_or_else(|error| panic!("{code}: {error:?}"))
}

/// What is wrong with an error, if it does not mark the text between ⟦ and ⟧ and say these things.
fn fault_in(marked: &str, says: &str, run: impl Fn(&str) -> Option<Diagnostic>) -> Option<String> {
    let (before, rest) = marked.split_once('⟦').unwrap();
    let (inside, after) = rest.split_once('⟧').unwrap();
    let Some(error) = run(&format!("{before}{inside}{after}")) else { return Some(format!("{marked}: taken")) };
    let (range, text) = (error.span.unwrap().range, format!("{} | {}", error.message, error.hint.unwrap()));
    let is_right = range == (before.len()..before.len() + inside.len()) && text.contains(says);
    (!is_right).then(|| format!("{marked}: {range:?} {text}"))
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
