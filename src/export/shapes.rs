//! The shapes of a scene's ribbons as functions in a shading language.

use std::collections::HashSet;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Severity};
use crate::effect::{Effect, Emitter, Output, Prop};
use crate::files::{self, Files};
use crate::shader::snippet::{Language, PARTS, export_part};

/// The language that a file's name asks for.
pub fn language_of(path: &Path) -> Option<Language> {
    match files::ending(path).as_str() {
        "glsl" => Some(Language::Glsl),
        "wgsl" => Some(Language::Wgsl),
        "hlsl" => Some(Language::Hlsl),
        _ => None,
    }
}

/// Code, and a warning for each part that had to be left out of it.
#[derive(Default)]
pub struct Functions {
    pub code: String,
    pub warnings: Vec<Diagnostic>,
}

impl Functions {
    /// An error if every part had to be left out.
    pub fn unless_empty(self) -> Result<Self, Vec<Diagnostic>> {
        let as_error = |warning| Diagnostic { severity: Severity::Error, ..warning };
        if self.code.is_empty() { Err(self.warnings.into_iter().map(as_error).collect()) } else { Ok(self) }
    }
}

/// `ribbon_shape`, and a function for each other part that the output sets.
pub fn functions_of(effect: &Effect, output: &Output, language: Language, files: &Files) -> Functions {
    let (mut pieces, mut warnings) = (Vec::new(), Vec::new());
    for part in PARTS.iter().filter(|part| part.prop == Prop::RibbonShape || output.props.has(part.prop)) {
        let name = part.name;
        match export_part(effect, output, part, language, files) {
            Ok(code) if part.prop == Prop::RibbonShape => pieces.push(code),
            Ok(code) => pieces.push(
                rename(&code, &format!("_{name}")).replace(&format!("ribbon_shape_{name}"), &format!("ribbon_{name}")),
            ),
            Err(errors) => warnings.extend(errors.into_iter().take(1).map(|error| Diagnostic {
                severity: Severity::Warning,
                message: format!("`ribbon_{name}` is left out: {}", error.message),
                ..error
            })),
        }
    }
    Functions { code: pieces.join("\n"), warnings }
}

/// Those of all ribbons. If there are several, each function's name ends in its ribbon's.
pub fn functions(effect: &Effect, language: Language, files: &Files) -> Result<Functions, Vec<Diagnostic>> {
    let ribbons: Vec<(&Emitter, &Output)> = (effect.emitters.iter())
        .flat_map(|emitter| emitter.outputs.iter().map(move |output| (emitter, output)))
        .filter(|(_, output)| output.kind.is_ribbon())
        .collect();
    if ribbons.is_empty() {
        let error = Diagnostic::error("the script has no ribbon");
        return Err(vec![error.hint("add one, such as `ribbon(\"a\").ribbon_shape(\"=1. - p\");`")]);
    }
    let (mut taken, mut pieces) = (HashSet::new(), Vec::new());
    let mut all_warnings = Vec::new();
    for (emitter, output) in &ribbons {
        let Functions { code, warnings } = functions_of(effect, output, language, files);
        all_warnings.extend(warnings);
        // GLSL reserves names with two underscores in a row.
        let words = emitter.name.name.split(|letter: char| !letter.is_ascii_alphanumeric());
        let mut suffix: String = words.filter(|word| !word.is_empty()).flat_map(|word| ["_", word]).collect();
        while suffix.is_empty() || !taken.insert(suffix.clone()) {
            suffix += &format!("_{}", pieces.len() + 1);
        }
        pieces.push(if ribbons.len() == 1 { code } else { rename(&code, &suffix) });
    }
    pieces.retain(|code| !code.is_empty());
    Functions { code: pieces.join("\n"), warnings: all_warnings }.unless_empty()
}

/// Marks every top-level name of one function's code, so that several can share a file.
fn rename(code: &str, suffix: &str) -> String {
    const TOP_LEVEL: [&str; 5] = ["ribbon_", "shape_", "naga_", "Construct", "ZeroValue"];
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
