//! Lowers values, variables, fields, items and calls.

use std::rc::Rc;

use rhai::{ASTFlags, Dynamic, Expr as Rhai, FnCallExpr, ScriptFuncDef};

use super::kind::{Bounds, Kind, Polynomial, Term};
use super::numbers::{literal, number};
use super::{Lowered, Lowerer, assignment, input, nothing};
use crate::effect::{Shape, grammar};
use crate::script::particle::FIELDS;
use crate::script::{engine, values};
use crate::tree::{BOOL, Expr, FLOAT, INT, Op, Statement, floats};

/// What a life of `FOREVER` is on the GPU.
const ENDLESS: f64 = 1e30;
/// Lists and maps within one another.
const NESTING: usize = 4;

/// One step of `a.b[c].d()`.
pub enum Link<'a> {
    Member(&'a Rhai),
    Index(&'a Rhai),
}

/// The start of a chain, and its steps. Nothing if one is optional, as in `a?.b`.
pub fn chain(expression: &Rhai) -> Option<(&Rhai, Vec<Link<'_>>)> {
    let (Rhai::Dot(pair, ..) | Rhai::Index(pair, ..)) = expression else { return Some((expression, Vec::new())) };
    let (mut links, mut parent, mut rest) = (Vec::new(), expression, &pair.rhs);
    while !parent.options().contains(ASTFlags::NEGATED) {
        let is_index = matches!(parent, Rhai::Index(..));
        let next = match rest {
            Rhai::Dot(next, ..) | Rhai::Index(next, ..)
                if !(is_index && parent.options().contains(ASTFlags::BREAK)) =>
            {
                Some(next)
            }
            _ => None,
        };
        let step = next.map_or(rest, |next| &next.lhs);
        links.push(if is_index { Link::Index(step) } else { Link::Member(step) });
        let Some(next) = next else { return Some((&pair.lhs, links)) };
        (parent, rest) = (rest, &next.rhs);
    }
    None
}

pub fn property(expression: &Rhai) -> Option<&str> {
    let Rhai::Property(property, _) = expression else { return None };
    Some(&property.2)
}

fn triple(kind: Kind, components: glam::DVec3) -> Term {
    Term::new(kind, Op::Construct.of(floats(3), components.to_array().map(|value| Op::Number(value).of(FLOAT, []))))
}

impl<'a> Lowerer<'a> {
    /// A literal's value, or a captured one.
    pub(super) fn constant(&mut self, value: &Dynamic) -> Option<Term> {
        self.cost.numbers += 1;
        if let Some(size) = values::number(value) {
            return (size.abs() < ENDLESS || size.is_infinite())
                .then(|| number(size.clamp(-ENDLESS, ENDLESS), value.is_int()));
        }
        if let Ok(flag) = value.as_bool() {
            return Some(Term::new(Kind::Flag, Op::Construct.of(BOOL, [Op::Number(flag.into()).of(FLOAT, [])])));
        }
        if let Ok(items) = value.as_array_ref() {
            let items = items.iter().map(|item| self.constant(item)).collect::<Option<_>>()?;
            return self.list(items);
        }
        if let Ok(map) = value.as_map_ref() {
            // A field that the GPU cannot hold matters only if it is used.
            let fields = map.iter().filter_map(|(key, value)| Some((key.to_string(), self.constant(value)?))).collect();
            return self.map(fields);
        }
        self.cost.numbers += 2;
        let named =
            || Some(triple(Kind::ColorName, grammar::color(&value.as_immutable_string_ref().ok()?).ok()?.truncate()));
        let color = || values::own(value).map(|values::Color(color)| triple(Kind::Color, color.truncate()));
        values::own(value).map(|vector| triple(Kind::Vector, vector)).or_else(color).or_else(named)
    }

    fn aggregate(&mut self, kind: Kind, parts: Vec<Expr>) -> Option<Term> {
        let ty = self.ty(&kind);
        (ty.depth() <= NESTING && ty.cells() <= super::NUMBERS && !parts.is_empty())
            .then(|| Term::new(kind, Op::Construct.of(ty, parts)))
    }

    fn list(&mut self, items: Vec<Term>) -> Option<Term> {
        let item = items.iter().skip(1).try_fold(items.first()?.kind.clone(), |kind, item| kind.join(&item.kind))?;
        self.aggregate(Kind::List(Box::new(item), items.len()), items.into_iter().map(|item| item.expr).collect())
    }

    fn map(&mut self, mut fields: Vec<(String, Term)>) -> Option<Term> {
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        let (kinds, parts) = fields.into_iter().map(|(key, term)| ((key, term.kind), term.expr)).unzip();
        self.aggregate(Kind::Map(kinds), parts)
    }

    pub(super) fn expression(&mut self, expression: &'a Rhai) -> Lowered<Term> {
        self.nested(expression.position(), |lowerer| {
            let term = lowerer.unkept(expression)?;
            Ok(Term { expr: lowerer.keep(term.expr.clone()), ..term })
        })
    }

    pub(super) fn each(&mut self, expressions: &'a [Rhai]) -> Lowered<Vec<Term>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn unkept(&mut self, expression: &'a Rhai) -> Lowered<Term> {
        match expression {
            Rhai::Unit(_) => Ok(nothing(Kind::Nothing)),
            Rhai::IntegerConstant(..) | Rhai::FloatConstant(..) | Rhai::BoolConstant(..) | Rhai::StringConstant(..) => {
                let value = expression.get_literal_value(None).and_then(|value| self.constant(&value));
                value.ok_or_else(|| self.refuse("uses text, or a very large number"))
            }
            Rhai::Variable(variable, ..) => match (self.variable(expression), engine::constant(&variable.1)) {
                (Some(known), _) => Ok(self.read(known)),
                (None, Some(value)) if variable.2.is_empty() => Ok(number(value.min(ENDLESS), false)),
                _ => Err(self.refuse(format!("uses `{}` from outside it", variable.1))),
            },
            Rhai::Array(items, _) => {
                let items = self.each(items)?;
                self.list(items).ok_or_else(|| self.refuse("has a list that is empty, or of things of different kinds"))
            }
            Rhai::Map(map, _) => {
                let field = |(key, value): &'a (rhai::Ident, Rhai)| Ok((key.name.to_string(), self.expression(value)?));
                let fields = map.0.iter().map(field).collect::<Lowered<_>>()?;
                self.map(fields).ok_or_else(|| self.refuse("has a map that is empty or deep"))
            }
            Rhai::Stmt(block) => self.block(block.statements()),
            Rhai::FnCall(call, _) => self.call(call, None),
            Rhai::And(operands, _) | Rhai::Or(operands, _) => self.logic(operands, matches!(expression, Rhai::Or(..))),
            Rhai::Dot(..) | Rhai::Index(..) => {
                let (root, links) = chain(expression).ok_or_else(|| self.refuse("uses `?.`"))?;
                let root = self.expression(root)?;
                links.into_iter().try_fold(root, |owner, link| {
                    let (Link::Member(step) | Link::Index(step)) = link;
                    let term = self.nested(step.position(), |lowerer| match (link, step) {
                        (Link::Index(_), _) => lowerer.item(owner, step),
                        (_, Rhai::MethodCall(call, _)) => lowerer.call(call, Some(owner)),
                        _ => lowerer.member(owner, property(step).unwrap_or_default(), false),
                    })?;
                    Ok(Term { expr: self.keep(term.expr.clone()), ..term })
                })
            }
            Rhai::InterpolatedString(..) => Err(self.refuse("makes text")),
            _ => Err(self.refuse("has an expression that the GPU cannot work out")),
        }
    }

    fn logic(&mut self, operands: &'a [Rhai], is_or: bool) -> Lowered<Term> {
        let first = self.condition(&operands[0])?;
        let result = self.slot(first);
        for operand in &operands[1..] {
            let (mut code, value) = self.apart(|lowerer| lowerer.condition(operand))?;
            code.push(assignment(result.clone(), value));
            self.emit(if is_or {
                Statement::If(result.clone(), Vec::new(), code)
            } else {
                Statement::If(result.clone(), code, Vec::new())
            });
        }
        Ok(Term::new(Kind::Flag, result))
    }

    pub(super) fn variable(&self, expression: &Rhai) -> Option<usize> {
        let Rhai::Variable(variable, ..) = expression else { return None };
        self.frame
            .variables
            .iter()
            .rposition(|known| known.name == variable.1.as_str())
            .filter(|_| variable.2.is_empty())
    }

    pub(super) fn read(&self, variable: usize) -> Term {
        let variable = &self.frame.variables[variable];
        Term { kind: variable.kind.clone(), expr: self.local(variable.local), polynomial: variable.polynomial.clone() }
    }

    pub(super) fn member(&mut self, owner: Term, name: &str, is_assigned: bool) -> Lowered<Term> {
        let letters = if owner.kind == Kind::Color { ["r", "g", "b"] } else { ["x", "y", "z"] };
        let found = match (&owner.kind, letters.iter().position(|letter| *letter == name)) {
            (Kind::Particle, _) => self.field(name, is_assigned),
            (Kind::Map(fields), _) => fields.iter().position(|(key, _)| key == name).map(|index| {
                Term::new(
                    fields[index].1.clone(),
                    Op::Member(index).of(self.ty(&fields[index].1), [owner.expr.clone()]),
                )
            }),
            (kind, Some(component)) if kind.is_point() || *kind == Kind::Color => {
                Some(Term::new(Kind::Number(Bounds::ANY), Op::Swizzle(vec![component]).of(FLOAT, [owner.expr])))
            }
            (Kind::List(_, count), _) if name == "len" && !is_assigned => Some(number(*count as f64, true)),
            _ => None,
        };
        found.ok_or_else(|| self.refuse(format!("uses `.{name}`")))
    }

    fn field(&self, name: &str, is_assigned: bool) -> Option<Term> {
        let (shape, name) = match FIELDS.iter().find(|field| field.name == name) {
            Some(field) if is_assigned && field.set.is_none() => return None,
            Some(field) => (field.shape, name.to_owned()),
            None => {
                let index = self.attributes.iter().position(|(known, _)| known == name)?;
                (self.attributes[index].1?, index.to_string())
            }
        };
        Some(match shape {
            _ if name == "id" => Term {
                kind: Kind::Number(Bounds { is_of_id: true, ..Bounds::whole(0.0, u32::MAX.into()) }),
                expr: Op::Construct.of(FLOAT, [Op::Builtin("birth_number").of(crate::tree::UINT, [])]),
                polynomial: Some(Rc::new(Polynomial::Id)),
            },
            Shape::Flag => Term::new(Kind::Flag, input(&name, BOOL)),
            Shape::Vector => Term::new(Kind::Vector, input(&name, floats(3))),
            Shape::Color => Term::new(Kind::Color, input(&name, floats(3))),
            _ => Term::new(Kind::Number(Bounds::ANY), input(&name, FLOAT)),
        })
    }

    /// Rhai counts a negative index from the end, and fails on one that is outside.
    pub(super) fn item(&mut self, list: Term, index: &'a Rhai) -> Lowered<Term> {
        let index = self.expression(index)?;
        let Kind::List(item, count) = &list.kind else {
            return Err(self.refuse("takes an item of something that is no list"));
        };
        let fits =
            |bounds: &Bounds| bounds.is_integer() && bounds.low >= -(*count as f64) && bounds.high < *count as f64;
        let bounds =
            index.bounds().filter(fits).ok_or_else(|| self.refuse("has an index that may lie outside its list"))?;
        let mut place = index.expr;
        if bounds.low < 0.0 {
            let from_end = Op::Binary("+").of(FLOAT, [place.clone(), literal(*count as f64)]);
            place = Op::Choice.of(FLOAT, [Op::Binary("<").of(BOOL, [place.clone(), literal(0.0)]), from_end, place]);
        }
        Ok(Term::new(Kind::clone(item), Op::Index.of(self.ty(item), [list.expr, Op::Construct.of(INT, [place])])))
    }

    pub(super) fn own_function(&self, call: &FnCallExpr) -> Option<&'a ScriptFuncDef> {
        self.library.get_script_fn(call.name.as_str(), call.args.len()).map(|function| &**function)
    }

    /// `subject` is what stands before the dot of a method.
    pub(super) fn call(&mut self, call: &'a FnCallExpr, subject: Option<Term>) -> Lowered<Term> {
        let name = call.name.as_str();
        if call.is_qualified() {
            return Err(self.refuse(format!("calls `{name}` from an import")));
        }
        match (self.own_function(call), &call.args[..]) {
            (Some(function), _) if subject.is_none() && !call.capture_parent_scope => {
                let arguments = self.each(&call.args)?;
                self.call_function(function, arguments)
            }
            (Some(_), _) => Err(self.refuse(format!("calls `{name}` as a method"))),
            (None, [Rhai::FnCall(range, _)]) if name == "rand" && subject.is_none() && range.name.starts_with("..") => {
                let ends = self.each(&range.args)?;
                self.random_between(ends)
            }
            (None, _) if ["print", "debug"].contains(&name) => Err(self.refuse(format!("uses `{name}`"))),
            (None, _) => {
                let arguments = subject.into_iter().chain(self.each(&call.args)?).collect();
                self.builtin(name, arguments)
            }
        }
    }
}
