//! One output in one frame: the dispatches that order its items and make its sprites, a chunk at a time.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bytemuck::{bytes_of, cast_slice};

use super::Cast;
use super::ration::Ration;
use super::splat::Sums;
use crate::compile::OutputPlan;
use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, Output, OutputKind};
use crate::gpu::bindings::Group;
use crate::gpu::commands::{Command, Inputs, Orders, Threads};
use crate::gpu::job::Context;
use crate::gpu::order::{Items, Pick, pick_words, sort_words};
use crate::gpu::store::{ROW, Store};
use crate::limits;
use crate::shader::abi::*;
use crate::shader::template::Shader;

/// Sprites made at once. An output with more is drawn in turns, so that its memory does not grow with it.
const CHUNK: u64 = 1 << 17;
const KEY_BITS: u32 = 24;

/// How an output's items are counted and cut into chunks.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub points: u64,
    /// The items of one entry of a sort: all of a ribbon, or one.
    each: u64,
    /// The most that there may be.
    pub items: u64,
    per_chunk: u64,
    sorted: bool,
    ribbon: bool,
    strip: bool,
}

impl Tiling {
    pub fn new(emitter: &Emitter, output: &Output, particles: u64) -> Self {
        let points = emitter.trail(output).map_or(1, |trail| trail.points);
        let (each, items) = (if output.kind.is_ribbon() { points } else { 1 }, particles.saturating_mul(points));
        let strip = output.kind == OutputKind::Strip;
        let per_chunk = if strip { items } else { items.min(CHUNK / each * each) };
        let sorted = (output.is_sorted() || output.is_drawn_by_slot()) && items > each;
        Self { points, each, items, per_chunk: per_chunk.max(1), sorted, ribbon: output.kind.is_ribbon(), strip }
    }

    fn entries(&self) -> u64 {
        self.items / self.each
    }

    pub fn chunks(&self) -> u32 {
        self.items.div_ceil(self.per_chunk) as u32
    }

    /// The sizes of the scratch and the sprite buffer.
    pub fn bytes(&self, plan: &OutputPlan, splats: bool) -> [u64; 2] {
        let words = match () {
            () if self.sorted => sort_words(self.entries()),
            () if splats && !self.ribbon || self.strip => pick_words(self.entries()),
            () => 0,
        };
        [
            (u64::from(SCRATCH_HEADER) + words) * 4,
            (1 + (self.per_chunk + 1) * u64::from(plan.shaders.sprite.rows)).next_multiple_of(ROWS_ACROSS.into()) * ROW,
        ]
    }
}

/// The buffers of an output, kept from frame to frame.
#[derive(Default)]
pub struct Sheet {
    scratch: Option<Store>,
    sprites: Option<Store>,
    /// For a timeless output, a hash of all that its sprite was made from.
    made_from: Option<u64>,
}

pub struct Batch<'a> {
    pub cast: Cast<'a>,
    pub output: &'a Output,
    pub plan: &'a OutputPlan,
    pub tiling: Tiling,
    pub inputs: Inputs,
    pub sprites: wgpu::Buffer,
    /// The share of its items that is drawn.
    pub share: f32,
    /// Whether it is drawn as lines along its edges.
    pub edges: bool,
    pub sums: Option<Sums>,
    pub ration: Option<Ration>,
    pub job: Job,
    /// Whether the last frame left the very sprite that this one would make.
    unchanged: bool,
    scratch: wgpu::Buffer,
    /// The chunk that the sprite buffer holds, a thread for each of its sprites, and the orders that draw them.
    filled: Option<(u32, Threads, Orders)>,
}

