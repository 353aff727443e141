//! One output in one frame: the dispatches that order its items and make its sprites, a chunk at a time.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::budget::Budget;
use super::chunks::Chunks;
use super::splat::Splatting;
use crate::compile::{OutputPlan, SplatPass};
use crate::diagnostic::Diagnostic;
use crate::effect::{Output, OutputKind};
use crate::gpu::buffers::StorageBuffer;
use crate::gpu::commands::{Count, Geometry, Instancing, Threads};
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::{BoundView, EmitterFrame};
use crate::gpu::lists::{Compaction, Items};
use crate::gpu::statistics::Counting;
use crate::limits;
use crate::passes::binding::{Uniform, UniformRows};
use crate::passes::groups::{ItemBindings, SpriteUniforms};
use crate::passes::indirect::IndirectParams;
use crate::passes::join_ribbons::JoinRibbonsBindings;
use crate::passes::look::{LookBindings, LookParams};
use crate::passes::splat_ribbons::SplatRibbonsBindings;
use crate::passes::splat_sprites::SplatSpritesBindings;
use crate::passes::survey::SurveyBindings;
use crate::shader::abi::*;

/// The buffers of an output, kept from frame to frame.
#[derive(Default)]
pub struct OutputBuffers {
    scratch: Option<StorageBuffer>,
    sprites: Option<StorageBuffer>,
    /// For a timeless output, a hash of all that its sprite was made from.
    made_from: Option<u64>,
}

/// The chunk that the sprite buffer holds.
#[derive(Clone)]
pub struct Filled {
    chunk: u32,
    /// One for each of its sprites.
    pub threads: Threads,
    /// Those of them that are drawn.
    pub drawn: Count,
}

pub struct Batch<'a> {
    pub frame: &'a EmitterFrame<'a>,
    pub output: &'a Output,
    pub plan: &'a OutputPlan,
    pub chunks: Chunks,
    pub uniforms: OutputUniforms,
    pub sprites: wgpu::Buffer,
    /// The fraction of its items that is drawn.
    pub fraction_drawn: f32,
    /// Whether it is drawn as lines along its edges.
    pub is_wireframe: bool,
    /// About the most that one of its items covers.
    pub pixels_each: f64,
    pub splatting: Option<Splatting<'a>>,
    pub budget: Option<Budget>,
    /// The statistics that it has yet to take.
    pub counting: Counting,
    items: ItemBindings,
    scratch: wgpu::Buffer,
    /// How its entries have been ordered, and where that list lies in the scratch buffer.
    mode: u32,
    list_at: u32,
    /// Whether the last frame left the very sprite that this one would make.
    is_unchanged: bool,
    filled: Option<Filled>,
}

impl<'a> Batch<'a> {
    pub fn new(
        cx: &mut FrameContext<'a>,
        frame: &'a EmitterFrame<'a>,
        number: usize,
        mut chunks: Chunks,
        buffers: &mut OutputBuffers,
        view: &BoundView,
        splatting: Option<Splatting<'a>>,
    ) -> Result<Self, Diagnostic> {
        let output = &cx.emitter(frame.index).outputs[number];
        let plan = &cx.program.emitters[frame.index].outputs[number];
        if chunks.items > limits::TRAIL_POINTS {
            let message = format!("this output would have more than {} trail points", limits::TRAIL_POINTS);
            return Err(Diagnostic::error(message)
                .at(&output.span)
                .hint("use fewer particles, a longer `trail_interval` or a `capacity`"));
        }
        let gpu = &cx.commands.gpu;
        let scratch =
            StorageBuffer::fit(&mut buffers.scratch, gpu, "scratch", chunks.scratch_bytes(splatting.is_some()))?;
        let sprites = StorageBuffer::fit(&mut buffers.sprites, gpu, "sprites", chunks.sprite_bytes(plan))?;
        let (mut items, mut uniforms) = frame.item_bindings(cx, number, view);
        // A course may need fewer points than there is room for.
        if items.course.is_some() && output.kind.is_ribbon() {
            (chunks.points, chunks.items_per_entry) = (uniforms.points.into(), uniforms.points.into());
        }
        if chunks.is_interleaved {
            uniforms.is_interleaved = 1;
            items.output = uniforms.into();
        }
        let made_from = plan.timeless.then(|| {
            let size_unit = cx.size_unit(frame.index, output, frame.seconds);
            let at_any_time = EmitterUniforms { time: 0.0, epochs: 0, epoch_seconds: 0.0, size_unit, ..frame.uniforms };
            let inputs = [&Uniform::from(at_any_time).0, &items.output.0, &items.view.0, &items.particles.data.0];
            BuildHasherDefault::<DefaultHasher>::default().hash_one((plan.passes.look.id, inputs))
        });
        let is_unchanged = std::mem::replace(&mut buffers.made_from, made_from) == made_from && made_from.is_some();
        Ok(Self {
            frame,
            output,
            plan,
            chunks,
            uniforms,
            sprites,
            fraction_drawn: 1.0,
            is_wireframe: false,
            pixels_each: 0.0,
            splatting,
            budget: None,
            counting: Counting::default(),
            items,
            scratch,
            mode: LOOK_UNORDERED,
            list_at: 0,
            is_unchanged,
            filled: None,
        })
    }

