//! What the whole scene has, as far as it changes shaders and render targets.

use super::template::{ShaderKey, defs};
use crate::effect::*;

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
        }
    }

    /// The key that every shader which knows the view starts from.
    pub fn key(&self) -> ShaderKey {
        let mut key = ShaderKey::default();
        defs!(key, SRGB_BLENDING = self.srgb_blending);
        key
    }
}