impl<'a> Batch<'a> {
    pub fn new(
        cx: &mut Context<'a>,
        cast: Cast<'a>,
        number: usize,
        sheet: &mut Sheet,
        (view, view_at): (&View, u32),
        sums: Option<Sums>,
    ) -> Result<Self, Diagnostic> {
        let emitter = cx.emitter(cast.index);
        let (output, plan) = (&emitter.outputs[number], &cx.program.emitters[cast.index].outputs[number]);
        let tiling = Tiling::new(emitter, output, cast.job.count.into());
        if tiling.items > limits::TRAIL_POINTS {
            let fault =
                Diagnostic::error(format!("this output would have more than {} trail points", limits::TRAIL_POINTS));
            return Err(fault.at(&output.span).hint("use fewer particles, a longer `trail_interval` or a `capacity`"));
        }
        let [scratch, sprites] = tiling.bytes(plan, sums.is_some());
        let scratch = Store::fit(&mut sheet.scratch, &cx.commands.gpu, scratch)?;
        let sprites = Store::fit(&mut sheet.sprites, &cx.commands.gpu, sprites)?;
        let (job, data) = cast.output_job(cx, number, view)?;
        let made_from = plan.shaders.timeless.then(|| {
            let job = Job { time: 0.0, epochs: 0, epoch_seconds: 0.0, volleys_at: 0, ..job };
            let rows: &[u8] = cast_slice(&plan.shaders.data.rows);
            BuildHasherDefault::<DefaultHasher>::default().hash_one((
                plan.shaders.look.key,
                bytes_of(&job),
                bytes_of(view),
                rows,
            ))
        });
        let unchanged = std::mem::replace(&mut sheet.made_from, made_from) == made_from && made_from.is_some();
        let inputs = Inputs { view: view_at, job: cx.commands.push(&[job]), data };
        Ok(Self {
            cast,
            output,
            plan,
            tiling,
            inputs,
            sprites,
            share: 1.0,
            edges: false,
            sums,
            ration: None,
            job,
            unchanged,
            scratch,
            filled: None,
        })
    }

    /// `own` are the kernel's buffers, and `textures` its groups after theirs.
    pub fn dispatch(
        &self,
        cx: &mut Context,
        (pipeline, job): (wgpu::ComputePipeline, Job),
        own: [Option<&wgpu::Buffer>; 4],
        textures: &[wgpu::BindGroup],
        threads: Threads,
    ) {
        let groups = [&[cx.particles(self.cast.index, self.cast.pool, own)], textures].concat();
        let inputs = Inputs { job: cx.commands.push(&[job]), ..self.inputs };
        cx.commands.add(Command::Dispatch { pipeline, inputs, groups, threads });
    }

