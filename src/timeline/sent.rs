//! When each event was sent, for `since`.

use std::collections::HashMap;
use std::ops::Range;

use super::series::Stream;
use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, NEVER_SENT};

/// The streams of each event.
pub(super) type Names = HashMap<String, Vec<usize>>;

/// Evenly spaced times at which an event was sent.
#[derive(Clone, Copy, Debug)]
pub struct Sending {
    pub last: f64,
    pub interval: f64,
    /// From the first to the last.
    pub length: f64,
}

/// The events, as far as they are laid out.
#[derive(Clone, Copy)]
pub(super) struct Sent<'a> {
    pub effect: &'a Effect,
    pub names: &'a Names,
    /// All streams, in pieces, since a spawner that is at work holds its own.
    pub streams: [&'a [Stream]; 3],
}

impl<'a> Sent<'a> {
    fn streams_of(self, name: &str) -> impl Iterator<Item = &'a Stream> {
        let all = move || self.streams.into_iter().flatten();
        self.names.get(name).into_iter().flatten().filter_map(move |index| all().nth(*index))
    }

    pub fn since(self, name: &str, seconds: f64) -> f64 {
        let latest = self.streams_of(name).filter_map(|stream| stream.back_from(seconds).next());
        latest.map(|sending| (seconds - sending.last).max(0.0)).reduce(f64::min).unwrap_or(NEVER_SENT)
    }

    /// The same, unless particles raise the event.
    pub fn checked_since(self, name: &str, seconds: f64) -> Result<f64, Diagnostic> {
        let unknown = self.names.get(name).is_none().then(|| self.effect.check_since(name)).flatten();
        unknown.filter(Diagnostic::is_error).map_or_else(|| Ok(self.since(name, seconds)), Err)
    }

    /// The latest `most` of all that `since` needs for any time of a window, the latest first.
    pub fn sendings(self, name: &str, window: Range<f64>, most: usize) -> Vec<Sending> {
        let mut all = Vec::new();
        for stream in self.streams_of(name) {
            let mut is_covered = false;
            let is_needed =
                |sending: &Sending| !std::mem::replace(&mut is_covered, sending.last - sending.length < window.start);
            all.extend(stream.back_from(window.end).take_while(is_needed).take(most));
        }
        all.sort_by(|a, b| b.last.total_cmp(&a.last));
        all.truncate(most);
        all
    }
}
