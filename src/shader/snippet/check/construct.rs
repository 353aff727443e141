//! Checks constructors: of arrays, structs, matrices, vectors and scalars.

use super::Checker;
use super::value::Value;
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::read::{Expression, TypeName};
use crate::tree::{Expr, FLOAT, Op, Ty};

impl Checker<'_> {
    pub(super) fn array(&mut self, name: &TypeName, items: &[Expression], at: &At) -> Outcome<Value> {
        let ty = self.resolve(name, None, Some(items.len()))?;
        let before = self.needs.operations;
        let array = construct(ty, self.values(items)?, at)?;
        // A table of numbers is data, and no code.
        if is_plain(&array.expr) {
            self.needs.operations = before;
        }
        Ok(array)
    }
}

fn is_plain(expr: &Expr) -> bool {
    matches!(expr.op, Op::Number(_) | Op::Integer(_) | Op::Construct) && expr.parts.iter().all(is_plain)
}

pub fn construct(ty: Ty, given: Vec<Value>, at: &At) -> Outcome<Value> {
    let parts = match &ty {
        Ty::Array(..) | Ty::Struct(_) => ty.parts(),
        Ty::Void => return Err(SnippetError::new(at, "`void` has no values").hint("write `float(…)`")),
        Ty::Matrix(..) if matches!(given[..], [Value { ty: Ty::Matrix(..), .. }]) => vec![given[0].ty.clone()],
        _ => return gather(ty, given, at),
    };
    if parts.len() != given.len() {
        let types: Vec<_> = parts.iter().take(16).map(Ty::to_string).collect();
        let message = format!("{} is made of {} values, not {}", ty.described(), parts.len(), given.len());
        let more = if parts.len() > types.len() { ", …" } else { "" };
        return Err(SnippetError::new(at, message).hint(format!("write `{ty}({}{more})`", types.join(", "))));
    }
    let parts: Vec<Value> = given.into_iter().zip(&parts).map(|(value, ty)| value.fit(ty)).collect::<Outcome<_>>()?;
    Ok(Value::of(Op::Construct, ty, parts, at))
}

/// A scalar, vector or matrix from numbers, vectors and matrices. The last may have components to spare.
fn gather(ty: Ty, given: Vec<Value>, at: &At) -> Outcome<Value> {
    if let Some(odd) = given.iter().find(|value| value.ty.depth() > 0) {
        return Err(odd.refuse("a number or a vector").hint("use one of its parts"));
    }
    let (count, needed) = (given.iter().map(|value| value.ty.cells()).sum::<usize>(), ty.cells());
    let uses_last = given.last().is_some_and(|last| count - last.ty.cells() < needed);
    if count != 1 && (count < needed || !uses_last) {
        let plural = if needed == 1 { "" } else { "s" };
        return Err(SnippetError::new(at, format!("`{ty}` takes {needed} number{plural}, not {count}"))
            .hint(format!("write `{ty}({})`", vec!["0"; needed].join(", "))));
    }
    let mut parts: Vec<Value> = given.into_iter().map(|value| value.cast(ty.base())).collect();
    Ok(match &parts[..] {
        // `float(5) / 2` divides floats.
        [only] if only.ty == ty && ty == FLOAT => {
            Value { constant: only.constant, ..Value::new(only.expr.clone(), at) }
        }
        [only] if only.ty == ty => Value { at: at.clone(), ..parts.remove(0) },
        _ => Value::of(Op::Construct, ty, parts, at),
    })
}
