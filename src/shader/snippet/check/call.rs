//! Checks calls: of the user's functions, of the built-in ones, and of those that reach into the scene.

use super::builtin::{self, Rule};
use super::construct::construct;
use super::value::Value;
use super::{Checker, Signature};
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::habits;
use crate::shader::snippet::read::{Expression, Form, Literal, Token};
use crate::tree::{FLOAT, Op, Passing, Subject, floats};

/// The distance of a number from a vector, for the built-in functions that are written in GLSL.
const WIDENING: usize = 10;

impl Checker<'_> {
    pub(super) fn call(&mut self, token: &Token, arguments: &[Expression], at: &At) -> Outcome<Value> {
        let name = token.text.as_str();
        if let Some(ty) = self.named_type(name) {
            let (ty, given) = (ty?, self.values(arguments)?);
            // `vec3(0,5, 1, 0)` is told from `vec3(0,1,0,1)` by its spaces.
            let is_spaced = arguments.windows(2).any(|two| two[0].at.gap_to(&two[1].at) > Some(1));
            let hint = decimal_comma(arguments).filter(|_| is_spaced && arguments.len() > ty.cells());
            return construct(ty, given, at).map_err(|error| error.hint_if(hint));
        }
        let builtin = builtin::find(name);
        let mut overloads = self.library.overloads(name, self.file);
        overloads.own.extend(self.own_functions.iter().filter(|(known, _)| known == name).map(|(_, it)| it.clone()));
        if builtin.is_none() && overloads.own.is_empty() && overloads.built_in.is_empty() {
            return Err(overloads.broken.unwrap_or_else(|| self.unknown_function(token)));
        }
        let is_named = |argument: &Expression| matches!(argument.form, Form::Text(_));
        let (quoted, plain) = arguments.split_at(usize::from(arguments.first().is_some_and(is_named)));
        let given = self.values(plain)?;
        // A file's `noise(vec2)` leaves the built-in `noise(float)` within reach.
        for (signatures, is_built_in) in [(&overloads.own, false), (&overloads.built_in, true)] {
            if let Some(signature) = nearest_overload(signatures, &given, is_built_in).filter(|_| quoted.is_empty()) {
                return self.call_function(signature, is_built_in, given, arguments, at);
            }
        }
        let Some(builtin) = builtin else {
            let all = overloads.own.iter().chain(&overloads.built_in);
            let ways: Vec<_> = all.map(|signature| format!("`{name}({signature})`")).collect();
            let types: Vec<_> = given.iter().map(|value| value.ty.to_string()).collect();
            let error = SnippetError::new(at, format!("`{name}` does not take ({})", types.join(", ")));
            return Err(overloads.broken.unwrap_or(error.hint(format!("write {}", ways.join(" or ")))));
        };
        count_arguments(name, &builtin.ways, arguments, at)?;
        if let Rule::Scene(subject) = builtin.rule {
            return self.named_thing(subject, &format!("{name}({})", builtin.ways[0]), &arguments[0], given, at);
        }
        self.values(quoted)?;
        self.builtin(token, &builtin, given, at)
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.library.function_names().chain(self.own_functions.iter().map(|(name, _)| name.as_str()))
    }

    fn unknown_function(&self, Token { text: name, at, .. }: &Token) -> SnippetError {
        if let Some((reason, hint)) = habits::refusal(name) {
            return SnippetError::new(at, format!("`{name}` cannot be used, because {reason}")).hint(hint);
        }
        if self.is_value(name, at) {
            return SnippetError::new(at, format!("`{name}` is not a function"))
                .hint(format!("to multiply, write `{name} * (…)`"));
        }
        let mut known: Vec<&str> = self.function_names().collect();
        known.sort_unstable();
        SnippetError::new(at, format!("unknown function `{name}`"))
            .hint("define it at the start of the snippet, or in a file that the script names with `glsl(\"file\");`")
            .suggest(name, builtin::names().chain(["vec3", "vec2", "vec4", "float", "int"]).chain(known))
            .hint_if(habits::word(name))
    }

    fn call_function(
        &mut self,
        signature: &Signature,
        is_built_in: bool,
        given: Vec<Value>,
        written: &[Expression],
        at: &At,
    ) -> Outcome<Value> {
        let (mut arguments, mut has_effects) = (Vec::new(), !is_built_in);
        for ((value, (passing, ty)), written) in given.into_iter().zip(&signature.parameters).zip(written) {
            arguments.push(if *passing == Passing::Out {
                has_effects = true;
                self.check_target(written, &value).map(|()| value.expr)?
            } else {
                value.fit(ty)?.expr
            });
        }
        self.needs.items.push((signature.item, at.clone()));
        Ok(Value::new(Op::Call(signature.item).with_effects(has_effects, signature.result.clone(), arguments), at))
    }

    /// `node_position`, `sample` or `since`.
    fn named_thing(
        &mut self,
        subject: Subject,
        way: &str,
        first: &Expression,
        given: Vec<Value>,
        at: &At,
    ) -> Outcome<Value> {
        let Form::Text(name) = &first.form else {
            return Err(SnippetError::new(&first.at, "a name in quotes is needed here").hint(format!("write `{way}`")));
        };
        let (ty, operations) = match subject {
            Subject::Node => (floats(3), 1),
            Subject::Image => (floats(4), builtin::NOISE_WEIGHT),
            Subject::Event => (FLOAT, builtin::NOISE_WEIGHT),
        };
        self.spend(operations, at)?;
        let uv = given.into_iter().map(|uv| uv.fit(&floats(2))).collect::<Outcome<Vec<_>>>()?;
        let span = first.at.span(self.setting.map(|setting| setting.snippet));
        Ok(Value::of(Op::Scene(subject, name.clone(), span), ty, uv, at))
    }
}

