//! Prints a program's typed tree as WGSL.
//!
//! Printing an expression gives its text, and first writes the statements that must come before it, since WGSL has no
//! assignment, `?:` or comma inside an expression.

mod builtin;
mod data;
mod expression;
mod operator;
mod statement;
mod time;

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::sync::Arc;

use super::{Access, Variable};
use crate::effect::Named;
use crate::tree::{self, Base, Expr, Function, Local, Passing, Program, Struct, Ty};
use time::Timed;

/// What a program takes from the shader around it.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// Number k is read as `number(4 * NAME_numbers + k)`.
    pub numbers: Vec<f32>,
    /// The kth `node_position` is `node_place(NAME_nodes + k)`.
    pub nodes: Vec<Named>,
    /// The kth `sample` is `NAME_sample_K(uv)`. A picture is listed each time that it is named.
    pub images: Vec<Named>,
    /// The kth `since` is `NAME_since_K()`.
    pub events: Vec<Named>,
    /// The variables that are used, assigned ones too.
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub other: bool,
    pub has_loops: bool,
    /// Whether it depends on the particle's seed, as `rand()` does.
    pub is_random: bool,
}

/// What the code is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// A template, in which its numbers are data.
    Template,
    /// Another program. Its numbers are literals, and its entry takes these variables as arguments.
    Export(&'a [&'a Variable]),
}

/// How a variable is kept.
#[derive(Clone)]
enum Slot {
    Named(String),
    /// With its components, which are known without running anything.
    Constant(String, Vec<f64>),
    /// An array that is read from the data, by the function of this name.
    Table(String),
    Timed(Timed),
}

/// The function that is being printed.
#[derive(Default)]
struct Frame {
    code: String,
    slots: HashMap<usize, Slot>,
    temporaries: usize,
    first_random: usize,
    is_entry: bool,
    depth: usize,
}

struct Printer<'a> {
    program: &'a Program,
    variables: &'a [Variable],
    name: &'a str,
    purpose: Purpose<'a>,
    uses: Uses,
    tables: Vec<f32>,
    /// All but the entry.
    definitions: String,
    structs: Vec<Arc<Struct>>,
    /// Each function that is called, with the arguments that come in two parts, as [`Timed`] values.
    variants: Vec<(usize, Vec<bool>)>,
    globals: HashMap<usize, Slot>,
    outer: HashMap<usize, Slot>,
    /// The inputs of an export that are read outside its entry.
    shared_inputs: BTreeSet<String>,
    function: &'a Function,
    frame: Frame,
}

/// Gives `fn NAME() -> T`, with helpers whose names start with `NAME_`.
pub fn wgsl(program: &Program, variables: &[Variable], name: &str, purpose: Purpose) -> (String, Uses) {
    let (uses, tables, definitions, structs, variants, globals, outer, shared_inputs) = Default::default();
    let (function, frame) = (&program.entry.code, Frame { is_entry: true, ..Frame::default() });
    let mut printer = Printer {
        program,
        variables,
        name,
        purpose,
        uses,
        tables,
        definitions,
        structs,
        variants,
        globals,
        outer,
        shared_inputs,
        function,
        frame,
    };
    for tree::Part { code: global, first_random } in &program.globals {
        printer.frame.first_random = *first_random;
        let name = format!("{name}_g{}_{}", printer.globals.len(), global.variable.name);
        let slot = printer.declare(&global.variable, name, global.value.as_ref(), true);
        printer.globals.insert(global.key, slot);
    }
    printer.frame.first_random = program.entry.first_random;
    printer.body();
    let entry = std::mem::take(&mut printer.frame);
    printer.outer = entry.slots;
    let mut printed = 0;
    while let Some(variant) = printer.variants.get(printed).cloned() {
        printer.variant(variant);
        printed += 1;
    }
    printer.finish(&entry.code)
}

