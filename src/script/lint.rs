//! Errors that show in a script's text, even in code that does not run.

use rhai::{AST, ASTNode, Expr, FnCallExpr, Stmt};

use super::sources::{File, Sources};
use super::syntax::TokenKind;
use crate::diagnostic::Diagnostic;
use crate::limits::SCRIPT_NESTING;

pub const CARET: &str = "`^` does not raise to a power";

/// Refuses brackets and chains of calls past their limit.
pub fn check_nesting(file: &File) -> Result<(), Diagnostic> {
    // The calls so far in the chain outside each open bracket, and in the innermost one.
    let mut outer_chains = Vec::new();
    let mut chain = 0;
    for token in (0..file.tokens.len()).filter(|token| file.is(*token, TokenKind::Symbol)) {
        match file.text(token) {
            "(" | "[" | "{" => outer_chains.push(std::mem::take(&mut chain)),
            ")" | "]" | "}" => chain = outer_chains.pop().unwrap_or(0),
            "." => chain += 1,
            _ => chain = 0,
        }
        let message = if outer_chains.len() > SCRIPT_NESTING {
            format!("brackets go more than {SCRIPT_NESTING} deep")
        } else if chain > SCRIPT_NESTING {
            format!("a chain goes more than {SCRIPT_NESTING} calls deep")
        } else {
            continue;
        };
        let hint = "keep a part in a variable with `let`, and go on from it";
        return Err(Diagnostic::error(message).at(&file.span(token..token + 1)).hint(hint));
    }
    Ok(())
}

/// The error for `^` on a number. In Rhai it is the exclusive or of bits, so `3 ^ 2` would be 1.
pub fn caret() -> Diagnostic {
    Diagnostic::error(CARET).hint("write `a ** b` or `pow(a, b)`; for the exclusive or of bits, write `xor(a, b)`")
}

/// Refuses each `^` that has a number beside it for certain. Others are refused when they run.
pub fn check_carets(ast: &AST, sources: &Sources) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    ast.walk(&mut |path| {
        if let Some(ASTNode::Expr(Expr::FnCall(call, position)) | ASTNode::Stmt(Stmt::FnCall(call, position))) =
            path.last()
            && is_caret_on_number(call)
            && let Some((file, token)) = sources.find(*position)
        {
            errors.push(caret().at(&file.span(token..token + 1)));
        }
        errors.len() < crate::limits::DIAGNOSTICS
    });
    errors
}

fn is_caret_on_number(call: &FnCallExpr) -> bool {
    let is_number = |operand: &Expr| match operand {
        Expr::IntegerConstant(..) | Expr::FloatConstant(..) => true,
        Expr::FnCall(inner, _) => ["+", "-", "*", "/", "%", "**"].contains(&inner.name.as_str()),
        _ => false,
    };
    call.name == "^" && call.args.iter().any(is_number)
}
