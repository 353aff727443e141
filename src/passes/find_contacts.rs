//! Finds which balls may touch in a step, and which strike each other in a substep.

use super::Declaration;
use super::groups::SimulationBindings;
use super::templates::{LIFE, MATH, PARTICLE, SIMULATE};

pub static FIND_CONTACTS: Declaration<SimulationBindings> =
    Declaration::new("find_contacts", &[include_str!("find_contacts.wgsl"), MATH, PARTICLE, LIFE, SIMULATE]);
