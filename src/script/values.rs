//! The values that scripts have beyond Rhai's own: vectors, colours, ranges, choices and keys.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use glam::{DVec3, DVec4};
use rhai::{Array, Dynamic, ImmutableString, Module};

use super::calls::Handle;
use super::engine::{ANY, bind};
use super::particle::Particle;
use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{self, Wanted, number_text, quoted};
use crate::effect::{Force, Form, Path, Shape};

/// sRGB, then opacity.
#[derive(Clone, Copy)]
pub struct Color(pub DVec4);

/// A range whose ends are not both integers. Those stay Rhai's own.
#[derive(Clone)]
pub struct Between([Dynamic; 2]);

#[derive(Clone)]
pub struct Choice(pub Arc<Array>);

#[derive(Clone)]
pub struct Keys(pub Arc<Array>);

/// A list of keys, or [`Keys`].
#[derive(Clone)]
pub struct Smooth(pub Dynamic);

pub fn number(value: &Dynamic) -> Option<f64> {
    value.as_float().ok().or_else(|| value.as_int().ok().map(|whole| whole as f64))
}

/// A copy of a value of one of our own types.
pub fn own<T: Clone + Send + Sync + 'static>(value: &Dynamic) -> Option<T> {
    value.read_lock::<T>().map(|value| value.clone())
}

/// The numbers of a list of at most four, and how many there are.
fn short_list(value: &Dynamic) -> Option<(DVec4, usize)> {
    let items = value.as_array_ref().ok().filter(|items| items.len() <= 4)?;
    let mut components = DVec4::ZERO;
    for (component, item) in items.iter().enumerate() {
        components[component] = number(item)?;
    }
    Some((components, items.len()))
}

pub fn vector(value: &Dynamic) -> Option<DVec3> {
    own(value)
        .or_else(|| short_list(value).filter(|(_, count)| *count == 3).map(|(components, _)| components.truncate()))
}

pub fn range_ends(value: &Dynamic) -> Option<[Dynamic; 2]> {
    (own::<Between>(value).map(|between| between.0))
        .or_else(|| own::<Range<i64>>(value).map(|range| [range.start.into(), range.end.into()]))
        .or_else(|| own::<RangeInclusive<i64>>(value).map(|range| [(*range.start()).into(), (*range.end()).into()]))
}

/// One value of the wanted shape. Its limits are not looked at.
pub fn components(value: &Dynamic, wanted: &Wanted) -> Result<DVec4, Diagnostic> {
    let found = match (wanted.shape(), number(value)) {
        (shape, Some(number)) => (shape == Shape::Number || wanted.widens()).then(|| wanted.splat(number)),
        (Shape::Flag, _) => value.as_bool().ok().map(|flag| DVec4::X * f64::from(flag)),
        (Shape::Color, _) => match value.as_immutable_string_ref() {
            Ok(text) => Some(grammar::color(&text)?),
            Err(_) => own::<Color>(value).map(|color| color.0),
        },
        (Shape::Vector | Shape::Scale, _) => vector(value).map(|vector| vector.extend(0.0)),
        (Shape::Pair, _) => short_list(value).filter(|(_, count)| *count == 2).map(|(components, _)| components),
        (Shape::Number, _) => None,
    };
    found.ok_or_else(|| mismatch(value, wanted))
}

fn mismatch(value: &Dynamic, wanted: &Wanted) -> Diagnostic {
    let error = wanted.refuse(&describe(value));
    let list = short_list(value).map(|(components, count)| components.to_array().map(number_text)[..count].join(", "));
    let count = value.as_array_ref().map_or(0, |items| items.len());
    let hint = match (wanted.shape(), number(value).map(number_text), list) {
        (Shape::Color, _, Some(list)) if count >= 3 => format!("write `rgb({list})`"),
        (Shape::Color, Some(grey), _) => format!("for a grey, write `rgb({grey}, {grey}, {grey})`"),
        (Shape::Vector, Some(number), _) => format!("give x, y and z, as in `[0, {number}, 0]`"),
        (Shape::Vector | Shape::Scale, _, Some(list)) if count == 2 => format!("add z: `[{list}, 0]`"),
        (Shape::Vector, ..) if count == 6 => "`+` joins two lists; to add them, write `vec3(…) + […]`".into(),
        (Shape::Number, _, Some(list)) if count == 2 && matches!(wanted.form, Form::Birth(_) | Form::Random(_)) => {
            format!("it is set once, at birth; for a random value, write `{}`", list.replace(", ", ".."))
        }
        _ if value.is_fnptr() && wanted.takes_snippet() => {
            "a value that changes is a snippet here, as in `\"=sin(t)\"`".into()
        }
        _ if value.is_unit() => {
            "a function or closure gives its last expression; it must not be an assignment or a loop".into()
        }
        _ => return error,
    };
    error.hint(hint)
}

