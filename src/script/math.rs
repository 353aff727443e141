//! Arithmetic for scripts, in which integers and floats mix, and vectors and colours count too.

use std::any::TypeId;

use glam::{DVec3, DVec4};
use rhai::{Array, Dynamic, Module};

use super::engine::{ANY, NUMBERS, bind};
use super::values::{self, Color, number, own, range_ends, vector};
use super::{lint, noise, random};
use crate::diagnostic::Diagnostic;
use crate::effect::grammar::Wanted;
use crate::effect::{Form, Shape};
use crate::limits;
use crate::tree::easing::EASINGS;

const VECTOR: TypeId = TypeId::of::<DVec3>();
const LIST: TypeId = TypeId::of::<Array>();
const COLOR: TypeId = TypeId::of::<Color>();

type Unary = fn(f64) -> f64;
pub type Binary = fn(f64, f64) -> f64;
type Ternary = fn(f64, f64, f64) -> f64;
/// How many vectors it takes, what it gives, and the function. A number is in all three components.
type Spatial = (usize, Shape, fn(DVec3, DVec3) -> DVec3);

pub const UNARY: [(&str, Unary); 19] = [
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log", f64::ln),
    ("radians", f64::to_radians),
    ("degrees", f64::to_degrees),
    ("to_radians", f64::to_radians),
    ("to_degrees", f64::to_degrees),
    ("fract", |x| x - x.floor()),
    ("to_float", |x| x),
];

/// These give integers, so that their results can index a list.
pub const ROUNDING: [(&str, Unary); 4] =
    [("floor", f64::floor), ("ceil", f64::ceil), ("ceiling", f64::ceil), ("round", f64::round)];

pub const BINARY: [(&str, Binary); 6] = [
    ("atan", f64::atan2),
    ("atan2", f64::atan2),
    ("hypot", f64::hypot),
    ("pow", f64::powf),
    ("mod", |x, y| x - y * (x / y).floor()),
    ("step", |edge, x| f64::from(x >= edge)),
];

pub const OPERATORS: [(&str, Binary); 4] =
    [("+", |a, b| a + b), ("-", |a, b| a - b), ("*", |a, b| a * b), ("/", |a, b| a / b)];

pub const TERNARY: [(&str, Ternary); 2] = [
    ("clamp", |x, least, greatest| x.max(least).min(greatest)),
    ("smoothstep", |from, to, x| {
        let fraction = ((x - from) / (to - from)).clamp(0.0, 1.0);
        fraction * fraction * (3.0 - 2.0 * fraction)
    }),
];

pub const SPATIAL: [(&str, Spatial); 6] = [
    ("-", (1, Shape::Vector, |a, _| -a)),
    ("length", (1, Shape::Number, |a, _| DVec3::splat(a.length()))),
    ("normalize", (1, Shape::Vector, |a, _| a.normalize_or_zero())),
    ("dot", (2, Shape::Number, DVec3::dot_into_vec)),
    ("cross", (2, Shape::Vector, DVec3::cross)),
    ("distance", (2, Shape::Number, |a, b| DVec3::splat(a.distance(b)))),
];

fn componentwise(function: Binary, a: DVec3, b: DVec3) -> DVec3 {
    DVec3::new(function(a.x, b.x), function(a.y, b.y), function(a.z, b.z))
}

fn of_shape(name: &str, shape: Shape, value: &Dynamic) -> Result<DVec4, Diagnostic> {
    values::components(value, &Wanted::new(name, Form::Fixed(shape)))
}

fn scalar(name: &str, value: &Dynamic) -> Result<f64, Diagnostic> {
    number(value).map_or_else(|| Ok(of_shape(name, Shape::Number, value)?.x), Ok)
}

fn space(name: &str, shape: Shape, value: &Dynamic) -> Result<DVec3, Diagnostic> {
    own(value).map_or_else(|| Ok(of_shape(name, shape, value)?.truncate()), Ok)
}

fn scalars<const N: usize>(
    name: &str,
    arguments: &[&mut Dynamic],
    mut values: [f64; N],
) -> Result<[f64; N], Diagnostic> {
    for (value, argument) in values.iter_mut().zip(arguments) {
        *value = scalar(name, argument)?;
    }
    Ok(values)
}

/// An integer if that is exact.
pub fn tidy(number: f64) -> Dynamic {
    if number.fract() == 0.0 && number.abs() < 1e15 { Dynamic::from_int(number as i64) } else { number.into() }
}

