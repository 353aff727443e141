//! A part of a step, for contacts, chains and the stages of forces between particles.

use super::Declaration;
use super::binding::*;
use super::groups::SimulationBindings;
use super::templates::{LIFE, MATH, PARTICLE, SIMULATE};

pub static SUBSTEP: Declaration<SubstepBindings> =
    Declaration::new("substep", &[include_str!("substep.wgsl"), MATH, PARTICLE, LIFE, SIMULATE]);

bindings! {
    struct SubstepBindings {
        simulation: SimulationBindings,
    }
}
