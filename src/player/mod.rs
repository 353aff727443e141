//! Plays the last good program: brings it to a time, draws it, and swaps in the next without a break.

mod inspect;

use std::sync::Arc;

use image::RgbaImage;

use crate::compile::Program;
use crate::diagnostic::Diagnostic;
use crate::effect::{Prop, Role};
pub use crate::gpu::Gpu;
pub use crate::gpu::census::Census;
use crate::gpu::census::Counting;
use crate::gpu::commands::{Commands, read_staged, staging};
use crate::gpu::draw::{Cast, Easel};
pub use crate::gpu::draw::{FastPath, Shot, View};
use crate::gpu::job::Context;
pub use crate::gpu::probe::{RibbonMesh, Sample};
use crate::gpu::simulate::{Run, room_at, step_at};
use crate::gpu::store::check_room;
use crate::gpu::uploads::{Uploads, surface};
use crate::shader::abi::{CENSUS_COUNT, CENSUS_SIGHT};
use crate::timeline::Timeline;

/// Particles in a single picture.
const WORTH_COMPILING_FOR: u64 = 200_000;

pub struct Player {
    pub timeline: Timeline,
    program: Arc<Program>,
    commands: Commands,
    uploads: Uploads,
    faults: Vec<Diagnostic>,
    /// One for each of the program's families.
    runs: Vec<Run>,
    easel: Easel,
    census: Vec<Census>,
    /// As `Job::census`.
    census_wanted: u32,
    counting: Option<Counting>,
}

/// Borrows what the GPU modules work with, and leaves the player's other fields free.
macro_rules! context {
    ($player:ident, $program:expr) => {
        Context {
            program: $program,
            timeline: &mut $player.timeline,
            commands: &mut $player.commands,
            uploads: &mut $player.uploads,
            faults: &mut $player.faults,
        }
    };
}
use context;

/// The family of a simulated emitter, and its place in it.
fn family_of(program: &Program, emitter: usize) -> Option<(usize, usize)> {
    program.families.iter().enumerate().find_map(|(number, family)| Some((number, family.place_of(emitter)?)))
}

/// An emitter's particles at a time that its family has reached. A fault is noted, and gives nothing.
fn cast<'a>(cx: &mut Context, runs: &'a [Run], index: usize, seconds: f64) -> Option<Cast<'a>> {
    let stepped = match family_of(cx.program, index) {
        _ if cx.emitter(index).role == Role::Spawner => return None,
        Some((number, place)) => {
            let family = &cx.program.families[number];
            Some(runs[number].pool(family, place).map(|(pool, state_seconds)| (pool, state_seconds, family.dt()))?)
        }
        None => None,
    };
    Cast::new(cx, index, seconds, stepped).map_err(|fault| cx.note(index, fault)).ok()
}

impl Player {
    pub fn new(gpu: &Gpu, program: Arc<Program>) -> Result<Self, Diagnostic> {
        let (faults, runs, easel, census, counting) = Default::default();
        let (timeline, commands, uploads) = (Timeline::new(Arc::default()), Commands::new(gpu), Uploads::new(gpu));
        let mut player = Self {
            timeline,
            program: Program::empty(),
            commands,
            uploads,
            faults,
            runs,
            easel,
            census,
            census_wanted: 0,
            counting,
        };
        // With no picture to keep alive, each pipeline can wait until a frame needs it.
        check_room(gpu, &program)?;
        player.adopt(program, false);
        Ok(player)
    }

    /// While `playing`, simulated particles live on under the new rules; otherwise they are replayed.
    /// On an error the old program stays.
    pub fn swap(&mut self, program: Arc<Program>, playing: bool) -> Result<(), Diagnostic> {
        self.commands.gpu.prepare(&program)?;
        self.adopt(program, playing);
        Ok(())
    }

