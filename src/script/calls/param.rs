//! `param(…)`: a value with a slider, a colour picker or a tick box.

use rhai::Dynamic;

use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{Wanted, quoted};
use crate::effect::*;
use crate::limits;
use crate::script::argument::{Argument, Call};
use crate::script::draft::{Draft, room};
use crate::script::math;
use crate::script::reading::{range, scalar, single};
use crate::script::values::{self, describe, range_ends};

/// Gives the value even after an error, so that the rest of the script is not upset by it.
pub fn declare(draft: &mut Draft, call: &Call) -> Result<Dynamic, Diagnostic> {
    let own = &call.arguments[1].value;
    match add(draft, call) {
        Ok(Some(replacement)) => return Ok(to_script(replacement, own)),
        Ok(None) => {}
        Err(error) => draft.report.add(error),
    }
    Ok(own.clone())
}

/// Gives the parameter's override, if it has one.
fn add(draft: &mut Draft, call: &Call) -> Result<Option<ParamValue>, Diagnostic> {
    let (name, given) = (draft.name(&call.arguments[0], call.name)?, &call.arguments[1]);
    check::free_name(&name)?;
    let shape = if given.value.is_bool() { Shape::Flag } else { values::shape_of(&given.value) };
    let components = single(given, Wanted::new(call.name, Form::Fixed(shape)))?;
    let value = match shape {
        Shape::Flag => ParamValue::Flag(components.x != 0.0),
        Shape::Color => ParamValue::Color(components.as_vec4()),
        Shape::Vector => ParamValue::Vector(components.truncate().as_vec3()),
        _ => ParamValue::Number(components.x),
    };
    let replacement = draft.overrides.get(&name.name).copied();
    if let Some(replacement) = replacement {
        check_override(&name.name, value, replacement).map_err(|error| error.at(&given.span()))?;
    }
    let value = replacement.unwrap_or(value);
    let literal = given.is_literal().then(|| given.span());
    let mut param = Param { name, value, literal, range: None, step: None, label: None, unit: None };
    for extra in &call.arguments[2..] {
        configure(&mut param, extra)?;
    }
    let params = &mut draft.effect.params;
    match params.iter().find(|known| known.name.name == param.name.name) {
        // A function that declares it may be called twice.
        Some(known)
            if known.value == param.value
                && known.literal.as_ref().map(|it| &it.range) == param.literal.as_ref().map(|it| &it.range) => {}
        Some(_) => {
            return Err(Diagnostic::error(format!("there is already a parameter named `{}`", param.name.name))
                .at(&param.name.span)
                .hint("choose another name, or keep the first in a variable with `let`"));
        }
        None => {
            room(params.len(), limits::DECLARATIONS, "parameters", &param.name.span)?;
            params.push(param);
        }
    }
    Ok(replacement)
}

fn check_override(name: &str, own: ParamValue, replacement: ParamValue) -> Result<(), Diagnostic> {
    let kind = |value| match value {
        ParamValue::Number(_) => "a number",
        ParamValue::Flag(_) => "`true` or `false`",
        ParamValue::Vector(_) => "a vector",
        ParamValue::Color(_) => "a colour",
    };
    let is_finite = match replacement {
        ParamValue::Number(number) => (number as f32).is_finite(),
        ParamValue::Flag(_) => true,
        ParamValue::Vector(vector) => vector.is_finite(),
        ParamValue::Color(color) => color.is_finite(),
    };
    let message = if kind(own) != kind(replacement) {
        format!("the parameter `{name}` is {}, but the program set it to {}", kind(own), kind(replacement))
    } else if !is_finite {
        format!("the program set the parameter `{name}` to a value that is not finite")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(message).hint(format!("set it to {}", kind(own))))
}

/// An override in the form of the script's own value, so that it can still count a loop, or be indexed.
fn to_script(value: ParamValue, own: &Dynamic) -> Dynamic {
    match value {
        ParamValue::Number(number) if own.is_int() => math::tidy(number),
        ParamValue::Number(number) => number.into(),
        ParamValue::Flag(flag) => flag.into(),
        ParamValue::Vector(vector) if own.is_array() => vector.as_dvec3().to_array().into_iter().collect(),
        ParamValue::Vector(vector) => Dynamic::from(vector.as_dvec3()),
        ParamValue::Color(color) => math::shaped(Shape::Color, color.as_dvec4()),
    }
}

fn configure(param: &mut Param, extra: &Argument) -> Result<(), Diagnostic> {
    if range_ends(&extra.value).is_some() {
        let [from, to] = range(extra, Wanted::new("param", Form::Fixed(Shape::Number)))?.map(|end| end.x);
        param.range = Some((from.min(to), from.max(to)));
        return Ok(());
    }
    let entries = extra.entries().ok_or_else(|| {
        Diagnostic::error(format!("`param` takes a range or options after its value, not {}", describe(&extra.value)))
            .at(&extra.span())
            .hint("write something like `param(\"speed\", 5, 0..10, #{ unit: \"m/s\" })`")
    })?;
    for (key, option) in entries {
        let text = || {
            let error = || Wanted::new(&key, Form::Text).refuse(&describe(&option.value)).at(&option.span());
            option.text().map(|text| text.code.chars().take(limits::NAME_CHARACTERS).collect()).ok_or_else(error)
        };
        match key.as_str() {
            "step" => param.step = Some(scalar(&option, "step", 1e-9, 1e9)?),
            "label" => param.label = Some(text()?),
            "unit" => param.unit = Some(text()?),
            _ => {
                return Err(Diagnostic::error(format!("`param` has no option {}", quoted(&key)))
                    .at(&option.span())
                    .hint("use `step`, `label` or `unit`"));
            }
        }
    }
    Ok(())
}
