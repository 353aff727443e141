//! Puts a frame's outputs in order, and draws them.

use std::collections::HashMap;

use super::batch::{Packing, Sums};
use super::view::{SHADOW_SIDE, Views, out_of_sight, world_corners};
use super::{Batch, Canvas, Cast, Layer, Sheet, Shot, Tiling, View, state};
use crate::compile::OutputPlan;
use crate::effect::{Blending, Output, Prop};
use crate::gpu::bindings::{Bound, Group};
use crate::gpu::commands::{Command, Inputs, Orders, Shapes, Target};
use crate::gpu::job::Context;
use crate::gpu::pipelines::Raster;
use crate::gpu::store::Store;
use crate::limits::SAMPLED_IMAGES;
use crate::shader::abi::{CENSUS_COUNT, CENSUS_LOOK, GRID_METRES, TILE};
use crate::shader::template::Template;

/// With fewer items than this, splatting costs more in passes than it saves in triangles.
const SPLAT_FROM: u64 = 2_000;

/// What drawing keeps from frame to frame.
#[derive(Default)]
pub struct Easel {
    canvas: Canvas,
    /// By emitter and output, with whether the last frame used each.
    sheets: HashMap<(usize, usize), (Sheet, bool)>,
    /// Wide and packed.
    light_sums: [Option<Store>; 2],
    tiles: Option<Store>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Opaque,
    BehindGlass,
    Glass,
    Clear,
}

struct Entry<'a> {
    batch: Batch<'a>,
    phase: Phase,
    depth: f32,
    /// False if it is here only for the census or for its shadow.
    drawn: bool,
    casts_shadow: bool,
}

/// The textures that outputs may read besides their own.
#[derive(Clone, Default)]
struct Surroundings {
    depth: Option<wgpu::TextureView>,
    shadow_depth: Option<wgpu::TextureView>,
    shadow_veil: Option<wgpu::TextureView>,
    behind_glass: Option<wgpu::TextureView>,
}

fn surface_group(cx: &mut Context, output: &Output, plan: &OutputPlan, around: &Surroundings) -> wgpu::BindGroup {
    let picture = cx.uploads.texture(plan.texture.as_deref());
    let images: [_; SAMPLED_IMAGES] =
        std::array::from_fn(|index| cx.uploads.texture(plan.images.get(index).map(AsRef::as_ref)));
    let (samplers, blanks) = (&cx.uploads.samplers, &cx.uploads.blanks);
    let sampler = match output.tiles() {
        true if output.kind.is_ribbon() && !output.props.has(Prop::UvScale) => &samplers.lengthwise,
        true => &samplers.tiling,
        false => &samplers.clamped,
    };
    let texture = |view: &Option<wgpu::TextureView>, blank| Bound::Texture(view.as_ref().unwrap_or(blank).clone());
    let mut bound = vec![
        Bound::Texture(picture),
        Bound::Sampler(sampler.clone()),
        texture(&around.depth, &blanks.depth),
        texture(&around.shadow_depth, &blanks.depth),
        texture(&around.shadow_veil, &blanks.flat),
        Bound::Sampler(samplers.shadow.clone()),
        texture(&around.behind_glass, &blanks.flat),
        Bound::Sampler(samplers.smooth.clone()),
        Bound::Sampler(samplers.tiling.clone()),
    ];
    bound.extend(images.map(Bound::Texture));
    cx.commands.group(Group::Surface, bound)
}

fn draw_batch(cx: &mut Context, batch: &mut Batch, target: usize, view: u32, raster: Raster, around: &Surroundings) {
    let pipeline = cx.commands.gpu.raster(&batch.plan.shaders.draw, raster);
    let groups = vec![
        cx.commands.buffers(Group::Sprites, [Some(&batch.sprites)]),
        surface_group(cx, batch.output, batch.plan, around),
    ];
    let (vertices, indices) = match batch.plan.mesh.as_ref().map(|mesh| cx.uploads.mesh(mesh, batch.edges)) {
        Some([vertices, indices]) => (Some(vertices), indices),
        None => (None, cx.uploads.quads(batch.sprites_per_chunk(), batch.edges)),
    };
    for chunk in 0..batch.tiling.chunks() {
        let shapes =
            Shapes::Indexed { indices: indices.clone(), vertices: vertices.clone(), orders: batch.fill(cx, chunk) };
        cx.commands.add(Command::Owner(Some(batch.cast.index)));
        let inputs = Inputs { view, ..batch.inputs };
        cx.commands.add(Command::Draw { target, pipeline: pipeline.clone(), inputs, groups: groups.clone(), shapes });
    }
    cx.commands.add(Command::Owner(None));
}

