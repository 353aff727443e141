//! Draws a frame's outputs, each by the path that suits it.

use std::collections::HashMap;

use super::budget::Budget;
use super::frame::{Frame, SceneTextures};
use super::layer::{self, LayerBuffers};
use super::order::{self, Phase, Placed};
use super::slices::{Member, SliceBuffers};
use super::splat::{self, SplatBuffers};
use super::targets::{Purpose, RenderTargets};
use super::view::{SHADOW_SIDE, Viewpoint, Views, views};
use super::{Batch, FastPath, OutputBuffers, Shot, View, post};
use crate::compile::LayerPasses;
use crate::diagnostic::Diagnostic;
use crate::effect::{Affects, Output, OutputKind, Prop};
use crate::gpu::buffers::StorageBuffer;
use crate::gpu::commands::{Clear, Geometry, Target};
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::EmitterFrame;
use crate::gpu::formats::DEPTH;
use crate::gpu::statistics::Counting;
use crate::passes::grid::GridBindings;
use crate::passes::render_state::Attachment;
use crate::shader::abi::GRID_METRES;
use crate::shader::output::is_soft;

/// Where a frame goes.
#[derive(Clone, Copy)]
pub enum RenderTarget<'a> {
    /// The finished 8-bit picture.
    Picture(&'a wgpu::Texture),
    /// Another program's target, as that program's camera sees it. Nothing is cleared, and there are no post effects.
    Embedded { color: &'a wgpu::TextureView, depth: Option<&'a wgpu::TextureView>, camera: Viewpoint },
}

/// What drawing keeps from frame to frame.
#[derive(Default)]
pub struct Renderer {
    targets: RenderTargets,
    /// By emitter and output, with whether the last frame used each.
    outputs: HashMap<(usize, usize), (OutputBuffers, bool)>,
    splat: SplatBuffers,
    layer: LayerBuffers,
    slices: SliceBuffers,
    budget: Option<StorageBuffer>,
    /// Those of the last frame.
    pub fast_paths: Vec<FastPath>,
}

/// An output that has work to do in this frame.
struct DrawItem<'a> {
    batch: Batch<'a>,
    /// One that is not drawn is here for the statistics or for its shadow.
    placed: Placed<'a>,
    casts_shadow: bool,
    /// The fraction of its group's items that is drawn.
    group_fraction: f32,
    /// If it takes the fast path for large sprites.
    layer: Option<&'a LayerPasses>,
}

impl DrawItem<'_> {
    /// Makes the sprites ahead where they fit one chunk, so that many outputs can share a render pass.
    fn make_ready(&mut self, cx: &mut FrameContext) {
        self.batch.arrange(cx);
        let chunks = self.batch.chunks.count();
        if chunks == 1 || !(self.placed.is_drawn || self.casts_shadow) {
            (0..chunks).for_each(|chunk| drop(self.batch.fill(cx, chunk)));
        }
    }

    /// Whether the two are drawn in one go: they share depth slices, or both or neither may share an accumulation buffer.
    fn shares_run(&self, next: &Self) -> bool {
        let (own, next) = (&self.placed, &next.placed);
        let are_alike = own.group.is_some() || own.output.adds_light() == next.output.adds_light();
        own.phase == next.phase && own.group == next.group && are_alike
    }
}

/// Leaves a frame unfinished. Each output has an equal share of it, and so has a group.
fn draw_only(fraction: f32, items: &mut [DrawItem]) {
    let mut drawn: Vec<&mut DrawItem> = items.iter_mut().filter(|item| item.placed.is_drawn).collect();
    let is_grouped =
        |a: &&mut DrawItem, b: &&mut DrawItem| a.placed.group.is_some() && a.placed.group == b.placed.group;
    let shares = fraction * drawn.chunk_by(is_grouped).count() as f32;
    for (number, share) in drawn.chunk_by_mut(is_grouped).enumerate() {
        for item in share {
            let own =
                if item.placed.group.is_some() { &mut item.group_fraction } else { &mut item.batch.fraction_drawn };
            *own = (shares - number as f32).clamp(0.0, 1.0);
        }
    }
}

