//! A queue of GPU commands. Recording one costs little; they are submitted later, in slices of measured length.
//!
//! A command that is too long for one slice is cut into pieces, and whatever is still queued can be dropped.

mod command;
mod cost;
mod encode;
mod slices;
mod timing;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use command::{Clear, Count, Geometry, Indirect, Instancing, Target, Threads};
pub use cost::InFlight;

use super::Gpu;
use super::buffers::{ROW, buffer};
use super::pipelines::PipelineKey;
use super::ticket::Ticket;
use crate::diagnostic::Diagnostic;
use crate::passes::Pass;
use crate::passes::binding::{Binding, Resource};
use crate::shader::layout::Shared;
use crate::shader::rows::IndirectArguments;
use command::{Call, Command, Entry, ReadSource, Transfer};
use cost::SharedCosts;
use encode::Encoder;
use timing::Timing;

/// The indirect arguments that one buffer holds.
const INDIRECT_SLOTS: u32 = 1_024;

/// How a queue is submitted.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The GPU time that one submission should take at most.
    pub slice: Duration,
    /// Whether a missing pipeline is built on the spot. If not, the queue waits for a worker.
    pub may_block: bool,
}

impl Pace {
    /// Short enough that a window stays lively while a long frame or a replay goes on.
    pub const INTERACTIVE: Self = Self { slice: Duration::from_millis(50), may_block: false };
    /// Far below the two seconds after which Windows resets a GPU.
    pub const BLOCKING: Self = Self { slice: Duration::from_millis(200), may_block: true };
}

pub struct Commands {
    pub gpu: Gpu,
    pub pace: Pace,
    /// The emitter whose commands are being recorded.
    pub owner: Option<usize>,
    /// A pipeline that could not be built, or a binding that was not given.
    pub errors: Vec<Diagnostic>,
    queue: VecDeque<Entry>,
    /// About how long the queue will take, and how long all took that has left it since it was last empty.
    queued_seconds: f64,
    submitted_seconds: f64,
    costs: SharedCosts,
    /// For each slice that the device has not finished: whether it has by now, and its expected seconds.
    own_slices: Vec<(Arc<AtomicBool>, f64)>,
    /// The count of the first command, which is too long to run without knowing it.
    awaited_count: Option<Ticket<Vec<u32>>>,
    timing: Option<Arc<Timing>>,
    next_indirect: Indirect,
    encoder: Encoder,
}