    /// For the passes that read its sprites, as a view sees them.
    pub fn sprite_uniforms(&self, view: &Uniform<ViewUniforms>) -> SpriteUniforms {
        SpriteUniforms {
            view: view.clone(),
            emitter: self.items.particles.emitter.clone(),
            output: self.items.output.clone(),
            data: UniformRows(self.items.particles.data.0.clone()),
            images: self.items.particles.images.clone(),
        }
    }

    /// For the pass that lays its ribbons flat.
    pub fn unroll(&mut self, rows: u32) {
        self.uniforms.unrolled_rows = rows;
        self.items.output = self.uniforms.into();
    }

    /// The camera.
    pub fn view(&self) -> &Uniform<ViewUniforms> {
        &self.items.view
    }

    /// Sprites are splatted by the kernel that makes them, and ribbons once they are joined.
    fn splats_sprites(&self) -> bool {
        self.splatting.is_some() && !self.output.kind.is_ribbon()
    }

    fn look(&self, cx: &mut FrameContext, params: LookParams, threads: Threads) {
        let look = LookBindings {
            items: self.items.clone(),
            params: params.into(),
            scratch: (&self.scratch).into(),
            sprites: (&self.sprites).into(),
        };
        match &self.splatting {
            Some(Splatting { pass: SplatPass::Sprites(pass), surface, target, .. }) => {
                cx.commands.dispatch(
                    pass,
                    SplatSpritesBindings { look, surface: surface.clone(), target: target.clone() },
                    threads,
                );
            }
            _ => cx.commands.dispatch(&self.plan.passes.look, look, threads),
        }
    }

    fn clear_counts(&self, cx: &mut FrameContext) {
        cx.commands.zero_range(&self.scratch, 0..u64::from(SCRATCH_HEADER) * 4);
    }

    /// The indices of one item, and the instances of all; 0 if each item is an instance.
    pub fn shape(&self) -> (u32, u32) {
        let (indices, instances) = match &self.plan.mesh {
            Some(mesh) => (mesh.indices.len() as u32, 0),
            None => (6, self.output.sides() * (1 + self.output.cap_bands())),
        };
        (if self.is_wireframe { 2 * indices } else { indices }, instances)
    }

    /// The threads and the drawn items of a part of a list. The list is a compacted one, or has `items_each` for
    /// each particle.
    fn counts(&self, cx: &mut FrameContext, is_compacted: bool, part: IndirectParams) -> (Threads, Count) {
        let particles = if self.frame.pool.is_some() { self.frame.likely_particles } else { self.frame.most_particles };
        let items = particles * if is_compacted { self.chunks.points as u32 } else { part.items_each };
        let shown = (f64::from(items) * f64::from(part.shown_fraction)).ceil() as u32;
        let threads = items.saturating_sub(part.first).min(part.most);
        let drawn = shown.saturating_sub(part.first).min(part.most_drawn);
        let (counters, count_at) = match self.frame.pool {
            _ if is_compacted => (&self.scratch, SCRATCH_LISTED),
            Some(pool) => (&*pool.words, POOL_LISTED),
            None => return (Threads::exactly(threads), Count::Known(0..drawn)),
        };
        let arguments =
            cx.commands.write_indirect(&self.plan.passes.indirect, counters, IndirectParams { count_at, ..part });
        (
            Threads::new(Count::Indirect { arguments: arguments.clone(), about: threads, spread: 1 }),
            Count::Indirect { arguments, about: drawn, spread: 1 },
        )
    }

    /// Puts the entries in order, or lists those that are left to draw once the small ones are splatted.
    pub fn arrange(&mut self, cx: &mut FrameContext) {
        let compacts = self.splats_sprites() || self.output.kind == OutputKind::Strip;
        if !compacts && !self.chunks.is_sorted {
            return;
        }
        cx.commands.owner = Some(self.frame.index);
        let is_counted_on_gpu = compacts || self.frame.pool.is_some();
        if is_counted_on_gpu {
            self.clear_counts(cx);
        }
        let items_each = (self.chunks.points / self.chunks.items_per_entry) as u32;
        let (threads, _) = self.counts(cx, false, IndirectParams { items_each, most: u32::MAX, ..Default::default() });
        // Splatted sprites are seen only here, and the others of a compacted list only when they are written.
        let counting = if self.splats_sprites() { std::mem::take(&mut self.counting) } else { Counting::default() };
        self.look(cx, LookParams { mode: LOOK_KEYS, most: u32::MAX, ..counted(counting) }, threads);
        let most = self.chunks.entries() as u32;
        match (&self.plan.passes.compact, &self.plan.passes.sort) {
            (Some(compact), _) if compacts => {
                let list = Compaction {
                    words: &self.scratch,
                    most,
                    count_at: SCRATCH_KEYED,
                    flags_at: SCRATCH_HEADER,
                    bit: 0,
                    slots_at: None,
                };
                cx.commands.compact(compact, &list, |bindings| bindings);
                self.list_at = list.list_at();
                self.mode = LOOK_COMPACTED;
            }
            (_, Some(sort)) => {
                let items = Items { most, count_at: is_counted_on_gpu.then_some(SCRATCH_KEYED) };
                self.list_at = cx.commands.sort(sort, &self.scratch, items, SCRATCH_HEADER, DEPTH_KEY_BITS).list_at;
                self.mode = LOOK_SORTED;
            }
            _ => {}
        }
        cx.commands.owner = None;
    }