/// Makes the sprites ahead where they fit one chunk, so that many outputs can share a render pass.
fn make_ready(cx: &mut Context, entry: &mut Entry) {
    entry.batch.arrange(cx);
    let chunks = entry.batch.tiling.chunks();
    if chunks == 1 || !(entry.drawn || entry.casts_shadow) {
        (0..chunks).for_each(|chunk| drop(entry.batch.fill(cx, chunk)));
    }
}

/// Added light comes out the same in any order, so a run of such outputs can share one picture of sums.
fn commutes(entry: &Entry) -> bool {
    entry.batch.output.blending() == Blending::Additive && !entry.batch.output.writes_depth()
}

/// One frame in the making.
struct Painting<'s> {
    shot: &'s Shot,
    views: Views,
    view_at: u32,
    target: usize,
    light: wgpu::TextureView,
    depth: Option<wgpu::TextureView>,
    census: bool,
}

impl Easel {
    pub fn draw<'a>(
        &mut self,
        cx: &mut Context<'a>,
        casts: &[Cast<'a>],
        shot: &Shot,
        census: bool,
        picture: &wgpu::TextureView,
    ) {
        let (gpu, views) = (cx.commands.gpu.clone(), super::views(cx, shot));
        let bytes = super::bytes::choose(&gpu, cx.program, shot, picture.texture());
        let light = self.canvas.layer(&gpu, bytes.map_or(Layer::Light, Layer::Bytes), shot.size);
        let depth = (cx.program.scenery.depth || shot.view == View::Depth)
            .then(|| self.canvas.layer(&gpu, Layer::Depth, shot.size));
        let [r, g, b, a] = views.background.as_dvec4().to_array();
        let target = cx.commands.target(Target {
            color: light.clone(),
            depth: depth.clone(),
            clear: Some(wgpu::Color { r, g, b, a }),
        });
        let view_at = cx.commands.push(&[views.camera]);
        let painting = Painting { shot, views, view_at, target, light, depth, census };

        let mut entries = Vec::new();
        for cast in casts.iter().filter(|cast| cast.job.count > 0) {
            self.enter(cx, &painting, *cast, &mut entries);
        }
        let priority = |entry: &Entry| entry.batch.output.props.number(Prop::SortPriority);
        entries.sort_by(|a, b| {
            a.phase.cmp(&b.phase).then(priority(a).total_cmp(&priority(b))).then(b.depth.total_cmp(&a.depth))
        });
        let count = entries.iter().filter(|entry| entry.drawn).count() as f32;
        for (place, entry) in entries.iter_mut().filter(|entry| entry.drawn).enumerate() {
            entry.batch.share =
                if shot.share_drawn < 1.0 { (shot.share_drawn * count - place as f32).clamp(0.0, 1.0) } else { 1.0 };
        }
        entries.iter_mut().filter(|entry| entry.batch.sums.is_none()).for_each(|entry| make_ready(cx, entry));
        let around = self.draw_shadows(cx, &painting, &mut entries);
        entries.retain(|entry| entry.drawn);
        self.draw_phases(cx, &painting, &mut entries, around);
        match bytes {
            Some(_) => cx.commands.add(Command::CopyTexture { from: painting.light, to: picture.clone() }),
            None => crate::gpu::post::finish(cx, &mut self.canvas, shot, view_at, &painting.light, picture),
        }
        self.canvas.sweep();
        self.sheets.retain(|_, (_, used)| std::mem::take(used));
    }

