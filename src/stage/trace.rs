//! A second player that runs through a particle's life, so that the window's own stays where it is.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use glam::Vec3;

use crate::gpu::ticket::{Arrival, Ticket};
use crate::player::{Player, Progress, Shot};

/// A time and a position.
type TimedPoint = (f64, Vec3);

const PATH_POINTS: u32 = 96;

pub struct Trace {
    player: Player,
    emitter: usize,
    id: u32,
    during: [f64; 2],
    size: [u32; 2],
    /// The points that have been submitted, and whether the next has been asked for.
    submitted: u32,
    has_asked: bool,
    arriving: VecDeque<Option<Ticket<Option<TimedPoint>>>>,
    /// As far as it has arrived.
    pub path: Vec<TimedPoint>,
}

impl Trace {
    pub fn new(player: Player, emitter: usize, id: u32, during: [f64; 2], size: [u32; 2]) -> Self {
        Self {
            player,
            emitter,
            id,
            during,
            size,
            submitted: 0,
            has_asked: false,
            arriving: VecDeque::new(),
            path: Vec::new(),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.submitted > PATH_POINTS && self.arriving.is_empty()
    }

    /// Goes on for up to some time, as far as it can without waiting for the device.
    pub fn work(&mut self, allowance: Duration) {
        let end = Instant::now() + allowance;
        while self.submitted <= PATH_POINTS {
            let seconds = epaint::emath::lerp(
                self.during[0]..=self.during[1],
                f64::from(self.submitted) / f64::from(PATH_POINTS),
            );
            if !std::mem::replace(&mut self.has_asked, true) {
                let particle = self.player.ask_particle(self.emitter, self.id);
                self.arriving
                    .push_back(Some(particle.map(move |found| found.map(|(sample, _)| (seconds, sample.position)))));
            }
            let left = end.saturating_duration_since(Instant::now());
            if self.player.slice_within(&Shot::new(seconds, self.size), None, left) != Progress::Done {
                break;
            }
            self.submitted += 1;
            self.has_asked = false;
            if left.is_zero() {
                break;
            }
        }
        self.player.collect();
        while let Some(next) = self.arriving.front_mut() {
            match Ticket::collect(next) {
                Arrival::Waiting => return,
                Arrival::Ready(point) => self.path.extend(point),
                Arrival::Dropped => {}
            }
            self.arriving.pop_front();
        }
    }
}
