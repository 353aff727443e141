//! Compacts a pool's survivors, and gives slots to a step's births.

use super::Declaration;
use super::binding::*;
use super::groups::CompactionBindings;
use super::templates::{COMPACTION, COUNTS};
use crate::shader::layout::shared;
use crate::shader::rows::IndirectArguments;

pub static ALLOCATE_SPAWNS: Declaration<AllocateSpawnsBindings> =
    Declaration::new("allocate_spawns", &[include_str!("allocate_spawns.wgsl"), COUNTS, COMPACTION]);

shared! {
    struct AllocateSpawnsParams {
        timed_births: u32,
        /// The most slots that may be in use, and the most particles that may be alive.
        slots: u32,
        capacity: u32,
        indirect_at: u32,
    }
}

bindings! {
    struct AllocateSpawnsBindings {
        list: CompactionBindings,
        params: Uniform<AllocateSpawnsParams>,
        events: Write<Vec4U>,
        indirect: Write<IndirectArguments>,
    }
}
