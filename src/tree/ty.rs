//! The types of values, which are GLSL's.

use std::fmt;
use std::sync::Arc;

/// In the order in which one turns into the next without being asked, `Bool` apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Void,
    /// A scalar has one component.
    Components(Base, usize),
    /// Columns, then rows.
    Matrix(usize, usize),
    Array(Box<Ty>, usize),
    Struct(Arc<Struct>),
}

/// Two are the same type only if they are the same definition.
#[derive(Debug)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<(String, Ty)>,
    cells: usize,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub const BOOL: Ty = Ty::Components(Base::Bool, 1);
pub const INT: Ty = Ty::Components(Base::Int, 1);
pub const UINT: Ty = Ty::Components(Base::Uint, 1);
pub const FLOAT: Ty = floats(1);

pub const fn floats(components: usize) -> Ty {
    Ty::Components(Base::Float, components)
}

/// Each base's name as a scalar and as a vector.
const BASES: [(Base, &str, &str); 4] = [
    (Base::Bool, "bool", "bvec"),
    (Base::Int, "int", "ivec"),
    (Base::Uint, "uint", "uvec"),
    (Base::Float, "float", "vec"),
];

impl Ty {
    pub fn record(name: &str, fields: Vec<(String, Ty)>) -> Self {
        let cells = fields.iter().fold(1, |sum, (_, ty)| ty.cells().saturating_add(sum));
        Self::Struct(Arc::new(Struct { name: name.into(), fields, cells }))
    }

    pub fn named(name: &str) -> Option<Self> {
        let size = |digit: &str| ["2", "3", "4"].iter().position(|size| *size == digit).map(|index| index + 2);
        if let Some(sizes) = name.strip_prefix("mat") {
            let (columns, rows) = sizes.split_once('x').unwrap_or((sizes, sizes));
            return Some(Self::Matrix(size(columns)?, size(rows)?));
        }
        let components = BASES.iter().find_map(|(base, scalar, vector)| {
            Some(Self::Components(*base, if name == *scalar { 1 } else { size(name.strip_prefix(vector)?)? }))
        });
        components.or((name == "void").then_some(Self::Void))
    }

    /// The base and the components of a scalar or vector.
    pub fn components(&self) -> Option<(Base, usize)> {
        match self {
            Self::Components(base, components) => Some((*base, *components)),
            _ => None,
        }
    }

    /// The same, unless it is made of bools.
    pub fn numeric(&self) -> Option<(Base, usize)> {
        self.components().filter(|(base, _)| *base != Base::Bool)
    }

    /// The numbers that it holds. A struct counts for one itself, which bounds how deep they nest.
    pub fn cells(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Components(_, components) => *components,
            Self::Matrix(columns, rows) => columns * rows,
            Self::Array(item, count) => item.cells().saturating_mul(*count),
            Self::Struct(record) => record.cells,
        }
    }

    /// What it is made of: components, columns, items or fields. A scalar has no parts.
    pub fn parts(&self) -> Vec<Ty> {
        match self {
            Self::Void | Self::Components(_, 1) => Vec::new(),
            Self::Components(base, components) => vec![Self::Components(*base, 1); *components],
            Self::Matrix(columns, rows) => vec![floats(*rows); *columns],
            Self::Array(item, count) => vec![Self::clone(item); *count],
            Self::Struct(record) => record.fields.iter().map(|(_, ty)| ty.clone()).collect(),
        }
    }

    /// The base of a scalar, a vector or a matrix.
    pub fn base(&self) -> Base {
        self.components().map_or(Base::Float, |(base, _)| base)
    }

    /// How deep structs and arrays nest in it.
    pub fn depth(&self) -> usize {
        match self {
            Self::Array(item, _) => 1 + item.depth(),
            Self::Struct(record) => 1 + record.fields.iter().map(|(_, ty)| ty.depth()).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// As part of a sentence: "a number", "an int".
    pub fn described(&self) -> String {
        match self {
            Self::Void => "nothing".into(),
            _ if *self == FLOAT => "a number".into(),
            _ if *self == BOOL => "true or false".into(),
            _ if self.to_string().starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) => format!("an {self}"),
            _ => format!("a {self}"),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Components(base, 1) => f.write_str(BASES[*base as usize].1),
            Self::Components(base, components) => write!(f, "{}{components}", BASES[*base as usize].2),
            Self::Matrix(columns, rows) if columns == rows => write!(f, "mat{columns}"),
            Self::Matrix(columns, rows) => write!(f, "mat{columns}x{rows}"),
            Self::Array(item, count) => write!(f, "{item}[{count}]"),
            Self::Struct(record) => f.write_str(&record.name),
        }
    }
}