pub fn register(module: &mut Module) {
    register_numbers(module);
    register_xor(module);
    register_vectors(module);
    register_colors(module);
    for name in ["mix", "lerp"] {
        bind(module, name, &[ANY; 3], |_, given| {
            blend("mix", given[0], given[1], DVec4::splat(scalar("mix", given[2])?))
        });
    }
    for (name, easing) in &*EASINGS {
        bind(module, name, &[ANY], |_, given| Ok(easing.at(scalar(name, given[0])?).into()));
    }
    bind(module, "noise", &[ANY], |_, given| {
        let listed = || {
            given[0].as_array_ref().ok().filter(|items| (1..=4).contains(&items.len()))?.iter().map(number).collect()
        };
        let point: Option<Vec<f64>> =
            number(given[0]).map(|x| vec![x]).or(own(given[0]).map(|v: DVec3| v.to_array().into())).or_else(listed);
        let wrong = || {
            Diagnostic::error(format!(
                "`noise` takes a number, a vector or up to four numbers in a list, not {}",
                values::describe(given[0])
            ))
        };
        Ok(noise::noise(&point.ok_or_else(|| wrong().hint("write `noise(t)` or `noise([x, y])`"))?).into())
    });
    bind(module, "rand", &[], |_, _| Ok(random::next().into()));
    bind(module, "rand", &[ANY], |_, given| {
        let [from, to] = range_ends(given[0]).ok_or_else(|| {
            Diagnostic::error(format!("`rand` takes a range or nothing, not {}", values::describe(given[0])))
                .hint("write `rand()` for 0 to 1, or `rand(2..5)`")
        })?;
        let components = if number(&from).is_some() { 1 } else { 4 };
        let fractions = std::array::from_fn(|component| if component < components { random::next() } else { 0.0 });
        blend("rand", &from, &to, DVec4::from_array(fractions))
    });
}

fn blend(name: &str, from: &Dynamic, to: &Dynamic, fractions: DVec4) -> Result<Dynamic, Diagnostic> {
    let shape = values::shape_of(from);
    let (from, to) = (of_shape(name, shape, from)?, of_shape(name, shape, to)?);
    Ok(shaped(shape, from + (to - from) * fractions))
}

/// A number, a flag, a vector or a colour.
pub fn shaped(shape: Shape, components: DVec4) -> Dynamic {
    match shape {
        Shape::Vector => Dynamic::from(components.truncate()),
        Shape::Color => Dynamic::from(Color(components)),
        Shape::Flag => (components.x != 0.0).into(),
        _ => components.x.into(),
    }
}

fn register_numbers(module: &mut Module) {
    for kind in NUMBERS {
        for (name, function) in UNARY {
            bind(module, name, &[kind], move |_, given| Ok(function(scalar(name, given[0])?).into()));
        }
        for (name, function) in ROUNDING {
            bind(module, name, &[kind], move |_, given| Ok(tidy(function(scalar(name, given[0])?))));
        }
    }
    for (name, function) in BINARY {
        bind(module, name, &[ANY; 2], move |_, given| {
            Ok(function(scalar(name, given[0])?, scalar(name, given[1])?).into())
        });
    }
    for (name, function) in TERNARY {
        bind(module, name, &[ANY; 3], move |_, given| {
            scalars(name, given, [0.0; 3]).map(|[a, b, c]| tidy(function(a, b, c)))
        });
    }
    bind(module, "range", &[ANY; 3], |_, given| {
        let [from, to, step] = scalars("range", given, [0.0; 3])?;
        // One too many, so that a list past the limit is refused rather than cut short.
        let count = ((to - from) / step).ceil().min(limits::ARRAY_ITEMS as f64 + 1.0) as usize;
        Ok((0..count).map(|index| from + step * index as f64).collect())
    });
    for (name, function) in [OPERATORS[3], ("**", f64::powf)] {
        operator(module, name, [NUMBERS[0]; 2], move |a, b| Ok(tidy(function(scalar(name, a)?, scalar(name, b)?))));
    }
}

fn register_xor(module: &mut Module) {
    for number in NUMBERS {
        for other in [NUMBERS[0], NUMBERS[1], ANY] {
            operator(module, "^", [number, other], |_, _| Err(lint::caret()));
        }
        operator(module, "^", [ANY, number], |_, _| Err(lint::caret()));
    }
    bind(module, "xor", &[ANY; 2], |_, given| {
        if let (Ok(a), Ok(b)) = (given[0].as_bool(), given[1].as_bool()) {
            return Ok((a != b).into());
        }
        let whole = |value: &Dynamic| {
            let exact = value.as_int().ok().or_else(|| tidy(number(value)?).as_int().ok());
            exact.ok_or_else(|| {
                Diagnostic::error("`xor` takes two whole numbers, or two of `true` and `false`")
                    .hint("use `floor(…)` or `round(…)` on a fraction")
            })
        };
        Ok((whole(given[0])? ^ whole(given[1])?).into())
    });
}

