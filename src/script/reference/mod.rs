//! Every name that a script or a snippet may use, gathered from the tables that bind them.

mod examples;
mod language;
mod pages;

pub use pages::{definitions, markdown};

use super::calls::{CONSTRUCTORS, Kind, METHODS};
use crate::effect::grammar::{listed, number_text};
use crate::effect::*;

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: &'static str,
    /// How it is written: `cone(half_angle, speed)`. A parameter that may be left out ends in `?`.
    pub signature: String,
    /// One of [`GROUPS`].
    pub group: &'static str,
    pub help: &'static str,
    /// The constructors of the handles that take it. Empty if it is not a method.
    pub on: Vec<&'static str>,
    /// For a property, what it takes and its default. Empty otherwise.
    pub takes: String,
    pub default: String,
    pub row: Option<&'static Row>,
}

impl Entry {
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let inside = self.signature.split_once('(').and_then(|(_, rest)| rest.split(')').next());
        inside.unwrap_or_default().split_terminator(", ")
    }
}

pub const GROUPS: [&str; 17] = [
    "Constructors",
    "Functions",
    "Constants",
    "Emitter calls",
    "Spawn",
    "Birth",
    "Formula motion",
    "Simulation",
    "Forces",
    "Look",
    "Ribbon calls",
    "Events",
    "Nodes",
    "Lights",
    "Camera",
    "Scene",
    "Snippet names",
];

/// Something that is called without a handle.
#[derive(Clone, Copy)]
pub(super) struct Function {
    pub name: &'static str,
    pub parameters: &'static str,
    group: &'static str,
    help: &'static str,
}

impl Function {
    pub fn signature(&self) -> String {
        match FORCES.iter().find(|force| force.name == self.name) {
            Some(force) => format!("{}({})", self.name, force.parameters()),
            None => format!("{}({})", self.name, self.parameters),
        }
    }
}

pub(super) fn functions() -> impl Iterator<Item = Function> {
    let constructors = CONSTRUCTORS.iter().map(|it| Function {
        name: it.name,
        parameters: it.parameters,
        group: "Constructors",
        help: it.help,
    });
    let others = language::FUNCTIONS.iter().flat_map(|&(names, parameters, help)| {
        names.split(' ').map(move |name| Function { name, parameters, group: "Functions", help })
    });
    let forces = FORCES.iter().map(|it| Function { name: it.name, parameters: "", group: "Forces", help: it.help });
    constructors.chain(others).chain(forces)
}

/// In the order of [`GROUPS`].
pub fn entries() -> Vec<Entry> {
    let plain = |name, signature, group, help| Entry {
        name,
        signature,
        group,
        help,
        on: Vec::new(),
        takes: String::new(),
        default: String::new(),
        row: None,
    };
    let mut entries: Vec<_> = functions().map(|it| plain(it.name, it.signature(), it.group, it.help)).collect();
    entries.extend(language::CONSTANTS.iter().map(|&(name, help)| plain(name, name.into(), "Constants", help)));
    entries.extend(language::SNIPPET_NAMES.iter().map(|&(signature, help)| {
        plain(signature.split(['(', '.']).next().unwrap_or(signature), signature.into(), "Snippet names", help)
    }));
    entries.extend(METHODS.iter().map(|method| {
        let group = match method.kinds[0] {
            Kind::Ribbon => "Ribbon calls",
            Kind::Camera => "Camera",
            Kind::Scene => "Scene",
            Kind::Send => "Events",
            _ if method.name.starts_with("on_") || method.name.ends_with("_on") => "Events",
            _ => "Emitter calls",
        };
        let on = method.kinds.iter().map(|kind| kind.constructor()).collect();
        Entry { on, ..plain(method.name, format!("{}({})", method.name, method.parameters), group, method.help) }
    }));
    entries.extend(TABLE.iter().map(|row| Entry {
        on: Kind::ALL.into_iter().filter(|kind| kind.takes(row)).map(Kind::constructor).collect(),
        takes: takes(row),
        default: default(row),
        row: Some(row),
        ..plain(row.name, format!("{}(value)", row.name), group(row.owner), row.help)
    }));
    entries.sort_by_key(|entry| GROUPS.iter().position(|group| *group == entry.group));
    entries
}

fn group(owner: Owner) -> &'static str {
    match owner {
        Owner::Spawn => "Spawn",
        Owner::Birth => "Birth",
        Owner::Motion => "Formula motion",
        Owner::Simulation => "Simulation",
        Owner::Look => "Look",
        Owner::Node => "Nodes",
        Owner::Light => "Lights",
        Owner::Camera => "Camera",
        Owner::Scene => "Scene",
    }
}

fn takes(row: &Row) -> String {
    let shape = match grammar::Wanted::from(row.prop).shape() {
        Shape::Number => "number",
        Shape::Pair => "two numbers",
        Shape::Vector => "vector",
        Shape::Scale => "number or vector",
        Shape::Color => "colour",
        Shape::Flag => "true or false",
    };
    let takes = match row.form {
        Form::Fixed(_) => shape.into(),
        Form::Whole => "whole number".into(),
        Form::Interval(_) => format!("{shape} range"),
        Form::Track(_) => format!("{shape}; track"),
        Form::Random(_) => format!("{shape}; random"),
        Form::Birth(_) => format!("{shape}; at birth"),
        Form::OverLife(_) => format!("{shape}; over life"),
        Form::Snippet(_) => format!("{shape} snippet"),
        Form::Word(spellings) => listed(spellings.iter().flat_map(|words| words.iter().copied()), "or"),
        Form::Node => "node".into(),
        Form::Texture | Form::Mesh => "name or file".into(),
        Form::Text => "text".into(),
    };
    if row.unit.is_empty() { takes } else { format!("{takes} ({})", row.unit) }
}

fn default(row: &Row) -> String {
    let numbers =
        |components: &[f64]| components.iter().map(|component| number_text(*component)).collect::<Vec<_>>().join(", ");
    match (row.form, grammar::Wanted::from(row.prop).shape(), row.default) {
        (Form::Word(spellings), ..) => format!("\"{}\"", spellings[0][0]),
        (.., []) => String::new(),
        (_, Shape::Flag, [flag]) => (*flag != 0.0).to_string(),
        (_, Shape::Color, components) => format!("rgb({})", numbers(&components[..3])),
        (.., [number]) => number_text(*number),
        (.., components) => format!("[{}]", numbers(components)),
    }
}
