//! What to say about a call on a handle that is not one it takes.

use super::{CONSTRUCTORS, Kind, METHODS};
use crate::diagnostic::{Diagnostic, nearest};
use crate::effect::grammar::{Wanted, listed, quoted};
use crate::effect::{FORCES, Form, Row, Shape, TABLE};
use crate::script::argument::Call;
use crate::script::wording;

/// Words from other particle systems, and what to write here.
const ELSEWHERE: [(&str, &str); 16] = [
    ("radial_speed", "radial_velocity"),
    ("speed", "velocity"),
    ("life", "life_time"),
    ("lifespan", "life_time"),
    ("rate", "spawn_rate"),
    ("emission_rate", "spawn_rate"),
    ("count", "burst"),
    ("max_particles", "capacity"),
    ("alpha", "opacity"),
    ("radius", "size"),
    ("width", "ribbon_width"),
    ("blend", "blending"),
    ("sprite", "texture"),
    ("image", "texture"),
    ("spread", "cone"),
    ("trail", "trail_interval"),
];

fn names(kind: Kind) -> impl Iterator<Item = &'static str> {
    let rows = TABLE.iter().filter(move |row| kind.takes(row)).map(|row| row.name);
    rows.chain(METHODS.iter().filter(move |method| method.kinds.contains(&kind)).map(|method| method.name))
}

/// Whether any handle has a method of this name.
pub fn is_method(name: &str) -> bool {
    TABLE.iter().any(|row| row.name == name) || METHODS.iter().any(|method| method.name == name)
}

pub fn method(kind: Kind, &Call { name, file, .. }: &Call) -> Diagnostic {
    let takers: Vec<_> = Kind::ALL.into_iter().filter(|other| names(*other).any(|known| known == name)).collect();
    let synonym = ELSEWHERE.iter().find(|(other, ours)| *other == name && names(kind).any(|known| known == *ours));
    let hint = if let Some((_, ours)) = synonym {
        format!("did you mean `{ours}`?")
    } else if kind == Kind::Emitter && FORCES.iter().any(|force| force.name == name) {
        format!("it is a force: write `.force({name}(…))`")
    } else if !takers.is_empty() {
        format!("it belongs to {}", listed(takers.iter().map(|kind| kind.constructor()), "and"))
    } else if CONSTRUCTORS.iter().any(|constructor| constructor.name == name) {
        format!("end the chain with `;`, and start `{name}(…)` without a dot")
    } else if (0..file.tokens.len()).any(|at| file.text(at) == "fn" && file.text(at + 1) == name) {
        format!("write `{name}(handle)`; a `fn` that is called with a dot gets the handle as `this`")
    } else if let Some(known) = nearest(name, names(kind)) {
        format!("did you mean `{known}`?")
    } else {
        "the reference lists the settings".into()
    };
    Diagnostic::error(format!("`{}` has no setting {}", kind.constructor(), quoted(name))).hint(hint)
}

pub fn not_a_field(name: &str) -> Diagnostic {
    let known = nearest(name, Kind::ALL.into_iter().flat_map(names)).unwrap_or(name);
    Diagnostic::error(format!("{} needs its value in round brackets", quoted(name)))
        .hint(format!("write `.{known}(…)`"))
}

/// The arguments of a call as one list, if that is short enough for a hint.
pub fn bracketed(call: &Call) -> Option<String> {
    let span = call.file.span(call.arguments.first()?.tokens.start..call.arguments.last()?.tokens.end);
    (span.text().len() < 50 && !span.text().contains('\n')).then(|| format!("[{}]", span.text()))
}

pub fn not_one_value(call: &Call, row: &Row) -> Diagnostic {
    let (wanted, name, given) = (Wanted::from(row.prop), row.name, call.arguments.len());
    let is_list = given == wanted.components() || (wanted.shape() == Shape::Color && given == 3);
    if let Some(comma) = wording::decimal_comma(call.file, call.tokens()).filter(|_| !is_list) {
        return comma;
    }
    let hint = match (bracketed(call), row.form) {
        (Some(list), _) if is_list && wanted.shape() == Shape::Color && !list.contains('"') => {
            format!("write `{name}(rgb({}))`", &list[1..list.len() - 1])
        }
        (Some(list), _) if is_list => format!("write `{name}({list})`"),
        (Some(list), Form::OverLife(_)) => format!("for keys over life, write `{name}({list})`"),
        (Some(_), Form::Birth(_) | Form::Random(_) | Form::Interval(_)) if given == 2 => {
            let [from, to] = [0, 1].map(|index| call.arguments[index].span());
            format!("for a range, write `{name}({}..{})`", from.text(), to.text())
        }
        _ => format!("write something like `{name}({})`", wanted.described().1),
    };
    Diagnostic::error(format!("`{name}` takes one value, and is given {given}")).hint(hint)
}
