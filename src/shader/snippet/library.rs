//! The functions, variables and structs that `glsl("file")` lends to snippets.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use super::check::{Binding, Checker, Needs};
use super::error::{Outcome, SnippetError};
use super::marks;
use super::read::{self, Declaration, Definition, Function, Macros, Passing, Token};
use super::ty::{Field, Struct, Ty};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::limits;

/// Checked files. A file sees those before it, and its names hide theirs and the built-in ones.
#[derive(Debug, Default)]
pub struct Library {
    pub(super) macros: Macros,
    pub(super) items: Vec<Item>,
    /// The definitions of all structs.
    pub(super) structs: String,
    types: HashMap<String, Ty>,
    globals: HashMap<String, (usize, Binding)>,
    functions: HashMap<String, Vec<Signature>>,
}

/// A function or a variable, written only into the snippets that reach it.
#[derive(Debug, Default)]
pub(super) struct Item {
    pub glsl: String,
    /// For a variable, the statement that gives it its value at the start of each call of a snippet.
    pub start: Option<String>,
    /// Once the file is checked, the weight includes that of the functions called.
    pub needs: Needs,
}

#[derive(Clone, Debug)]
pub(super) struct Signature {
    pub item: usize,
    pub glsl: String,
    pub parameters: Vec<(Passing, Ty)>,
    pub result: Ty,
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.parameters.iter().map(|(_, ty)| ty.to_string()).collect::<Vec<_>>().join(", "))
    }
}

/// How far the weighing of an item has come.
#[derive(Clone, Copy, PartialEq)]
enum Weighing {
    Waiting,
    Begun,
    /// With the length of the longest chain of calls from it.
    Done(usize),
}

impl Library {
    /// Checks every definition, used or not. A file that is named twice counts once.
    pub fn new(files: &[Arc<Source>]) -> Result<Self, Vec<Diagnostic>> {
        let mut library = Self::default();
        let (mut seen, mut weighed) = (BTreeSet::new(), Vec::new());
        for source in files.iter().filter(|source| seen.insert(&source.path)) {
            let place = |error: SnippetError| error.place(|range| Span::new(source, range));
            library
                .add_file(&source.text, &mut weighed)
                .map_err(|errors| errors.into_iter().map(place).collect::<Vec<_>>())?;
        }
        Ok(library)
    }

