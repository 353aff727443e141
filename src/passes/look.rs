//! Makes an output's sprites, or the keys that put them in order.

use super::Declaration;
use super::binding::*;
use super::groups::ItemBindings;
use super::templates::{ITEM, LIFE, MAKE_SPRITE, MATH, PARTICLE, SPRITE, VIEW};
use crate::shader::layout::shared;

pub static LOOK: Declaration<LookBindings> =
    Declaration::new("look", &[include_str!("look.wgsl"), MATH, VIEW, PARTICLE, LIFE, ITEM, SPRITE, MAKE_SPRITE]);

shared! {
    struct LookParams {
        /// One of the `LOOK_` constants.
        mode: u32,
        /// The chunk.
        first: u32,
        most: u32,
        /// The order of the entries, in `scratch`.
        list_at: u32,
        /// Which statistics to take: each 0 or 1.
        counts_living: u32,
        notes_sight: u32,
    }
}

bindings! {
    struct LookBindings {
        items: ItemBindings,
        params: Uniform<LookParams>,
        /// A header, then the keys and the lists of a sort or a compaction.
        scratch: Write<U32>,
        sprites: Write<Vec4U>,
    }
}
