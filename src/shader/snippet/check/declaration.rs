//! Checks types and declarations.

use std::ops::Range;

use super::value::Value;
use super::{Checker, Weight};
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::read::{Declaration, Declarator, Extent, Token, TypeName};
use crate::shader::snippet::ty::{BOOL, Base, INT, Ty};
use crate::shader::snippet::{habits, marks};

/// A declared variable.
#[derive(Clone, Debug)]
pub struct Binding {
    pub glsl: String,
    pub ty: Ty,
    pub constant: bool,
    /// The value of an integer constant, which is written in place of its name.
    pub known: Option<i64>,
}

impl Binding {
    pub(super) fn value(&self, at: &Range<usize>) -> Value {
        match (self.known, self.ty.components()) {
            (Some(known), Some((base, _))) => Value::integer(known, base, at),
            _ => Value::new(self.glsl.clone(), self.ty.clone(), at),
        }
    }
}

impl Checker<'_> {
    /// The type of `float[2] a` or `float a[2]`. `items` fills an open `[]`.
    pub fn resolve(&mut self, name: &TypeName, after: Option<&Extent>, items: Option<usize>) -> Outcome<Ty> {
        let Token { text, at, .. } = &name.name;
        let item = self.library.ty(text).ok_or_else(|| {
            SnippetError::new(at, format!("unknown type `{text}`"))
                .hint(habits::DECLARE)
                .suggest(
                    text,
                    ["float", "vec3", "vec2", "vec4", "int", "uint", "bool", "mat2", "mat3", "mat4", "return"],
                )
                .hint_if(habits::word(text).or(habits::refusal(text).map(|(_, hint)| hint)))
        })?;
        let count = match (&name.extent, after.unwrap_or(&Extent::Single)) {
            (Extent::Single, Extent::Single) => return Ok(item),
            (Extent::Single, Extent::Open) | (Extent::Open, Extent::Single) => items,
            (Extent::Single, Extent::Count(count)) | (Extent::Count(count), Extent::Single) => {
                let count = self.value(count)?;
                let unknown = SnippetError::new(&count.at, "an array's size must be a whole number above 0")
                    .hint("write a literal such as `4`, or the name of a `const int`");
                Some(
                    count
                        .known
                        .and_then(|known| usize::try_from(known).ok())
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
        let ty = Ty::Array(Box::new(item), count);
        Weight::default().add(Weight { operations: 0, cells: ty.cells() }, at)?;
        Ok(ty)
    }

    /// Counts a value of this type against the limit on arrays.
    pub fn hold(&mut self, ty: &Ty, at: &Range<usize>) -> Outcome<()> {
        let cells = if matches!(ty, Ty::Array(..) | Ty::Struct(_)) { ty.cells() } else { 0 };
        self.needs.weight.add(Weight { operations: 1, cells }, at)
    }

    /// One name of a declaration, to be called `glsl`, and the code of its first value if it is given one.
    pub fn variable(
        &mut self,
        declaration: &Declaration,
        declarator: &Declarator,
        glsl: String,
    ) -> Outcome<(Binding, Option<String>)> {
        let Token { text: name, at, .. } = &declarator.name;
        if Ty::named(name).is_some() {
            return Err(SnippetError::new(at, format!("`{name}` is the name of a type")).hint("choose another name"));
        }
        let before = self.needs.weight.cells;
        let value = declarator.value.as_ref().map(|value| self.value(value)).transpose()?;
        let items =
            value.as_ref().and_then(|value| if let Ty::Array(_, count) = value.ty { Some(count) } else { None });
        let ty = self.resolve(&declaration.ty, Some(&declarator.extent), items)?;
        if ty == Ty::Void {
            return Err(SnippetError::new(&declaration.ty.name.at, "a variable cannot be `void`").hint(habits::DECLARE));
        }
        // An array that was built for this variable is counted already.
        if self.needs.weight.cells == before {
            self.hold(&ty, at)?;
        }
        let value = value.map(|value| value.fit(&ty)).transpose()?;
        let is_integer = declaration.constant && matches!(ty, INT | Ty::Components(Base::Uint, 1));
        let known = value.as_ref().and_then(|value| value.known).filter(|_| is_integer);
        Ok((Binding { glsl, ty, constant: declaration.constant, known }, value.map(|value| value.glsl)))
    }

    pub(super) fn local(
        &mut self,
        declaration: &Declaration,
        declarator: &Declarator,
    ) -> Outcome<(Binding, Option<String>)> {
        let Token { text: name, at, .. } = &declarator.name;
        let namesakes = self.namesakes.entry(name.clone()).or_default();
        *namesakes += 1;
        let glsl = marks::own(*namesakes, name);
        let (binding, value) = self.variable(declaration, declarator, glsl)?;
        if self.blocks.last_mut().is_some_and(|block| block.insert(name.clone(), binding.clone()).is_some()) {
            return Err(SnippetError::new(at, format!("`{name}` is declared twice"))
                .hint(format!("to change it, leave the type out: `{name} = …;`")));
        }
        Ok((binding, value))
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Outcome<String> {
        let mut glsl = String::new();
        for declarator in &declaration.names {
            let (binding, value) = self.local(declaration, declarator)?;
            // naga moves variables to the top of the function, so in a loop one would keep its last value.
            let zero = (binding.ty.components().is_some() && !self.breakable.is_empty())
                .then(|| if binding.ty == BOOL { "false".into() } else { format!("{}(0)", binding.ty) });
            let value = value.or(zero).map(|value| format!(" = {value}")).unwrap_or_default();
            glsl += &format!("{} {}{value};\n", binding.ty.glsl(), binding.glsl);
        }
        Ok(glsl)
    }
}
