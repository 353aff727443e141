//! An error at a range of the text being read, before it is known which file that text lies in.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Span};

pub type Outcome<T> = Result<T, SnippetError>;

#[derive(Debug)]
pub struct SnippetError {
    at: Range<usize>,
    diagnostic: Diagnostic,
}

impl SnippetError {
    pub fn new(at: &Range<usize>, message: impl Into<String>) -> Self {
        Self::of(at, Diagnostic::error(message))
    }

    pub fn of(at: &Range<usize>, diagnostic: Diagnostic) -> Self {
        Self { at: at.clone(), diagnostic }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.hint(hint), ..self }
    }

    /// Replaces the hint, if there is a better one.
    pub fn hint_if(self, hint: Option<impl Into<String>>) -> Self {
        hint.into_iter().fold(self, Self::hint)
    }

    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { diagnostic: self.diagnostic.suggest(written, known), ..self }
    }

    pub fn place(self, locate: impl FnOnce(Range<usize>) -> Span) -> Diagnostic {
        self.diagnostic.at(&locate(self.at))
    }
}
