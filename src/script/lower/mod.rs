//! Lowers an `update` closure to the typed tree, so that it runs on the GPU.
//!
//! It must then do what Rhai would. So whatever might fail there, or need integers that a float cannot hold, or loop
//! for long, is refused, and Rhai runs the closure.

mod expression;
mod functions;
mod kind;
mod loops;
mod numbers;
mod statement;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, Module, Position, ScriptFuncDef, ScriptFuncPayload};

use super::particle::Attributes;
use crate::tree::{self, BOOL, Expr, FLOAT, Function, Local, Op, Part, Passing, Program, Statement, Ty, floats};
use kind::{Bounds, Kind, Polynomial, Term};

/// Blocks and expressions within one another.
const DEPTH: usize = 100;
/// The terms that are read, with those of a loop's body once for each time that it is.
const WORK: usize = 400_000;
/// The statements that are made, and the numbers that go into the data.
const OPERATIONS: usize = 20_000;
const NUMBERS: usize = 6_000;

/// Where a closure does something that keeps it on the CPU, and what, as the end of a sentence.
pub struct Refusal(pub Position, pub String);

type Lowered<T> = Result<T, Refusal>;

#[derive(Clone)]
struct Variable<'a> {
    name: &'a str,
    local: usize,
    kind: Kind,
    polynomial: Option<Rc<Polynomial>>,
}

/// The function that is being lowered.
#[derive(Default)]
struct Frame<'a> {
    variables: Vec<Variable<'a>>,
    locals: Vec<Local>,
    /// Of the innermost block.
    code: Vec<Statement>,
    /// What its `return`s give.
    result: Option<Kind>,
    blocks: usize,
}

/// What the code so far costs.
#[derive(Clone, Copy, Default)]
struct Cost {
    operations: usize,
    numbers: usize,
    rounds: f64,
    functions: usize,
}

struct Lowerer<'a> {
    library: &'a Module,
    attributes: &'a Attributes,
    frame: Frame<'a>,
    /// The functions that are being lowered, within the closure.
    calls: Vec<&'a ScriptFuncDef>,
    functions: BTreeMap<usize, Part<Arc<Function>>>,
    maps: Vec<Ty>,
    /// Of what is being read.
    position: Position,
    depth: usize,
    work: usize,
    cost: Cost,
    /// How often the code at hand may run.
    times: f64,
}

pub fn update(
    library: &Module,
    closure: &ScriptFuncDef,
    captured: &[Dynamic],
    attributes: &Attributes,
    salt: u32,
) -> Lowered<Program> {
    let (frame, calls, functions, maps, depth, work, cost) = Default::default();
    let position = Position::NONE;
    let mut lowerer =
        Lowerer { library, attributes, frame, calls, functions, maps, position, depth, work, cost, times: 1.0 };
    let halves = [salt >> 16, salt & 0xffff].map(|half| Op::Number(half.into()).of(FLOAT, []));
    lowerer.emit(Statement::Evaluate(Op::Builtin("start_closure").of(Ty::Void, [Op::Construct.of(floats(2), halves)])));

    let mut arguments = Vec::new();
    for (name, value) in closure.params.iter().zip(captured) {
        let refusal = || Refusal(position, format!("uses `{name}`, which is {}", super::values::describe(value)));
        arguments.push(lowerer.constant(value).ok_or_else(refusal)?);
    }
    let number = |name: &str, low| Term::new(Kind::Number(Bounds::float(low, f64::INFINITY)), input(name, FLOAT));
    arguments.extend([nothing(Kind::Particle), number("dt", 0.0), number(tree::TIME, f64::NEG_INFINITY)]);
    if closure.params.len() > arguments.len() {
        return Err(lowerer.refuse("has too many parameters"));
    }
    closure.params.iter().zip(arguments).for_each(|(name, value)| lowerer.declare(name, value));
    let ScriptFuncPayload::Statements(body) = &closure.body;
    lowerer.block(body.statements())?;
    let Frame { locals, code, .. } = lowerer.frame;
    let entry = Function { name: String::new(), parameters: Vec::new(), locals, result: Ty::Void, body: code };
    let (functions, operations) = (lowerer.functions, lowerer.cost.operations);
    Ok(Program { entry: Part { code: entry, first_random: 0 }, functions, globals: Vec::new(), operations })
}

fn input(name: &str, ty: Ty) -> Expr {
    Op::Variable(tree::Variable::Input(name.into())).of(ty, [])
}

/// For the kinds that take no room.
fn nothing(kind: Kind) -> Term {
    Term::new(kind, Op::Flag(false).of(BOOL, []))
}

fn assignment(target: Expr, value: Expr) -> Statement {
    Statement::Evaluate(Op::Assign(None).of(target.ty.clone(), [target, value]))
}

impl<'a> Lowerer<'a> {
    fn refuse(&self, reason: impl Into<String>) -> Refusal {
        Refusal(self.position, reason.into())
    }

