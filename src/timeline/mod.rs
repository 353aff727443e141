//! Says which births happen when, and where nodes and the camera are. Every answer follows from the effect,
//! the recorded input and the time alone. There is no GPU here.

mod budget;
mod camera;
mod capacity;
mod clock;
mod nodes;
mod recording;
mod schedule;
mod sent;
mod series;
mod spawn_batch;
mod spawner;
mod tracks;

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DVec4};

pub use camera::{Camera, particle_size_metres};
pub use clock::Clock;
pub use nodes::turn;
pub use recording::Recording;
pub use sent::Sending;
pub use spawn_batch::SpawnBatch;

use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, Prop, Props};
use capacity::Capacity;
use nodes::Nodes;
use recording::Unchanged;
use schedule::Schedule;
use series::{Stream, slack};
use tracks::Tracks;

pub struct Timeline {
    effect: Arc<Effect>,
    recording: Recording,
    tracks: Tracks,
    nodes: Nodes,
    schedule: Schedule,
    changed_from: f64,
}

impl Timeline {
    pub fn new(effect: Arc<Effect>) -> Self {
        let (recording, tracks) = (Recording::default(), Tracks::default());
        let (nodes, schedule) = (Nodes::new(&effect, &recording), Schedule::new(&effect, &recording, &tracks));
        Self { effect, recording, tracks, nodes, schedule, changed_from: f64::INFINITY }
    }

