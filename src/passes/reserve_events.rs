//! Lists the particles that raised an event, and makes room for those events in a buffer.

use super::Declaration;
use super::binding::*;
use super::groups::CompactionBindings;
use super::templates::{COMPACTION, COUNTS};
use crate::shader::layout::shared;
use crate::shader::rows::IndirectArguments;

pub static RESERVE_EVENTS: Declaration<ReserveEventsBindings> =
    Declaration::new("reserve_events", &[include_str!("reserve_events.wgsl"), COUNTS, COMPACTION]);

shared! {
    struct ReserveEventsParams {
        births_each: u32,
        most_events: u32,
        indirect_at: u32,
    }
}

bindings! {
    struct ReserveEventsBindings {
        list: CompactionBindings,
        params: Uniform<ReserveEventsParams>,
        /// Of the emitter that hears them.
        events: Write<Vec4U>,
        indirect: Write<IndirectArguments>,
    }
}