    /// Hidden sprites still have their triangles set up, so if those may be too many the draw is shorter.
    pub fn affordable_items(&self) -> u32 {
        self.budget.as_ref().map_or(u32::MAX, |budget| budget.affordable_items(self))
    }

    /// Makes the sprite buffer hold a chunk.
    pub fn fill(&mut self, cx: &mut FrameContext, chunk: u32) -> Filled {
        if let Some(filled) = self.filled.as_ref().filter(|filled| filled.chunk == chunk) {
            return filled.clone();
        }
        cx.commands.owner = Some(self.frame.index);
        let is_compacted = self.mode == LOOK_COMPACTED;
        let most = self.chunks.items_per_chunk;
        let first = chunk * most;
        let (indices_each, instances) = self.shape();
        let part = IndirectParams {
            items_each: if is_compacted { 1 } else { self.chunks.points as u32 },
            first,
            most,
            most_drawn: most.min(self.affordable_items().saturating_sub(first)),
            shown_fraction: self.fraction_drawn,
            indices_each,
            instances,
            ..Default::default()
        };
        let (threads, mut drawn) = self.counts(cx, is_compacted, part);
        if !self.is_unchanged || self.counting.is_any() {
            let params = LookParams { mode: self.mode, first, most, list_at: self.list_at, ..counted(self.counting) };
            self.look(cx, params, threads.clone());
        }
        if let Some(budget) = &self.budget {
            budget.apply(cx, self, first);
        }
        let uniforms = self.sprite_uniforms(self.view());
        if self.counting.sight {
            let bindings = SurveyBindings {
                uniforms: uniforms.clone(),
                sprites: (&self.sprites).into(),
                statistics: cx.statistics.into(),
            };
            cx.commands.dispatch(&self.plan.passes.survey, bindings, threads.clone());
        }
        if let Some(join) = &self.plan.passes.join {
            let bindings = JoinRibbonsBindings { uniforms: uniforms.clone(), sprites: (&self.sprites).into() };
            cx.commands.dispatch(join, bindings, threads.clone());
        }
        if let Some(walk) = &self.plan.passes.walk {
            let bindings = JoinRibbonsBindings { uniforms: uniforms.clone(), sprites: (&self.sprites).into() };
            let ribbons = Threads::exactly(most.div_ceil(self.uniforms.points));
            cx.commands.dispatch(walk, bindings, ribbons.each_doing(walk.operations * f64::from(self.uniforms.points)));
        }
        if let Some(Splatting { pass: SplatPass::Ribbons(pass), surface, target, .. }) = &self.splatting {
            self.clear_counts(cx);
            let bindings = SplatRibbonsBindings {
                uniforms,
                surface: surface.clone(),
                target: target.clone(),
                scratch: (&self.scratch).into(),
                sprites: (&self.sprites).into(),
            };
            cx.commands.dispatch(pass, bindings, threads.clone());
            (_, drawn) = self.counts(cx, true, IndirectParams { items_each: 1, first: 0, ..part });
        }
        if chunk + 1 == self.chunks.count() {
            self.counting = Counting::default();
        }
        cx.commands.owner = None;
        self.filled.insert(Filled { chunk, threads, drawn }).clone()
    }

    pub fn geometry(&self, cx: &mut FrameContext, items: Count) -> Geometry {
        let (indices_each, instances) = self.shape();
        let (vertices, indices) = match &self.plan.mesh {
            Some(mesh) => {
                let [vertices, indices] = cx.uploads.mesh(mesh, self.is_wireframe);
                (Some(vertices), indices)
            }
            None => (None, cx.uploads.quads(self.chunks.items_per_chunk, self.is_wireframe)),
        };
        let instancing = if instances == 0 { Instancing::EachItem } else { Instancing::Repeated(0..instances) };
        Geometry { indices: Some(indices), vertices, indices_each, instancing, items, pixels_each: self.pixels_each }
    }
}

fn counted(counting: Counting) -> LookParams {
    LookParams { counts_living: counting.living.into(), notes_sight: counting.sight.into(), ..Default::default() }
}
