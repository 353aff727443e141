//! What an editor asks about a script: completions, help, definitions, colours and quick fixes.
//!
//! It serves the code panel and `sparkloom lsp`. It reads tokens and runs nothing, so half-typed text works.

mod complete;
mod declared;
mod fix;
mod help;
mod outline;
mod snippet;

use std::ops::Range;
use std::sync::LazyLock;

use glam::Vec4;

pub use complete::{Completion, Completions, Kind};
pub use fix::{Fix, quick_fix};
pub use help::{Help, Signature};
pub use outline::Outline;

use crate::effect::grammar;
use crate::script::reference::{self, Entry};
use crate::script::syntax::TokenKind;

const SNIPPET_NAMES: &str = "Snippet names";

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(reference::entries);

impl<'a> Outline<'a> {
    /// The scene's, if it is written out.
    pub fn title(&self) -> Option<&'a str> {
        let is_given = |token: &usize| self.text_of(*token) == "title" && self.text_of(token.wrapping_sub(1)) == ".";
        (0..self.tokens.len()).filter(is_given).find_map(|token| self.string(token + 2))
    }

    /// The strings that are colours, with their quotes, and each colour as sRGB and opacity.
    pub fn colors(&self) -> Vec<(Range<usize>, Vec4)> {
        let color = |token: usize| {
            let (text, range) = (self.string(token)?, self.tokens[token].range.clone());
            // A refusal looks for the nearest name, which is slow.
            let color = csscolorparser::parse(text).ok().and_then(|_| grammar::color(text).ok())?;
            // An emitter may be named "snow".
            let is_name = self.call_around(token).is_some_and(|call| call.argument == 0 && !call.is_method);
            (!is_name || self.text_of(token.wrapping_sub(2)) == "rgb").then(|| (range, color.as_vec4()))
        };
        (0..self.tokens.len()).filter(|token| self.is(*token, TokenKind::Text)).filter_map(color).collect()
    }
}
