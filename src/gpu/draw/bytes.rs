//! The fast path that blends straight into an 8-bit picture. On a software driver the two passes over the whole
//! float picture cost more than most scenes do; on a GPU they are nearly free.

use wgpu::{TextureFormat, TextureUsages};

use super::{Shot, View};
use crate::compile::Program;
use crate::effect::{Blending, Output, Prop, ToneMapping};
use crate::gpu::Gpu;

/// Whether it may leave more than white in a pixel.
fn may_pass_white(output: &Output) -> bool {
    let at_most_white = |prop| output.props.extent(prop).is_some_and(|[_, high]| high.max_element() <= 1.0);
    matches!(output.blending(), Blending::Additive | Blending::Premultiplied)
        || output.props.flag(Prop::Lit)
        || output.props.has(Prop::Shade)
        || !(at_most_white(Prop::Color) && at_most_white(Prop::EmitterColor))
}

/// Whether cutting light off at white after each draw, as 8 bits do, leaves the picture as it would have been.
pub fn suit(gpu: &Gpu, program: &Program) -> bool {
    let (scene, emitters) = (&program.effect.scene, &program.effect.emitters);
    let outputs = || emitters.iter().flat_map(|emitter| &emitter.outputs);
    let dims = |output: &Output| !output.is_opaque() && output.blending() != Blending::Additive;
    let bright = outputs().any(may_pass_white)
        || emitters.iter().any(|emitter| emitter.update.is_some() || emitter.inherit.color != 0.0)
        || [Prop::Background, Prop::FogColor].iter().any(|prop| scene.lanes(*prop).max_element() > 1.0);
    gpu.is_software()
        && !(scene.has_any(&[Prop::Bloom, Prop::Exposure]) || scene.flag(Prop::Antialias))
        && scene.word::<ToneMapping>(Prop::ToneMapping) == ToneMapping::None
        && !outputs().any(Output::is_glass)
        && !(bright && outputs().any(dims))
}

/// The format that blends as the scene asks and holds the bytes of a picture in this format.
pub fn format(program: &Program, picture: TextureFormat) -> TextureFormat {
    if program.scenery.srgb_blending { picture } else { picture.add_srgb_suffix() }
}

pub fn choose(gpu: &Gpu, program: &Program, shot: &Shot, picture: &wgpu::Texture) -> Option<TextureFormat> {
    let allowed = shot.fast_paths && !shot.fine && !shot.transparent && shot.view == View::Shaded;
    (allowed && picture.usage().contains(TextureUsages::COPY_DST) && suit(gpu, program))
        .then(|| format(program, picture.format()))
}
