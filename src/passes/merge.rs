//! Lays what a fast path made over the scene's target.

use super::Declaration;
use super::binding::*;
use super::templates::MATH;

use crate::shader::abi::ViewUniforms;

pub static MERGE: Declaration<MergeBindings> = Declaration::new("merge", &[include_str!("merge.wgsl"), MATH]);

bindings! {
    struct MergeBindings {
        view: Uniform<ViewUniforms>,
        bands: Read<U32>,
        /// Each fragment stage reads one of these.
        accumulation: Option<Write<Vec3U>>,
        layer: Option<Read<Vec2U>>,
    }
}
