//! Checks types and declarations.

use super::Checker;
use super::value::Value;
use crate::limits;
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::habits;
use crate::shader::snippet::read::{Declaration, Declarator, Extent, Token, TypeName};
use crate::tree::{Expr, Local, Op, Statement, Ty, Variable};

/// How deep structs and arrays may lie within one another.
const TYPE_DEPTH: usize = 12;

/// A declared variable.
#[derive(Clone, Debug)]
pub struct Binding {
    pub variable: Variable,
    pub ty: Ty,
    pub is_constant: bool,
    /// The value of an integer constant, which is written in place of its name.
    pub known: Option<i64>,
    constant: Option<f64>,
}

impl Binding {
    pub(super) fn value(&self, at: &At) -> Value {
        match self.known {
            Some(known) => Value::integer(known, self.ty.base(), at),
            None => Value {
                constant: self.constant,
                ..Value::of(Op::Variable(self.variable.clone()), self.ty.clone(), [], at)
            },
        }
    }
}

fn within_size(ty: Ty, at: &At) -> Outcome<Ty> {
    if ty.cells() > limits::SNIPPET_TABLE_NUMBERS {
        let message = format!("the arrays here hold more than {} numbers", limits::SNIPPET_TABLE_NUMBERS);
        Err(SnippetError::new(at, message).hint("use smaller arrays, a formula, or `sample` on a picture"))
    } else if ty.depth() > TYPE_DEPTH {
        Err(SnippetError::new(at, format!("structs and arrays are nested more than {TYPE_DEPTH} deep"))
            .hint("join some of them"))
    } else {
        Ok(ty)
    }
}

