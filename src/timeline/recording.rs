//! Input from outside the script, kept by its time so that a seek replays it.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use crate::effect::Payload;
use crate::limits;

/// The longest that the `mouse` node takes to reach the pointer.
const GLIDE_SECONDS: f64 = 0.05;

/// Sent events, pointer moves, and the poses that another program gave to nodes. Recording at a time before the end drops the later part.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    events: Vec<Sent>,
    moves: Vec<Move>,
    placements: BTreeMap<String, Vec<Placement>>,
    pub(super) unchanged: Unchanged,
}

#[derive(Clone, Debug)]
pub(super) struct Sent {
    pub name: String,
    pub seconds: f64,
    pub count: u64,
    pub payload: Payload,
}

/// The node glides to each sample after its time: a trail is smooth, and a new sample leaves the past alone.
#[derive(Clone, Debug)]
struct Move {
    seconds: f64,
    glide_seconds: f64,
    from: Vec3,
    to: Vec3,
}

/// A node goes evenly from one pose to another between two times.
#[derive(Clone, Debug)]
struct Placement {
    seconds: [f64; 2],
    poses: [Affine3A; 2],
}

impl Placement {
    fn pose(&self, seconds: f64) -> Affine3A {
        let [start, end] = self.seconds;
        let [from, to] = self.poses.map(|pose| pose.to_scale_rotation_translation());
        let along = ((seconds - start) / (end - start)) as f32;
        let between = Affine3A::from_scale_rotation_translation(
            from.0.lerp(to.0, along),
            from.1.slerp(to.1, along),
            from.2.lerp(to.2, along),
        );
        if seconds < end && between.is_finite() { between } else { self.poses[1] }
    }
}

/// The times before which nothing has changed. By default all has, so that a recording may be replaced whole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unchanged {
    pub events: f64,
    /// Of the pointer and of placed nodes.
    pub pointer: f64,
}

impl Default for Unchanged {
    fn default() -> Self {
        Self { events: f64::NEG_INFINITY, pointer: f64::NEG_INFINITY }
    }
}

impl Recording {
    pub fn send(&mut self, name: &str, seconds: f64, count: u64, payload: Payload) {
        self.drop_after(seconds);
        self.unchanged.events = self.unchanged.events.min(seconds);
        self.events.push(Sent { name: name.into(), seconds, count, payload });
    }

    pub fn point(&mut self, seconds: f64, place: Vec3) {
        self.drop_after(seconds);
        self.unchanged.pointer = self.unchanged.pointer.min(seconds);
        self.moves.pop_if(|last| last.seconds == seconds);
        let glide_seconds = self.moves.last().map_or(0.0, |last| (seconds - last.seconds).min(GLIDE_SECONDS));
        self.moves.push(Move { seconds, glide_seconds, from: self.pointer(seconds), to: place });
        if self.moves.len() > limits::POINTER_MOVES {
            self.moves.drain(..limits::POINTER_MOVES / 2);
        }
    }

    /// Moves a node to a pose between two times, in place of what it was to do from the first on. Its first pose is
    /// taken at once.
    pub fn place(&mut self, name: &str, seconds: [f64; 2], pose: Affine3A) {
        let from = self.placed(name, seconds[0]).unwrap_or(pose);
        let known = self.placements.entry(name.to_owned()).or_default();
        known.truncate(known.partition_point(|earlier| earlier.seconds[0] < seconds[0]));
        known.push(Placement { seconds, poses: [from, pose] });
        if known.len() > limits::POINTER_MOVES {
            known.drain(..limits::POINTER_MOVES / 2);
        }
        self.unchanged.pointer = self.unchanged.pointer.min(seconds[0]);
    }

    pub(super) fn placed_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.placements.keys().map(String::as_str)
    }

    /// The pose of a node at a time, if it had been placed by then.
    pub(super) fn placed(&self, name: &str, seconds: f64) -> Option<Affine3A> {
        let known = self.placements.get(name)?;
        known[..known.partition_point(|placement| placement.seconds[0] <= seconds)]
            .last()
            .map(|last| last.pose(seconds))
    }

    pub fn clear(&mut self) {
        self.drop_after(f64::NEG_INFINITY);
    }

    /// Forgets what was recorded after a time.
    pub fn drop_after(&mut self, seconds: f64) {
        let events = self.events.partition_point(|event| event.seconds <= seconds);
        if let Some(first) = self.events.drain(events..).next() {
            self.unchanged.events = self.unchanged.events.min(first.seconds);
        }
        let moves = self.moves.partition_point(|step| step.seconds <= seconds);
        if let Some(first) = self.moves.drain(moves..).next() {
            self.unchanged.pointer = self.unchanged.pointer.min(first.seconds);
        }
        for known in self.placements.values_mut() {
            let kept = known.partition_point(|placement| placement.seconds[0] <= seconds);
            if let Some(first) = known.drain(kept..).next() {
                self.unchanged.pointer = self.unchanged.pointer.min(first.seconds[0]);
            }
        }
    }

    /// The time of the last input.
    pub fn end_seconds(&self) -> Option<f64> {
        let (event, step) = (self.events.last(), self.moves.last());
        event.map(|event| event.seconds).into_iter().chain(step.map(|step| step.seconds)).reduce(f64::max)
    }

    /// The times of the sent events, in rising order.
    pub fn event_seconds(&self) -> impl Iterator<Item = f64> {
        self.events.iter().map(|event| event.seconds)
    }

    pub(super) fn events(&self) -> &[Sent] {
        &self.events
    }

    pub(super) fn pointer(&self, seconds: f64) -> Vec3 {
        match self.moves[..self.moves.partition_point(|step| step.seconds <= seconds)].last() {
            Some(step) if seconds < step.seconds + step.glide_seconds => {
                step.from.lerp(step.to, ((seconds - step.seconds) / step.glide_seconds) as f32)
            }
            Some(step) => step.to,
            None => Vec3::ZERO,
        }
    }
}
