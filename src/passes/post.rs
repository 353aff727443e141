//! From the HDR target to the 8-bit picture: bloom, exposure, tone mapping and edge smoothing.

use super::Declaration;
use super::binding::*;
use super::templates::MATH;

use crate::shader::abi::ViewUniforms;

pub static POST: Declaration<PostBindings> = Declaration::new("post", &[include_str!("post.wgsl"), MATH]);

bindings! {
    struct PostBindings {
        view: Uniform<ViewUniforms>,
        source: ColorTexture,
        glow: Option<ColorTexture>,
        smooth_sampler: FilterSampler,
    }
}
