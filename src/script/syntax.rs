//! A tokenizer for scripts that never fails. It places errors, and serves the code panel.

use std::ops::Range;

use crate::effect::grammar::number_length;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Comment,
    /// A string with its quotes. One that has `${…}` comes in pieces, with the tokens of the code between them.
    Text,
    Number,
    Keyword,
    Name,
    /// Punctuation, an operator, or a character that has no place in a script.
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Bytes of the text.
    pub range: Range<usize>,
}

pub const KEYWORDS: [&str; 25] = [
    "let", "const", "fn", "if", "else", "for", "in", "while", "loop", "do", "until", "switch", "break", "continue",
    "return", "throw", "try", "catch", "import", "export", "as", "private", "this", "true", "false",
];

/// Everything in `text` but its white space, in order.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    // For each open brace, whether its end goes back into a backtick string.
    let mut braces = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (kind, length) = match first {
            _ if first.is_ascii_whitespace() => {
                at += 1;
                continue;
            }
            '/' if rest.starts_with("//") => (TokenKind::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => (TokenKind::Comment, block_comment(rest)),
            '"' | '\'' => (TokenKind::Text, quoted(rest)),
            '#' if raw(rest).is_some() => (TokenKind::Text, raw(rest).unwrap_or(1)),
            '`' => (TokenKind::Text, backticked(rest, &mut braces)),
            '}' if braces.pop() == Some(true) => (TokenKind::Text, backticked(rest, &mut braces)),
            '0'..='9' => (TokenKind::Number, number(rest)),
            _ if first.is_alphabetic() || first == '_' => {
                let length = name_length(rest);
                (if KEYWORDS.contains(&&rest[..length]) { TokenKind::Keyword } else { TokenKind::Name }, length)
            }
            _ => {
                braces.extend((first == '{').then_some(false));
                let doubled = rest.starts_with("..") || rest.starts_with("::");
                (TokenKind::Symbol, if doubled { 2 } else { first.len_utf8() })
            }
        };
        tokens.push(Token { kind, range: at..at + length });
        at += length;
    }
    tokens
}

/// The numbers that can be dragged, each with its minus sign: in code, snippets and text values, but not in names.
pub fn numbers(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for Token { kind, range } in tokens(text) {
        match kind {
            TokenKind::Number if text[range.clone()].parse::<f64>().is_ok() => found.push(signed(text, range, false)),
            TokenKind::Text => numbers_in_string(text, range, &mut found),
            _ => {}
        }
    }
    found
}

fn numbers_in_string(text: &str, string: Range<usize>, found: &mut Vec<Range<usize>>) {
    let is_snippet = text[string.clone()].trim_start_matches(['"', '`', '#']).trim_start().starts_with('=');
    let mut at = string.start;
    while let Some(first) = text[at..string.end].chars().next() {
        let rest = &text[at..string.end];
        let length = number_length(rest);
        at += if rest.starts_with("..") {
            2
        } else if length > 0 && name_length(&rest[length..]) == 0 {
            found.push(signed(text, at..at + length, !is_snippet));
            length
        } else if first.is_alphanumeric() || matches!(first, '_' | '#' | '\\') {
            first.len_utf8() + name_length(&rest[first.len_utf8()..])
        } else {
            first.len_utf8()
        };
    }
}

/// Takes in a `-` before a number unless it subtracts. In a text value, `0 -1 0`, a space before it is enough.
fn signed(text: &str, number: Range<usize>, spaced: bool) -> Range<usize> {
    let Some(before) = text[..number.start].strip_suffix('-') else { return number };
    let before = if spaced { before } else { before.trim_end() };
    let subtracts = before.ends_with(|c: char| c.is_alphanumeric() || "_)].".contains(c)) && !before.ends_with("..");
    number.start - usize::from(!subtracts)..number.end
}

fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn number(text: &str) -> usize {
    let length = number_length(text);
    // In `2.sin()` the point starts a call.
    let calls = text[..length].ends_with('.') && text[length..].starts_with(char::is_alphabetic);
    if calls { length - 1 } else { length + name_length(&text[length..]) }
}

