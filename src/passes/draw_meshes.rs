//! Draws a copy of a mesh for each sprite.

use super::Declaration;
use super::groups::DrawBindings;
use super::templates::{DRAW, MATH, PARTICLE, SPRITE, SURFACE, VIEW};

pub static DRAW_MESHES: Declaration<DrawBindings> =
    Declaration::new("draw_meshes", &[include_str!("draw_meshes.wgsl"), MATH, VIEW, PARTICLE, SPRITE, SURFACE, DRAW]);
