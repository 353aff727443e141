//! Joins cross-sections into ribbons.

use super::Declaration;
use super::binding::*;
use super::groups::SpriteUniforms;
use super::templates::{MATH, SECTION, SETTINGS, SPRITE, VIEW};

pub static JOIN_RIBBONS: Declaration<JoinRibbonsBindings> =
    Declaration::new("join_ribbons", &[include_str!("join_ribbons.wgsl"), MATH, VIEW, SETTINGS, SPRITE, SECTION]);

bindings! {
    struct JoinRibbonsBindings {
        uniforms: SpriteUniforms,
        sprites: Write<Vec4U>,
    }
}