/// The name that Rhai has for each type, and a user's words for it.
const NOUNS: [(&str, &str); 18] = [
    ("i64", "a number"),
    ("f64", "a number"),
    ("bool", "`true` or `false`"),
    ("()", "nothing"),
    ("char", "a character in single quotes"),
    ("string", "text"),
    ("&str", "text"),
    ("array", "a list"),
    ("map", "a map"),
    ("Fn", "a closure"),
    ("range", "a range"),
    ("vec3", "a vector"),
    ("color", "a colour"),
    ("choice", "a choice"),
    ("keys", "keys"),
    ("path", "a path"),
    ("force", "a force"),
    ("particle", "a particle"),
];

pub fn noun(type_name: &str) -> &'static str {
    let name = super::engine::ENGINE.map_type_name(type_name);
    let other = if name == "handle" { "a part of the scene" } else { "this kind of value" };
    NOUNS.iter().find(|(known, _)| name.starts_with(known)).map_or(other, |(_, noun)| noun)
}

pub fn describe(value: &Dynamic) -> String {
    match (value.as_array_ref(), value.as_immutable_string_ref()) {
        (Ok(items), _) => match items.iter().find(|item| number(item).is_none()) {
            Some(item) => format!("a list that holds {}", noun(item.type_name())),
            None if items.is_empty() => "an empty list".into(),
            None => format!("a list of {}", items.len()),
        },
        (_, Ok(text)) => format!("the text {}", quoted(&text)),
        _ => noun(value.type_name()).into(),
    }
}

/// The text of one of our own values. It tells apart any two that differ.
pub fn text(value: &Dynamic) -> String {
    let list = |items: &[Dynamic]| items.iter().map(text).collect::<Vec<_>>().join(", ");
    if let Some(DVec3 { x, y, z }) = own(value) {
        format!("vec3({x}, {y}, {z})")
    } else if let Some(Color(color)) = own(value) {
        format!("rgb({}, {}, {}, {})", color.x, color.y, color.z, color.w)
    } else if let Some(Between([from, to])) = own(value) {
        format!("{}..{}", text(&from), text(&to))
    } else if let Some(Choice(items)) = own(value) {
        format!("one_of([{}])", list(&items))
    } else if let Some(Keys(items)) = own(value) {
        format!("keys([{}])", list(&items))
    } else if let Some(Smooth(keys)) = own(value) {
        format!("smooth({})", text(&keys))
    } else if let Some(path) = own::<Arc<Path>>(value) {
        format!("a path of {} m (#{:x})", path.metres, path.hash)
    } else if let Ok(items) = value.as_array_ref() {
        format!("[{}]", list(&items))
    } else {
        format!("{value:?}")
    }
}

/// The end of a range: never something that could hold another range.
fn is_end(value: &Dynamic) -> bool {
    number(value).is_some()
        || value.is_string()
        || value.is::<DVec3>()
        || value.is::<Color>()
        || short_list(value).is_some()
}

fn is_choosable(value: &Dynamic) -> bool {
    is_end(value) || range_ends(value).is_some()
}

fn is_key(pair: &Dynamic) -> bool {
    pair.as_array_ref().is_ok_and(|pair| {
        matches!(pair.as_slice(), [at, value] if number(at).is_some() && (is_choosable(value) || value.is::<Choice>()))
    })
}

fn list(
    name: &str,
    value: &Dynamic,
    fits: fn(&Dynamic) -> bool,
    what: &str,
    example: &str,
) -> Result<Arc<Array>, Diagnostic> {
    let items = value.as_array_ref().ok().filter(|items| !items.is_empty() && items.iter().all(fits));
    let items = items.ok_or_else(|| {
        Diagnostic::error(format!("`{name}` takes a list of {what}"))
            .hint(format!("write something like `{name}({example})`"))
    })?;
    let count: usize =
        items.iter().filter_map(|pair| own::<Choice>(pair.as_array_ref().ok()?.last()?)).map(|it| it.0.len()).sum();
    if items.len() + count > crate::limits::KEYS { Err(grammar::too_many_keys()) } else { Ok(Arc::new(items.clone())) }
}