fn block_comment(text: &str) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        let change = match text.as_bytes().get(at..at + 2) {
            Some(b"/*") => 1,
            Some(b"*/") => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    at
}

/// A string that is not closed ends with its line.
fn quoted(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        at += match bytes[at..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            [first, second, ..] if first == bytes[0] && second == first => 2,
            [first, ..] if first == bytes[0] => return at + 1,
            _ => 1,
        };
    }
}

fn raw(text: &str) -> Option<usize> {
    let hashes = text.bytes().take(64).take_while(|byte| *byte == b'#').count();
    let body = text[hashes..].strip_prefix('"')?;
    Some(body.find(&format!("\"{}", &text[..hashes])).map_or(text.len(), |end| end + 2 * hashes + 2))
}

fn backticked(text: &str, braces: &mut Vec<bool>) -> usize {
    let mut at = 1;
    loop {
        at += match text.as_bytes()[at..] {
            [] => return at,
            [b'\\', b'$', ..] | [b'`', b'`', ..] => 2,
            [b'`', ..] => return at + 1,
            [b'$', b'{', ..] => {
                braces.push(true);
                return at + 2;
            }
            _ => 1,
        };
    }
}

/// The value of a string token, or of a piece of one beside a `${…}`, and the place in `text` of each of its bytes and of its end.
pub(super) fn string_value(text: &str, token: Range<usize>) -> Option<(String, Vec<u32>)> {
    let literal = &text[token.clone()];
    let hashes = literal.bytes().take_while(|byte| *byte == b'#').count();
    let quote = literal[hashes..].chars().next().filter(|quote| "\"`}".contains(*quote))?;
    let quote = if quote == '}' { '`' } else { quote };
    let inside = literal[hashes + 1..].strip_suffix(&literal[..hashes])?;
    let body = inside.strip_suffix(quote).or(inside.strip_suffix("${").filter(|_| quote == '`'))?;
    let end = token.start + hashes + 1 + body.len();
    let mut rest = body;
    if literal.starts_with('`') {
        rest = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\r', '\n'])).unwrap_or(rest);
    }
    let (mut value, mut offsets) = (String::new(), Vec::with_capacity(rest.len() + 1));
    while let Some(first) = rest.chars().next() {
        let (character, length) = match first {
            _ if hashes > 0 => (Some(first), first.len_utf8()),
            _ if first == quote => (Some(quote), 2),
            '\r' if rest.starts_with("\r\n") => (None, 1),
            '\\' if quote == '"' => escape(rest, &text[..token.start])?,
            '\\' if rest.starts_with("\\${") => (Some('$'), 2),
            _ => (Some(first), first.len_utf8()),
        };
        value.extend(character);
        offsets.resize(value.len(), (end - rest.len()) as u32);
        rest = rest.get(length..)?;
    }
    offsets.push(end as u32);
    Some((value, offsets))
}

/// What the escape at the start of `text` stands for, and its length. `before` ends at the string's opening quote.
fn escape(text: &str, before: &str) -> Option<(Option<char>, usize)> {
    let coded =
        |digits: usize| Some((char::from_u32(u32::from_str_radix(text.get(2..2 + digits)?, 16).ok()?), 2 + digits));
    match text[1..].chars().next()? {
        'n' => Some((Some('\n'), 2)),
        'r' => Some((Some('\r'), 2)),
        't' => Some((Some('\t'), 2)),
        'x' => coded(2),
        'u' => coded(4),
        'U' => coded(8),
        // A continued line loses its indent, up to the column of the opening quote.
        '\r' | '\n' => {
            let next_line = text.find('\n')? + 1;
            let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
            Some((None, next_line + text[next_line..].bytes().take(column).take_while(|c| b" \t".contains(c)).count()))
        }
        other => Some((Some(other), 1 + other.len_utf8())),
    }
}
