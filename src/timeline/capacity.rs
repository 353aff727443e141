//! Decides which births of a formula emitter find a free slot.

use std::collections::VecDeque;
use std::ops::Range;

use super::budget::Budget;
use super::series::{Stream, slack};
use super::spawn_batch::{SpawnBatch, batches};
use crate::effect::{Effect, Emitter, Prop, Role, SimulationTarget};
use crate::limits;

/// Slots that come free at evenly spaced times.
struct Slots {
    count: u64,
    from: f64,
    interval: f64,
}

pub(super) struct Capacity {
    slots: u64,
    /// How long a birth holds its slot, less a rounding error.
    hold_seconds: f64,
    /// Where the births are one even series, the first `slots` of every this many are taken, and nothing is listed.
    cycle: Option<u64>,
    /// Every slot, by the time at which it is free.
    queue: VecDeque<Slots>,
    /// Ids that found a slot, each range with the count of those before it.
    taken: Vec<(u64, Range<u64>)>,
    decided_to: f64,
    decided_batches: u64,
}

impl Capacity {
    /// `None` where no birth is ever dropped here.
    pub fn new(effect: &Effect, emitter: &Emitter) -> Option<Self> {
        let span = emitter.span_seconds();
        let slots = if emitter.props.has(Prop::Capacity) {
            emitter.props.number(Prop::Capacity) as u64
        } else if span.is_infinite() {
            limits::ENDLESS_CAPACITY.max(emitter.burst.as_ref().map_or(0, |burst| burst.count))
        } else {
            return None;
        };
        (emitter.role == Role::Emitter && effect.simulation_target(emitter).0 == SimulationTarget::Formula).then(|| {
            Self {
                slots,
                hold_seconds: span * (1.0 - 1e-7),
                cycle: None,
                queue: [Slots { count: slots, from: f64::MIN, interval: 0.0 }].into(),
                taken: Vec::new(),
                decided_to: f64::NEG_INFINITY,
                decided_batches: 0,
            }
        })
    }

    /// Decides on all births before a time. False if that is past the limits.
    pub fn decide(&mut self, streams: &[Stream], to: f64, budget: &mut Budget) -> bool {
        let mut all = streams.iter().flat_map(|stream| [stream.series(0), stream.series(1)]).flatten();
        self.cycle = match (all.next(), all.next()) {
            (Some(only), None) if self.hold_seconds.is_finite() => {
                Some(((self.hold_seconds / only.interval).ceil() as u64).max(1).saturating_mul(only.group).max(1))
            }
            (Some(_), Some(_)) if self.hold_seconds.is_finite() => None,
            _ => Some(u64::MAX),
        };
        if self.cycle.is_some() || to <= self.decided_to {
            return true;
        }
        let window = std::mem::replace(&mut self.decided_to, to)..to;
        batches(streams, window).all(|batch| self.admit(batch, budget))
    }

    fn admit(&mut self, mut batch: SpawnBatch, budget: &mut Budget) -> bool {
        while let Some(free) = self.queue.front_mut().filter(|_| batch.count > 0) {
            self.decided_batches += 1;
            if self.decided_batches > limits::TIMELINE_STEPS || budget.is_spent() {
                return false;
            }
            let ids = batch.ids();
            let spare = batch.first_seconds + slack(batch.first_seconds) - free.from;
            if spare < 0.0 {
                let dropped = ((-spare / batch.interval_seconds).ceil() as u64).clamp(1, batch.count);
                batch = batch.part(ids.start + dropped..ids.end);
                continue;
            }
            // Births that come faster than slots do use up the time that they are ahead.
            let gain = free.interval - batch.interval_seconds;
            let in_time = if gain > 0.0 { ((spare / gain) as u64).saturating_add(1) } else { u64::MAX };
            let count = in_time.min(free.count).min(batch.count);
            free.count -= count;
            free.from += count as f64 * free.interval;
            if free.count == 0 {
                self.queue.pop_front();
            }
            let from = batch.first_seconds + self.hold_seconds;
            self.queue.push_back(Slots { count, from, interval: batch.interval_seconds });
            match self.taken.last_mut() {
                Some((_, last)) if last.end == ids.start => last.end += count,
                _ => {
                    self.taken.push((self.taken_below(ids.start), ids.start..ids.start + count));
                    budget.spend(size_of::<(u64, Range<u64>)>());
                }
            }
            batch = batch.part(ids.start + count..ids.end);
        }
        true
    }

    /// How many births of a lower id found a slot.
    pub fn taken_below(&self, id: u64) -> u64 {
        if let Some(cycle) = self.cycle {
            return id / cycle * self.slots.min(cycle) + (id % cycle).min(self.slots);
        }
        let begun = &self.taken[..self.taken.partition_point(|(_, ids)| ids.start < id)];
        begun.last().map_or(0, |(before, ids)| before + ids.end.min(id) - ids.start)
    }

    /// The first run of ids, from `id` on, that found slots.
    pub fn taken_from(&self, id: u64) -> Option<Range<u64>> {
        match self.cycle {
            Some(cycle) if cycle <= self.slots => Some(id..u64::MAX),
            Some(u64::MAX) if id >= self.slots => None,
            Some(cycle) => {
                let round = id / cycle + u64::from(id % cycle >= self.slots);
                let start = round.checked_mul(cycle)?;
                Some(start.max(id)..start.saturating_add(self.slots))
            }
            None => {
                let (_, ids) = self.taken.get(self.taken.partition_point(|(_, ids)| ids.end <= id))?;
                Some(ids.start.max(id)..ids.end)
            }
        }
    }
}
