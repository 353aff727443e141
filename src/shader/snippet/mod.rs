//! Snippets: from a user's GLSL to a WGSL function that a template can call.
//!
//! `read` makes a syntax tree, and `check` the typed tree, so that every error has its exact place. `program` adds what
//! is used of the `library` of files, and `print` writes the WGSL, which naga validates.

mod at;
mod check;
mod error;
mod export;
mod habits;
mod library;
mod print;
mod program;
mod read;
mod translator;

use std::sync::Arc;

use glam::Vec4;

pub use check::builtin_functions;
pub use export::{Language, PARTS, export_function, export_part};
pub use library::Library;
pub use print::Uses;
pub use translator::Translator;

use crate::diagnostic::Diagnostic;
use crate::effect::{Named, Param, ParamValue, Snippet};
use crate::tree::{self, BOOL, Expr, FLOAT, Op, Ty, floats};

/// The functions that translated snippets share with the templates. They need `exponent_bits` from the shader around them.
pub const LIBRARY: &str = include_str!("../../../shaders/library.wgsl");
/// Those that only snippets call, which a shader with no snippet is spared.
pub const SNIPPET_LIBRARY: &str = include_str!("../../../shaders/snippet_library.wgsl");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Float,
    Vec2,
    Vec3,
    Vec4,
    Bool,
}

impl Type {
    pub fn wgsl(self) -> &'static str {
        match self {
            Self::Float => "f32",
            Self::Vec2 => "vec2f",
            Self::Vec3 => "vec3f",
            Self::Vec4 => "vec4f",
            Self::Bool => "bool",
        }
    }
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        match ty {
            Type::Float => FLOAT,
            Type::Vec2 => floats(2),
            Type::Vec3 => floats(3),
            Type::Vec4 => floats(4),
            Type::Bool => BOOL,
        }
    }
}

/// What a snippet must give. A number widens to a pair, vector or colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gives {
    Number,
    Pair,
    Vector,
    /// A vec4. A vec3 gets alpha 1, and a number is grey.
    Color,
    Flag,
    /// Statements that assign.
    Nothing,
    /// Any [`Type`], returned in a vec4 that is padded with 0. A bool is 0 or 1.
    Any,
}

impl Gives {
    pub fn ty(self) -> Option<Type> {
        match self {
            Self::Number => Some(Type::Float),
            Self::Pair => Some(Type::Vec2),
            Self::Vector => Some(Type::Vec3),
            Self::Color | Self::Any => Some(Type::Vec4),
            Self::Flag => Some(Type::Bool),
            Self::Nothing => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As the user writes it: `p`, `event.position`, an attribute, a param.
    pub name: String,
    pub ty: Type,
    pub access: Access,
    /// Whether a file's global of the same name hides it.
    pub yields: bool,
}

impl Variable {
    pub fn new(name: &str, ty: Type, access: Access) -> Self {
        Self { name: name.into(), ty, access, yields: false }
    }

    fn is_available(&self) -> bool {
        !matches!(self.access, Access::Unavailable(_))
    }

    fn read(&self) -> Expr {
        let ty = Ty::from(self.ty);
        let Access::Number(components) = self.access else {
            return Op::Variable(tree::Variable::Input(self.name.clone())).of(ty, []);
        };
        // As the decimal that the script wrote, so that a rate stays right however long it runs.
        let number = |value: &f32| Op::Number(value.to_string().parse().unwrap_or_default()).of(FLOAT, []);
        let mut numbers: Vec<Expr> = components.to_array()[..ty.cells()].iter().map(number).collect();
        if ty == FLOAT { numbers.remove(0) } else { Op::Construct.of(ty, numbers) }
    }
}

impl From<&Param> for Variable {
    fn from(param: &Param) -> Self {
        let (ty, components) = match param.value {
            ParamValue::Number(number) => (Type::Float, Vec4::X * number as f32),
            ParamValue::Flag(flag) => (Type::Bool, Vec4::X * f32::from(flag)),
            ParamValue::Vector(vector) => (Type::Vec3, vector.extend(0.0)),
            ParamValue::Color(color) => (Type::Vec3, color),
        };
        Self::new(&param.name.name, ty, Access::Number(components))
    }
}

#[derive(Clone, Debug)]
pub enum Access {
    /// The name of a `var<private>` that the template declares.
    Read(String),
    Write(String),
    /// The time, which the template gives in parts too.
    Time,
    /// A param, which is lifted like a literal.
    Number(Vec4),
    /// It exists in other snippets. The reason is the error's hint.
    Unavailable(&'static str),
}

/// The place where a snippet runs.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub gives: Gives,
    pub variables: &'a [Variable],
    /// Whether `other(id)` may be called.
    pub other: bool,
    /// Whether there are neighbouring pixels, for `fwidth`.
    pub has_pixels: bool,
    pub library: &'a Library,
}

/// A snippet as the function `NAME`, and what the template must provide for it.
#[derive(Clone, Debug)]
pub struct Translated {
    /// `fn NAME() -> T`, and helpers whose names start with `NAME_`. It is the same for snippets that differ only in
    /// lifted numbers, white space, comments or quoted names.
    pub wgsl: Arc<str>,
    /// What the snippet itself gave, before widening.
    pub ty: Option<Type>,
    pub uses: Uses,
    /// With every call written out, and each loop counted once.
    pub operations: usize,
    pub warnings: Vec<Diagnostic>,
}

fn tokens_of(snippet: &Snippet) -> Vec<read::Token> {
    read::tokens(&snippet.code, &Default::default()).unwrap_or_default()
}

/// Every `X` of `event.X` in the text.
pub fn event_fields(snippet: &Snippet) -> Vec<Named> {
    let field = |three: &[read::Token]| {
        let is_field = three[0].text == "event" && three[1].text == "." && three[2].kind == read::Kind::Name;
        is_field.then(|| Named { name: three[2].text.clone(), span: three[2].at.span(Some(snippet)) })
    };
    tokens_of(snippet).windows(3).filter_map(field).collect()
}

/// Whether it may read `birth_position` or `birth_velocity`, which records and sprites then keep.
pub fn reads_birth(snippet: &Snippet) -> bool {
    snippet.code.contains("birth_position") || snippet.code.contains("birth_velocity")
}