/// Binds an operator, and its form that assigns.
fn operator(
    module: &mut Module,
    name: &str,
    operands: [TypeId; 2],
    function: impl Fn(&Dynamic, &Dynamic) -> Result<Dynamic, Diagnostic> + Copy + Send + Sync + 'static,
) {
    bind(module, name, &operands, move |_, given| function(given[0], given[1]));
    bind(module, &format!("{name}="), &operands, move |_, given| {
        *given[0] = function(given[0], given[1])?;
        Ok(Dynamic::UNIT)
    });
}

fn register_vectors(module: &mut Module) {
    bind(module, "vec3", &[ANY; 3], |_, given| Ok(Dynamic::from(DVec3::from(scalars("vec3", given, [0.0; 3])?))));
    bind(module, "vec3", &[ANY], |_, given| Ok(Dynamic::from(space("vec3", Shape::Scale, given[0])?)));
    for (name, function) in OPERATORS {
        let mut operands = vec![[VECTOR, VECTOR], [VECTOR, LIST], [LIST, VECTOR]];
        operands.extend(NUMBERS.iter().flat_map(|number| [[VECTOR, *number], [*number, VECTOR]]));
        // `+` on a list is Rhai's joining.
        if name != "+" {
            operands.extend(NUMBERS.iter().flat_map(|number| [[LIST, *number], [*number, LIST]]).chain([[LIST, LIST]]));
        }
        for operands in operands {
            operator(module, name, operands, move |a, b| {
                Ok(Dynamic::from(componentwise(function, space(name, Shape::Scale, a)?, space(name, Shape::Scale, b)?)))
            });
        }
    }
    for (name, equal) in [("==", true), ("!=", false)] {
        bind(
            module,
            name,
            &[VECTOR, ANY],
            move |_, given| Ok(((vector(given[0]) == vector(given[1])) == equal).into()),
        );
    }
    for kind in [VECTOR, LIST] {
        for (name, (count, shape, function)) in SPATIAL {
            bind(module, name, &[kind, ANY][..count], move |_, given| {
                let [a, b] = [0, count - 1].map(|index| space(name, Shape::Vector, given[index]));
                Ok(shaped(shape, function(a?, b?).extend(0.0)))
            });
        }
        for (component, name) in ["x", "y", "z"].into_iter().enumerate() {
            bind(module, &format!("get${name}"), &[kind], move |_, given| {
                Ok(space(name, Shape::Vector, given[0])?[component].into())
            });
            for number in NUMBERS {
                bind(module, &format!("set${name}"), &[kind, number], move |_, given| {
                    let value = scalar(name, given[1])?;
                    if kind == LIST {
                        *given[0] = Dynamic::from(space(name, Shape::Vector, given[0])?);
                    }
                    given[0].write_lock::<DVec3>().into_iter().for_each(|mut vector| vector[component] = value);
                    Ok(Dynamic::UNIT)
                });
            }
        }
    }
}

fn register_colors(module: &mut Module) {
    for count in [3, 4] {
        bind(module, "rgb", &[ANY; 4][..count], |_, given| {
            let [red, green, blue, alpha] = scalars("rgb", given, [1.0; 4])?;
            Ok(Dynamic::from(Color(DVec4::new(red, green, blue, alpha.clamp(0.0, 1.0)))))
        });
        bind(module, "hsl", &[ANY; 4][..count], |_, given| {
            let [hue, saturation, lightness, alpha] = scalars("hsl", given, [1.0; 4])?.map(|value| value as f32);
            let color = csscolorparser::Color::from_hsla(hue, saturation, lightness, alpha).clamp();
            Ok(Dynamic::from(Color(DVec4::from(color.to_array().map(f64::from)))))
        });
    }
    bind(module, "rgb", &[ANY], |_, given| Ok(Dynamic::from(Color(of_shape("rgb", Shape::Color, given[0])?))));
    let tint = |value: &Dynamic| {
        number(value).map_or_else(|| of_shape("*", Shape::Color, value), |it| Ok(DVec3::splat(it).extend(1.0)))
    };
    for operands in NUMBERS.iter().flat_map(|number| [[COLOR, *number], [*number, COLOR]]).chain([[COLOR, COLOR]]) {
        operator(module, "*", operands, move |a, b| Ok(Dynamic::from(Color(tint(a)? * tint(b)?))));
    }
    for (component, name) in ["r", "g", "b", "a"].into_iter().enumerate() {
        bind(module, &format!("get${name}"), &[COLOR], move |_, given| {
            Ok(of_shape(name, Shape::Color, given[0])?[component].into())
        });
        bind(module, &format!("set${name}"), &[COLOR, ANY], move |_, given| {
            let value = scalar(name, given[1])?;
            given[0].write_lock::<Color>().into_iter().for_each(|mut color| color.0[component] = value);
            Ok(Dynamic::UNIT)
        });
    }
}
