//! Writes the indirect arguments for one chunk of a list whose length only the GPU knows.

use super::Declaration;
use super::binding::*;
use super::templates::COUNTS;

use crate::shader::layout::shared;
use crate::shader::rows::IndirectArguments;

pub static INDIRECT: Declaration<IndirectBindings> =
    Declaration::new("indirect", &[include_str!("indirect.wgsl"), COUNTS]);

shared! {
    struct IndirectParams {
        count_at: u32,
        /// The items for each that is counted there.
        items_each: u32,
        /// The chunk, and how much of it may be drawn.
        first: u32,
        most: u32,
        most_drawn: u32,
        /// Of the whole list.
        shown_fraction: f32,
        indices_each: u32,
        /// 0 for one instance an item.
        instances: u32,
        indirect_at: u32,
    }
}

bindings! {
    struct IndirectBindings {
        params: Uniform<IndirectParams>,
        counters: Read<U32>,
        indirect: Write<IndirectArguments>,
    }
}
