//! Checks whole bodies, of snippets and of a file's functions, and what they return.

use std::ops::Range;

use super::Checker;
use super::statement::{ROUNDS, ends_with};
use super::value::Value;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::library::Signature;
use crate::shader::snippet::read::{Action, Expression, Form, Function, Passing, Statement};
use crate::shader::snippet::ty::{BOOL, Base, FLOAT, Ty, floats};
use crate::shader::snippet::{Gives, Type};

/// The code of a snippet.
pub struct Body {
    pub glsl: String,
    pub result: Ty,
}

impl Body {
    /// The statement that gives a call of the snippet its whole budget of loop rounds.
    pub fn fresh_rounds() -> String {
        format!("{ROUNDS} = 0;\n")
    }
}

impl Gives {
    fn ty(self) -> Ty {
        match self {
            Self::Number => FLOAT,
            Self::Pair => floats(2),
            Self::Vector => floats(3),
            Self::Color | Self::Any => floats(4),
            Self::Flag => BOOL,
            Self::Nothing => Ty::Void,
        }
    }
}

impl Checker<'_> {
    pub(super) fn is_update(&self) -> bool {
        self.scope.is_some_and(|scope| scope.gives == Gives::Nothing)
    }

    pub fn snippet(&mut self, gives: Gives, statements: &[Statement]) -> Outcome<Body> {
        self.result = gives.ty();
        let Some(last) = statements.last() else {
            let example = if self.is_update() { "=velocity.y -= 9.8 * dt;" } else { "=1. - p" };
            return Err(SnippetError::new(&(0..0), "this snippet is empty")
                .hint(format!("write GLSL after the `=`, as in `{example}`")));
        };
        let glsl = match (statements.len(), &last.action) {
            (1, Action::Evaluate(only))
                if !self.is_update() && only.len() == 1 && !matches!(only[0].form, Form::Assign(..)) =>
            {
                self.give(only.first(), &last.at)?
            }
            _ => self.body(statements, &last.at, "this snippet")?,
        };
        Ok(Body { glsl, result: self.result.clone() })
    }

    /// The definition of a file's function.
    pub fn function(&mut self, function: &Function, signature: &Signature) -> Outcome<String> {
        self.result = signature.result.clone();
        let mut bindings = Vec::new();
        for (passing, declaration) in &function.parameters {
            bindings.push((passing, self.local(declaration, &declaration.names[0])?.0));
        }
        let body = self.body(&function.body, &function.name.at, &format!("`{}`", function.name.text))?;
        let parameter = |(passing, binding): &(&Passing, super::Binding)| {
            // naga copies each parameter that is not `const` into a variable.
            let qualifier = match passing {
                Passing::Out => "inout",
                Passing::In if self.assigned.contains(&binding.glsl) => "in",
                Passing::In => "const",
            };
            format!("{qualifier} {} {}", binding.ty.glsl(), binding.glsl)
        };
        let parameters: Vec<_> = bindings.iter().map(parameter).collect();
        Ok(format!("{} {}({}) {{\n{body}}}\n", self.result.glsl(), signature.glsl, parameters.join(", ")))
    }

    fn body(&mut self, statements: &[Statement], at: &Range<usize>, what: &str) -> Outcome<String> {
        let glsl = self.statements(statements)?;
        if self.result == Ty::Void || matches!(statements.last(), Some(Statement { action: Action::Return(_), .. })) {
            Ok(glsl)
        } else if ends_with(statements, &|_| false) {
            // A loop that reaches its cap ends here.
            Ok(format!("{glsl}{} own_nothing;\nreturn own_nothing;\n", self.result.glsl()))
        } else {
            Err(SnippetError::new(
                at,
                format!(
                    "{what} can end without giving {}",
                    if self.scope.is_some() { "a value".into() } else { self.result.described() }
                ),
            )
            .hint("end it with `return …;`"))
        }
    }

    /// A `return` statement.
    pub(super) fn give(&mut self, value: Option<&Expression>, at: &Range<usize>) -> Outcome<String> {
        let value = match (value, self.result == Ty::Void) {
            (None, true) => return Ok("return;\n".into()),
            (None, false) => return Err(SnippetError::new(at, "this `return` has no value").hint("write `return …;`")),
            (Some(value), true) => {
                let (what, hint) = match self.scope {
                    Some(_) => ("an `update`", "assign instead, as in `velocity.y -= 9.8 * dt;`"),
                    None => ("a `void` function", "write `return;`, or put the value's type in place of `void`"),
                };
                return Err(SnippetError::new(&value.at, format!("{what} returns no value")).hint(hint));
            }
            (Some(value), false) => self.value(value)?,
        };
        let glsl = match self.scope {
            Some(scope) => self.widen(value, scope.gives)?,
            None => value.fit(&self.result)?.glsl,
        };
        Ok(format!("return {glsl};\n"))
    }

    fn widen(&mut self, value: Value, gives: Gives) -> Outcome<String> {
        let value = if value.ty.numeric().is_some() { value.cast(Base::Float) } else { value };
        let own = [Type::Float, Type::Vec2, Type::Vec3, Type::Vec4, Type::Bool]
            .into_iter()
            .find(|ty| Ty::from(*ty) == value.ty);
        self.uses.ty = self.uses.ty.or(own);
        Ok(match (gives, own) {
            (Gives::Color, Some(Type::Float | Type::Vec3)) => format!("vec4({}, 1.0)", value.spread(3).glsl),
            (Gives::Color, Some(Type::Vec2 | Type::Bool) | None) => {
                return Err(value
                    .refuse("a colour")
                    .hint("write `vec3(r, g, b)`, `vec4(r, g, b, a)` or `hsv(h, s, v)`"));
            }
            (Gives::Any, _) => {
                let first =
                    self.uses.ty.ok_or_else(|| value.refuse("a number or a vector").hint("use one of its parts"))?;
                let value = value.fit(&first.into())?.cast(Base::Float);
                format!("vec4({}{})", value.glsl, ", 0.0".repeat(4 - value.ty.cells()))
            }
            _ => value.fit(&self.result)?.glsl,
        })
    }
}
