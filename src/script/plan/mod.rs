//! A quick way to run the closures that are plain arithmetic, which most are.
//!
//! Rhai looks up every operator and field each time, which takes microseconds for each particle. Here a closure's
//! syntax tree is typed once and turned into Rust closures. One with anything else in it, such as a loop or `print`,
//! has no plan. Nor does a plan report errors: it gives up on that call, and Rhai makes it.

mod expression;

use glam::{DVec3, DVec4};
use rhai::{ASTFlags, Dynamic, Expr, Module, ScriptFuncDef, ScriptFuncPayload, Stmt};

use super::particle::{Attributes, FIELDS};
use crate::effect::{ScriptedParticle, Shape};

const SLOTS: usize = 32;
const DEPTH: usize = 64;
const TERMS: usize = 2_000;

/// Every value has three components. A number or a flag is in all of them.
type Code = Box<dyn Fn(&mut Frame) -> DVec3 + Send + Sync>;
type Store = Box<dyn Fn(&mut Frame, DVec3) + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Of(Shape),
    /// Three numbers in square brackets. It is a vector to everything but `+`.
    List,
    Particle,
    Nothing,
}

const NUMBER: Type = Type::Of(Shape::Number);
const VECTOR: Type = Type::Of(Shape::Vector);
const COLOR: Type = Type::Of(Shape::Color);
const FLAG: Type = Type::Of(Shape::Flag);

impl Type {
    /// Whether it may be given where a shape is wanted.
    fn fits(self, shape: Shape) -> bool {
        match shape {
            Shape::Vector => self == VECTOR || self == Self::List,
            Shape::Scale => self == NUMBER || self.fits(Shape::Vector),
            _ => self == Self::Of(shape),
        }
    }
}

struct Term(Type, Code);

fn term(kind: Type, code: impl Fn(&mut Frame) -> DVec3 + Send + Sync + 'static) -> Term {
    Term(kind, Box::new(code))
}

#[derive(Default)]
pub struct Frame {
    pub particle: ScriptedParticle,
    slots: [DVec3; SLOTS],
    returned: bool,
    gave_up: bool,
}

#[derive(Clone, Copy)]
enum Binding {
    Slot(usize),
    Constant(DVec3),
}

pub struct Plan(Term);

/// What a closure is for, and so what its parameters are.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Track(Shape),
    Update(&'a Attributes),
}

struct Planner<'a> {
    library: &'a Module,
    purpose: Purpose<'a>,
    names: Vec<(&'a str, Type, Binding)>,
    slots: usize,
    depth: usize,
    terms: usize,
    in_function: bool,
}

impl Plan {
    pub fn new(library: &Module, closure: &ScriptFuncDef, captured: &[Dynamic], purpose: Purpose) -> Option<Self> {
        let (seconds, dt) = ((NUMBER, Binding::Slot(0)), (NUMBER, Binding::Slot(1)));
        let mut values: Vec<_> = captured.iter().map(expression::constant).collect::<Option<_>>()?;
        match purpose {
            Purpose::Track(_) => values.push(seconds),
            Purpose::Update(_) => values.extend([(Type::Particle, Binding::Constant(DVec3::ZERO)), dt, seconds]),
        }
        if closure.params.len() > values.len() {
            return None;
        }
        let names = closure.params.iter().zip(values).map(|(name, (kind, at))| (name.as_str(), kind, at)).collect();
        let body =
            Planner { library, purpose, names, slots: 2, depth: 0, terms: 0, in_function: false }.body(closure)?;
        // A colour would lose its alpha.
        let fits = !matches!(purpose, Purpose::Track(shape) if shape == Shape::Color || !body.0.fits(shape));
        fits.then_some(Self(body))
    }

    /// The closure's value, or `None` if Rhai must make this call.
    pub fn run(&self, frame: &mut Frame, seconds: f64, dt: f64) -> Option<DVec3> {
        frame.slots[..2].copy_from_slice(&[DVec3::splat(seconds), DVec3::splat(dt)]);
        (frame.returned, frame.gave_up) = (false, false);
        Some(self.0.1(frame)).filter(|_| !frame.gave_up)
    }
}

impl<'a> Planner<'a> {
    /// Plans a part, unless the whole has grown too deep or too large.
    fn nested(&mut self, part: impl FnOnce(&mut Self) -> Option<Term>) -> Option<Term> {
        (self.depth, self.terms) = (self.depth + 1, self.terms + 1);
        let planned = (self.depth <= DEPTH && self.terms <= TERMS).then(|| part(self))?;
        self.depth -= 1;
        planned
    }

    fn body(&mut self, function: &'a ScriptFuncDef) -> Option<Term> {
        let ScriptFuncPayload::Statements(block) = &function.body;
        self.block(block.statements())
    }

    fn block(&mut self, statements: &'a [Stmt]) -> Option<Term> {
        let outer = self.names.len();
        let terms: Option<Vec<_>> = statements.iter().map(|it| self.nested(|planner| planner.statement(it))).collect();
        self.names.truncate(outer);
        terms.map(sequence)
    }

