//! Takes a slice's worth off the front of the queue, and submits it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::Commands;
use super::command::{Command, Entry, ReadSource, Transfer};
use super::cost::Slice;
use super::encode::Ready;
use crate::gpu::pipelines::Built;
use crate::gpu::ticket::{Arrival, Ticket};
use crate::passes::binding::Resource;
use crate::shader::layout::Shared;
use crate::shader::rows::IndirectArguments;

/// wgpu makes up to three command buffers for each pass, and its Metal back end takes 4,096 in one submission for a
/// lost device.
pub const MOST_COMMANDS: usize = 1_000;
/// Of the words that one slice's commands send along.
const MOST_WORDS: usize = 4 << 20;
/// The light slices that may be unfinished at once. A browser tells of a finished one up to a tenth of a second late.
const MOST_IN_FLIGHT: usize = 3;
const MOST_IN_BROWSER: usize = 8;

fn words_sent(command: &Command) -> usize {
    let resources = command.call().into_iter().flat_map(|call| call.resources.iter().flatten());
    resources.map(|resource| if let Resource::Words { words, .. } = resource { words.len() } else { 0 }).sum()
}

impl Commands {
    /// Submits the next slice if the device is ready for it, and says whether it did. It never waits for the device.
    pub fn submit_slice(&mut self) -> bool {
        if self.gpu.is_lost() {
            self.drop_queued();
        }
        self.own_slices.retain(|(is_done, _)| !is_done.load(Ordering::Acquire));
        if self.queue.is_empty() || !self.has_count() {
            return false;
        }
        // Light work may follow light work at once. Anything else goes by the time that the last slice took.
        let in_flight: f64 = self.own_slices.iter().map(|(_, seconds)| seconds).sum();
        let most_slices = if self.gpu.is_in_browser() { MOST_IN_BROWSER } else { MOST_IN_FLIGHT };
        let is_light =
            in_flight + self.queued_seconds <= self.pace.slice.as_secs_f64() && self.own_slices.len() < most_slices;
        if !self.own_slices.is_empty() && !is_light {
            return false;
        }
        let ready = self.take_slice();
        self.queued_seconds = {
            let costs = self.costs.lock();
            self.queue.iter().map(|entry| costs.estimate(entry)).sum()
        };
        if ready.is_empty() {
            return false;
        }
        self.submit(ready);
        if self.queue.is_empty() {
            self.submitted_seconds = 0.0;
        }
        true
    }

    /// Submits all that is queued, and waits for the device between slices. It stops early if `should_stop` says so.
    pub fn flush(&mut self, should_stop: &dyn Fn() -> bool) {
        while !self.is_empty() && !should_stop() {
            if !self.submit_slice() {
                self.gpu.wait();
            }
        }
    }

    /// Records all that is queued into another program's encoder, uncut.
    pub fn encode_into(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let mut ready = Vec::new();
        while let Some(entry) = self.queue.pop_front() {
            let pipeline = entry.command.call().map(|call| self.gpu.pipeline(&call.key));
            ready.extend(self.with_pipeline(entry, pipeline));
        }
        self.drop_queued();
        self.encoder.encode(encoder, ready, true, &mut self.errors);
    }

    /// False while the count of the first command is on its way back.
    fn has_count(&mut self) -> bool {
        if self.awaited_count.is_none() {
            return true;
        }
        let words = match Ticket::collect(&mut self.awaited_count) {
            Arrival::Waiting => return false,
            Arrival::Ready(words) => Some(words),
            Arrival::Dropped => None,
        };
        // A draw writes no arguments, so those of the draws that follow one have come back too.
        let mut read = None;
        for Entry { command, .. } in &mut self.queue {
            let Some((indirect, _)) = command.indirect() else { break };
            if *read.get_or_insert_with(|| indirect.buffer.clone()) != indirect.buffer {
                break;
            }
            let first = indirect.bytes().start as usize / 4;
            command.resolve(words.as_ref().map(|words| IndirectArguments::read(&words[first..])).unwrap_or_default());
            if !matches!(command, Command::Draw { .. }) {
                break;
            }
        }
        true
    }

