//! Records a frame into another program's encoder.

use std::time::Duration;

use glam::Affine3A;

use super::frames::Simulated;
use super::{Player, Shot, context};
use crate::compile::SimulationGroup;
use crate::effect::Update;
use crate::gpu::commands::Pace;
use crate::gpu::context::FrameContext;
use crate::gpu::render::RenderTarget;
use crate::gpu::simulate::Advance;
use crate::gpu::statistics::Counting;

/// The processor time that one frame spends on a replay or a closure.
const ALLOWANCE: Duration = Duration::from_millis(8);
/// Steps over no more scene time than this are ordinary play. They are never put off, or particles would blink out
/// whenever the processor is held up.
const STRIDE_SECONDS: f64 = 1.0;
/// A frame's steps go into the other program's encoder unless they take longer than this slice.
const PLAYING: Pace = Pace { may_block: false, ..Pace::BLOCKING };

impl Player {
    /// Records steps towards a time, and gives the time that all groups can be drawn at. A group with a closure
    /// needs a read-back for each step, so it may lag, and the others keep with it.
    fn record_steps_together(&mut self, seconds: f64) -> Option<f64> {
        let gpu = self.gpu().clone();
        let end = gpu.now() + ALLOWANCE;
        let how = Advance { should_pause: &|| gpu.now() >= end, keeps_checkpoints: false, keeps_snapshots: true };
        let unpaused = Advance { should_pause: &|| false, ..how };
        let is_playing =
            (seconds - self.horizon).abs() <= STRIDE_SECONDS && self.timeline.advance(self.horizon, &|| true);
        if !self.reach_timeline(seconds, if is_playing { &unpaused } else { &how }) {
            return None;
        }
        let program = &self.program;
        let mut cx = context!(self, steps, program);
        let has_closure = |group: &SimulationGroup| {
            group
                .members
                .iter()
                .any(|index| matches!(program.effect.emitters[*index].update, Some(Update::Closure(..))))
        };
        let (scripted, others): (Vec<_>, Vec<_>) =
            program.groups.iter().zip(&mut self.groups).partition(|(group, _)| has_closure(group));
        let mut shown = Some(seconds);
        for (group, state) in scripted {
            if state.advance(&mut cx, group, seconds, &how).is_some() {
                shown = shown.zip(state.latest_whole()).map(|(shown, whole)| shown.min(whole.seconds(group)));
            }
        }
        let target = shown.unwrap_or(seconds);
        for (group, state) in others {
            let lag = state.latest_whole().map(|whole| target - whole.seconds(group));
            let is_playing = lag.is_some_and(|lag| (-group.dt()..=STRIDE_SECONDS).contains(&lag));
            if is_playing && cx.commands.is_empty() {
                cx.commands.pace = PLAYING;
            }
            if state.advance(&mut cx, group, target, if is_playing { &unpaused } else { &how }).is_some() {
                shown = None;
            }
        }
        shown
    }

    /// Takes a slice of the steps towards a time, outside any frame. Gives whether they have all been submitted.
    pub(crate) fn work_towards(&mut self, seconds: f64) -> bool {
        self.set_pace(Pace::INTERACTIVE);
        self.collect();
        let shown = self.record_steps_together(seconds);
        self.set_pace(Pace::INTERACTIVE);
        self.steps.submit_slice();
        shown == Some(seconds) && self.steps.is_empty() && !self.groups.iter().any(|group| group.is_waiting())
    }

    pub(crate) fn record_into(&mut self, encoder: &mut wgpu::CommandEncoder, shot: &Shot, render_target: RenderTarget) {
        self.set_pace(Pace::INTERACTIVE);
        self.collect();
        let mut shown = self.record_steps_together(shot.seconds);
        // A replay, or a step that is too long for a frame, is submitted here in slices.
        if shown.is_some() && !self.steps.is_full() {
            self.steps.encode_into(encoder);
        } else {
            self.set_pace(Pace::INTERACTIVE);
            self.steps.submit_slice();
            shown = shown.filter(|_| self.steps.is_empty());
        }
        let simulated = if shown.is_some() { Simulated::LatestWhole } else { Simulated::None };
        let counting = if shown == Some(shot.seconds) && self.wants_statistics() {
            self.statistics.wanted
        } else {
            Counting::default()
        };
        self.drawing.reuse_indirect();
        self.record_frame(
            &Shot { seconds: shown.unwrap_or(shot.seconds), ..shot.clone() },
            render_target,
            simulated,
            counting,
        );
        self.drawing.encode_into(encoder);
    }

    /// Has a node go evenly to a pose between two times.
    ///
    /// Steps run a little ahead of the frames. Those that have been taken stay as they are, or every frame would need
    /// a replay.
    pub(crate) fn place_node(&mut self, name: &str, [start, end]: [f64; 2], pose: Affine3A) {
        let earlier_change = self.timeline.take_changed_from().unwrap_or(f64::INFINITY);
        self.timeline.record(|recording| recording.place(name, [start.min(end), end], pose));
        self.timeline.take_changed_from();
        let own_change = if end < start { end } else { self.input_time(start) };
        for (group, state) in self.program.groups.iter().zip(&mut self.groups) {
            state.forget_from(group, own_change.min(earlier_change));
        }
    }
}
