//! Cuts GLSL text into tokens, and names the characters that do not belong in it.

use crate::diagnostic::pasted_character;
use crate::shader::snippet::at::{At, Origin};
use crate::shader::snippet::error::{Outcome, SnippetError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// A string; the token's text has its quotes.
    Text,
    Sign,
    /// It is an error only where it is read, and not between `#if 0` and `#endif`.
    Stray,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub at: At,
    pub starts_line: bool,
    /// Whether it is a macro's name that came of that very macro, and so stays as it is.
    pub is_final: bool,
}

impl Token {
    pub fn new(kind: Kind, text: impl Into<String>, at: At) -> Self {
        Self { kind, text: text.into(), at, starts_line: false, is_final: false }
    }
}

/// Longer signs come before their prefixes.
const LONG_SIGNS: [&str; 23] = [
    "<<=", ">>=", "++", "--", "**", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=",
    "&=", "|=", "^=", "##",
];
const SIGNS: &str = "()[]{}.,;:?+-*/%<>=!~&|^#";

pub fn tokens(text: &str, origin: &Origin) -> Outcome<Vec<Token>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut start, mut starts_line) = (0, true);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let gap = match rest.as_bytes() {
            [b' ' | b'\t' | b'\n' | b'\r' | b'\x0b' | b'\x0c', ..] => 1,
            [b'/', b'/', ..] => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            [b'/', b'*', ..] => {
                let open = || SnippetError::new(&origin.at(start..start + 2), "this comment is never closed");
                rest[2..].find("*/").ok_or_else(|| open().hint("end it with `*/`"))? + 4
            }
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n' | b'\r', ..] => 2,
            _ => 0,
        };
        if gap > 0 {
            starts_line |= matches!(first, '\n' | '\r');
            start += gap;
            continue;
        }
        let (kind, length) = token(rest, first);
        let token = Token::new(kind, &rest[..length], origin.at(start..start + length));
        tokens.push(Token { starts_line: std::mem::take(&mut starts_line), ..token });
        start += length;
    }
    Ok(tokens)
}

fn token(rest: &str, first: char) -> (Kind, usize) {
    if first.is_ascii_alphabetic() || first == '_' {
        (Kind::Name, word_length(rest))
    } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|next: char| next.is_ascii_digit()) {
        (Kind::Number, number_length(rest))
    } else if rest.starts_with("..") {
        (Kind::Stray, 2)
    } else if matches!(first, '"' | '\'') {
        let length = rest[1..].find([first, '\n']).filter(|length| rest[1 + length..].starts_with(first));
        length.map_or((Kind::Stray, 1), |length| (Kind::Text, length + 2))
    } else if SIGNS.contains(first) {
        (Kind::Sign, LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign)).map_or(1, |sign| sign.len()))
    } else {
        (Kind::Stray, first.len_utf8())
    }
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// Letters that touch a number are taken with it, so that `2p` is one malformed number.
fn number_length(text: &str) -> usize {
    let mut end = word_length(text);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end += 1 + word_length(&text[end + 1..]);
    }
    if text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']) && !text[..end].contains(['x', 'X']) {
        end += 1 + word_length(&text[end + 1..]);
    }
    end
}

/// The error for a token of [`Kind::Stray`].
pub fn stray(Token { text, at, .. }: &Token) -> SnippetError {
    let character = text.chars().next().unwrap_or_default();
    if let Some(diagnostic) = pasted_character(character) {
        return SnippetError::of(at, diagnostic);
    }
    let unusable = |what: String| SnippetError::new(at, format!("{what} cannot be used in GLSL"));
    match character {
        '.' => SnippetError::new(at, "a snippet has no ranges")
            .hint("for a random value from a to b, write `mix(a, b, rand())`"),
        '"' | '\'' => SnippetError::new(at, "this quote is never closed")
            .hint(format!("end the name with `{character}`, or remove the quote")),
        _ if character.is_whitespace() || character.is_control() => {
            unusable(format!("the invisible character U+{:04X}", u32::from(character))).hint("remove it")
        }
        _ => unusable(format!("`{character}`")).hint(match character {
            '°' => "trigonometry uses radians: write `radians(90.)`",
            '$' => "`${…}` works only between backticks; a `param` can be used by its name",
            _ if character.is_alphabetic() => "names are made of a to z, digits and `_`",
            _ => "remove it",
        }),
    }
}