    /// A command whose pipeline was refused is left out, and the error is kept.
    fn with_pipeline(&mut self, entry: Entry, pipeline: Option<Built>) -> Option<Ready> {
        match pipeline.transpose() {
            Ok(pipeline) => Some(Ready { entry, pipeline }),
            Err(error) => {
                if !self.errors.contains(&error) {
                    self.errors.push(error);
                }
                None
            }
        }
    }

    fn take_slice(&mut self) -> Vec<Ready> {
        let budget = self.pace.slice.as_secs_f64();
        let (mut ready, mut seconds, mut words) = (Vec::new(), 0.0, 0);
        while let Some(entry) = self.queue.front_mut().filter(|_| ready.len() < MOST_COMMANDS && words < MOST_WORDS) {
            let pipeline = match entry.command.call() {
                Some(call) if self.pace.may_block => Some(self.gpu.pipeline(&call.key)),
                Some(call) => match self.gpu.request_pipeline(&call.key) {
                    Some(built) => Some(built),
                    None => break,
                },
                None => None,
            };
            let estimate = self.costs.lock().estimate(entry);
            if let Some((indirect, spread)) = entry.command.indirect()
                && estimate * f64::from(spread) > budget
            {
                let (promise, ticket) = Ticket::promised();
                let source = ReadSource::Buffer(indirect.buffer.clone(), 0..indirect.buffer.size());
                let command = Command::Transfer(Transfer::Read { source, promise });
                ready.push(Ready { entry: Entry { command, owner: None, timing: None }, pipeline: None });
                self.awaited_count = Some(ticket);
                break;
            }
            if estimate > budget {
                // The piece may still be too long, and is cut again.
                let work = self.costs.lock().work_within(entry, 0.99 * budget);
                if let Some(command) = entry.command.split_off(work) {
                    let piece = Entry { command, owner: entry.owner, timing: entry.timing.clone() };
                    self.queue.push_front(piece);
                    continue;
                }
            }
            if seconds > 0.0 && seconds + estimate > budget {
                break;
            }
            let Some(entry) = self.queue.pop_front() else { break };
            seconds += estimate;
            words += words_sent(&entry.command);
            ready.extend(self.with_pipeline(entry, pipeline));
        }
        ready
    }

    fn submit(&mut self, ready: Vec<Ready>) {
        let parts: Vec<_> = {
            let costs = self.costs.lock();
            ready.iter().map(|ready| costs.part(&ready.entry)).collect()
        };
        let seconds: f64 = parts.iter().map(|part| part.seconds).sum();
        let pipelines = ready.iter().filter_map(|ready| ready.pipeline.as_ref());
        let has_new_pipeline = pipelines.filter(|pipeline| !pipeline.has_run.swap(true, Ordering::Relaxed)).count() > 0;

        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("slice") };
        let mut encoder = self.gpu.device().create_command_encoder(&descriptor);
        self.encoder.encode(&mut encoder, ready, false, &mut self.errors);
        let is_done = Arc::new(AtomicBool::new(false));
        let on_done = is_done.clone();
        encoder.on_submitted_work_done(move || on_done.store(true, Ordering::Release));
        let finished = encoder.finish();

        self.own_slices.push((is_done.clone(), seconds));
        self.submitted_seconds += seconds;
        let slice = Slice { submitted_at: self.gpu.now(), is_done, costs: self.costs.clone(), parts, has_new_pipeline };
        if self.gpu.is_in_browser() {
            return self.submit_between_callbacks(finished, slice);
        }
        self.gpu.queue().submit([finished]);
        self.gpu.0.in_flight.add(slice);
    }

    /// A browser tells late that a slice has ended, but just as late that the work before it has.
    fn submit_between_callbacks(&self, commands: wgpu::CommandBuffer, slice: Slice) {
        let (queue, clock) = (self.gpu.queue(), self.gpu.host().clock.clone());
        let began = Arc::new(OnceLock::new());
        let (beginning, first_clock) = (began.clone(), clock.clone());
        queue.on_submitted_work_done(move || _ = beginning.set(first_clock.now()));
        queue.submit([commands]);
        queue.on_submitted_work_done(move || {
            slice.took(began.get().map(|began| clock.now() - *began).unwrap_or_default())
        });
    }
}
