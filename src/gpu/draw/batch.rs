//! One output in one frame: the dispatches that order its items and make its sprites, a chunk at a time.

use glam::{UVec2, Vec2, Vec3};

use crate::compile::OutputPlan;
use crate::diagnostic::Diagnostic;
use crate::effect::{Course, Emitter, Output, OutputKind, Point, Prop, TextureSource};
use crate::gpu::Gpu;
use crate::gpu::bindings::Group;
use crate::gpu::commands::{Command, Inputs, Orders, Threads};
use crate::gpu::job::Context;
use crate::gpu::order::{Items, Pick, pick_words, sort_words};
use crate::gpu::simulate::Pool;
use crate::gpu::store::{ROW, Store};
use crate::limits;
use crate::shader::abi::*;
use crate::shader::template::Shader;
use crate::timeline::{Camera, particle_size_metres};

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
    strip: bool,
}

impl Tiling {
    pub fn new(emitter: &Emitter, output: &Output, particles: u64) -> Self {
        let points = emitter.trail(output).map_or(1, |trail| trail.points);
        let (each, items) = (if output.kind.is_ribbon() { points } else { 1 }, particles.saturating_mul(points));
        let strip = output.kind == OutputKind::Strip;
        let per_chunk = if strip { items } else { items.min(CHUNK / each * each) };
        let sorted = (output.is_sorted() || output.is_drawn_by_slot()) && items > each;
        Self { points, each, items, per_chunk: per_chunk.max(1), sorted, strip }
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
            () if splats || self.strip => pick_words(self.entries()),
            () => 0,
        };
        [
            (u64::from(SCRATCH_HEADER) + words) * 4,
            (1 + (self.per_chunk + 1) * u64::from(plan.shaders.sprite.rows)) * ROW,
        ]
    }
}

/// The buffers of an output, kept from frame to frame.
#[derive(Default)]
pub struct Sheet {
    scratch: Option<Store>,
    sprites: Option<Store>,
}

/// An emitter's particles at the time of a frame.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub index: usize,
    pub seconds: f64,
    pub job: Job,
    pub pool: Option<&'a Pool>,
}

impl<'a> Cast<'a> {
    /// `stepped` is a simulated emitter's pool, with the time of its state and its step.
    pub fn new(
        cx: &mut Context,
        index: usize,
        seconds: f64,
        stepped: Option<(&'a Pool, f64, f64)>,
    ) -> Result<Self, Diagnostic> {
        let mut job = cx.job(index, seconds);
        match stepped {
            Some((pool, state_seconds, dt)) => {
                let back = state_seconds - seconds;
                (job.dt, job.back) = (dt as f32, if back > dt * 1e-4 { back.min(dt) as f32 } else { 0.0 });
                job.count = pool.shape.slots as u32;
                pool.shape.describe(&mut job);
            }
            None => cx.add_living(&mut job, index, seconds)?,
        }
        if !cx.emitter(index).role.is_fixture()
            && seconds + 1e-9 < cx.timeline.shown_from(index)
            && cx.emitter(index).props.has(Prop::EmitterTime)
        {
            job.count = 0;
        }
        Ok(Self { index, seconds, job, pool: stepped.map(|(pool, ..)| pool) })
    }

    /// The job of one of its outputs, and the place of that output's data.
    pub fn output_job(&self, cx: &mut Context, number: usize, view: &View) -> Result<(Job, u32), Diagnostic> {
        let emitter = cx.emitter(self.index);
        let (output, plan) = (&emitter.outputs[number], &cx.program.emitters[self.index].outputs[number]);
        let trail = emitter.trail(output);
        let fov = cx.timeline.track(&cx.program.effect.camera, Prop::Fov, self.seconds).x as f32;
        let in_metres = output.kind.is_ribbon() || output.size_property(emitter) == Prop::Size;
        let texels = plan.texture.as_ref().map_or(Vec2::ONE, |texture| UVec2::from(texture.size).as_vec2());
        let cells = f64::from(output.cells()[0] * output.cells()[1]);
        let wrap =
            emitter.props.extent(Prop::Wrap).map(|[low, high]| (high - low).truncate().to_array()).unwrap_or_default();
        let job = Job {
            size_unit: if in_metres { 1.0 } else { particle_size_metres(fov) },
            flat_gain: view.size.y / (720.0 * particle_size_metres(fov)) / if in_metres { 10.0 } else { 1.0 },
            proportion: match output.texture() {
                Some(TextureSource::Lettering(text)) => texels / texels.y * text.lines().count().max(1) as f32,
                _ => Vec2::ONE,
            },
            texels,
            cells: Some(output.props.number(Prop::TextureCount))
                .filter(|count| *count > 0.0)
                .map_or(cells, |count| count.min(cells)) as f32,
            points: trail.map_or(self.job.count.max(1), |trail| trail.points as u32),
            interval: trail.map_or(1.0, |trail| trail.interval_seconds as f32),
            course_at: self.push_course(cx, output)?,
            leap: wrap.into_iter().filter(|side| *side > 0.0).fold(1e18, f32::min) / 2.0,
            depth_shift: Camera::ORTHOGRAPHIC_DEPTH / 8.0,
            keys_at: SCRATCH_HEADER,
            ..self.job
        };
        Ok((job, cx.push_data(&plan.shaders.data, self.seconds, 0.0)))
    }

    /// For each point of a lone ribbon that follows or spans nodes: its middle, and the way across it.
    fn push_course(&self, cx: &mut Context, output: &Output) -> Result<u32, Diagnostic> {
        let emitter = cx.emitter(self.index);
        let (Some(trail), false) = (emitter.trail(output), matches!(emitter.course, Course::Path)) else {
            return Ok(0);
        };
        let mut place = |point: &Point, seconds: f64| match point {
            Point::Fixed(place) => *place,
            Point::Node(name) => cx
                .program
                .effect
                .node(&name.name)
                .map_or(Vec3::ZERO, |node| cx.timeline.node(node, seconds).translation.into()),
        };
        let mut rows = Vec::new();
        for point in 0..trail.points {
            let p = point as f64 / (trail.points - 1) as f64;
            let (middle, across) = match &emitter.course {
                Course::Between(from, to) => {
                    (place(from, self.seconds).lerp(place(to, self.seconds), p as f32), Vec3::ZERO)
                }
                Course::Follow(first, second) => {
                    let then = self.seconds - p * trail.seconds.min(self.seconds);
                    let [a, b] =
                        [first, second.as_ref().unwrap_or(first)].map(|node| place(&Point::Node(node.clone()), then));
                    (a.midpoint(b), b - a)
                }
                Course::Path => Default::default(),
            };
            rows.extend([middle, across].map(|row| row.extend(0.0).to_array().map(f32::to_bits)));
        }
        cx.push_table(&rows)
    }
}

/// What a splatting kernel adds its light to, and the textures that it reads.
pub struct Sums {
    pub light: wgpu::Buffer,
    pub tiles: wgpu::Buffer,
    pub surface: wgpu::BindGroup,
    pub packing: Packing,
}

/// How a pixel's sum of light is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// Three words, with room for light far past white.
    Wide,
    /// One word, for an 8-bit picture.
    Packed,
}

