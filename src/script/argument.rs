//! A call and its arguments, each with the tokens that wrote it.

use std::ops::Range;

use rhai::{Dynamic, Position};

use super::sources::{File, Sources};
use super::syntax::TokenKind;
use crate::diagnostic::Span;
use crate::effect::Snippet;

pub struct Call<'a> {
    pub name: &'a str,
    pub file: &'a File,
    /// The token of its name.
    pub token: usize,
    /// Without the handle, for a method.
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Clone)]
pub struct Argument<'a> {
    pub value: Dynamic,
    sources: &'a Sources,
    pub file: &'a File,
    pub tokens: Range<usize>,
}

impl<'a> Call<'a> {
    pub fn new(name: &'a str, sources: &'a Sources, position: Position, values: &[&mut Dynamic]) -> Self {
        let (file, token) = sources.find(position).unwrap_or((&sources.0[0], 0));
        let whole = Argument { value: Dynamic::UNIT, sources, file, tokens: token..token + 1 };
        let arguments = whole.parts(token + 1, values.iter().map(|value| value.flatten_clone()).collect());
        Self { name, file, token, arguments }
    }

    pub fn name_span(&self) -> Span {
        self.file.span(self.token..self.token + 1)
    }

    /// From its name to its closing bracket.
    pub fn tokens(&self) -> Range<usize> {
        self.token..self.file.closer(self.token + 1).unwrap_or(self.token) + 1
    }

    pub fn span(&self) -> Span {
        self.file.span(self.tokens())
    }
}

impl Argument<'_> {
    pub fn span(&self) -> Span {
        self.file.span(self.tokens.clone())
    }

    /// A value that was found within this one.
    pub fn with(&self, value: Dynamic) -> Self {
        Self { value, sources: self.sources, file: self.file, tokens: self.tokens.clone() }
    }

    /// Values that belong to the items of the bracket at `opener`, if there are as many of those.
    fn parts(&self, opener: usize, values: Vec<Dynamic>) -> Vec<Self> {
        let mut parts: Vec<_> = values.into_iter().map(|value| self.with(value)).collect();
        let items = self.file.items(opener);
        if items.len() == parts.len() {
            parts.iter_mut().zip(items).for_each(|(part, tokens)| part.tokens = tokens);
        }
        parts
    }

    /// What a call such as `smooth(…)` was given, if this is that call.
    pub fn inside(&self, value: Dynamic) -> Self {
        let is_call = self.file.closer(self.tokens.start + 1) == Some(self.tokens.end - 1);
        let opener = if is_call { self.tokens.start + 1 } else { self.file.tokens.len() };
        self.parts(opener, vec![value]).remove(0)
    }

    /// The items of a list, which may be the argument of `one_of` or `keys`.
    pub fn listed(&self, items: &[Dynamic]) -> Vec<Self> {
        let wrapped = if ["one_of", "keys"].contains(&self.file.text(self.tokens.start)) { 2 } else { 0 };
        let opener = self.tokens.start + wrapped;
        let is_literal =
            self.file.text(opener) == "[" && self.file.closer(opener) == Some(self.tokens.end - 1 - wrapped / 2);
        self.parts(if is_literal { opener } else { self.file.tokens.len() }, items.to_vec())
    }

    pub fn items(&self) -> Option<Vec<Self>> {
        Some(self.listed(&self.value.as_array_ref().ok()?))
    }

    /// The entries of a map, each placed at its key.
    pub fn entries(&self) -> Option<Vec<(String, Self)>> {
        let written = self.file.items(self.tokens.start + 1);
        let entry = |(key, value): (&rhai::Identifier, &Dynamic)| {
            let tokens = written.iter().find(|item| self.file.text(item.start) == key.as_str()).unwrap_or(&self.tokens);
            (key.to_string(), Self { tokens: tokens.clone(), ..self.with(value.clone()) })
        };
        Some(self.value.as_map_ref().ok()?.iter().map(entry).collect())
    }

    /// A string, with the place of each of its bytes.
    pub fn text(&self) -> Option<Snippet> {
        Some(self.sources.locate(&self.value.as_immutable_string_ref().ok()?, self.file, &self.tokens))
    }

    /// Whether it is written out, with no variable or arithmetic, so that a slider may replace it.
    pub fn is_literal(&self) -> bool {
        let file = self.file;
        let is_sign = |token: usize| file.text(token) == "-" && ["(", "[", ","].contains(&file.text(token - 1));
        self.tokens.clone().all(|token| {
            let text = file.text(token);
            file.is(token, TokenKind::Number)
                || (file.is(token, TokenKind::Text) && self.tokens.len() == 1)
                || ["true", "false", "rgb", "hsl", "vec3", "(", ")", "[", "]", ","].contains(&text)
                || is_sign(token)
        })
    }
}