    /// Lowers a part, unless the whole has grown too deep or too large.
    fn nested<T>(&mut self, position: Position, part: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let outer = self.position;
        self.position = position.or_else(outer);
        (self.depth, self.work) = (self.depth + 1, self.work + 1);
        if self.depth > DEPTH || self.work > WORK || self.cost.operations > OPERATIONS || self.cost.numbers > NUMBERS {
            return Err(self.refuse("is too long, or too deeply nested"));
        }
        let lowered = part(self)?;
        (self.depth, self.position) = (self.depth - 1, outer);
        Ok(lowered)
    }

    fn emit(&mut self, statement: Statement) {
        self.cost.operations += 1;
        self.frame.code.push(statement);
    }

    /// A list of three numbers is kept as the vector that it mostly stands for.
    fn ty(&mut self, kind: &Kind) -> Ty {
        match kind {
            Kind::Nothing | Kind::Particle | Kind::Flag => BOOL,
            Kind::Number(_) => FLOAT,
            Kind::List(item, count) if !kind.is_three_numbers() => Ty::Array(Box::new(self.ty(item)), *count),
            Kind::Map(fields) => {
                let fields: Vec<_> = fields.iter().map(|(key, kind)| (key.clone(), self.ty(kind))).collect();
                let known = self.maps.iter().find(|ty| matches!(ty, Ty::Struct(record) if record.fields == fields));
                known.cloned().unwrap_or_else(|| {
                    self.maps.push(Ty::record("map", fields));
                    self.maps[self.maps.len() - 1].clone()
                })
            }
            _ => floats(3),
        }
    }

    fn local(&self, local: usize) -> Expr {
        Op::Variable(tree::Variable::Local(local)).of(self.frame.locals[local].ty.clone(), [])
    }

    /// A new local with this value.
    fn store(&mut self, value: Expr) -> usize {
        let local = self.frame.locals.len();
        self.frame.locals.push(Local::new("value", value.ty.clone()));
        self.emit(Statement::Declare(local, Some(value)));
        local
    }

    /// One that is assigned later.
    fn slot(&mut self, value: Expr) -> Expr {
        let local = self.store(value);
        self.frame.locals[local].is_written = true;
        self.local(local)
    }

    /// The value as it is now, whatever later statements change.
    fn keep(&mut self, expr: Expr) -> Expr {
        if matches!(expr.op, Op::Number(_) | Op::Flag(_)) || expr.ty.depth() > 0 && !expr.has_effects {
            return expr;
        }
        let local = self.store(expr);
        self.local(local)
    }

    fn declare(&mut self, name: &'a str, Term { kind, expr, polynomial }: Term) {
        let local = self.store(expr);
        self.frame.variables.push(Variable { name, local, kind, polynomial });
    }

    /// A call of one of the script's own functions, which is lowered anew for what is known of these arguments.
    fn call_function(&mut self, function: &'a ScriptFuncDef, arguments: Vec<Term>) -> Lowered<Term> {
        if self.calls.iter().any(|outer| std::ptr::eq(*outer, function)) {
            return Err(self.refuse(format!("has `{}` call itself", function.name)));
        }
        let mut frame = Frame::default();
        for (local, (name, Term { kind, expr, polynomial })) in function.params.iter().zip(&arguments).enumerate() {
            let polynomial = polynomial.clone().filter(|polynomial| matches!(**polynomial, Polynomial::Id));
            frame.locals.push(Local::new("value", expr.ty.clone()));
            frame.variables.push(Variable { name, local, kind: kind.clone(), polynomial });
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        self.calls.push(function);
        let ScriptFuncPayload::Statements(body) = &function.body;
        let last = self.block(body.statements())?;
        if !tree::always_jumps(&self.frame.code) {
            self.give(last)?;
        }
        self.calls.pop();
        let Frame { locals, code, result, .. } = std::mem::replace(&mut self.frame, outer);
        let kind = result.unwrap_or(Kind::Nothing);
        let (key, result, parameters) = (self.cost.functions, self.ty(&kind), vec![Passing::In; arguments.len()]);
        let code = Arc::new(Function { name: "own".into(), parameters, locals, result: result.clone(), body: code });
        self.functions.insert(key, Part { code, first_random: 0 });
        self.cost.functions += 1;
        let call = Op::Call(key).of(result, Vec::from_iter(arguments.into_iter().map(|argument| argument.expr)));
        Ok(Term::new(kind, self.keep(call)))
    }

    /// A `return`. What the closure itself gives is not used.
    fn give(&mut self, value: Term) -> Lowered<()> {
        if self.calls.is_empty() {
            self.emit(Statement::Return(None));
            return Ok(());
        }
        let joined = self.frame.result.as_ref().map_or(Some(value.kind.clone()), |known| known.join(&value.kind));
        self.frame.result =
            Some(joined.ok_or_else(|| self.refuse("has a function that gives values of different kinds"))?);
        self.emit(Statement::Return(Some(value.expr)));
        Ok(())
    }
}
