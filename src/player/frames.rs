//! Works towards a frame, a slice at a time. Nothing here waits for the device.

use std::time::Duration;

use super::{Player, Shot, context};
use crate::compile::Program;
use crate::effect::Role;
use crate::gpu::commands::Pace;
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::EmitterFrame;
use crate::gpu::render::RenderTarget;
use crate::gpu::simulate::{Advance, GroupState, step_at};
use crate::gpu::statistics::Counting;

/// How far the work on a frame has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// Simulations are on their way to its time, and this fraction is done.
    Simulating(f32),
    /// This fraction of it, or of an earlier frame, has been submitted.
    Drawing(f32),
    /// All of it has been submitted.
    Done,
}

/// An emitter's particles at a time. A simulated one needs the state of its group; an error is noted, and gives nothing.
pub(super) fn emitter_frame<'a>(
    cx: &mut FrameContext,
    groups: &[Option<&'a GroupState>],
    index: usize,
    seconds: f64,
) -> Option<EmitterFrame<'a>> {
    if cx.emitter(index).role == Role::Spawner {
        return None;
    }
    match cx.program.group_of(index) {
        Some((number, member)) => {
            let stepped = groups[number]?.member(&cx.program.groups[number], member)?;
            Some(EmitterFrame::of_stepped(cx, index, seconds, stepped))
        }
        None => EmitterFrame::of_formula(cx, index, seconds).map_err(|error| cx.note(index, error)).ok(),
    }
}

/// The end of the last step that a time needs.
fn horizon(program: &Program, seconds: f64) -> f64 {
    program
        .groups
        .iter()
        .map(|group| step_at(seconds, group.step_rate) as f64 / group.step_rate)
        .fold(seconds, f64::max)
}

/// Which simulated emitters a frame shows.
#[derive(Clone, Copy)]
pub(super) enum Simulated {
    All,
    /// As they were before any step that is still open.
    LatestWhole,
    None,
}

impl Player {
    /// Does the next slice of work on a frame, and says how far that has come. Call it again until it is done.
    ///
    /// It never waits for the device, and pauses its own work after `allowance`. The target is `Rgba8Unorm` or
    /// `Bgra8Unorm`, of the shot's size. It changes only when a frame is complete, so it can be shown meanwhile.
    pub fn draw_slice(&mut self, shot: &Shot, target: &wgpu::Texture, allowance: Duration) -> Progress {
        self.slice_within(shot, Some(target), allowance)
    }

    /// The same. With no target it only answers the questions that have been asked.
    pub(crate) fn slice_within(
        &mut self,
        shot: &Shot,
        target: Option<&wgpu::Texture>,
        allowance: Duration,
    ) -> Progress {
        self.set_pace(Pace::INTERACTIVE);
        let gpu = self.gpu().clone();
        let end = gpu.now() + allowance;
        let should_pause = &|| gpu.now() >= end;
        self.slice(shot, target, &Advance { should_pause, keeps_checkpoints: true, keeps_snapshots: false }).0
    }

    pub(super) fn set_pace(&mut self, pace: Pace) {
        self.steps.pace = pace;
        self.drawing.pace = pace;
    }

