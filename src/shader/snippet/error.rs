//! An error or a warning at a place in GLSL, before that is known as a place in the script.

use super::at::At;
use crate::diagnostic::Diagnostic;
use crate::effect::Snippet;

/// Of the macros and includes around an error, the innermost are shown, and the outermost.
const INNER_CAUSES: usize = 3;

pub type Outcome<T> = Result<T, SnippetError>;

#[derive(Clone, Debug)]
pub struct SnippetError(Box<(At, Diagnostic)>);

impl SnippetError {
    pub fn new(at: &At, message: impl Into<String>) -> Self {
        Self::of(at, Diagnostic::error(message))
    }

    pub fn of(at: &At, diagnostic: Diagnostic) -> Self {
        Self(Box::new((at.clone(), diagnostic)))
    }

    fn map(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        let (at, diagnostic) = *self.0;
        Self::of(&at, change(diagnostic))
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.map(|diagnostic| diagnostic.hint(hint))
    }

    /// Replaces the hint, if there is a better one.
    pub fn hint_if(self, hint: Option<impl Into<String>>) -> Self {
        hint.into_iter().fold(self, Self::hint)
    }

    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.map(|diagnostic| diagnostic.suggest(written, known))
    }

    pub fn place(self, snippet: Option<&Snippet>) -> Diagnostic {
        let (at, diagnostic) = *self.0;
        let mut causes: Vec<_> = at.causes().collect();
        causes
            .drain(causes.len().min(INNER_CAUSES)..causes.len().saturating_sub(1).max(causes.len().min(INNER_CAUSES)));
        let related = causes.into_iter().map(|(at, name)| {
            (at.span(snippet), name.as_ref().map_or("included here".into(), |name| format!("`{name}` is used here")))
        });
        Diagnostic { related: related.collect(), ..diagnostic.at(&at.span(snippet)) }
    }
}
