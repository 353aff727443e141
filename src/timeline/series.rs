//! Evenly spaced moments, and lists of them. Events and births are both kept this way, so that a steady
//! stream costs the same however long it has run.

use std::ops::Range;
use std::sync::Arc;

use super::Sending;
use crate::effect::Payload;

/// How far apart two times may lie and still be one moment, as `3 / 30` and `6 / 60` are.
pub(super) fn slack(seconds: f64) -> f64 {
    if seconds.is_finite() { 1e-10 + seconds.abs() * 4e-15 } else { 0.0 }
}

/// At each of its ticks, `group` things happen at once.
#[derive(Clone, Debug)]
pub(super) struct Series {
    /// The time of tick 0.
    pub origin: f64,
    pub interval: f64,
    pub ticks: Range<u64>,
    pub group: u64,
    pub payload: Option<Arc<Payload>>,
}

impl Series {
    /// One tick at `origin`, and with `every` more without end.
    pub fn new(origin: f64, every: Option<f64>, group: u64, payload: Option<Arc<Payload>>) -> Self {
        match every.filter(|every| every.is_finite()) {
            Some(every) => Self { origin, interval: every.max(1e-9), ticks: 0..1 << 62, group, payload },
            None => Self { origin, interval: 0.0, ticks: 0..1, group, payload },
        }
    }

    pub fn time(&self, tick: u64) -> f64 {
        self.origin + tick as f64 * self.interval
    }

    /// The first tick at or after a time. It agrees with [`Self::time`] to the bit, which keeps ids in order.
    pub fn first_from(&self, seconds: f64) -> u64 {
        let Range { start, end } = self.ticks;
        let mut tick = (((seconds - self.origin) / self.interval).ceil() as u64).clamp(start, end);
        while tick > start && self.time(tick - 1) >= seconds {
            tick -= 1;
        }
        while tick < end && self.time(tick) < seconds {
            tick += 1;
        }
        tick
    }

    /// The ticks with `from <= time < to`, rounding errors aside.
    pub fn within(&self, window: &Range<f64>) -> Self {
        let [start, end] = [window.start, window.end].map(|edge| self.first_from(edge - slack(edge)));
        Self { ticks: start..end.max(start), ..self.clone() }
    }

    fn count_to(&self, tick: u64) -> u64 {
        (tick - self.ticks.start).saturating_mul(self.group)
    }

    fn goes_on_as(&self, next: &Self) -> bool {
        self.ticks.end == next.ticks.start
            && (self.origin, self.interval, self.group) == (next.origin, next.interval, next.group)
            && self.payload.as_ref().map(Arc::as_ptr) == next.payload.as_ref().map(Arc::as_ptr)
    }
}

/// Series that follow one another in time, each with the count of all that came before it.
#[derive(Clone, Debug, Default)]
pub(super) struct Stream(Vec<(u64, Series)>);

impl Stream {
    /// Adds a later series, and gives the bytes that it took.
    pub fn push(&mut self, series: Series) -> usize {
        match self.0.last_mut() {
            _ if series.ticks.is_empty() => 0,
            Some((_, last)) if last.goes_on_as(&series) => {
                last.ticks.end = series.ticks.end;
                0
            }
            _ => {
                self.0.push((self.count_before(f64::INFINITY), series));
                size_of::<(u64, Series)>()
            }
        }
    }

    pub fn series(&self, index: usize) -> Option<&Series> {
        self.0.get(index).map(|(_, series)| series)
    }

    /// The index of the first series with a tick at or after a time.
    pub fn index_from(&self, seconds: f64) -> usize {
        let earlier = |(_, series): &(u64, Series)| series.time(series.ticks.end - 1) < seconds;
        // Play asks about the end far more often than about anything else.
        if self.0.last().is_none_or(earlier) { self.0.len() } else { self.0.partition_point(earlier) }
    }

    pub fn count_before(&self, seconds: f64) -> u64 {
        let holder = self.0.get(self.index_from(seconds)).or(self.0.last());
        holder.map_or(0, |(before, series)| before.saturating_add(series.count_to(series.first_from(seconds))))
    }

    /// Its ticks up to a time, the latest first.
    pub fn back_from(&self, seconds: f64) -> impl Iterator<Item = Sending> {
        let end = super::past(seconds);
        self.0.iter().take(self.index_from(end) + 1).rev().filter_map(move |(_, series)| {
            let [first, last] =
                [series.ticks.start, series.first_from(end).checked_sub(1)?].map(|tick| series.time(tick));
            (first < end).then_some(Sending { last, interval: series.interval, length: last - first })
        })
    }

    pub fn within(&self, window: Range<f64>) -> impl Iterator<Item = Series> {
        let later = &self.0[self.index_from(window.start - slack(window.start))..];
        later.iter().map(move |(_, series)| series.within(&window)).take_while(|series| !series.ticks.is_empty())
    }
}

impl FromIterator<Series> for Stream {
    fn from_iter<I: IntoIterator<Item = Series>>(all: I) -> Self {
        let mut stream = Self::default();
        for series in all {
            stream.push(series);
        }
        stream
    }
}
