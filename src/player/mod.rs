//! Plays the last good program: brings it to a time, draws it, and swaps in the next without a break.

mod blocking;
mod embedded;
mod frames;
mod problems;
mod questions;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use glam::Vec3;

use crate::compile::Program;
use crate::diagnostic::Diagnostic;
pub use crate::gpu::Gpu;
use crate::gpu::buffers::check_memory;
use crate::gpu::commands::Commands;
use crate::gpu::context::FrameContext;
pub use crate::gpu::probe::Sample;
#[doc(hidden)]
pub use crate::gpu::render::FastPath;
use crate::gpu::render::Renderer;
pub use crate::gpu::render::{Shot, View};
pub use crate::gpu::ribbon_mesh::RibbonMesh;
use crate::gpu::simulate::{GroupState, step_at};
pub use crate::gpu::statistics::Statistics;
use crate::gpu::statistics::{self, Counting};
use crate::gpu::ticket::Ticket;
use crate::gpu::uploads::{Uploads, new_texture};
#[doc(inline)]
pub use crate::timeline::Camera;
use crate::timeline::Timeline;
pub use frames::Progress;
use questions::Question;

/// Queued work that would take longer than this is dropped for a new program. Shorter work is finished, so that a
/// dragged slider does not keep a heavy frame from ever showing.
const WORTH_FINISHING_SECONDS: f64 = 0.25;

/// Plays one program on one device.
pub struct Player {
    /// Births, nodes and recorded input.
    #[doc(hidden)]
    pub timeline: Timeline,
    program: Arc<Program>,
    /// The steps of simulations, and all that reads their results. The second waits until the first is empty.
    steps: Commands,
    drawing: Commands,
    uploads: Uploads,
    /// One for each of the program's simulation groups.
    groups: Vec<GroupState>,
    renderer: Renderer,
    /// The frame that is in `drawing`, and its target.
    queued_frame: Option<(Shot, Option<wgpu::Texture>)>,
    /// The end of the last step that has been recorded, or the time of the last frame if that is later.
    horizon: f64,
    questions: Vec<Question>,
    errors: Vec<Diagnostic>,
    driver_error: Option<Diagnostic>,
    statistics: StatisticsState,
    cancel: Arc<AtomicBool>,
}

struct StatisticsState {
    buffer: wgpu::Buffer,
    latest: Vec<Statistics>,
    wanted: Counting,
    arriving: Option<Ticket<Vec<Statistics>>>,
    arrivals: u64,
}

/// Borrows what the GPU modules record with, and leaves the player's other fields free.
macro_rules! context {
    ($player:ident, $commands:ident, $program:expr) => {
        FrameContext {
            program: $program,
            timeline: &mut $player.timeline,
            commands: &mut $player.$commands,
            uploads: &mut $player.uploads,
            statistics: &$player.statistics.buffer,
            errors: &mut $player.errors,
        }
    };
}
use context;

impl Player {
    /// Each pipeline is built when a frame first needs it. It fails if the program cannot fit into the device's memory.
    pub fn new(gpu: &Gpu, program: Arc<Program>) -> Result<Self, Diagnostic> {
        check_memory(gpu, &program)?;
        let statistics = StatisticsState {
            buffer: statistics::new_buffer(gpu),
            latest: Vec::new(),
            wanted: Counting::default(),
            arriving: None,
            arrivals: 0,
        };
        let mut player = Self {
            timeline: Timeline::new(Arc::default()),
            program: program.clone(),
            steps: Commands::new(gpu),
            drawing: Commands::new(gpu),
            uploads: Uploads::new(gpu),
            groups: Vec::new(),
            renderer: Renderer::default(),
            queued_frame: None,
            horizon: f64::NEG_INFINITY,
            questions: Vec::new(),
            errors: Vec::new(),
            driver_error: None,
            statistics,
            cancel: Arc::default(),
        };
        player.adopt(program, false);
        Ok(player)
    }

    /// Builds another program's pipelines, and goes on with it. On an error the old program stays.
    ///
    /// While `playing`, simulated particles live on under the new rules; otherwise they are replayed.
    pub fn swap(&mut self, program: Arc<Program>, playing: bool) -> Result<(), Diagnostic> {
        self.gpu().prepare(&program, &self.cancel)?;
        self.adopt(program, playing);
        Ok(())
    }

