//! Snippets: from a user's GLSL to a WGSL function that a template can call.
//!
//! `read` makes a tree and `check` gives it types, so that every error has its exact place and so that it is known
//! which numbers must stay integers. `checked` adds what is used of the `library` of files. naga, in `link`, writes
//! the WGSL.

mod check;
mod checked;
mod error;
mod export;
mod habits;
mod library;
mod link;
mod marks;
mod read;
mod translator;
mod ty;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec4;

pub use export::{Language, export_function};
pub use library::Library;
pub use translator::Translator;

use crate::effect::{Named, Param, ParamValue, Snippet};

/// The functions that translated snippets call. They need `exponent_bits` from the shader around them.
pub const LIBRARY: &str = include_str!("../../../shaders/library.wgsl");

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

#[derive(Clone, Debug)]
pub struct Variable {
    /// As the user writes it: `p`, `event.position`, an attribute, a param.
    pub name: String,
    pub ty: Type,
    pub access: Access,
}

impl Variable {
    fn is_available(&self) -> bool {
        !matches!(self.access, Access::Unavailable(_))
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
        Self { name: param.name.name.clone(), ty, access: Access::Number(components) }
    }
}

#[derive(Clone, Debug)]
pub enum Access {
    /// The name of a `var<private>` that the template declares.
    Read(String),
    Write(String),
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
    /// Whether `sample("image", uv)` may be called.
    pub sample: bool,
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
    /// Number k is read as `number(NAME_numbers + ku)`. The kth `rand()` is `steady_random(NAME_salt + ku)`.
    pub numbers: Vec<f32>,
    /// The kth `node_position` is `node_place(NAME_nodes + ku)`.
    pub nodes: Vec<Named>,
    /// The kth `sample` is `NAME_sample_K(uv)`. A picture is listed each time that it is named.
    pub images: Vec<Named>,
    /// The variables that are used, assigned ones too.
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub uses_other: bool,
    pub has_loops: bool,
    /// Whether it calls `rand()`.
    pub is_random: bool,
    /// With every call written out, and each loop counted once.
    pub operations: usize,
}

/// Every `X` of `event.X` in the text.
pub fn event_fields(snippet: &Snippet) -> Vec<Named> {
    let field = |three: &[read::Token]| {
        let is_field = three[0].text == "event" && three[1].text == "." && three[2].kind == read::Kind::Name;
        is_field.then(|| Named { name: three[2].text.clone(), span: snippet.locate(three[2].at.clone()) })
    };
    read::tokens(&snippet.code).unwrap_or_default().windows(3).filter_map(field).collect()
}
