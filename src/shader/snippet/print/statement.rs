//! Prints statements, and caps loops.

use super::Printer;
use crate::limits;
use crate::tree::{Expr, Loop, Statement, always_jumps};

type Cases = [(Option<i64>, Vec<Statement>)];

impl Printer<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
            if matches!(statement, Statement::Return(_) | Statement::Break | Statement::Continue) {
                return;
            }
        }
    }

    fn inner(&mut self, statements: &[Statement]) -> String {
        self.nested(|printer| printer.statements(statements)).0
    }

    pub(super) fn branches(&mut self, condition: &str, yes: &str, no: &str) {
        self.block(format_args!("if {condition} "), yes);
        if !no.is_empty() {
            self.block("else ", no);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Declare(index, value) => {
                let local = &self.function.locals[*index];
                let slot = self.declare(local, self.local_name(*index), value.as_ref(), local.is_shared);
                self.frame.slots.insert(*index, slot);
            }
            Statement::Evaluate(expr) => _ = self.expression(expr),
            Statement::Block(statements) => {
                let code = self.inner(statements);
                self.block("", &code);
            }
            Statement::If(condition, yes, no) => {
                let (condition, yes, no) = (self.expression(condition), self.inner(yes), self.inner(no));
                self.branches(&condition, &yes, &no);
            }
            Statement::Loop(repetition) => {
                let (code, ()) = self.nested(|printer| printer.round(repetition));
                self.block("loop ", &code);
            }
            Statement::Switch(subject, cases) => self.switch(subject, cases),
            Statement::Return(value) => {
                let value = value.as_ref().map(|value| self.expression(value)).unwrap_or_default();
                self.line(format_args!("return {value};"));
            }
            Statement::Break => self.line("break;"),
            Statement::Continue => self.line("continue;"),
        }
    }

    fn round(&mut self, Loop { condition, step, body, tests_last, is_capped }: &Loop) {
        self.uses.has_loops = true;
        if let Some(condition) = condition.as_ref().filter(|_| !tests_last) {
            let condition = self.expression(condition);
            self.line(format_args!("if !{condition} {{ break; }}"));
        }
        if *is_capped {
            let (name, cap) = (self.name, limits::SNIPPET_LOOP_ROUNDS);
            self.line(format_args!("if {name}_rounds >= {cap} {{ loop_capped = true; break; }}"));
            self.line(format_args!("{name}_rounds += 1;"));
        }
        let body = self.inner(body);
        self.block("", &body);
        let (continuing, ()) = self.nested(|printer| {
            step.iter().for_each(|step| _ = printer.expression(step));
            if let Some(condition) = condition.as_ref().filter(|_| *tests_last) {
                let condition = printer.expression(condition);
                printer.line(format_args!("break if !{condition};"));
            }
        });
        self.block("continuing ", &continuing);
    }

    /// WGSL has no case that runs on. Where one does, the switch only finds the first body to run.
    fn switch(&mut self, subject: &Expr, cases: &Cases) {
        let subject = self.expression(subject);
        let groups: Vec<&Cases> = cases.split_inclusive(|(_, body)| !body.is_empty()).collect();
        let body = |group: &'_ Cases| always_jumps(&group[group.len() - 1].1);
        let runs_on = !groups.iter().rev().skip(1).all(|group| body(group));
        let first = runs_on.then(|| self.variable(&format!("{}i", groups.len())));
        let (code, ()) = self.nested(|printer| {
            for (index, group) in groups.iter().enumerate() {
                let label =
                    |(label, _): &(Option<i64>, _)| label.map_or("default".into(), |label| format!("i32({label})"));
                let code = match &first {
                    Some(first) => printer.nested(|printer| printer.line(format_args!("{first} = {index};"))).0,
                    None => printer.inner(&group[group.len() - 1].1),
                };
                printer.block(format_args!("case {} ", Vec::from_iter(group.iter().map(label)).join(", ")), &code);
            }
            if cases.iter().all(|(label, _)| label.is_some()) {
                printer.line("default {}");
            }
        });
        self.block(format_args!("switch {subject} "), &code);
        let Some(first) = first else { return };
        let (code, ()) = self.nested(|printer| {
            for (index, group) in groups.iter().enumerate() {
                let code = printer.inner(&group[group.len() - 1].1);
                printer.block(format_args!("if {first} <= {index} "), &code);
            }
        });
        self.line(format_args!("switch {first} {{ case {} {{}}", groups.len()));
        self.block("default ", &code);
        self.line("}");
    }
}