    fn add_file(&mut self, text: &str, weighed: &mut Vec<Weighing>) -> Result<(), Vec<SnippetError>> {
        let first = self.items.len();
        let functions = self.declare(text).map_err(|error| vec![error])?;
        let mut errors = Vec::new();
        for (function, signature) in &functions {
            let mut checker = Checker::new(self, None);
            match checker.function(function, signature) {
                Ok(glsl) => self.items[signature.item] = Item { glsl, start: None, needs: checker.needs },
                Err(error) => errors.push(error),
            }
            if errors.len() == limits::GLSL_FILE_ERRORS {
                break;
            }
        }
        weighed.resize(self.items.len(), Weighing::Waiting);
        errors.extend((first..self.items.len()).try_for_each(|item| self.weigh(item, 0, weighed).map(drop)).err());
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// Takes in all but the functions' bodies, which may call one another in any order.
    fn declare(&mut self, text: &str) -> Outcome<Vec<(Function, Signature)>> {
        if text.len() > limits::GLSL_FILE_BYTES {
            return Err(SnippetError::new(
                &(0..0),
                format!("this file is longer than {} KiB", limits::GLSL_FILE_BYTES >> 10),
            )
            .hint("keep only the functions that the snippets use"));
        }
        let (mut taken, mut functions) = (BTreeSet::new(), Vec::new());
        let mut claim = |name: &Token, parameters: String| {
            if Ty::named(&name.text).is_none() && taken.insert((name.text.clone(), parameters)) {
                return Ok(());
            }
            Err(SnippetError::new(&name.at, format!("`{}` is already defined", name.text))
                .hint("remove this one, or choose another name"))
        };
        for definition in read::file(text, &mut self.macros)? {
            match definition {
                Definition::Struct(name, fields) => {
                    claim(&name, String::new())?;
                    self.add_struct(&name, &fields)?;
                }
                Definition::Globals(declaration) => {
                    declaration.names.iter().try_for_each(|declarator| claim(&declarator.name, String::new()))?;
                    self.add_globals(&declaration)?;
                }
                Definition::Function(function) => {
                    let signature = self.add_function(&function)?;
                    claim(&function.name, format!("({signature})"))?;
                    functions.push((function, signature));
                }
            }
        }
        Ok(functions)
    }

    /// Reserves an item, and gives its index and its name in generated code.
    fn reserve(&mut self, name: &Token) -> (usize, String) {
        self.items.push(Item::default());
        let item = self.items.len() - 1;
        (item, marks::own(format_args!("f{item}"), &name.text))
    }

    fn add_struct(&mut self, name: &Token, declarations: &[Declaration]) -> Outcome<()> {
        let (_, glsl) = self.reserve(name);
        let (mut checker, mut fields) = (Checker::new(self, None), Vec::<Field>::new());
        for declaration in declarations {
            for declarator in &declaration.names {
                let Token { text, at, .. } = &declarator.name;
                let (binding, value) = checker.variable(declaration, declarator, marks::own(fields.len(), text))?;
                if value.is_some()
                    || fields.len() == limits::SNIPPET_ARRAY_NUMBERS
                    || fields.iter().any(|field| field.name == *text)
                {
                    return Err(SnippetError::new(at, format!("`{text}` cannot be added to this struct"))
                        .hint("give each field a name of its own, and no value"));
                }
                fields.push(Field { name: text.clone(), glsl: binding.glsl, ty: binding.ty });
            }
        }
        let members: String = fields.iter().map(|field| format!("{} {}; ", field.ty.glsl(), field.glsl)).collect();
        let definition = format!("struct {glsl} {{ {members}}};\n");
        let ty = Ty::Struct(Arc::new(Struct { name: name.text.clone(), glsl, fields }));
        Checker::new(self, None).hold(&ty, &name.at)?;
        self.structs += &definition;
        self.types.insert(name.text.clone(), ty);
        Ok(())
    }

    fn add_globals(&mut self, declaration: &Declaration) -> Outcome<()> {
        for declarator in &declaration.names {
            let (item, glsl) = self.reserve(&declarator.name);
            let mut checker = Checker::new(self, None);
            let (binding, value) = checker.variable(declaration, declarator, glsl)?;
            let (ty, name) = (binding.ty.glsl(), &binding.glsl);
            let start = value.map_or_else(
                || format!("{{ {ty} own_zero; {name} = own_zero; }}\n"),
                |value| format!("{name} = {value};\n"),
            );
            self.items[item] = Item { glsl: format!("{ty} {name};\n"), start: Some(start), needs: checker.needs };
            self.globals.insert(declarator.name.text.clone(), (item, binding));
        }
        Ok(())
    }

    fn add_function(&mut self, function: &Function) -> Outcome<Signature> {
        let (item, glsl) = self.reserve(&function.name);
        let mut checker = Checker::new(self, None);
        let mut parameters = Vec::new();
        for (passing, declaration) in &function.parameters {
            parameters.push((*passing, checker.resolve(&declaration.ty, Some(&declaration.names[0].extent), None)?));
        }
        let signature = Signature { item, glsl, parameters, result: checker.resolve(&function.result, None, None)? };
        let overloads = self.functions.entry(function.name.text.clone()).or_default();
        if overloads.len() == limits::GLSL_OVERLOADS {
            return Err(SnippetError::new(
                &function.name.at,
                format!("more than {} functions have this name", limits::GLSL_OVERLOADS),
            )
            .hint("choose another name"));
        }
        overloads.push(signature.clone());
        Ok(signature)
    }

    /// Adds the weight of what an item calls to its own, and gives the length of its longest chain of calls.
    fn weigh(&mut self, item: usize, depth: usize, weighed: &mut [Weighing]) -> Outcome<usize> {
        if let Weighing::Done(chain) = weighed[item] {
            return Ok(chain);
        }
        weighed[item] = Weighing::Begun;
        let mut chain = 0;
        for (used, at) in self.items[item].needs.items.clone() {
            if weighed[used] == Weighing::Begun {
                return Err(SnippetError::new(&at, "a function cannot call itself, even through others")
                    .hint("write a loop instead"));
            }
            if depth < limits::SNIPPET_NESTING {
                chain = chain.max(1 + self.weigh(used, depth + 1, weighed)?);
            }
            if depth.max(chain) >= limits::SNIPPET_NESTING {
                return Err(SnippetError::new(&at, format!("calls are nested {} deep here", limits::SNIPPET_NESTING))
                    .hint("join some of the functions"));
            }
            if self.items[used].start.is_none() {
                let weight = self.items[used].needs.weight;
                self.items[item].needs.weight.add(weight, &at)?;
            }
        }
        weighed[item] = Weighing::Done(chain);
        Ok(chain)
    }

    pub(super) fn ty(&self, name: &str) -> Option<Ty> {
        Ty::named(name).or_else(|| self.types.get(name).cloned())
    }

    pub(super) fn global(&self, name: &str) -> Option<(usize, &Binding)> {
        self.globals.get(name).map(|(item, binding)| (*item, binding))
    }

    pub(super) fn functions(&self, name: &str) -> &[Signature] {
        self.functions.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(String::as_str)
    }

    pub(super) fn value_names(&self) -> impl Iterator<Item = &str> {
        self.globals.keys().map(String::as_str).chain(self.macros.names())
    }
}