    fn statement(&mut self, statement: &'a Stmt) -> Option<Term> {
        Some(match statement {
            Stmt::Noop(_) => sequence(Vec::new()),
            Stmt::Block(block) => self.block(block.statements())?,
            Stmt::Expr(expression) => self.expression(expression)?,
            Stmt::FnCall(call, _) => self.call(call, None)?,
            Stmt::Var(variable, flags, _) if flags.is_empty() => {
                let value = self.expression(&variable.1)?;
                self.declare(&variable.0.name, value)?
            }
            Stmt::Assignment(assignment) => {
                let (operator, rhai::BinaryExpr { lhs, rhs }) = &**assignment;
                let mut value = self.expression(rhs)?;
                if let Some((.., operator)) = operator.get_op_assignment_info() {
                    value = expression::builtin(operator, vec![self.expression(lhs)?, value])?;
                }
                assign(self.store(lhs, value.0)?, value)
            }
            Stmt::If(flow, _) => {
                let Term(_, condition) = self.expression(&flow.expr).filter(|it| it.0 == FLAG)?;
                let (Term(kind, then), Term(other, otherwise)) =
                    (self.block(flow.body.statements())?, self.block(flow.branch.statements())?);
                let kind = if kind == other { kind } else { Type::Nothing };
                term(kind, move |frame| if condition(frame).x != 0.0 { then(frame) } else { otherwise(frame) })
            }
            Stmt::Return(None, ASTFlags::NONE, _)
                if !self.in_function && matches!(self.purpose, Purpose::Update(_)) =>
            {
                term(Type::Nothing, |frame| {
                    frame.returned = true;
                    DVec3::ZERO
                })
            }
            _ => return None,
        })
    }

    fn declare(&mut self, name: &'a str, value: Term) -> Option<Term> {
        let slot = Some(self.slots).filter(|slot| *slot < SLOTS)?;
        self.slots += 1;
        self.names.push((name, value.0, Binding::Slot(slot)));
        Some(assign(Box::new(move |frame, value| frame.slots[slot] = value), value))
    }

    /// A call of one of the script's own functions, with its body in its place.
    fn inline(&mut self, function: &'a ScriptFuncDef, arguments: Vec<Term>) -> Option<Term> {
        let outer = (std::mem::take(&mut self.names), std::mem::replace(&mut self.in_function, true));
        let terms: Option<Vec<_>> =
            function.params.iter().zip(arguments).map(|(name, value)| self.declare(name, value)).collect();
        let planned = sequence(terms?.into_iter().chain([self.body(function)?]).collect());
        (self.names, self.in_function) = outer;
        Some(planned)
    }

    fn variable(&self, expression: &Expr) -> Option<(Type, Binding)> {
        let Expr::Variable(variable, ..) = expression else { return None };
        let (_, name, namespace, _) = &**variable;
        let own = self.names.iter().rfind(|(known, ..)| *known == name.as_str()).map(|(_, kind, at)| (*kind, *at));
        let constant = || super::engine::constant(name).map(|value| (NUMBER, Binding::Constant(DVec3::splat(value))));
        own.or_else(constant).filter(|_| namespace.is_empty())
    }

    /// How to read a field of the particle, and how to write it if it can be.
    fn field(&self, name: &str) -> Option<(Shape, Code, Option<Store>)> {
        let spread = |shape| {
            move |components: DVec4| {
                if matches!(shape, Shape::Number | Shape::Flag) {
                    DVec3::splat(components.x)
                } else {
                    components.truncate()
                }
            }
        };
        if let Some(field) = FIELDS.iter().find(|field| field.name == name) {
            let set = field
                .set
                .map(|set| -> Store { Box::new(move |frame, value| set(&mut frame.particle, value.extend(0.0))) });
            let spread = spread(field.shape);
            return Some((field.shape, Box::new(move |frame| spread((field.get)(&frame.particle))), set));
        }
        let Purpose::Update(attributes) = self.purpose else { return None };
        let index = attributes.iter().position(|(known, _)| known == name)?;
        let shape = attributes[index].1.filter(|shape| *shape != Shape::Color)?;
        let (used, spread) = (if shape == Shape::Number { DVec3::X } else { DVec3::ONE }, spread(shape));
        let get: Code = Box::new(move |frame| spread(frame.particle.attributes[index].as_dvec4()));
        Some((
            shape,
            get,
            Some(Box::new(move |frame, value| frame.particle.attributes[index] = (value * used).extend(0.0).as_vec4())),
        ))
    }

    /// How to write a value of this type to `name`, `name.x`, `p.field` or `p.field.x`.
    fn store(&mut self, target: &'a Expr, given: Type) -> Option<Store> {
        let (root, mut path) = expression::chain(target)?;
        let (kind, get, set): (_, Code, Store) = match self.variable(root)? {
            (Type::Particle, _) if !path.is_empty() => {
                let (shape, get, set) = self.field(expression::property(path.remove(0))?)?;
                (Type::Of(shape), get, set?)
            }
            (kind, _) if path.is_empty() && kind != given => return None,
            (kind, Binding::Slot(slot)) => (
                kind,
                Box::new(move |frame| frame.slots[slot]),
                Box::new(move |frame, value| frame.slots[slot] = value),
            ),
            _ => return None,
        };
        match (kind, path.as_slice()) {
            (Type::Of(shape), []) => given.fits(shape).then_some(set),
            (VECTOR | COLOR, [member]) if given == NUMBER => {
                let component = expression::component(kind, expression::property(member)?)?;
                Some(Box::new(move |frame, value| {
                    let mut whole = get(frame);
                    whole[component] = value.x;
                    set(frame, whole);
                }))
            }
            _ => None,
        }
    }
}

fn assign(store: Store, Term(_, value): Term) -> Term {
    term(Type::Nothing, move |frame| {
        let value = value(frame);
        if !frame.returned {
            store(frame, value);
        }
        DVec3::ZERO
    })
}

/// Runs each in turn, up to a `return`, and has the value of the last.
fn sequence(terms: Vec<Term>) -> Term {
    term(terms.last().map_or(Type::Nothing, |last| last.0), move |frame| {
        terms.iter().fold(DVec3::ZERO, |last, Term(_, code)| if frame.returned { last } else { code(frame) })
    })
}
