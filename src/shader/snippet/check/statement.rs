//! Checks statements, and caps loops.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::limits;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::marks;
use crate::shader::snippet::read::{Action, Case, Expression, Form, Loop, Statement};

/// Rounds spent by the call of the snippet that is under way.
pub const ROUNDS: &str = "own_rounds";

impl Checker<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Outcome<String> {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    fn scoped(&mut self, check: impl FnOnce(&mut Self) -> Outcome<String>) -> Outcome<String> {
        self.blocks.push(HashMap::new());
        let glsl = check(self)?;
        self.blocks.pop();
        Ok(format!("{{\n{glsl}}}\n"))
    }

    /// The body of an `if` or a loop, in one pair of braces.
    fn branch(&mut self, statement: &Statement) -> Outcome<String> {
        match &statement.action {
            Action::Block(_) => self.statement(statement),
            _ => self.scoped(|checker| checker.statement(statement)),
        }
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<String> {
        let at = &statement.at;
        self.spend(1, at)?;
        Ok(match &statement.action {
            Action::Declare(declaration) => self.declaration(declaration)?,
            Action::Evaluate(expressions) => format!("{};\n", self.effects(expressions)?),
            Action::Block(statements) => self.scoped(|checker| checker.statements(statements))?,
            Action::If(condition, yes, no) => {
                let (condition, yes) = (self.condition(condition)?, self.branch(yes)?);
                let no = no.as_ref().map(|no| self.branch(no)).transpose()?;
                format!("if ({condition}) {yes}{}", no.map(|no| format!("else {no}")).unwrap_or_default())
            }
            Action::Loop(_) | Action::Switch(..) if self.breakable.len() == limits::SNIPPET_LOOP_NESTING => {
                let message = format!("loops and switches are nested more than {} deep", limits::SNIPPET_LOOP_NESTING);
                return Err(SnippetError::new(at, message).hint("join some of them into one"));
            }
            Action::Loop(repetition) => self.scoped(|checker| checker.repetition(repetition))?,
            Action::Switch(subject, cases) => self.switch(subject, cases)?,
            Action::Return(value) => self.give(value.as_ref(), at)?,
            Action::Break if !self.breakable.is_empty() => "break;\n".into(),
            Action::Continue if self.breakable.contains(&true) => "continue;\n".into(),
            Action::Break | Action::Continue => {
                return Err(SnippetError::new(at, "this is not inside a loop").hint("to stop early, write `return`"));
            }
        })
    }

    /// Expressions whose values are thrown away, so each must change something.
    fn effects(&mut self, expressions: &[Expression]) -> Outcome<String> {
        let mut parts = Vec::new();
        for expression in expressions {
            parts.push(format!("({})", self.expression(expression)?.glsl));
            if !self.has_effect(expression) {
                return Err(SnippetError::new(&expression.at, "this value is not used")
                    .hint("write `return` before it, or assign it to a variable")
                    .hint_if(self.is_update().then_some("assign it, as in `velocity.y -= 9.8 * dt;`")));
            }
        }
        Ok(parts.join(", "))
    }

    fn has_effect(&self, expression: &Expression) -> bool {
        match &expression.form {
            Form::Assign(..) | Form::Postfix(..) => true,
            Form::Prefix(sign, _) if sign.text.len() == 2 => true,
            Form::Call(name, _) if !self.library.functions(&name.text).is_empty() => true,
            form => form.parts().iter().any(|part| self.has_effect(part)),
        }
    }

    fn repetition(&mut self, repetition: &Loop) -> Outcome<String> {
        let start = repetition.start.as_ref().map(|start| self.statement(start)).transpose()?.unwrap_or_default();
        let condition = repetition.condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
        let condition = condition.unwrap_or_else(|| "true".into());
        let steps = self.effects(&repetition.steps)?;
        self.breakable.push(true);
        let body = self.branch(&repetition.body)?;
        self.breakable.pop();

        let capped = marks::outer("loop_capped");
        self.needs.has_loops = true;
        self.needs.definitions.insert(format!("bool {capped};\nint {ROUNDS};"));
        let cap = limits::SNIPPET_LOOP_ROUNDS;
        let body = format!("{{\nif ({ROUNDS} >= {cap}) {{ {capped} = true; break; }}\n{ROUNDS} += 1;\n{body}}}\n");
        Ok(if repetition.tests_last {
            // naga's own `do` skips the test after a `continue`.
            let again = marks::own("", "again");
            format!("bool {again} = true;\nfor (; {again}; {again} = ({condition})) {body}")
        } else {
            // Without brackets, naga takes `float(i) < x` for a declaration.
            format!("{start}for (; ({condition}); {steps}) {body}")
        })
    }

    fn switch(&mut self, subject: &Expression, cases: &[Case]) -> Outcome<String> {
        let mut glsl = format!("switch ({}) {{\n", self.ordinal(subject)?.glsl);
        let mut labels = HashSet::new();
        self.breakable.push(false);
        for (index, case) in cases.iter().enumerate() {
            let label = case.label.as_ref().map(|label| self.ordinal(label)).transpose()?;
            if label.as_ref().is_some_and(|label| label.known.is_none()) {
                return Err(SnippetError::new(&case.at, "a case needs a whole number").hint("write `case 1:`"));
            }
            if !labels.insert(label.as_ref().map(|label| label.known)) {
                return Err(
                    SnippetError::new(&case.at, "this case is given twice").hint("remove one, or change its number")
                );
            }
            glsl += &label.map_or("default:\n".into(), |label| format!("case {}:\n", label.glsl));
            let is_last = index + 1 == cases.len();
            if !case.body.is_empty() || is_last {
                // naga sees that a case has ended only if the first jump at its top level is a `break`.
                glsl += &format!("if (true) {}break;\n", self.scoped(|checker| checker.statements(&case.body))?);
                if !is_last && !ends_with(&case.body, &|action| matches!(action, Action::Break | Action::Continue)) {
                    return Err(
                        SnippetError::new(&case.at, "this case runs on into the next").hint("end it with `break;`")
                    );
                }
            }
        }
        self.breakable.pop();
        Ok(glsl + "}\n")
    }
}

/// Whether every way through the statements meets a `return`, or an action that `also` accepts.
pub fn ends_with(statements: &[Statement], also: &dyn Fn(&Action) -> bool) -> bool {
    let alone = |statement: &Statement| ends_with(std::slice::from_ref(statement), also);
    statements.iter().any(|statement| match &statement.action {
        Action::Return(_) => true,
        Action::Block(inner) => ends_with(inner, also),
        Action::If(_, yes, Some(no)) => alone(yes) && alone(no),
        Action::Switch(_, cases) => {
            let returns = |case: &Case| ends_with(&case.body, &|_| false) && !breaks(&case.body);
            cases.iter().any(|case| case.label.is_none())
                && cases.last().is_some_and(returns)
                && cases.iter().all(|case| case.body.is_empty() || returns(case))
        }
        Action::Loop(repetition) => {
            let is_endless =
                repetition.condition.as_ref().is_none_or(|condition| matches!(condition.form, Form::Flag(true)));
            is_endless && !breaks(std::slice::from_ref(&repetition.body))
        }
        action => also(action),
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
