//! What the whole scene has, as far as it changes shaders and render targets.

use super::template::{ShaderKey, defs};
use crate::effect::*;

/// The formats in which the scene's outputs may be blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    /// 16-bit floats, which keep light past white.
    #[default]
    Hdr,
    EightBit,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SceneFeatures {
    pub srgb_blending: bool,
    /// Whether anything needs a depth buffer.
    pub depth: bool,
    pub fog: bool,
    pub shadows: bool,
    pub point_lights: u32,
    /// Whether some values of the script's numbers would let outputs blend straight into an 8-bit target.
    pub may_suit_eight_bits: bool,
    /// Whether the present ones do: cutting light off at white after each draw leaves the picture as it would have been.
    pub suits_eight_bits: bool,
}

fn needs_depth(output: &Output) -> bool {
    output.writes_depth()
        || output.with_other_alpha().is_some()
        || output.kind == OutputKind::Sphere
        || output.props.has(Prop::SoftParticles)
        || !matches!(output.z_test(), ZTest::LessEqual | ZTest::Always)
}

/// Whether it may leave more than white in a pixel.
fn may_pass_white(output: &Output) -> bool {
    let at_most_white = |prop| output.props.extent(prop).is_some_and(|[_, high]| high.max_element() <= 1.0);
    matches!(output.blending(), Blending::Additive | Blending::Premultiplied)
        || output.props.affect(Affects::Brightness)
        || !(at_most_white(Prop::Color) && at_most_white(Prop::EmitterColor))
}

impl SceneFeatures {
    pub fn of(effect: &Effect) -> Self {
        let Effect { scene, emitters, .. } = effect;
        let outputs = || emitters.iter().flat_map(|emitter| &emitter.outputs);
        let visible = || outputs().filter(|output| output.props.flag(Prop::Visible));
        let may_suit_eight_bits = !scene.affect(Affects::PostProcessing)
            && scene.word::<ToneMapping>(Prop::ToneMapping) == ToneMapping::None
            && !outputs().any(Output::is_glass);
        let is_bright = outputs().any(may_pass_white)
            || emitters.iter().any(|emitter| emitter.update.is_some() || emitter.inherit.color != 0.0)
            || [Prop::Background, Prop::FogColor].iter().any(|prop| scene.components(*prop).max_element() > 1.0);
        let is_dimmed = outputs().any(|output| !output.is_opaque() && output.blending() != Blending::Additive);
        Self {
            srgb_blending: scene.word::<BlendSpace>(Prop::BlendSpace) == BlendSpace::Srgb,
            depth: visible().any(needs_depth),
            fog: scene.has_any(&[Prop::FogRange, Prop::FogDensity]),
            shadows: visible().any(|output| output.props.flag(Prop::CastShadows))
                && visible().any(|output| output.props.flag(Prop::Lit)),
            point_lights: effect.nodes.iter().filter(|node| node.kind == NodeKind::Light).count() as u32,
            may_suit_eight_bits,
            suits_eight_bits: may_suit_eight_bits && !(is_bright && is_dimmed),
        }
    }

    /// The key that every shader which knows the view starts from.
    pub fn key(&self) -> ShaderKey {
        let mut key = ShaderKey::default();
        defs!(key, SRGB_BLENDING = self.srgb_blending);
        key
    }
}
