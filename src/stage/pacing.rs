//! Keeps the window's picture up with its clock, a slice of work at a time.

use std::time::Duration;

use web_time::Instant;

use crate::player::{Player, Progress, Shot};

/// The processor time that one call spends on a replay or a closure.
const ALLOWANCE: Duration = Duration::from_millis(25);
/// Once simulations have taken this long over one frame, the clock waits for them.
const CLOCK_WAITS_AFTER: Duration = Duration::from_millis(40);
/// For this long a frame keeps its time though the clock moves, so that a slow simulation still gets pictures out.
/// After that it is a replay: it follows the clock, and the picture shows what is not simulated.
const REPLAY_AFTER: Duration = Duration::from_millis(300);

/// All that decides a picture.
#[derive(Clone, PartialEq)]
pub struct Wanted {
    pub shot: Shot,
    pub target: wgpu::Texture,
    pub revision: u64,
}

#[derive(Default)]
pub struct Pacing {
    /// The frame that is being worked on, and the last that was finished.
    working: Option<Wanted>,
    finished: Option<Wanted>,
    /// The fraction that simulations have done, and when they began.
    simulating: Option<(f32, Instant)>,
    /// The fraction of a frame that has been submitted, and when it began.
    drawing: Option<(f32, Instant)>,
    previewed: Option<Wanted>,
}

impl Pacing {
    /// Starts on a frame, or goes on with the one in hand. A frame that the target holds already is not drawn again.
    pub fn draw(&mut self, player: &mut Player, wanted: Wanted) {
        let mut next = wanted.clone();
        match (&self.working, self.simulating) {
            (Some(working), Some((_, began))) if began.elapsed() < REPLAY_AFTER => {
                next.shot.seconds = working.shot.seconds
            }
            (_, Some(_)) if self.previewed.as_ref() != Some(&wanted) => {
                if player.draw_preview(&wanted.shot, &wanted.target) {
                    self.previewed = Some(wanted);
                }
                self.finished = None;
            }
            _ => {}
        }
        if self.finished.as_ref() != Some(&next)
            || player.wants_statistics()
            || player.has_questions()
            || self.working.is_some()
        {
            self.working = Some(next);
        }
        self.work(player);
    }

    /// Does the next slice of the frame in hand, if the device is ready for it.
    pub fn work(&mut self, player: &mut Player) {
        let Some(working) = &self.working else { return player.collect() };
        let needs_picture = self.finished.as_ref() != Some(working) || player.wants_statistics();
        if needs_picture {
            self.finished = None;
        }
        let progress = player.slice_within(&working.shot, needs_picture.then_some(&working.target), ALLOWANCE);
        let since = |earlier: Option<(f32, Instant)>| earlier.map_or_else(Instant::now, |(_, began)| began);
        let simulating = self.simulating.take();
        let drawing = self.drawing.take();
        match progress {
            Progress::Simulating(done) => self.simulating = Some((done, since(simulating))),
            // A fall means that the next frame has begun.
            Progress::Drawing(done) => {
                self.drawing = Some((done, since(drawing.filter(|(before, _)| *before <= done))))
            }
            Progress::Done => {
                self.finished = self.working.take();
                self.previewed = None;
            }
        }
    }

    /// The new program's simulations get their own time before they count as a replay.
    pub fn program_changed(&mut self) {
        self.simulating = None;
        self.drawing = None;
    }

    pub fn is_working(&self) -> bool {
        self.working.is_some()
    }

    /// Whether the target holds the frame of this time.
    pub fn shows(&self, seconds: f64) -> bool {
        self.finished.as_ref().is_some_and(|finished| finished.shot.seconds == seconds)
    }

    pub fn is_simulating(&self) -> bool {
        self.simulating.is_some()
    }

    pub fn holds_clock(&self) -> bool {
        self.simulating.is_some_and(|(_, began)| began.elapsed() > CLOCK_WAITS_AFTER)
    }

    /// The fraction of a long replay that is done.
    pub fn replay(&self) -> Option<f32> {
        self.simulating.filter(|(_, began)| began.elapsed() > REPLAY_AFTER).map(|(done, _)| done)
    }

    /// The fraction that is done of a frame that has taken over a second.
    pub fn slow_frame(&self) -> Option<f32> {
        self.drawing.filter(|(_, began)| began.elapsed() > Duration::from_secs(1)).map(|(done, _)| done)
    }
}
