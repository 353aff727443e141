//! One fixed step of a simulated emitter.

use super::Declaration;
use super::binding::*;
use super::groups::SimulationBindings;
use super::templates::{LIFE, MATH, PARTICLE, SIMULATE};

pub static STEP: Declaration<StepBindings> =
    Declaration::new("step", &[include_str!("step.wgsl"), MATH, PARTICLE, LIFE, SIMULATE]);

bindings! {
    struct StepBindings {
        simulation: SimulationBindings,
        events: Read<Vec4U>,
    }
}
