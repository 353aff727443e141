//! Input from outside the script, kept by its time so that a seek replays it.

use glam::Vec3;

use crate::effect::Payload;
use crate::limits;

/// The longest that the `mouse` node takes to reach the pointer.
const GLIDE_SECONDS: f64 = 0.05;

/// Sent events and pointer moves. Recording at a time before the end drops the later part.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    events: Vec<Sent>,
    moves: Vec<Move>,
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

/// The times before which nothing has changed. By default all has, so that a recording may be replaced whole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unchanged {
    pub events: f64,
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
