//! Tells whether a closure can only compute, and never nest data deeply, however long it runs.
//!
//! Such a closure may use its whole budget on the caller's stack; see `guard`.

use std::collections::HashSet;

use rhai::{ASTNode, Expr, FnCallExpr, Module, ScriptFuncDef, ScriptFuncPayload, Stmt};

use super::code::SHALLOW_DEPTH;
use super::math;
use crate::tree::easing::Easing;

/// Beside those in the tables of `math`. None gives anything deeper than a list of numbers.
const FLAT_FUNCTIONS: [&str; 17] = [
    "noise", "since", "*", "/", "%", "**", "vec3", "rgb", "hsl", "mix", "lerp", "rand", "min", "max", "abs", "len",
    "range",
];

/// False unless it is certain.
pub fn keeps_data_flat(library: &Module, closure: &ScriptFuncDef) -> bool {
    let mut waiting = vec![(closure, false)];
    let mut seen = HashSet::new();
    let mut wrappings = 0;
    while let Some((function, is_called)) = waiting.pop() {
        let mut visit = |path: &[ASTNode]| match path.last() {
            Some(ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _))) => {
                let Some(called) = library.get_script_fn(call.name.as_str(), call.args.len()) else {
                    // A range holds its two ends, which may be lists.
                    let is_range = call.name.starts_with("..");
                    return if is_range {
                        is_used_at_once(library, path)
                    } else {
                        call.is_operator_call() || is_flat_call(call)
                    };
                };
                if seen.insert((&called.name, called.params.len())) {
                    waiting.push((called, true));
                }
                !call.is_qualified()
            }
            Some(ASTNode::Expr(Expr::Array(items, _))) if items.iter().all(|item| is_flat_value(library, item)) => true,
            // A list of other things is one level deeper than they are, so it must be made only once.
            Some(ASTNode::Expr(Expr::Array(..))) => {
                wrappings += 1;
                wrappings <= SHALLOW_DEPTH && !is_called && !path.iter().any(is_loop)
            }
            Some(ASTNode::Expr(expression)) => only_reads(expression),
            Some(ASTNode::Stmt(statement)) => stores_only_in_variables(statement),
            _ => false,
        };
        let ScriptFuncPayload::Statements(body) = &function.body;
        if !body.statements().iter().all(|statement| statement.walk(&mut Vec::new(), &mut visit)) {
            return false;
        }
    }
    true
}

fn is_flat_call(call: &FnCallExpr) -> bool {
    let name = call.name.as_str();
    let is_math = math::UNARY.iter().chain(&math::ROUNDING).any(|(known, _)| *known == name)
        || math::BINARY.iter().any(|(known, _)| *known == name)
        || math::TERNARY.iter().any(|(known, _)| *known == name)
        || math::SPATIAL.iter().any(|(known, _)| *known == name);
    !call.is_qualified() && (is_math || Easing::named(name).is_some() || FLAT_FUNCTIONS.contains(&name))
}

fn is_flat_value(library: &Module, expression: &Expr) -> bool {
    match expression {
        Expr::IntegerConstant(..) | Expr::FloatConstant(..) => true,
        Expr::FnCall(call, _) => {
            is_flat_call(call) && library.get_script_fn(call.name.as_str(), call.args.len()).is_none()
        }
        _ => false,
    }
}

/// Whether the last node is what a `for` counts through, or the argument of `rand`.
fn is_used_at_once(library: &Module, path: &[ASTNode]) -> bool {
    match path {
        [.., ASTNode::Stmt(Stmt::For(..)), _] => true,
        [.., ASTNode::Expr(Expr::FnCall(call, _)), _] => {
            call.name == "rand" && library.get_script_fn("rand", 1).is_none()
        }
        _ => false,
    }
}

fn is_loop(node: &ASTNode) -> bool {
    matches!(node, ASTNode::Stmt(Stmt::For(..) | Stmt::While(..) | Stmt::Do(..)))
}

fn only_reads(expression: &Expr) -> bool {
    use Expr::*;
    matches!(expression, IntegerConstant(..) | FloatConstant(..) | BoolConstant(..) | StringConstant(..) | Unit(..))
        || matches!(expression, Variable(..) | Property(..) | Dot(..) | Index(..) | And(..) | Or(..) | Stmt(..))
}

fn stores_only_in_variables(statement: &Stmt) -> bool {
    use Stmt::*;
    match statement {
        Assignment(assignment) => matches!(assignment.1.lhs, rhai::Expr::Variable(..)),
        // The walk does not enter the value of a `break`.
        BreakLoop(value, ..) => value.is_none(),
        Noop(..) | If(..) | While(..) | Do(..) | For(..) | Var(..) | Block(..) | Expr(..) | Return(..) => true,
        _ => false,
    }
}
