//! The scene's clock, which the window plays, pauses and drags.

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub seconds: f64,
    pub playing: bool,
    pub speed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { seconds: 0.0, playing: true, speed: 1.0 }
    }
}

impl Clock {
    /// Lets real time pass. True if the clock went round its loop.
    pub fn tick(&mut self, real_seconds: f64, loop_seconds: Option<f64>) -> bool {
        if !self.playing {
            return false;
        }
        self.seek(self.seconds + real_seconds * self.speed);
        let ended = loop_seconds.filter(|end| self.seconds >= *end);
        ended.inspect(|end| self.seconds %= end).is_some()
    }

    pub fn seek(&mut self, seconds: f64) {
        self.seconds = seconds.clamp(0.0, limits::TIME);
    }

    /// Pauses, and goes to a later or an earlier whole step.
    pub fn step(&mut self, steps: i32, step_rate: f64) {
        let now = self.seconds * step_rate;
        let from = if steps > 0 { (now + 1e-6).floor() } else { (now - 1e-6).ceil() };
        self.playing = false;
        self.seek((from + f64::from(steps)) / step_rate);
    }
}
