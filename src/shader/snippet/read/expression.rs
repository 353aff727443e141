//! Reads expressions, by GLSL's precedence.

use super::cursor::Cursor;
use super::{Expression, Form, Kind, Literal, Token};
use crate::limits;
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::habits;
use crate::tree::Ty;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The sign of an operator, or of one that assigns, as the typed tree keeps it.
pub fn operator(sign: &str) -> &'static str {
    LEVELS.iter().flat_map(|level| *level).chain(&["!", "~"]).find(|known| **known == sign).unwrap_or(&"")
}

/// The higher, the tighter.
pub fn precedence(sign: &str) -> Option<usize> {
    LEVELS.iter().position(|level| level.contains(&sign))
}

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

impl Cursor {
    pub(super) fn expression(&mut self) -> Outcome<Expression> {
        self.nested(|cursor| {
            let left = cursor.binary(0)?;
            let start = left.at.clone();
            if cursor.skip("?") {
                let yes = cursor.sequence()?;
                cursor.expect(":")?;
                let no = cursor.expression()?;
                cursor.node(&start, Form::Choice(Box::new([left, yes, no])))
            } else if ASSIGNMENTS.iter().any(|sign| cursor.sees(sign)) {
                let form = Form::Assign(cursor.take(), Box::new([left, cursor.expression()?]));
                cursor.node(&start, form)
            } else {
                Ok(left)
            }
        })
    }

    /// One expression, or several between commas. In a snippet each but the last must do something: `0,5` and
    /// `0, 1, 0` are slips.
    pub(super) fn sequence(&mut self) -> Outcome<Expression> {
        let (start, mut parts) = (self.here(), vec![self.expression()?]);
        while self.sees(",") {
            let acts = matches!(
                &parts[parts.len() - 1].form,
                Form::Assign(..) | Form::Postfix(..) | Form::Prefix(..) | Form::Call(..)
            );
            if !(acts && self.ahead(1).kind != Kind::Number
                || self.here().is_in_file() && self.decimal_comma().is_none())
            {
                break;
            }
            self.take();
            parts.push(self.expression()?);
        }
        if parts.len() == 1 { Ok(parts.remove(0)) } else { self.node(&start, Form::Sequence(parts)) }
    }

