//! What each operator takes and gives. Integer constants are folded here, where an error still has a place.

use std::ops::Range;

use super::value::{Value, common_base, common_components};
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::habits;
use crate::shader::snippet::read::Token;
use crate::shader::snippet::ty::{BOOL, Base, FLOAT, Ty, floats};

pub fn prefix(sign: &str, operand: Value, at: &Range<usize>) -> Outcome<Value> {
    let operand = match sign {
        "!" => operand.fit(&BOOL)?,
        "~" => integral(operand, sign)?,
        _ if matches!(operand.ty, Ty::Matrix(..)) => operand,
        _ => common_components([&operand]).map(|_| operand)?,
    };
    let known = operand.known.map(|known| if sign == "~" { !known } else { known.wrapping_neg() });
    let glsl = &operand.glsl;
    let glsl = match (sign, &operand.ty, known) {
        ("+", ..) => return Ok(Value { at: at.clone(), ..operand }),
        (_, Ty::Components(base @ (Base::Int | Base::Uint), _), Some(known)) => {
            return Ok(Value::integer(known, *base, at));
        }
        // WGSL negates neither of these.
        ("-", Ty::Matrix(..), _) => format!("(-1.0 * {glsl})"),
        ("-", Ty::Components(Base::Uint, _), _) => format!("(0u - {glsl})"),
        _ if glsl.starts_with('-') => format!("{sign}({glsl})"),
        _ => format!("{sign}{glsl}"),
    };
    Ok(Value { glsl, known, at: at.clone(), ..operand })
}

/// The operands as the operator takes them, and its result.
pub struct Operation {
    pub right: Value,
    pub result: Value,
}

/// `sign` is `token`'s text, less the `=` of a compound assignment. `float_mod` names the `mod` function of a type.
pub fn binary(
    token: &Token,
    sign: &str,
    [left, right]: [Value; 2],
    float_mod: impl FnOnce(&Ty) -> String,
) -> Outcome<Operation> {
    let at = left.at.start..right.at.end.max(left.at.start);
    let is_by_zero = matches!(sign, "/" | "%") && right.known == Some(0);
    let (left, right, ty) = match sign {
        "&&" | "||" | "^^" => (left.fit(&BOOL)?, right.fit(&BOOL)?, BOOL),
        "==" | "!=" if left.ty == right.ty && left.ty.components().is_some() && left.ty.numeric().is_none() => {
            (left, right, BOOL)
        }
        "==" | "!=" | "<" | ">" | "<=" | ">=" => compared(sign, left, right)?,
        "^" if left.ty.numeric().is_some()
            && (!left.can_be_integer() || !right.can_be_integer() || left.loose && right.loose) =>
        {
            return Err(SnippetError::new(&token.at, "`^` is not a power in GLSL").hint(habits::POWER));
        }
        "<<" | ">>" => shifted(integral(left, sign)?, integral(right, sign)?)?,
        "&" | "|" | "^" => level(integral(left, sign)?, integral(right, sign)?).map(spread)?,
        _ if matches!(left.ty, Ty::Matrix(..)) || matches!(right.ty, Ty::Matrix(..)) => {
            with_matrix(token, sign, left, right)?
        }
        "%" => level(left, right).map(spread)?,
        _ => level(left, right)?,
    };
    let base = ty.components().map_or(Base::Float, |(base, _)| base);
    if base != Base::Float && is_by_zero {
        return Err(SnippetError::new(&right.at, "an integer cannot be divided by 0").hint("divide by another number"));
    }
    let known = left.known.zip(right.known).and_then(|(left, right)| fold(sign, left, right));
    let glsl = match sign {
        "%" if base == Base::Float => format!("{}({}, {})", float_mod(&ty), left.glsl, right.glsl),
        "^^" => format!("(({}) != ({}))", left.glsl, right.glsl),
        _ => format!("{} {sign} {}", left.glsl, right.glsl),
    };
    let result = match known {
        Some(known) if base != Base::Float => Value::integer(known, base, &at),
        // A quotient is never loose: `i + 1/2` adds a half.
        _ => {
            Value { loose: ty == FLOAT && left.loose && right.loose && sign != "/", known, ..Value::new(glsl, ty, &at) }
        }
    };
    Ok(Operation { right, result })
}

