//! Syntax errors. Rhai says where it gave up; the tokens around that place say what the slip was.

use rhai::{LexError, ParseError, ParseErrorType};

use super::{decimal_comma, forgotten_dot, hinted};
use crate::diagnostic::{Diagnostic, Span, pasted_character};
use crate::effect::grammar::{color, quoted};
use crate::script::calls::{CONSTRUCTORS, is_method};
use crate::script::sources::{File, Sources};
use crate::script::syntax::TokenKind::{Name, Number, Symbol, Text};

/// Those that are ours already, so that the number stays as it is.
const UNITS: [&str; 12] = ["m", "metres", "meters", "s", "sec", "seconds", "deg", "degrees", "kg", "px", "N", "Hz"];

pub fn syntax_error(error: &ParseError, sources: &Sources, file: &File) -> Diagnostic {
    let token = sources.find(error.position()).map_or(file.tokens.len(), |(_, token)| token);
    let here = file.span(token..token + 1);
    let is_limit = matches!(error.err_type(), ParseErrorType::ExprTooDeep | ParseErrorType::LiteralTooLarge(..));
    let slips: [fn(&File, usize) -> Option<Diagnostic>; 5] =
        [open_string, pasted, number_slip, other_language, dot_slip];
    let slip = slips.iter().filter(|_| !is_limit).find_map(|slip| slip(file, token));
    slip.unwrap_or_else(|| by_kind(error.err_type(), file, token)).at(&here)
}

/// A string that lacks its closing quote turns all that follows inside out, so Rhai gives up later than the slip.
fn open_string(file: &File, token: usize) -> Option<Diagnostic> {
    let is_open = |at: &usize| {
        let text = file.text(*at);
        file.is(*at, Text)
            && text.starts_with(['"', '`'])
            && !text.ends_with("${")
            && (text.len() == 1 || !text.ends_with(&text[..1]))
    };
    let line = file.line(token);
    let open = (0..file.tokens.len()).take_while(|at| file.line(*at) <= line).find(is_open)?;
    let strings: Vec<_> =
        (0..=open).rev().take_while(|at| file.line(*at) == file.line(open)).filter(|at| file.is(*at, Text)).collect();
    let unbalanced = |at: &usize| file.text(*at).find(')').is_some_and(|close| !file.text(*at)[..close].contains('('));
    let first = strings.into_iter().rev().find(unbalanced).unwrap_or(open);
    let (span, text) = (file.span(first..first + 1), file.text(first));
    let place =
        |at: usize, length: usize| Span::new(&file.source, span.range.start + at..span.range.start + at + length);
    if let Some((at, curly)) = text.char_indices().find(|(_, c)| "“”".contains(*c)) {
        return Some(pasted_character(curly)?.at(&place(at, curly.len_utf8())));
    }
    if file.is_joined(first) && file.is(first - 1, Name) {
        let name = file.text(first - 1);
        return Some(
            hinted("an opening quote is missing", format!("write `\"{name}\"`")).at(&file.span(first - 1..first)),
        );
    }
    let hint = match &text[..1] {
        "`" => "add a backtick where the text ends",
        _ => "add `\"` where the text ends; for text on several lines, use backticks in place of quotes",
    };
    Some(hinted("this string has no closing quote", hint).at(&place(0, 1)))
}

fn pasted(file: &File, token: usize) -> Option<Diagnostic> {
    (token.saturating_sub(1)..=token + 1)
        .filter(|at| file.is(*at, Symbol) || file.text(*at).chars().count() == 1)
        .find_map(|at| Some(pasted_character(file.text(at).chars().next()?)?.at(&file.span(at..at + 1))))
}

fn number_slip(file: &File, token: usize) -> Option<Diagnostic> {
    let before = token.saturating_sub(1);
    if (file.text(token), file.text(token + 1)) == ("..", ".") {
        return Some(hinted("a range has two dots", "write `1..2`, or `1..0.5`"));
    }
    for at in [token, before, token + 1] {
        let text = file.text(at);
        if text == "."
            && file.is(at + 1, Number)
            && file.is_joined(at + 1)
            && !(file.is(at.wrapping_sub(1), Number) && file.is_joined(at))
        {
            let hint = format!("write `0.{}`", file.text(at + 1));
            return Some(hinted("a number needs a digit before its point", hint).at(&file.span(at..at + 2)));
        }
        let digits = crate::effect::grammar::number_length(text);
        if file.is(at, Number)
            && at <= token
            && file.text(at.wrapping_sub(1)) != "#"
            && !text.starts_with("0x")
            && text[digits..].starts_with(char::is_alphabetic)
        {
            let hint = format!(
                "write `{}` alone, as units are metres, seconds and degrees; to multiply, use `*`",
                &text[..digits]
            );
            return Some(hinted(format!("{} is not a number", quoted(text)), hint).at(&file.span(at..at + 1)));
        }
    }
    if file.text(token) == "," {
        return decimal_comma(file, before..token);
    }
    if file.is(before, Number) && UNITS.contains(&file.text(token)) {
        let end = (token..file.tokens.len()).find(|at| [")", ",", "]", ";", ".."].contains(&file.text(*at)))?;
        let message = "a number has no unit: all are in metres, seconds and degrees";
        return Some(hinted(message, format!("write `{}`", file.text(before))).at(&file.span(before..end)));
    }
    let unit = [token, before]
        .into_iter()
        .find(|at| matches!((file.text(*at), file.text(at + 1)), ("°", _) | ("%", ")" | "," | "]")))?;
    let hint = "write the number alone; angles are in degrees, and 50% is `0.5`";
    Some(hinted("a number has no unit", hint).at(&file.span(unit..unit + 1)))
}

