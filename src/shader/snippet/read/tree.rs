//! GLSL as it was written, each part with its place.

use std::ops::Range;

use super::Token;

#[derive(Debug)]
pub struct Expression {
    pub form: Form,
    pub at: Range<usize>,
    /// The longest way from here to a leaf.
    pub depth: usize,
}

#[derive(Debug)]
pub enum Form {
    Number(Literal),
    Flag(bool),
    Text(String),
    Name(String),
    Brackets(Box<Expression>),
    Prefix(Token, Box<Expression>),
    Postfix(Token, Box<Expression>),
    Binary(Token, Box<[Expression; 2]>),
    Assign(Token, Box<[Expression; 2]>),
    /// `a ? b : c`
    Choice(Box<[Expression; 3]>),
    Call(Token, Vec<Expression>),
    /// `float[](a, b)`
    Array(Box<TypeName>, Vec<Expression>),
    Field(Box<Expression>, Token),
    Index(Box<[Expression; 2]>),
    /// `a.length()`
    Length(Box<Expression>),
}

impl Form {
    pub fn parts(&self) -> &[Expression] {
        match self {
            Self::Number(_) | Self::Flag(_) | Self::Text(_) | Self::Name(_) => &[],
            Self::Brackets(part)
            | Self::Prefix(_, part)
            | Self::Postfix(_, part)
            | Self::Field(part, _)
            | Self::Length(part) => std::slice::from_ref(part),
            Self::Binary(_, parts) | Self::Assign(_, parts) | Self::Index(parts) => parts.as_slice(),
            Self::Choice(parts) => parts.as_slice(),
            Self::Call(_, parts) | Self::Array(_, parts) => parts,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Float(f32),
    /// Written without a point. It is a float unless an integer is needed.
    Whole(i64),
    Unsigned(u32),
}

#[derive(Debug)]
pub struct TypeName {
    pub name: Token,
    pub extent: Extent,
}

#[derive(Debug)]
pub enum Extent {
    Single,
    /// `[]`: as many as the value has.
    Open,
    Count(Box<Expression>),
}

/// `const float a = 1., b[2];`
#[derive(Debug)]
pub struct Declaration {
    pub constant: bool,
    pub ty: TypeName,
    pub names: Vec<Declarator>,
}

#[derive(Debug)]
pub struct Declarator {
    pub name: Token,
    pub extent: Extent,
    pub value: Option<Expression>,
}

#[derive(Debug)]
pub struct Statement {
    pub action: Action,
    pub at: Range<usize>,
}

#[derive(Debug)]
pub enum Action {
    Declare(Declaration),
    /// Expressions between commas; none for a lone `;`.
    Evaluate(Vec<Expression>),
    Block(Vec<Statement>),
    If(Expression, Box<Statement>, Option<Box<Statement>>),
    Loop(Box<Loop>),
    Switch(Expression, Vec<Case>),
    Return(Option<Expression>),
    Break,
    Continue,
}

/// `for`, `while` or `do`.
#[derive(Debug)]
pub struct Loop {
    pub start: Option<Statement>,
    pub condition: Option<Expression>,
    pub steps: Vec<Expression>,
    pub body: Statement,
    pub tests_last: bool,
}

#[derive(Debug)]
pub struct Case {
    /// `None` for `default`.
    pub label: Option<Expression>,
    pub at: Range<usize>,
    pub body: Vec<Statement>,
}

/// What stands at the top level of a file.
#[derive(Debug)]
pub enum Definition {
    Globals(Declaration),
    Struct(Token, Vec<Declaration>),
    Function(Function),
}

#[derive(Debug)]
pub struct Function {
    pub result: TypeName,
    pub name: Token,
    pub parameters: Vec<(Passing, Declaration)>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    /// `out` or `inout`.
    Out,
}
