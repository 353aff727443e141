//! Checks the names and types of a syntax tree, and makes the typed tree of it.

mod builtin;
mod call;
mod construct;
mod declaration;
mod expression;
mod function;
mod names;
mod operator;
mod statement;
mod value;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use builtin::builtin_functions;
pub use declaration::{Binding, within_room};
pub use function::{Checked, CheckedSnippet, Signature};

use super::at::At;
use super::error::{Outcome, SnippetError};
use super::read::Token;
use super::{Library, Scope, Type};
use crate::effect::Snippet;
use crate::limits;
use crate::tree::{Local, Ty};

/// What a piece of code needs around it, and what it costs.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Each use of a function or a global.
    pub items: Vec<(usize, At)>,
    /// The globals that it assigns.
    pub written: BTreeSet<usize>,
    /// The locals of the snippet that one of its functions uses, and whether it assigns each.
    pub outer: BTreeMap<usize, bool>,
    /// The calls that only some snippets may make.
    pub restricted: Vec<Token>,
    /// Not counting what it calls.
    pub operations: usize,
    pub randoms: usize,
    pub warnings: Vec<SnippetError>,
}

pub fn is_builtin(name: &str) -> bool {
    builtin::find(name).is_some()
}

/// Fails if so many operations are too many.
pub fn within_limit(operations: usize, at: &At) -> Outcome<usize> {
    if operations <= limits::SNIPPET_OPERATIONS {
        return Ok(operations);
    }
    let message =
        format!("with every call written out, this takes more than {} operations", limits::SNIPPET_OPERATIONS);
    Err(SnippetError::new(at, message).hint("write what repeats as a loop"))
}

/// The names that one block declares.
#[derive(Clone, Default)]
struct Block {
    variables: HashMap<String, Binding>,
    types: HashMap<String, Ty>,
}

/// The snippet that is being checked.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub snippet: &'a Snippet,
    pub scope: &'a Scope<'a>,
}

/// Checks one function, one snippet, or one global of a file.
pub struct Checker<'a> {
    library: &'a Library,
    /// The number of the file whose names it sees first.
    file: usize,
    /// `None` in a file.
    setting: Option<Setting<'a>>,
    /// The functions that the snippet defines.
    own_functions: Vec<(String, Signature)>,
    /// The items and the places of those whose signatures are not known yet.
    undeclared: Vec<(usize, At)>,
    /// The innermost last.
    blocks: Vec<Block>,
    locals: Vec<Local>,
    /// The arrays and structs among the locals, and whether each is a table unless it is assigned.
    aggregates: Vec<(usize, At, bool)>,
    result: Ty,
    /// Whether it is the snippet's own statements, whose results widen.
    is_entry: bool,
    /// The type of the snippet's first result.
    given: Option<Type>,
    /// The loops (true) and switches around the statement at hand.
    breakable: Vec<bool>,
    has_returned: bool,
    pub needs: Needs,
}

impl<'a> Checker<'a> {
    pub fn new(library: &'a Library, file: usize, setting: Option<Setting<'a>>) -> Self {
        Self {
            library,
            file,
            setting,
            own_functions: Vec::new(),
            undeclared: Vec::new(),
            blocks: vec![Block::default()],
            locals: Vec::new(),
            aggregates: Vec::new(),
            result: Ty::Void,
            is_entry: false,
            given: None,
            breakable: Vec::new(),
            has_returned: false,
            needs: Needs::default(),
        }
    }

    fn scope(&self) -> Option<&'a Scope<'a>> {
        self.setting.map(|setting| setting.scope)
    }

    fn spend(&mut self, operations: usize, at: &At) -> Outcome<()> {
        self.needs.operations = within_limit(self.needs.operations + operations, at)?;
        Ok(())
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let depth = self.blocks.len();
        self.blocks.push(Block::default());
        let checked = check(self)?;
        self.blocks.truncate(depth);
        Ok(checked)
    }
}
