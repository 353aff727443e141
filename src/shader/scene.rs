//! What the whole scene has, as far as it changes shaders and render targets.

use super::template::{ShaderKey, defs};
use crate::effect::*;

/// An 8-bit target rounds by up to half a step for each layer, so this many stay within two steps.
const LAYERS_IN_EIGHT_BITS: u64 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct SceneFeatures {
    pub srgb_blending: bool,
    /// Whether anything needs a depth buffer.
    pub depth: bool,
    pub fog: bool,
    pub shadows: bool,
    pub point_lights: u32,
    /// Whether two outputs may have to share depth slices, with these or other values of the script's numbers.
    pub interleaving: bool,
    /// Whether so little is blended that an 8-bit target gives the same picture as the HDR one.
    pub eight_bits: bool,
    /// Whether it would if every solid's alpha were 1.
    pub eight_bits_if_solid: bool,
}

fn needs_depth(output: &Output) -> bool {
    output.writes_depth()
        || output.with_other_alpha().is_some()
        || output.kind == OutputKind::Sphere
        || output.props.has(Prop::SoftParticles)
        || !matches!(output.z_test(), ZTest::LessEqual | ZTest::Always)
}

fn may_interleave<'a>(outputs: impl Iterator<Item = &'a Output>) -> bool {
    let transparent = outputs.filter_map(|output| match output.is_opaque() {
        true => output.with_other_alpha(),
        false => Some(output.clone()),
    });
    let mut by_depth = transparent.filter(Output::goes_by_depth);
    by_depth.next().is_some_and(|first| by_depth.any(|other| !first.commutes_with(&other)))
}

/// Whether it may leave more than white in a pixel.
fn may_pass_white(emitter: &Emitter, output: &Output) -> bool {
    let at_most_white = |prop| output.props.extent(prop).is_some_and(|[_, high]| high.max_element() <= 1.0);
    matches!(output.blending(), Blending::Additive | Blending::Premultiplied)
        || output.props.affect(Affects::Brightness)
        || !(at_most_white(Prop::Color) && at_most_white(Prop::EmitterColor))
        || emitter.update.is_some()
        || emitter.inherit.color != 0.0
}

/// The most times that a transparent output may be blended into one pixel.
fn layers(emitter: &Emitter, output: &Output) -> u64 {
    let is_straight = matches!(emitter.course, Course::Between(..)) && !output.props.has(Prop::RibbonPath);
    match output.kind {
        OutputKind::Ribbon if is_straight => 1,
        OutputKind::Quad if emitter.role == Role::Label => 1,
        OutputKind::Quad if !output.may_have_trail() && emitter.spawn_on.is_empty() && emitter.start_on.is_empty() => {
            emitter.estimated_particles().max(1)
        }
        _ => u64::MAX,
    }
}

fn suits_eight_bits(effect: &Effect, is_opaque: impl Fn(&Output) -> bool) -> bool {
    let scene = &effect.scene;
    let outputs = || effect.emitters.iter().flat_map(|it| it.outputs.iter().map(move |output| (it, output)));
    let blended = outputs().filter(|(_, output)| output.props.flag(Prop::Visible) && !is_opaque(output));
    let layers = blended.map(|(emitter, output)| layers(emitter, output)).fold(0, u64::saturating_add);
    let is_bright = outputs().any(|(emitter, output)| may_pass_white(emitter, output))
        || [Prop::Background, Prop::FogColor].iter().any(|prop| scene.components(*prop).max_element() > 1.0);
    !scene.affect(Affects::PostProcessing)
        && scene.word::<ToneMapping>(Prop::ToneMapping) == ToneMapping::None
        && layers <= if is_bright { 0 } else { LAYERS_IN_EIGHT_BITS }
}

impl SceneFeatures {
    pub fn of(effect: &Effect) -> Self {
        let Effect { scene, emitters, .. } = effect;
        let visible =
            || emitters.iter().flat_map(|emitter| &emitter.outputs).filter(|output| output.props.flag(Prop::Visible));
        Self {
            srgb_blending: scene.word::<BlendSpace>(Prop::BlendSpace) == BlendSpace::Srgb,
            depth: visible().any(needs_depth),
            fog: scene.has_any(&[Prop::FogRange, Prop::FogDensity]),
            shadows: visible().any(|output| output.props.flag(Prop::CastShadows))
                && visible().any(|output| output.props.flag(Prop::Lit)),
            point_lights: effect.nodes.iter().filter(|node| node.kind == NodeKind::Light).count() as u32,
            interleaving: may_interleave(visible()),
            eight_bits: suits_eight_bits(effect, Output::is_opaque),
            eight_bits_if_solid: suits_eight_bits(effect, |it| it.is_opaque() || it.with_other_alpha().is_some()),
        }
    }

    /// The key that every shader which knows the view starts from.
    pub fn key(&self) -> ShaderKey {
        let mut key = ShaderKey::default();
        defs!(key, SRGB_BLENDING = self.srgb_blending);
        key
    }
}
