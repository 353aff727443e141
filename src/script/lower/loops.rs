//! Lowers the loops whose length has a known bound. None is ever cut short.

use rhai::{ASTFlags, ASTNode, Expr as Rhai, FlowControl, Stmt};

use super::kind::{Bounds, EXACT, Kind, Term};
use super::numbers::{literal, number};
use super::{Lowered, Lowerer};
use crate::limits;
use crate::tree::{BOOL, Expr, FLOAT, INT, Loop, Op, Statement};

pub const UNBOUNDED: &str = "has a loop whose length is not known beforehand";

/// What a `for` goes through.
enum Items {
    /// The first, and the step.
    Numbers(Term, Term),
    List(Term),
}

impl<'a> Lowerer<'a> {
    /// Reads a body again and again, until more rounds would show nothing new of the variables.
    fn rounds(&mut self, most: f64, mut body: impl FnMut(&mut Self) -> Lowered<()>) -> Lowered<Vec<Statement>> {
        let outer_times = self.times;
        self.times *= most;
        self.cost.rounds += self.times;
        if self.cost.rounds > f64::from(limits::LOWERED_LOOP_ROUNDS) || most.is_nan() {
            let too_long =
                format!("may loop more than {} times", crate::diagnostic::grouped(limits::LOWERED_LOOP_ROUNDS.into()));
            return Err(self.refuse(if most.is_finite() { too_long.as_str() } else { UNBOUNDED }));
        }
        let (cost, locals, mut done) = (self.cost, self.frame.locals.len(), 0.0);
        loop {
            let before = self.frame.variables.clone();
            let (code, ()) = self.apart(&mut body)?;
            self.frame.variables.truncate(before.len());
            let mut is_settled = true;
            for (now, before) in self.frame.variables.iter_mut().zip(&before) {
                is_settled &= now.kind == before.kind && now.polynomial.is_some() == before.polynomial.is_some();
                now.kind.widen_from(&before.kind);
            }
            done += 1.0;
            if is_settled || done >= most {
                self.times = outer_times;
                return Ok(code);
            }
            self.cost = cost;
            self.frame.locals.truncate(locals);
        }
    }

    fn repeat(&mut self, condition: Option<Expr>, step: Option<Expr>, body: Vec<Statement>) {
        self.emit(Statement::Loop(Loop { condition, step, body, tests_last: false, is_capped: false }));
    }

    pub(super) fn count_through(
        &mut self,
        name: &'a str,
        counter: Option<&'a str>,
        flow: &'a FlowControl,
    ) -> Lowered<()> {
        let (items, count) = self.items(&flow.expr)?;
        let most = count.bounds().map_or(f64::INFINITY, |bounds| bounds.high.max(0.0));
        let round = self.slot(literal(0.0));
        let body = self.rounds(most, |lowerer| {
            let round = Term::new(Kind::Number(Bounds::whole(0.0, (most - 1.0).max(0.0))), lowerer.keep(round.clone()));
            let item = match &items {
                Items::Numbers(first, step) => {
                    let way = lowerer.builtin("*", vec![step.clone(), round.clone()])?;
                    lowerer.builtin("+", vec![first.clone(), way])?
                }
                Items::List(list) => {
                    let Kind::List(item, _) = &list.kind else { return Err(lowerer.refuse(UNBOUNDED)) };
                    let index = Op::Construct.of(INT, [round.expr.clone()]);
                    Term::new(Kind::clone(item), Op::Index.of(lowerer.ty(item), [list.expr.clone(), index]))
                }
            };
            lowerer.declare(name, item);
            counter.iter().for_each(|counter| lowerer.declare(counter, round.clone()));
            lowerer.block(flow.body.statements()).map(drop)
        })?;
        let step = Op::Assign(Some("+")).of(FLOAT, [round.clone(), literal(1.0)]);
        self.repeat(Some(Op::Binary("<").of(BOOL, [round, count.expr])), Some(step), body);
        Ok(())
    }

    /// With their count.
    fn items(&mut self, expression: &'a Rhai) -> Lowered<(Items, Term)> {
        let (name, arguments) = match expression {
            Rhai::FnCall(call, _)
                if ["..", "..=", "range"].contains(&call.name.as_str()) && self.own_function(call).is_none() =>
            {
                (call.name.as_str(), self.each(&call.args)?)
            }
            _ => {
                let list = self.expression(expression)?;
                let Kind::List(_, count) = list.kind else { return Err(self.refuse(UNBOUNDED)) };
                // The body may change the variable that it came from.
                let copy = self.store(list.expr.clone());
                return Ok((Items::List(Term { expr: self.local(copy), ..list }), number(count as f64, true)));
            }
        };
        let bounds: Vec<Bounds> = arguments.iter().filter_map(Term::bounds).collect();
        let are_whole = bounds.iter().all(|bounds| bounds.is_whole && bounds.integer <= EXACT);
        let count = match (&arguments[..], &bounds[..]) {
            ([from, to], [..]) if bounds.len() == 2 && are_whole => {
                let way = self.builtin("-", vec![to.clone(), from.clone()])?;
                self.builtin("+", vec![way, number(f64::from(name == "..="), true)])?
            }
            // A float's rounding must not add a round.
            (_, [from, to, step]) if bounds.iter().all(|bounds| bounds.is_constant) && step.low != 0.0 => {
                number(((to.low - from.low) / step.low).ceil(), false)
            }
            ([from, to, step], [_, _, by]) if are_whole && !by.holds(0.0) => {
                let way = self.builtin("-", vec![to.clone(), from.clone()])?;
                let steps = self.builtin("/", vec![way, step.clone()])?;
                self.builtin("ceil", vec![steps])?
            }
            _ => return Err(self.refuse(UNBOUNDED)),
        };
        let mut first = arguments[0].clone();
        if let (2, Some(bounds)) = (arguments.len(), first.bounds()) {
            first.kind = Kind::Number(Bounds::whole(bounds.low, bounds.high));
        }
        Ok((Items::Numbers(first, arguments.get(2).cloned().unwrap_or(number(1.0, true))), count))
    }

