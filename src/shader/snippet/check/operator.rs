//! What each operator takes and gives. Integer constants are folded here, where an error still has a place.

use super::value::{Value, common_base, common_components};
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::habits;
use crate::shader::snippet::read::{self, Token};
use crate::tree::{BOOL, Base, FLOAT, Op, Ty, arithmetic, floats};

pub fn prefix(sign: &str, operand: Value, at: &At) -> Outcome<Value> {
    let operand = match sign {
        "!" => operand.fit(&BOOL)?,
        "~" => integral(operand, sign)?,
        _ if matches!(operand.ty, Ty::Matrix(..)) => operand,
        _ => common_components([&operand]).map(|_| operand)?,
    };
    let known = operand.known.map(|known| if sign == "~" { !known } else { known.wrapping_neg() });
    Ok(match (sign, operand.ty.base(), known) {
        ("+", ..) => Value { at: at.clone(), ..operand },
        (_, base @ (Base::Int | Base::Uint), Some(known)) => Value::integer(known, base, at),
        _ => {
            let (loose, constant) = (operand.loose, operand.constant.filter(|_| sign == "-").map(|constant| -constant));
            Value {
                loose,
                known,
                constant,
                ..Value::of(Op::Unary(read::operator(sign)), operand.ty.clone(), [operand], at)
            }
        }
    })
}

/// The right operand as the operator takes it, and the result.
pub struct Operation {
    pub right: Value,
    pub result: Value,
}

/// `sign` is `token`'s text, less the `=` of a compound assignment.
pub fn binary(token: &Token, sign: &str, [left, right]: [Value; 2]) -> Outcome<Operation> {
    let at = left.at.to(&right.at);
    let is_by_zero = matches!(sign, "/" | "%") && right.known == Some(0);
    let are_whole = left.loose && right.loose;
    let (left, right, ty) = match sign {
        "&&" | "||" | "^^" => (left.fit(&BOOL)?, right.fit(&BOOL)?, BOOL),
        "==" | "!=" if left.ty == right.ty && left.ty.numeric().is_none() => (left, right, BOOL),
        "==" | "!=" | "<" | ">" | "<=" | ">=" => compared(sign, left, right)?,
        "/" | "^" if are_whole && token.at.is_in_file() => level(left.cast(Base::Int), right.cast(Base::Int))?,
        "^" if left.ty.numeric().is_some() && (!left.can_be_integer() || !right.can_be_integer() || are_whole) => {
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
    let base = ty.base();
    if base != Base::Float && is_by_zero {
        return Err(SnippetError::new(&right.at, "an integer cannot be divided by 0").hint("divide by another number"));
    }
    let fold = |(left, right)| read::fold(sign, left, right).filter(|_| base != Base::Bool);
    let known = left.known.zip(right.known).and_then(fold);
    let constant = left.constant.zip(right.constant).and_then(|(left, right)| match base {
        Base::Float => arithmetic(sign, left, right),
        _ => fold((left as i64, right as i64)).map(|whole| whole as f64),
    });
    let result = match known {
        Some(known) if base != Base::Float => Value::integer(known, base, &at),
        _ => {
            // A quotient is never loose: `i + 1/2` adds a half.
            let loose = ty == FLOAT && are_whole && sign != "/";
            Value {
                loose,
                known,
                constant,
                ..Value::of(Op::Binary(read::operator(sign)), ty, [left, right.clone()], &at)
            }
        }
    };
    Ok(Operation { right, result })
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
        ("+" | "-" | "/", one, other) if one == other => one.clone(),
        ("+" | "-" | "*" | "/", scalar, matrix) | ("+" | "-" | "*" | "/", matrix, scalar) if *scalar == FLOAT => {
            matrix.clone()
        }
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
