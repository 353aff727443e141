//! Copies each particle's state for the others to read.

use super::Declaration;
use super::groups::SimulationBindings;
use super::templates::{LIFE, MATH, PARTICLE, SIMULATE};

pub static COPY_NEIGHBOURS: Declaration<SimulationBindings> =
    Declaration::new("copy_neighbours", &[include_str!("copy_neighbours.wgsl"), MATH, PARTICLE, LIFE, SIMULATE]);
