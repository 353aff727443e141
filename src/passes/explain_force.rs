//! Writes down one force on one particle.

use super::Declaration;
use super::binding::*;
use super::groups::SimulationBindings;
use super::templates::{LIFE, MATH, PARTICLE, SIMULATE};
use crate::shader::layout::shared;

pub static EXPLAIN_FORCE: Declaration<ExplainForceBindings> =
    Declaration::new("explain_force", &[include_str!("explain_force.wgsl"), MATH, PARTICLE, LIFE, SIMULATE]);

shared! {
    struct ExplainForceParams {
        id: u32,
        force: u32,
    }
}

bindings! {
    struct ExplainForceBindings {
        simulation: SimulationBindings,
        params: Uniform<ExplainForceParams>,
        forces: Write<Vec4F>,
    }
}
