//! The formats of what passes draw on. Building pipelines and making targets both ask here.

use wgpu::TextureFormat;

use crate::passes::render_state::Attachment;
use crate::shader::scene::{Precision, SceneFeatures};

/// Premultiplied, in the blend space.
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

impl Destination {
    pub fn format_of(self, attachment: Attachment, features: &SceneFeatures, precision: Precision) -> TargetFormat {
        let own_depth = features.depth.then_some(DEPTH);
        match (attachment, self) {
            (Attachment::Scene, Self::Embedded(target)) => TargetFormat { depth: target.depth.or(own_depth), ..target },
            (Attachment::Scene, Self::Picture(picture)) => {
                let color = match precision {
                    Precision::Hdr => HDR,
                    Precision::EightBit if features.srgb_blending => picture,
                    Precision::EightBit => picture.add_srgb_suffix(),
                };
                TargetFormat { depth: own_depth, ..TargetFormat::new(color) }
            }
            (Attachment::Shadow, _) => TargetFormat { depth: Some(DEPTH), ..TargetFormat::new(HDR) },
            (Attachment::Hdr, _) => TargetFormat::new(HDR),
            (Attachment::Unsmoothed, _) => TargetFormat::new(TextureFormat::Rgba8Unorm),
            (Attachment::Picture, Self::Picture(picture)) => TargetFormat::new(picture),
            (Attachment::Picture, Self::Embedded(target)) => target,
        }
    }
}
