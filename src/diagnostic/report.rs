//! A diagnostic as text for a terminal, and as JSON for an editor.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};

use super::{Diagnostic, Severity, Span};

impl Diagnostic {
    /// The message, the source line with the place marked, and the hint. It has no final line end.
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(self.span.as_ref().map(excerpt))
            .elements(self.hint.as_ref().map(|hint| Level::HELP.message(printable(hint))));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }

    /// The object that `check --format json` prints. What is not known is null.
    pub fn to_json(&self) -> Value {
        let (line, column) = self.span.as_ref().map(Span::line_column).unzip();
        json!({
            "severity": match self.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
            },
            "file": self.span.as_ref().map(|span| span.source.path.to_string_lossy()),
            "line": line,
            "column": column,
            "message": self.message,
            "hint": self.hint,
        })
    }
}

/// The line on which a span starts. The renderer's time grows with the text it is given, so it gets no more.
fn excerpt(span: &Span) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let text = &span.source.text;
    let start = text[..span.range.start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let within = |at: usize| (at - start).min(line.len());
    Snippet::source(line)
        .line_start(span.line_column().0)
        .path(span.source.path.to_string_lossy())
        .annotation(AnnotationKind::Primary.span(within(span.range.start)..within(span.range.end)))
}

/// A hint may quote a script, and the renderer would pass its escape codes on to the terminal.
fn printable(hint: &str) -> String {
    hint.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}