/// Habits from JavaScript, Python, C and CSS.
fn other_language(file: &File, token: usize) -> Option<Diagnostic> {
    let (before, text, next) = (file.text(token.wrapping_sub(1)), file.text(token), file.text(token + 1));
    let previous = || file.span(token - 1..token);
    Some(match (before, text, next) {
        (_, "#", _) if color(&format!("#{next}")).is_ok() && file.is_joined(token + 1) => {
            hinted("a colour needs quotes", format!("write `\"#{next}\"`"))
        }
        (_, "#", _) if next != "{" => hinted("a comment starts with `//`", "write `//` in place of `#`"),
        _ if text.starts_with('\'') => {
            hinted("text needs double quotes", format!("write {}", quoted(&format!("\"{}\"", text.trim_matches('\'')))))
        }
        (_, "var", _) => hinted("a variable is declared with `let`", format!("write `let {next} = …;`")),
        ("float" | "int" | "double" | "vec3" | "local", _, "=") => {
            hinted("a variable is declared with `let`", format!("write `let {text} = …;`")).at(&previous())
        }
        ("function" | "def" | "func", _, "(") => {
            hinted("a function is declared with `fn`", format!("write `fn {text}(…) {{ … }}`")).at(&previous())
        }
        (_, "=", ">") => hinted("a closure is written with bars", "write `|t| …` in place of `t => …`"),
        (_, "+", "+") | (_, "-", "-") => hinted(format!("there is no `{text}{text}`"), format!("write `{text}= 1`")),
        (_, "?", _) => hinted("a script has no `? :`", "write `if condition { a } else { b }`"),
        (_, "and" | "or", _) | ("not", ..) => {
            hinted("`and`, `or` and `not` are written as signs", "write `&&`, `||` and `!`")
        }
        (_, "new", _) => hinted("nothing needs `new`", "delete it"),
        (_, "curry", _) => hinted("a script has no `curry`", "write a closure, as in `|x| f.call(1, x)`"),
        (_, "eval", _) => hinted("a script cannot run text as code", "write the code itself, or `import` a file"),
        ("(" | ",", "=", _) => hinted("a snippet needs quotes", "write it as `\"=…\"`"),
        ("if" | "while", ..) if file.is(token, Number) => super::running::not_a_condition("a number"),
        (_, ":", _) if file.text(token.wrapping_sub(2)) == "{" => {
            hinted("a map starts with `#{`", format!("write `#{{ {before}: … }}`"))
        }
        (_, ":", _) if is_method(before) => {
            hinted("a setter takes its value in round brackets", format!("write `.{before}(…)`"))
        }
        ("(", "let", _) if file.text(token.wrapping_sub(2)) == "for" => {
            hinted("a loop counts through a range", "write `for i in 0..10 { … }`")
        }
        _ => return None,
    })
}

fn dot_slip(file: &File, token: usize) -> Option<Diagnostic> {
    let (before, text) = (file.text(token.wrapping_sub(1)), file.text(token));
    if before == ";" && text == "." {
        return Some(
            hinted("this `;` ends the chain too early", "delete it; only the last setter is followed by `;`")
                .at(&file.span(token - 1..token)),
        );
    }
    let starts_afresh = CONSTRUCTORS.iter().any(|constructor| constructor.name == text);
    if [")", ","].contains(&before) && file.text(token + 1) == "(" && is_method(text) && !starts_afresh {
        return Some(forgotten_dot(text));
    }
    (before == ")" && text == "," && [".", "emitter"].contains(&file.text(token + 1)) && opener(file, token).is_none())
        .then(|| hinted("setters are not separated by commas", "delete it, or end the chain with `;`"))
}

/// The innermost bracket that is open at a token.
fn opener(file: &File, token: usize) -> Option<usize> {
    let is_open =
        |at: &usize| ["(", "[", "{"].contains(&file.text(*at)) && file.closer(*at).is_none_or(|closer| closer >= token);
    (0..token.min(file.tokens.len())).rev().find(is_open)
}