    fn adopt(&mut self, program: Arc<Program>, playing: bool) {
        self.timeline.swap(program.effect.clone());
        self.uploads.keep_only(&program);
        self.faults.clear();
        let old_runs = if playing { std::mem::take(&mut self.runs) } else { Vec::new() };
        let mut cx = context!(self, &program);
        self.runs = program
            .families
            .iter()
            .map(|family| Run::carried_over(&mut cx, family, &self.program, &old_runs))
            .collect();
        let status = self.commands.status.clone();
        self.commands.zero(&status);
        // The counts stay until new ones arrive, unless they are of other emitters.
        if program.emitters.len() != self.census.len() {
            self.census = vec![Census::default(); program.emitters.len()];
        }
        self.census.iter_mut().for_each(|census| (census.dropped, census.capped, census.rationed) = (0, false, false));
        if self.counting.take().is_some() {
            self.request_census();
        }
        self.program = program;
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn gpu(&self) -> &Gpu {
        &self.commands.gpu
    }

    /// Brings the timeline and the simulations to the shot's time. Gives the share done if its deadline came first.
    fn reach(&mut self, shot: &Shot) -> Option<f32> {
        let program = &self.program;
        let mut cx = context!(self, program);
        let horizon =
            program.families.iter().map(|family| step_at(shot.seconds, family.step_rate) as f64 / family.step_rate);
        if !cx.timeline.reach(horizon.fold(shot.seconds, f64::max), shot.deadline) {
            return Some(0.0);
        }
        let changed = cx.timeline.take_changed_from();
        let mut unfinished = None;
        for (family, run) in program.families.iter().zip(&mut self.runs) {
            if let Some(seconds) = changed {
                run.forget_from(family, seconds);
            }
            unfinished =
                unfinished.into_iter().chain(run.reach(&mut cx, family, shot.seconds, shot.deadline)).reduce(f32::min);
        }
        unfinished
    }

    /// Submits a frame. The target is `Rgba8Unorm` or `Bgra8Unorm`, of the shot's size. While a replay is unfinished
    /// this gives the share that is done, and shows the particles as far as they have got: draw again.
    pub fn draw(&mut self, shot: &Shot, target: &wgpu::Texture) -> Option<f32> {
        let _ = self.commands.gpu.device.poll(wgpu::PollType::Poll);
        self.collect_census();
        let unfinished = self.reach(shot);
        let program = &self.program;
        let mut cx = context!(self, program);
        // The device can take the steps while the rest of the frame is put together.
        if !program.families.is_empty() {
            cx.commands.submit();
        }
        // Asking a timeline that is not there yet would make it catch up at once.
        let ready = unfinished.is_none() || cx.timeline.reach(shot.seconds, shot.deadline);
        let present = (0..program.emitters.len()).filter(|_| ready);
        let casts: Vec<Cast> = present.filter_map(|index| cast(&mut cx, &self.runs, index, shot.seconds)).collect();
        let census = if self.counting.is_none() && ready { self.census_wanted } else { 0 };
        self.easel.draw(&mut cx, &casts, shot, census, &target.create_view(&Default::default()));
        if census != 0 {
            self.start_census(shot.seconds);
        }
        self.commands.end_frame();
        unfinished
    }

    /// A texture to draw on without a window.
    pub fn target(&self, size: [u32; 2]) -> wgpu::Texture {
        surface(self.gpu(), size, wgpu::TextureFormat::Rgba8Unorm).texture().clone()
    }

    /// Draws a shot and reads it back, with straight alpha. The counts and the problems are then those of this shot.
    pub fn picture(&mut self, shot: &Shot) -> RgbaImage {
        let target = self.target(shot.size);
        self.settle();
        self.census_wanted |= CENSUS_COUNT;
        self.draw(&Shot { deadline: None, fine: true, ..shot.clone() }, &target);
        self.read(&target)
    }

    /// A picture for a player that draws only one. A fast path would then cost more to compile than it saves, unless
    /// there are very many particles.
    pub fn still(&mut self, shot: &Shot) -> RgbaImage {
        let emitters = self.program.effect.emitters.iter().enumerate();
        let born =
            emitters.map(|(index, it)| self.timeline.count(index, shot.seconds - it.span_seconds(), shot.seconds));
        let fast_paths = shot.fast_paths && born.fold(0, u64::saturating_add) > WORTH_COMPILING_FOR;
        self.picture(&Shot { fast_paths, ..shot.clone() })
    }

    /// Reads back a texture from [`Self::target`].
    pub fn read(&mut self, target: &wgpu::Texture) -> RgbaImage {
        let (width, height) = (target.width(), target.height());
        let (gpu, row_bytes) = (self.gpu(), (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT));
        let staged = staging(gpu, u64::from(row_bytes) * u64::from(height));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &staged, layout },
            target.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        let padded: Vec<u8> = read_staged(gpu, &staged);
        self.settle();
        let mut picture = RgbaImage::new(width, height);
        for (row, padded) in picture.chunks_mut(width as usize * 4).zip(padded.chunks(row_bytes as usize)) {
            row.copy_from_slice(&padded[..row.len()]);
        }
        picture
    }