impl Packing {
    pub fn for_format(format: wgpu::TextureFormat) -> Self {
        if format == super::LIGHT { Self::Wide } else { Self::Packed }
    }

    pub fn kernel(self, gpu: &Gpu, splat: &Shader) -> wgpu::ComputePipeline {
        gpu.kernel(splat, if self == Self::Wide { "look" } else { "look_packed" }, &[Group::Particles, Group::Surface])
    }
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
    job: Job,
    scratch: wgpu::Buffer,
    /// The orders of the chunk that the sprite buffer holds.
    filled: Option<(u32, Orders)>,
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
            job,
            scratch,
            filled: None,
        })
    }

    pub fn take_census(&mut self, census: u32) {
        self.job.census = census;
    }

    fn dispatch(&self, cx: &mut Context, job: Job, joins: bool, threads: Threads) {
        let (shaders, gpu) = (&self.plan.shaders, &cx.commands.gpu);
        let pipeline = match (&shaders.join, &shaders.splat, &self.sums) {
            (Some(join), ..) if joins => gpu.kernel(join, "join", &[Group::Particles]),
            (_, Some(splat), Some(sums)) => sums.packing.kernel(gpu, splat),
            _ => gpu.kernel(&shaders.look, "look", &[Group::Particles]),
        };
        let sums = self.sums.as_ref();
        let own =
            [Some(&self.scratch), Some(&self.sprites), sums.map(|sums| &sums.light), sums.map(|sums| &sums.tiles)];
        let groups = std::iter::once(cx.particles(self.cast.index, self.cast.pool, own))
            .chain(sums.map(|sums| sums.surface.clone()))
            .collect();
        let inputs = Inputs { job: cx.commands.push(&[job]), ..self.inputs };
        cx.commands.add(Command::Dispatch { pipeline, inputs, groups, threads });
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
        let picks = self.sums.is_some() || self.tiling.strip;
        if !picks && !self.tiling.sorted {
            return;
        }
        cx.commands.add(Command::Owner(Some(self.cast.index)));
        if picks || self.cast.pool.is_some() {
            cx.commands.add(Command::Zero(self.scratch.clone(), 0..u64::from(SCRATCH_HEADER) * 4));
        }
        let each = (self.tiling.points / self.tiling.each) as u32;
        let (threads, _) = self.orders(cx, false, Tally { each, most: u32::MAX, ..Default::default() });
        // Splatted sprites are seen only here, and the others of a picked list only when they are written.
        let census = if self.sums.is_some() { std::mem::take(&mut self.job.census) } else { 0 };
        self.dispatch(cx, Job { mode: MODE_KEYS, most: u32::MAX, census, ..self.job }, false, threads);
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

    /// Makes the sprite buffer hold a chunk, and gives the orders that draw it.
    pub fn fill(&mut self, cx: &mut Context, chunk: u32) -> Orders {
        if let Some((_, orders)) = self.filled.as_ref().filter(|(held, _)| *held == chunk) {
            return orders.clone();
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
        let (threads, orders) = self.orders(cx, picked, task);
        let job = Job { first, most, ..self.job };
        self.dispatch(cx, job, false, threads.clone());
        if self.output.kind.is_ribbon() {
            self.dispatch(cx, job, true, threads);
        }
        if chunk + 1 == self.tiling.chunks() {
            self.job.census = 0;
        }
        self.filled = Some((chunk, orders.clone()));
        orders
    }

    pub fn sprites_per_chunk(&self) -> u32 {
        self.tiling.per_chunk as u32
    }
}
