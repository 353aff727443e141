//! GLSL as it was written, each part with its place.

use super::Token;
use crate::shader::snippet::at::At;
use crate::tree::Passing;

#[derive(Debug)]
pub struct Expression {
    pub form: Form,
    pub at: At,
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
    /// `a, b`
    Sequence(Vec<Expression>),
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
            Self::Sequence(parts) | Self::Call(_, parts) | Self::Array(_, parts) => parts,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Float(f64),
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
    /// The fields, if it defines its type as a struct. Then it need have no names.
    pub fields: Option<Vec<Declaration>>,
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
    pub at: At,
}

#[derive(Debug)]
pub enum Action {
    Declare(Declaration),
    Evaluate(Expression),
    /// Only at the top level of a snippet.
    Define(Header, Vec<Statement>),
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
    /// `while (bool more = …)` has this in place of a condition.
    pub declared: Option<Declaration>,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Statement,
    pub tests_last: bool,
}

#[derive(Debug)]
pub struct Case {
    /// `None` for `default`.
    pub label: Option<Expression>,
    pub at: At,
    pub body: Vec<Statement>,
}

/// What stands at the top level of a file.
#[derive(Debug)]
pub enum Definition {
    Globals(Storage, Declaration),
    /// With the tokens of its block, which are read only if something calls it.
    Function(Header, Vec<Token>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Plain,
    Uniform,
    /// An input or an output of a whole shader.
    Stage,
}

#[derive(Debug)]
pub struct Header {
    pub result: TypeName,
    pub name: Token,
    /// Each has one name.
    pub parameters: Vec<(Passing, Declaration)>,
}
