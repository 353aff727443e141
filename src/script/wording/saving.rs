//! Faults of the way that a script was pasted or saved, which Rhai would take silently or explain badly.

use super::hinted;
use crate::diagnostic::{Diagnostic, Severity, Span, wrong_encoding};
use crate::script::sources::File;
use crate::script::syntax::TokenKind::Text;

pub fn refuse_wrapping(file: &File) -> Result<(), Diagnostic> {
    let at = |start: usize| Span::new(&file.source, start..start + 2);
    if ["{\\rtf", "PK\x03\x04"].iter().any(|start| file.source.text.starts_with(start)) {
        let hint = "save it as plain text; in TextEdit, choose Format and Make Plain Text";
        return Err(hinted("this is a word processor's document", hint).at(&at(0)));
    }
    // To Rhai, a block of Markdown is one string, and so a script that does nothing.
    match file.tokens.iter().enumerate().find(|(index, _)| file.text(*index).starts_with("```")) {
        Some((_, fence)) => {
            let hint = "delete both lines of three backticks";
            Err(hinted("this marks code in Markdown, and is no part of a script", hint).at(&at(fence.range.start)))
        }
        None => Ok(()),
    }
}

/// In code such a character is a syntax error, and in a comment it does no harm.
pub fn garbled_text(file: &File) -> Option<Diagnostic> {
    let is_garbled = |at: &usize| file.is(*at, Text) && file.text(*at).contains(char::REPLACEMENT_CHARACTER);
    let at = (0..file.tokens.len()).find(is_garbled)?;
    Some(Diagnostic { severity: Severity::Warning, ..wrong_encoding() }.at(&file.span(at..at + 1)))
}
