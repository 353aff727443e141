//! The typed tree that snippets and `update` closures both become, and from which WGSL is printed.
//!
//! Every conversion is spelt out, so the operands of an operator have one base.

pub mod easing;
mod ty;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use ty::*;

use crate::diagnostic::Span;

/// The input that is the scene's time, whatever the script has named `t`.
pub const TIME: &str = "the time";

pub type Expr = Arc<Node>;

#[derive(Debug)]
pub struct Node {
    pub op: Op,
    pub ty: Ty,
    pub parts: Vec<Expr>,
    /// Whether it may assign something, so that its place in the order matters.
    pub has_effects: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// A float that is data, so that changing it compiles no shader.
    Number(f64),
    /// A float that stays in the shader.
    Literal(f64),
    Integer(i64),
    Flag(bool),
    Variable(Variable),
    /// Operators are named by their signs in GLSL. `%` on floats is `mod`.
    Unary(&'static str),
    Binary(&'static str),
    /// `a ? b : c`
    Choice,
    /// `a, b`
    Sequence,
    /// With the operator of a compound assignment.
    Assign(Option<&'static str>),
    /// The same, but it gives the value from before.
    Postfix(&'static str),
    /// A conversion, or a value made of others. With no parts it is all zeros.
    Construct,
    Swizzle(Vec<usize>),
    Member(usize),
    /// A subscript past either end gives the item at that end.
    Index,
    /// A function of GLSL's, or of the WGSL library's.
    Builtin(&'static str),
    /// Of one of the program's `functions`.
    Call(usize),
    /// `rand()`, by its number within its function.
    Random(usize),
    /// Reads something that the script has named.
    Scene(Subject, String, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Node,
    Image,
    Event,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    Local(usize),
    /// A local of the entry, as another function sees it.
    Outer(usize),
    Global(usize),
    /// A variable of the scope, such as `position`.
    Input(String),
}

impl Op {
    pub fn of(self, ty: Ty, parts: impl Into<Vec<Expr>>) -> Expr {
        let has_effects = matches!(self, Self::Assign(_) | Self::Postfix(_) | Self::Call(_));
        self.with_effects(has_effects, ty, parts.into())
    }

    pub fn with_effects(self, has_effects: bool, ty: Ty, parts: Vec<Expr>) -> Expr {
        let has_effects = has_effects || parts.iter().any(|part| part.has_effects);
        Arc::new(Node { op: self, ty, parts, has_effects })
    }
}

#[derive(Debug)]
pub enum Statement {
    /// A local starts at zero if it is given no value.
    Declare(usize, Option<Expr>),
    Evaluate(Expr),
    Block(Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Loop(Loop),
    /// A case runs on into the next. One with no label is the default.
    Switch(Expr, Vec<(Option<i64>, Vec<Statement>)>),
    Return(Option<Expr>),
    Break,
    Continue,
}

#[derive(Debug)]
pub struct Loop {
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Vec<Statement>,
    pub tests_last: bool,
    /// False if it is known to end soon. Otherwise it spends the budget of rounds.
    pub is_capped: bool,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Ty,
    /// Whether it is assigned after its declaration.
    pub is_written: bool,
    /// Whether another function reads it, as [`Variable::Outer`].
    pub is_shared: bool,
}

impl Local {
    pub fn new(name: &str, ty: Ty) -> Self {
        Self { name: name.into(), ty, is_written: false, is_shared: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    /// `out` or `inout`.
    Out,
}

/// If it reaches its end, it gives zeros.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// They are its first locals.
    pub parameters: Vec<Passing>,
    pub locals: Vec<Local>,
    pub result: Ty,
    pub body: Vec<Statement>,
}

/// A part of a program, with the number of its first `rand()` among all of the program's.
#[derive(Debug)]
pub struct Part<T> {
    pub code: T,
    pub first_random: usize,
}

#[derive(Debug)]
pub struct Global {
    pub key: usize,
    pub variable: Local,
    pub value: Option<Expr>,
}

/// A snippet or a closure, with all that it reaches.
#[derive(Debug)]
pub struct Program {
    pub entry: Part<Function>,
    pub functions: BTreeMap<usize, Part<Arc<Function>>>,
    /// They get their values in this order, at each call of the entry.
    pub globals: Vec<Part<Global>>,
    /// With every call written out, as drivers do, and each loop counted once.
    pub operations: usize,
}

/// Whether every way through the statements ends in a jump, so that what follows them is not reached from them.
pub fn always_jumps(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Return(_) | Statement::Break | Statement::Continue => true,
        Statement::Block(inner) => always_jumps(inner),
        Statement::If(_, yes, no) => always_jumps(yes) && always_jumps(no),
        _ => false,
    })
}

/// One of the four operators of arithmetic on floats.
pub fn arithmetic(sign: &str, left: f64, right: f64) -> Option<f64> {
    Some(match sign {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => return None,
    })
}

/// Seconds that 32 bits hold finely. A power of two, so that multiplying by it is exact.
pub const EPOCH: f32 = 256.0;

/// A time as whole epochs and the rest. A time before 0 is all rest.
pub fn in_epochs(seconds: f64) -> (u32, f32) {
    let epochs = (seconds / f64::from(EPOCH)) as u32;
    (epochs, (seconds - f64::from(epochs) * f64::from(EPOCH)) as f32)
}
