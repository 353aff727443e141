//! Draws flat sprites: quads, points and lines.

use super::Declaration;
use super::groups::DrawBindings;
use super::templates::{DRAW, MATH, PARTICLE, SPRITE, SURFACE, VIEW};

pub static DRAW_QUADS: Declaration<DrawBindings> =
    Declaration::new("draw_quads", &[include_str!("draw_quads.wgsl"), MATH, VIEW, PARTICLE, SPRITE, SURFACE, DRAW]);
