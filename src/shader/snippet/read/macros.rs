//! `#define`, and the replacement of macros, by C's rules.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Kind, Token, tokens};
use crate::limits;
use crate::shader::snippet::at::{At, Origin};
use crate::shader::snippet::error::{Outcome, SnippetError};

#[derive(Debug)]
struct Macro {
    /// `None` if it is used without brackets.
    parameters: Option<Vec<String>>,
    body: Vec<Token>,
    origin: Origin,
}

/// What `#define` has named so far.
#[derive(Clone, Debug, Default)]
pub struct Macros {
    defined: HashMap<String, Arc<Macro>>,
    /// Of the last `#version`.
    pub(super) version: Option<String>,
}

const PREDEFINED: [&str; 3] = ["__VERSION__", "__LINE__", "__FILE__"];

impl Macros {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.defined.keys().map(String::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name) || PREDEFINED.contains(&name)
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub(super) fn define(&mut self, name: &Token, rest: &[Token]) -> Outcome<()> {
        let has_brackets = rest.first().is_some_and(|open| open.text == "(" && name.at.gap_to(&open.at) == Some(0));
        let (mut parameters, mut body) = (None, rest);
        if has_brackets {
            let end = rest.iter().position(|token| token.text == ")").unwrap_or(rest.len());
            let fits = |(index, token): &(usize, &Token)| match index % 2 {
                0 => token.kind == Kind::Name && *index < 2 * limits::GLSL_PARAMETERS,
                _ => token.text == "," && index + 2 < end,
            };
            let odd = rest[1..end].iter().enumerate().find(|item| !fits(item)).map(|(_, token)| token);
            if let Some(odd) = odd.or((end == rest.len()).then(|| &rest[0])) {
                let message = format!("a macro has up to {} names between its brackets", limits::GLSL_PARAMETERS);
                return Err(SnippetError::new(&odd.at, message)
                    .hint("write `#define SQUARE(x) ((x) * (x))`, or put a space before the bracket of a constant"));
            }
            parameters = Some(rest[1..end].iter().step_by(2).map(|token| token.text.clone()).collect());
            body = &rest[end + 1..];
        }
        if let Some(lone) = [body.first(), body.last()].into_iter().flatten().find(|token| token.text == "##") {
            return Err(SnippetError::new(&lone.at, "`##` needs something on each side").hint("remove it"));
        }
        let defined = Macro { parameters, body: body.to_vec(), origin: name.at.origin.clone() };
        self.defined.insert(name.text.clone(), Arc::new(defined));
        Ok(())
    }
}

/// The state of a replacement.
#[derive(Default)]
pub struct Expansion {
    /// The macros whose bodies are being read.
    open: Vec<String>,
    /// The arguments that are being expanded, one within another.
    nesting: usize,
    /// Counts all that is read, since macros and includes can multiply without giving a token.
    work: usize,
}

/// What is yet to be read, the next last. `None` is the end of a macro's body.
type Pending = Vec<Option<Token>>;

fn too_large(at: &At) -> SnippetError {
    SnippetError::new(at.outside_macros(), "the `#define`s grow too large here")
        .hint("write them as constants or functions")
}

impl Expansion {
    /// Gives whether the work is still within its limit.
    pub fn spend(&mut self, token: &Token) -> bool {
        self.spend_on(&token.text)
    }

    pub fn spend_on(&mut self, text: &str) -> bool {
        self.work += 1 + text.len() / 16;
        self.work <= limits::GLSL_TOKENS
    }

