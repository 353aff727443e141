//! Cuts the sorted lists of several outputs into depth slices, and writes the arguments of a draw for each.

use super::Declaration;
use super::binding::*;
use super::templates::{COUNTS, MATH};
use crate::shader::layout::shared;
use crate::shader::rows::IndirectArguments;

pub static DEPTH_SLICES: Declaration<DepthSlicesBindings> =
    Declaration::new("depth_slices", &[include_str!("depth_slices.wgsl"), MATH, COUNTS]);

shared! {
    /// Names that end in `_at` are places in `words`, but for the last.
    struct DepthSlicesParams {
        members: u32,
        rounds: u32,
        /// For each slicing, where each draw ends in its list, and then whether all the items were drawn.
        ends_at: u32,
        /// For each draw, the place of its first item.
        starts_at: u32,
        /// Of all the members' items.
        shown_fraction: f32,
        indirect_at: u32,
    }
}

bindings! {
    struct DepthSlicesBindings {
        params: Uniform<DepthSlicesParams>,
        /// A `SlicedOutput` for each.
        members: Table,
        /// It starts with the length of each member's list.
        words: Write<U32>,
        indirect: Write<IndirectArguments>,
    }
}
