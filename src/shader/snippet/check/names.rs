//! Finds what a name means: a local, a variable of the scope, a file's variable, or a constant.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use super::value::Value;
use super::{Binding, Checker, builtin};
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::read::{Expression, Form};
use crate::shader::snippet::ty::Ty;
use crate::shader::snippet::{Access, Type, Variable, habits, marks};

const CONSTANTS: [(&str, f32); 2] = [("PI", PI), ("TAU", TAU)];

enum Meaning<'a> {
    Local(Binding),
    Variable(usize, &'a Variable),
    Global(usize, &'a Binding),
    Constant(f32),
}

impl<'a> Checker<'a> {
    fn variables(&self) -> &'a [Variable] {
        self.scope.map_or(&[], |scope| scope.variables)
    }

    fn meaning(&self, name: &str) -> Option<Meaning<'a>> {
        let variable = |available: bool| {
            let fits = |variable: &Variable| variable.name == name && variable.is_available() == available;
            self.variables().iter().position(fits).map(|index| Meaning::Variable(index, &self.variables()[index]))
        };
        (self.blocks.iter().rev().find_map(|block| block.get(name)).cloned().map(Meaning::Local))
            .or_else(|| variable(true))
            .or_else(|| self.library.global(name).map(|(item, binding)| Meaning::Global(item, binding)))
            .or_else(|| CONSTANTS.iter().find(|(known, _)| *known == name).map(|(_, value)| Meaning::Constant(*value)))
            .or_else(|| variable(false))
    }

    /// The whole name of a variable such as `event.position`, if the expression spells one.
    pub(super) fn dotted_name(&self, expression: &Expression) -> Option<String> {
        let Form::Field(owner, field) = &expression.form else { return None };
        let Form::Name(owner) = &owner.form else { return None };
        let dotted = format!("{owner}.{}", field.text);
        let is_group = match self.meaning(owner) {
            None => self
                .variables()
                .iter()
                .any(|variable| variable.name.split_once('.').is_some_and(|(group, _)| group == owner)),
            Some(Meaning::Variable(..)) => self.meaning(&dotted).is_some(),
            Some(_) => false,
        };
        is_group.then_some(dotted)
    }

    pub(super) fn name(&mut self, name: &str, at: &Range<usize>) -> Outcome<Value> {
        match self.meaning(name).ok_or_else(|| self.unknown_name(name, at))? {
            Meaning::Local(binding) => Ok(binding.value(at)),
            Meaning::Global(item, binding) => {
                self.needs.items.extend(binding.known.is_none().then(|| (item, at.clone())));
                Ok(binding.value(at))
            }
            Meaning::Constant(value) => {
                self.lift(1, at).map(|()| Value::new(marks::number(value), Type::Float.into(), at))
            }
            Meaning::Variable(index, variable) => {
                let ty = Ty::from(variable.ty);
                let glsl = match variable.access {
                    Access::Unavailable(reason) => {
                        return Err(SnippetError::new(at, format!("`{name}` is not available here")).hint(reason));
                    }
                    Access::Read(_) | Access::Write(_) => marks::variable(index),
                    Access::Number(components) => {
                        self.lift(ty.cells(), at)?;
                        let numbers = components.to_array().map(marks::number)[..ty.cells()].join(", ");
                        match variable.ty {
                            Type::Float => numbers,
                            Type::Bool => format!("({numbers} != 0.0)"),
                            _ => format!("{ty}({numbers})"),
                        }
                    }
                };
                self.uses.variables.entry(index).or_default();
                Ok(Value::new(glsl, ty, at))
            }
        }
    }

    /// Checks that a value can be stored in the target, whose names are known to exist.
    pub(super) fn assign(&mut self, target: &Expression) -> Outcome<()> {
        let dotted = self.dotted_name(target);
        let name = match (&dotted, &target.form) {
            (Some(name), _) | (_, Form::Name(name)) => name,
            (_, Form::Brackets(_) | Form::Field(..) | Form::Index(_)) => return self.assign(&target.form.parts()[0]),
            _ => {
                return Err(
                    SnippetError::new(&target.at, "only a variable can be assigned").hint("to compare, write `==`")
                );
            }
        };
        match self.meaning(name) {
            Some(Meaning::Local(binding)) if !binding.constant => drop(self.assigned.insert(binding.glsl)),
            Some(Meaning::Global(_, binding)) if !binding.constant => {}
            Some(Meaning::Variable(index, Variable { access: Access::Write(_), .. })) => {
                self.uses.variables.insert(index, true);
            }
            Some(Meaning::Variable(_, variable)) => {
                let writable = self.variables().iter().filter(|variable| matches!(variable.access, Access::Write(_)));
                let writable: Vec<_> = writable.map(|variable| format!("`{}`", variable.name)).collect();
                return Err(SnippetError::new(&target.at, format!("`{name}` is read-only here"))
                    .hint(format!(
                        "copy it first, as in `{} copy = {name};`; to compare, write `==`",
                        Ty::from(variable.ty)
                    ))
                    .hint_if(
                        (!writable.is_empty()).then(|| format!("this snippet may assign {}", writable.join(", "))),
                    ));
            }
            _ => {
                return Err(SnippetError::new(&target.at, format!("`{name}` is a constant"))
                    .hint("declare a variable without `const`, and assign that"));
            }
        }
        Ok(())
    }

    pub(super) fn is_value(&self, name: &str) -> bool {
        self.meaning(name).is_some()
    }

    fn unknown_name(&self, name: &str, at: &Range<usize>) -> SnippetError {
        if builtin::names().chain(self.library.function_names()).any(|function| function == name) {
            return SnippetError::new(at, format!("`{name}` is a function"))
                .hint(format!("call it with brackets: `{name}(…)`"));
        }
        let mut known: Vec<&str> = self.blocks.iter().flat_map(|block| block.keys()).map(String::as_str).collect();
        known.extend(self.library.value_names());
        known.sort_unstable();
        let available = self.variables().iter().filter(|variable| variable.is_available());
        let is_listed = |variable: &&Variable| {
            !matches!(variable.access, Access::Number(_)) && variable.name.contains('.') == name.contains('.')
        };
        let listed: Vec<&str> = available.clone().filter(is_listed).map(|variable| variable.name.as_str()).collect();
        let error = SnippetError::new(at, format!("unknown name `{name}`"));
        if self.scope.is_none() && habits::is_among(name, "p t age life id position velocity dt uv normal color") {
            return error.hint("a file cannot see a snippet's variables: pass it as an argument");
        }
        error
            .hint(format!("declare it first, as in `float {name} = 1.;`"))
            .hint_if(
                (!listed.is_empty())
                    .then(|| format!("this snippet knows `{}`, and each `param` of the script", listed.join("`, `"))),
            )
            .suggest(
                name,
                CONSTANTS
                    .iter()
                    .map(|(name, _)| *name)
                    .chain(known)
                    .chain(available.map(|variable| variable.name.as_str())),
            )
            .hint_if(habits::word(name))
    }
}
