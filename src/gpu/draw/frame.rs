//! Puts a frame's outputs in order, and draws them.

use std::collections::HashMap;

use super::layer::Layers;
use super::painting::{Painting, Surroundings, draw_batch};
use super::ration::Ration;
use super::splat::Splats;
use super::view::{SHADOW_SIDE, out_of_sight, pixels_within, world_corners};
use super::{Batch, Canvas, Cast, FastPath, Layer, Sheet, Shot, View, state};
use crate::effect::{Blending, Prop};
use crate::gpu::commands::{Command, Shapes, Target};
use crate::gpu::job::Context;
use crate::gpu::store::Store;
use crate::shader::abi::{CENSUS_COUNT, CENSUS_SIGHT, GRID_METRES};
use crate::shader::template::Template;

/// What drawing keeps from frame to frame.
#[derive(Default)]
pub struct Easel {
    canvas: Canvas,
    /// By emitter and output, with whether the last frame used each.
    sheets: HashMap<(usize, usize), (Sheet, bool)>,
    splats: Splats,
    layers: Layers,
    spent: Option<Store>,
    /// Those of the last frame.
    pub fast_paths: Vec<FastPath>,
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
    /// The most that one of its items can cover.
    pixels: f32,
    /// Whether it takes the fast path for large sprites.
    layered: bool,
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

impl Easel {
    pub fn draw<'a>(
        &mut self,
        cx: &mut Context<'a>,
        casts: &[Cast<'a>],
        shot: &Shot,
        census: u32,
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
        let view_at = cx.commands.push_view(&views.camera, &views.lamps);
        let painting = Painting { shot, views, view_at, target, light, depth, census };

        let (mut entries, splats) = (Vec::new(), super::splat::pays(cx, &painting, casts));
        for cast in casts.iter().filter(|cast| cast.job.count > 0) {
            self.enter(cx, &painting, *cast, splats, &mut entries);
        }
        let mut ration = Ration::start(cx, shot, &mut self.spent);
        for entry in entries.iter_mut().filter(|entry| entry.drawn && entry.batch.tiling.items > 1) {
            entry.batch.ration = ration.as_mut().and_then(|ration| ration.for_batch(&entry.batch, entry.pixels));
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
        let taken = [
            (FastPath::Splat, entries.iter().any(|entry| entry.batch.sums.is_some())),
            (FastPath::Layer, entries.iter().any(|entry| entry.layered)),
            (FastPath::Bytes, bytes.is_some()),
        ];
        self.fast_paths = taken.into_iter().filter_map(|(path, taken)| taken.then_some(path)).collect();
        self.draw_phases(cx, &painting, &mut entries, around);
        match bytes {
            Some(_) => cx.commands.add(Command::CopyTexture { from: painting.light, to: picture.clone() }),
            None => crate::gpu::post::finish(cx, &mut self.canvas, shot, view_at, &painting.light, picture),
        }
        self.canvas.sweep();
        self.sheets.retain(|_, (_, used)| std::mem::take(used));
    }

    /// Adds an entry for each output of an emitter that has work to do.
    fn enter<'a>(
        &mut self,
        cx: &mut Context<'a>,
        painting: &Painting,
        cast: Cast<'a>,
        splats: bool,
        entries: &mut Vec<Entry<'a>>,
    ) {
        let (program, emitter, shot, view) =
            (cx.program, cx.emitter(cast.index), painting.shot, &painting.views.camera);
        let frame = cx.frame(cast.index, cast.seconds);
        let corners = program.bounds(cast.index).map(|bounds| world_corners(frame, bounds));
        let pixels = corners.map_or(painting.pixels() as f32, |corners| pixels_within(view, corners));
        let culled = emitter.props.flag(Prop::FrustumCulled) && corners.is_some_and(|it| out_of_sight(view, it));
        let middle = program.birth_region(cast.index).map(|[low, high]| low.midpoint(high)).unwrap_or_default();
        let middle = cx.timeline.node(emitter.node, cast.seconds).transform_point3(middle);
        let depth = view.forward.dot(middle - view.eye);
        for (number, output) in emitter.outputs.iter().enumerate() {
            let shown = output.props.flag(Prop::Visible) && !shot.hidden.contains(&cast.index);
            let casts_shadow =
                shown && program.scenery.shadows && output.props.flag(Prop::CastShadows) && shot.view == View::Shaded;
            let drawn = shown && !culled;
            if !(drawn || casts_shadow || painting.census != 0 && number == 0 && !emitter.role.is_fixture()) {
                continue;
            }
            let fast = drawn && shot.allows_kernels(&cx.commands.gpu);
            let layered = fast && super::layer::pays(cx, painting, &cast, number, depth);
            let sums = (fast && splats && !layered).then(|| self.splats.sums(cx, painting, &cast, number)).flatten();
            let (sheet, used) = self.sheets.entry((cast.index, number)).or_default();
            *used = true;
            let mut batch = match Batch::new(cx, cast, number, sheet, (view, painting.view_at), sums) {
                Ok(batch) => batch,
                Err(fault) => return cx.note(cast.index, fault),
            };
            batch.edges = shot.view == View::Wireframe;
            batch.job.census = painting.census & if number == 0 { CENSUS_COUNT | CENSUS_SIGHT } else { CENSUS_SIGHT };
            let phase = match () {
                () if output.is_opaque() => Phase::Opaque,
                () if output.is_glass() => Phase::Glass,
                () if output.props.flag(Prop::PreRefraction) => Phase::BehindGlass,
                () => Phase::Clear,
            };
            let depth = if phase == Phase::Opaque { 0.0 } else { depth };
            entries.push(Entry { batch, phase, depth, drawn, casts_shadow, pixels, layered });
        }
    }

    fn draw_shadows(&mut self, cx: &mut Context, painting: &Painting, entries: &mut [Entry]) -> Surroundings {
        if !cx.program.scenery.shadows {
            return Surroundings::default();
        }
        let [depth, veil] = [Layer::ShadowDepth, Layer::ShadowVeil]
            .map(|layer| self.canvas.layer(&cx.commands.gpu, layer, [SHADOW_SIDE; 2]));
        let clear = Some(wgpu::Color { a: 0.0, ..wgpu::Color::WHITE });
        let target = cx.commands.target(Target { color: veil.clone(), depth: Some(depth.clone()), clear });
        let view = cx.commands.push_view(&painting.views.light, &painting.views.lamps);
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
        draw_run(cx, painting, &mut self.layers, opaque, &around);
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
            draw_run(cx, painting, &mut self.layers, run, &around);
        }
        cx.commands.add(Command::Open(painting.target));
    }
}

fn draw_run(cx: &mut Context, painting: &Painting, layers: &mut Layers, run: &mut [Entry], around: &Surroundings) {
    let sums = run.iter().find_map(|entry| entry.batch.sums.clone());
    if let Some(sums) = &sums {
        sums.clear(cx, painting);
        run.iter_mut().filter(|entry| entry.batch.sums.is_some()).for_each(|entry| make_ready(cx, entry));
    }
    for Entry { batch, layered, .. } in run {
        // Without room for its buffers, the fast path gives way to the plain one.
        if !*layered || layers.draw(cx, painting, batch).is_err() {
            painting.draw_output(cx, batch, around);
        }
    }
    if let Some(sums) = &sums {
        sums.merge(cx, painting);
    }
}