    fn run(&self, cx: &mut Context, (shader, entry): (&Shader, &'static str), job: Job, threads: Threads) {
        let pipeline = cx.commands.gpu.kernel(shader, entry, &[Group::Particles]);
        self.dispatch(cx, (pipeline, job), [Some(&self.scratch), Some(&self.sprites), None, None], &[], threads);
    }

    fn splat(&self, cx: &mut Context, sums: &Sums, job: Job, threads: Threads) {
        let own = [&self.scratch, &self.sprites, &sums.light, &sums.bands].map(Some);
        self.dispatch(cx, (sums.kernel.clone(), job), own, std::slice::from_ref(&sums.surface), threads);
    }

    /// Sprites are splatted by the kernel that makes them, and ribbons once they are joined.
    fn sprite_sums(&self) -> Option<&Sums> {
        self.sums.as_ref().filter(|_| !self.tiling.ribbon)
    }

    fn look(&self, cx: &mut Context, job: Job, threads: Threads) {
        match self.sprite_sums() {
            Some(sums) => self.splat(cx, sums, job, threads),
            None => self.run(cx, (&self.plan.shaders.look, "look"), job, threads),
        }
    }

    fn clear_counts(&self, cx: &mut Context) {
        cx.commands.add(Command::Zero(self.scratch.clone(), 0..u64::from(SCRATCH_HEADER) * 4));
    }

    /// The threads and the draw for a part of a list whose length is `each` times the particles', or a picked one.
    fn orders(&self, cx: &mut Context, picked: bool, task: Tally) -> (Threads, Orders) {
        let counted = match self.cast.pool {
            _ if picked => Some((&self.scratch, SCRATCH_LISTED)),
            Some(pool) => Some((&*pool.words, POOL_LISTED)),
            None => None,
        };
        if let Some((words, count_at)) = counted {
            let orders = cx.commands.tally("plan", words, None, Tally { count_at, ..task });
            return (Threads::Ordered(orders.clone()), orders);
        }
        let items = self.job.count * task.each;
        let part = |items: u32| items.saturating_sub(task.first).min(task.most);
        let shown = part((f64::from(items) * f64::from(task.share)).ceil() as u32);
        let draw = if task.instances == 0 { [task.indices, shown] } else { [task.indices * shown, task.instances] };
        (Threads::count(part(items)), Orders::Pushed(cx.commands.push(&[0, 0, 0, draw[0], draw[1], 0, 0, 0])))
    }

    /// Puts the entries in order, or picks those that are left to draw once the small ones are splatted.
    pub fn arrange(&mut self, cx: &mut Context) {
        let picks = self.sprite_sums().is_some() || self.tiling.strip;
        if !picks && !self.tiling.sorted {
            return;
        }
        cx.commands.add(Command::Owner(Some(self.cast.index)));
        if picks || self.cast.pool.is_some() {
            self.clear_counts(cx);
        }
        let each = (self.tiling.points / self.tiling.each) as u32;
        let (threads, _) = self.orders(cx, false, Tally { each, most: u32::MAX, ..Default::default() });
        // Splatted sprites are seen only here, and the others of a picked list only when they are written.
        let census = if self.sprite_sums().is_some() { std::mem::take(&mut self.job.census) } else { 0 };
        self.look(cx, Job { mode: MODE_KEYS, most: u32::MAX, census, ..self.job }, threads);
        let items = Items {
            most: self.tiling.entries() as u32,
            count_at: (picks || self.cast.pool.is_some()).then_some(SCRATCH_KEYED),
        };
        if picks {
            let pick = Pick { items, flags_at: SCRATCH_HEADER, bit: 0, slots_at: None, total_at: SCRATCH_LISTED };
            cx.commands.pick(&self.scratch, &pick);
            (self.job.mode, self.job.list_at) = (MODE_PICKED, pick.list_at());
        } else {
            (self.job.mode, self.job.list_at) =
                (MODE_SORTED, cx.commands.sort(&self.scratch, items, SCRATCH_HEADER, KEY_BITS).list_at);
        }
    }

    /// Makes the sprite buffer hold a chunk. Gives a thread for each of its sprites, and the orders that draw them.
    pub fn fill(&mut self, cx: &mut Context, chunk: u32) -> (Threads, Orders) {
        if let Some((_, threads, orders)) = self.filled.clone().filter(|(held, ..)| *held == chunk) {
            return (threads, orders);
        }
        cx.commands.add(Command::Owner(Some(self.cast.index)));
        let picked = self.job.mode == MODE_PICKED;
        let (first, most) = (chunk * self.tiling.per_chunk as u32, self.tiling.per_chunk as u32);
        let (indices, instances) = match &self.plan.mesh {
            Some(mesh) => (mesh.indices.len() as u32, 0),
            None => (6, if self.output.kind == OutputKind::Tube { TUBE_SIDES } else { 1 }),
        };
        let (each, indices) = (if picked { 1 } else { self.tiling.points as u32 }, indices << u32::from(self.edges));
        let task = Tally { each, first, most, share: self.share, indices, instances, ..Default::default() };
        let (threads, mut orders) = self.orders(cx, picked, task);
        let job = Job { first, most, ..self.job };
        if !self.unchanged || job.census != 0 {
            self.look(cx, job, threads.clone());
        }
        if let Some(shorter) = self.ration.as_ref().and_then(|ration| ration.apply(cx, self, task, threads.clone())) {
            (_, orders) = self.orders(cx, picked, shorter);
        }
        if job.census & CENSUS_SIGHT != 0 {
            self.run(cx, (&self.plan.shaders.survey, "survey"), job, threads.clone());
        }
        if let Some(join) = &self.plan.shaders.join {
            self.run(cx, (join, "join"), job, threads.clone());
            if let Some(sums) = &self.sums {
                self.clear_counts(cx);
                self.splat(cx, sums, job, threads.clone());
                (_, orders) = self.orders(cx, true, Tally { each: 1, first: 0, ..task });
            }
        }
        if chunk + 1 == self.tiling.chunks() {
            self.job.census = 0;
        }
        self.filled = Some((chunk, threads.clone(), orders.clone()));
        (threads, orders)
    }

    pub fn sprites_per_chunk(&self) -> u32 {
        self.tiling.per_chunk as u32
    }
}
