//! Names the characters that come along with text from slides and documents, for scripts and snippets alike.

use super::Diagnostic;

/// The error for a character that word processors put in place of a plain one, or that a wrong encoding leaves.
pub fn pasted_character(character: char) -> Option<Diagnostic> {
    let (name, plain) = match character {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => ("a curly quote", "a straight quote, `\"`,"),
        '\u{a0}' | '\u{202f}' => ("a no-break space", "an ordinary space"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typeset space", "an ordinary space"),
        '\u{b}' | '\u{2028}' | '\u{2029}' => ("a soft line break", "Enter"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => ("an invisible character", ""),
        '−' | '–' | '—' | '‐' | '‑' => ("a typeset minus sign or dash", "a plain `-`"),
        '×' | '·' | '∗' => ("a typeset multiplication sign", "`*`"),
        '÷' => ("a typeset division sign", "`/`"),
        '≤' | '≥' | '≠' => ("a typeset comparison", "`<=`, `>=` or `!=`"),
        'π' => ("a Greek letter", "`PI`"),
        '²' | '³' => ("a typeset power", "something like `pow(x, 2)`"),
        '\u{ff01}'..='\u{ff5e}' => ("a full-width sign", "its plain form"),
        '…' => ("a typeset ellipsis", "`..`"),
        '\0' | char::REPLACEMENT_CHARACTER => return Some(wrong_encoding()),
        _ => return None,
    };
    let error = Diagnostic::error(format!("this is {name}, as pasted from slides or a document"));
    Some(error.hint(if plain.is_empty() {
        "delete it".into()
    } else {
        format!("delete it, and type {plain} in its place")
    }))
}

/// The error for a character that was lost in decoding.
pub fn wrong_encoding() -> Diagnostic {
    Diagnostic::error("a character here cannot be read, as the file is not UTF-8")
        .hint("save the file as UTF-8, and type the character again")
}
