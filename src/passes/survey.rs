//! Notes whether any of an output's sprites could be seen.

use super::Declaration;
use super::binding::*;
use super::groups::SpriteUniforms;
use super::templates::{MATH, SIGHT, SPRITE, VIEW};

pub static SURVEY: Declaration<SurveyBindings> =
    Declaration::new("survey", &[include_str!("survey.wgsl"), MATH, VIEW, SPRITE, SIGHT]);

bindings! {
    struct SurveyBindings {
        uniforms: SpriteUniforms,
        sprites: Read<Vec4U>,
        statistics: Write<AtomicU32>,
    }
}
