//! Turns a hint that says exactly what to type into an edit.

use std::ops::Range;

use super::Outline;
use crate::diagnostic::{Diagnostic, Span};
use crate::script::syntax::TokenKind;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// What is replaced, in the text that the diagnostic is about.
    pub span: Span,
    pub text: String,
}

pub fn quick_fix(diagnostic: &Diagnostic) -> Option<Fix> {
    let (span, hint) = (diagnostic.span.as_ref()?, diagnostic.hint.as_deref()?);
    let fix =
        |title: String, range, text: &str| Some(Fix { title, span: Span::new(&span.source, range), text: text.into() });
    if hint == "end the statement with `;`" || diagnostic.message == "a comma is missing" {
        let sign = if hint.ends_with("`;`") { ";" } else { "," };
        return fix(format!("Add `{sign}`"), span.range.clone(), sign);
    }
    if hint.starts_with("delete it;") || hint == "delete it" {
        return fix(format!("Delete `{}`", span.text()), span.range.clone(), "");
    }
    let (lead, new) = hint.strip_suffix(['?']).unwrap_or(hint).strip_suffix('`')?.split_once('`')?;
    if new.contains(['`', '…']) {
        return None;
    }
    let range = match lead {
        "did you mean " => inside_quotes(span),
        "write " | "for a range, write " | "for keys over life, write " => replaced(span, new)?,
        _ => return None,
    };
    fix(format!("Write `{new}`"), range, new)
}

fn inside_quotes(span: &Span) -> Range<usize> {
    let quotes = ['"', '`', '\'', '\\'];
    let start = span.range.end - span.text().trim_start_matches(quotes).len();
    start..start + span.text().trim_matches(quotes).len()
}

/// A hint that starts with the name of the call at fault gives the whole call. Any other gives the marked value.
fn replaced(span: &Span, new: &str) -> Option<Range<usize>> {
    let outline = Outline::new(&span.source.text);
    let token = outline.before(span.range.start + 1)?;
    if new.starts_with('"') && outline.is(token, TokenKind::Text) {
        return Some(outline.tokens[token].range.clone());
    }
    let Some((name, inside)) = new.split_once('(') else {
        let is_value = |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || "[\"".contains(first));
        // A colour with no quotes is marked at its `#`.
        let end = if span.text() == "#" { outline.word(span.range.end).end } else { span.range.end };
        let end = end + usize::from(new.ends_with('"') && span.source.text[end..].starts_with('"'));
        return is_value(new).then_some(span.range.start..end);
    };
    let calls = outline.openers(token).filter_map(|opener| opener.checked_sub(1));
    let call =
        [token].into_iter().chain(calls).find(|it| outline.text_of(*it) == name && outline.is(*it, TokenKind::Name))?;
    // Names in place of values show the call's form, and are not meant to be typed.
    let is_form =
        outline.entry(call).is_some_and(|entry| entry.signature.replace('?', "").ends_with(&format!("({inside}")));
    (!is_form).then_some(outline.tokens[call].range.start..outline.tokens[outline.partner(call + 1)?].range.end)
}
