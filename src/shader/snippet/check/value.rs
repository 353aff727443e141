//! A checked expression, and how one type turns into another.

use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::tree::{BOOL, Base, Expr, FLOAT, Op, Ty};

#[derive(Clone, Debug)]
pub struct Value {
    pub expr: Expr,
    pub ty: Ty,
    pub at: At,
    /// A float made of whole literals alone, which becomes an integer beside one.
    pub loose: bool,
    /// What it is as an integer, if it is made of integers that are known without running it.
    pub known: Option<i64>,
    /// What a scalar is, if it is made of literals and constants. Only an array's size or a case asks.
    pub constant: Option<f64>,
}

impl Value {
    pub fn new(expr: Expr, at: &At) -> Self {
        Self { ty: expr.ty.clone(), expr, at: at.clone(), loose: false, known: None, constant: None }
    }

    pub fn of(op: Op, ty: Ty, parts: impl IntoIterator<Item = Self>, at: &At) -> Self {
        Self::new(op.of(ty, Vec::from_iter(parts.into_iter().map(|part| part.expr))), at)
    }

    pub fn number(value: f64, at: &At) -> Self {
        Self { constant: Some(value), ..Self::of(Op::Number(value), FLOAT, [], at) }
    }

    /// An integer constant, wrapped to 32 bits.
    pub fn integer(value: i64, base: Base, at: &At) -> Self {
        let value = if base == Base::Uint { i64::from(value as u32) } else { i64::from(value as i32) };
        let integer = Self::of(Op::Integer(value), Ty::Components(base, 1), [], at);
        Self { known: Some(value), constant: Some(value as f64), ..integer }
    }

    /// For an array's size or a case.
    pub fn whole_constant(&self) -> Option<i64> {
        self.known.or(self.constant.filter(|_| self.ty.base() != Base::Float).map(|constant| constant as i64))
    }

    pub fn can_be_integer(&self) -> bool {
        self.loose || self.known.is_some() || self.ty.numeric().is_some_and(|(base, _)| base != Base::Float)
    }

    /// The same components in another base, as a constructor would give them.
    pub fn cast(self, base: Base) -> Self {
        let is_integer = matches!(base, Base::Int | Base::Uint);
        match (self.ty.components(), self.known) {
            (Some((own, _)), _) if own == base => self,
            (_, Some(known)) if is_integer => Self::integer(known, base, &self.at),
            (_, Some(known)) if base == Base::Float => Self::number(known as f64, &self.at),
            _ if self.loose && is_integer => Self::new(retyped(&self.expr, base, &self.at), &self.at),
            (Some((_, components)), _) => {
                let constant = self.constant.filter(|_| base != Base::Bool);
                let constant = constant.map(|constant| if is_integer { constant.trunc() } else { constant });
                Self { constant, ..self.wrap(Ty::Components(base, components)) }
            }
            (None, _) => self,
        }
    }

    /// A scalar in every component.
    pub fn spread(self, components: usize) -> Self {
        match self.ty {
            Ty::Components(base, 1) if components > 1 => self.wrap(Ty::Components(base, components)),
            _ => self,
        }
    }

    fn wrap(self, ty: Ty) -> Self {
        Self::new(Op::Construct.of(ty, [self.expr]), &self.at)
    }

    /// How far it is from being an argument of this type: 0 if it is one, `None` if it cannot be.
    pub fn distance(&self, ty: &Ty) -> Option<usize> {
        match (self.ty.numeric(), ty.numeric()) {
            (Some((_, 1)), Some((base, 1))) if self.loose => Some(base as usize - Base::Int as usize),
            _ if self.ty == *ty => Some(0),
            (Some((from, had)), Some((to, components)))
                if had == components && (from < to || self.ty == FLOAT && self.can_be_integer()) =>
            {
                Some(2)
            }
            _ => None,
        }
    }

    /// Turns it into the type, as an assignment does. A number widens to a vector.
    pub fn fit(self, ty: &Ty) -> Outcome<Self> {
        match ty.numeric() {
            Some((base, components)) if self.distance(ty).or(self.distance(&Ty::Components(base, 1))).is_some() => {
                Ok(self.cast(base).spread(components))
            }
            _ if self.ty == *ty => Ok(self),
            None if self.ty == BOOL && ty.components().is_some() => Ok(self.spread(ty.cells())),
            _ => Err(self.mismatch(ty)),
        }
    }

    pub fn mismatch(&self, ty: &Ty) -> SnippetError {
        let hint = match (self.ty.components(), ty.components()) {
            (Some((Base::Bool, 2..)), _) if *ty == BOOL => "write `any(…)` or `all(…)`".into(),
            (_, _) if *ty == BOOL => "compare it with something, as in `x > 0.`".into(),
            (Some((_, had)), Some((_, components))) if had == components || had == 1 => {
                format!("convert it with `{ty}(…)`")
            }
            (Some(_), Some((_, 1))) => "take one part, as in `v.x`, or its size, `length(v)`".into(),
            (Some((_, had)), Some((_, components))) if had > components => {
                format!("take some parts, as in `v.{}`", &"xyzw"[..components])
            }
            (Some((_, had)), Some((_, components))) => {
                format!("add what is missing, as in `{ty}(v{})`", ", 0".repeat(components - had))
            }
            _ => format!("make one with `{ty}(…)`"),
        };
        self.refuse(&ty.described()).hint(hint)
    }

    pub fn refuse(&self, needed: &str) -> SnippetError {
        SnippetError::new(&self.at, format!("this gives {}, but {needed} is needed", self.ty.described()))
    }
}

/// The base in which values are combined. Whole literals follow the others, and are floats when alone.
pub fn common_base<'a>(values: impl IntoIterator<Item = &'a Value>) -> Base {
    let base = |value: &Value| value.ty.components().map_or(Base::Float, |(base, _)| base);
    values.into_iter().filter(|value| !value.loose).map(base).max().unwrap_or(Base::Float)
}

/// The components that numbers and vectors have together.
pub fn common_components<'a>(values: impl IntoIterator<Item = &'a Value>) -> Outcome<usize> {
    let mut common = 1;
    for value in values {
        match value.ty.numeric() {
            Some((_, components)) if common == 1 || components == 1 || components == common => {
                common = common.max(components)
            }
            Some((base, _)) => return Err(value.mismatch(&Ty::Components(base, common))),
            None if value.ty.components().is_some() => return Err(value.mismatch(&FLOAT)),
            None => return Err(value.refuse("a number or a vector").hint("use one of its parts")),
        }
    }
    Ok(common)
}

/// A loose expression with its literals as integers, which a float might not hold exactly.
fn retyped(expr: &Expr, base: Base, at: &At) -> Expr {
    let ty = Ty::Components(base, 1);
    let part = |part: &Expr| if part.ty == FLOAT { retyped(part, base, at) } else { part.clone() };
    match &expr.op {
        Op::Number(value) => Value::integer(*value as i64, base, at).expr,
        op @ (Op::Choice | Op::Unary(_) | Op::Binary("+" | "-" | "*")) => {
            op.clone().of(ty, Vec::from_iter(expr.parts.iter().map(part)))
        }
        _ => Op::Construct.of(ty, [expr.clone()]),
    }
}
