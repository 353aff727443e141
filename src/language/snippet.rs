//! The inside of a `"=…"` string, and the names that a GLSL file lends to it.

use std::ops::Range;

use super::Outline;
use super::declared::Role;
use crate::effect::{Form, Owner};
use crate::script::reference::Entry;
use crate::script::syntax::TokenKind::{Name, Text};

pub(super) const TYPES: [&str; 9] = ["float", "int", "uint", "bool", "vec2", "vec3", "vec4", "mat2", "mat3"];

pub(super) struct Snippet<'a> {
    /// The whole script's.
    text: &'a str,
    /// After the `=`.
    code: Range<usize>,
    /// The call that it is given to.
    taker: Option<&'static Entry>,
}

impl<'a> Outline<'a> {
    pub(super) fn snippet_at(&self, at: usize) -> Option<Snippet<'a>> {
        let token = self.string_at(at)?;
        // One with `${…}` in it comes in pieces.
        let first = (0..=token).rev().find(|it| self.is(*it, Text) && !self.text_of(*it).starts_with('}'))?;
        let after = self.text_of(first).trim_start_matches(['"', '`', '#']).trim_start().strip_prefix('=')?;
        let code = self.tokens[first].range.end - after.len()..self.tokens[token].range.end;
        let taker = self.call_around(first).and_then(|call| self.entry(call.name));
        (code.start <= at).then_some(Snippet { text: self.text, code, taker })
    }
}

impl Snippet<'_> {
    /// Whether one of the reference's names can be used here.
    pub fn knows(&self, name: &str) -> bool {
        let Some(taker) = self.taker else { return true };
        let is_surface = ["shade", "displace"].contains(&taker.name);
        let is_birth = taker.row.is_some_and(|row| matches!(row.form, Form::Birth(_)))
            || ["attribute", "cone"].contains(&taker.name);
        match name {
            "dt" => taker.name == "update",
            "uv" | "normal" | "view" | "screen_uv" => is_surface,
            "fwidth" => taker.name == "shade",
            "color" => ["shade", "update"].contains(&taker.name),
            "camera_position" => taker.row.is_some_and(|row| row.owner == Owner::Look) && !is_birth,
            "other" => taker.row.is_none() && !is_birth,
            "position" | "velocity" | "birth_position" | "birth_velocity" => !is_birth,
            _ => true,
        }
    }

    /// The name in quotes that a cursor is in, and what it stands for.
    pub fn quoted_at(&self, at: usize) -> Option<(Role, Range<usize>)> {
        let is_quote = |letter| ['"', '\'', '\\', '`', '\n', ')'].contains(&letter);
        let start = self.code.start + self.text[self.code.start..at].rfind(is_quote)? + 1;
        let call = self.text[..start].strip_suffix(['"', '\''])?.trim_end_matches('\\').trim_end().strip_suffix('(')?;
        let roles = [("node_position", Role::Node), ("sample", Role::Image), ("since", Role::Event)];
        let (_, role) = roles.into_iter().find(|(name, _)| call.trim_end().ends_with(name))?;
        Some((role, start..self.text[at..self.code.end].find(is_quote).map_or(at, |length| at + length)))
    }

    /// The names that it declares.
    pub fn locals(&self) -> Vec<Range<usize>> {
        let (outline, start) = (Outline::new(&self.text[self.code.clone()]), self.code.start);
        let names = (0..outline.tokens.len()).filter(|token| outline.declares_in_glsl(*token));
        names.map(|token| &outline.tokens[token].range).map(|range| start + range.start..start + range.end).collect()
    }

    /// The name of the call that is open at a cursor, and the number of the argument.
    pub fn call_at(&self, at: usize) -> Option<(&str, usize)> {
        let outline = Outline::new(&self.text[self.code.start..at]);
        let call = outline.call_around(outline.tokens.len().checked_sub(1)?)?;
        Some((outline.text_of(call.name), call.argument))
    }
}

impl Outline<'_> {
    /// GLSL's tokens are near enough to a script's. Two names in a row are a type and what it declares.
    fn declares_in_glsl(&self, token: usize) -> bool {
        let is_named = self.is(token, Name) && self.is(token.wrapping_sub(1), Name);
        let is_macro = self.text_of(token.wrapping_sub(1)) == "define";
        let is_directive = self.text_of(token.wrapping_sub(2)) == "#";
        is_named && (is_macro || !is_directive && ["(", "=", ";", ",", ")", "["].contains(&self.text_of(token + 1)))
    }
}

/// The functions, variables and macros of a GLSL file.
pub(super) fn globals(text: &str) -> Vec<Range<usize>> {
    let outline = Outline::new(text);
    let is_global = |token: &usize| outline.declares_in_glsl(*token) && outline.openers(*token).next().is_none();
    (0..outline.tokens.len()).filter(is_global).map(|token| outline.tokens[token].range.clone()).collect()
}
