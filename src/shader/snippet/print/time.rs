//! Keeps periodic functions of the time smooth, however late it is.
//!
//! After a week a float holds the time only to a sixteenth of a second. So a template gives it as whole epochs and the
//! rest. A value `a * t + b` is printed as its value at that rest, and its slope `a`. What the epochs add to it, less
//! whole periods, is counted in integers, which lose nothing.

use std::f64::consts::{PI, TAU};

use super::data::{combined, literal};
use super::expression::swizzled;
use super::{Printer, Slot};
use crate::shader::abi::EPOCH;
use crate::shader::snippet::Access;
use crate::tree::{Base, Expr, Op, Ty, Variable, floats};

/// The functions whose first argument has a period. That of `mod` is its second.
const PERIODS: [(&str, f64); 6] =
    [("sin", TAU), ("cos", TAU), ("tan", PI), ("fract", 1.0), ("floor", 1.0), ("hsv", 1.0)];

#[derive(Clone)]
enum Slope {
    Constant(Vec<f64>),
    Varying(String),
}

/// Floats that rise evenly with the time.
#[derive(Clone)]
pub struct Timed {
    /// Their value if the epochs are left out.
    rest: String,
    slope: Slope,
    size: usize,
}

impl Timed {
    pub fn varying(rest: String, slope: String, ty: &Ty) -> Self {
        Self { rest, slope: Slope::Varying(slope), size: ty.cells() }
    }
}