    /// The time at which to record input that comes while this time is shown, so that no finished step changes.
    pub fn input_time(&self, seconds: f64) -> f64 {
        let rates = self.program.families.iter().map(|family| family.step_rate);
        rates.map(|rate| (step_at(seconds, rate) as f64 + 1e-3) / rate).fold(seconds, f64::max)
    }

    /// What went wrong while playing, and warnings from the last census.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = [self.timeline.problems(), self.faults.clone(), Vec::from_iter(self.gpu().fault())].concat();
        for (emitter, census) in self.program.effect.emitters.iter().zip(&self.census) {
            let name = &emitter.name.name;
            if census.dropped > 0 {
                let dropped = Diagnostic::warning(format!("`{name}` is full: {} births were dropped", census.dropped));
                let place = emitter.props.span(Prop::Capacity).unwrap_or(&emitter.name.span);
                problems.push(dropped.at(place).hint("give it a higher `capacity(…)` to keep them"));
            }
            if census.rationed {
                let heavy = Diagnostic::warning(format!("there is too much to draw, so part of `{name}` is left out"));
                problems.push(heavy.at(&emitter.name.span).hint("use fewer or smaller particles; `render` draws all"));
            }
            if census.capped {
                let capped =
                    Diagnostic::warning(format!("a loop in a snippet of `{name}` reached its cap, and was cut short"));
                let looping =
                    emitter.snippets().find(|snippet| ["for", "while"].iter().any(|word| snippet.code.contains(word)));
                problems.push(
                    capped
                        .at(looping.map_or(&emitter.name.span, |snippet| &snippet.span))
                        .hint("make sure that the loop ends"),
                );
            }
        }
        problems
    }

    /// One for each emitter, as of the last one that arrived.
    pub fn census(&self) -> &[Census] {
        &self.census
    }

    /// Has the next draw count the particles and see if any show. That arrives at a later draw, or at [`Self::settle`].
    pub fn request_census(&mut self) {
        self.census_wanted = CENSUS_COUNT | CENSUS_SIGHT;
    }

    /// Waits for the GPU, and so for a census that is on its way.
    pub fn settle(&mut self) {
        self.gpu().wait();
        self.collect_census();
    }

    fn collect_census(&mut self) {
        if let Some(counting) = self.counting.take_if(|counting| counting.has_arrived()) {
            self.census = counting.finish();
        }
    }

    fn start_census(&mut self, seconds: f64) {
        let program = &self.program;
        let mut cx = context!(self, program);
        let mut pools = Vec::new();
        let mut known = |(index, earlier): (usize, &Census)| {
            let emitter = cx.emitter(index);
            let given = emitter.props.has(Prop::Capacity).then(|| emitter.props.number(Prop::Capacity) as u64);
            let (worked_out, dropped) = match family_of(program, index) {
                Some((number, place)) => {
                    let family = &program.families[number];
                    pools.extend(self.runs[number].pool(family, place).map(|(pool, _)| (index, pool)));
                    (room_at(&mut cx, family, place, seconds), 0)
                }
                None => (
                    cx.timeline.count(index, seconds - emitter.period_seconds(), seconds),
                    cx.timeline.dropped(index, seconds),
                ),
            };
            let capacity = given.unwrap_or(worked_out.max(emitter.foreseen_particles()));
            Census { capacity, dropped, capped: earlier.capped, ..Census::default() }
        };
        let known = self.census.iter().enumerate().map(&mut known).collect();
        (self.counting, self.census_wanted) = (Some(Counting::start(cx.commands, known, &pools)), 0);
    }

    /// Those that the last frame took.
    pub fn fast_paths(&self) -> &[FastPath] {
        &self.easel.fast_paths
    }

    /// The steps that simulations have taken since the last swap, replays included.
    pub fn steps_taken(&self) -> u64 {
        self.runs.iter().map(|run| run.steps_taken).sum()
    }

    /// The GPU memory that checkpoints of simulations hold.
    pub fn checkpoint_bytes(&self) -> u64 {
        self.runs.iter().map(Run::checkpoint_bytes).sum()
    }
}
