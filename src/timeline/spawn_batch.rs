//! Numbers the births of an emitter's streams in order of time, and hands them out as batches.

use std::ops::Range;
use std::sync::Arc;

use super::series::{Series, Stream};
use crate::effect::Payload;

/// Births with consecutive ids at evenly spaced times.
#[derive(Clone, Debug, PartialEq)]
pub struct SpawnBatch {
    pub first_id: u64,
    pub count: u64,
    pub first_seconds: f64,
    /// 0 for a burst.
    pub interval_seconds: f64,
    pub payload: Option<Arc<Payload>>,
    /// Moments of the same even series before this batch: `first_seconds - skipped * interval_seconds` is steady
    /// from frame to frame. It may exceed `first_id`, since births that `enable` skips take no id.
    pub skipped: u64,
}

impl SpawnBatch {
    pub(super) fn ids(&self) -> Range<u64> {
        self.first_id..self.first_id.saturating_add(self.count)
    }

    /// The time of its birth number `index`, from 0.
    pub fn seconds(&self, index: u64) -> f64 {
        self.first_seconds + index as f64 * self.interval_seconds
    }

    pub(super) fn part(&self, ids: Range<u64>) -> Self {
        let before = ids.start - self.first_id;
        Self {
            first_id: ids.start,
            count: ids.end - ids.start,
            first_seconds: self.seconds(before),
            skipped: self.skipped + if self.interval_seconds > 0.0 { before } else { 0 },
            ..self.clone()
        }
    }
}

/// The id of the first birth at or after a time.
pub(super) fn id_from(streams: &[Stream], seconds: f64) -> u64 {
    streams.iter().map(|stream| stream.count_before(seconds)).fold(0, u64::saturating_add)
}

/// The next tick of one stream.
struct Cursor<'a> {
    stream: &'a Stream,
    index: usize,
    series: &'a Series,
    tick: u64,
}

impl<'a> Cursor<'a> {
    fn new(stream: &'a Stream, index: usize, from: f64) -> Option<Self> {
        stream.series(index).map(|series| Self { stream, index, series, tick: series.first_from(from) })
    }

    fn time(&self) -> f64 {
        self.series.time(self.tick)
    }
}

/// The births with `from <= time < to`, exactly. Of two at one time, that of the earlier stream comes first.
pub(super) fn batches(streams: &[Stream], window: Range<f64>) -> impl Iterator<Item = SpawnBatch> {
    let mut next_id = id_from(streams, window.start);
    let start = |stream| Cursor::new(stream, Stream::index_from(stream, window.start), window.start);
    let mut cursors: Vec<_> = streams.iter().filter_map(start).collect();
    let all = std::iter::from_fn(move || {
        cursors.retain(|cursor| cursor.time() < window.end);
        let first = (0..cursors.len()).min_by(|&a, &b| cursors[a].time().total_cmp(&cursors[b].time()))?;
        let others = cursors.iter().enumerate().filter(|(index, _)| *index != first);
        let turn_ends = others.map(|(_, other)| other.time()).fold(window.end, f64::min);
        let Cursor { stream, index, series, tick } = cursors[first];
        let steady = series.group == 1;
        let end = if steady { series.first_from(turn_ends).max(tick + 1) } else { tick + 1 };
        let batch = SpawnBatch {
            first_id: next_id,
            count: (end - tick) * series.group,
            first_seconds: series.time(tick),
            interval_seconds: if steady { series.interval } else { 0.0 },
            payload: series.payload.clone(),
            skipped: if steady { tick } else { 0 },
        };
        next_id = batch.ids().end;
        if end < series.ticks.end {
            cursors[first].tick = end;
        } else if let Some(next) = Cursor::new(stream, index + 1, f64::NEG_INFINITY) {
            cursors[first] = next;
        } else {
            cursors.remove(first);
        }
        Some(batch)
    });
    all.filter(|batch| batch.count > 0)
}
