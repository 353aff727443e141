//! Finds what a name means: a local, a variable of the scope, a file's variable, or a constant.

use std::f64::consts::{PI, TAU};

use super::value::Value;
use super::{Binding, Checker, builtin};
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::read::{Expression, Form};
use crate::shader::snippet::{Access, Variable, habits};
use crate::tree::{self, FLOAT, Op, Ty};

const CONSTANTS: [(&str, f64); 2] = [("PI", PI), ("TAU", TAU)];

enum Meaning<'a> {
    Declared(Outcome<Binding>),
    Variable(&'a Variable),
    Constant(f64),
    Time,
}

impl<'a> Checker<'a> {
    fn variables(&self) -> &'a [Variable] {
        self.scope().map_or(&[], |scope| scope.variables)
    }

    fn meaning(&self, name: &str, at: &At) -> Option<Meaning<'a>> {
        let variable = self.variables().iter().find(|variable| variable.name == name);
        let local = self.blocks.iter().rev().find_map(|block| block.variables.get(name));
        (local.map(|binding| Meaning::Declared(Ok(binding.clone()))))
            .or_else(|| variable.filter(|variable| variable.is_available() && !variable.yields).map(Meaning::Variable))
            .or_else(|| self.library.global(name, self.file, at).map(Meaning::Declared))
            .or_else(|| CONSTANTS.iter().find(|(known, _)| *known == name).map(|(_, value)| Meaning::Constant(*value)))
            .or(variable.map(Meaning::Variable))
            // A shader toy declares these for its users.
            .or((at.is_in_file() && ["iTime", "iGlobalTime"].contains(&name)).then_some(Meaning::Time))
    }

    /// The whole name of a variable such as `event.position`, if the expression spells one.
    pub(super) fn dotted_name(&self, expression: &Expression) -> Option<String> {
        let Form::Field(owner, field) = &expression.form else { return None };
        let Form::Name(owner) = &owner.form else { return None };
        let dotted = format!("{owner}.{}", field.text);
        let is_group = match self.meaning(owner, &expression.at) {
            None => self
                .variables()
                .iter()
                .any(|variable| variable.name.split_once('.').is_some_and(|(group, _)| group == owner)),
            Some(Meaning::Variable(..)) => self.meaning(&dotted, &expression.at).is_some(),
            Some(_) => false,
        };
        is_group.then_some(dotted)
    }

    pub(super) fn name(&mut self, name: &str, at: &At) -> Outcome<Value> {
        Ok(match self.meaning(name, at).ok_or_else(|| self.unknown_name(name, at))? {
            Meaning::Declared(binding) => {
                let binding = binding?;
                match binding.variable {
                    _ if binding.known.is_some() => {}
                    tree::Variable::Global(item) => self.needs.items.push((item, at.clone())),
                    tree::Variable::Outer(local) => _ = self.needs.outer.entry(local).or_default(),
                    _ => {}
                }
                binding.value(at)
            }
            Meaning::Constant(value) => Value::number(value, at),
            Meaning::Time => Value::of(Op::Variable(tree::Variable::Input(tree::TIME.into())), FLOAT, [], at),
            Meaning::Variable(Variable { access: Access::Unavailable(reason), .. }) => {
                return Err(SnippetError::new(at, format!("`{name}` is not available here")).hint(*reason));
            }
            Meaning::Variable(variable) => Value::new(variable.read(), at),
        })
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
        match self.meaning(name, &target.at) {
            Some(Meaning::Declared(Ok(binding))) if !binding.is_constant => match binding.variable {
                tree::Variable::Local(local) => self.locals[local].is_written = true,
                tree::Variable::Outer(local) => _ = self.needs.outer.insert(local, true),
                tree::Variable::Global(item) => _ = self.needs.written.insert(item),
                tree::Variable::Input(_) => {}
            },
            Some(Meaning::Variable(Variable { access: Access::Write(_), .. })) => {}
            Some(Meaning::Variable(variable)) => {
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

    pub(super) fn is_value(&self, name: &str, at: &At) -> bool {
        self.meaning(name, at).is_some()
    }

    fn unknown_name(&self, name: &str, at: &At) -> SnippetError {
        if self.library.macros.names().any(|known| known == name) {
            return SnippetError::new(at, format!("the macro `{name}` is not replaced here"))
                .hint("give it its arguments in brackets; a macro cannot use itself, even through others");
        }
        if builtin::names().chain(self.function_names()).any(|function| function == name) {
            return SnippetError::new(at, format!("`{name}` is a function"))
                .hint(format!("call it with brackets: `{name}(…)`"));
        }
        let mut known: Vec<&str> =
            self.blocks.iter().flat_map(|block| block.variables.keys()).map(String::as_str).collect();
        known.extend(self.library.value_names());
        known.sort_unstable();
        let available =
            self.variables().iter().filter(|variable| variable.is_available() && variable.name != tree::TIME);
        let is_listed = |variable: &&Variable| {
            !matches!(variable.access, Access::Number(_)) && variable.name.contains('.') == name.contains('.')
        };
        let listed: Vec<&str> = available.clone().filter(is_listed).map(|variable| variable.name.as_str()).collect();
        let error = SnippetError::new(at, format!("unknown name `{name}`"));
        if self.setting.is_none() && habits::is_among(name, "p t age life id position velocity dt uv normal color") {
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
