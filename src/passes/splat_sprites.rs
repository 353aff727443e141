//! The fast path for small additive sprites. It stands in for the look pass.

use super::Declaration;
use super::binding::*;
use super::groups::{AccumulationBindings, SurfaceBindings};
use super::look::LookBindings;
use super::templates::{
    ITEM, LIFE, MAKE_SPRITE, MATH, OCCLUDERS, PARTICLE, SCREEN, SIGHT, SPLAT, SPRITE, SURFACE, VIEW,
};

pub static SPLAT_SPRITES: Declaration<SplatSpritesBindings> = Declaration::new(
    "splat_sprites",
    &[
        include_str!("splat_sprites.wgsl"),
        MATH,
        VIEW,
        PARTICLE,
        LIFE,
        ITEM,
        SPRITE,
        MAKE_SPRITE,
        SIGHT,
        SURFACE,
        SCREEN,
        OCCLUDERS,
        SPLAT,
    ],
);

bindings! {
    struct SplatSpritesBindings {
        look: LookBindings,
        surface: SurfaceBindings,
        target: AccumulationBindings,
    }
}
