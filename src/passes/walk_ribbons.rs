//! Measures ribbons, and carries a frame along them.

use super::Declaration;
use super::join_ribbons::JoinRibbonsBindings;
use super::templates::{MATH, SECTION, SETTINGS, SPRITE, VIEW};

pub static WALK_RIBBONS: Declaration<JoinRibbonsBindings> =
    Declaration::new("walk_ribbons", &[include_str!("walk_ribbons.wgsl"), MATH, VIEW, SETTINGS, SPRITE, SECTION]);
