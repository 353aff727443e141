//! The table of built-in forces. Each is the function `force_NAME` in `shaders/simulate/forces.wgsl`.

use super::{Integrator, Point, Snippet};
use crate::diagnostic::Span;
use glam::Vec3;

/// A built-in force. It takes a place, a vector or a number, and for most a second number.
#[derive(Debug, PartialEq, Eq)]
pub struct ForceRow {
    pub name: &'static str,
    pub first: (&'static str, ForceArgument),
    pub second: Option<&'static str>,
    /// One that may be left out, for 0. It lies in the first argument's y.
    pub third: Option<&'static str>,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForceArgument {
    Number,
    /// A number above 0. The force acts between neighbours within it.
    Radius,
    Vector,
    /// A vector, or a number that means that much downward.
    Downward,
    /// A vector or a node's name.
    Point,
}

macro_rules! forces {
    ($($name:ident($first:ident: $kind:ident $(, $second:ident $(, [$third:ident])?)?) $help:literal)+) => {
        pub static FORCES: &[ForceRow] = &[$(ForceRow {
            name: stringify!($name),
            first: (stringify!($first), ForceArgument::$kind),
            second: [$(Some(stringify!($second)),)? None][0],
            third: [$($(Some(stringify!($third)),)?)? None][0],
            help: $help,
        }),+];
    };
}

forces! {
    gravity(g: Downward) "Accelerates downward by g, or by a vector, whatever the mass."
    wind(velocity: Vector, strength) "strength × (wind − v)."
    linear_drag(k: Number) "−k × v."
    quadratic_drag(k: Number) "−k × speed × v."
    attract(point: Point, strength) "A pull of constant strength towards a point."
    spring(point: Point, k) "k × (point − position)."
    vortex(axis: Vector, strength) "A push of constant strength around an axis through the emitter."
    turbulence(strength: Number, scale) "Curl noise, with swirls about `scale` metres across."
    seek(point: Point, speed) "Steers towards a point: the wanted velocity less the present one."
    separate(radius: Radius, strength) "Pushes away from each neighbour, from `strength` at no distance to 0 at the radius."
    align(radius: Radius, strength) "strength × (the neighbours' mean velocity − v)."
    cohere(radius: Radius, strength) "strength × (the neighbours' mean position − position)."
    chain(rest_length: Number, k, [damping]) "Springs to the particles whose ids are one lower and one higher, with dampers beside them."
}

#[derive(Clone, Debug)]
pub struct Force {
    pub law: ForceLaw,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ForceLaw {
    /// A first argument that is a number lies in x, but for `Downward`, which is stored as its vector.
    Builtin {
        row: &'static ForceRow,
        first: Point,
        second: f32,
    },
    Snippet(Snippet),
}

impl Force {
    pub fn name(&self) -> &'static str {
        match &self.law {
            ForceLaw::Builtin { row, .. } => row.name,
            ForceLaw::Snippet(_) => "snippet",
        }
    }

    /// For a drag, a wind or a spring, its factors of −v, −speed × v and −x.
    pub fn resistance(&self) -> Option<Vec3> {
        let ForceLaw::Builtin { row, first, second } = &self.law else { return None };
        match (row.name, first) {
            ("linear_drag", Point::Fixed(k)) => Some(Vec3::X * k.x),
            ("quadratic_drag", Point::Fixed(k)) => Some(Vec3::Y * k.x),
            ("wind", _) => Some(Vec3::X * *second),
            ("seek", _) => Some(Vec3::X),
            ("spring", _) => Some(Vec3::Z * *second),
            _ => None,
        }
    }

    /// The reach of a force between neighbours.
    pub fn radius(&self) -> Option<f32> {
        match &self.law {
            ForceLaw::Builtin { row, first: Point::Fixed(Vec3 { x, .. }), .. }
                if row.first.1 == ForceArgument::Radius =>
            {
                Some(*x)
            }
            _ => None,
        }
    }
}

impl ForceRow {
    /// Its parameters' names, with a comma between them.
    pub fn parameters(&self) -> String {
        let required = self.second.map_or(self.first.0.into(), |second| format!("{}, {second}", self.first.0));
        self.third.map_or(required.clone(), |third| format!("{required}, {third}?"))
    }
}

impl Integrator {
    /// How often it sums the forces in a step.
    pub fn stages(self) -> u32 {
        match self {
            Self::Rk4 => 4,
            Self::Midpoint => 2,
            Self::Auto | Self::Euler | Self::ExplicitEuler | Self::None => 1,
        }
    }
}