    /// The same for a program that has been prepared aside.
    pub(crate) fn adopt(&mut self, program: Arc<Program>, playing: bool) {
        self.drop_long_work(playing);
        if self.driver_error.take().is_some() {
            self.drop_buffers();
        }
        self.timeline.swap(program.effect.clone());
        self.uploads.keep_only(&program);
        self.errors.clear();
        self.steps.program_changed();
        self.drawing.program_changed();
        self.questions.retain(|question| question.outlasts_swap);
        self.queued_frame = None;

        let old_groups = std::mem::take(&mut self.groups);
        let mut cx = context!(self, steps, &program);
        let carry = |group| GroupState::carried_over(&mut cx, group, &self.program, &old_groups);
        self.groups = program.groups.iter().map(carry).collect();

        self.drawing.zero(&self.statistics.buffer);
        // The counts stay until new ones arrive, unless they are of other emitters.
        if program.emitters.len() != self.statistics.latest.len() {
            self.statistics.latest = vec![Statistics::default(); program.emitters.len()];
        }
        for statistics in &mut self.statistics.latest {
            *statistics = Statistics {
                dropped: 0,
                loop_capped: false,
                over_budget: false,
                not_finite: None,
                hidden_by: 0,
                ..*statistics
            };
        }
        if self.statistics.arriving.take().is_some() {
            self.request_statistics();
        }
        self.program = program;
    }

    fn drop_long_work(&mut self, keeps_particles: bool) {
        if !keeps_particles || self.steps.queued_seconds() > WORTH_FINISHING_SECONDS {
            self.steps.drop_queued();
            self.groups.clear();
        }
        if self.drawing.queued_seconds() > WORTH_FINISHING_SECONDS {
            self.drawing.drop_queued();
            // Half a frame may have left light in the accumulation buffer, or a sprite unmade.
            self.renderer = Renderer::default();
        }
    }

    /// After an error of the driver's, any of them may be one that it refused to make.
    fn drop_buffers(&mut self) {
        self.steps.drop_queued();
        self.drawing.drop_queued();
        self.groups.clear();
        self.renderer = Renderer::default();
        self.uploads = Uploads::new(self.gpu());
        self.gpu().take_error();
    }

    /// The program that it plays.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The device that it plays on.
    pub fn gpu(&self) -> &Gpu {
        &self.steps.gpu
    }

    /// A texture to draw on without a window.
    pub fn target(&self, size: [u32; 2]) -> wgpu::Texture {
        new_texture(self.gpu(), "picture", size, wgpu::TextureFormat::Rgba8Unorm)
    }

    /// Makes every call that blocks return soon after this flag is set, with whatever it has by then.
    pub fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        self.cancel = flag;
    }

    /// Records an event, with the count and the payload of its `send` for a key or a click, or of one with no times.
    pub fn send(&mut self, name: &str, seconds: f64, position: Option<Vec3>) {
        let mut senders = self.program.effect.sends.iter().filter(|sender| sender.event.name == name);
        let by_hand = senders.clone().find(|sender| sender.on_click || !sender.keys.is_empty());
        let by_hand =
            by_hand.or_else(|| senders.find(|sender| sender.at_seconds.is_empty() && sender.every_seconds.is_none()));
        let count = by_hand.map_or(1, |sender| sender.count);
        let mut payload = by_hand.map(|sender| sender.payload.clone()).unwrap_or_default();
        payload.position = position.or(payload.position);
        self.timeline.record(|recording| recording.send(name, seconds, count, payload));
    }

    /// The time at which to record input that comes while this time is shown, so that no finished step changes.
    pub(crate) fn input_time(&self, seconds: f64) -> f64 {
        let rates = self.program.groups.iter().map(|group| group.step_rate);
        rates.map(|rate| (step_at(seconds, rate) as f64 + 1e-3) / rate).fold(seconds, f64::max)
    }

    /// Those that the last frame took.
    #[doc(hidden)]
    pub fn fast_paths(&self) -> &[FastPath] {
        &self.renderer.fast_paths
    }

    /// The steps that simulations have taken since the last swap, replays included.
    #[doc(hidden)]
    pub fn steps_taken(&self) -> u64 {
        self.groups.iter().map(|group| group.steps_taken).sum()
    }

    /// The GPU memory that checkpoints of simulations hold.
    #[doc(hidden)]
    pub fn checkpoint_bytes(&self) -> u64 {
        self.groups.iter().map(GroupState::checkpoint_bytes).sum()
    }
}
