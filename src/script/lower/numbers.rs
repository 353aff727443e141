//! Lowers arithmetic on numbers, and follows their bounds through it.

use std::rc::Rc;

use super::kind::{Bounds, EXACT, Kind, Polynomial, Term};
use super::{Lowered, Lowerer};
use crate::tree::easing::Easing;
use crate::tree::{BOOL, Expr, FLOAT, Op, UINT, arithmetic, floats};

const WIDE: &str = "may need integers of 64 bits";
/// Up to here Rhai's integers made of `p.id` cannot overflow.
const MOST_OF_ID: f64 = (1u64 << 56) as f64;
/// The product of two remainders of this fits 32 bits.
const MOST_DIVISOR: f64 = 65_535.0;
const MOST_TERMS: usize = 32;

pub fn number(value: f64, is_integer: bool) -> Term {
    Term::new(Kind::Number(Bounds::constant(value, is_integer)), Op::Number(value).of(FLOAT, []))
}

pub fn literal(value: f64) -> Expr {
    Op::Literal(value).of(FLOAT, [])
}

pub fn float_call(name: &'static str, arguments: impl Into<Vec<Expr>>) -> Expr {
    Op::Builtin(name).of(FLOAT, arguments)
}

fn operation(sign: &'static str, left: &Expr, right: &Expr) -> Expr {
    Op::Binary(sign).of(left.ty.clone(), [left.clone(), right.clone()])
}

fn negated(value: Expr) -> Expr {
    Op::Unary("-").of(FLOAT, [value])
}

fn corners(a: Bounds, b: Bounds, function: impl Fn(f64, f64) -> f64) -> Bounds {
    Bounds::around([function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)])
}

/// A whole number from 0 up, as a polynomial.
fn polynomial(term: &Term) -> Option<Rc<Polynomial>> {
    let is_small = |bounds: &Bounds| bounds.is_whole && bounds.low >= 0.0 && bounds.high <= EXACT;
    term.polynomial.clone().or(term.bounds().filter(is_small).map(|_| Rc::new(Polynomial::Small(term.expr.clone()))))
}

fn residue(polynomial: &Polynomial, divisor: &Expr) -> Expr {
    let whole = match polynomial {
        Polynomial::Id => Op::Builtin("birth_number").of(UINT, []),
        Polynomial::Small(expr) => Op::Construct.of(UINT, [expr.clone()]),
        Polynomial::Of(sign, [left, right]) => operation(sign, &residue(left, divisor), &residue(right, divisor)),
    };
    operation("%", &whole, divisor)
}

