//! Reads GLSL text into a syntax tree, refusing what is malformed or too deep before anything recurses on it.

mod conditions;
mod cursor;
mod definition;
mod expression;
mod macros;
mod preprocessor;
mod statement;
mod syntax;
mod tokens;

pub use conditions::fold;
pub use definition::definitions;
pub use expression::{operator, precedence};
pub use macros::Macros;
pub use preprocessor::{Includes, Preprocessor};
pub use syntax::*;
pub use tokens::{Kind, Token, tokens};

use super::error::Outcome;
use cursor::Cursor;

/// The statements of a snippet. The last may lack its `;`.
pub fn snippet(text: &str, macros: &Macros) -> Outcome<Vec<Statement>> {
    Cursor::new(Preprocessor::new(macros, None).snippet(text)?)?.snippet()
}

/// The statements of a file's function, from the tokens of its block.
pub fn body(tokens: &[Token]) -> Outcome<Vec<Statement>> {
    Cursor::new(tokens.to_vec())?.block()
}