    /// Also gives whether it submitted anything.
    pub(super) fn slice(&mut self, shot: &Shot, target: Option<&wgpu::Texture>, how: &Advance) -> (Progress, bool) {
        self.collect();
        let mut has_submitted = false;
        if let Some((queued_shot, queued_target)) = &self.queued_frame {
            let is_this_one = queued_shot == shot && queued_target.as_ref() == target;
            has_submitted = self.drawing.submit_slice();
            if !self.drawing.is_empty() {
                return (Progress::Drawing(self.drawing.progress()), has_submitted);
            }
            self.queued_frame = None;
            if is_this_one && self.questions.is_empty() {
                return (Progress::Done, has_submitted);
            }
        }
        // A preview, or what a swap has left of the last program's frame. Neither reads what the steps write.
        if self.drawing.has_passes() {
            has_submitted |= self.drawing.submit_slice();
        }

        has_submitted |= self.steps.submit_slice();
        let unfinished = self.record_steps(shot.seconds, how);
        // The device takes the steps while the frame is put together.
        has_submitted |= self.steps.submit_slice();
        if unfinished.is_some() || !self.steps.is_empty() {
            return (Progress::Simulating(unfinished.unwrap_or_else(|| self.steps.progress())), has_submitted);
        }

        if self.drawing.has_passes() {
            return (Progress::Drawing(self.drawing.progress()), has_submitted);
        }
        self.drawing.reuse_indirect();
        if let Some(target) = target {
            let counting = if self.wants_statistics() { self.statistics.wanted } else { Counting::default() };
            self.record_frame(shot, RenderTarget::Picture(target), Simulated::All, counting);
        }
        self.record_answers(shot);
        has_submitted |= self.drawing.submit_slice();
        if self.drawing.is_empty() {
            return (Progress::Done, has_submitted);
        }
        self.queued_frame = Some((shot.clone(), target.cloned()));
        (Progress::Drawing(self.drawing.progress()), has_submitted)
    }

    /// Brings the timeline to a time, and forgets the simulated states that new input has outdated. False if it paused.
    pub(super) fn reach_timeline(&mut self, seconds: f64, how: &Advance) -> bool {
        self.horizon = horizon(&self.program, seconds);
        if !self.timeline.advance(self.horizon, how.should_pause) {
            return false;
        }
        if let Some(changed) = self.timeline.take_changed_from() {
            for (group, state) in self.program.groups.iter().zip(&mut self.groups) {
                state.forget_from(group, changed);
            }
        }
        true
    }

    /// Gives the fraction that is done, unless the recorded steps bring every group to the time.
    fn record_steps(&mut self, seconds: f64, how: &Advance) -> Option<f32> {
        if !self.reach_timeline(seconds, how) {
            return Some(0.0);
        }
        let program = &self.program;
        let mut cx = context!(self, steps, program);
        let groups = program.groups.iter().zip(&mut self.groups);
        groups.filter_map(|(group, state)| state.advance(&mut cx, group, seconds, how)).reduce(f32::min)
    }

    pub(super) fn record_frame(
        &mut self,
        shot: &Shot,
        render_target: RenderTarget,
        simulated: Simulated,
        counting: Counting,
    ) {
        let program = &self.program;
        let mut cx = context!(self, drawing, program);
        let state_of = |state| match simulated {
            Simulated::All => Some(state),
            Simulated::LatestWhole => GroupState::latest_whole(state),
            Simulated::None => None,
        };
        let groups: Vec<Option<&GroupState>> = self.groups.iter().map(state_of).collect();
        // Asking a timeline that is not there yet would make it catch up at once.
        let count = if cx.timeline.advance(shot.seconds, &|| true) { program.emitters.len() } else { 0 };
        let emitters: Vec<_> =
            (0..count).filter_map(|index| emitter_frame(&mut cx, &groups, index, shot.seconds)).collect();
        self.renderer.draw(&mut cx, &emitters, shot, counting, render_target);
        if counting.is_any() {
            self.read_statistics(shot.seconds);
        }
    }

    /// Draws a shot without its simulated emitters, to show while a long replay goes on. They have no place in it
    /// until they have reached its time. False if an earlier frame is still in the way.
    pub(crate) fn draw_preview(&mut self, shot: &Shot, target: &wgpu::Texture) -> bool {
        if self.drawing.has_passes() {
            return false;
        }
        self.drawing.reuse_indirect();
        self.record_frame(shot, RenderTarget::Picture(target), Simulated::None, Counting::default());
        self.drawing.submit_slice();
        true
    }

    /// Whether the device has yet to finish something of this player's, as of the last poll.
    pub(crate) fn is_on_device(&self) -> bool {
        self.steps.is_on_device() || self.drawing.is_on_device()
    }
}