    pub fn expand(&mut self, macros: &Macros, input: Vec<Token>) -> Outcome<Vec<Token>> {
        let mut output = Vec::with_capacity(input.len());
        let mut pending: Pending = input.into_iter().rev().map(Some).collect();
        while let Some(mut token) = self.next(&mut pending) {
            let found =
                (token.kind == Kind::Name && !token.is_final).then(|| macros.defined.get(&token.text)).flatten();
            let Some(found) = found else {
                output.push(predefined(macros, token));
                continue;
            };
            token.is_final = self.open.contains(&token.text);
            let is_called = || pending.iter().rev().flatten().next().is_some_and(|next| next.text == "(");
            if token.is_final || found.parameters.is_some() && !is_called() {
                output.push(token);
                continue;
            }
            let (arguments, used) = match &found.parameters {
                Some(parameters) => self.arguments(&token, parameters, &mut pending)?,
                None => (Vec::new(), token.at.clone()),
            };
            let origin = found.origin.of_macro(&token.text, &used);
            if origin.depth() + self.nesting > limits::GLSL_NESTING {
                return Err(too_large(&used));
            }
            let mut body = self.substitute(macros, found, &arguments, &origin)?;
            body.iter_mut().take(1).for_each(|first| first.starts_line = token.starts_line);
            self.open.push(token.text);
            pending.push(None);
            pending.extend(body.into_iter().rev().map(Some));
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Pending) -> Option<Token> {
        loop {
            match pending.pop()? {
                None => drop(self.open.pop()),
                token => return token,
            }
        }
    }

    /// Takes a call's brackets, and gives its arguments and its whole place.
    fn arguments(
        &mut self,
        name: &Token,
        parameters: &[String],
        pending: &mut Pending,
    ) -> Outcome<(Vec<Vec<Token>>, At)> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        self.next(pending);
        let used = loop {
            let unclosed = || SnippetError::new(&name.at, "this macro's `(` is never closed").hint("add `)`");
            let token = self.next(pending).ok_or_else(unclosed)?;
            match (token.text.as_str(), depth) {
                (")", 0) => break name.at.to(&token.at),
                (",", 0) => arguments.push(std::mem::take(&mut argument)),
                _ if !self.spend(&token) => return Err(too_large(&name.at)),
                (sign, _) => {
                    depth += i32::from(sign == "(") - i32::from(sign == ")");
                    argument.push(token);
                }
            }
        };
        if !(parameters.is_empty() && arguments.is_empty() && argument.is_empty()) {
            arguments.push(argument);
        }
        if arguments.len() != parameters.len() {
            let (name, count, plural) = (&name.text, parameters.len(), if parameters.len() == 1 { "" } else { "s" });
            return Err(SnippetError::new(
                &used,
                format!("`{name}` takes {count} argument{plural}, not {}", arguments.len()),
            )
            .hint(format!("write `{name}({})`", parameters.join(", "))));
        }
        Ok((arguments, used))
    }

    /// A macro's body with the arguments in it. Those beside `##` go in as they were written, and the others expanded.
    fn substitute(
        &mut self,
        macros: &Macros,
        found: &Macro,
        arguments: &[Vec<Token>],
        origin: &Origin,
    ) -> Outcome<Vec<Token>> {
        let mut output: Vec<Token> = Vec::new();
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let is_paste = |index: usize| found.body.get(index).is_some_and(|token| token.text == "##");
        // Where the left side of a `##` starts in the output. It may be empty.
        let mut left = 0;
        for (index, token) in found.body.iter().enumerate().filter(|(index, _)| !is_paste(*index)) {
            let own = [Token { at: origin.at(token.at.range.clone()), ..token.clone() }];
            let joins = is_paste(index.wrapping_sub(1));
            let piece = match found.parameters.iter().flatten().position(|name| *name == token.text) {
                None => &own[..],
                Some(number) if joins || is_paste(index + 1) => &arguments[number],
                Some(number) => match &mut expanded[number] {
                    Some(known) => known,
                    unknown => {
                        self.nesting += 1;
                        let tokens = self.expand(macros, arguments[number].clone())?;
                        self.nesting -= 1;
                        unknown.insert(tokens)
                    }
                },
            };
            if !own.iter().chain(piece).all(|token| self.spend(token)) {
                return Err(too_large(&own[0].at));
            }
            let seam = output.len();
            output.extend_from_slice(piece);
            if !joins {
                left = seam;
            } else if left < seam && !piece.is_empty() {
                let right = output.remove(seam);
                output[seam - 1] =
                    pasted(&output[seam - 1], &right, origin.at(found.body[index - 1].at.range.clone()))?;
                if !self.spend(&output[seam - 1]) {
                    return Err(too_large(&own[0].at));
                }
            }
        }
        Ok(output)
    }
}

fn pasted(left: &Token, right: &Token, at: At) -> Outcome<Token> {
    let text = format!("{}{}", left.text, right.text);
    match tokens(&text, &Origin::default()).as_deref() {
        Ok([one]) if one.text == text => Ok(Token::new(one.kind, text, at)),
        _ => Err(SnippetError::new(&at, format!("`{}` and `{}` do not make one word", left.text, right.text))
            .hint("remove the `##`")),
    }
}

/// Each `__LINE__` stands for the line of its file, and in a snippet for 1.
fn predefined(macros: &Macros, token: Token) -> Token {
    let value = match token.text.as_str() {
        "__VERSION__" => macros.version.clone().unwrap_or("300".into()),
        "__LINE__" => {
            let at = token.at.outside_macros();
            (if at.is_in_file() { at.span(None).line_column().0 } else { 1 }).to_string()
        }
        "__FILE__" => "0".into(),
        _ => return token,
    };
    Token { kind: Kind::Number, text: value, ..token }
}