impl Printer<'_> {
    pub(super) fn is_timed(&self, expr: &Expr) -> bool {
        let are_vectors = || expr.parts.iter().all(|part| matches!(part.ty, Ty::Components(Base::Float, _)));
        matches!(expr.ty, Ty::Components(Base::Float, _))
            && match &expr.op {
                Op::Variable(Variable::Input(name)) => matches!(self.scope_variable(name).access, Access::Time),
                Op::Variable(variable) => matches!(self.slot(variable), Some(Slot::Timed(_))),
                Op::Binary("/") | Op::Unary("-") | Op::Swizzle(_) | Op::Builtin("radians") => {
                    self.is_timed(&expr.parts[0])
                }
                Op::Binary("+" | "-" | "*") => are_vectors() && expr.parts.iter().any(|part| self.is_timed(part)),
                Op::Construct => {
                    let count: usize = expr.parts.iter().map(|part| part.ty.cells()).sum();
                    [1, expr.ty.cells()].contains(&count)
                        && are_vectors()
                        && expr.parts.iter().any(|part| self.is_timed(part))
                }
                _ => false,
            }
    }

    fn slope_text(&mut self, slope: &Slope) -> String {
        match slope {
            Slope::Constant(components) => self.numbers(components),
            Slope::Varying(text) => text.clone(),
        }
    }

    /// Of any floats. Each part is worked out once, in its order.
    pub(super) fn timed(&mut self, expr: &Expr) -> Timed {
        let (size, parts) = (expr.ty.cells(), &expr.parts[..]);
        let (rest, slope) = match &expr.op {
            _ if !self.is_timed(expr) => (self.expression(expr), Slope::Constant(vec![0.0; size])),
            Op::Variable(variable) => match self.slot(variable) {
                Some(Slot::Timed(timed)) => return timed.clone(),
                _ => {
                    self.expression(expr);
                    ("in_time_rest".into(), Slope::Constant(vec![1.0]))
                }
            },
            Op::Binary(sign @ ("*" | "/")) => self.scaled(sign, parts, size),
            op => {
                let each: Vec<Timed> = parts.iter().map(|part| self.timed(part)).collect();
                let rests = each.iter().map(|timed| timed.rest.clone()).collect();
                (linear_text(op, rests, size), self.linear_slope(op, &each, size))
            }
        };
        Timed { rest: self.kept(rest), slope, size }
    }

    /// A product or a quotient. Its other side may depend on the time in any way.
    fn scaled(&mut self, sign: &str, parts: &[Expr], size: usize) -> (String, Slope) {
        let (timed, other, factor) = if self.is_timed(&parts[0]) {
            (self.timed(&parts[0]), &parts[1], self.expression(&parts[1]))
        } else {
            let factor = self.expression(&parts[0]);
            let factor = self.kept(factor);
            (self.timed(&parts[1]), &parts[0], factor)
        };
        let factor = self.kept(factor);
        let constant = match (&timed.slope, self.constant(other)) {
            (Slope::Constant(slope), Some(factor)) => combined(sign, slope, &factor),
            _ => None,
        };
        let slope = constant.map(Slope::Constant).unwrap_or_else(|| {
            let slope = self.slope_text(&timed.slope);
            Slope::Varying(self.kept(widened(format!("{slope} {sign} {factor}"), size)))
        });
        (format!("{} {sign} {factor}", timed.rest), slope)
    }

    fn linear_slope(&mut self, op: &Op, each: &[Timed], size: usize) -> Slope {
        let constant =
            |timed: &Timed| if let Slope::Constant(slope) = &timed.slope { Some(slope.clone()) } else { None };
        let Some(all) = each.iter().map(constant).collect::<Option<Vec<_>>>() else {
            let slopes = each.iter().map(|timed| self.slope_text(&timed.slope)).collect();
            return Slope::Varying(self.kept(linear_text(op, slopes, size)));
        };
        Slope::Constant(match op {
            Op::Binary(sign) => combined(sign, &all[0], &all[1]).unwrap_or_default(),
            Op::Unary(_) => all[0].iter().map(|slope| -slope).collect(),
            Op::Swizzle(picked) => picked.iter().map(|index| all[0][*index]).collect(),
            Op::Builtin(_) => all[0].iter().map(|slope| slope.to_radians()).collect(),
            _ => all.concat().into_iter().cycle().take(size).collect(),
        })
    }

    /// For a variable, which outlasts the temporaries of its value.
    pub(super) fn keep_timed(&mut self, mut timed: Timed, name: &str, is_private: bool) -> Timed {
        let slope =
            if let Slope::Varying(slope) = &mut timed.slope { Some((slope, format!("{name}_slope"))) } else { None };
        for (text, name) in [(&mut timed.rest, name.to_owned())].into_iter().chain(slope).filter(|_| is_private) {
            self.private(&name, &floats(timed.size));
            self.line(format_args!("{name} = {text};"));
            *text = name;
        }
        timed
    }

    pub(super) fn timed_arguments(&mut self, expr: &Expr) -> [String; 2] {
        let timed = self.timed(expr);
        [timed.rest, self.slope_text(&timed.slope)]
    }

    /// Its plain value.
    pub(super) fn whole_of(&mut self, timed: &Timed) -> String {
        format!("({} + {} * in_epochs_seconds())", timed.rest, self.slope_text(&timed.slope))
    }

    /// The call of a function, if its first argument is timed and has a period.
    pub(super) fn periodic(&mut self, name: &str, expr: &Expr) -> Option<String> {
        let period = PERIODS.iter().find(|(known, _)| *known == name).map(|(_, period)| *period);
        let first = expr.parts.first().filter(|first| (period.is_some() || name == "mod") && self.is_timed(first))?;
        let timed = self.timed(first);
        let mut arguments: Vec<String> =
            self.operands(&expr.parts[1..]).into_iter().map(|text| self.kept(text)).collect();
        let periods = period.map(|period| vec![period; timed.size]).or_else(|| self.constant(&expr.parts[1]));
        let component = |text: &str, index| if timed.size == 1 { text.to_owned() } else { swizzled(text, &[index]) };
        let mut laps = Vec::new();
        for index in 0..timed.size {
            let each_epoch = match (&timed.slope, &periods) {
                (Slope::Constant(slope), Some(periods)) => {
                    let fraction = (slope[index] * f64::from(EPOCH) / periods[index]).rem_euclid(1.0);
                    let bits = (fraction * 2f64.powi(32)).round() as u64 as u32;
                    format!("library_join({})", self.numbers(&[bits >> 16, bits & 0xffff].map(f64::from)))
                }
                (slope, periods) => {
                    let rate = match periods.as_ref().map(|periods| periods[index].recip()) {
                        Some(rate) => self.numbers(&[rate, rate - f64::from(rate as f32)]),
                        None => format!("vec2f(1.0 / {}, 0.0)", component(&arguments[0], index)),
                    };
                    format!("library_each_epoch({}, {rate})", component(&self.slope_text(slope), index))
                }
            };
            laps.push(format!("in_laps({each_epoch})"));
        }
        let period = period.map_or_else(|| arguments[0].clone(), literal);
        let within = format!("({} + {period} * {})", timed.rest, widened(laps.join(", "), timed.size));
        if name == "floor" {
            // It must change at the very moment at which `fract` does, or a noise would jump.
            let whole = self.whole_of(&timed);
            let within = self.kept(within);
            return Some(format!("(floor({within}) + round({whole} - {within}))"));
        }
        arguments.insert(0, within);
        Some(self.builtin_of(name, expr, arguments))
    }
}

/// A float or a vector, from one float or from its parts.
fn widened(text: String, size: usize) -> String {
    if size == 1 { format!("({text})") } else { format!("vec{size}<f32>({text})") }
}

/// One of the operations that act alike on values and on their slopes.
fn linear_text(op: &Op, operands: Vec<String>, size: usize) -> String {
    match op {
        Op::Binary(sign) => operands.join(&format!(" {sign} ")),
        Op::Unary(sign) => format!("{sign}{}", operands[0]),
        Op::Swizzle(picked) => swizzled(&operands[0], picked),
        Op::Builtin(name) => format!("{name}({})", operands[0]),
        _ => widened(operands.join(", "), size),
    }
}
