//! Puts a frame's outputs in order, and draws them.

use std::collections::HashMap;

use super::budget::Budget;
use super::frame::{Frame, SceneTextures};
use super::layer::{self, LayerBuffers};
use super::splat::{self, SplatBuffers};
use super::targets::{Purpose, RenderTargets};
use super::view::{SHADOW_SIDE, Viewpoint, Views, out_of_sight, pixels_within, views, world_corners};
use super::{Batch, FastPath, OutputBuffers, Shot, View, post};
use crate::compile::LayerPasses;
use crate::diagnostic::Diagnostic;
use crate::effect::{Affects, Blending, Output, OutputKind, Prop};
use crate::gpu::buffers::StorageBuffer;
use crate::gpu::commands::{Clear, Geometry, Target};
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::EmitterFrame;
use crate::gpu::formats::{DEPTH, Destination};
use crate::gpu::statistics::Counting;
use crate::passes::grid::GridBindings;
use crate::passes::render_state::Attachment;
use crate::shader::abi::GRID_METRES;
use crate::shader::output::is_soft;
use crate::shader::scene::Precision;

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
    budget: Option<StorageBuffer>,
    /// Those of the last frame.
    pub fast_paths: Vec<FastPath>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Opaque,
    BehindGlass,
    Glass,
    Transparent,
}

impl Phase {
    fn of(output: &Output) -> Self {
        if output.is_opaque() {
            Self::Opaque
        } else if output.is_glass() {
            Self::Glass
        } else if output.props.flag(Prop::PreRefraction) {
            Self::BehindGlass
        } else {
            Self::Transparent
        }
    }
}

/// An output that has work to do in this frame.
struct DrawItem<'a> {
    batch: Batch<'a>,
    phase: Phase,
    depth: f32,
    /// False if it is here only for the statistics or for its shadow.
    is_drawn: bool,
    casts_shadow: bool,
    /// The most that one of its items can cover.
    most_pixels: f32,
    /// If it takes the fast path for large sprites.
    layer: Option<&'a LayerPasses>,
}

