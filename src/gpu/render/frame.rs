//! One frame in the making: its target, and the draws that go onto it.

use super::view::Views;
use super::{Batch, Shot, View};
use crate::compile::OutputPlan;
use crate::effect::{Output, Prop};
use crate::gpu::commands::{Count, Geometry, Instancing, Target};
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::BoundView;
use crate::gpu::pipelines::PipelineKey;
use crate::passes::binding::*;
use crate::passes::groups::{DrawBindings, SurfaceBindings};
use crate::passes::merge::MergeBindings;
use crate::passes::{AnyPass, Pass, PassKind};
use crate::shader::abi::{BAND, COLUMNS};

/// The textures that outputs may read besides their own.
#[derive(Clone, Default)]
pub struct SceneTextures {
    pub depth: Option<wgpu::TextureView>,
    pub shadow_depth: Option<wgpu::TextureView>,
    pub shadow_transmittance: Option<wgpu::TextureView>,
    pub behind_glass: Option<wgpu::TextureView>,
}

pub struct Frame<'s> {
    pub shot: &'s Shot,
    pub views: Views,
    pub target: Target,
    /// Whether the target is as good as the finished picture.
    pub is_eight_bit: bool,
}

impl Frame<'_> {
    fn surface(
        &self,
        cx: &mut FrameContext,
        output: &Output,
        plan: &OutputPlan,
        scene: &SceneTextures,
    ) -> SurfaceBindings {
        let pages = plan.texture.as_ref().map_or(&[][..], |texture| cx.uploads.pages(texture));
        let pages = std::array::from_fn(|page| pages.get(page).cloned().map(LayeredTexture));
        let samplers = &cx.uploads.samplers;
        let picture_sampler = match output.tiles() {
            true if output.kind.is_ribbon() && !output.props.has(Prop::UvScale) => &samplers.lengthwise,
            true => &samplers.tiling,
            false => &samplers.clamped,
        };
        SurfaceBindings {
            point_lights: self.views.point_lights.clone(),
            pages,
            picture_sampler: FilterSampler(picture_sampler.clone()),
            smooth_sampler: FilterSampler(samplers.smooth.clone()),
            scene_depth: scene.depth.clone().map(DepthTexture),
            shadow_depth: scene.shadow_depth.clone().map(DepthTexture),
            shadow_transmittance: scene.shadow_transmittance.clone().map(ColorTexture),
            shadow_sampler: CompareSampler(samplers.shadow.clone()),
            behind_glass: scene.behind_glass.clone().map(ColorTexture),
        }
    }

    pub fn draw_bindings(
        &self,
        cx: &mut FrameContext,
        batch: &Batch,
        view: &BoundView,
        scene: &SceneTextures,
    ) -> DrawBindings {
        DrawBindings {
            uniforms: batch.sprite_uniforms(&view.uniform),
            surface: self.surface(cx, batch.output, batch.plan, scene),
            sprites: (&batch.sprites).into(),
            order: None,
            statistics: cx.statistics.into(),
        }
    }

    /// Draws every chunk of an output with one of its passes.
    pub fn draw_batch(
        &self,
        cx: &mut FrameContext,
        batch: &mut Batch,
        pass: &Pass<DrawBindings>,
        (target, view): (&Target, &BoundView),
        scene: &SceneTextures,
    ) {
        let bindings = self.draw_bindings(cx, batch, view, scene);
        for chunk in 0..batch.chunks.count() {
            let drawn = batch.fill(cx, chunk).drawn;
            let geometry = batch.geometry(cx, drawn);
            cx.commands.open(target);
            cx.commands.owner = Some(batch.frame.index);
            cx.commands.draw(pass, bindings.clone(), target, geometry);
            cx.commands.owner = None;
        }
    }

    pub fn draw_output(&self, cx: &mut FrameContext, batch: &mut Batch, scene: &SceneTextures) {
        let passes = &batch.plan.passes;
        let pass = match self.shot.view {
            View::Shaded => &passes.shaded,
            View::Wireframe => &passes.wireframe,
            View::Overdraw => &passes.overdraw,
            View::Depth => &passes.depth,
        };
        self.draw_batch(cx, batch, pass, (&self.target, &self.views.camera), scene);
    }

    /// Whether the driver has taken all the passes of a fast path. If not, the plain one does the job.
    pub fn can_run(&self, cx: &FrameContext, passes: &[&AnyPass]) -> bool {
        passes.iter().all(|pass| {
            let format = (pass.kind != PassKind::Compute).then(|| self.target.format());
            cx.commands.gpu.accepts(&PipelineKey { pass: (*pass).clone(), format }, cx.commands.pace.may_block)
        })
    }

    /// The textures that a fast path's kernel reads.
    pub fn kernel_surface(&self, cx: &mut FrameContext, output: &Output, plan: &OutputPlan) -> SurfaceBindings {
        self.surface(cx, output, plan, &SceneTextures { depth: self.target.depth().cloned(), ..Default::default() })
    }

    /// Makes the depth buffer ready for a kernel to read.
    pub fn settle_depth(&self, cx: &mut FrameContext) {
        if self.target.depth().is_some() {
            cx.commands.open(&self.target);
        }
    }

    fn bands(&self) -> u32 {
        self.shot.size[1].div_ceil(BAND)
    }

    /// The size of a buffer for `mark` in `screen.wgsl`, and for `occluders.wgsl`.
    pub fn band_bytes(&self) -> u64 {
        u64::from(self.bands() * (3 + COLUMNS)) * 4
    }

    /// The bindings of a merge, but for the buffer of pixels that it reads.
    pub fn merge_bindings(&self, bands: &wgpu::Buffer) -> MergeBindings {
        let view = self.views.camera.uniform.clone();
        MergeBindings { view, bands: bands.into(), accumulation: None, layer: None }
    }

    /// Lays the marked parts of a buffer of pixels over the target.
    pub fn merge(&self, cx: &mut FrameContext, pass: &Pass<MergeBindings>, bindings: MergeBindings) {
        let quads = 4 * self.bands();
        let geometry = Geometry {
            indices: Some(cx.uploads.quads(quads, false)),
            vertices: None,
            indices_each: 6,
            instancing: Instancing::Repeated(0..1),
            items: Count::Known(0..quads),
            pixels_each: self.target.pixels() as f64 / f64::from(quads),
        };
        cx.commands.draw(pass, bindings, &self.target, geometry);
    }
}
