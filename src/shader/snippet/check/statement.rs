//! Checks statements.

use std::collections::HashSet;

use super::{Block, Checker};
use crate::limits;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::read::{Action, Case, Expression, Form, Loop, Statement};
use crate::tree::{self, BOOL, Expr, Op, Variable};

type Code = Vec<tree::Statement>;

impl Checker<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Outcome<Code> {
        let mut code = Vec::new();
        for statement in statements {
            code.append(&mut self.statement(statement)?);
        }
        Ok(code)
    }

    /// The body of an `if` or a loop.
    fn branch(&mut self, statement: &Statement) -> Outcome<Code> {
        self.scoped(|checker| match &statement.action {
            Action::Block(statements) => checker.statements(statements),
            _ => checker.statement(statement),
        })
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<Code> {
        let at = &statement.at;
        self.spend(1, at)?;
        Ok(vec![match &statement.action {
            Action::Declare(declaration) => return self.declaration(declaration),
            Action::Define(header, _) => return self.declare_function(header).map(|()| Vec::new()),
            Action::Evaluate(expression) => tree::Statement::Evaluate(self.effect(expression)?),
            Action::Block(_) => tree::Statement::Block(self.branch(statement)?),
            Action::If(condition, yes, no) => {
                let (condition, yes) = (self.condition(condition)?, self.branch(yes)?);
                tree::Statement::If(
                    condition,
                    yes,
                    no.as_ref().map(|no| self.branch(no)).transpose()?.unwrap_or_default(),
                )
            }
            Action::Loop(_) | Action::Switch(..) if self.breakable.len() == limits::SNIPPET_LOOP_NESTING => {
                let message = format!("loops and switches are nested more than {} deep", limits::SNIPPET_LOOP_NESTING);
                return Err(SnippetError::new(at, message).hint("join some of them into one"));
            }
            Action::Loop(repetition) => return self.scoped(|checker| checker.repetition(repetition)),
            Action::Switch(subject, cases) => return self.scoped(|checker| checker.switch(subject, cases)),
            Action::Return(value) => self.give(value.as_ref(), at)?,
            Action::Break if !self.breakable.is_empty() => tree::Statement::Break,
            Action::Continue if self.breakable.contains(&true) => tree::Statement::Continue,
            Action::Break | Action::Continue => {
                return Err(SnippetError::new(at, "this is not inside a loop").hint("to stop early, write `return`"));
            }
        }])
    }

    /// An expression whose value is thrown away. In a snippet it must change something.
    fn effect(&mut self, expression: &Expression) -> Outcome<Expr> {
        let value = self.expression(expression)?;
        if !value.expr.has_effects && !expression.at.is_in_file() {
            return Err(SnippetError::new(&expression.at, "this value is not used")
                .hint("write `return` before it, or assign it to a variable")
                .hint_if(self.is_update().then_some("assign it, as in `velocity.y -= 9.8 * dt;`")));
        }
        Ok(value.expr)
    }

    fn repetition(&mut self, repetition: &Loop) -> Outcome<Code> {
        let mut code = repetition.start.as_ref().map(|start| self.statement(start)).transpose()?.unwrap_or_default();
        let mut body =
            repetition.declared.as_ref().map(|declared| self.declaration(declared)).transpose()?.unwrap_or_default();
        if let Some(name) = repetition.declared.as_ref().and_then(|declared| declared.names.last()) {
            let goes_on = self.name(&name.name.text, &name.name.at)?.fit(&BOOL)?.expr;
            body.push(tree::Statement::If(goes_on, Vec::new(), vec![tree::Statement::Break]));
        }
        let condition = repetition.condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
        let step = repetition.step.as_ref().map(|step| self.effect(step)).transpose()?;
        self.breakable.push(true);
        let inner = self.branch(&repetition.body)?;
        self.breakable.pop();
        code.extend(self.hoist(&mut body));
        body.extend(inner);
        let tests_last = repetition.tests_last;
        code.push(tree::Statement::Loop(tree::Loop { condition, step, body, tests_last, is_capped: true }));
        Ok(code)
    }

    /// Takes the declarations out of some code, for what comes after it to see, and leaves assignments in their place.
    fn hoist(&mut self, code: &mut Code) -> Code {
        let mut declarations = Vec::new();
        for statement in code {
            let tree::Statement::Declare(local, value) = statement else { continue };
            declarations.push(tree::Statement::Declare(*local, None));
            self.locals[*local].is_written = true;
            let ty = &self.locals[*local].ty;
            let value = value.take().unwrap_or_else(|| Op::Construct.of(ty.clone(), []));
            let target = Op::Variable(Variable::Local(*local)).of(ty.clone(), []);
            *statement = tree::Statement::Evaluate(Op::Assign(None).of(ty.clone(), [target, value]));
        }
        declarations
    }

    fn switch(&mut self, subject: &Expression, cases: &[Case]) -> Outcome<Code> {
        let subject = self.ordinal(subject)?.expr;
        let (mut code, mut checked, mut labels) = (Vec::new(), Vec::new(), HashSet::new());
        self.breakable.push(false);
        for (index, case) in cases.iter().enumerate() {
            let label = case.label.as_ref().map(|label| self.ordinal(label)).transpose()?;
            let unknown = || SnippetError::new(&case.at, "a case needs a whole number").hint("write `case 1:`");
            let label = label.map(|label| label.whole_constant().ok_or_else(unknown)).transpose()?;
            if !labels.insert(label) {
                return Err(
                    SnippetError::new(&case.at, "this case is given twice").hint("remove one, or change its number")
                );
            }
            // A case sees the variables of those before it, and may declare their names again.
            if !case.body.is_empty() {
                self.blocks.push(Block::default());
            }
            let mut body = self.statements(&case.body)?;
            if index + 1 < cases.len() {
                code.extend(self.hoist(&mut body));
            }
            self.blocks.pop_if(|block| !case.body.is_empty() && block.variables.is_empty() && block.types.is_empty());
            checked.push((label, body));
        }
        self.breakable.pop();
        code.push(tree::Statement::Switch(subject, checked));
        Ok(code)
    }
}

/// Whether every way through the statements meets a `return`.
pub fn always_returns(statements: &[Statement]) -> bool {
    let alone = |statement: &Statement| always_returns(std::slice::from_ref(statement));
    statements.iter().any(|statement| match &statement.action {
        Action::Return(_) => true,
        Action::Block(inner) => always_returns(inner),
        Action::If(_, yes, Some(no)) => alone(yes) && alone(no),
        Action::Switch(_, cases) => {
            cases.iter().any(|case| case.label.is_none())
                && cases.last().is_some_and(|case| always_returns(&case.body))
                && !cases.iter().any(|case| breaks(&case.body))
        }
        Action::Loop(repetition) => {
            let is_endless = repetition.declared.is_none()
                && repetition.condition.as_ref().is_none_or(|condition| matches!(condition.form, Form::Flag(true)));
            is_endless && !breaks(std::slice::from_ref(&repetition.body))
        }
        _ => false,
    })
}

/// Whether a `break` leaves the loop or switch that holds the statements.
fn breaks(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match &statement.action {
        Action::Break => true,
        Action::Block(inner) => breaks(inner),
        Action::If(_, yes, no) => {
            [Some(yes), no.as_ref()].into_iter().flatten().any(|branch| breaks(std::slice::from_ref(branch)))
        }
        _ => false,
    })
}
