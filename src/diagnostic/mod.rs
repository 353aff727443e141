//! Errors and warnings as data. The overlay, the terminal and the JSON output are views of them.

mod pasted;
mod report;

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

#[doc(hidden)]
pub use pasted::{pasted_character, wrong_encoding};
#[doc(hidden)]
pub use report::{echo, json_line, say};

/// The decoded text of a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// The file.
    pub path: PathBuf,
    /// All of its text.
    pub text: String,
}

/// A range of bytes in a file's decoded text.
#[derive(Clone, PartialEq, Eq)]
pub struct Span {
    /// The file.
    pub source: Arc<Source>,
    /// It starts and ends between characters.
    pub range: Range<usize>,
}

impl Span {
    /// The span of a range in a file.
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: source.clone(), range }
    }

    /// The text that it covers.
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// Line and column of the start, both from 1. Columns count characters.
    pub fn line_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.range.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_column();
        write!(f, "{}:{line}:{column}", self.source.path.display())
    }
}

/// How bad a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The script, or a part of it, does not play.
    Error,
    /// It plays, but perhaps not as was meant.
    Warning,
}

/// Something to tell the user. Messages are short and lower-case; the hint says what to type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where, if it is in a file.
    pub span: Option<Span>,
    /// How to fix it.
    pub hint: Option<String>,
    /// Other places that it concerns, each with what is there, such as the use of the macro that it lies in.
    pub related: Box<[(Span, String)]>,
}

const TIMEOUT: &str = "this takes too long";

impl Diagnostic {
    /// An error with no place and no hint.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span: None, hint: None, related: Box::default() }
    }

    /// The error of work that ran out of seconds.
    pub(crate) fn timeout() -> Self {
        Self::error(TIMEOUT)
    }

    pub(crate) fn is_timeout(&self) -> bool {
        self.message == TIMEOUT
    }

    /// A warning with no place and no hint.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Places the diagnostic, unless it has a place already.
    pub fn at(mut self, span: &Span) -> Self {
        self.span.get_or_insert_with(|| span.clone());
        self
    }

    /// Gives it a hint, in place of any that it has.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Hints at the known name that is nearest to `written`, if one is near enough.
    #[doc(hidden)]
    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(written, known) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// False for a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The known name that `written` is most likely a slip for. Case and underscores do not count.
#[doc(hidden)]
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let written = plain(&written.chars().take(64).collect::<String>());
    let allowed = written.len().div_ceil(3);
    // A name that was left unfinished counts as one slip, and comes after the others of one.
    let slips = |name: &str| {
        let distance = strsim::damerau_levenshtein(&written, &plain(name));
        let is_unfinished = written.len() > 4 && plain(name).starts_with(&written);
        (if is_unfinished { distance.min(1) } else { distance }, distance)
    };
    known
        .into_iter()
        .map(|name| (slips(name), name))
        .filter(|((slips, _), _)| *slips <= allowed && *slips < written.len())
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, name)| name)
}

/// A count with commas between its thousands.
#[doc(hidden)]
pub fn grouped(count: u64) -> String {
    match count / 1_000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1_000),
    }
}