fn count_arguments(name: &str, ways: &[&str], arguments: &[Expression], at: &At) -> Outcome<()> {
    let mut counts: Vec<usize> = ways.iter().map(|way| way.split_terminator(',').count()).collect();
    if counts.contains(&arguments.len()) {
        return Ok(());
    }
    counts.sort_unstable();
    let plural = if counts == [1] { "" } else { "s" };
    let counts = counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
    let ways: Vec<_> = ways.iter().map(|way| format!("`{name}({way})`")).collect();
    let likelier = match name {
        "rand" => Some("for a value from a to b, write `mix(a, b, rand())`"),
        "noise" if !arguments.is_empty() => Some("pass one vector, as in `noise(vec2(p, t))`"),
        _ => decimal_comma(arguments),
    };
    let error = SnippetError::new(at, format!("`{name}` takes {counts} argument{plural}, not {}", arguments.len()));
    Err(error.hint(format!("write {}", ways.join(" or "))).hint_if(likelier))
}

/// Of equally near ones, the one defined last.
fn nearest_overload<'a>(overloads: &'a [Signature], given: &[Value], widens: bool) -> Option<&'a Signature> {
    let distance = |signature: &Signature| -> Option<usize> {
        let each = signature.parameters.iter().zip(given).map(|((passing, ty), value)| match passing {
            Passing::In => {
                let is_widened = widens && ty.numeric().is_some() && value.distance(&FLOAT).is_some();
                value.distance(ty).or(is_widened.then_some(WIDENING))
            }
            Passing::Out => (value.ty == *ty).then_some(0),
        });
        (signature.parameters.len() == given.len()).then(|| each.sum())?
    };
    let ranked = overloads.iter().rev().filter_map(|signature| Some((distance(signature)?, signature)));
    ranked.min_by_key(|(distance, _)| *distance).map(|(_, signature)| signature)
}

/// A hint, if two arguments look like the halves of `0,5`.
fn decimal_comma(arguments: &[Expression]) -> Option<&'static str> {
    let is_whole = |part: &Expression| matches!(part.form, Form::Number(Literal::Whole(_)));
    let ends_whole =
        |part: &Expression| is_whole(part) || matches!(&part.form, Form::Binary(_, sides) if is_whole(&sides[1]));
    let starts_whole =
        |part: &Expression| is_whole(part) || matches!(&part.form, Form::Binary(_, sides) if is_whole(&sides[0]));
    let is_split =
        |two: &[Expression]| ends_whole(&two[0]) && starts_whole(&two[1]) && two[0].at.gap_to(&two[1].at) == Some(1);
    arguments.windows(2).any(is_split).then_some(habits::DECIMAL_POINT)
}
