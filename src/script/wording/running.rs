//! Errors that stop a running script or closure.

use rhai::{EvalAltResult, Position};

use super::{decimal_comma, forgotten_dot, hinted};
use crate::diagnostic::{Diagnostic, nearest};
use crate::effect::grammar::{color, quoted};
use crate::effect::{BuiltinShape, BuiltinTexture, Form, OutputKind, TABLE, Word, find_word};
use crate::limits;
use crate::script::calls::is_method;
use crate::script::engine::{CONSTANTS, ENGINE};
use crate::script::guard::Stop;
use crate::script::reference::functions;
use crate::script::sources::{File, Sources};
use crate::script::syntax::TokenKind;
use crate::script::values::{noun, own};

pub fn runtime_error(mut error: EvalAltResult, sources: &Sources) -> Diagnostic {
    let mut position = Position::NONE;
    loop {
        position = error.position().or_else(position);
        match error {
            EvalAltResult::ErrorInFunctionCall(.., inner, _) | EvalAltResult::ErrorInModule(_, inner, _) => {
                error = *inner
            }
            _ => break,
        }
    }
    match sources.find(position) {
        Some((file, token)) => reword(error, file, token).at(&file.span(token..token + 1)),
        // The caller knows the place. No token is near this one, so nothing is read into the text.
        None => reword(error, &sources.0[0], sources.0[0].tokens.len() + 2),
    }
}

fn reword(error: EvalAltResult, file: &File, token: usize) -> Diagnostic {
    use EvalAltResult::*;
    match error {
        ErrorRuntime(value, _) => own(&value).unwrap_or_else(|| {
            hinted(format!("the script stopped itself with {}", quoted(&value.to_string())), "this comes from `throw`")
        }),
        ErrorTerminated(stop, _) => {
            let error = Diagnostic::from(own(&stop).unwrap_or(Stop::Operations));
            Diagnostic { span: loop_around(file, token).map(|at| file.span(at..at + 1)), ..error }
        }
        ErrorVariableNotFound(name, _) => unknown_variable(&name, file, token),
        ErrorFunctionNotFound(signature, _) => unknown_function(&signature, file, token),
        ErrorModuleNotFound(name, _) => hinted(
            format!("there is no import named {}", quoted(&name)),
            format!("add `import \"{name}\" as {name};` before this"),
        ),
        ErrorPropertyNotFound(..) | ErrorDotExpr(..) => hinted(
            format!("there is no {} on this value", quoted(file.text(token))),
            "a vector has `x`, `y` and `z`; a colour has `r`, `g`, `b` and `a`; a function needs `(…)`",
        ),
        ErrorMismatchDataType(wanted, given, _) | ErrorMismatchOutputType(wanted, given, _) => {
            match (wanted.as_str(), given.as_str()) {
                ("i64", "f64") => hinted("a whole number is needed here", "use `floor(…)` or `round(…)`"),
                ("bool", _) => not_a_condition(noun(&given)),
                _ => hinted(
                    format!("{} is needed here, not {}", noun(&wanted), noun(&given)),
                    "check what this value holds with `print(…)`",
                ),
            }
        }
        ErrorIndexingType(..) | ErrorIndexNotFound(..) | ErrorBitFieldBounds(..) => hinted(
            "this cannot be indexed with `[…]`",
            "only a list or a map can; a vector has `.x`, `.y` and `.z`, and a setter takes `([…])`",
        ),
        ErrorArrayBounds(length, index, _) | ErrorStringBounds(length, index, _) => {
            hinted(format!("there are {length} items, so none has the index {index}"), "the first has the index 0")
        }
        ErrorFor(_) => hinted(
            "`for` counts through whole numbers or a list",
            "write `for i in 0..10`, and divide `i` for fractions",
        ),
        ErrorArithmetic(..) => hinted(
            "this integer arithmetic has no result: it overflows or divides by 0",
            "write one number with a point, as in `2.0`, or check the divisor",
        ),
        ErrorAssignmentToConstant(name, _) => constant(&name),
        ErrorNonPureMethodCallOnConstant(..) => constant(""),
        ErrorStackOverflow(_) => hinted(
            format!("functions call each other more than {} deep", limits::CALL_DEPTH),
            "a function that calls itself needs a case in which it stops",
        ),
        ErrorDataTooLarge(..) => too_large(),
        ErrorDataRace(..) => {
            hinted("a closure uses the very value that it is called on", "give the closure a copy, made with `let`")
        }
        ErrorParsing(..) => hinted("this text cannot be read", "check its quotes, brackets and commas"),
        ErrorUnboundThis(_) => {
            hinted("`this` stands for nothing here", "pass the value as an argument, or call the function with a dot")
        }
        _ => hinted("the script cannot go on from here", "remove or simplify this statement"),
    }
}

