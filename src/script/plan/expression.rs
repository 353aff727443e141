//! Plans for expressions: values, fields, operators, and the functions of `math`.

use glam::DVec3;
use rhai::{Dynamic, Expr, FnCallExpr};

use super::{Binding, COLOR, FLAG, NUMBER, Planner, Term, Type, VECTOR, term};
use crate::effect::Shape;
use crate::script::values::{self, number};
use crate::script::{math, random};

/// Up to here a float does what Rhai's integers do.
const EXACT: f64 = 1e15;

/// Of one `a.b.c`. Each wraps the one before it, so they count towards the depth of the stack.
const LINKS: usize = 4;

type Comparison = fn(&f64, &f64) -> bool;

const COMPARISONS: [(&str, Comparison); 6] =
    [("==", f64::eq), ("!=", f64::ne), ("<", f64::lt), ("<=", f64::le), (">", f64::gt), (">=", f64::ge)];

pub(super) fn constant(value: &Dynamic) -> Option<(Type, Binding)> {
    let (kind, components) = match (number(value), value.as_bool()) {
        (Some(number), _) if value.is_float() || number.abs() < EXACT => (NUMBER, DVec3::splat(number)),
        (_, Ok(flag)) => (FLAG, DVec3::splat(flag.into())),
        _ => (if value.is_array() { Type::List } else { VECTOR }, values::vector(value)?),
    };
    Some((kind, Binding::Constant(components)))
}

/// The start of `a.b.c`, and what follows each dot.
pub(super) fn chain(expression: &Expr) -> Option<(&Expr, Vec<&Expr>)> {
    let (mut links, mut rest) = (Vec::new(), expression);
    while let Expr::Dot(pair, flags, _) = rest {
        links.push(flags.is_empty().then_some(&pair.lhs)?);
        rest = &pair.rhs;
    }
    links.push(rest);
    Some((links.remove(0), links))
}

pub(super) fn property(expression: &Expr) -> Option<&str> {
    let Expr::Property(property, _) = expression else { return None };
    Some(&property.2)
}

pub(super) fn component(kind: Type, name: &str) -> Option<usize> {
    let names = if kind == COLOR { ["r", "g", "b"] } else { ["x", "y", "z"] };
    names.iter().position(|known| *known == name).filter(|_| kind == COLOR || kind.fits(Shape::Vector))
}

fn read((kind, binding): (Type, Binding)) -> Term {
    match binding {
        Binding::Slot(slot) => term(kind, move |frame| frame.slots[slot]),
        Binding::Constant(value) => term(kind, move |_| value),
    }
}

impl<'a> Planner<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Option<Term> {
        self.nested(|planner| match expression {
            Expr::IntegerConstant(..) | Expr::FloatConstant(..) | Expr::BoolConstant(..) => {
                constant(&expression.get_literal_value(None)?).map(read)
            }
            Expr::Variable(..) => planner.variable(expression).map(read),
            Expr::Array(items, _) => {
                Some(Term(Type::List, builtin("vec3", planner.each(items)?).filter(|_| items.len() == 3)?.1))
            }
            Expr::Stmt(block) => planner.block(block.statements()),
            Expr::FnCall(call, _) => planner.call(call, None),
            Expr::And(operands, _) | Expr::Or(operands, _) => {
                let operands = planner.each(operands).filter(|all| all.iter().all(|it| it.0 == FLAG))?;
                let decisive = matches!(expression, Expr::Or(..));
                Some(term(FLAG, move |frame| {
                    DVec3::splat((operands.iter().any(|it| (it.1(frame).x != 0.0) == decisive) == decisive).into())
                }))
            }
            Expr::Dot(..) => {
                let (root, path) = chain(expression).filter(|(_, path)| path.len() <= LINKS)?;
                let root = planner.expression(root)?;
                path.into_iter().try_fold(root, |subject, member| planner.member(subject, member))
            }
            _ => None,
        })
    }

    fn each(&mut self, expressions: &'a [Expr]) -> Option<Vec<Term>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn member(&mut self, subject: Term, member: &'a Expr) -> Option<Term> {
        match (member, subject) {
            (Expr::MethodCall(call, _), subject) => self.call(call, Some(subject)),
            (_, Term(Type::Particle, _)) => {
                self.field(property(member)?).map(|(shape, get, _)| Term(Type::Of(shape), get))
            }
            (_, Term(kind, whole)) => component(kind, property(member)?)
                .map(|component| term(NUMBER, move |frame| DVec3::splat(whole(frame)[component]))),
        }
    }

    pub(super) fn call(&mut self, call: &'a FnCallExpr, subject: Option<Term>) -> Option<Term> {
        if call.is_qualified() || call.capture_parent_scope {
            return None;
        }
        if let Some(function) = self.library.get_script_fn(call.name.as_str(), call.args.len()) {
            let arguments = self.each(&call.args).filter(|_| subject.is_none())?;
            return self.inline(function, arguments);
        }
        if let ("rand", [Expr::FnCall(range, _)], None) = (call.name.as_str(), call.args.as_slice(), &subject) {
            let mut ends = self.each(&range.args).filter(|ends| range.name == ".." && ends[0].0 == NUMBER)?;
            ends.push(builtin("rand", Vec::new())?);
            return builtin("mix", ends);
        }
        builtin(&call.name, subject.into_iter().chain(self.each(&call.args)?).collect())
    }
}