pub fn register(module: &mut Module) {
    module.set_custom_type::<DVec3>("vec3").set_custom_type::<Color>("color").set_custom_type::<Between>("range");
    module.set_custom_type::<Choice>("choice").set_custom_type::<Keys>("keys").set_custom_type::<Handle>("handle");
    module.set_custom_type::<Option<Force>>("force").set_custom_type::<Particle>("particle");
    for kind in [
        TypeId::of::<DVec3>(),
        TypeId::of::<Color>(),
        TypeId::of::<Between>(),
        TypeId::of::<Choice>(),
        TypeId::of::<Keys>(),
        TypeId::of::<Smooth>(),
        TypeId::of::<Arc<Path>>(),
    ] {
        for name in [rhai::FUNC_TO_STRING, rhai::FUNC_TO_DEBUG] {
            bind(module, name, &[kind], |_, arguments| Ok(text(arguments[0]).into()));
        }
    }
    bind(module, "one_of", &[ANY], |_, arguments| {
        let items = list("one_of", arguments[0], is_choosable, "values or ranges", "[\"red\", \"gold\"]")?;
        Ok(Dynamic::from(Choice(items)))
    });
    bind(module, "keys", &[TypeId::of::<Array>()], |_, arguments| {
        let items = list("keys", arguments[0], is_key, "[fraction, value] pairs", "[[0, 0], [0.1, 1], [1, 0]]")?;
        Ok(Dynamic::from(Keys(items)))
    });
    module.set_custom_type::<Smooth>("keys");
    bind(module, "smooth", &[ANY], |_, arguments| {
        let is_key = |item: &Dynamic| is_choosable(item) || item.is::<Choice>();
        if !arguments[0].is::<Keys>() {
            list("smooth", arguments[0], is_key, "keys, or `keys(…)`", "[0, 1, 0.2]")?;
        }
        Ok(Dynamic::from(Smooth(arguments[0].flatten_clone())))
    });
    register_ranges(module);
}

fn register_ranges(module: &mut Module) {
    let whole = TypeId::of::<i64>();
    let others = [
        TypeId::of::<f64>(),
        TypeId::of::<Array>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<DVec3>(),
        TypeId::of::<Color>(),
    ];
    for parameters in others.into_iter().flat_map(|other| [[other, ANY], [whole, other]]) {
        for name in ["..", "..="] {
            bind(module, name, &parameters, move |_, ends| {
                if let Some(bad) = ends.iter().find(|end| !is_end(end)) {
                    return Err(Diagnostic::error(format!("a range cannot end at {}", describe(bad)))
                        .hint("a range joins two numbers, two vectors or two colours"));
                }
                // Whole numbers make the same range however they are written, so `for i in 0..5.0` counts.
                let whole = |end: &Dynamic| {
                    number(end).filter(|end| end.fract() == 0.0 && end.abs() < 1e15).map(|end| end as i64)
                };
                Ok(match (whole(ends[0]), whole(ends[1])) {
                    (Some(from), Some(to)) if name == ".." => Dynamic::from(from..to),
                    (Some(from), Some(to)) => Dynamic::from(from..=to),
                    _ => Dynamic::from(Between([ends[0].clone(), ends[1].clone()])),
                })
            });
        }
    }
}

/// Whether a value that no property gives a shape to is a number, a vector or a colour.
pub fn shape_of(value: &Dynamic) -> Shape {
    let inner =
        range_ends(value).map(|[from, _]| from).or_else(|| own::<Choice>(value).map(|choice| choice.0[0].clone()));
    match (inner, value.as_immutable_string_ref()) {
        (Some(inner), _) => shape_of(&inner),
        (_, Ok(text)) if text.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '#') => Shape::Color,
        (_, Ok(text)) if text.split("..").any(|end| end.split_whitespace().count() > 1) => Shape::Vector,
        _ if value.is::<Color>() => Shape::Color,
        _ if value.is::<DVec3>() || value.is_array() => Shape::Vector,
        _ => Shape::Number,
    }
}
