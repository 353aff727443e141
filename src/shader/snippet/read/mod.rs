//! Reads GLSL text into a tree, refusing what is malformed or too deep before anything recurses on it.

mod cursor;
mod directives;
mod expression;
mod statement;
mod tokens;
mod tree;

pub use directives::Macros;
pub use tokens::{Kind, Token, tokens};
pub use tree::*;

use super::error::Outcome;
use cursor::Cursor;

/// The statements of a snippet. The last may lack its `;`.
pub fn snippet(text: &str, macros: &Macros) -> Outcome<Vec<Statement>> {
    Cursor::new(macros.expand_snippet(tokens(text)?)?)?.statements()
}

/// The definitions in a file. Its `#define`s are added to `macros`.
pub fn file(text: &str, macros: &mut Macros) -> Outcome<Vec<Definition>> {
    Cursor::new(macros.expand_file(tokens(text)?)?)?.definitions()
}
