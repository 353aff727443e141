//! Turns an argument into the value that a property stores.

use std::sync::Arc;

use glam::{DVec4, Vec4};

use super::argument::Argument;
use super::calls::Handle;
use super::closure::Closure;
use super::draft::Draft;
use super::track::ScriptTrack;
use super::values::{self, Choice, Keys, Smooth, describe, number, own, range_ends};
use super::wording;
use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{self, Excerpt, Reader, Wanted};
use crate::effect::*;
use crate::limits;

type Read<T> = Result<T, Diagnostic>;

impl Draft {
    /// The value, or `None` for the default.
    pub fn read(&mut self, argument: &Argument, wanted: Wanted) -> Read<Option<Value>> {
        if let Some(text) = argument.text() {
            return strictly(wanted, |reader| reader.value(Excerpt::new(&text)));
        }
        let value = &argument.value;
        let names_node = wanted.form == Form::Node || wanted.prop == Some(Prop::Target);
        let read = match wanted.form {
            _ if names_node && value.is::<Handle>() => self.name(argument, wanted.name).map(Value::Name),
            _ if let Some(path) = own::<Arc<Path>>(value) => match wanted.prop {
                Some(Prop::RibbonPath | Prop::Model) => Ok(Value::Path(path)),
                _ if wanted.form == Form::OverLife(Shape::Vector) => Ok(Value::Curve(path.as_curve())),
                _ => Err(wanted.refuse("a path").hint("give a path to `ribbon_path`, `model` or a node's `follow`, or take one point with `point_at(path, p)`")),
            },
            Form::OverLife(_) if let Some(Smooth(keys)) = own(value) => {
                curve(&argument.inside(keys), wanted).map(|curve| Value::Curve(Curve { is_smooth: true, ..curve }))
            }
            Form::Track(_) if value.is_fnptr() => {
                let closure = Closure::capture(argument, &self.code, self.salt(wanted.name))?;
                Ok(Value::Track(Arc::new(ScriptTrack::new(closure, wanted))))
            }
            Form::Word(spellings) => {
                let word = value.as_bool().ok().and_then(|flag| find_word(spellings, &flag.to_string()));
                word.map(Value::Word).ok_or_else(|| wanted.refuse(&describe(value)))
            }
            Form::Fixed(Shape::Pair) if range_ends(value).is_some() => {
                let [low, high] = range(argument, Wanted { form: Form::Fixed(Shape::Number), ..wanted })?;
                Ok(Value::Fixed(DVec4::new(low.x, high.x, 0.0, 0.0)))
            }
            Form::Fixed(_) | Form::Whole | Form::Track(_) => single(argument, wanted).map(Value::Fixed),
            Form::Interval(_)
                if range_ends(value).is_some() || argument.items().is_some_and(|it| has_ranges(&it, wanted)) =>
            {
                range(argument, wanted).map(|[first, second]| Value::Interval(first.min(second), first.max(second)))
            }
            Form::Random(_) | Form::Birth(_) | Form::OverLife(_) => curve(argument, wanted).map(Value::Curve),
            _ => Err(wanted.refuse(&describe(value))),
        };
        read.map(Some).map_err(|error| error.at(&argument.span()))
    }

    /// A name in quotes, or the handle of something that has one.
    pub fn name(&self, argument: &Argument, taker: &str) -> Read<Named> {
        let span = argument.span();
        let named = match (argument.text(), own::<Handle>(&argument.value).and_then(|it| self.name_of(it))) {
            (Some(text), _) => Named { name: text.code.to_string(), span: text.span },
            (_, Some(name)) => Named { name: name.name.clone(), span },
            _ => return Err(Wanted::new(taker, Form::Node).refuse(&describe(&argument.value)).at(&span)),
        };
        if !(1..=limits::NAME_CHARACTERS).contains(&named.name.trim().chars().count()) {
            return Err(Diagnostic::error(format!("`{taker}` takes from 1 to {} characters", limits::NAME_CHARACTERS))
                .at(&named.span)
                .hint("write a short name between the quotes"));
        }
        Ok(named)
    }

    pub fn node_name(&self, argument: &Argument, taker: &str) -> Read<Named> {
        let Named { name, span } = self.name(argument, taker)?;
        Ok(Named { name: name.strip_prefix('#').unwrap_or(&name).into(), span })
    }

    /// A vector, or a node's name.
    pub fn point(&self, argument: &Argument, taker: &str) -> Read<Point> {
        let is_name = |text: &str| !text.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-+.=".contains(c));
        if argument.value.is::<Handle>() || argument.value.as_immutable_string_ref().is_ok_and(|text| is_name(&text)) {
            return self.node_name(argument, taker).map(Point::Node);
        }
        Ok(Point::Fixed(single(argument, Wanted::new(taker, Form::Fixed(Shape::Vector)))?.truncate().as_vec3()))
    }
}

/// Reads text as a setter does, with every slip an error.
fn strictly<T>(wanted: Wanted, job: impl FnOnce(&mut Reader) -> T) -> T {
    job(&mut Reader { wanted, lenient: false, warnings: &mut Vec::new() })
}