    /// Adds an entry for each output of an emitter that has work to do.
    fn enter<'a>(&mut self, cx: &mut Context<'a>, painting: &Painting, cast: Cast<'a>, entries: &mut Vec<Entry<'a>>) {
        let (program, emitter, shot, view) =
            (cx.program, cx.emitter(cast.index), painting.shot, &painting.views.camera);
        let frame = cx.frame(cast.index, cast.seconds);
        let bounds = program.bounds(cast.index).filter(|_| emitter.props.flag(Prop::FrustumCulled));
        let culled = bounds.is_some_and(|bounds| out_of_sight(view, world_corners(frame, bounds)));
        let middle = program.birth_region(cast.index).map(|[low, high]| low.midpoint(high)).unwrap_or_default();
        let middle = cx.timeline.node(emitter.node, cast.seconds).transform_point3(middle);
        for (number, (output, plan)) in emitter.outputs.iter().zip(&program.emitters[cast.index].outputs).enumerate() {
            let shown = output.props.flag(Prop::Visible) && !shot.hidden.contains(&cast.index);
            let casts_shadow =
                shown && program.scenery.shadows && output.props.flag(Prop::CastShadows) && shot.view == View::Shaded;
            let drawn = shown && !culled;
            if !(drawn || casts_shadow || painting.census && number == 0 && !emitter.role.is_fixture()) {
                continue;
            }
            let many = Tiling::new(emitter, output, cast.job.count.into()).items >= SPLAT_FROM;
            let plain = shot.view != View::Shaded
                || shot.share_drawn < 1.0
                || !shot.fast_paths
                || !cx.commands.gpu.is_software();
            let sums = (drawn && many && !plain && plan.shaders.splat.is_some())
                .then(|| self.sums(cx, painting, output, plan))
                .flatten();
            let (sheet, used) = self.sheets.entry((cast.index, number)).or_default();
            *used = true;
            let mut batch = match Batch::new(cx, cast, number, sheet, (view, painting.view_at), sums) {
                Ok(batch) => batch,
                Err(fault) => return cx.note(cast.index, fault),
            };
            batch.edges = shot.view == View::Wireframe;
            if painting.census {
                batch.take_census(if number == 0 { CENSUS_COUNT } else { CENSUS_LOOK });
            }
            let phase = match () {
                () if output.is_opaque() => Phase::Opaque,
                () if output.is_glass() => Phase::Glass,
                () if output.props.flag(Prop::PreRefraction) => Phase::BehindGlass,
                () => Phase::Clear,
            };
            let depth = if phase == Phase::Opaque { 0.0 } else { view.forward.dot(middle - view.eye) };
            entries.push(Entry { batch, phase, depth, drawn, casts_shadow });
        }
    }

    /// Nothing if the picture is too large for a buffer of sums.
    fn sums(&mut self, cx: &mut Context, painting: &Painting, output: &Output, plan: &OutputPlan) -> Option<Sums> {
        let [width, height] = painting.shot.size.map(u64::from);
        let packing = Packing::for_format(painting.light.texture().format());
        let bytes = width * height * if packing == Packing::Wide { 12 } else { 4 };
        let light = Store::fit(&mut self.light_sums[packing as usize], &cx.commands.gpu, bytes).ok()?;
        let tiles = Store::fit(&mut self.tiles, &cx.commands.gpu, u64::from(tile_count(painting.shot)) * 4).ok()?;
        let surface =
            surface_group(cx, output, plan, &Surroundings { depth: painting.depth.clone(), ..Default::default() });
        Some(Sums { light, tiles, surface, packing })
    }

    fn draw_shadows(&mut self, cx: &mut Context, painting: &Painting, entries: &mut [Entry]) -> Surroundings {
        if !cx.program.scenery.shadows {
            return Surroundings::default();
        }
        let [depth, veil] = [Layer::ShadowDepth, Layer::ShadowVeil]
            .map(|layer| self.canvas.layer(&cx.commands.gpu, layer, [SHADOW_SIDE; 2]));
        let clear = Some(wgpu::Color { a: 0.0, ..wgpu::Color::WHITE });
        let target = cx.commands.target(Target { color: veil.clone(), depth: Some(depth.clone()), clear });
        let view = cx.commands.push(&[painting.views.light]);
        cx.commands.add(Command::Open(target));
        for Entry { batch, .. } in entries.iter_mut().filter(|entry| entry.casts_shadow) {
            draw_batch(cx, batch, target, view, state::shadow(batch.output), &Surroundings::default());
        }
        Surroundings { shadow_depth: Some(depth), shadow_veil: Some(veil), ..Default::default() }
    }

    fn draw_phases(&mut self, cx: &mut Context, painting: &Painting, entries: &mut [Entry], mut around: Surroundings) {
        let soft = entries.iter().any(|entry| entry.batch.output.props.has(Prop::SoftParticles));
        let mut copy = |cx: &mut Context, from: &wgpu::TextureView, layer| {
            let to = self.canvas.layer(&cx.commands.gpu, layer, painting.shot.size);
            cx.commands.add(Command::Open(painting.target));
            cx.commands.add(Command::CopyTexture { from: from.clone(), to: to.clone() });
            to
        };
        let (opaque, clear) = entries.split_at_mut(entries.partition_point(|entry| entry.phase == Phase::Opaque));
        painting.draw_run(cx, opaque, &around);
        if painting.shot.grid && matches!(painting.shot.view, View::Shaded | View::Wireframe) {
            painting.draw_aid(
                cx,
                Template::Grid,
                state::grid(painting.depth.is_some()),
                Vec::new(),
                Shapes::Vertices(4 * (2 * GRID_METRES + 1)),
            );
        }
        around.depth = painting.depth.as_ref().filter(|_| soft).map(|depth| copy(cx, depth, Layer::OpaqueDepth));
        for run in clear.chunk_by_mut(|a, b| a.phase == b.phase && commutes(a) == commutes(b)) {
            if run[0].phase == Phase::Glass {
                around.behind_glass = Some(copy(cx, &painting.light, Layer::BehindGlass));
            }
            painting.draw_run(cx, run, &around);
        }
        cx.commands.add(Command::Open(painting.target));
    }
}

