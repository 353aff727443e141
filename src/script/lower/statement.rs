//! Lowers statements, and assignments to variables and to the particle.

use rhai::{ASTFlags, BinaryExpr, FlowControl, Stmt};

use super::expression::{Link, chain, property};
use super::kind::{Kind, Term};
use super::{Lowered, Lowerer, assignment, nothing};
use crate::limits;
use crate::tree::{Expr, Op, Statement, always_jumps};

impl<'a> Lowerer<'a> {
    /// Gives the value of the last statement.
    pub(super) fn block(&mut self, statements: &'a [Stmt]) -> Lowered<Term> {
        let (outer, mut last) = (self.frame.variables.len(), nothing(Kind::Nothing));
        for statement in statements {
            last = self.nested(statement.position(), |lowerer| lowerer.statement(statement))?;
        }
        self.frame.variables.truncate(outer);
        Ok(last)
    }

    /// The statements that a job makes, apart from those so far.
    pub(super) fn apart<T>(&mut self, job: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Vec<Statement>, T)> {
        self.frame.blocks += 1;
        if self.frame.blocks > limits::SNIPPET_NESTING {
            return Err(self.refuse("is too deeply nested"));
        }
        let outer = std::mem::take(&mut self.frame.code);
        let value = job(self)?;
        self.frame.blocks -= 1;
        Ok((std::mem::replace(&mut self.frame.code, outer), value))
    }

    fn statement(&mut self, statement: &'a Stmt) -> Lowered<Term> {
        match statement {
            Stmt::Block(block) => return self.block(block.statements()),
            Stmt::Expr(expression) => return self.expression(expression),
            Stmt::FnCall(call, _) => return self.call(call, None),
            Stmt::If(flow, _) => return self.branch(flow),
            Stmt::Noop(_) => {}
            Stmt::Var(variable, ..) => {
                let value = self.expression(&variable.1)?;
                self.declare(&variable.0.name, value);
            }
            Stmt::Assignment(parts) => {
                let operator = parts.0.get_op_assignment_info().map(|(.., operator)| operator);
                self.assign(&parts.1, operator)?;
            }
            Stmt::For(parts, _) => {
                self.count_through(&parts.0.name, parts.1.as_ref().map(|it| it.name.as_str()), &parts.2)?
            }
            Stmt::While(flow, _) => self.count_while(flow)?,
            Stmt::BreakLoop(None, flags, _) => {
                self.emit(if flags.contains(ASTFlags::BREAK) { Statement::Break } else { Statement::Continue })
            }
            Stmt::Return(value, flags, _) if !flags.contains(ASTFlags::BREAK) => {
                let value = value.as_ref().map(|value| self.expression(value)).transpose()?;
                self.give(value.unwrap_or(nothing(Kind::Nothing)))?;
            }
            Stmt::Do(..) => return Err(self.refuse(super::loops::UNBOUNDED)),
            Stmt::Switch(..) => return Err(self.refuse("uses `switch`")),
            _ => return Err(self.refuse("has a statement that the GPU cannot run")),
        }
        Ok(nothing(Kind::Nothing))
    }

    pub(super) fn condition(&mut self, expression: &'a rhai::Expr) -> Lowered<Expr> {
        let term = self.expression(expression)?;
        if term.kind == Kind::Flag {
            Ok(term.expr)
        } else {
            Err(self.refuse("has a condition that is not `true` or `false`"))
        }
    }

    fn branch(&mut self, FlowControl { expr, body, branch }: &'a FlowControl) -> Lowered<Term> {
        let condition = self.condition(expr)?;
        let mut sides =
            [self.apart(|it| it.block(body.statements()))?, self.apart(|it| it.block(branch.statements()))?];
        let mut kinds = sides.iter().filter(|(code, _)| !always_jumps(code)).map(|(_, value)| Some(value.kind.clone()));
        let first = kinds.next().flatten();
        let kind = kinds.fold(first, |a, b| a?.join(&b?)).unwrap_or(Kind::Nothing);
        let mut result = nothing(Kind::Nothing);
        if kind != Kind::Nothing {
            let zero = Op::Construct.of(self.ty(&kind), []);
            result = Term::new(kind, self.slot(zero));
            for (code, value) in sides.iter_mut().filter(|(code, _)| !always_jumps(code)) {
                code.push(assignment(result.expr.clone(), value.expr.clone()));
            }
        }
        let [(yes, _), (no, _)] = sides;
        self.emit(Statement::If(condition, yes, no));
        Ok(result)
    }

    fn assign(&mut self, BinaryExpr { lhs, rhs }: &'a BinaryExpr, operator: Option<&str>) -> Lowered<()> {
        let mut value = self.expression(rhs)?;
        let unassignable = |lowerer: &Self| lowerer.refuse("assigns something that the GPU cannot");
        let (root, links) = chain(lhs).ok_or_else(|| unassignable(self))?;
        let variable = self.variable(root).ok_or_else(|| unassignable(self))?;
        let mut path = vec![self.read(variable)];
        for link in &links {
            let owner = path[path.len() - 1].clone();
            path.push(match link {
                Link::Member(member) => {
                    self.member(owner, property(member).ok_or_else(|| unassignable(self))?, true)?
                }
                Link::Index(index) => self.item(owner, index)?,
            });
        }
        let target = path[links.len()].clone();
        if let Some(operator) = operator {
            value = self.builtin(operator, vec![target.clone(), value])?;
        }
        // What each owner on the way holds from now on.
        let mut kind =
            target.kind.join(&value.kind).ok_or_else(|| self.refuse("gives a variable a value of another kind"))?;
        for (owner, link) in path.iter().zip(&links).rev() {
            kind = match (&owner.kind, link) {
                (Kind::List(_, count), Link::Index(_)) => Kind::List(Box::new(kind), *count),
                (Kind::List(..), Link::Member(_)) => Kind::Point,
                (Kind::Map(fields), Link::Member(member)) => {
                    let field = |(key, old): &(String, Kind)| {
                        (key.clone(), if Some(key.as_str()) == property(member) { &kind } else { old }.clone())
                    };
                    Kind::Map(fields.iter().map(field).collect())
                }
                (other, _) => other.clone(),
            };
        }
        if kind != Kind::Particle {
            let variable = &mut self.frame.variables[variable];
            let local = &mut self.frame.locals[variable.local];
            (variable.kind, variable.polynomial, local.is_written) = (kind, None, true);
            if local.ty.cells() > limits::SNIPPET_ARRAY_NUMBERS / 4 {
                return Err(self.refuse("changes a long list"));
            }
        }
        self.emit(assignment(target.expr, value.expr));
        Ok(())
    }
}
