//! Writes the events that particles raised into an event buffer.

use super::Declaration;
use super::binding::*;
use super::groups::SimulationBindings;
use super::templates::{LIFE, MATH, PARTICLE, SIMULATE};
use crate::shader::layout::shared;

pub static EMIT_EVENTS: Declaration<EmitEventsBindings> =
    Declaration::new("emit_events", &[include_str!("emit_events.wgsl"), MATH, PARTICLE, LIFE, SIMULATE]);

shared! {
    struct EmitEventsParams {
        trigger: u32,
        interval: f32,
        /// Which of the times that an interval fell in the step, from the last.
        repeat: u32,
        births_each: u32,
        /// From the end of this step to the end of the one in which the births are made.
        delay: f32,
        /// Sets the ids of its births apart from those of other steps and events.
        salt: u32,
    }
}

bindings! {
    struct EmitEventsBindings {
        simulation: SimulationBindings,
        params: Uniform<EmitEventsParams>,
        /// Of the emitter that hears them.
        events: Write<Vec4U>,
    }
}
