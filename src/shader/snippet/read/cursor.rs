//! A place in a list of tokens, and the errors for finding the wrong one there.

use super::tokens::stray;
use super::{Kind, Token};
use crate::limits;
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::habits;

const KEYWORDS: [&str; 19] = [
    "if", "else", "for", "while", "do", "switch", "case", "default", "return", "break", "continue", "discard", "const",
    "in", "out", "inout", "struct", "true", "false",
];

pub struct Cursor {
    tokens: Vec<Token>,
    next: usize,
    nesting: usize,
}

impl Cursor {
    pub fn new(mut tokens: Vec<Token>) -> Outcome<Self> {
        if let Some(token) = tokens.iter().find(|token| token.kind == Kind::Stray) {
            return Err(stray(token));
        }
        if let Some(Token { at, .. }) = tokens.iter().find(|token| token.text.starts_with('#')) {
            return Err(SnippetError::new(at, "`#` cannot be used here")
                .hint("write a colour as `vec3(1, 0.5, 0)`, and a directive such as `#define` on a line of its own"));
        }
        match_brackets(&tokens)?;
        let end = tokens.last().map(|last| last.at.origin.at(last.at.range.end..last.at.range.end));
        tokens.push(Token { starts_line: true, ..Token::new(Kind::End, "", end.unwrap_or_default()) });
        Ok(Self { tokens, next: 0, nesting: 0 })
    }

    /// The place of the next token.
    pub fn here(&self) -> At {
        self.ahead(0).at.clone()
    }

    pub fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    pub fn sees(&self, text: &str) -> bool {
        self.ahead(0).text == text
    }

    pub fn sees_name(&self, ahead: usize) -> bool {
        let token = self.ahead(ahead);
        token.kind == Kind::Name && !KEYWORDS.contains(&token.text.as_str())
    }

    pub fn is_done(&self) -> bool {
        self.ahead(0).kind == Kind::End
    }

    pub fn take(&mut self) -> Token {
        let token = self.ahead(0).clone();
        self.next += usize::from(!self.is_done());
        token
    }

    pub fn skip(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        self.next += usize::from(seen);
        seen
    }

    pub fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.skip(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Outcome<Token> {
        if self.sees_name(0) { Ok(self.take()) } else { Err(self.unexpected("a name")) }
    }

    fn previous(&self) -> &Token {
        &self.tokens[self.next.saturating_sub(1)]
    }

    /// From `start` to the end of the token last taken.
    pub fn since(&self, start: &At) -> At {
        start.to(&self.previous().at)
    }

    /// Reads something one level further in.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.nesting == limits::SNIPPET_NESTING {
            return Err(too_deep(&self.ahead(0).at));
        }
        self.nesting += 1;
        let inner = read(self);
        self.nesting -= 1;
        inner
    }

    pub fn unexpected(&self, wanted: &str) -> SnippetError {
        let (previous, found) = (self.previous(), self.ahead(0));
        if let Some(comma) = self.decimal_comma() {
            return SnippetError::new(&comma.at, "a number cannot have a decimal comma").hint(habits::DECIMAL_POINT);
        }
        if found.kind == Kind::End || (wanted == "`;`" && (found.starts_line || found.text == "}")) {
            return SnippetError::new(&previous.at, format!("{wanted} is missing after `{}`", previous.text))
                .hint(format!("add {wanted}"));
        }
        let is_value = |token: &Token| matches!(token.kind, Kind::Name | Kind::Number);
        if !wanted.starts_with("a ") && (is_value(previous) || previous.text == ")") {
            if is_value(found) && (found.kind == Kind::Number || self.sees_name(0)) || found.text == "(" {
                let hint = habits::word(&found.text).unwrap_or("to multiply, write `*`; to end a statement, `;`");
                return SnippetError::new(&found.at, format!("an operator is missing before `{}`", found.text))
                    .hint(hint);
            }
            if found.text == "," {
                return SnippetError::new(&found.at, "a comma cannot stand here").hint(habits::VECTOR);
            }
        }
        SnippetError::new(&found.at, format!("{wanted} is needed here, not `{}`", found.text))
            .hint(format!("put {wanted} before it, or remove it"))
            .hint_if(habits::sign(&found.text))
    }

    /// The comma of `0,5`, if that is what the cursor stands in.
    pub fn decimal_comma(&self) -> Option<&Token> {
        let around = &self.tokens[self.next.saturating_sub(2)..(self.next + 2).min(self.tokens.len())];
        let digits = |token: &Token| token.kind == Kind::Number && token.text.bytes().all(|byte| byte.is_ascii_digit());
        let split = |three: &&[Token]| {
            digits(&three[0])
                && three[1].text == ","
                && digits(&three[2])
                && three[0].at.gap_to(&three[2].at) == Some(1)
        };
        around.windows(3).find(split).filter(|_| self.ahead(2).text != ",").map(|three| &three[1])
    }
}

fn too_deep(at: &At) -> SnippetError {
    SnippetError::new(at, format!("this is nested more than {} deep", limits::SNIPPET_NESTING))
        .hint("give the inner parts names, as in `float a = …;`")
}

pub fn match_brackets(tokens: &[Token]) -> Outcome<()> {
    let closer = |open: &Token| match open.text.as_str() {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    let unclosed = |open: &Token| {
        SnippetError::new(&open.at, format!("this `{}` is never closed", open.text))
            .hint(format!("add `{}`", closer(open)))
    };
    let mut opened: Vec<&Token> = Vec::new();
    for token in tokens {
        match token.text.as_str() {
            "(" | "[" | "{" => opened.push(token),
            ")" | "]" | "}" => match opened.pop() {
                Some(open) if closer(open) == token.text => {}
                Some(open) if token.text != ")" || open.text != "{" => return Err(unclosed(open)),
                _ => {
                    return Err(SnippetError::new(&token.at, format!("this `{}` closes nothing", token.text))
                        .hint("remove it, or add the bracket that it should close"));
                }
            },
            _ => {}
        }
    }
    opened.pop().map_or(Ok(()), |open| Err(unclosed(open)))
}
