//! The names that a snippet may use, by where it runs.

use super::snippet::{Access, Type, Variable};
use crate::effect::{Param, Shape};
use crate::tree::TIME;

/// Where a snippet runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnippetStage {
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

/// A variable of a snippet, and where the template keeps its value.
pub struct Input {
    pub variable: Variable,
    /// WGSL for the value, in a function that has `particle`, and `surface` or `appearance` where the stage has those.
    pub value: String,
    /// WGSL that stores what the snippet assigned.
    pub store: String,
}

/// A built-in variable: its name and type, its place, the stages that have it, whether `update` may assign it, and why
/// the other stages lack it.
type BuiltIn<'a> = (&'static str, Type, &'static str, &'a [SnippetStage], bool, &'static str);

/// A name that only some snippets of a ribbon have, with its type and its place.
pub type AlongRibbon = (&'static str, Type, &'static str);

/// The last is only for `ribbon_section`.
pub const ALONG_RIBBON: [AlongRibbon; 4] = [
    ("s", Type::Float, "particle.metres"),
    ("tangent", Type::Vec3, "particle.tangent"),
    ("curvature", Type::Float, "particle.curvature"),
    ("q", Type::Float, "particle.q"),
];

/// The value of `camera_position`, whose row is yet to be known.
pub const CAMERA: &str = "fixed(CAMERA_ROW).xyz";

/// `keeps_birth` says that records and sprites have room for `birth_position` and `birth_velocity`.
pub fn inputs(
    stage: SnippetStage,
    params: &[Param],
    attributes: &[Field],
    carried: &[Field],
    keeps_birth: bool,
    along: &[AlongRibbon],
) -> Vec<Input> {
    use SnippetStage::{Birth, Look, Path, Step, Surface, Update};
    const UNMOVED: &str = "it is not known yet when this is worked out";
    const UPDATE: &str = "only `update` has it";
    const SURFACE: &str = "only `shade` and `displace` have it";
    let everywhere: &[SnippetStage] = &[stage];
    // Birth snippets see the moment of birth, whenever they run.
    let [p, age] = if stage == Birth { ["0.0", "0.0"] } else { ["particle.p", "particle.age"] };
    let color = if stage == Surface { "surface.color" } else { "appearance.color" };
    let [first_position, first_velocity] = match stage {
        Surface => ["particle.first_position", "particle.first_velocity"],
        _ => ["position_at_birth(particle)", "velocity_at_birth(particle)"],
    };
    let (after_birth, unborn): (&[SnippetStage], _) = match stage {
        Birth => (&[], UNMOVED),
        _ => (if keeps_birth { everywhere } else { &[] }, "name it in the snippet itself, not in a file's macro"),
    };
    let built_in: [BuiltIn; 21] = [
        ("p", Type::Float, p, everywhere, false, ""),
        ("t", Type::Float, "", everywhere, false, ""),
        ("age", Type::Float, age, everywhere, true, ""),
        ("life", Type::Float, "particle.life", everywhere, false, ""),
        ("id", Type::Float, "particle.number", everywhere, false, ""),
        ("position", Type::Vec3, "particle.position", &[Path, Look, Step, Update, Surface], true, UNMOVED),
        ("velocity", Type::Vec3, "particle.velocity", &[Look, Step, Update, Surface], true, UNMOVED),
        ("dt", Type::Float, "particle.dt", &[Step, Update], false, "only forces and `update` have it"),
        ("color", Type::Vec3, color, &[Update, Surface], true, "only `shade` and `update` have it"),
        ("opacity", Type::Float, "appearance.opacity", &[Update], true, UPDATE),
        ("size", Type::Float, "appearance.size", &[Update], true, UPDATE),
        ("angles", Type::Vec3, "appearance.angles", &[Update], true, UPDATE),
        ("spin", Type::Vec3, "appearance.spin", &[Update], true, UPDATE),
        ("alive", Type::Bool, "appearance.alive", &[Update], true, UPDATE),
        ("uv", Type::Vec2, "surface.uv", &[Surface], false, SURFACE),
        ("normal", Type::Vec3, "surface.normal", &[Surface], false, SURFACE),
        ("birth_position", Type::Vec3, first_position, after_birth, false, unborn),
        ("birth_velocity", Type::Vec3, first_velocity, after_birth, false, unborn),
        (
            "camera_position",
            Type::Vec3,
            CAMERA,
            &[Look, Surface],
            false,
            "only looks have it: motion must not depend on the view",
        ),
        ("view", Type::Vec3, "towards_eye(particle.position)", &[Surface], false, SURFACE),
        ("screen_uv", Type::Vec2, "screen_uv(particle.position)", &[Surface], false, SURFACE),
    ];
    let access = |global: String, assignable: bool| match stage {
        Update if assignable => Access::Write(global),
        _ => Access::Read(global),
    };
    let mut inputs: Vec<Input> = Vec::new();
    let mut add = |variable: Variable, value: String, store: String| {
        // The user's own name wins over one that means nothing here.
        inputs.retain(|known| known.variable.name != variable.name);
        inputs.push(Input { variable, value, store });
    };
    for (name, ty, place, stages, assignable, why_not) in built_in {
        let global = format!("in_{name}");
        let store = format!("{place} = {global};");
        let access = match name {
            "t" => Access::Time,
            _ if stages.contains(&stage) => access(global, assignable),
            _ => Access::Unavailable(why_not),
        };
        let yields = name.contains('_') || name == "view" || stage == Path && name == "position";
        add(Variable { yields, ..Variable::new(name, ty, access) }, place.into(), store);
    }
    for &(name, ty, place) in along {
        let variable = Variable::new(name, ty, Access::Read(format!("in_{name}")));
        add(Variable { yields: true, ..variable }, place.into(), String::new());
    }
    add(Variable::new(TIME, Type::Float, Access::Time), String::new(), String::new());
    let mut add_of_event = |name: &str, ty: Type, global: String, value: String| {
        let access = match stage {
            Surface => Access::Unavailable("`shade` and `displace` see only attributes, so copy it into one"),
            _ => Access::Read(global),
        };
        add(Variable::new(&format!("event.{name}"), ty, access), value, String::new());
    };
    for (name, ty) in EVENT {
        add_of_event(name, ty, format!("in_event_{name}"), format!("particle.event.{name}"));
    }
    for (index, field) in carried.iter().enumerate() {
        let value = field.unpack(&format!("particle.carried[{index}]"));
        add_of_event(&field.name, field.ty, format!("in_carried_{index}"), value);
    }
    for param in params {
        add(param.into(), String::new(), String::new());
    }
    for (index, field) in attributes.iter().enumerate() {
        let (global, row) = (format!("in_attribute_{index}"), format!("particle.attributes[{index}]"));
        let store = format!("{row} = {};", as_row(field.ty, &global));
        add(Variable::new(&field.name, field.ty, access(global, true)), field.unpack(&row), store);
    }
    inputs
}

pub fn is_built_into_events(name: &str) -> bool {
    EVENT.iter().any(|(known, _)| *known == name)
}
