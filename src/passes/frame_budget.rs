//! Hides the sprites that come after a frame's budget of pixels is used up.

use super::Declaration;
use super::binding::*;
use super::templates::{MATH, VIEW};

use crate::shader::abi::ViewUniforms;
use crate::shader::layout::shared;

pub static FRAME_BUDGET: Declaration<FrameBudgetBindings> =
    Declaration::new("frame_budget", &[include_str!("frame_budget.wgsl"), MATH, VIEW]);

shared! {
    struct FrameBudgetParams {
        /// 0 in the dispatch that sums, and 1 in the one that hides.
        hides: u32,
        budget: u32,
        /// The first item of the chunk, and the items whose triangles there is time for.
        first: u32,
        affordable_items: u32,
        sprite_rows: u32,
        /// The width of the shape that a sprite of size 1 draws.
        sprite_extent: f32,
        /// 0 for sprites.
        ribbon_points: u32,
        statistics_at: u32,
    }
}

bindings! {
    struct FrameBudgetBindings {
        view: Uniform<ViewUniforms>,
        params: Uniform<FrameBudgetParams>,
        sprites: Write<Vec4U>,
        costs: Write<Vec2U>,
        statistics: Write<AtomicU32>,
    }
}