pub fn snippet(argument: &Argument, taker: &str) -> Read<Snippet> {
    let wanted = Wanted::new(taker, Form::Snippet(Shape::Number));
    let text = argument.text().ok_or_else(|| wanted.refuse(&describe(&argument.value)).at(&argument.span()))?;
    strictly(wanted, |reader| reader.snippet(Excerpt::new(&text)))
}

/// One value, within its limits.
pub fn single(argument: &Argument, wanted: Wanted) -> Read<DVec4> {
    if let Some(text) = argument.text() {
        return strictly(wanted, |reader| reader.single(Excerpt::new(&text)));
    }
    values::components(&argument.value, &wanted).and_then(|components| wanted.admit(components)).map_err(|error| {
        let too_long = argument.value.as_array_ref().is_ok_and(|items| items.len() > wanted.components());
        let comma = too_long.then(|| wording::decimal_comma(argument.file, argument.tokens.clone())).flatten();
        comma.unwrap_or(error).at(&argument.span())
    })
}

pub fn scalar(argument: &Argument, name: &str, least: f64, greatest: f64) -> Read<f64> {
    Ok(single(argument, Wanted::new(name, Form::Fixed(Shape::Number)).within(least, greatest))?.x)
}

pub fn whole(argument: &Argument, name: &str, greatest: u64) -> Read<u64> {
    Ok(single(argument, Wanted::new(name, Form::Whole).within(0.0, greatest as f64))?.x as u64)
}

pub fn range(argument: &Argument, wanted: Wanted) -> Read<[DVec4; 2]> {
    match (argument.text(), range_ends(&argument.value)) {
        (Some(text), _) => strictly(wanted, |reader| reader.range(Excerpt::new(&text))),
        (_, Some([from, to])) => Ok([single(&argument.with(from), wanted)?, single(&argument.with(to), wanted)?]),
        _ => match argument.items().filter(|items| items.len() == wanted.components() && has_ranges(items, wanted)) {
            Some(items) => {
                let mut ends = [DVec4::ZERO; 2];
                for (component, item) in items.iter().enumerate() {
                    let [from, to] = range(item, Wanted { form: Form::Fixed(Shape::Number), ..wanted })?;
                    (ends[0][component], ends[1][component]) = (from.x, to.x);
                }
                Ok(ends)
            }
            None => Ok([single(argument, wanted)?; 2]),
        },
    }
}

/// Whether a list is a vector with ranges for parts, such as `[-1..1, 0, -1..1]`.
fn has_ranges(items: &[Argument], wanted: Wanted) -> bool {
    let is_range = |item: &Argument| range_ends(&item.value).is_some_and(|[from, _]| number(&from).is_some());
    matches!(wanted.shape(), Shape::Vector | Shape::Scale | Shape::Pair)
        && items.iter().any(is_range)
        && items.iter().all(|item| is_range(item) || number(&item.value).is_some())
}

fn key(at: f64, argument: &Argument, wanted: Wanted) -> Read<Key> {
    let items =
        own::<Choice>(&argument.value).map_or_else(|| vec![argument.clone()], |choice| argument.listed(&choice.0));
    let choices: Read<Vec<[Vec4; 2]>> =
        items.iter().map(|item| Ok(range(item, wanted)?.map(|end| end.as_vec4()))).collect();
    Ok(Key { at: at as f32, choices: choices? })
}

fn curve(argument: &Argument, wanted: Wanted) -> Read<Curve> {
    let over_life = matches!(wanted.form, Form::OverLife(_));
    let placed = own::<Keys>(&argument.value).filter(|_| over_life);
    let is_keys = |items: &Vec<Argument>| {
        let is_flat = items.iter().all(|item| number(&item.value).is_some())
            || (items.len() == wanted.components() && has_ranges(items, wanted));
        over_life && !items.is_empty() && (wanted.shape() == Shape::Number || !is_flat)
    };
    let places: Vec<(f64, Argument)> = match (&placed, argument.items().filter(is_keys)) {
        (Some(keys), _) => placed_keys(&argument.listed(&keys.0))?,
        (_, Some(items)) => {
            let gaps = (items.len() - 1).max(1) as f64;
            items.into_iter().enumerate().map(|(index, item)| (index as f64 / gaps, item)).collect()
        }
        _ => vec![(0.0, argument.clone())],
    };
    let (mut keys, mut count) = (Vec::new(), 0);
    for (at, item) in places {
        let key = key(at, &item, wanted)?;
        count += key.choices.len();
        if count > limits::KEYS {
            return Err(grammar::too_many_keys());
        }
        keys.push(key);
    }
    Ok(Curve { keys, placed: placed.is_some(), is_smooth: false })
}

fn placed_keys<'a>(pairs: &[Argument<'a>]) -> Read<Vec<(f64, Argument<'a>)>> {
    let mut places: Vec<(f64, Argument)> = Vec::new();
    for pair in pairs.iter().filter_map(Argument::items) {
        let at = scalar(&pair[0], "fraction", 0.0, 1.0)?;
        if places.last().is_some_and(|(before, _)| at < *before) {
            return Err(Diagnostic::error("this key comes earlier in the life than the one before it")
                .at(&pair[0].span())
                .hint("put the keys in rising order, from 0 to 1"));
        }
        places.push((at, pair[1].clone()));
    }
    Ok(places)
}
