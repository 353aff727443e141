//! The passes from the HDR target to the 8-bit picture. Those that a scene does not ask for are not run.

use super::View;
use super::frame::Frame;
use super::targets::{Purpose, RenderTargets};
use crate::compile::BloomPasses;
use crate::gpu::commands::{Geometry, Target};
use crate::gpu::context::FrameContext;
use crate::gpu::formats::{HDR, TargetFormat};
use crate::passes::Pass;
use crate::passes::binding::{ColorTexture, FilterSampler};
use crate::passes::post::PostBindings;
use crate::passes::render_state::Attachment;

/// The bloom's smallest level is about this many texels high, so that it looks the same at any size.
const SMALLEST_BLOOM: u32 = 8;

/// Runs a pass over the whole of `to`.
fn run(
    cx: &mut FrameContext,
    frame: &Frame,
    pass: &Pass<PostBindings>,
    source: &wgpu::TextureView,
    glow: Option<&wgpu::TextureView>,
    to: &wgpu::TextureView,
) {
    let bindings = PostBindings {
        view: frame.views.camera.uniform.clone(),
        source: ColorTexture(source.clone()),
        glow: glow.cloned().map(ColorTexture),
        smooth_sampler: FilterSampler(cx.uploads.samplers.smooth.clone()),
    };
    let target = Target::new(to.clone(), None, TargetFormat::new(to.texture().format()), None);
    cx.commands.draw(pass, bindings, &target, Geometry::single(3, target.pixels() as f64));
}

/// Gives the glow.
fn bloom(cx: &mut FrameContext, frame: &Frame, targets: &mut RenderTargets, passes: &BloomPasses) -> wgpu::TextureView {
    let size = frame.shot.size;
    let mut levels: Vec<wgpu::TextureView> = Vec::new();
    for level in 0..=(size[1] / 4 / SMALLEST_BLOOM).max(2).ilog2() as usize {
        let smaller =
            targets.get(&cx.commands.gpu, Purpose::Bloom(level), size.map(|side| side.div_ceil(4 << level)), HDR);
        match levels.last() {
            Some(larger) => run(cx, frame, &passes.shrink, larger, None, &smaller),
            None => run(cx, frame, &passes.shrink_bright, frame.target.color(), None, &smaller),
        }
        levels.push(smaller);
    }
    for level in (1..levels.len()).rev() {
        // The first level is replaced, not added to: by itself it is blocky.
        let pass = if level > 1 { &passes.spread_adding } else { &passes.spread };
        run(cx, frame, pass, &levels[level], None, &levels[level - 1]);
    }
    levels.swap_remove(0)
}

pub fn finish(cx: &mut FrameContext, frame: &Frame, targets: &mut RenderTargets, picture: &wgpu::TextureView) {
    let passes = &cx.program.scene_passes;
    let light = frame.target.color();
    match frame.shot.view {
        View::Shaded => {}
        View::Overdraw => return run(cx, frame, &passes.resolve_overdraw, light, None, picture),
        View::Wireframe | View::Depth => return run(cx, frame, &passes.resolve_plain, light, None, picture),
    }
    let glow = passes.bloom.as_ref().map(|passes| bloom(cx, frame, targets, passes));
    let Some(smooth_edges) = &passes.smooth_edges else {
        return run(cx, frame, &passes.resolve, light, glow.as_ref(), picture);
    };
    let gpu = &cx.commands.gpu;
    let format = gpu.format_of(Attachment::Unsmoothed, &cx.program.features);
    let unsmoothed = targets.get(gpu, Purpose::Unsmoothed, frame.shot.size, format.color);
    run(cx, frame, &passes.resolve, light, glow.as_ref(), &unsmoothed);
    run(cx, frame, smooth_edges, &unsmoothed, None, picture);
}
