//! The diagnostics of a run: one for each place, however often a loop comes by, and not too many in all.

use crate::diagnostic::Diagnostic;
use crate::limits;

#[derive(Default)]
pub struct Report(Vec<Diagnostic>);

impl Report {
    pub fn add(&mut self, new: Diagnostic) {
        let place = |diagnostic: &'_ Diagnostic| {
            diagnostic.span.as_ref().map(|span| (std::sync::Arc::as_ptr(&span.source), span.range.clone()))
        };
        let mut like = self.0.iter().filter(|old| old.severity == new.severity);
        if like.clone().count() < limits::DIAGNOSTICS && like.all(|old| place(old) != place(&new)) {
            self.0.push(new);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(Diagnostic::is_error)
    }

    pub fn sorted(mut self) -> Vec<Diagnostic> {
        self.0.sort_by_cached_key(|it| {
            (it.severity, it.span.as_ref().map(|span| (span.source.path.clone(), span.range.start)))
        });
        self.0
    }
}

impl Extend<Diagnostic> for Report {
    fn extend<T: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: T) {
        diagnostics.into_iter().for_each(|diagnostic| self.add(diagnostic));
    }
}
