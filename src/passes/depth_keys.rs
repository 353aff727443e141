//! Gives each sprite or piece of ribbon the key by which it is sorted among those of other outputs.

use super::Declaration;
use super::binding::*;
use super::groups::SpriteUniforms;
use super::templates::{MATH, OCCLUDERS, SPRITE, VIEW};
use crate::shader::layout::shared;

pub static DEPTH_KEYS: Declaration<DepthKeysBindings> =
    Declaration::new("depth_keys", &[include_str!("depth_keys.wgsl"), MATH, VIEW, SPRITE, OCCLUDERS]);

shared! {
    /// Names that end in `_at` are places in `words`.
    struct DepthKeysParams {
        count_at: u32,
        keys_at: u32,
        most_drawn: u32,
        /// 1 if it is drawn whole, and the depth at which.
        is_whole: u32,
        whole_depth: f32,
        /// 1 if splatting must know what it covers.
        is_occluder: u32,
        /// How far the shape of a sprite of size 1 reaches along each of its axes.
        radius: f32,
    }
}

bindings! {
    struct DepthKeysBindings {
        params: Uniform<DepthKeysParams>,
        uniforms: SpriteUniforms,
        sprites: Read<Vec4U>,
        words: Write<U32>,
        bands: Write<AtomicU32>,
    }
}