fn indirect_buffer(gpu: &Gpu) -> Indirect {
    use wgpu::BufferUsages as Usage;
    let bytes = u64::from(INDIRECT_SLOTS * IndirectArguments::ROWS) * ROW;
    Indirect {
        buffer: buffer(gpu, "indirect arguments", bytes, Usage::STORAGE | Usage::INDIRECT | Usage::COPY_SRC),
        index: 0,
    }
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pace: Pace::BLOCKING,
            owner: None,
            errors: Vec::new(),
            queue: VecDeque::new(),
            queued_seconds: 0.0,
            submitted_seconds: 0.0,
            costs: SharedCosts::default(),
            own_slices: Vec::new(),
            awaited_count: None,
            timing: None,
            next_indirect: indirect_buffer(gpu),
            encoder: Encoder::new(gpu),
        }
    }

    fn push(&mut self, command: Command) {
        let entry = Entry { command, owner: self.owner, timing: self.timing.clone() };
        self.queued_seconds += self.costs.lock().estimate(&entry);
        self.queue.push_back(entry);
    }

    pub fn dispatch<B: Binding>(&mut self, pass: &Pass<B>, bindings: B, threads: Threads) {
        if !threads.count.is_empty() {
            let call = call(pass, None, bindings);
            self.push(Command::Dispatch { call, threads });
        }
    }

    pub fn draw<B: Binding>(&mut self, pass: &Pass<B>, bindings: B, target: &Target, geometry: Geometry) {
        self.open(target);
        if !geometry.items.is_empty() {
            let call = call(pass, Some(target), bindings);
            self.push(Command::Draw { call, attachments: target.attachments.clone(), geometry, tiles: None });
        }
    }

    /// Clears a target, if that is still due. It is put off until here so that it can share a pass with the first draw.
    pub fn open(&mut self, target: &Target) {
        if let Some(clear) = target.clear.take() {
            self.push(Command::Clear { attachments: target.attachments.clone(), clear });
        }
    }

    pub fn copy(&mut self, from: &wgpu::Buffer, range: Range<u64>, to: &wgpu::Buffer, at: u64) {
        self.push(Command::Transfer(Transfer::Copy { from: from.clone(), range, to: to.clone(), at }));
    }

    pub fn zero(&mut self, buffer: &wgpu::Buffer) {
        self.zero_range(buffer, 0..buffer.size());
    }

    pub fn zero_range(&mut self, buffer: &wgpu::Buffer, range: Range<u64>) {
        self.push(Command::Transfer(Transfer::Zero { buffer: buffer.clone(), range }));
    }

    pub fn copy_texture(&mut self, from: &wgpu::Texture, to: &wgpu::Texture) {
        self.push(Command::Transfer(Transfer::CopyTexture { from: from.clone(), to: to.clone() }));
    }

    /// Copies so many lines of `ROWS_ACROSS` rows.
    pub fn copy_rows(&mut self, from: &wgpu::Buffer, to: &wgpu::Texture, lines: u32) {
        self.push(Command::Transfer(Transfer::CopyRows { from: from.clone(), to: to.clone(), lines }));
    }

    /// A part of a buffer, as the commands so far leave it.
    pub fn read(&mut self, from: &wgpu::Buffer, range: Range<u64>) -> Ticket<Vec<u32>> {
        if range.is_empty() {
            return Ticket::ready(Vec::new());
        }
        let (promise, ticket) = Ticket::promised();
        self.push(Command::Transfer(Transfer::Read { source: ReadSource::Buffer(from.clone(), range), promise }));
        ticket
    }

    /// The texels of a texture of four bytes a texel, row by row.
    pub fn read_texture(&mut self, from: &wgpu::Texture) -> Ticket<Vec<u32>> {
        let (promise, ticket) = Ticket::promised();
        self.push(Command::Transfer(Transfer::Read { source: ReadSource::Texture(from.clone()), promise }));
        ticket
    }

    /// A place for a kernel to write the arguments of a dispatch and a draw.
    pub fn new_indirect(&mut self) -> Indirect {
        self.new_indirects(1)
    }

    /// The first of so many places in a row.
    pub fn new_indirects(&mut self, count: u32) -> Indirect {
        if self.next_indirect.index + count > INDIRECT_SLOTS {
            self.next_indirect = indirect_buffer(&self.gpu);
        }
        let indirect = self.next_indirect.clone();
        self.next_indirect.index += count;
        indirect
    }

    /// Says that no later command uses the indirect arguments so far.
    pub fn reuse_indirect(&mut self) {
        self.next_indirect.index = 0;
    }

    /// Times the commands from here to [`Self::stop_timing`], and gives each emitter's milliseconds. Nothing if the
    /// device has no timestamps.
    pub fn start_timing(&mut self, emitters: usize) -> Option<Ticket<Vec<f64>>> {
        if !self.gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        let (promise, ticket) = Ticket::promised();
        self.timing = Some(Arc::new(Timing::new(emitters, promise)));
        Some(ticket)
    }

    pub fn stop_timing(&mut self) {
        self.timing = None;
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether a dispatch or a draw is queued.
    pub fn has_passes(&self) -> bool {
        self.queue.iter().any(|entry| entry.command.call().is_some())
    }

    /// Whether the device has yet to finish one of its slices, as of the last poll.
    pub fn is_on_device(&self) -> bool {
        !self.gpu.is_lost() && self.own_slices.iter().any(|(is_done, _)| !is_done.load(Ordering::Acquire))
    }

    /// Whether a slice's worth is queued.
    pub fn is_full(&self) -> bool {
        self.queued_seconds >= self.pace.slice.as_secs_f64() || self.queue.len() >= slices::MOST_COMMANDS
    }

    pub fn queued_seconds(&self) -> f64 {
        self.queued_seconds
    }

    /// The fraction of the time since it was last empty that has been submitted.
    pub fn progress(&self) -> f32 {
        (self.submitted_seconds / (self.submitted_seconds + self.queued_seconds).max(1e-9)) as f32
    }

    /// Drops all that has not been submitted.
    pub fn drop_queued(&mut self) {
        self.queue.clear();
        self.awaited_count = None;
        self.queued_seconds = 0.0;
        self.submitted_seconds = 0.0;
    }

    /// Forgets what may not hold for another program.
    pub fn program_changed(&mut self) {
        self.costs.lock().program_changed();
        self.errors.clear();
    }
}

fn call<B: Binding>(pass: &Pass<B>, target: Option<&Target>, bindings: B) -> Call {
    // The first place is that of `constants`, which are known once the command has been cut.
    let mut resources: Vec<Option<Resource>> = vec![None];
    bindings.bind(&mut resources);
    let key = PipelineKey { pass: (**pass).clone(), format: target.map(|target| target.attachments.format) };
    Call { key, resources: resources.into() }
}