pub fn not_a_condition(given: &str) -> Diagnostic {
    hinted(format!("a condition is `true` or `false`, not {given}"), "compare it, as in `x > 0`")
}

pub fn too_large() -> Diagnostic {
    let (items, bytes) = (limits::ARRAY_ITEMS, limits::STRING_BYTES);
    hinted(
        format!("this is too large: a list holds at most {items} items, and text {bytes} bytes"),
        "look for a loop that never ends",
    )
}

pub fn constant(name: &str) -> Diagnostic {
    let name = if name.is_empty() { "this value".into() } else { quoted(name) };
    hinted(
        format!("{name} cannot be changed"),
        "declare it with `let`, not `const`; what a closure captures is fixed, so keep state in an `attribute`",
    )
}

/// The names that follow any of these keywords in a file, with their tokens.
fn declared<'a>(file: &'a File, keywords: &'a [&str]) -> impl Iterator<Item = (usize, &'a str)> {
    (1..file.tokens.len())
        .filter(|at| keywords.contains(&file.text(at - 1)) && file.is(*at, TokenKind::Name))
        .map(|at| (at, file.text(at)))
}

/// The tokens of the `fn` that a token is in.
fn function_around(file: &File, token: usize) -> Option<std::ops::Range<usize>> {
    declared(file, &["fn"])
        .filter_map(|(at, _)| Some(at..file.closer(file.closer(at + 1)? + 1)?))
        .find(|body| body.contains(&token))
}

/// The keyword of the loop around a token that is most likely the endless one: a `for` always ends.
fn loop_around(file: &File, token: usize) -> Option<usize> {
    let encloses = |at: &usize| {
        let body = (*at..file.tokens.len()).find(|at| file.text(*at) == "{");
        body.and_then(|body| file.closer(body)) >= Some(token)
    };
    let find = |keywords: &[&str]| {
        (0..file.tokens.len().min(token + 1)).filter(|at| keywords.contains(&file.text(*at))).find(encloses)
    };
    find(&["loop", "while", "do"]).or_else(|| find(&["for"]))
}

fn is_word(name: &str) -> bool {
    let spellings =
        TABLE.iter().filter_map(|row| if let Form::Word(spellings) = row.form { Some(spellings) } else { None });
    let others = [BuiltinTexture::SPELLINGS, BuiltinShape::SPELLINGS, OutputKind::SPELLINGS];
    color(name).is_ok() || spellings.chain(others).any(|spellings| find_word(spellings, name).is_some())
}

fn unknown_variable(name: &str, file: &File, token: usize) -> Diagnostic {
    let variables = || declared(file, &["let", "const", "for", "|"]);
    let declaration = declared(file, &["let", "const"]).find(|(_, known)| *known == name).map(|(at, _)| at);
    if let (Some(at), Some(body)) = (declaration, function_around(file, token))
        && !body.contains(&at)
    {
        return hinted(
            format!("a `fn` cannot see `{name}`, which is declared outside it"),
            format!("pass it as an argument, or declare it with `const` and write `global::{name}`"),
        );
    }
    let (before, next) = (file.text(token.wrapping_sub(1)), file.text(token + 1));
    let constants = CONSTANTS.iter().map(|(name, _)| *name).chain(["true", "false"]);
    let hint = match name {
        _ if declaration > Some(token) => "it is declared further down; move its `let` up".into(),
        _ if declaration.is_some() => {
            "it ends with the block in which it is declared; move its `let` out of the block".into()
        }
        _ if name.contains("::") => "the imported file must `export` it".into(),
        _ if next == "=" && file.text(token + 2) != "=" && before != "(" => format!("declare it: `let {name} = …;`"),
        "t" => "time is known in a track, `|t| …`, or in a snippet, `\"=sin(t)\"`".into(),
        "p" | "age" | "life" | "id" | "position" | "velocity" => {
            "a particle's values are known in a snippet: put this in quotes, as `\"=…\"`".into()
        }
        "Math" | "math" | "np" | "Mathf" => "write the function alone, as in `sin(x)`, and `PI` for π".into(),
        "console" | "System" => "write `print(…)`".into(),
        _ if functions().any(|function| function.name == name) && [".", ")"].contains(&next) => {
            format!("it is a function: write `{name}(…)`")
        }
        _ if is_word(name) && nearest(name, ["true", "false"]).is_none() => format!("write it in quotes: `\"{name}\"`"),
        _ => match nearest(name, variables().map(|(_, name)| name).chain(constants)) {
            Some(known) => format!("did you mean `{known}`?"),
            None if before == "(" && [")", ","].contains(&next) => {
                format!("write a name in quotes, `\"{name}\"`, or declare it with `let`")
            }
            None => format!("declare it first: `let {name} = …;`"),
        },
    };
    hinted(format!("there is no variable named {}", quoted(name)), hint)
}

