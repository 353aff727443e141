//! The shapes of a scene's ribbons as functions in a shading language.

use std::collections::HashSet;
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, Emitter, Output};
use crate::files::{self, Files};
use crate::shader::snippet::{Language, export_function};

/// The language that a file's name asks for.
pub fn language_of(path: &Path) -> Option<Language> {
    match files::ending(path).as_str() {
        "glsl" => Some(Language::Glsl),
        "wgsl" => Some(Language::Wgsl),
        "hlsl" => Some(Language::Hlsl),
        _ => None,
    }
}

/// `ribbon_shape` for a scene with one ribbon output; otherwise `ribbon_shape_NAME` for each.
pub fn functions(effect: &Effect, language: Language, files: &Files) -> Result<String, Vec<Diagnostic>> {
    let ribbons: Vec<(&Emitter, &Output)> = (effect.emitters.iter())
        .flat_map(|emitter| emitter.outputs.iter().map(move |output| (emitter, output)))
        .filter(|(_, output)| output.kind.is_ribbon())
        .collect();
    if ribbons.is_empty() {
        let error = Diagnostic::error("the script has no ribbon");
        return Err(vec![error.hint("add one, such as `ribbon(\"a\").ribbon_shape(\"=1. - p\");`")]);
    }
    let (mut taken, mut pieces) = (HashSet::new(), Vec::new());
    for (emitter, output) in &ribbons {
        let code = export_function(effect, output, language, files)?;
        // GLSL reserves names with two underscores in a row.
        let words = emitter.name.name.split(|letter: char| !letter.is_ascii_alphanumeric());
        let mut suffix: String = words.filter(|word| !word.is_empty()).flat_map(|word| ["_", word]).collect();
        while suffix.is_empty() || !taken.insert(suffix.clone()) {
            suffix += &format!("_{}", pieces.len() + 1);
        }
        pieces.push(if ribbons.len() == 1 { code } else { rename(&code, &suffix) });
    }
    Ok(pieces.join("\n"))
}

/// Marks every top-level name of one function's code, so that several can share a file.
fn rename(code: &str, suffix: &str) -> String {
    const TOP_LEVEL: [&str; 5] = ["ribbon_shape", "shape_", "naga_", "Construct", "ZeroValue"];
    let ends_name = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let marked = |piece: &str| {
        let (name, rest) = piece.split_at(piece.trim_end_matches(ends_name).len());
        match TOP_LEVEL.iter().any(|start| name.starts_with(start)) {
            true => format!("{name}{}{rest}", &suffix[usize::from(name.ends_with('_'))..]),
            false => piece.to_owned(),
        }
    };
    code.split_inclusive(ends_name).map(marked).collect()
}
