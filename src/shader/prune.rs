//! Cuts the branches that a shader's switches rule out. A driver would write every call in them out before it found
//! them dead, which takes longer than all the rest of its front end.

use naga::{Arena, Block, Expression, Handle, Literal, Module, Statement, SwitchValue};

pub fn prune(module: &mut Module) {
    let Module { constants, global_expressions, functions, entry_points, .. } = module;
    let entries = entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let literal = |expressions: &Arena<Expression>, handle| match expressions[handle] {
            Expression::Literal(literal) => Some(literal),
            _ => None,
        };
        prune_block(&mut function.body, &|handle| match function.expressions[handle] {
            Expression::Constant(constant) => literal(global_expressions, constants[constant].init),
            _ => literal(&function.expressions, handle),
        });
        // A name would keep its expression, though nothing computes it any more.
        function.named_expressions.clear();
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}

fn prune_block(block: &mut Block, known: &impl Fn(Handle<Expression>) -> Option<Literal>) {
    for statement in block.iter_mut() {
        if let Statement::If { condition, accept, reject } = statement
            && let Some(Literal::Bool(holds)) = known(*condition)
        {
            *statement = Statement::Block(std::mem::take(if holds { accept } else { reject }));
        }
        match statement {
            Statement::Block(inner) => prune_block(inner, known),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                prune_block(first, known);
                prune_block(second, known);
            }
            Statement::Switch { selector, cases } => {
                if let Some(Literal::U32(chosen)) = known(*selector)
                    && !cases.iter().any(|case| case.fall_through)
                {
                    cases.retain(|case| [SwitchValue::U32(chosen), SwitchValue::Default].contains(&case.value));
                }
                cases.iter_mut().for_each(|case| prune_block(&mut case.body, known));
            }
            _ => {}
        }
    }
    if let Some(end) = block.iter().position(returns) {
        block.cull(end + 1..);
    }
}

fn returns(statement: &Statement) -> bool {
    match statement {
        Statement::Block(inner) => inner.last().is_some_and(returns),
        _ => matches!(statement, Statement::Return { .. }),
    }
}