/// `signature` is Rhai's `name (type, type)`.
fn unknown_function(signature: &str, file: &File, token: usize) -> Diagnostic {
    let (name, types) = signature.split_once(" (").unwrap_or((signature, ")"));
    let nouns: Vec<_> = types.strip_suffix(')').unwrap_or(types).split_terminator(", ").map(noun).collect();
    let given = if nouns.is_empty() { "nothing".into() } else { nouns.join(" and ") };
    if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        let hint = match name {
            ".." | "..=" => "a range has two ends: two numbers, two vectors or two colours",
            _ if given.contains("range") => {
                "work out each end, as in `2 * a..2 * b`, or draw one value with `rand(a..b)`"
            }
            _ if given.contains("text") => "a number has no quotes; inside a snippet, put the whole expression in them",
            _ => "check what these values hold with `print(…)`",
        };
        return hinted(format!("`{name}` does not work on {given}"), hint);
    }
    if name.starts_with("anon$") {
        return hinted("this closure is given the wrong number of values", "give one for each name between its bars");
    }
    let is_member = file.text(token.wrapping_sub(1)) == ".";
    let own_functions = || declared(file, &["fn"]);
    if let Some((at, _)) = own_functions().find(|(_, known)| *known == name) {
        let heading = file.span(at..file.closer(at + 1).unwrap_or(at) + 1);
        return hinted(
            format!("`{name}` is given the wrong number of values"),
            format!("it is declared as {}", quoted(heading.text())),
        );
    }
    if let Some(function) = functions().find(|function| function.name == name) {
        let comma = decimal_comma(file, token..file.closer(token + 1).unwrap_or(token))
            .filter(|_| nouns.len() > function.parameters.split(',').count());
        return comma.unwrap_or_else(|| {
            hinted(
                format!("`{name}` does not work on {given}"),
                format!("write `{}`", function.signature().replace('?', "")),
            )
        });
    }
    if is_method(name) {
        return match nouns.first().filter(|_| is_member) {
            Some(subject) => hinted(
                format!("`{name}` is a setter, and cannot follow {subject}"),
                "look for a `)` that should come before this dot",
            ),
            None => forgotten_dot(name).hint(format!(
                "write `.{name}(…)` in a chain that starts with `emitter(\"name\")`, with no `;` before it"
            )),
        };
    }
    let rhai_own = ENGINE.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
    if rhai_own.iter().any(|known| known == name) {
        let hint = "check the number and the kinds of its values; `floor(…)` makes a whole number";
        return hinted(format!("`{name}` does not work on {given}"), hint);
    }
    let hint = match name {
        _ if declared(file, &["let", "const"]).any(|(_, known)| known == name) => {
            format!("to call a closure, write `{name}.call(…)`")
        }
        "random" | "rnd" => "did you mean `rand`?".into(),
        "vec2" | "vec4" | "vec" | "Vector3" | "Vec3" | "vec3f" => "write `vec3(x, y, z)` or `[x, y, z]`".into(),
        "noise" | "curl" | "hsv" => format!("it belongs to snippets: put this in quotes, as `\"={name}(…)\"`"),
        _ => {
            match nearest(name, functions().map(|function| function.name).chain(own_functions().map(|(_, name)| name)))
            {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("declare it with `fn`, or see the reference; it is given {given}"),
            }
        }
    };
    hinted(format!("there is no function named {}", quoted(name)), hint)
}
