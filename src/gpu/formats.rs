//! The formats of what passes draw on. Building pipelines and making targets both ask here.

use wgpu::TextureFormat;

use super::Gpu;
use crate::passes::render_state::Attachment;
use crate::shader::scene::SceneFeatures;

/// What a device needs to blend in 32-bit floats, and to read the result smoothly. 16-bit floats stop adding after a
/// thousand layers or so.
pub const WIDE_BLENDING: wgpu::Features = wgpu::Features::FLOAT32_BLENDABLE.union(wgpu::Features::FLOAT32_FILTERABLE);
/// For light that is not blended many times over.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// What a render pass draws on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetFormat {
    /// Of the colour target's view.
    pub color: TextureFormat,
    /// Of the depth buffer, if there is one.
    pub depth: Option<TextureFormat>,
    /// Whether the depth buffer holds 1 for the nearest things and 0 for the farthest.
    pub reversed_depth: bool,
    /// Samples a pixel; 1 without multisampling.
    pub samples: u32,
}

impl TargetFormat {
    /// A target of one sample a pixel, with no depth buffer.
    pub fn new(color: TextureFormat) -> Self {
        Self { color, depth: None, reversed_depth: true, samples: 1 }
    }
}

/// Where frames end up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// A finished 8-bit picture, in a format that does not convert to sRGB by itself.
    Picture(TextureFormat),
    /// Another program's target, which outputs are blended onto.
    Embedded(TargetFormat),
}

impl Gpu {
    /// Whether its rasteriser blends in 32-bit floats.
    pub fn blends_wide(&self) -> bool {
        self.device().features().contains(WIDE_BLENDING)
    }

    pub(crate) fn format_of(&self, attachment: Attachment, features: &SceneFeatures) -> TargetFormat {
        use Destination::{Embedded, Picture};
        let own_depth = features.depth.then_some(DEPTH);
        // Premultiplied, in the blend space.
        let blended = TargetFormat::new(if self.blends_wide() { TextureFormat::Rgba32Float } else { HDR });
        match (attachment, self.destination()) {
            (Attachment::Scene, Embedded(target)) => TargetFormat { depth: target.depth.or(own_depth), ..target },
            (Attachment::Scene, Picture(picture)) if features.eight_bits => {
                let color = if features.srgb_blending { picture } else { picture.add_srgb_suffix() };
                TargetFormat { depth: own_depth, ..TargetFormat::new(color) }
            }
            (Attachment::Scene, Picture(_)) => TargetFormat { depth: own_depth, ..blended },
            (Attachment::Shadow, _) => TargetFormat { depth: Some(DEPTH), ..blended },
            (Attachment::Hdr, _) => TargetFormat::new(HDR),
            (Attachment::Unsmoothed, _) => TargetFormat::new(TextureFormat::Rgba8Unorm),
            (Attachment::Picture, Picture(picture)) => TargetFormat::new(picture),
            (Attachment::Picture, Embedded(target)) => target,
        }
    }
}
