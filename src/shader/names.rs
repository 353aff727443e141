//! The names that a snippet may use, by where it runs.

use super::snippet::{Access, Type, Variable};
use crate::effect::{Effect, Shape};

/// Where a snippet runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Birth,
    /// `offset`, from which the position is made.
    Path,
    Look,
    /// Forces, distances and conditions.
    Step,
    Update,
    /// `shade` and `displace`.
    Surface,
}

/// An attribute, or a value of its own that events carry.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

impl Field {
    /// WGSL for its value in a row.
    pub fn unpack(&self, row: &str) -> String {
        match self.ty {
            Type::Float => format!("{row}.x"),
            Type::Vec2 => format!("{row}.xy"),
            Type::Vec3 => format!("{row}.xyz"),
            Type::Vec4 => row.into(),
            Type::Bool => format!("{row}.x != 0.0"),
        }
    }
}

/// WGSL for a row that holds a value.
pub fn as_row(ty: Type, value: &str) -> String {
    match ty {
        Type::Float | Type::Bool => format!("vec4f(f32({value}), vec3f())"),
        Type::Vec2 => format!("vec4f({value}, vec2f())"),
        Type::Vec3 => format!("vec4f({value}, 0.0)"),
        Type::Vec4 => value.into(),
    }
}

/// Colours are three numbers in snippets; opacity is a value of its own.
pub fn type_of(shape: Shape) -> Type {
    match shape {
        Shape::Number => Type::Float,
        Shape::Pair => Type::Vec2,
        Shape::Vector | Shape::Scale | Shape::Color => Type::Vec3,
        Shape::Flag => Type::Bool,
    }
}

const EVENT: [(&str, Type); 7] = [
    ("position", Type::Vec3),
    ("velocity", Type::Vec3),
    ("color", Type::Vec3),
    ("size", Type::Float),
    ("age", Type::Float),
    ("life", Type::Float),
    ("id", Type::Float),
];

pub fn variables(moment: Moment, effect: &Effect, attributes: &[Field], carried: &[Field]) -> Vec<Variable> {
    use Moment::{Look, Step, Surface, Update};
    const UNMOVED: &str = "it is not known yet when this is worked out";
    const UPDATE: &str = "only `update` has it";
    const SURFACE: &str = "only `shade` and `displace` have it";
    let everywhere: &[Moment] = &[moment];
    let built_in: [(&str, Type, &[Moment], bool, &str); 16] = [
        ("p", Type::Float, everywhere, false, ""),
        ("t", Type::Float, everywhere, false, ""),
        ("age", Type::Float, everywhere, true, ""),
        ("life", Type::Float, everywhere, false, ""),
        ("id", Type::Float, everywhere, false, ""),
        ("position", Type::Vec3, &[Look, Step, Update, Surface], true, UNMOVED),
        ("velocity", Type::Vec3, &[Look, Step, Update, Surface], true, UNMOVED),
        ("dt", Type::Float, &[Step, Update], false, "only forces and `update` have it"),
        ("color", Type::Vec3, &[Update, Surface], true, "only `shade` and `update` have it"),
        ("opacity", Type::Float, &[Update], true, UPDATE),
        ("size", Type::Float, &[Update], true, UPDATE),
        ("angles", Type::Vec3, &[Update], true, UPDATE),
        ("spin", Type::Vec3, &[Update], true, UPDATE),
        ("alive", Type::Bool, &[Update], true, UPDATE),
        ("uv", Type::Vec2, &[Surface], false, SURFACE),
        ("normal", Type::Vec3, &[Surface], false, SURFACE),
    ];
    let access = |global: String, assignable: bool| match moment {
        Update if assignable => Access::Write(global),
        _ => Access::Read(global),
    };
    let mut variables = Vec::new();
    let mut add = |name: String, ty, access| {
        // The user's own name wins over one that means nothing here.
        variables.retain(|known: &Variable| known.name != name);
        variables.push(Variable { name, ty, access });
    };
    for (name, ty, moments, assignable, why_not) in built_in {
        let known = moments.contains(&moment);
        add(
            name.into(),
            ty,
            if known { access(format!("in_{name}"), assignable) } else { Access::Unavailable(why_not) },
        );
    }
    let of_event = EVENT.iter().map(|(name, ty)| (*name, *ty, format!("in_event_{name}")));
    let own = carried.iter().enumerate().map(|(index, field)| (&*field.name, field.ty, format!("in_carried_{index}")));
    for (name, ty, global) in of_event.chain(own) {
        let not_here = Access::Unavailable("`shade` and `displace` see only attributes, so copy it into one");
        add(format!("event.{name}"), ty, if moment == Surface { not_here } else { Access::Read(global) });
    }
    for Variable { name, ty, access } in effect.params.iter().map(Variable::from) {
        add(name, ty, access);
    }
    for (index, field) in attributes.iter().enumerate() {
        add(field.name.clone(), field.ty, access(format!("in_attribute_{index}"), true));
    }
    variables
}

pub fn is_built_into_events(name: &str) -> bool {
    EVENT.iter().any(|(known, _)| *known == name)
}
