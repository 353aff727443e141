//! The part of the preprocessor that shader files lean on: named constants and `#ifdef`.

use std::collections::HashMap;

use super::{Kind, Token};
use crate::limits;
use crate::shader::snippet::error::{Outcome, SnippetError};

/// What `#define` has named so far.
#[derive(Debug, Default)]
pub struct Macros(HashMap<String, Vec<Token>>);

/// Tokens with their macros replaced.
#[derive(Default)]
struct Expansion {
    tokens: Vec<Token>,
    /// Counts replaced names too, since macros can multiply without giving a token.
    work: usize,
}

impl Macros {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn expand_snippet(&self, tokens: Vec<Token>) -> Outcome<Vec<Token>> {
        let mut expansion = Expansion::default();
        for token in &tokens {
            if token.text == "#" {
                return Err(SnippetError::new(&token.at, "`#` cannot be used in a snippet")
                    .hint("write a colour as `vec3(1, 0.5, 0)`, and a constant as `float k = 2.;`"));
            }
            self.expand(token, token, &mut Vec::new(), &mut expansion)?;
        }
        Ok(expansion.tokens)
    }

    pub(super) fn expand_file(&mut self, tokens: Vec<Token>) -> Outcome<Vec<Token>> {
        let mut expansion = Expansion::default();
        let mut conditions: Vec<(&Token, bool)> = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let live = conditions.iter().all(|(_, holds)| *holds);
            match line {
                [hash, word, rest @ ..] if hash.text == "#" => match word.text.as_str() {
                    "ifdef" | "ifndef" | "if" if conditions.len() == limits::SNIPPET_NESTING => {
                        return Err(super::cursor::too_deep(&word.at));
                    }
                    "ifdef" | "ifndef" | "if" => conditions.push((word, live && self.holds(word, rest)?)),
                    "else" | "endif" => {
                        let lone = || SnippetError::new(&word.at, format!("this `#{}` has no `#if`", word.text));
                        let (opening, held) = conditions.pop().ok_or_else(|| lone().hint("remove it"))?;
                        conditions.extend((word.text == "else").then_some((opening, !held)));
                    }
                    _ if live || word.text == "elif" => self.obey(word, rest)?,
                    _ => {}
                },
                _ if live => {
                    line.iter().try_for_each(|token| self.expand(token, token, &mut Vec::new(), &mut expansion))?
                }
                _ => {}
            }
        }
        match conditions.last() {
            Some((word, _)) => Err(SnippetError::new(&word.at, "this condition is never closed").hint("add `#endif`")),
            None => Ok(expansion.tokens),
        }
    }

    fn holds(&self, word: &Token, rest: &[Token]) -> Outcome<bool> {
        match (word.text.as_str(), rest) {
            ("if", [value]) => match self.0.get(&value.text).map_or(rest, Vec::as_slice) {
                [number] if number.kind == Kind::Number => Some(number.text != "0"),
                [name] if name.kind == Kind::Name => Some(false),
                _ => None,
            },
            (_, [name]) => Some(self.0.contains_key(&name.text) == (word.text == "ifdef")),
            _ => None,
        }
        .ok_or_else(|| {
            SnippetError::new(&word.at, "only one name or number can be tested here")
                .hint("write `#ifdef NAME`, `#if NAME` or `#if 0`")
        })
    }

    fn obey(&mut self, word: &Token, rest: &[Token]) -> Outcome<()> {
        match (word.text.as_str(), rest) {
            ("version" | "extension" | "pragma" | "line", _) => {}
            ("define", [name, open, ..]) if open.text == "(" && open.at.start == name.at.end => {
                return Err(SnippetError::new(&name.at, "a `#define` cannot take arguments here")
                    .hint(format!("write a function: `float {}(float x) {{ return …; }}`", name.text)));
            }
            ("define", [name, body @ ..]) if name.kind == Kind::Name => {
                self.0.insert(name.text.clone(), body.to_vec());
            }
            ("undef", [name]) => {
                self.0.remove(&name.text);
            }
            ("define" | "undef", _) => {
                return Err(SnippetError::new(&word.at, "a name is needed after this").hint("write `#define SIZE 2.`"));
            }
            ("include", _) => {
                return Err(SnippetError::new(&word.at, "a file cannot include another")
                    .hint("name each file in the script with `glsl(\"file\");`, the included one first"));
            }
            (other, _) => {
                return Err(SnippetError::new(&word.at, format!("`#{other}` is not supported"))
                    .hint("use `#define`, `#undef`, `#if`, `#ifdef`, `#ifndef`, `#else` and `#endif`"));
            }
        }
        Ok(())
    }

    /// What a macro gives takes the place of the name that the user wrote.
    fn expand<'a>(
        &'a self,
        token: &'a Token,
        written: &Token,
        open: &mut Vec<&'a str>,
        expansion: &mut Expansion,
    ) -> Outcome<()> {
        expansion.work += token.text.len();
        if expansion.work > limits::GLSL_FILE_BYTES || open.len() > limits::SNIPPET_NESTING {
            return Err(SnippetError::new(&written.at, "the `#define`s grow too large here")
                .hint("write them as constants or functions"));
        }
        match self.0.get(&token.text).filter(|_| !open.contains(&token.text.as_str())) {
            Some(body) => {
                open.push(&token.text);
                body.iter().try_for_each(|inner| self.expand(inner, written, open, expansion))?;
                open.pop();
            }
            None => expansion.tokens.push(Token { at: written.at.clone(), ..token.clone() }),
        }
        Ok(())
    }
}
