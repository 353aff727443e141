//! Lowers the operators and functions that scripts are given, by the kinds of their arguments.

use super::kind::{Bounds, Kind, Term};
use super::numbers::{self, float_call, number};
use super::{Lowered, Lowerer};
use crate::tree::{BOOL, Expr, FLOAT, INT, Op, floats};

const SIGNS: [&str; 6] = ["+", "-", "*", "/", "==", "!="];

fn any_number(expr: Expr) -> Term {
    Term::new(Kind::Number(Bounds::ANY), expr)
}

fn triple(kind: Kind, op: Op, parts: Vec<Expr>) -> Term {
    Term::new(kind, op.of(floats(3), parts))
}

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: Vec<Term>) -> Lowered<Term> {
        let bounds: Option<Vec<Bounds>> = arguments.iter().map(Term::bounds).collect();
        let found = match (&arguments[..], bounds.as_deref()) {
            ([], _) if name == "rand" => Some(self.random()),
            ([x], Some(&[bounds])) => numbers::unary(name, x, bounds),
            ([left, right], Some(&[a, b])) => self.binary(name, [left, right], [a, b])?,
            _ => None,
        };
        let found = found.or_else(|| self.spatial(name, &arguments, bounds.as_deref()));
        let term = found.ok_or_else(|| self.refuse(format!("uses `{name}` in a way that the GPU cannot")))?;
        Ok(Term { expr: self.keep(term.expr.clone()), ..term })
    }

    fn random(&mut self) -> Term {
        let expr = self.keep(Op::Builtin("fresh_random").with_effects(true, FLOAT, Vec::new()));
        Term::new(Kind::Number(Bounds::float(0.0, f64::from(1f32.next_down()))), expr)
    }

    /// `rand(from..to)`. Of vectors and colours, Rhai draws four numbers.
    pub(super) fn random_between(&mut self, mut ends: Vec<Term>) -> Lowered<Term> {
        if let [from, to] = &ends[..]
            && from.bounds().is_some()
        {
            let (way, fraction) = (self.builtin("-", vec![to.clone(), from.clone()])?, self.random());
            let way = self.builtin("*", vec![way, fraction])?;
            return self.builtin("+", vec![from.clone(), way]);
        }
        let [x, y, z, _] = [(); 4].map(|()| self.random().expr);
        ends.push(triple(Kind::Vector, Op::Construct, vec![x, y, z]));
        mixed(&ends).ok_or_else(|| self.refuse("uses `rand` in a way that the GPU cannot"))
    }

    /// All that takes or gives more than numbers, or takes three.
    fn spatial(&mut self, name: &str, arguments: &[Term], bounds: Option<&[Bounds]>) -> Option<Term> {
        let parts: Vec<Expr> = arguments.iter().map(|argument| argument.expr.clone()).collect();
        let kinds: Vec<&Kind> = arguments.iter().map(|argument| &argument.kind).collect();
        let are_points = kinds.iter().all(|kind| kind.is_point());
        let is_number = |kind: &Kind| matches!(kind, Kind::Number(_));
        let sign = SIGNS.iter().find(|sign| **sign == name);
        Some(match (name, &kinds[..], bounds) {
            ("clamp", _, Some(&[x, least, greatest])) => {
                let limit = |value: f64, least: f64, greatest: f64| value.max(least).min(greatest);
                let range =
                    Bounds::float(limit(x.low, least.low, greatest.low), limit(x.high, least.high, greatest.high));
                let above = float_call("max", &parts[..2]);
                let bounds = range.tidied(x.is_whole && least.is_whole && greatest.is_whole);
                Term::new(Kind::Number(bounds), float_call("min", [above, parts[2].clone()]))
            }
            ("smoothstep", _, Some([_, _, _])) => {
                Term::new(Kind::Number(Bounds::float(0.0, 1.0).tidied(false)), float_call("smoothstep", parts))
            }
            ("mix" | "lerp", _, Some([_, _, _])) => any_number(float_call("mix", parts)),
            ("mix" | "lerp", [_, _, Kind::Number(_)], _) => mixed(&[
                arguments[0].clone(),
                arguments[1].clone(),
                triple(Kind::Vector, Op::Construct, parts[2..].into()),
            ])?,
            ("vec3", _, Some([_] | [_, _, _])) => triple(Kind::Vector, Op::Construct, parts),
            ("vec3", [_], _) if are_points => Term::new(Kind::Vector, parts[0].clone()),
            ("rgb", _, Some([_, _, _] | [_, _, _, _])) => triple(Kind::Color, Op::Construct, parts[..3].into()),
            ("hsl", _, Some([_, _, _] | [_, _, _, _])) => {
                triple(Kind::Color, Op::Builtin("library_hsl"), parts[..3].into())
            }
            ("rgb", [kind], _) if kind.is_color() => Term::new(Kind::Color, parts[0].clone()),
            ("noise", [kind], _) if is_number(kind) || kind.is_point() => noise(parts[0].clone()),
            ("noise", [Kind::List(item, count @ 1..=4)], _) if is_number(item) => {
                let item =
                    |index: usize| Op::Index.of(FLOAT, [parts[0].clone(), Op::Integer(index as i64).of(INT, [])]);
                noise(Op::Construct.of(floats(*count), Vec::from_iter((0..*count).map(item))))
            }
            ("len", [Kind::List(_, count)], _) => number(*count as f64, true),
            ("!", [Kind::Flag], _) => Term::new(Kind::Flag, Op::Unary("!").of(BOOL, parts)),
            ("==" | "!=", [Kind::Flag, Kind::Flag], _) => Term::new(Kind::Flag, Op::Binary(sign?).of(BOOL, parts)),
            ("==" | "!=", [Kind::Vector, _], _) if are_points => {
                Term::new(Kind::Flag, Op::Binary(sign?).of(BOOL, parts))
            }
            ("-", [_], _) if are_points => triple(Kind::Vector, Op::Unary("-"), parts),
            ("length", [_], _) if are_points => any_number(float_call("length", parts)),
            ("normalize", [_], _) if are_points => triple(Kind::Vector, Op::Builtin("library_unit"), parts),
            ("dot", [_, _], _) if are_points => any_number(float_call("dot", parts)),
            ("distance", [_, _], _) if are_points => any_number(float_call("distance", parts)),
            ("cross", [_, _], _) if are_points => triple(Kind::Vector, Op::Builtin("cross"), parts),
            ("*", [Kind::Color, Kind::Color | Kind::Number(_)] | [Kind::Number(_), Kind::Color], _) => {
                triple(Kind::Color, Op::Binary("*"), parts)
            }
            // `+` on a list and anything but a vector joins them.
            ("+" | "-" | "*" | "/", [_, _], None)
                if kinds.iter().all(|kind| kind.is_point() || is_number(kind))
                    && (name != "+" || kinds.contains(&&Kind::Vector)) =>
            {
                triple(Kind::Vector, Op::Binary(sign?), parts)
            }
            _ => return None,
        })
    }
}

fn noise(point: Expr) -> Term {
    Term::new(Kind::Number(Bounds::float(-1.0, 1.0)), float_call("noise", [point]))
}

/// Of two vectors or two colours, by a fraction for each component.
fn mixed(arguments: &[Term]) -> Option<Term> {
    let kind = match arguments {
        [from, to, _] if from.kind.is_point() && to.kind.is_point() => Kind::Vector,
        [from, to, _] if from.kind.is_color() && to.kind.is_color() => Kind::Color,
        _ => return None,
    };
    Some(triple(kind, Op::Builtin("mix"), arguments.iter().map(|argument| argument.expr.clone()).collect()))
}