impl Checker<'_> {
    pub(super) fn named_type(&self, name: &str) -> Option<Outcome<Ty>> {
        let local = || self.blocks.iter().rev().find_map(|block| block.types.get(name).cloned());
        Ty::named(name).or_else(local).map(Ok).or_else(|| self.library.ty(name, self.file))
    }

    /// The type of `float[2] a` or `float a[2]`. `items` fills an open `[]`.
    pub(super) fn resolve(&mut self, name: &TypeName, after: Option<&Extent>, items: Option<usize>) -> Outcome<Ty> {
        let Token { text, at, .. } = &name.name;
        let item = self.named_type(text).ok_or_else(|| {
            SnippetError::new(at, format!("unknown type `{text}`"))
                .hint(habits::DECLARE)
                .suggest(
                    text,
                    ["float", "vec3", "vec2", "vec4", "int", "uint", "bool", "mat2", "mat3", "mat4", "return"],
                )
                .hint_if(habits::word(text).or(habits::refusal(text).map(|(_, hint)| hint)))
        })??;
        let count = match (&name.extent, after.unwrap_or(&Extent::Single)) {
            (Extent::Single, Extent::Single) => return Ok(item),
            (Extent::Single, Extent::Open) | (Extent::Open, Extent::Single) => items,
            (Extent::Single, Extent::Count(count)) | (Extent::Count(count), Extent::Single) => {
                let count = self.value(count)?;
                let unknown = SnippetError::new(&count.at, "an array's size must be a whole number above 0")
                    .hint("write a literal such as `4`, or the name of a `const int`");
                Some(
                    count
                        .whole_constant()
                        .and_then(|known| known.try_into().ok())
                        .filter(|count| *count > 0)
                        .ok_or(unknown)?,
                )
            }
            _ => {
                return Err(
                    SnippetError::new(at, "an array cannot hold arrays").hint("use one array, or an array of vectors")
                );
            }
        };
        let incomplete =
            || SnippetError::new(at, "this array has no items").hint("write `float a[3];` or `float[](1., 2.)`");
        let count = count.filter(|count| *count > 0 && item != Ty::Void).ok_or_else(incomplete)?;
        within_size(Ty::Array(Box::new(item), count), at)
    }

    /// Makes the struct that a declaration defines, and lets the present block name it.
    pub fn define_struct(&mut self, name: &Token, declarations: &[Declaration]) -> Outcome<Ty> {
        let mut fields: Vec<(String, Ty)> = Vec::new();
        for declaration in declarations {
            if let Some(inner) = &declaration.fields {
                self.define_struct(&declaration.ty.name, inner)?;
            }
            for declarator in &declaration.names {
                let Token { text, at, .. } = &declarator.name;
                let (binding, value) = self.variable(declaration, declarator, Variable::Local(0))?;
                if value.is_some()
                    || fields.len() == limits::GLSL_FIELDS
                    || fields.iter().any(|(known, _)| known == text)
                {
                    return Err(SnippetError::new(at, format!("`{text}` cannot be added to this struct")).hint(
                        format!("give each of up to {} fields a name of its own, and no value", limits::GLSL_FIELDS),
                    ));
                }
                fields.push((text.clone(), binding.ty));
            }
        }
        refuse_type_name(name)?;
        if fields.is_empty() {
            return Err(SnippetError::new(&name.at, "this struct has no fields").hint("add one, as in `float a;`"));
        }
        let ty = within_size(Ty::record(&name.text, fields), &name.at)?;
        self.blocks.iter_mut().last().map(|block| block.types.insert(name.text.clone(), ty.clone()));
        Ok(ty)
    }

    /// One name of a declaration, and its first value if it is given one.
    pub fn variable(
        &mut self,
        declaration: &Declaration,
        declarator: &Declarator,
        variable: Variable,
    ) -> Outcome<(Binding, Option<Expr>)> {
        refuse_type_name(&declarator.name)?;
        let value = declarator.value.as_ref().map(|value| self.value(value)).transpose()?;
        let items =
            value.as_ref().and_then(|value| if let Ty::Array(_, count) = value.ty { Some(count) } else { None });
        let ty = self.resolve(&declaration.ty, Some(&declarator.extent), items)?;
        if ty == Ty::Void {
            return Err(SnippetError::new(&declaration.ty.name.at, "a variable cannot be `void`").hint(habits::DECLARE));
        }
        let value = value.map(|value| value.fit(&ty)).transpose()?;
        let fixed = value.as_ref().filter(|_| declaration.constant);
        let known = fixed.and_then(|value| value.known).filter(|_| ty.base() != crate::tree::Base::Float);
        let constant = fixed.and_then(|value| value.constant);
        Ok((
            Binding { variable, ty, is_constant: declaration.constant, known, constant },
            value.map(|value| value.expr),
        ))
    }

    /// Declares a local in the present block, and gives its number and its first value.
    pub(super) fn local(
        &mut self,
        declaration: &Declaration,
        declarator: &Declarator,
    ) -> Outcome<(usize, Option<Expr>)> {
        let Token { text: name, at, .. } = &declarator.name;
        let index = self.locals.len();
        let (binding, value) = self.variable(declaration, declarator, Variable::Local(index))?;
        if binding.ty.depth() > 0 {
            self.aggregates.push((index, at.clone(), value.as_ref().is_some_and(|value| value.op == Op::Construct)));
        }
        self.locals.push(Local::new(name, binding.ty.clone()));
        if self.blocks.last_mut().is_some_and(|block| block.variables.insert(name.clone(), binding).is_some()) {
            return Err(SnippetError::new(at, format!("`{name}` is declared twice"))
                .hint(format!("to change it, leave the type out: `{name} = …;`")));
        }
        Ok((index, value))
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Outcome<Vec<Statement>> {
        if let Some(fields) = &declaration.fields {
            self.define_struct(&declaration.ty.name, fields)?;
        }
        let declare =
            |declarator| self.local(declaration, declarator).map(|(local, value)| Statement::Declare(local, value));
        declaration.names.iter().map(declare).collect()
    }

    /// Holds the arrays and structs that are not tables to their limit. A thread has little room for them.
    pub(super) fn count_aggregates(&mut self) -> Outcome<()> {
        let mut cells = 0;
        for (local, at, is_table) in std::mem::take(&mut self.aggregates) {
            if !is_table || self.locals[local].is_written {
                cells += self.locals[local].ty.cells();
                within_room(cells, &at)?;
                self.spend(self.locals[local].ty.cells(), &at)?;
            }
        }
        Ok(())
    }
}

pub fn within_room(cells: usize, at: &At) -> Outcome<()> {
    if cells <= limits::SNIPPET_ARRAY_NUMBERS {
        return Ok(());
    }
    let message = format!("the arrays here that can change hold more than {} numbers", limits::SNIPPET_ARRAY_NUMBERS);
    Err(SnippetError::new(at, message).hint("use smaller arrays, or a formula"))
}

fn refuse_type_name(Token { text, at, .. }: &Token) -> Outcome<()> {
    match Ty::named(text) {
        Some(_) => Err(SnippetError::new(at, format!("`{text}` is the name of a type")).hint("choose another name")),
        None => Ok(()),
    }
}
