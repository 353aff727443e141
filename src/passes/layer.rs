//! The fast path for a deep pile of large sprites: `bin` sorts them into cells, and `paint` blends them.

use super::Declaration;
use super::binding::*;
use super::groups::{SpriteUniforms, SurfaceBindings};
use super::templates::{MATH, PARTICLE, SCREEN, SPRITE, SURFACE, VIEW};
use crate::shader::layout::shared;

pub static LAYER: Declaration<LayerBindings> =
    Declaration::new("layer", &[include_str!("layer.wgsl"), MATH, VIEW, PARTICLE, SPRITE, SURFACE, SCREEN]);

shared! {
    struct LayerParams {
        /// The rows of the mask of one column or row of cells.
        mask_rows: u32,
        /// The bits of the number of a row of cells.
        row_bits: u32,
    }
}

bindings! {
    struct LayerBindings {
        uniforms: SpriteUniforms,
        surface: SurfaceBindings,
        params: Uniform<LayerParams>,
        sprites: Write<Vec4U>,
        masks: Write<AtomicU32>,
        sprite_copy: RowTexture,
        mask_copy: RowTexture,
        /// Premultiplied, as `pack_light` leaves it.
        layer: Write<Vec2U>,
        bands: Write<AtomicU32>,
    }
}