/// The user's name within one that the printer has made.
pub fn user_name(printed: &str) -> Option<&str> {
    let is_tag = |word: &str| {
        word.len() > 1 && word.starts_with(['a', 'f', 'g', 'v']) && word[1..].bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut rest = printed;
    while let Some((word, after)) = rest.split_once('_') {
        if is_tag(word) {
            return Some(after);
        }
        rest = after;
    }
    None
}

impl<'a> Printer<'a> {
    fn line(&mut self, line: impl std::fmt::Display) {
        let _ = writeln!(self.frame.code, "{:indent$}{line}", "", indent = 4 + 4 * self.frame.depth);
    }

    fn temporary(&mut self) -> String {
        self.frame.temporaries += 1;
        format!("e{}", self.frame.temporaries)
    }

    /// A name for the value that some text has now.
    fn kept(&mut self, text: String) -> String {
        let is_kept = text.strip_prefix('e').is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
        if is_kept {
            return text;
        }
        let name = self.temporary();
        self.line(format_args!("let {name} = {text};"));
        name
    }

    /// A variable with that value. Its name is never one that [`Self::kept`] trusts.
    fn variable(&mut self, text: &str) -> String {
        let name = self.temporary().replace('e', "w");
        self.line(format_args!("var {name} = {text};"));
        name
    }

    /// The code that a job writes, one level further in.
    fn nested<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> (String, T) {
        let outer = std::mem::take(&mut self.frame.code);
        self.frame.depth += 1;
        let result = job(self);
        self.frame.depth -= 1;
        (std::mem::replace(&mut self.frame.code, outer), result)
    }

    fn block(&mut self, opening: impl std::fmt::Display, code: &str) {
        self.line(format_args!("{opening}{{"));
        self.frame.code += code;
        self.line("}");
    }

    fn ty(&mut self, ty: &Ty) -> String {
        let scalar = |base| ["bool", "i32", "u32", "f32"][base as usize];
        match ty {
            Ty::Void => String::new(),
            Ty::Components(base, 1) => scalar(*base).into(),
            Ty::Components(base, components) => format!("vec{components}<{}>", scalar(*base)),
            Ty::Matrix(columns, rows) => format!("mat{columns}x{rows}<{}>", scalar(Base::Float)),
            Ty::Array(item, count) => format!("array<{}, {count}>", self.ty(item)),
            Ty::Struct(record) => {
                let known = self.structs.iter().position(|known| Arc::ptr_eq(known, record));
                let name = format!("{}_s{}", self.name, known.unwrap_or(self.structs.len()));
                if known.is_none() {
                    self.structs.push(record.clone());
                    let field = |(index, (_, ty)): (usize, &(String, Ty))| format!("m{index}: {}", self.ty(ty));
                    let fields: Vec<_> = record.fields.iter().enumerate().map(field).collect();
                    let _ = writeln!(self.definitions, "struct {name} {{ {} }}", fields.join(", "));
                }
                name
            }
        }
    }

    fn zero(&mut self, ty: &Ty) -> String {
        format!("{}()", self.ty(ty))
    }

    fn returning(&mut self, ty: &Ty) -> String {
        if *ty == Ty::Void { String::new() } else { format!(" -> {}", self.ty(ty)) }
    }

    fn private(&mut self, name: &str, ty: &Ty) {
        let ty = self.ty(ty);
        let _ = writeln!(self.definitions, "var<private> {name}: {ty};");
    }

    /// Declares a local, or with `is_private` a variable that every function sees.
    fn declare(&mut self, local: &Local, name: String, value: Option<&Expr>, is_private: bool) -> Slot {
        let fixed = value.filter(|_| !local.is_written);
        if let Some(table) = fixed.and_then(|value| self.table(value)) {
            return Slot::Table(table);
        }
        if let Some(value) = fixed.filter(|value| self.is_timed(value)) {
            let timed = self.timed(value);
            return Slot::Timed(self.keep_timed(timed, &name, is_private));
        }
        let text = match value {
            Some(value) => self.expression(value),
            None => self.zero(&local.ty),
        };
        if is_private {
            self.private(&name, &local.ty);
            self.line(format_args!("{name} = {text};"));
        } else {
            // WGSL would work out what follows from a literal, and refuse what GLSL lets pass in a branch that is not taken.
            let is_fixed = fixed.is_some_and(|value| !self.is_literal(value)) && local.ty.depth() == 0;
            self.line(format_args!("{} {name} = {text};", if is_fixed { "let" } else { "var" }));
        }
        match fixed.and_then(|value| self.constant(value)) {
            Some(components) => Slot::Constant(name, components),
            None => Slot::Named(name),
        }
    }

    fn local_name(&self, local: usize) -> String {
        let Local { name, is_shared, .. } = &self.function.locals[local];
        if *is_shared { format!("{}_v{local}_{name}", self.name) } else { format!("v{local}_{name}") }
    }

    fn body(&mut self) {
        let function = self.function;
        self.statements(&function.body);
        if function.result != Ty::Void && !function.body.iter().any(|it| matches!(it, tree::Statement::Return(_))) {
            let zero = self.zero(&function.result);
            self.line(format_args!("return {zero};"));
        }
    }

    /// The name of a function's variant, which is printed later.
    fn function_name(&mut self, key: usize, timed: Vec<bool>) -> String {
        let variant = (key, timed);
        let number = self.variants.iter().position(|known| *known == variant).unwrap_or_else(|| {
            self.variants.push(variant);
            self.variants.len() - 1
        });
        format!("{}_f{number}_{}", self.name, self.program.functions[&key].code.name)
    }

    fn variant(&mut self, (key, timed): (usize, Vec<bool>)) {
        let tree::Part { code: function, first_random } = &self.program.functions[&key];
        (self.function, self.frame) = (function, Frame { first_random: *first_random, ..Frame::default() });
        let mut parameters = Vec::new();
        for (index, (passing, local)) in function.parameters.iter().zip(&function.locals).enumerate() {
            let (name, ty) = (format!("a{index}_{}", local.name), self.ty(&local.ty));
            let is_out = *passing == Passing::Out;
            parameters.push(if is_out { format!("{name}: ptr<function, {ty}>") } else { format!("{name}: {ty}") });
            let slot = if is_out {
                Slot::Named(format!("(*{name})"))
            } else if timed[index] {
                parameters.push(format!("r{index}: {ty}"));
                Slot::Timed(Timed::varying(name, format!("r{index}"), &local.ty))
            } else if local.is_written {
                let copy = self.local_name(index);
                self.line(format_args!("var {copy} = {name};"));
                Slot::Named(copy)
            } else {
                Slot::Named(name)
            };
            self.frame.slots.insert(index, slot);
        }
        self.body();
        let (name, result) = (self.function_name(key, timed), self.returning(&function.result));
        let _ = writeln!(self.definitions, "fn {name}({}){result} {{\n{}}}", parameters.join(", "), self.frame.code);
    }

    /// The place of one of the scope's variables.
    fn input(&mut self, name: &str) -> String {
        let variable = self.scope_variable(name);
        self.uses.reads.insert(if variable.name == tree::TIME { "t".into() } else { variable.name.clone() });
        match (self.purpose, &variable.access) {
            (Purpose::Export(taken), _) => {
                let argument = argument_name(taken, &variable.name);
                if self.frame.is_entry {
                    return argument;
                }
                self.shared_inputs.insert(variable.name.clone());
                format!("{}_{argument}", self.name)
            }
            (_, Access::Read(place) | Access::Write(place)) => place.clone(),
            _ => "in_time".into(),
        }
    }

    /// A scope with no time of its own has `t` for it.
    fn scope_variable(&self, name: &str) -> &'a Variable {
        let find = |name: &str| self.variables.iter().find(|variable| variable.name == name);
        find(name).or_else(|| find("t")).expect("the checker has found the variable")
    }

    fn finish(mut self, entry: &str) -> (String, Uses) {
        let (name, mut opening, mut parameters) = (self.name, String::new(), Vec::new());
        if self.uses.has_loops {
            self.private(&format!("{name}_rounds"), &tree::INT);
            let _ = writeln!(opening, "    {name}_rounds = 0;");
        }
        if let Purpose::Export(taken) = self.purpose {
            for variable in taken {
                let argument = argument_name(taken, &variable.name);
                parameters.push(format!("{argument}: {}", variable.ty.wgsl()));
                if self.shared_inputs.contains(&variable.name) {
                    self.private(&format!("{name}_{argument}"), &variable.ty.into());
                    let _ = writeln!(opening, "    {name}_{argument} = {argument};");
                }
                if self.uses.is_random && variable.name == "id" {
                    let _ = writeln!(opening, "    particle = {argument};");
                }
            }
        }
        opening += &self.load_numbers();
        let result = self.returning(&self.program.entry.code.result);
        (
            format!("{}fn {name}({}){result} {{\n{opening}{entry}}}\n", self.definitions, parameters.join(", ")),
            self.uses,
        )
    }
}

fn argument_name(taken: &[&Variable], name: &str) -> String {
    format!("a{}_{name}", taken.iter().position(|variable| variable.name == name).unwrap_or(taken.len()))
}

/// The input that stands for `since(event)` in an exported function.
pub fn since_input(event: &str) -> String {
    let plain = |letter: char| match letter {
        '0'..='9' | 'a'..='z' | 'A'..='Z' | '_' => letter.to_string(),
        _ => format!("u{:x}", u32::from(letter)),
    };
    format!("since_{}", event.chars().map(plain).collect::<String>())
}
