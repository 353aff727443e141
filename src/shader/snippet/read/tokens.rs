//! Cuts GLSL text into tokens, and names the characters that do not belong in it.

use std::ops::Range;

use crate::diagnostic::pasted_character;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::marks;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// A string; the token's text has its quotes.
    Text,
    Sign,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub at: Range<usize>,
    pub starts_line: bool,
}

/// Longer signs come before their prefixes.
const SIGNS: &str = "<<= >>= ++ -- ** << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^= \
                     ( ) [ ] { } . , ; : ? + - * / % < > = ! ~ & | ^ #";
/// Precision means nothing in WGSL.
const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];

/// All tokens, then one of [`Kind::End`] that stands just after the last.
pub fn tokens(text: &str) -> Outcome<Vec<Token>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut start, mut starts_line) = (0, true);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if let Some(length) = gap(rest, start)? {
            starts_line |= matches!(first, '\n' | '\r');
            start += length;
            continue;
        }
        let (kind, length) = token(rest, first, start)?;
        if !PRECISIONS.contains(&&rest[..length]) {
            tokens.push(Token { kind, text: rest[..length].into(), at: start..start + length, starts_line });
            starts_line = false;
        }
        start += length;
    }
    let end = tokens.last().map_or(0, |last| last.at.end);
    tokens.push(Token { kind: Kind::End, text: String::new(), at: end..end, starts_line: true });
    Ok(tokens)
}

/// The length of the white space, comment or line continuation that `rest` starts with.
fn gap(rest: &str, start: usize) -> Outcome<Option<usize>> {
    Ok(if rest.starts_with([' ', '\t', '\n', '\r', '\x0c']) {
        Some(1)
    } else if rest.starts_with("//") {
        Some(rest.find(['\n', '\r']).unwrap_or(rest.len()))
    } else if let Some(comment) = rest.strip_prefix("/*") {
        let open = || SnippetError::new(&(start..start + 2), "this comment is never closed").hint("end it with `*/`");
        Some(comment.find("*/").ok_or_else(open)? + 4)
    } else {
        ["\\\n", "\\\r\n"].into_iter().find(|joint| rest.starts_with(joint)).map(str::len)
    })
}

fn token(rest: &str, first: char, start: usize) -> Outcome<(Kind, usize)> {
    if first.is_ascii_alphabetic() || first == '_' {
        Ok((Kind::Name, word_length(rest)))
    } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|next: char| next.is_ascii_digit()) {
        Ok((Kind::Number, number_length(rest)))
    } else if rest.starts_with("..") {
        Err(SnippetError::new(&(start..start + 2), "a snippet has no ranges")
            .hint("for a random value from a to b, write `mix(a, b, rand())`"))
    } else if matches!(first, '"' | '\'') {
        match rest[1..].find([first, '\n']).filter(|length| rest[1 + length..].starts_with(first)) {
            Some(length) => Ok((Kind::Text, length + 2)),
            None => Err(SnippetError::new(&(start..start + 1), "this quote is never closed")
                .hint(format!("end the name with `{first}`, or remove the quote"))),
        }
    } else {
        let sign = SIGNS.split(' ').find(|sign| rest.starts_with(sign));
        sign.map(|sign| (Kind::Sign, sign.len())).ok_or_else(|| stray(first, start))
    }
}

fn word_length(text: &str) -> usize {
    text.find(marks::ends_name).unwrap_or(text.len())
}

/// Letters that touch a number are taken with it, so that `2p` is one malformed number.
fn number_length(text: &str) -> usize {
    let mut end = word_length(text);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end += 1 + word_length(&text[end + 1..]);
    }
    if text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']) && !text.starts_with("0x") {
        end += 1 + word_length(&text[end + 1..]);
    }
    end
}

fn stray(character: char, start: usize) -> SnippetError {
    let at = start..start + character.len_utf8();
    if let Some(diagnostic) = pasted_character(character) {
        return SnippetError::of(&at, diagnostic);
    }
    let is_visible = !character.is_whitespace() && !character.is_control();
    let what = match is_visible {
        true => format!("`{character}`"),
        false => format!("the invisible character U+{:04X}", u32::from(character)),
    };
    SnippetError::new(&at, format!("{what} cannot be used in GLSL")).hint(match character {
        '°' => "trigonometry uses radians: write `radians(90.)`",
        '$' => "`${…}` works only between backticks; a `param` can be used by its name",
        _ if character.is_alphabetic() => "names are made of a to z, digits and `_`",
        _ => "remove it",
    })
}
