//! The fast path for small pieces of additive ribbons.

use super::Declaration;
use super::binding::*;
use super::groups::{AccumulationBindings, SpriteUniforms, SurfaceBindings};
use super::templates::{MATH, OCCLUDERS, PARTICLE, PIECE, SCREEN, SPLAT, SPRITE, SURFACE, VIEW};

pub static SPLAT_RIBBONS: Declaration<SplatRibbonsBindings> = Declaration::new(
    "splat_ribbons",
    &[include_str!("splat_ribbons.wgsl"), MATH, VIEW, PARTICLE, SPRITE, SURFACE, PIECE, SCREEN, OCCLUDERS, SPLAT],
);

bindings! {
    struct SplatRibbonsBindings {
        uniforms: SpriteUniforms,
        surface: SurfaceBindings,
        target: AccumulationBindings,
        scratch: Write<AtomicU32>,
        sprites: Write<Vec4U>,
    }
}
