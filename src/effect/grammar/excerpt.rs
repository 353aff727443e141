//! A part of a string that knows its place in the script.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::Span;
use crate::effect::{Named, Snippet};

#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    whole: &'a Snippet,
    start: usize,
    pub text: &'a str,
}

impl<'a> Excerpt<'a> {
    /// All of a string, less the white space around it.
    pub fn new(whole: &'a Snippet) -> Self {
        Self { whole, start: 0, text: &whole.code }.trim()
    }

    pub fn part(self, range: Range<usize>) -> Self {
        Self { whole: self.whole, start: self.start + range.start, text: &self.text[range] }
    }

    pub fn from(self, start: usize) -> Self {
        self.part(start..self.text.len())
    }

    pub fn trim(self) -> Self {
        let rest = self.from(self.text.len() - self.text.trim_ascii_start().len());
        rest.part(0..rest.text.trim_ascii_end().len())
    }

    /// The trimmed parts on either side of the first `separator`.
    pub fn split_once(self, separator: &str) -> Option<(Self, Self)> {
        let at = self.text.find(separator)?;
        Some((self.part(0..at).trim(), self.from(at + separator.len()).trim()))
    }

    /// The trimmed parts between separators. One that stands within a closed `opener…)` does not count.
    pub fn split(self, separator: u8, opener: &str) -> Vec<Self> {
        let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
        let last_close = self.text.rfind(')');
        while let Some(rest) = self.text.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
            if rest.starts_with(opener.as_bytes()) && last_close > Some(at) {
                at += rest.iter().take_while(|byte| **byte != b')').count();
            } else if rest[0] == separator {
                parts.push(self.part(start..at).trim());
                start = at + 1;
            }
            at += 1;
        }
        parts.push(self.from(start).trim());
        parts
    }

    /// The first run of characters that are not white space, and what follows it.
    pub fn first_word(self) -> (Self, Self) {
        let end = self.text.find(|c: char| c.is_ascii_whitespace()).unwrap_or(self.text.len());
        (self.part(0..end), self.from(end))
    }

    pub fn span(self) -> Span {
        self.whole.locate(self.start..self.start + self.text.len())
    }

    pub fn named(self) -> Named {
        Named { name: self.text.into(), span: self.span() }
    }

    pub fn snippet(self) -> Snippet {
        let offsets = self.whole.offsets.get(self.start..=self.start + self.text.len());
        Snippet { code: self.text.into(), span: self.span(), offsets: offsets.map_or_else(Arc::default, Arc::from) }
    }
}
