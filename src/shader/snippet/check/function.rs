//! Checks whole bodies, of snippets and of functions, and what they return.

use std::fmt;
use std::sync::Arc;

use super::statement::always_returns;
use super::value::Value;
use super::{Checker, Needs};
use crate::limits;
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::read::{Action, Expression, Form, Header, Statement};
use crate::shader::snippet::{Gives, Type};
use crate::tree::{self, Base, Expr, FLOAT, Function, Op, Passing, Ty, Variable, floats};

#[derive(Clone, Debug)]
pub struct Signature {
    pub item: usize,
    pub parameters: Vec<(Passing, Ty)>,
    pub result: Ty,
}

impl Signature {
    pub fn takes_the_same(&self, other: &Self) -> bool {
        self.parameters.iter().map(|(_, ty)| ty).eq(other.parameters.iter().map(|(_, ty)| ty))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.parameters.iter().map(|(_, ty)| ty.to_string()).collect::<Vec<_>>().join(", "))
    }
}

/// A function whose body has been checked.
#[derive(Clone, Debug)]
pub struct Checked {
    pub function: Arc<Function>,
    pub needs: Needs,
}

pub struct CheckedSnippet {
    pub entry: Function,
    pub needs: Needs,
    /// The type of its first result, before that widened.
    pub given: Option<Type>,
    /// Its own functions, whose items follow the library's. An error counts only if the function is called.
    pub functions: Vec<Outcome<Checked>>,
}