    /// Expressions between commas, and then `end`.
    pub(super) fn list(&mut self, end: &str) -> Outcome<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.sees(end) && (items.is_empty() || self.skip(",")) {
            items.push(self.expression()?);
        }
        self.expect(end)?;
        Ok(items)
    }

    fn node(&self, start: &At, form: Form) -> Outcome<Expression> {
        let depth = 1 + form.parts().iter().map(|part| part.depth).max().unwrap_or(0);
        if depth > limits::SNIPPET_CHAIN {
            return Err(SnippetError::new(
                &self.since(start),
                format!("this chains more than {} operations", limits::SNIPPET_CHAIN),
            )
            .hint("split it into statements, or use a loop"));
        }
        Ok(Expression { form, at: self.since(start), depth })
    }

    fn binary(&mut self, loosest: usize) -> Outcome<Expression> {
        let mut left = self.prefix()?;
        while let Some(level) = precedence(&self.ahead(0).text).filter(|level| *level >= loosest) {
            let start = left.at.clone();
            let form = Form::Binary(self.take(), Box::new([left, self.binary(level + 1)?]));
            left = self.node(&start, form)?;
        }
        if self.sees("**") {
            return Err(SnippetError::new(&self.ahead(0).at, "GLSL has no `**`").hint(habits::POWER));
        }
        Ok(left)
    }

    /// A sign is part of its number, so that a value can turn negative without a change of structure.
    fn prefix(&mut self) -> Outcome<Expression> {
        if !["-", "+", "!", "~", "++", "--"].iter().any(|sign| self.sees(sign)) {
            return self.postfix();
        }
        let sign = self.take();
        let start = sign.at.clone();
        let operand = self.nested(Self::prefix)?;
        let form = match (sign.text.as_str(), &operand.form) {
            ("+", Form::Number(_)) => operand.form,
            ("-", Form::Number(Literal::Float(value))) => Form::Number(Literal::Float(-value)),
            ("-", Form::Number(Literal::Whole(value))) => Form::Number(Literal::Whole(-value)),
            _ => Form::Prefix(sign, Box::new(operand)),
        };
        self.node(&start, form)
    }

    fn postfix(&mut self) -> Outcome<Expression> {
        let start = self.here();
        let mut form = self.primary()?;
        loop {
            let inner = self.node(&start, form)?;
            form = if self.skip(".") {
                self.member(inner)?
            } else if self.skip("[") {
                let index = self.sequence()?;
                self.expect("]")?;
                Form::Index(Box::new([inner, index]))
            } else if self.sees("++") || self.sees("--") {
                Form::Postfix(self.take(), Box::new(inner))
            } else {
                return Ok(inner);
            };
        }
    }

    fn member(&mut self, owner: Expression) -> Outcome<Form> {
        let member = self.name()?;
        let name = &member.text;
        if matches!(&owner.form, Form::Name(owner) if owner == "Math") {
            return Err(
                SnippetError::new(&owner.at, "GLSL has no `Math`").hint(format!("write `{name}` without `Math.`"))
            );
        }
        if !self.skip("(") {
            Ok(Form::Field(Box::new(owner), member))
        } else if name == "length" && self.skip(")") {
            Ok(Form::Length(Box::new(owner)))
        } else {
            Err(SnippetError::new(&member.at, "GLSL has no methods")
                .hint(format!("write `{name}(x)`, not `x.{name}()`")))
        }
    }

    fn primary(&mut self) -> Outcome<Form> {
        let is_type = Ty::named(&self.ahead(0).text).is_some();
        let kind = self.ahead(0).kind;
        Ok(match kind {
            Kind::Number => Form::Number(literal(&self.take())?),
            Kind::Text => {
                let quoted = self.take().text;
                Form::Text(quoted[1..quoted.len() - 1].into())
            }
            _ if self.sees("true") || self.sees("false") => Form::Flag(self.take().text == "true"),
            _ if self.sees_name(0) && self.ahead(1).text == "(" => {
                let name = self.take();
                self.take();
                Form::Call(name, self.list(")")?)
            }
            _ if self.after_extent().is_some_and(|ahead| self.ahead(ahead).text == "(") => {
                let ty = self.type_name()?;
                self.expect("(")?;
                Form::Array(Box::new(ty), self.list(")")?)
            }
            _ if is_type => {
                let Token { text, at, .. } = self.take();
                return Err(SnippetError::new(&at, format!("`{text}` is a type, not a value"))
                    .hint(format!("make a value with `{text}(…)`")));
            }
            _ if self.sees_name(0) => Form::Name(self.take().text),
            _ if self.skip("(") => {
                let inner = self.sequence()?;
                self.expect(")")?;
                match inner.form {
                    Form::Number(_) => inner.form,
                    _ => Form::Brackets(Box::new(inner)),
                }
            }
            _ => return Err(self.unexpected("a value")),
        })
    }

    /// How far ahead `name[]` or `name[size]` ends, for a size without brackets of its own.
    pub(super) fn after_extent(&self) -> Option<usize> {
        let opens = self.sees_name(0) && self.ahead(1).text == "[";
        let bracket = opens.then(|| (2..).find(|ahead| matches!(self.ahead(*ahead).text.as_str(), "[" | "]")))??;
        (self.ahead(bracket).text == "]").then_some(bracket + 1)
    }
}

fn literal(token: &Token) -> Outcome<Literal> {
    let text = token.text.to_lowercase();
    let digits = text.strip_suffix('u').unwrap_or(&text);
    let is_octal = token.at.is_in_file() && digits.starts_with('0') && !digits.contains(['8', '9']);
    let radix = if digits.starts_with("0x") {
        16
    } else if is_octal {
        8
    } else {
        10
    };
    let whole = u32::from_str_radix(digits.strip_prefix("0x").unwrap_or(digits), radix);
    match (whole, text.strip_suffix('f').unwrap_or(&text).parse::<f64>()) {
        (Ok(value), _) if digits.len() < text.len() => Ok(Literal::Unsigned(value)),
        (Ok(value), _) => Ok(Literal::Whole(value.into())),
        (_, Ok(value)) if (value as f32).is_finite() => Ok(Literal::Float(value)),
        (_, Ok(_)) => Err(SnippetError::new(&token.at, "this number is too large").hint("the largest is about 3.4e38")),
        (_, Err(_)) => Err(SnippetError::new(&token.at, format!("`{}` is not a number", token.text))
            .hint("write numbers as `2`, `0.5` or `1e-3`, and a product as `2. * p`")),
    }
}
