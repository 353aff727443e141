//! The pipelines that draw an output: its blend mode, depth test and faces, in each kind of pass.

use wgpu::{BlendComponent, BlendFactor as Factor, BlendOperation, BlendState, CompareFunction as Compare};

use super::{LIGHT, View};
use crate::effect::{Blending, Output, OutputKind, Side, ZTest};
use crate::gpu::bindings::Group;
use crate::gpu::pipelines::Raster;

const fn sum(src_factor: Factor, dst_factor: Factor) -> BlendComponent {
    BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add }
}

/// Added light covers nothing, so it leaves alpha alone.
const ADD: BlendState = BlendState { color: sum(Factor::One, Factor::One), alpha: sum(Factor::Zero, Factor::One) };

fn blend(blending: Blending) -> Option<BlendState> {
    let darken = |factor| Some(BlendState { color: sum(Factor::Zero, factor), alpha: sum(Factor::Zero, Factor::One) });
    match blending {
        Blending::None | Blending::Masked => None,
        Blending::Normal | Blending::Premultiplied => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blending::Additive => Some(ADD),
        Blending::Subtractive => darken(Factor::OneMinusSrc),
        Blending::Multiply => darken(Factor::Src),
    }
}

/// Scripts compare distances, and the depth buffer falls with distance.
fn compare(test: ZTest) -> Compare {
    match test {
        ZTest::Less => Compare::Greater,
        ZTest::LessEqual => Compare::GreaterEqual,
        ZTest::Greater => Compare::Less,
        ZTest::GreaterEqual => Compare::LessEqual,
        ZTest::Equal => Compare::Equal,
        ZTest::NotEqual => Compare::NotEqual,
        ZTest::Always => Compare::Always,
    }
}

/// `depth` says whether the pass has a depth buffer.
pub fn raster(output: &Output, view: View, depth: bool) -> Raster {
    // A sphere's sprite always faces the camera, and its shader picks the side.
    let cull = match output.side() {
        _ if output.kind == OutputKind::Sphere => None,
        Side::Front => Some(wgpu::Face::Back),
        Side::Back => Some(wgpu::Face::Front),
        Side::Double => None,
    };
    let shaded = Raster {
        blend: blend(output.blending()),
        depth: depth.then_some((compare(output.z_test()), output.writes_depth())),
        cull,
        mesh: output.kind.is_solid(),
        ..Raster::new(&[Group::Sprites, Group::Surface], "shaded", LIGHT)
    };
    let untested = depth.then_some((Compare::Always, false));
    match view {
        View::Shaded => shaded,
        View::Wireframe => {
            let topology = wgpu::PrimitiveTopology::LineList;
            Raster { fragment: "wireframe", blend: None, depth: untested, cull: None, topology, ..shaded }
        }
        View::Overdraw => Raster { fragment: "overdraw", blend: Some(ADD), depth: untested, ..shaded },
        View::Depth => {
            Raster { fragment: "depth", blend: None, depth: depth.then_some((Compare::GreaterEqual, true)), ..shaded }
        }
    }
}

pub fn shadow(output: &Output) -> Raster {
    let nearest = BlendComponent { src_factor: Factor::One, dst_factor: Factor::One, operation: BlendOperation::Max };
    Raster {
        fragment: "shadow",
        blend: Some(BlendState { color: sum(Factor::Zero, Factor::Src), alpha: nearest }),
        writes: if output.is_opaque() { wgpu::ColorWrites::empty() } else { wgpu::ColorWrites::ALL },
        depth: Some((Compare::GreaterEqual, output.is_opaque())),
        ..raster(output, View::Shaded, true)
    }
}

/// Added light has no alpha, so one blend serves sums and layers.
pub fn merge(fragment: &'static str, depth: bool) -> Raster {
    Raster {
        blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        depth: depth.then_some((Compare::Always, false)),
        ..Raster::new(&[Group::Merge], fragment, LIGHT)
    }
}

pub fn grid(depth: bool) -> Raster {
    Raster {
        blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        depth: depth.then_some((Compare::GreaterEqual, false)),
        topology: wgpu::PrimitiveTopology::LineList,
        ..Raster::new(&[], "grid", LIGHT)
    }
}