impl Checker<'_> {
    pub(super) fn is_update(&self) -> bool {
        self.is_entry && self.result == Ty::Void
    }

    pub fn signature(&mut self, header: &Header, item: usize) -> Outcome<Signature> {
        let mut parameters = Vec::new();
        for (passing, declaration) in &header.parameters {
            let ty = self.resolve(&declaration.ty, Some(&declaration.names[0].extent), None)?;
            parameters.push((*passing, ty));
        }
        if parameters.len() > limits::GLSL_PARAMETERS {
            let message = format!("a function has at most {} parameters", limits::GLSL_PARAMETERS);
            return Err(SnippetError::new(&header.name.at, message).hint("put some into a struct"));
        }
        Ok(Signature { item, parameters, result: self.resolve(&header.result, None, None)? })
    }

    /// Lets the snippet call one of its own functions, if it cannot yet.
    pub(super) fn declare_function(&mut self, header: &Header) -> Outcome<()> {
        let Some(number) = self
            .undeclared
            .iter()
            .position(|(_, at)| at.range == header.name.at.range && at.origin == header.name.at.origin)
        else {
            return Ok(());
        };
        let signature = self.signature(header, self.undeclared[number].0)?;
        let name = &header.name.text;
        if self.own_functions.iter().any(|(known, other)| known == name && other.takes_the_same(&signature)) {
            return Err(SnippetError::new(&header.name.at, format!("`{name}` is already defined"))
                .hint("remove this one, or choose another name"));
        }
        self.undeclared.remove(number);
        self.own_functions.push((name.clone(), signature));
        Ok(())
    }

    pub fn snippet(mut self, gives: Gives, statements: &[Statement]) -> Outcome<CheckedSnippet> {
        (self.result, self.is_entry) = (gives.ty().map_or(Ty::Void, Ty::from), true);
        let definitions = statements.iter().filter_map(|statement| match &statement.action {
            Action::Define(header, body) => Some((header, body)),
            _ => None,
        });
        let first_item = self.library.items.len();
        self.undeclared = (first_item..).zip(definitions.clone().map(|(header, _)| header.name.at.clone())).collect();
        // They may stand in any order, unless they need a struct or a constant of the snippet's.
        definitions.clone().for_each(|(header, _)| _ = self.declare_function(header));
        let body = self.entry_body(statements)?;

        let mut outer = self.blocks[0].clone();
        for binding in outer.variables.values_mut() {
            if let Variable::Local(local) = binding.variable {
                binding.variable = Variable::Outer(local);
            }
        }
        let check = |(header, body): (&Header, &Vec<Statement>)| {
            let mut checker = Checker::new(self.library, self.file, self.setting);
            checker.own_functions.clone_from(&self.own_functions);
            checker.blocks.insert(0, outer.clone());
            checker.function(header, body)
        };
        let functions: Vec<_> = definitions.map(check).collect();
        for (local, is_written) in functions.iter().flatten().flat_map(|checked| &checked.needs.outer) {
            self.locals[*local].is_shared = true;
            self.locals[*local].is_written |= is_written;
        }
        self.count_aggregates()?;
        let Self { locals, result, needs, given, .. } = self;
        let entry = Function { name: String::new(), parameters: Vec::new(), locals, result, body };
        Ok(CheckedSnippet { entry, needs, given, functions })
    }

    /// After nothing but definitions, one expression is the result.
    fn entry_body(&mut self, statements: &[Statement]) -> Outcome<Vec<tree::Statement>> {
        let defines = |statement: &&Statement| match &statement.action {
            Action::Declare(declaration) => declaration.constant || declaration.names.is_empty(),
            action => matches!(action, Action::Define(..)),
        };
        let Some(last) = statements.iter().rposition(|statement| !matches!(statement.action, Action::Define(..)))
        else {
            let example = if self.is_update() { "=velocity.y -= 9.8 * dt;" } else { "=1. - p" };
            let (message, after) = match statements.last() {
                Some(_) => ("this snippet only defines functions", "them"),
                None => ("this snippet is empty", "the `=`"),
            };
            let at = statements.last().map(|last| last.at.clone()).unwrap_or_default();
            return Err(SnippetError::new(&at, message).hint(format!("write GLSL after {after}, as in `{example}`")));
        };
        match &statements[last].action {
            Action::Evaluate(only)
                if !self.is_update()
                    && !matches!(only.form, Form::Assign(..) | Form::Sequence(_))
                    && statements[..last].iter().all(|statement| defines(&statement)) =>
            {
                let mut body = self.statements(&statements[..last])?;
                self.statements(&statements[last + 1..])?;
                body.push(self.give(Some(only), &statements[last].at)?);
                Ok(body)
            }
            _ => {
                let body = self.statements(statements)?;
                if self.result != Ty::Void && !always_returns(statements) {
                    return Err(gives_nothing(&statements[last].at, "this snippet", "a value"));
                }
                Ok(body)
            }
        }
    }

    pub fn function(mut self, header: &Header, statements: &[Statement]) -> Outcome<Checked> {
        self.result = self.resolve(&header.result, None, None)?;
        for (_, declaration) in &header.parameters {
            self.local(declaration, &declaration.names[0])?;
        }
        let body = self.scoped(|checker| checker.statements(statements))?;
        if self.result != Ty::Void && !self.has_returned {
            return Err(gives_nothing(&header.name.at, &format!("`{}`", header.name.text), &self.result.described()));
        }
        self.count_aggregates()?;
        let parameters = header.parameters.iter().map(|(passing, _)| *passing).collect();
        let Self { locals, result, needs, .. } = self;
        Ok(Checked {
            function: Arc::new(Function { name: header.name.text.clone(), parameters, locals, result, body }),
            needs,
        })
    }

    /// A `return` statement.
    pub(super) fn give(&mut self, value: Option<&Expression>, at: &At) -> Outcome<tree::Statement> {
        self.has_returned = true;
        let value = match (value, self.result == Ty::Void) {
            (None, true) => return Ok(tree::Statement::Return(None)),
            (None, false) => return Err(SnippetError::new(at, "this `return` has no value").hint("write `return …;`")),
            (Some(value), true) => {
                let (what, hint) = match self.is_entry {
                    true => ("an `update`", "assign instead, as in `velocity.y -= 9.8 * dt;`"),
                    false => ("a `void` function", "write `return;`, or put the value's type in place of `void`"),
                };
                return Err(SnippetError::new(&value.at, format!("{what} returns no value")).hint(hint));
            }
            (Some(value), false) => self.value(value)?,
        };
        let expr = match self.scope().filter(|_| self.is_entry) {
            Some(scope) => self.widen(value, scope.gives)?,
            None => value.fit(&self.result)?.expr,
        };
        Ok(tree::Statement::Return(Some(expr)))
    }

    fn widen(&mut self, value: Value, gives: Gives) -> Outcome<Expr> {
        let value = if value.ty.numeric().is_some() { value.cast(Base::Float) } else { value };
        let own = [Type::Float, Type::Vec2, Type::Vec3, Type::Vec4, Type::Bool]
            .into_iter()
            .find(|ty| Ty::from(*ty) == value.ty);
        self.given = self.given.or(own);
        let padded = |value: Value, filling: f64| {
            let padding = (value.ty.cells()..4).map(|_| Op::Literal(filling).of(FLOAT, []));
            Op::Construct.of(floats(4), Vec::from_iter([value.expr].into_iter().chain(padding)))
        };
        Ok(match (gives, own) {
            (Gives::Color, Some(Type::Float | Type::Vec3)) => padded(value.spread(3), 1.0),
            (Gives::Color, Some(Type::Vec2 | Type::Bool) | None) => {
                return Err(value
                    .refuse("a colour")
                    .hint("write `vec3(r, g, b)`, `vec4(r, g, b, a)` or `hsv(h, s, v)`"));
            }
            (Gives::Any, _) => {
                let first =
                    self.given.ok_or_else(|| value.refuse("a number or a vector").hint("use one of its parts"))?;
                padded(value.fit(&first.into())?.cast(Base::Float), 0.0)
            }
            _ => value.fit(&self.result)?.expr,
        })
    }
}

fn gives_nothing(at: &At, what: &str, result: &str) -> SnippetError {
    SnippetError::new(at, format!("{what} can end without giving {result}")).hint("end it with `return …;`")
}