fn tile_count(shot: &Shot) -> u32 {
    shot.size.map(|side| side.div_ceil(TILE)).into_iter().product()
}

impl Painting<'_> {
    fn on_target(&self, raster: Raster) -> Raster {
        Raster { format: self.light.texture().format(), ..raster }
    }

    fn draw_aid(
        &self,
        cx: &mut Context,
        template: Template,
        raster: Raster,
        groups: Vec<wgpu::BindGroup>,
        shapes: Shapes,
    ) {
        let gpu = &cx.commands.gpu;
        let pipeline = gpu.raster(&gpu.shader(template, cx.program.scenery.recipe()), self.on_target(raster));
        let inputs = Inputs { view: self.view_at, ..Default::default() };
        cx.commands.add(Command::Draw { target: self.target, pipeline, inputs, groups, shapes });
    }

    fn draw_run(&self, cx: &mut Context, run: &mut [Entry], around: &Surroundings) {
        let sums =
            run.iter().find_map(|entry| entry.batch.sums.as_ref()).map(|sums| [sums.tiles.clone(), sums.light.clone()]);
        let format = self.light.texture().format();
        if let Some([tiles, light]) = &sums {
            if self.depth.is_some() {
                cx.commands.add(Command::Open(self.target));
            }
            cx.commands.zero(tiles);
            if Packing::for_format(format) == Packing::Packed {
                cx.commands.zero(light);
            }
            run.iter_mut().filter(|entry| entry.batch.sums.is_some()).for_each(|entry| make_ready(cx, entry));
        }
        for Entry { batch, .. } in run {
            draw_batch(
                cx,
                batch,
                self.target,
                self.view_at,
                self.on_target(state::raster(batch.output, self.shot.view, self.depth.is_some())),
                around,
            );
        }
        if let Some([tiles, light]) = &sums {
            let quads = tile_count(self.shot);
            let orders = Orders::Pushed(cx.commands.push(&[0, 0, 0, 6 * quads, 1, 0, 0, 0]));
            let shapes = Shapes::Indexed { indices: cx.uploads.quads(quads, false), vertices: None, orders };
            let groups = vec![cx.commands.buffers(Group::Sums, [Some(tiles), Some(light)])];
            self.draw_aid(cx, Template::Sums, state::sums(format, self.depth.is_some()), groups, shapes);
        }
    }
}
