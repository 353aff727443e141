//! Checks a tree's names and types, and writes it again as GLSL that naga takes without guessing:
//! every conversion spelt out, every name our own, every loop capped and every number marked.

mod builtin;
mod call;
mod declaration;
mod expression;
mod names;
mod operator;
mod result;
mod statement;
mod value;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

pub use declaration::Binding;
pub use result::Body;

use super::error::{Outcome, SnippetError};
use super::ty::Ty;
use super::{Library, Scope, Type, marks};
use crate::limits;

/// A lifted number is a read from a buffer, which is far slower for the software driver to compile than arithmetic.
const NUMBER_WEIGHT: usize = 20;

/// What a piece of code needs around it, and what it costs.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Each use of a library's function or variable.
    pub items: Vec<(usize, Range<usize>)>,
    /// GLSL definitions: stand-ins for what the surrounding shader declares, and small helpers.
    pub definitions: BTreeSet<String>,
    pub weight: Weight,
    pub has_loops: bool,
    /// Whether it calls `rand()`, which depends on the particle.
    pub is_random: bool,
}

/// The size of code once a driver has inlined its calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weight {
    pub operations: usize,
    /// Numbers held in arrays, which are slow to compile.
    cells: usize,
}

impl Weight {
    pub fn add(&mut self, more: Self, at: &Range<usize>) -> Outcome<()> {
        self.operations += more.operations;
        self.cells = self.cells.saturating_add(more.cells);
        if self.operations > limits::SNIPPET_OPERATIONS {
            let message =
                format!("with every call written out, this takes more than {} operations", limits::SNIPPET_OPERATIONS);
            Err(SnippetError::new(at, message).hint("write what repeats as a loop"))
        } else if self.cells > limits::SNIPPET_ARRAY_NUMBERS {
            let message = format!("the arrays here hold more than {} numbers", limits::SNIPPET_ARRAY_NUMBERS);
            Err(SnippetError::new(at, message).hint("use smaller arrays, or a formula"))
        } else {
            Ok(())
        }
    }
}

/// What a snippet takes from its scope.
#[derive(Debug, Default)]
pub struct Uses {
    /// By index in the scope: whether it is assigned.
    pub variables: BTreeMap<usize, bool>,
    pub nodes: Vec<(String, Range<usize>)>,
    pub images: Vec<(String, Range<usize>)>,
    pub other: bool,
    /// The type of the first result.
    pub ty: Option<Type>,
}

/// Checks one snippet, or one function or variable of a file.
pub struct Checker<'a> {
    library: &'a Library,
    /// `None` in a file.
    scope: Option<&'a Scope<'a>>,
    /// Local names, the innermost block last.
    blocks: Vec<HashMap<String, Binding>>,
    /// How many locals have had each name.
    namesakes: HashMap<String, usize>,
    /// Locals that are assigned, by their generated names.
    assigned: BTreeSet<String>,
    /// What a file's function returns.
    result: Ty,
    /// The loops (true) and switches around the statement at hand.
    breakable: Vec<bool>,
    pub needs: Needs,
    pub uses: Uses,
}

impl<'a> Checker<'a> {
    pub fn new(library: &'a Library, scope: Option<&'a Scope<'a>>) -> Self {
        Self {
            library,
            scope,
            blocks: vec![HashMap::new()],
            namesakes: HashMap::new(),
            assigned: BTreeSet::new(),
            result: Ty::Void,
            breakable: Vec::new(),
            needs: Needs::default(),
            uses: Uses::default(),
        }
    }

    fn spend(&mut self, operations: usize, at: &Range<usize>) -> Outcome<()> {
        self.needs.weight.add(Weight { operations, cells: 0 }, at)
    }

    /// Counts numbers that become data.
    fn lift(&mut self, count: usize, at: &Range<usize>) -> Outcome<()> {
        self.spend(count * NUMBER_WEIGHT, at)
    }

    /// Declares a stand-in for a function of the surrounding shader, and gives its name.
    fn outer_function(&mut self, name: &str, parameters: &[Ty], result: &Ty) -> String {
        let name = marks::outer(name);
        let parameters: Vec<_> = parameters.iter().enumerate().map(|(index, ty)| format!("{ty} a{index}")).collect();
        let result = result.glsl();
        self.needs
            .definitions
            .insert(format!("{result} {name}({}) {{ {result} r; return r; }}", parameters.join(", ")));
        name
    }
}
