//! Writes down what the look pass sees.

use super::Declaration;
use super::binding::*;
use super::groups::ItemBindings;
use super::templates::{ITEM, LIFE, MATH, PARTICLE, VIEW};
use crate::shader::layout::shared;

pub static PROBE: Declaration<ProbeBindings> =
    Declaration::new("probe", &[include_str!("probe.wgsl"), MATH, VIEW, PARTICLE, LIFE, ITEM]);

shared! {
    struct ProbeParams {
        /// One of the `PROBE_` constants.
        mode: u32,
        first: u32,
        most: u32,
        /// The particle that `PROBE_ONE` looks for.
        id: u32,
    }
}

bindings! {
    struct ProbeBindings {
        items: ItemBindings,
        params: Uniform<ProbeParams>,
        samples: Write<Vec4U>,
    }
}
