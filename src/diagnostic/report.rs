//! A diagnostic as text for a terminal, and as JSON for an editor.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};

use super::{Diagnostic, Severity, Span};

impl Diagnostic {
    /// The message, the source line with the place marked, and the hint. It has no final line end.
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(printable(&self.message)))
            .elements(self.span.as_ref().map(|span| excerpt(span, None)))
            .elements(self.related.iter().map(|(span, label)| excerpt(span, Some(label))))
            .elements(self.hint.as_ref().map(|hint| Level::HELP.message(printable(hint))));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }

    /// Writes it to standard error, in colour on a terminal.
    pub fn print(&self) {
        write_line(&format!("{}\n", self.render(true)));
    }

    /// The message and the hint on one line, for one that has no place in a script.
    pub(crate) fn sentence(&self) -> String {
        self.hint.iter().fold(self.message.clone(), |message, hint| format!("{message}; {hint}"))
    }

    /// One line, as `check --format short` prints it. `file` stands in if the diagnostic has no place.
    pub fn to_line(&self, file: &std::path::Path) -> String {
        let (line, column) = self.span.as_ref().map_or((1, 1), Span::line_column);
        let file = self.span.as_ref().map_or(file, |span| &span.source.path).display();
        let hint = self.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
        let related: String = self.related.iter().map(|(span, label)| format!(" ({label}: {span:?})")).collect();
        let words = format!("{}: {}{hint}{related}", self.severity.word(), self.message);
        printable(&format!("{file}:{line}:{column}: {words}").replace('\n', " "))
    }

    /// The object that `check --format json` prints. What is not known is null.
    pub fn to_json(&self) -> Value {
        let (line, column) = self.span.as_ref().map(Span::line_column).unzip();
        let mut object = json!({
            "severity": self.severity.word(),
            "file": self.span.as_ref().map(|span| span.source.path.to_string_lossy()),
            "line": line,
            "column": column,
            "message": self.message,
            "hint": self.hint,
        });
        let related = |(span, label): &(Span, String)| {
            let (line, column) = span.line_column();
            json!({ "file": span.source.path.to_string_lossy(), "line": line, "column": column, "message": label })
        };
        if !self.related.is_empty() {
            object["related"] = self.related.iter().map(related).collect();
        }
        object
    }
}

impl Severity {
    fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// Writes a line to standard error, less the control codes with which a name in it could drive the terminal. Unlike
/// `eprintln!`, it does not panic when nobody reads it.
pub fn say(line: &str) {
    write_line(&printable(line));
}

fn write_line(line: &str) {
    #[cfg(target_arch = "wasm32")]
    web_sys::console::log_1(&anstream::adapter::strip_str(line).to_string().into());
    #[cfg(not(target_arch = "wasm32"))]
    let _ = std::io::Write::write_all(&mut anstream::stderr().lock(), format!("{line}\n").as_bytes());
}

/// Passes on what a script printed.
pub fn echo(printed: &[String]) {
    printed.iter().for_each(|line| say(line));
}

/// JSON on one line, with every control character escaped. JSON itself lets DEL and the C1 codes through.
pub fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for letter in value.to_string().chars() {
        match letter.is_control() {
            true => line += &format!("\\u{:04x}", u32::from(letter)),
            false => line.push(letter),
        }
    }
    line
}

/// The line on which a span starts. The renderer's time grows with the text it is given, so it gets no more.
fn excerpt<'a>(span: &'a Span, label: Option<&str>) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let text = &span.source.text;
    let start = text[..span.range.start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let within = |at: usize| (at - start).min(line.len());
    // The renderer replaces only the ASCII control codes. The others give way to a sign of their own length in bytes.
    let shown = line.replace(|letter: char| letter.is_control() && !letter.is_ascii(), "¤");
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    Snippet::source(shown)
        .line_start(span.line_column().0)
        .path(printable(&span.source.path.to_string_lossy()).replace('\n', " "))
        .annotation(kind.span(within(span.range.start)..within(span.range.end)).label(label.map(printable)))
}

/// Text from a script, with no escape codes left in it.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}")
}
