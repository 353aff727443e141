//! The fixed state of a render pass: what it draws on, its blend mode, its depth test and its faces.

use wgpu::{BlendComponent, BlendFactor as Factor, BlendOperation, BlendState};

use crate::effect::{Blending, Output, OutputKind, Side, ZTest};

/// What a pass draws on. The formats follow from the device and the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attachment {
    /// The target that outputs are blended into, with the depth buffer if there is one.
    Scene,
    Shadow,
    /// A level of the bloom.
    Hdr,
    /// The 8-bit picture before its edges are smoothed.
    Unsmoothed,
    /// The finished picture.
    Picture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenderState {
    pub attachment: Attachment,
    pub blend: Option<BlendState>,
    pub color_writes: wgpu::ColorWrites,
    /// Compares distances, whichever way the depth buffer runs.
    pub depth_test: ZTest,
    pub writes_depth: bool,
    pub cull: Option<wgpu::Face>,
    pub topology: wgpu::PrimitiveTopology,
    /// Whether it reads a mesh's vertices.
    pub has_vertices: bool,
}

const fn sum(src_factor: Factor, dst_factor: Factor) -> BlendComponent {
    BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add }
}

pub const OVER: BlendState = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
/// Added light covers nothing, so it leaves alpha alone.
const ADD: BlendState = BlendState { color: sum(Factor::One, Factor::One), alpha: sum(Factor::Zero, Factor::One) };
pub const ADD_WITH_ALPHA: BlendState = BlendState { alpha: ADD.color, ..ADD };

fn blend(blending: Blending) -> Option<BlendState> {
    let darken = |factor| Some(BlendState { color: sum(Factor::Zero, factor), ..ADD });
    match blending {
        Blending::None | Blending::Masked => None,
        Blending::Normal | Blending::Premultiplied => Some(OVER),
        Blending::Additive => Some(ADD),
        Blending::Subtractive => darken(Factor::OneMinusSrc),
        Blending::Multiply => darken(Factor::Src),
    }
}

impl RenderState {
    /// Triangles that replace what is there.
    pub fn new(attachment: Attachment) -> Self {
        Self {
            attachment,
            blend: None,
            color_writes: wgpu::ColorWrites::ALL,
            depth_test: ZTest::Always,
            writes_depth: false,
            cull: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
            has_vertices: false,
        }
    }

    pub fn shaded(output: &Output) -> Self {
        let cull = match output.side() {
            // A sphere's sprite always faces the camera, and its shader picks the side.
            _ if output.kind == OutputKind::Sphere => None,
            Side::Front => Some(wgpu::Face::Back),
            Side::Back => Some(wgpu::Face::Front),
            Side::Double => None,
        };
        Self {
            blend: blend(output.blending()),
            depth_test: output.z_test(),
            writes_depth: output.writes_depth(),
            cull,
            has_vertices: output.kind.is_solid(),
            ..Self::new(Attachment::Scene)
        }
    }

    pub fn shadow(output: &Output) -> Self {
        let nearest = BlendComponent { operation: BlendOperation::Max, ..sum(Factor::One, Factor::One) };
        Self {
            attachment: Attachment::Shadow,
            blend: Some(BlendState { color: sum(Factor::Zero, Factor::Src), alpha: nearest }),
            color_writes: if output.is_opaque() { wgpu::ColorWrites::empty() } else { wgpu::ColorWrites::ALL },
            depth_test: ZTest::LessEqual,
            writes_depth: output.is_opaque(),
            ..Self::shaded(output)
        }
    }

    pub fn wireframe(output: &Output) -> Self {
        let topology = wgpu::PrimitiveTopology::LineList;
        Self { topology, has_vertices: output.kind.is_solid(), ..Self::new(Attachment::Scene) }
    }

    pub fn overdraw(output: &Output) -> Self {
        Self { blend: Some(ADD), depth_test: ZTest::Always, writes_depth: false, ..Self::shaded(output) }
    }

    pub fn depth(output: &Output) -> Self {
        Self { blend: None, depth_test: ZTest::LessEqual, writes_depth: true, ..Self::shaded(output) }
    }
}