fn missing(wanted: &str, file: &File, token: usize) -> Diagnostic {
    let end = file.span(token.saturating_sub(1)..token).range.end;
    let after_last = Span::new(&file.source, end..end);
    let (before, text) = (file.text(token.wrapping_sub(1)), file.text(token));
    let unclosed = opener(file, token).filter(|at| file.closer(*at).is_none());
    match (wanted, unclosed) {
        (";", _) if [")", "]", "}"].contains(&text) => {
            hinted(format!("this `{text}` closes nothing"), "delete it, or add the bracket that opens it")
        }
        (";", _) if is_method(before) && file.text(token.wrapping_sub(2)) == "." => {
            hinted(format!("`{before}` needs its value in round brackets"), format!("write `.{before}(…)`"))
        }
        (";", _) => hinted("a `;` is missing", "end the statement with `;`").at(&after_last),
        (_, Some(at)) => {
            let closer = match file.text(at) {
                "(" => ")",
                "[" => "]",
                _ => "}",
            };
            hinted(format!("this `{}` is never closed", file.text(at)), format!("add `{closer}`"))
                .at(&file.span(at..at + 1))
        }
        (")", _) if text == "," => round_list(file, token).unwrap_or_else(|| hinted("`)` is missing", "add `)` here")),
        ("," | ")" | "]", _) if text != ";" => {
            hinted("a comma is missing", format!("write `{before}, {text}`")).at(&after_last)
        }
        _ => hinted(format!("`{wanted}` is missing"), format!("add `{wanted}` here")),
    }
}

/// `(1, 2, 0)`, as Python and mathematics write a vector.
fn round_list(file: &File, comma: usize) -> Option<Diagnostic> {
    let open = opener(file, comma)?;
    let (list, message) = (file.span(open..file.closer(open)? + 1), "a vector or a list has square brackets");
    let items = &list.text()[1..list.text().len() - 1];
    let items = if items.len() < 50 && !items.contains(['\n', '`']) { items } else { "…" };
    Some(hinted(message, format!("write `[{items}]`")).at(&list))
}

fn by_kind(kind: &ParseErrorType, file: &File, token: usize) -> Diagnostic {
    use ParseErrorType::*;
    let text = quoted(file.text(token));
    match kind {
        MissingToken(wanted, _) => missing(wanted, file, token),
        UnexpectedEOF if opener(file, token).is_some() => missing(")", file, token),
        UnexpectedEOF => hinted("the script ends in the middle of a statement", "finish it, and end it with `;`"),
        BadInput(LexError::MalformedEscapeSequence(_)) => hinted(
            "a backslash starts an escape here, and this is not one",
            "in a file's name write `/`; elsewhere write `\\\\`",
        ),
        BadInput(LexError::MalformedNumber(_)) => {
            hinted(format!("{text} is not a number"), "write something like `1.5` or `2e3`")
        }
        BadInput(LexError::StringTooLong(_)) | LiteralTooLarge(..) => super::running::too_large(),
        _ if file.is(token, Name) && !file.text(token).is_ascii() => {
            hinted(format!("{text} cannot be a name"), "use only a to z, digits and `_`")
        }
        Reserved(name) if file.is(token, Name) => {
            hinted(format!("`{name}` is a reserved word"), format!("choose another name, such as `my_{name}`"))
        }
        ExprTooDeep => {
            hinted("this is nested too deeply to be read", "keep a part in a variable with `let`, and go on from it")
        }
        PropertyExpected => {
            hinted(format!("a name is expected here, not {text}"), "a dot is followed by a name, as in `.size(1)`")
        }
        VariableExpected | FnMissingName => {
            hinted(format!("a name is expected here, not {text}"), "use a name that starts with a letter")
        }
        AssignmentToConstant(name) => super::running::constant(name),
        AssignmentToInvalidLHS(_) => hinted(
            "this cannot be given a value with `=`",
            "a setter takes its value in round brackets; to compare, write `==`",
        ),
        WrongFnDefinition => {
            hinted("a `fn` cannot stand inside a block or another `fn`", "move it to the top level, or use a closure")
        }
        WrongExport => hinted("`export` cannot stand inside a block", "move it to the top level"),
        FnDuplicatedDefinition(name, _) => {
            hinted(format!("there is already a function named `{name}`"), "rename one of the two")
        }
        FnMissingParams(name) | FnMissingBody(name) => {
            hinted("this function is not complete", format!("write `fn {name}(a, b) {{ … }}`"))
        }
        DuplicatedProperty(name) | DuplicatedVariable(name) | FnDuplicatedParam(_, name) => {
            hinted(format!("{} is given twice", quoted(name)), "remove one of the two")
        }
        LoopBreak => {
            hinted(format!("{text} stands outside a loop"), "remove it; `return` ends a function or the script")
        }
        _ if file.text(token) == "=" => hinted("`=` is not expected here", "to compare, write `==`"),
        _ if [")", "]", ",", ";"].contains(&file.text(token)) => {
            hinted(format!("a value is missing before {text}"), "add it, or delete what is too much")
        }
        _ => hinted(format!("{text} is not expected here"), "look for a missing bracket, comma or `;` just before it"),
    }
}
