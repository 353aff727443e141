//! A checked expression, and how one type turns into another.

use std::ops::Range;

use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::marks;
use crate::shader::snippet::ty::{BOOL, Base, FLOAT, Ty};

#[derive(Clone, Debug)]
pub struct Value {
    pub glsl: String,
    pub ty: Ty,
    pub at: Range<usize>,
    /// A float made of whole literals alone, which becomes an integer beside one.
    pub loose: bool,
    /// What it is as an integer, if that is known without running it.
    pub known: Option<i64>,
    pub swizzle: Swizzle,
}

/// Whether a value is several components picked from a vector, which decides if it can be assigned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swizzle {
    None,
    Plain,
    /// A component is picked twice, or picked from components that were picked already.
    Tangled,
}

impl Swizzle {
    /// For a part of the value.
    pub fn within(self) -> Self {
        if self == Self::None { self } else { Self::Tangled }
    }
}

impl Value {
    pub fn new(glsl: String, ty: Ty, at: &Range<usize>) -> Self {
        Self { glsl, ty, at: at.clone(), loose: false, known: None, swizzle: Swizzle::None }
    }

    /// An integer constant, wrapped to 32 bits.
    pub fn integer(value: i64, base: Base, at: &Range<usize>) -> Self {
        let (value, glsl) = match (base, value as i32) {
            (Base::Uint, _) => (i64::from(value as u32), format!("{}u", value as u32)),
            (_, i32::MIN) => (i32::MIN.into(), format!("({} - 1)", i32::MIN + 1)),
            (_, value @ ..0) => (value.into(), format!("({value})")),
            (_, value) => (value.into(), value.to_string()),
        };
        Self { known: Some(value), ..Self::new(glsl, Ty::Components(base, 1), at) }
    }

    pub fn can_be_integer(&self) -> bool {
        self.loose || self.known.is_some() || self.ty.numeric().is_some_and(|(base, _)| base != Base::Float)
    }

    /// The same components in another base, as a constructor would give them.
    pub fn cast(self, base: Base) -> Self {
        match (self.ty.components(), self.known) {
            (Some((own, _)), _) if own == base => self,
            (_, Some(known)) if matches!(base, Base::Int | Base::Uint) => Self::integer(known, base, &self.at),
            // As data, like any other float, so that `sqrt(-N)` is not folded and refused.
            (_, Some(known)) if base == Base::Float => Self::new(marks::number(known as f32), FLOAT, &self.at),
            (Some((_, components)), _) => self.wrap(Ty::Components(base, components)),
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
        Self::new(format!("{ty}({})", self.glsl), ty, &self.at)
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

pub fn listed(values: &[Value]) -> String {
    values.iter().map(|value| value.glsl.as_str()).collect::<Vec<_>>().join(", ")
}
