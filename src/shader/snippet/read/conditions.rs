//! The expression of an `#if` or an `#elif`.

use super::cursor::Cursor;
use super::macros::{Expansion, Macros};
use super::{Expression, Form, Kind, Literal, Token};
use crate::shader::snippet::error::{Outcome, SnippetError};

pub fn holds(word: &Token, mut rest: &[Token], macros: &Macros, expansion: &mut Expansion) -> Outcome<bool> {
    let mut tokens = Vec::new();
    while let [first, after @ ..] = rest {
        let (name, after) = match after {
            _ if first.text != "defined" => (None, after),
            [open, name, close, after @ ..] if open.text == "(" && close.text == ")" => (Some(name), after),
            [name, after @ ..] if name.kind == Kind::Name => (Some(name), after),
            _ => return Err(SnippetError::new(&first.at, "a name is needed after this").hint("write `defined(NAME)`")),
        };
        let answer =
            |name: &Token| Token::new(Kind::Number, u8::from(macros.has(&name.text)).to_string(), first.at.clone());
        tokens.push(name.map_or_else(|| first.clone(), answer));
        rest = after;
    }
    let mut tokens = expansion.expand(macros, tokens)?;
    if tokens.is_empty() {
        return Err(
            SnippetError::new(&word.at, "there is nothing to test here").hint("write `#if NAME > 1` or `#ifdef NAME`")
        );
    }
    for name in tokens.iter_mut().filter(|token| token.kind == Kind::Name) {
        (name.kind, name.text) = (Kind::Number, "0".into());
    }
    let mut cursor = Cursor::new(tokens)?;
    let expression = cursor.expression()?;
    if cursor.is_done() { Ok(value(&expression)? != 0) } else { Err(cursor.unexpected("an operator")) }
}

fn value(expression: &Expression) -> Outcome<i64> {
    let refusal = || {
        SnippetError::new(&expression.at, "this has no value as a whole number")
            .hint("a condition has whole numbers, macros, `defined(NAME)` and operators")
    };
    Ok(match &expression.form {
        Form::Number(Literal::Whole(number)) => *number,
        Form::Number(Literal::Unsigned(number)) => (*number).into(),
        Form::Number(Literal::Float(number)) if number.fract() == 0.0 => *number as i64,
        Form::Brackets(inner) => value(inner)?,
        Form::Choice(parts) => value(&parts[if value(&parts[0])? != 0 { 1 } else { 2 }])?,
        Form::Prefix(sign, operand) => match (sign.text.as_str(), value(operand)?) {
            ("+", number) => number,
            ("-", number) => number.wrapping_neg(),
            ("~", number) => !number,
            ("!", number) => (number == 0).into(),
            _ => return Err(refusal()),
        },
        Form::Binary(sign, sides) => match (sign.text.as_str(), value(&sides[0])?) {
            ("&&", 0) => 0,
            ("||", left) if left != 0 => 1,
            ("&&" | "||", _) => (value(&sides[1])? != 0).into(),
            (sign, left) => fold(sign, left, value(&sides[1])?).ok_or_else(refusal)?,
        },
        _ => return Err(refusal()),
    })
}

/// An operator on whole numbers. A comparison gives 0 or 1.
pub fn fold(sign: &str, left: i64, right: i64) -> Option<i64> {
    Some(match sign {
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<<" => left.checked_shl(right.try_into().ok()?)?,
        ">>" => left.checked_shr(right.try_into().ok()?)?,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        _ => return None,
    })
}