/// Nothing if there is no such function of one number.
pub fn unary(name: &str, x: &Term, bounds: Bounds) -> Option<Term> {
    const PLAIN: [&str; 13] =
        ["tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "sqrt", "exp", "log", "radians", "degrees", "fract"];
    let call = |name| float_call(name, [x.expr.clone()]);
    let rounded = |round: fn(f64) -> f64| Bounds::float(round(bounds.low), round(bounds.high)).tidied(true);
    let (expr, bounds) = match name.strip_prefix("to_").filter(|rest| PLAIN.contains(rest)).unwrap_or(name) {
        "+" => return Some(x.clone()),
        "-" => (negated(x.expr.clone()), Bounds { low: -bounds.high, high: -bounds.low, ..bounds }),
        "abs" => (call("abs"), Bounds { low: bounds.low.max(-bounds.high).max(0.0), high: bounds.size(), ..bounds }),
        "sign" => (call("sign"), Bounds::whole(-1.0, 1.0)),
        "floor" | "ceil" | "ceiling" | "round" | "to_int" if bounds.is_integer() => return Some(x.clone()),
        "floor" => (call("floor"), rounded(f64::floor)),
        "ceil" | "ceiling" => (call("ceil"), rounded(f64::ceil)),
        "round" => (call("library_round"), rounded(f64::round)),
        "to_int" => (call("trunc"), rounded(f64::trunc)),
        "to_float" => (x.expr.clone(), Bounds { integer: 0.0, ..bounds }),
        "sin" => (call("sin"), Bounds::float(-1.0, 1.0)),
        "cos" => (call("cos"), Bounds::float(-1.0, 1.0)),
        "fract" => (call("fract"), Bounds::float(0.0, 1f64.next_down())),
        "ln" => (call("log"), Bounds::ANY),
        name => match Easing::named(name) {
            Some(easing) => (easing.of(x.expr.clone()), Bounds::float(-0.5, 1.5)),
            None => (call(PLAIN.iter().find(|known| **known == name)?), Bounds::ANY),
        },
    };
    Some(Term::new(Kind::Number(bounds), expr))
}

impl Lowerer<'_> {
    /// Nothing if there is no such function of two numbers.
    pub(super) fn binary(
        &mut self,
        name: &str,
        [left, right]: [&Term; 2],
        [a, b]: [Bounds; 2],
    ) -> Lowered<Option<Term>> {
        let (x, y) = (&left.expr, &right.expr);
        let call = |name| float_call(name, [x.clone(), y.clone()]);
        let (are_integers, are_whole) = (a.integer > 0.0 && b.integer > 0.0, a.is_whole && b.is_whole);
        let integer = |size: f64| if are_integers { size } else { 0.0 };
        let (expr, bounds) = match ["+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">="]
            .iter()
            .find(|sign| **sign == name)
        {
            Some(sign @ (&"+" | &"-" | &"*")) => {
                let size = integer(if name == "*" { a.integer * b.integer } else { a.integer + b.integer });
                let bounds = corners(a, b, |a, b| arithmetic(name, a, b).unwrap_or(f64::NAN));
                (
                    operation(sign, x, y),
                    Bounds { is_whole: are_whole, integer: size.min(bounds.size().max(1.0)), ..bounds },
                )
            }
            Some(&"/") => {
                let bounds = if b.holds(0.0) { Bounds::ANY } else { corners(a, b, |a, b| a / b) };
                let is_counted = [a, b].iter().any(|side| side.is_whole && !side.is_constant);
                let is_whole = bounds.low == bounds.high && bounds.low.fract() == 0.0;
                (
                    if is_counted { call("library_divide") } else { operation("/", x, y) },
                    if are_integers { bounds.tidied(is_whole) } else { bounds },
                )
            }
            Some(_) if a.integer > EXACT && b.integer > EXACT => return Err(self.refuse(WIDE)),
            Some(sign) => return Ok(Some(Term::new(Kind::Flag, Op::Binary(sign).of(BOOL, [x.clone(), y.clone()])))),
            None => match name {
                "%" | "mod" => self.remainder(name == "%", [left, right], [a, b])?,
                "**" | "pow" => {
                    let is_whole = are_whole && b.low >= 0.0;
                    let bounds = if a.low >= 0.0 { corners(a, b, f64::powf) } else { Bounds::ANY };
                    let size = if name == "**" { integer(a.integer.powf(b.high.max(0.0))) } else { 0.0 };
                    // A driver's power is not exact.
                    let is_rounded = is_whole && !(a.is_constant && b.is_constant && !are_integers);
                    (
                        if is_rounded { float_call("round", [call("pow")]) } else { call("pow") },
                        Bounds { is_whole, integer: size, ..bounds },
                    )
                }
                "min" => (call("min"), Bounds { high: a.high.min(b.high), ..a.join(b) }),
                "max" => (call("max"), Bounds { low: a.low.max(b.low), ..a.join(b) }),
                "atan" | "atan2" => (call("atan"), Bounds::ANY),
                "hypot" => (float_call("length", [Op::Construct.of(floats(2), [x.clone(), y.clone()])]), Bounds::ANY),
                "step" => (call("step"), Bounds::float(0.0, 1.0)),
                "&" if a.is_integer() && b.is_integer() && b.low >= 0.0 && b.high <= EXACT => {
                    let bits = match polynomial(left).as_deref() {
                        Some(Polynomial::Id) => Op::Builtin("birth_number").of(UINT, []),
                        Some(Polynomial::Small(_)) => Op::Construct.of(UINT, [x.clone()]),
                        _ => return Err(self.refuse(WIDE)),
                    };
                    let masked = operation("&", &bits, &Op::Construct.of(UINT, [y.clone()]));
                    (Op::Construct.of(FLOAT, [masked]), Bounds::whole(0.0, b.high))
                }
                "&" | "|" | "<<" | ">>" | "xor" => return Err(self.refuse(WIDE)),
                _ => return Ok(None),
            },
        };
        let integer = bounds.integer.min(bounds.size().max(1.0));
        let is_of_id = (a.is_of_id || b.is_of_id) && integer > EXACT;
        let is_constant = a.is_constant && b.is_constant && bounds.low == bounds.high;
        if integer > if is_of_id { MOST_OF_ID } else { EXACT } {
            return Err(self.refuse(WIDE));
        }
        let sign = ["+", "*"].into_iter().find(|sign| *sign == name && is_of_id);
        let polynomial = sign.and_then(|sign| Some(Polynomial::Of(sign, [polynomial(left)?, polynomial(right)?])));
        let polynomial = polynomial.filter(|polynomial| polynomial.terms() <= MOST_TERMS).map(Rc::new);
        Ok(Some(Term {
            kind: Kind::Number(Bounds { integer, is_of_id, is_constant, ..bounds }),
            expr: self.keep(expr),
            polynomial,
        }))
    }

    /// Rhai's `%` has the sign of what is divided, and `mod` that of the divisor.
    fn remainder(
        &mut self,
        is_signed: bool,
        [left, right]: [&Term; 2],
        [a, b]: [Bounds; 2],
    ) -> Lowered<(Expr, Bounds)> {
        let (x, y) = (&left.expr, &right.expr);
        let (are_integers, is_whole) = (a.integer > 0.0 && b.integer > 0.0, a.is_whole && b.is_whole);
        if is_signed && are_integers && b.holds(0.0) {
            return Err(self.refuse("may take a remainder of 0"));
        }
        let most = if is_whole { b.size() - 1.0 } else { b.size().next_down() };
        let (may_be_negative, may_be_positive) =
            if is_signed { (a.low < 0.0, a.high > 0.0) } else { (b.low < 0.0, b.high > 0.0) };
        let bounds = Bounds::float(if may_be_negative { -most } else { 0.0 }, if may_be_positive { most } else { 0.0 });
        let bounds = Bounds {
            is_whole,
            integer: if is_signed && are_integers { a.integer.min(most).max(1.0) } else { 0.0 },
            ..bounds
        };
        if a.integer > EXACT || b.integer > EXACT {
            let fits = |polynomial: &Rc<Polynomial>| {
                b.is_whole && b.low >= 1.0 && b.high <= if polynomial.terms() == 1 { EXACT } else { MOST_DIVISOR }
            };
            if let Some(polynomial) = left.polynomial.clone().filter(fits) {
                return Ok((
                    Op::Construct.of(FLOAT, [residue(&polynomial, &Op::Construct.of(UINT, [y.clone()]))]),
                    bounds,
                ));
            }
            // Of a fraction it is as exact as a float can have it.
            if !a.is_of_id || b.is_whole {
                return Err(self.refuse(WIDE));
            }
        }
        if !is_signed {
            return Ok((float_call("mod", [x.clone(), y.clone()]), bounds));
        }
        let size =
            if b.is_constant { Op::Number(b.size()).of(FLOAT, []) } else { self.keep(float_call("abs", [y.clone()])) };
        let of = |x: Expr| float_call("mod", [x, size.clone()]);
        let is_negative = Op::Binary("<").of(BOOL, [x.clone(), literal(0.0)]);
        Ok((float_call("mix", [of(x.clone()), negated(of(negated(x.clone()))), is_negative]), bounds))
    }
}
