//! Where a piece of GLSL was written, and by which macros and includes it came to be where it is read.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Source, Span};
use crate::effect::Snippet;

/// The default is the start of the snippet.
#[derive(Clone, Debug, Default)]
pub struct At {
    pub range: Range<usize>,
    pub origin: Origin,
}

/// One reading of a text: of the snippet, of a file, or of a macro's body.
#[derive(Clone, Debug, Default)]
pub struct Origin(Option<Arc<Reading>>);

#[derive(Debug)]
struct Reading {
    /// `None` for the snippet.
    file: Option<Arc<Source>>,
    /// The `#include`, or the use of the macro with its name.
    cause: Option<(At, Option<String>)>,
    depth: usize,
}

impl Origin {
    pub fn of_file(file: &Arc<Source>, include: Option<&At>) -> Self {
        Self::new(Some(file.clone()), include.map(|at| (at.clone(), None)))
    }

    /// For the body of a macro that was defined in this text.
    pub fn of_macro(&self, name: &str, used: &At) -> Self {
        Self::new(self.file().cloned(), Some((used.clone(), Some(name.into()))))
    }

    fn new(file: Option<Arc<Source>>, cause: Option<(At, Option<String>)>) -> Self {
        let depth = cause.as_ref().map_or(0, |(at, _)| at.origin.depth() + 1);
        Self(Some(Arc::new(Reading { file, cause, depth })))
    }

    pub fn file(&self) -> Option<&Arc<Source>> {
        self.0.as_ref()?.file.as_ref()
    }

    pub fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |reading| reading.depth)
    }

    fn cause(&self) -> Option<&(At, Option<String>)> {
        self.0.as_ref()?.cause.as_ref()
    }

    pub fn at(&self, range: Range<usize>) -> At {
        At { range, origin: self.clone() }
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl At {
    /// Files keep to the standard where a snippet is stricter or kinder.
    pub fn is_in_file(&self) -> bool {
        self.origin.file().is_some()
    }

    /// The characters between its end and the start of a later place in the same text.
    pub fn gap_to(&self, next: &Self) -> Option<usize> {
        next.range.start.checked_sub(self.range.end).filter(|_| self.origin == next.origin)
    }

    /// From its start to the other's end, in the innermost text that holds both.
    pub fn to(&self, other: &Self) -> Self {
        let (mut first, mut last) = (self, other);
        while first.origin != last.origin {
            let deeper = if first.origin.depth() >= last.origin.depth() { &mut first } else { &mut last };
            let Some((outer, _)) = deeper.origin.cause() else { return self.clone() };
            *deeper = outer;
        }
        first.origin.at(first.range.start.min(last.range.start)..first.range.end.max(last.range.end))
    }

    /// The use of the outermost macro that it lies in.
    pub fn outside_macros(&self) -> &Self {
        self.causes().take_while(|(_, name)| name.is_some()).last().map_or(self, |(at, _)| at)
    }

    /// The innermost first.
    pub fn causes(&self) -> impl Iterator<Item = &(At, Option<String>)> {
        std::iter::successors(self.origin.cause(), |(at, _)| at.origin.cause())
    }

    /// Only the places of a snippet need it.
    pub fn span(&self, snippet: Option<&Snippet>) -> Span {
        match (self.origin.file(), snippet) {
            (Some(file), _) => Span::new(file, self.range.clone()),
            (None, Some(snippet)) => snippet.locate(self.range.clone()),
            (None, None) => unreachable!("a file has no part of a snippet in it"),
        }
    }
}