    /// `while i < n { …; i += 1; }`, or the like, where nothing else changes the counter or skips its step.
    pub(super) fn count_while(&mut self, flow: &'a FlowControl) -> Lowered<()> {
        let test = if let Rhai::And(parts, _) = &flow.expr { &parts[0] } else { &flow.expr };
        let Rhai::FnCall(comparison, _) = test else { return Err(self.refuse(UNBOUNDED)) };
        let ([counter, end], "<" | "<=" | ">" | ">=") = (&comparison.args[..], comparison.name.as_str()) else {
            return Err(self.refuse(UNBOUNDED));
        };
        let (rises, is_strict) = (comparison.name.starts_with('<'), comparison.name.len() == 1);
        let variable = self.variable(counter).ok_or_else(|| self.refuse(UNBOUNDED))?;
        let whole = |term: Term| term.bounds().filter(|bounds| bounds.is_integer());
        let bounds_of = |lowerer: &mut Self, expression| {
            lowerer.apart(|it| it.expression(expression)).map(|(_, term)| term.bounds())
        };
        let stride = only_step(flow.body.statements(), self.frame.variables[variable].name, rises);
        let (Some(start), Some(end_before), Some(stride)) = (whole(self.read(variable)), bounds_of(self, end)?, stride)
        else {
            return Err(self.refuse(UNBOUNDED));
        };
        let (low, high) = match (rises, is_strict) {
            (true, true) => (start.low, end_before.high.ceil() - 1.0),
            (true, false) => (start.low, end_before.high.floor()),
            (false, true) => (end_before.low.floor() + 1.0, start.high),
            (false, false) => (end_before.low.ceil(), start.high),
        };
        let inside = Bounds::whole(low, high.max(low));
        let body = self.rounds(((high - low) / stride).floor().max(0.0) + 1.0, |lowerer| {
            let goes_on = lowerer.condition(&flow.expr)?;
            lowerer.emit(Statement::If(goes_on, Vec::new(), vec![Statement::Break]));
            let outside = std::mem::replace(&mut lowerer.frame.variables[variable].kind, Kind::Number(inside));
            lowerer.block(flow.body.statements())?;
            let kind = &mut lowerer.frame.variables[variable].kind;
            *kind = kind.join(&outside).unwrap_or(outside);
            Ok(())
        })?;
        let end_after = bounds_of(self, end)?;
        if end_after.is_none_or(|after| after.low < end_before.low || after.high > end_before.high)
            || inside.size() > EXACT
        {
            return Err(self.refuse(UNBOUNDED));
        }
        self.repeat(None, None, body);
        Ok(())
    }
}

/// How far a counter moves in each round, if one plain statement of the body is all that moves it.
fn only_step(body: &[Stmt], counter: &str, rises: bool) -> Option<f64> {
    let is_counter = |expression: &Rhai| matches!(expression, Rhai::Variable(variable, ..) if variable.1 == counter);
    let mut changes = 0;
    let mut visit = |path: &[ASTNode]| {
        changes += usize::from(match path.last() {
            Some(ASTNode::Stmt(Stmt::Assignment(parts))) => is_counter(&parts.1.lhs),
            Some(ASTNode::Stmt(Stmt::Var(variable, ..))) => variable.0.name == counter,
            Some(ASTNode::Stmt(Stmt::BreakLoop(_, flags, _))) => !flags.contains(ASTFlags::BREAK),
            _ => false,
        });
        true
    };
    body.iter().for_each(|statement| _ = statement.walk(&mut Vec::new(), &mut visit));
    let stride = |statement: &Stmt| {
        let Stmt::Assignment(parts) = statement else { return None };
        let (operator, by) = match (parts.0.get_op_assignment_info(), &parts.1.rhs) {
            (Some((.., operator)), by) => (operator, by),
            (None, Rhai::FnCall(call, _)) if call.args.len() == 2 && is_counter(&call.args[0]) => {
                (call.name.as_str(), &call.args[1])
            }
            _ => return None,
        };
        let Rhai::IntegerConstant(by @ 1.., _) = by else { return None };
        (is_counter(&parts.1.lhs) && operator == if rises { "+" } else { "-" }).then_some(*by as f64)
    };
    body.iter().find_map(stride).filter(|_| changes == 1)
}