impl DrawItem<'_> {
    /// Makes the sprites ahead where they fit one chunk, so that many outputs can share a render pass.
    fn make_ready(&mut self, cx: &mut FrameContext) {
        self.batch.arrange(cx);
        let chunks = self.batch.chunks.count();
        if chunks == 1 || !(self.is_drawn || self.casts_shadow) {
            (0..chunks).for_each(|chunk| drop(self.batch.fill(cx, chunk)));
        }
    }

    /// Added light comes out the same in any order, so a run of such outputs can share one accumulation buffer.
    fn commutes(&self) -> bool {
        self.batch.output.blending() == Blending::Additive && !self.batch.output.writes_depth()
    }

    fn priority(&self) -> f64 {
        self.batch.output.props.number(Prop::SortPriority)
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
        let takes_kernels = shot.fast_paths
            && shot.view == View::Shaded
            && shot.fraction_drawn >= 1.0
            && cx.commands.gpu.takes_fast_paths();
        let kernels = takes_kernels.then(|| splat::pays(cx, &frame, emitters));
        let mut items = Vec::new();
        for emitter in emitters.iter().filter(|emitter| emitter.most_particles > 0) {
            if let Err(error) = self.add_items(cx, &frame, emitter, counting, kernels, &mut items) {
                cx.note(emitter.index, error);
            }
        }
        if shot.budgeted
            && let Some(mut budget) = Budget::start(cx, &mut self.budget)
        {
            for item in items.iter_mut().filter(|item| item.is_drawn && item.batch.chunks.items > 1) {
                item.batch.budget = budget.for_batch(&item.batch, item.most_pixels);
            }
        }
        items.sort_by(|a, b| {
            a.phase.cmp(&b.phase).then(a.priority().total_cmp(&b.priority())).then(b.depth.total_cmp(&a.depth))
        });
        if shot.fraction_drawn < 1.0 {
            let outputs_drawn = shot.fraction_drawn * items.iter().filter(|item| item.is_drawn).count() as f32;
            for (place, item) in items.iter_mut().filter(|item| item.is_drawn).enumerate() {
                item.batch.fraction_drawn = (outputs_drawn - place as f32).clamp(0.0, 1.0);
            }
        }

        items.iter_mut().filter(|item| item.batch.splatting.is_none()).for_each(|item| item.make_ready(cx));
        let scene = self.draw_shadows(cx, &frame, &mut items);
        items.retain(|item| item.is_drawn);
        let taken = [
            (FastPath::Splat, items.iter().any(|item| item.batch.splatting.is_some())),
            (FastPath::Layer, items.iter().any(|item| item.layer.is_some())),
            (FastPath::EightBit, frame.precision == Precision::EightBit),
        ];
        self.fast_paths = taken.into_iter().filter_map(|(path, is_taken)| is_taken.then_some(path)).collect();
        self.draw_phases(cx, &frame, &mut items, scene);
        match (render_target, frame.precision) {
            (RenderTarget::Embedded { .. }, _) => {}
            (RenderTarget::Picture(picture), Precision::EightBit) => {
                cx.commands.copy_texture(frame.target.color().texture(), picture)
            }
            (RenderTarget::Picture(picture), Precision::Hdr) => {
                post::finish(cx, &frame, &mut self.targets, &picture.create_view(&Default::default()))
            }
        }
        self.targets.sweep();
        self.outputs.retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    fn start_frame<'s>(&mut self, cx: &mut FrameContext, shot: &'s Shot, render_target: RenderTarget) -> Frame<'s> {
        let gpu = cx.commands.gpu.clone();
        let mut features = cx.program.features;
        features.depth |= shot.view == View::Depth;
        let (picture, color, depth, camera) = match render_target {
            RenderTarget::Picture(picture) => (Some(picture), None, None, None),
            RenderTarget::Embedded { color, depth, camera } => {
                (None, Some(color.clone()), depth.cloned(), Some(camera))
            }
        };
        // On a software driver the two passes over the whole HDR target cost more than most scenes do.
        let is_eight_bit = gpu.takes_fast_paths()
            && features.suits_eight_bits
            && shot.fast_paths
            && !(shot.hdr || shot.transparent)
            && shot.view == View::Shaded
            && picture.is_some_and(|picture| picture.usage().contains(wgpu::TextureUsages::COPY_DST));
        let precision = if is_eight_bit { Precision::EightBit } else { Precision::Hdr };
        let destination = picture.map_or(gpu.destination(), |picture| Destination::Picture(picture.format()));
        let format = destination.format_of(Attachment::Scene, &features, precision);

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
        Frame { shot, views, target, precision }
    }

    /// Adds each output of an emitter that has work to do. `kernels` is there if kernels may take the rasteriser's
    /// place, and says whether splatting pays.
    fn add_items<'a>(
        &mut self,
        cx: &mut FrameContext<'a>,
        frame: &Frame,
        emitter_frame: &'a EmitterFrame<'a>,
        counting: Counting,
        kernels: Option<bool>,
        items: &mut Vec<DrawItem<'a>>,
    ) -> Result<(), Diagnostic> {
        let EmitterFrame { index, seconds, .. } = *emitter_frame;
        let emitter = cx.emitter(index);
        let view = &frame.views.camera.values;
        let corners = cx.program.bounds(index).map(|bounds| world_corners(cx.frame(index, seconds), bounds));
        let most_pixels = corners.map_or(frame.target.pixels() as f32, |corners| pixels_within(view, corners));
        let is_culled =
            emitter.props.flag(Prop::FrustumCulled) && corners.is_some_and(|corners| out_of_sight(view, corners));
        let middle = cx.program.birth_region(index).map(|[low, high]| low.midpoint(high)).unwrap_or_default();
        let depth = view.forward.dot(cx.timeline.node(emitter.node, seconds).transform_point3(middle) - view.eye);
        for (number, output) in emitter.outputs.iter().enumerate() {
            let is_shown = output.props.flag(Prop::Visible) && !frame.shot.hidden.contains(&index);
            let is_drawn = is_shown && !is_culled;
            let has_shadow_pass = cx.program.emitters[index].outputs[number].passes.shadow.is_some();
            let casts_shadow = is_shown && has_shadow_pass && frame.shot.view == View::Shaded;
            let is_counted = counting.is_any() && number == 0 && !emitter.role.is_static_instance();
            if !(is_drawn || casts_shadow || is_counted) {
                continue;
            }
            check_copies(output, &frame.target)?;
            let mut layer = None;
            let mut splatting = None;
            if let Some(splatting_pays) = kernels.filter(|_| is_drawn) {
                layer = layer::passes(cx, frame, emitter_frame, number, depth);
                if splatting_pays && layer.is_none() {
                    splatting = self.splat.splatting(cx, frame, emitter_frame, number);
                }
            }
            let (buffers, is_used) = self.outputs.entry((index, number)).or_default();
            *is_used = true;
            let mut batch = Batch::new(cx, emitter_frame, number, buffers, &frame.views.camera, splatting)?;
            batch.is_wireframe = frame.shot.view == View::Wireframe;
            batch.counting = Counting { living: counting.living && number == 0, ..counting };
            let by_size = pixels_by_size(cx, &frame.views, emitter_frame, output, depth);
            batch.pixels_each = by_size.map_or(most_pixels, |pixels| pixels.min(most_pixels)).into();
            let phase = Phase::of(output);
            let depth = if phase == Phase::Opaque { 0.0 } else { depth };
            items.push(DrawItem { batch, phase, depth, is_drawn, casts_shadow, most_pixels, layer });
        }
        Ok(())
    }

    fn draw_shadows(&mut self, cx: &mut FrameContext, frame: &Frame, items: &mut [DrawItem]) -> SceneTextures {
        if !cx.program.features.shadows {
            return SceneTextures::default();
        }
        let gpu = &cx.commands.gpu;
        let format = gpu.destination().format_of(Attachment::Shadow, &cx.program.features, frame.precision);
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
        let mut copy = |cx: &mut FrameContext, from: &wgpu::TextureView, purpose, format| {
            let to = self.targets.get(&cx.commands.gpu, purpose, frame.shot.size, format);
            cx.commands.open(&frame.target);
            cx.commands.copy_texture(from.texture(), to.texture());
            to
        };
        let (opaque, transparent) = items.split_at_mut(items.partition_point(|item| item.phase == Phase::Opaque));
        draw_run(cx, frame, &mut self.layer, opaque, &scene);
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
            scene.depth = Some(copy(cx, depth, Purpose::OpaqueDepth, depth.texture().format()));
        }
        for run in transparent.chunk_by_mut(|a, b| a.phase == b.phase && a.commutes() == b.commutes()) {
            if run[0].phase == Phase::Glass {
                scene.behind_glass =
                    Some(copy(cx, frame.target.color(), Purpose::BehindGlass, frame.target.format().color));
            }
            draw_run(cx, frame, &mut self.layer, run, &scene);
        }
        cx.commands.open(&frame.target);
    }
}

fn draw_run(
    cx: &mut FrameContext,
    frame: &Frame,
    layer_buffers: &mut LayerBuffers,
    run: &mut [DrawItem],
    scene: &SceneTextures,
) {
    let splatting = run.iter().find_map(|item| item.batch.splatting.clone());
    if let Some(splatting) = &splatting {
        splatting.clear(cx, frame);
        run.iter_mut().filter(|item| item.batch.splatting.is_some()).for_each(|item| item.make_ready(cx));
    }
    for DrawItem { batch, layer, .. } in run {
        // Without room for its buffers, the fast path gives way to the plain one.
        if layer.is_none_or(|passes| layer_buffers.draw(cx, frame, batch, passes).is_err()) {
            frame.draw_output(cx, batch, scene);
        }
    }
    if let Some(splatting) = &splatting {
        splatting.merge(cx, frame);
    }
}
