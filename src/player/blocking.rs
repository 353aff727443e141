//! The calls that wait for the device: for the command line, tests, and programs with no frames to keep up.
//!
//! Their work is cut into the same slices as a window's. If the device is lost they give what they have, and
//! [`Gpu::is_lost`](super::Gpu::is_lost) tells.

use std::sync::atomic::Ordering;

use glam::Vec3;
use image::RgbaImage;

use super::{Player, Progress, RibbonMesh, Sample, Shot};
use crate::gpu::commands::Pace;
use crate::gpu::simulate::Advance;
use crate::gpu::ticket::{Arrival, Ticket};

/// Particles in a single picture.
const WORTH_COMPILING_FOR: u64 = 200_000;

impl Player {
    fn should_stop(&self) -> bool {
        self.cancel.load(Ordering::Relaxed) || self.gpu().is_lost()
    }

    /// Works until the frame, or the answers alone, have been submitted. `between_slices` is called meanwhile.
    fn finish(&mut self, shot: &Shot, target: Option<&wgpu::Texture>, between_slices: &mut dyn FnMut()) {
        self.set_pace(Pace::BLOCKING);
        let cancel = self.cancel.clone();
        let how = Advance {
            should_pause: &|| cancel.load(Ordering::Relaxed),
            keeps_checkpoints: false,
            keeps_snapshots: false,
        };
        while !self.should_stop() {
            match self.slice(shot, target, &how) {
                (Progress::Done, _) => return,
                // The next slice is recorded while the device works on this one.
                (_, true) => {}
                (_, false) => self.gpu().wait(),
            }
            between_slices();
        }
    }

    /// Waits for a ticket whose question has been asked.
    pub(crate) fn answer<T: Send + 'static>(&mut self, shot: &Shot, ticket: Ticket<T>) -> Option<T> {
        let mut ticket = Some(ticket);
        let mut answer = None;
        // A long answer is taken in piece by piece, so that its read-backs do not pile up.
        self.finish(shot, None, &mut || {
            if let Arrival::Ready(value) = Ticket::collect(&mut ticket) {
                answer = Some(value);
            }
        });
        answer.or_else(|| self.wait_for(ticket))
    }

    /// Waits for a ticket whose work has been submitted. One wait for the device may not be enough: if another thread
    /// uses the device too, that thread may be the one that delivers the read-back.
    fn wait_for<T: Send + 'static>(&mut self, mut ticket: Option<Ticket<T>>) -> Option<T> {
        loop {
            self.settle();
            match Ticket::collect(&mut ticket) {
                Arrival::Ready(value) => return Some(value),
                Arrival::Waiting if !self.should_stop() => std::thread::yield_now(),
                Arrival::Waiting | Arrival::Dropped => return None,
            }
        }
    }

    /// Submits a frame, and waits for all but the last slice of it. The target is `Rgba8Unorm` or `Bgra8Unorm`, of the
    /// shot's size.
    pub fn draw(&mut self, shot: &Shot, target: &wgpu::Texture) {
        self.finish(shot, Some(target), &mut || {});
    }

    /// Waits for the device, and so for statistics that are on their way.
    pub fn settle(&mut self) {
        while !self.should_stop() {
            self.gpu().wait();
            self.collect();
            if !self.awaits_statistics() || !self.drawing.is_empty() {
                return;
            }
            std::thread::yield_now();
        }
    }

    /// Draws a shot and reads it back, with straight alpha. The counts and the problems are then those of this shot.
    pub fn picture(&mut self, shot: &Shot) -> RgbaImage {
        let target = self.target(shot.size);
        if self.awaits_statistics() {
            self.settle();
        }
        self.statistics.wanted.living = true;
        self.draw(&Shot { hdr: true, ..shot.clone() }, &target);
        self.read(&target)
    }

    /// A picture for a player that draws only one. A fast path would then cost more to compile than it saves, unless
    /// there are very many particles.
    pub fn still(&mut self, shot: &Shot) -> RgbaImage {
        let emitters = self.program.effect.emitters.iter().enumerate();
        let born = emitters
            .map(|(index, emitter)| self.timeline.count(index, shot.seconds - emitter.span_seconds(), shot.seconds));
        let fast_paths = shot.fast_paths && born.fold(0, u64::saturating_add) > WORTH_COMPILING_FOR;
        self.picture(&Shot { fast_paths, ..shot.clone() })
    }

    /// Reads back a texture from [`Self::target`].
    pub fn read(&mut self, target: &wgpu::Texture) -> RgbaImage {
        self.set_pace(Pace::BLOCKING);
        let ticket = Some(self.read_later(target));
        let cancel = self.cancel.clone();
        self.drawing.flush(&|| cancel.load(Ordering::Relaxed));
        self.wait_for(ticket).unwrap_or_else(|| RgbaImage::new(target.width(), target.height()))
    }

    fn in_birth_order(&mut self, shot: &Shot, ticket: Ticket<Vec<Sample>>) -> Vec<Sample> {
        let mut samples = self.answer(shot, ticket).unwrap_or_default();
        samples.sort_by_key(|sample| sample.birth_number);
        samples
    }

    /// An emitter's living particles in birth order, as its first output shows them.
    pub fn particles(&mut self, emitter: usize, shot: &Shot) -> Vec<Sample> {
        let ticket = self.ask_particles(emitter);
        self.in_birth_order(shot, ticket)
    }

    /// The points of every output's trails in birth order, each trail from its head.
    pub fn trail_points(&mut self, emitter: usize, shot: &Shot) -> Vec<Sample> {
        let ticket = self.ask_trail_points(emitter);
        self.in_birth_order(shot, ticket)
    }

    /// One particle, if it is alive.
    pub fn particle(&mut self, emitter: usize, id: u32, shot: &Shot) -> Option<Sample> {
        let ticket = self.ask_particle(emitter, id);
        self.answer(shot, ticket)?.map(|(sample, _)| sample)
    }

    /// A particle's position, velocity and acceleration at birth, in its emitter's frame.
    pub fn launch(&mut self, emitter: usize, id: u32, shot: &Shot) -> Option<[Vec3; 3]> {
        let ticket = self.ask_particle(emitter, id);
        self.answer(shot, ticket)?.map(|(_, launch)| [launch.position, launch.velocity, launch.acceleration])
    }

    /// Each of an emitter's forces on one particle, in newtons.
    pub fn forces(&mut self, emitter: usize, id: u32, shot: &Shot) -> Vec<Vec3> {
        let ticket = self.ask_forces(emitter, id);
        self.answer(shot, ticket).unwrap_or_default()
    }

    /// Size and colour at even values of `p`, for the emitter's oldest particle. A size is not clamped, and may be NaN.
    pub fn profile(&mut self, emitter: usize, output: usize, shot: &Shot, points: u32) -> Vec<Sample> {
        let ticket = self.ask_profile(emitter, output, points);
        self.answer(shot, ticket).unwrap_or_default()
    }

    /// The ribbons of an output, as the shot's camera sees them.
    pub fn ribbons(&mut self, emitter: usize, output: usize, shot: &Shot) -> Vec<RibbonMesh> {
        let ticket = self.ask_ribbons(emitter, output, shot);
        self.answer(shot, ticket).unwrap_or_default()
    }

    /// Brings the simulations to a time.
    pub(crate) fn simulate(&mut self, seconds: f64) {
        self.finish(&Shot::new(seconds, [1, 1]), None, &mut || {});
    }
}