fn apply<const N: usize>(
    kind: Type,
    arguments: Vec<Term>,
    function: impl Fn([DVec3; N]) -> DVec3 + Send + Sync + 'static,
) -> Option<Term> {
    let arguments: [Term; N] = arguments.try_into().ok()?;
    Some(term(kind, move |frame| {
        let value = function(std::array::from_fn(|index| arguments[index].1(frame)));
        frame.gave_up |= kind == NUMBER && !(-EXACT..EXACT).contains(&value.x);
        value
    }))
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|(_, function)| *function)
}

pub(super) fn builtin(name: &str, arguments: Vec<Term>) -> Option<Term> {
    let kinds: Vec<_> = arguments.iter().map(|argument| argument.0).collect();
    let all = |shape| kinds.iter().all(|kind| kind.fits(shape));
    let splat = DVec3::splat;
    match (name, kinds.as_slice()) {
        ("rand", []) => apply(NUMBER, arguments, move |[]| splat(random::next())),
        ("!", [FLAG]) => apply(FLAG, arguments, |[flag]| 1.0 - flag),
        ("-", [NUMBER]) => apply(NUMBER, arguments, |[number]| 0.0 - number),
        ("vec3", [_]) if all(Shape::Scale) => apply(VECTOR, arguments, |[value]| value),
        ("vec3" | "rgb", [NUMBER, NUMBER, NUMBER]) => {
            apply(if name == "rgb" { COLOR } else { VECTOR }, arguments, |[x, y, z]| DVec3::new(x.x, y.x, z.x))
        }
        ("mix" | "lerp", [from, to, NUMBER]) => {
            let shape =
                [Shape::Number, Shape::Vector, Shape::Color].into_iter().find(|it| from.fits(*it) && to.fits(*it))?;
            apply(Type::Of(shape), arguments, |[from, to, fraction]| from + (to - from) * fraction)
        }
        (_, [NUMBER]) => {
            let function =
                find(&math::UNARY, name).or(find(&math::ROUNDING, name)).or(find(&[("abs", f64::abs as _)], name))?;
            apply(NUMBER, arguments, move |[x]| splat(function(x.x)))
        }
        (_, [NUMBER, NUMBER]) => {
            if let Some(compare) = find(&COMPARISONS, name) {
                return apply(FLAG, arguments, move |[a, b]| splat(compare(&a.x, &b.x).into()));
            }
            let rhai_own: [(&str, math::Binary); 4] =
                [("%", |a, b| a % b), ("**", f64::powf), ("min", f64::min), ("max", f64::max)];
            let function = find(&math::OPERATORS, name).or(find(&math::BINARY, name)).or(find(&rhai_own, name))?;
            apply(NUMBER, arguments, move |[a, b]| splat(function(a.x, b.x)))
        }
        (_, [NUMBER, NUMBER, NUMBER]) => {
            let function = find(&math::TERNARY, name)?;
            apply(NUMBER, arguments, move |[a, b, c]| splat(function(a.x, b.x, c.x)))
        }
        ("*", [COLOR, NUMBER | COLOR] | [NUMBER, COLOR]) => apply(COLOR, arguments, |[a, b]| a * b),
        ("+" | "-" | "*" | "/", [_, _]) if all(Shape::Scale) && (name != "+" || kinds.contains(&VECTOR)) => {
            let function = find(&math::OPERATORS, name)?;
            apply(VECTOR, arguments, move |[a, b]| math::componentwise(function, a, b))
        }
        _ => {
            let (count, shape, function) = find(&math::SPATIAL, name).filter(|_| all(Shape::Vector))?;
            match count {
                1 => apply(Type::Of(shape), arguments, move |[a]| function(a, a)),
                _ => apply(Type::Of(shape), arguments, move |[a, b]| function(a, b)),
            }
        }
    }
}
