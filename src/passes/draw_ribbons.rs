//! Draws ribbons, strips and tubes.

use super::Declaration;
use super::groups::DrawBindings;
use super::templates::{DRAW, MATH, PARTICLE, PIECE, SPRITE, STROKE, SURFACE, VIEW};

pub static DRAW_RIBBONS: Declaration<DrawBindings> = Declaration::new(
    "draw_ribbons",
    &[include_str!("draw_ribbons.wgsl"), MATH, VIEW, PARTICLE, SPRITE, SURFACE, DRAW, PIECE, STROKE],
);
