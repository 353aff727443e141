//! Rhai's errors, said again in the user's words, each with a place and what to type.

mod parsing;
mod running;
mod saving;

use std::ops::Range;

pub use parsing::syntax_error;
pub use running::runtime_error;
pub use saving::{garbled_text, refuse_wrapping};

use super::sources::File;
use crate::diagnostic::Diagnostic;

/// The error for `0,5`, if these tokens have such a thing.
pub fn decimal_comma(file: &File, tokens: Range<usize>) -> Option<Diagnostic> {
    let at = file.decimal_comma(tokens)?;
    Some(Diagnostic::error("a decimal number has a point, not a comma").at(&file.span(at..at + 3)).hint(format!(
        "write `{}.{}`",
        file.text(at),
        file.text(at + 2)
    )))
}

fn hinted(message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).hint(hint)
}

fn forgotten_dot(name: &str) -> Diagnostic {
    hinted(format!("a dot is missing before `{name}`"), format!("write `.{name}(…)`"))
}
