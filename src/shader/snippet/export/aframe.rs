//! A shape as A-Frame's `sprite-particles` takes it: one expression in `p`, which the component turns to lower case.

use crate::diagnostic::Diagnostic;
use crate::effect::Snippet;
use crate::shader::snippet::read::precedence;
use crate::shader::snippet::tokens_of;
use crate::tree::{Base, Expr, Op, Program, Statement, Variable};

/// Our own built-in functions, which the component lacks.
const OWN: [&str; 4] = ["rand", "noise", "curl", "hsv"];

pub fn item(program: &Program, snippet: &Snippet) -> Result<String, Diagnostic> {
    let not_one = || {
        Diagnostic::error("A-Frame's `ribbonShape` takes one expression, without variables or loops")
            .hint("write the shape as one formula in `p`, or export it as GLSL")
    };
    let [Statement::Return(Some(shape))] = &program.entry.code.body[..] else { return Err(not_one()) };
    glsl(shape, program).map(|text| format!("ribbonShape: ={text}")).map_err(|name| {
        let Some(name) = name else { return not_one() };
        let written = tokens_of(snippet).into_iter().find(|token| token.text == name);
        Diagnostic::error(format!("A-Frame's `ribbonShape` has no `{name}`"))
            .hint("write the shape with GLSL's own lower-case functions, such as `sin`, or export it as GLSL")
            .at(&written.map_or_else(|| snippet.span.clone(), |token| token.at.span(Some(snippet))))
    })
}

/// How tightly an expression holds together.
fn tightness(expr: &Expr) -> usize {
    match expr.op {
        Op::Choice => 0,
        Op::Binary("%") if expr.ty.base() == Base::Float => usize::MAX,
        Op::Binary(sign) => 1 + precedence(sign).unwrap_or(0),
        _ => usize::MAX,
    }
}

/// It fails with the name that the component would not know, if that is the reason.
fn glsl<'a>(expr: &'a Expr, program: &'a Program) -> Result<String, Option<&'a str>> {
    let operand = |index: usize, least: usize| {
        let part = &expr.parts[index];
        glsl(part, program).map(|text| if tightness(part) < least { format!("({text})") } else { text })
    };
    let call = |name: &dyn std::fmt::Display| {
        let arguments: Result<Vec<_>, _> = (0..expr.parts.len()).map(|index| operand(index, 0)).collect();
        Ok(format!("{name}({})", arguments?.join(", ")))
    };
    let signed = |text: String| if text.starts_with('-') { format!("({text})") } else { text };
    Ok(match &expr.op {
        Op::Number(value) | Op::Literal(value) => signed(format!("{:?}", *value as f32)),
        Op::Integer(value) => signed(format!("{value}{}", if expr.ty.base() == Base::Uint { "u" } else { "" })),
        Op::Flag(flag) => flag.to_string(),
        Op::Variable(Variable::Input(name)) if name == "p" => name.clone(),
        Op::Variable(Variable::Global(key)) => {
            return Err(program.globals.iter().find(|it| it.code.key == *key).map(|it| it.code.variable.name.as_str()));
        }
        Op::Unary(sign) => format!("{sign}{}", signed(operand(0, usize::MAX)?)),
        Op::Binary("%") if expr.ty.base() == Base::Float => return call(&"mod"),
        Op::Binary(sign) => format!("{} {sign} {}", operand(0, tightness(expr))?, operand(1, tightness(expr) + 1)?),
        Op::Choice => format!("{} ? {} : {}", operand(0, 1)?, operand(1, 1)?, operand(2, 0)?),
        Op::Construct if expr.ty.depth() == 0 => return call(&expr.ty),
        Op::Swizzle(picked) => {
            format!(
                "{}.{}",
                operand(0, usize::MAX)?,
                String::from_iter(picked.iter().map(|index| &"xyzw"[*index..=*index]))
            )
        }
        Op::Index => format!("{}[{}]", operand(0, usize::MAX)?, operand(1, 0)?),
        Op::Builtin("library_ease") => return Err(Some("easings")),
        Op::Builtin(name) if OWN.contains(name) || name.contains(char::is_uppercase) => return Err(Some(name)),
        Op::Builtin(name) => return call(name),
        Op::Call(key) => return Err(Some(&program.functions[key].code.name)),
        Op::Random(_) => return Err(Some("rand")),
        _ => return Err(None),
    })
}
