//! What is known of a Rhai value before it is worked out.

use std::rc::Rc;

use crate::tree::Expr;

/// A float holds the integers up to this exactly.
pub const EXACT: f64 = (1 << 24) as f64;
/// The size that an integer is taken to have if it was rounded from a float, and so is no more exact than that.
const ROUNDED: f64 = 4096.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Nothing,
    Particle,
    Flag,
    Number(Bounds),
    Vector,
    /// A vector, or a list of three numbers.
    Point,
    Color,
    /// A colour, or text that names one.
    ColorName,
    List(Box<Kind>, usize),
    Map(Vec<(String, Kind)>),
}

/// Every number is a float on the GPU. These say whether that gives what Rhai's integers and indexes do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
    /// The greatest size that it has as an integer; 0 if it is always a float.
    pub integer: f64,
    /// Whether it is made of `p.id`, which may be large.
    pub is_of_id: bool,
    /// Whether it is made of literals and captured numbers alone.
    pub is_constant: bool,
}

impl Bounds {
    pub const ANY: Self = Self::float(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn float(low: f64, high: f64) -> Self {
        Self { low, high, is_whole: false, integer: 0.0, is_of_id: false, is_constant: false }
    }

    pub fn whole(low: f64, high: f64) -> Self {
        Self { is_whole: true, integer: low.abs().max(high.abs()).max(1.0), ..Self::float(low, high) }
    }

    pub fn constant(value: f64, is_integer: bool) -> Self {
        let bounds = if is_integer { Self::whole(value, value) } else { Self::float(value, value) };
        Self { is_whole: value.fract() == 0.0, is_constant: true, ..bounds }
    }

    /// The least that hold all these values.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let widen = |bounds: Self, value: f64| match value.is_nan() {
            true => Self::ANY,
            false => Self::float(bounds.low.min(value), bounds.high.max(value)),
        };
        values.into_iter().fold(Self::float(f64::INFINITY, f64::NEG_INFINITY), widen)
    }

    /// For a result that is an integer whenever it is whole.
    pub fn tidied(self, is_whole: bool) -> Self {
        Self { is_whole, integer: self.size().clamp(1.0, ROUNDED), ..self }
    }

    pub fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn is_integer(self) -> bool {
        self.is_whole && self.integer > 0.0
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            is_whole: self.is_whole && other.is_whole,
            integer: self.integer.max(other.integer),
            is_of_id: self.is_of_id || other.is_of_id,
            is_constant: false,
        }
    }
}

impl Kind {
    pub fn is_three_numbers(&self) -> bool {
        matches!(self, Self::List(item, 3) if matches!(**item, Self::Number(_)))
    }

    pub fn is_point(&self) -> bool {
        matches!(self, Self::Vector | Self::Point) || self.is_three_numbers()
    }

    pub fn is_color(&self) -> bool {
        matches!(self, Self::Color | Self::ColorName)
    }

    /// What is known of a value that may be either.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a.join(*b)),
            (Self::List(a, count), Self::List(b, same)) if count == same => Self::List(Box::new(a.join(b)?), *count),
            (Self::Map(a), Self::Map(b)) if a.iter().map(|(key, _)| key).eq(b.iter().map(|(key, _)| key)) => {
                let field = |((key, a), (_, b)): (&(String, Kind), &(String, Kind))| Some((key.clone(), a.join(b)?));
                Self::Map(a.iter().zip(b).map(field).collect::<Option<_>>()?)
            }
            _ if self == other => self.clone(),
            _ if self.is_point() && other.is_point() => Self::Point,
            _ if self.is_color() && other.is_color() => Self::ColorName,
            _ => return None,
        })
    }

    /// Forgets the bounds of fractions that a loop has changed, which could go on changing.
    pub fn widen_from(&mut self, before: &Self) {
        match (self, before) {
            (Self::Number(now), Self::Number(before)) if !now.is_whole && now != before => {
                (now.low, now.high) = (Bounds::ANY.low, Bounds::ANY.high);
            }
            (Self::List(now, _), Self::List(before, _)) => now.widen_from(before),
            (Self::Map(now), Self::Map(before)) => {
                now.iter_mut().zip(before).for_each(|(now, before)| now.1.widen_from(&before.1))
            }
            _ => {}
        }
    }
}

/// A sum of products of `p.id` and small whole numbers. Its remainders are exact, however large it is.
#[derive(Debug)]
pub enum Polynomial {
    Id,
    Small(Expr),
    Of(&'static str, [Rc<Polynomial>; 2]),
}

impl Polynomial {
    pub fn terms(&self) -> usize {
        if let Self::Of(_, [left, right]) = self { left.terms() + right.terms() } else { 1 }
    }
}

/// A value in the making.
#[derive(Clone)]
pub struct Term {
    pub kind: Kind,
    pub expr: Expr,
    pub polynomial: Option<Rc<Polynomial>>,
}

impl Term {
    pub fn new(kind: Kind, expr: Expr) -> Self {
        Self { kind, expr, polynomial: None }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        if let Kind::Number(bounds) = self.kind { Some(bounds) } else { None }
    }
}
