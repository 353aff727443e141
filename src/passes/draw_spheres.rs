//! Draws sprites on which spheres are traced.

use super::Declaration;
use super::groups::DrawBindings;
use super::templates::{DRAW, MATH, PARTICLE, SPRITE, SURFACE, VIEW};

pub static DRAW_SPHERES: Declaration<DrawBindings> =
    Declaration::new("draw_spheres", &[include_str!("draw_spheres.wgsl"), MATH, VIEW, PARTICLE, SPRITE, SURFACE, DRAW]);