    /// Keeps the recording, and the samples of rate and enable tracks that have not changed.
    pub fn swap(&mut self, effect: Arc<Effect>) {
        self.tracks.swap(&effect);
        self.nodes = Nodes::new(&effect, &self.recording);
        self.schedule = Schedule::new(&effect, &self.recording, &self.tracks);
        self.effect = effect;
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn record(&mut self, change: impl FnOnce(&mut Recording)) {
        self.recording.unchanged = Unchanged { events: f64::INFINITY, pointer: f64::INFINITY };
        let placed_before = self.recording.placed_names().len();
        change(&mut self.recording);
        if self.recording.placed_names().len() != placed_before {
            self.nodes = Nodes::new(&self.effect, &self.recording);
        }
        let Unchanged { events, pointer } = std::mem::take(&mut self.recording.unchanged);
        self.changed_from = self.changed_from.min(events).min(pointer);
        if pointer < f64::INFINITY {
            self.nodes.pointer_changed(pointer);
        }
        if events < f64::INFINITY && self.effect.tracks_hear_events {
            self.tracks.forget_from(events);
            self.nodes.forget_poses();
        }
        if events < f64::INFINITY {
            self.schedule = Schedule::new(&self.effect, &self.recording, &self.tracks);
        }
    }

    /// The earliest time whose births or pointer changed since the last call. Ask after [`Self::reach`]: a
    /// pre-charged emitter that an event starts gets its past only then.
    pub fn take_changed_from(&mut self) -> Option<f64> {
        let backdated = self.schedule.by_emitter.iter_mut().filter_map(|scheduled| scheduled.spawner.backdated.take());
        let earliest = backdated.fold(std::mem::replace(&mut self.changed_from, f64::INFINITY), f64::min);
        (earliest < f64::INFINITY).then_some(earliest)
    }

    /// Sums tracks and expands events up to a time. False if `should_pause` said so first; it goes on at the next call.
    pub fn advance(&mut self, seconds: f64, should_pause: &dyn Fn() -> bool) -> bool {
        self.schedule.reach(&self.effect, &mut self.tracks, seconds, should_pause)
    }

    /// The same, to the end.
    pub fn reach(&mut self, seconds: f64) {
        self.advance(seconds, &|| false);
    }

    /// Appends the births with `after < time <= until`, in id order. One that falls on an end but for a rounding
    /// error counts as at that end.
    pub fn births(&mut self, emitter: usize, after: f64, until: f64, out: &mut Vec<SpawnBatch>) {
        let (streams, capacity) = self.settled(emitter, until);
        for batch in spawn_batch::batches(streams, past(after)..past(until)) {
            let Some(capacity) = capacity else {
                out.push(batch);
                continue;
            };
            let mut ids = batch.ids();
            while !ids.is_empty() {
                let Some(taken) = capacity.taken_from(ids.start) else { return };
                if taken.start < ids.end {
                    out.push(batch.part(taken.start..taken.end.min(ids.end)));
                }
                ids.start = taken.end;
            }
        }
    }

    /// How many births [`Self::births`] gives.
    pub fn count(&mut self, emitter: usize, after: f64, until: f64) -> u64 {
        let (streams, capacity) = self.settled(emitter, until);
        let [first, end] = [after.min(until), until].map(|seconds| {
            let id = spawn_batch::id_from(streams, past(seconds));
            capacity.map_or(id, |capacity| capacity.taken_below(id))
        });
        end - first
    }

    /// Births up to a time that a formula emitter had no slot for.
    pub fn dropped(&mut self, emitter: usize, until: f64) -> u64 {
        let (streams, capacity) = self.settled(emitter, until);
        capacity.map_or(0, |capacity| {
            let due = spawn_batch::id_from(streams, past(until));
            due - capacity.taken_below(due)
        })
    }

    fn settled(&mut self, emitter: usize, until: f64) -> (&[Stream], Option<&Capacity>) {
        self.reach(until);
        let Schedule { streams, by_emitter, budget, .. } = &mut self.schedule;
        let scheduled = &mut by_emitter[emitter];
        let streams = &streams[scheduled.streams.clone()];
        if scheduled.capacity.as_mut().is_some_and(|capacity| !capacity.decide(streams, past(until), budget)) {
            budget.refuse(&self.effect.emitters[emitter]);
        }
        (streams, scheduled.capacity.as_ref())
    }

    /// Nothing of an emitter shows before this time; pre-charged births lie before it. It is infinite until the
    /// timeline has reached the emitter's first start.
    pub fn shown_from(&mut self, emitter: usize) -> f64 {
        self.reach(0.0);
        self.schedule.by_emitter[emitter].spawner.shown_from
    }

    /// A node's transform to the world.
    pub fn node(&mut self, node: usize, seconds: f64) -> Affine3A {
        self.reach_for_tracks(seconds);
        self.nodes.pose(node, seconds, self.schedule.sent(&self.effect), &mut self.tracks, &self.recording)
    }

    fn reach_for_tracks(&mut self, seconds: f64) {
        if self.effect.tracks_hear_events {
            self.reach(seconds);
        }
    }

    /// The seconds since a send or a spawner last sent an event, or a negative number before the first.
    pub fn since(&mut self, event: &str, seconds: f64) -> f64 {
        self.reach(seconds);
        self.schedule.sent(&self.effect).since(event, seconds)
    }

    /// The latest `most` of all that `since` needs for any time of a window, the latest first.
    pub fn sendings(&mut self, event: &str, window: Range<f64>, most: usize) -> Vec<Sending> {
        self.reach(window.end);
        self.schedule.sent(&self.effect).sendings(event, window, most)
    }

    /// Whether it or an ancestor has a track or is the mouse.
    pub fn node_moves(&self, node: usize) -> bool {
        self.nodes.moves(node)
    }

    /// Whether anything has asked where the `mouse` node is. If not, the pointer need not be recorded.
    pub fn uses_pointer(&self) -> bool {
        self.nodes.asked_for_pointer()
    }

    /// A property that may be a track. At a time when it fails it gives the default, and shows in [`Self::problems`].
    pub fn track(&mut self, props: &Props, prop: Prop, seconds: f64) -> DVec4 {
        self.reach_for_tracks(seconds);
        self.tracks.at(props, prop, seconds, self.schedule.sent(&self.effect))
    }

    pub fn camera(&mut self, seconds: f64) -> Camera {
        self.reach_for_tracks(seconds);
        let sent = self.schedule.sent(&self.effect);
        let mut at = |prop| self.tracks.at(&self.effect.camera, prop, seconds, sent).truncate().as_vec3();
        Camera {
            position: at(Prop::CameraPosition),
            look_at: at(Prop::LookAt),
            fov_degrees: at(Prop::Fov).x,
            orthographic_height: Some(at(Prop::Orthographic).x).filter(|height| *height > 0.0),
        }
    }

    /// The first fault of each track since the last swap, and limits that were reached.
    pub fn problems(&self) -> Vec<Diagnostic> {
        self.tracks.problems.iter().chain(&self.schedule.budget.problem).cloned().collect()
    }
}

/// The first time that is surely later than this one.
fn past(seconds: f64) -> f64 {
    seconds + slack(seconds)
}