fn fold(sign: &str, left: i64, right: i64) -> Option<i64> {
    match sign {
        "+" => Some(left.wrapping_add(right)),
        "-" => Some(left.wrapping_sub(right)),
        "*" => Some(left.wrapping_mul(right)),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "<<" => Some(left << right),
        ">>" => Some(left >> right),
        _ => None,
    }
}

/// Both in one base, and the type that they have together.
pub fn level(left: Value, right: Value) -> Outcome<(Value, Value, Ty)> {
    let (base, components) = (common_base([&left, &right]), common_components([&left, &right])?);
    Ok((left.cast(base), right.cast(base), Ty::Components(base, components)))
}

/// For the operators that do not mix a number with a vector.
fn spread((left, right, ty): (Value, Value, Ty)) -> (Value, Value, Ty) {
    (left.spread(ty.cells()), right.spread(ty.cells()), ty)
}

fn compared(sign: &str, left: Value, right: Value) -> Outcome<(Value, Value, Ty)> {
    if left.ty == BOOL && right.ty != BOOL {
        return Err(left.refuse("a number").hint("make one comparison at a time, as in `0.2 < p && p < 0.8`"));
    }
    let (left, right, ty) = level(left, right)?;
    let vector = [&left, &right].into_iter().find(|side| side.ty.cells() > 1);
    match vector {
        Some(vector) if !matches!(sign, "==" | "!=") => Err(vector.mismatch(&FLOAT)),
        _ => Ok((left.spread(ty.cells()), right.spread(ty.cells()), BOOL)),
    }
}

fn integral(value: Value, sign: &str) -> Outcome<Value> {
    match value.ty {
        Ty::Components(Base::Int | Base::Uint, _) => Ok(value),
        _ if value.can_be_integer() => Ok(value.cast(Base::Int)),
        Ty::Components(Base::Bool, _) => {
            Err(value.refuse("an integer").hint("join conditions with `&&` or `||`, and turn one with `!`"))
        }
        _ => Err(value.refuse("an integer").hint(format!("`{sign}` works on bits: convert with `int(…)`"))),
    }
}

fn shifted(left: Value, right: Value) -> Outcome<(Value, Value, Ty)> {
    if right.known.is_some_and(|bits| !(0..32).contains(&bits)) {
        return Err(SnippetError::new(&right.at, "an integer has 32 bits to shift").hint("shift by 0 to 31"));
    }
    let components = common_components([&left, &right])?;
    let left = left.spread(components);
    let ty = left.ty.clone();
    Ok((left, right.cast(Base::Uint).spread(components), ty))
}

fn with_matrix(token: &Token, sign: &str, left: Value, right: Value) -> Outcome<(Value, Value, Ty)> {
    let float = |side: Value| if side.ty.numeric().is_some() { side.cast(Base::Float) } else { side };
    let (left, right) = (float(left), float(right));
    let ty = match (sign, &left.ty, &right.ty) {
        ("+" | "-", one, other) if one == other => one.clone(),
        ("*", scalar, matrix) | ("*" | "/", matrix, scalar) if *scalar == FLOAT => matrix.clone(),
        ("*", Ty::Matrix(columns, rows), vector) if *vector == floats(*columns) => floats(*rows),
        ("*", vector, Ty::Matrix(columns, rows)) if *vector == floats(*rows) => floats(*columns),
        ("*", Ty::Matrix(inner, rows), Ty::Matrix(columns, other)) if inner == other => Ty::Matrix(*columns, *rows),
        (_, one, other) => {
            return Err(SnippetError::new(
                &token.at,
                format!("`{sign}` cannot join {} and {}", one.described(), other.described()),
            )
            .hint("a matrix multiplies a number, or a vector or matrix of its own size"));
        }
    };
    Ok((left, right, ty))
}
