//! A shape as A-Frame's `sprite-particles` takes it: one expression in `p`, which the component turns to lower case.

use crate::diagnostic::Diagnostic;
use crate::effect::Snippet;
use crate::shader::snippet::checked::CheckedSnippet;
use crate::shader::snippet::{marks, read};

pub fn item(checked: &CheckedSnippet, snippet: &Snippet) -> Result<String, Diagnostic> {
    let glsl = marks::replace_names(&marks::inline_numbers(&checked.body.glsl), |name| {
        let mended = marks::inner(name).and_then(|name| name.strip_prefix("library_")).map(without_size);
        mended.map(String::from).or_else(|| (name == marks::variable(0)).then(|| "p".into()))
    });
    let expression =
        glsl.strip_prefix("return ").and_then(|rest| rest.strip_suffix(";\n")).filter(|rest| !rest.contains(';'));
    let Some(expression) = expression else {
        return Err(Diagnostic::error("A-Frame's `ribbonShape` takes one expression, without variables or loops")
            .hint("write the shape as one formula in `p`, or export it as GLSL"));
    };
    let Some(name) = expression.split(marks::ends_name).find_map(unknown_there) else {
        return Ok(format!("ribbonShape: ={expression}"));
    };
    let written = read::tokens(&snippet.code).unwrap_or_default().into_iter().find(|token| token.text == name);
    Err(Diagnostic::error(format!("A-Frame's `ribbonShape` has no `{name}`"))
        .hint("write the shape with GLSL's own lower-case functions, such as `sin`, or export it as GLSL")
        .at(&written.map_or_else(|| snippet.span.clone(), |token| snippet.locate(token.at))))
}

/// What the user calls a generated name, if the component would not know it.
fn unknown_there(name: &str) -> Option<&str> {
    let built_in = marks::inner(name).map(|name| if name == "steady_random" { "rand" } else { without_size(name) });
    built_in.or(marks::disown(name)).or(name.contains(char::is_uppercase).then_some(name))
}

fn without_size(name: &str) -> &str {
    name.trim_end_matches(char::is_numeric)
}
