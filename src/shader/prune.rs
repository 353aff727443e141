//! Cuts the branches that a shader's defs rule out. A driver would write every call in them out before it found
//! them dead, which takes longer than all the rest of its front end.

use std::collections::HashMap;

use naga::{
    Arena, Block, Constant, Expression, Handle, Literal, LocalVariable, Module, Statement, SwitchValue, UnaryOperator,
};

/// Leaves only these entry points, and what they can reach.
pub fn prune(module: &mut Module, entry_points: &[&str]) {
    module.entry_points.retain(|entry| entry_points.contains(&entry.name.as_str()));
    let Module { constants, global_expressions, functions, entry_points, .. } = module;
    let entries = entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let mut pruner = Pruner {
            constants,
            global_expressions,
            expressions: &function.expressions,
            locals: &function.local_variables,
            temporaries: HashMap::new(),
        };
        pruner.prune_block(&mut function.body, true);
        // A name would keep its expression, though nothing computes it any more.
        function.named_expressions.clear();
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}

struct Pruner<'a> {
    constants: &'a Arena<Constant>,
    global_expressions: &'a Arena<Expression>,
    expressions: &'a Arena<Expression>,
    locals: &'a Arena<LocalVariable>,
    /// naga turns `a && b` and `a || b` into an `if` that stores to a variable without a name. These are the ones whose
    /// `if` was decided, with a known result.
    temporaries: HashMap<Handle<LocalVariable>, Literal>,
}

impl Pruner<'_> {
    fn known(&self, handle: Handle<Expression>) -> Option<Literal> {
        match self.expressions[handle] {
            Expression::Literal(literal) => Some(literal),
            Expression::Constant(constant) => match self.global_expressions[self.constants[constant].init] {
                Expression::Literal(literal) => Some(literal),
                _ => None,
            },
            Expression::Load { pointer } => self.temporaries.get(&self.temporary(pointer)?).copied(),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => match self.known(expr)? {
                Literal::Bool(holds) => Some(Literal::Bool(!holds)),
                _ => None,
            },
            _ => None,
        }
    }

    fn temporary(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        match self.expressions[pointer] {
            Expression::LocalVariable(local) if self.locals[local].name.is_none() => Some(local),
            _ => None,
        }
    }

    /// `is_certain` says that the block runs whenever the statement that holds it does.
    fn prune_block(&mut self, block: &mut Block, is_certain: bool) {
        for statement in block.iter_mut() {
            self.decide(statement);
            match statement {
                Statement::Store { pointer, value } if is_certain => {
                    self.temporaries.extend(self.temporary(*pointer).zip(self.known(*value)));
                }
                Statement::Block(inner) => self.prune_block(inner, true),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.prune_block(first, false);
                    self.prune_block(second, false);
                }
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| self.prune_block(&mut case.body, false));
                }
                _ => {}
            }
        }
        if let Some(end) = block.iter().position(returns) {
            block.cull(end + 1..);
        }
    }

    /// Puts the branch that is taken in the place of an `if` or a `switch` on a known value.
    fn decide(&self, statement: &mut Statement) {
        if let Statement::If { condition, accept, reject } = statement
            && let Some(Literal::Bool(holds)) = self.known(*condition)
        {
            *statement = Statement::Block(std::mem::take(if holds { accept } else { reject }));
        }
        // The case takes the place of the whole switch: FXC refuses one that has only a default.
        if let Statement::Switch { selector, cases } = statement
            && let Some(Literal::U32(chosen)) = self.known(*selector)
            && !cases.iter().any(|case| case.fall_through || breaks(&case.body))
        {
            let place_of = |value| cases.iter().position(|case| case.value == value);
            let taken = place_of(SwitchValue::U32(chosen)).or(place_of(SwitchValue::Default));
            *statement = Statement::Block(taken.map(|place| cases.swap_remove(place).body).unwrap_or_default());
        }
    }
}

fn returns(statement: &Statement) -> bool {
    match statement {
        Statement::Block(inner) => inner.last().is_some_and(returns),
        _ => matches!(statement, Statement::Return { .. }),
    }
}

/// Whether a block may leave the switch around it with `break`.
fn breaks(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break => true,
        Statement::Block(inner) => breaks(inner),
        Statement::If { accept, reject, .. } => breaks(accept) || breaks(reject),
        _ => false,
    })
}