/// About the pixels that an output's largest item covers at a depth, if its sizes tell. It only sizes pieces of work.
fn pixels_by_size(
    cx: &mut FrameContext,
    views: &Views,
    emitter: &EmitterFrame,
    output: &Output,
    depth: f32,
) -> Option<f32> {
    let most = |prop| output.props.extent(prop).map(|[low, high]| low.abs().max(high.abs()).max_element());
    let owner = cx.emitter(emitter.index);
    if output.props.affect(Affects::Bounds)
        || owner.role.is_static_instance()
        || owner.update.is_some()
        || output.kind == OutputKind::Mesh
    {
        return None;
    }
    let metres = match output.kind.is_ribbon() {
        true => most(Prop::RibbonWidth)? * most(Prop::RibbonShape)?,
        false => {
            let unit = cx.size_unit(emitter.index, output, emitter.seconds);
            most(output.size_property(owner))? * unit * most(Prop::Scale)? * most(Prop::ScaleXyz)?
        }
    };
    Some(views.pixels_across(metres, depth).powi(2))
}

/// Soft particles and glass read a copy of the target, which another program's may not allow.
fn check_copies(output: &Output, target: &Target) -> Result<(), Diagnostic> {
    let (prop, view) = match target.depth() {
        _ if output.is_glass() => (Prop::Refraction, target.color()),
        Some(depth) if is_soft(output) => (Prop::SoftParticles, depth),
        _ => return Ok(()),
    };
    if view.texture().usage().contains(wgpu::TextureUsages::COPY_SRC) && target.format().samples == 1 {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{}` cannot read this program's target", prop.row().name))
        .at(output.props.span(prop).unwrap_or(&output.span))
        .hint("give the colour and depth textures the usage `COPY_SRC`, and one sample a pixel"))
}

impl Renderer {
    pub fn draw<'a>(
        &mut self,
        cx: &mut FrameContext<'a>,
        emitters: &'a [EmitterFrame<'a>],
        shot: &Shot,
        counting: Counting,
        render_target: RenderTarget,
    ) {
        let frame = self.start_frame(cx, shot, render_target);
        let mut outputs = Vec::new();
        for emitter in emitters.iter().filter(|emitter| emitter.most_particles > 0) {
            outputs.extend(Placed::all(cx, &frame, emitter));
        }
        order::arrange(&mut outputs, shot.view);
        let splatting_pays = splat::pays(&frame, &outputs);
        let mut items = Vec::new();
        for placed in outputs {
            match self.item(cx, &frame, placed, counting, splatting_pays) {
                Ok(item) => items.extend(item),
                Err(error) => cx.note(placed.frame.index, error),
            }
        }
        if shot.budgeted
            && let Some(mut budget) = Budget::start(cx, &mut self.budget)
        {
            for item in items.iter_mut().filter(|item| item.placed.is_drawn && item.batch.chunks.items > 1) {
                item.batch.budget = budget.for_batch(&item.batch, item.placed.most_pixels(&frame));
            }
        }
        if shot.fraction_drawn < 1.0 {
            draw_only(shot.fraction_drawn, &mut items);
        }

        items.iter_mut().filter(|item| item.batch.splatting.is_none()).for_each(|item| item.make_ready(cx));
        let scene = self.draw_shadows(cx, &frame, &mut items);
        items.retain(|item| item.placed.is_drawn);
        let taken = [
            (FastPath::Splat, items.iter().any(|item| item.batch.splatting.is_some())),
            (FastPath::Layer, items.iter().any(|item| item.layer.is_some())),
            (FastPath::EightBit, frame.is_eight_bit),
        ];
        self.fast_paths = taken.into_iter().filter_map(|(path, is_taken)| is_taken.then_some(path)).collect();
        self.draw_phases(cx, &frame, &mut items, scene);
        match render_target {
            RenderTarget::Embedded { .. } => {}
            RenderTarget::Picture(picture) if frame.is_eight_bit => {
                cx.commands.copy_texture(frame.target.color().texture(), picture);
            }
            RenderTarget::Picture(picture) => {
                post::finish(cx, &frame, &mut self.targets, &picture.create_view(&Default::default()));
            }
        }
        self.targets.sweep();
        self.outputs.retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    fn start_frame<'s>(&mut self, cx: &mut FrameContext, shot: &'s Shot, render_target: RenderTarget) -> Frame<'s> {
        let gpu = cx.commands.gpu.clone();
        let mut features = cx.program.features;
        features.depth |= shot.view == View::Depth;
        let (color, depth, camera) = match render_target {
            RenderTarget::Picture(_) => (None, None, None),
            RenderTarget::Embedded { color, depth, camera } => (Some(color.clone()), depth.cloned(), Some(camera)),
        };
        features.eight_bits &= shot.fast_paths
            && !(shot.hdr || shot.transparent)
            && shot.view == View::Shaded
            && matches!(render_target, RenderTarget::Picture(it) if it.usage().contains(wgpu::TextureUsages::COPY_DST));
        let format = gpu.format_of(Attachment::Scene, &features);

        let views = views(cx, shot, camera);
        let [r, g, b, a] = views.background.as_dvec4().to_array();
        let clear = Clear {
            color: color.is_none().then_some(wgpu::Color { r, g, b, a }),
            depth: depth.is_none() && format.depth.is_some(),
        };
        let mut own =
            |purpose, own_format| self.targets.multisampled(&gpu, purpose, shot.size, own_format, format.samples);
        let color = color.unwrap_or_else(|| own(Purpose::Scene, format.color));
        let depth = depth.or_else(|| format.depth.map(|depth| own(Purpose::Depth, depth)));
        let target = Target::new(color, depth, format, (clear.color.is_some() || clear.depth).then_some(clear));
        Frame { shot, views, target, is_eight_bit: features.eight_bits }
    }

    /// Nothing if the output has no work to do.
    fn item<'a>(
        &mut self,
        cx: &mut FrameContext<'a>,
        frame: &Frame,
        mut placed: Placed<'a>,
        counting: Counting,
        splatting_pays: bool,
    ) -> Result<Option<DrawItem<'a>>, Diagnostic> {
        let (shot, index) = (frame.shot, placed.frame.index);
        let casts_shadow = placed.is_shown && placed.plan.passes.shadow.is_some() && shot.view == View::Shaded;
        let is_counted = counting.is_any() && placed.number == 0 && !cx.emitter(index).role.is_static_instance();
        if !(placed.is_drawn || casts_shadow || is_counted) {
            return Ok(None);
        }
        check_copies(placed.output, &frame.target)?;
        let (mut layer, mut splatting) = (None, None);
        if shot.view == View::Shaded && shot.fraction_drawn >= 1.0 {
            let is_for_speed = shot.fast_paths && cx.commands.gpu.takes_fast_paths();
            layer = layer::passes(cx, frame, &placed, is_for_speed);
            if layer.is_some() {
                placed.chunks = placed.chunks.of_at_most(layer::MOST_ITEMS);
            } else if is_for_speed && splatting_pays {
                splatting = self.splat.splatting(cx, frame, &placed);
            }
        }
        let (buffers, is_used) = self.outputs.entry((index, placed.number)).or_default();
        *is_used = true;
        let mut batch =
            Batch::new(cx, placed.frame, placed.number, placed.chunks, buffers, &frame.views.camera, splatting)?;
        batch.is_wireframe = shot.view == View::Wireframe;
        batch.counting = Counting { living: counting.living && placed.number == 0, ..counting };
        let by_size = pixels_by_size(cx, &frame.views, placed.frame, placed.output, placed.depth);
        batch.pixels_each = by_size.unwrap_or(f32::MAX).min(placed.most_pixels(frame)).into();
        Ok(Some(DrawItem { batch, placed, casts_shadow, group_fraction: 1.0, layer }))
    }

    fn draw_shadows(&mut self, cx: &mut FrameContext, frame: &Frame, items: &mut [DrawItem]) -> SceneTextures {
        if !cx.program.features.shadows {
            return SceneTextures::default();
        }
        let gpu = &cx.commands.gpu;
        let format = gpu.format_of(Attachment::Shadow, &cx.program.features);
        let depth = self.targets.get(gpu, Purpose::ShadowDepth, [SHADOW_SIDE; 2], DEPTH);
        let transmittance = self.targets.get(gpu, Purpose::ShadowTransmittance, [SHADOW_SIDE; 2], format.color);
        let clear = Clear { color: Some(wgpu::Color { a: 0.0, ..wgpu::Color::WHITE }), depth: true };
        let target = Target::new(transmittance.clone(), Some(depth.clone()), format, Some(clear));
        cx.commands.open(&target);
        for DrawItem { batch, .. } in items.iter_mut().filter(|item| item.casts_shadow) {
            if let Some(pass) = &batch.plan.passes.shadow {
                frame.draw_batch(cx, batch, pass, (&target, &frame.views.light), &SceneTextures::default());
            }
        }
        SceneTextures { shadow_depth: Some(depth), shadow_transmittance: Some(transmittance), ..Default::default() }
    }

    fn draw_phases(&mut self, cx: &mut FrameContext, frame: &Frame, items: &mut [DrawItem], mut scene: SceneTextures) {
        let opaque = items.partition_point(|item| item.placed.phase == Phase::Opaque);
        let (opaque, transparent) = items.split_at_mut(opaque);
        self.draw_run(cx, frame, opaque, &scene);
        if frame.shot.grid && matches!(frame.shot.view, View::Shaded | View::Wireframe) {
            let bindings = GridBindings { view: frame.views.camera.uniform.clone() };
            cx.commands.draw(
                &cx.program.scene_passes.grid,
                bindings,
                &frame.target,
                Geometry::single(4 * (2 * GRID_METRES + 1), 0.0),
            );
        }
        if let Some(depth) = frame.target.depth()
            && transparent.iter().any(|item| is_soft(item.batch.output))
        {
            scene.depth = Some(self.copy(cx, frame, depth, Purpose::OpaqueDepth));
        }
        for run in transparent.chunk_by_mut(DrawItem::shares_run) {
            if run[0].placed.phase == Phase::Glass {
                scene.behind_glass = Some(self.copy(cx, frame, frame.target.color(), Purpose::BehindGlass));
            }
            self.draw_run(cx, frame, run, &scene);
        }
        cx.commands.open(&frame.target);
    }

    /// A part of the frame's target, as it is now.
    fn copy(
        &mut self,
        cx: &mut FrameContext,
        frame: &Frame,
        from: &wgpu::TextureView,
        purpose: Purpose,
    ) -> wgpu::TextureView {
        let format =
            if purpose == Purpose::OpaqueDepth { from.texture().format() } else { frame.target.format().color };
        let to = self.targets.get(&cx.commands.gpu, purpose, frame.shot.size, format);
        cx.commands.open(&frame.target);
        cx.commands.copy_texture(from.texture(), to.texture());
        to
    }

    fn draw_run(&mut self, cx: &mut FrameContext, frame: &Frame, run: &mut [DrawItem], scene: &SceneTextures) {
        let splatting = run.iter().find_map(|item| item.batch.splatting.clone());
        if let Some(splatting) = &splatting {
            splatting.clear(cx, frame);
        }
        match run.first() {
            Some(first) if first.placed.group.is_some() => self.draw_group(cx, frame, run, scene),
            _ => self.draw_each(cx, frame, run, scene),
        }
        if let Some(splatting) = &splatting {
            splatting.merge(cx, frame);
        }
    }

    fn draw_each(&mut self, cx: &mut FrameContext, frame: &Frame, run: &mut [DrawItem], scene: &SceneTextures) {
        run.iter_mut().filter(|item| item.batch.splatting.is_some()).for_each(|item| item.make_ready(cx));
        for DrawItem { batch, layer, .. } in run {
            // Without room for its buffers, the fast path gives way to the plain one.
            if layer.is_none_or(|passes| self.layer.draw(cx, frame, batch, passes).is_err()) {
                frame.draw_output(cx, batch, scene);
            }
        }
    }

    fn draw_group(&mut self, cx: &mut FrameContext, frame: &Frame, run: &mut [DrawItem], scene: &SceneTextures) {
        let (first, fraction) = (run[0].placed.frame.index, run[0].group_fraction);
        let members = run.iter_mut().filter_map(|DrawItem { batch, placed, .. }| {
            Some(Member {
                batch,
                passes: placed.plan.passes.slices.as_ref()?,
                whole_depth: placed.is_whole.then_some(placed.depth),
                in_script: (placed.frame.index, placed.number),
            })
        });
        match self.slices.group(cx, frame, members.collect(), fraction) {
            Ok(group) => group.draw(cx, frame, scene),
            Err(error) => cx.note(first, error),
        }
    }
}
