//! Tells how long a command will take, from the time that earlier slices took.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::command::Entry;

/// Seconds an operation on the slowest device in use. Work that has not been measured is taken to be this slow.
const UNMEASURED_RATE: f64 = 2.5e-10;
/// A measured rate is trusted for up to this many times the work that it was measured on.
const GROWTH: f64 = 8.0;
/// A slower rate than this is another program's load on the device, which smaller pieces would not help.
const SLOWEST_RATE: f64 = 64.0 * UNMEASURED_RATE;

/// Commands that are taken to cost the same for each operation: those of one pass for one emitter.
type Site = (u64, Option<usize>);

struct Rate {
    seconds_each: f64,
    most_work: f64,
    /// Whether a changed number may change it many times over.
    varies: bool,
    is_in_use: bool,
}

#[derive(Default)]
pub struct Costs(HashMap<Site, Rate>);

#[derive(Clone, Default)]
pub struct SharedCosts(Arc<Mutex<Costs>>);

impl SharedCosts {
    pub fn lock(&self) -> MutexGuard<'_, Costs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One command of a slice that is being measured.
pub struct Part {
    site: Site,
    varies: bool,
    work: f64,
    pub seconds: f64,
}

fn site(entry: &Entry) -> Site {
    entry.command.call().map_or((0, None), |call| (call.key.pass.id, entry.owner))
}

impl Costs {
    pub fn estimate(&self, entry: &Entry) -> f64 {
        self.seconds_for(site(entry), entry.command.work())
    }

    pub fn part(&self, entry: &Entry) -> Part {
        let varies = entry.command.call().is_some_and(|call| call.key.pass.varies);
        Part { site: site(entry), varies, work: entry.command.work(), seconds: self.estimate(entry) }
    }

    fn seconds_for(&self, site: Site, work: f64) -> f64 {
        let Some(rate) = self.0.get(&site) else { return work * UNMEASURED_RATE };
        let trusted = work.min(GROWTH * rate.most_work);
        trusted * rate.seconds_each + (work - trusted) * rate.seconds_each.max(UNMEASURED_RATE)
    }

    /// The work of a command's kind that fits into some time.
    pub fn work_within(&self, entry: &Entry, seconds: f64) -> f64 {
        let Some(rate) = self.0.get(&site(entry)) else { return seconds / UNMEASURED_RATE };
        let trusted = (seconds / rate.seconds_each).min(GROWTH * rate.most_work);
        trusted + (seconds - trusted * rate.seconds_each) / rate.seconds_each.max(UNMEASURED_RATE)
    }

    /// Takes in that some commands took so many times as long as expected. Which of them did shows in later slices.
    fn correct(&mut self, parts: &[Part], factor: f64) {
        let mut sums: HashMap<Site, (f64, f64)> = HashMap::new();
        for part in parts.iter().filter(|part| part.work > 0.0) {
            let (seconds, work) = sums.entry(part.site).or_default();
            *seconds += part.seconds * factor;
            *work += part.work;
            let most_work = self.0.get(&part.site).map_or(0.0, |rate| rate.most_work).max(part.work);
            let seconds_each = (*seconds / *work).clamp(f64::MIN_POSITIVE, SLOWEST_RATE);
            self.0.insert(part.site, Rate { seconds_each, most_work, varies: part.varies, is_in_use: true });
        }
    }

    pub fn program_changed(&mut self) {
        self.0.retain(|_, rate| std::mem::take(&mut rate.is_in_use) && !rate.varies);
    }
}

/// A submitted slice.
pub struct Slice {
    pub submitted_at: Duration,
    pub is_done: Arc<AtomicBool>,
    pub costs: SharedCosts,
    pub parts: Vec<Part>,
    /// Whether its time may hold the driver's compiling.
    pub has_new_pipeline: bool,
}

impl Slice {
    /// Takes in a measurement that may be far too short, since both its ends may have been told of together.
    pub fn took(&self, time: Duration) {
        let expected: f64 = self.parts.iter().map(|part| part.seconds).sum();
        let most = if self.has_new_pipeline { 1.0 } else { f64::MAX };
        if expected > 0.0 {
            self.costs.lock().correct(&self.parts, (time.as_secs_f64() / expected).clamp(1.0 / GROWTH, most));
        }
    }
}

/// The slices that a device has not finished, of all its players, in the order in which it runs them.
#[derive(Default)]
pub struct InFlight(Mutex<Flights>);

#[derive(Default)]
struct Flights {
    slices: VecDeque<Slice>,
    last_done: Duration,
    last_poll: Duration,
}

impl InFlight {
    fn flights(&self) -> MutexGuard<'_, Flights> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add(&self, slice: Slice) {
        self.flights().slices.push_back(slice);
    }

    /// Measures the slices that a poll has found done. Unless it waited for them, they ended at some time since the
    /// poll before, and an estimate that lies within that span is left as it is.
    pub fn retire(&self, now: Duration, has_waited: bool) {
        let mut flights = self.flights();
        let last_poll = std::mem::replace(&mut flights.last_poll, now);
        let count = flights.slices.iter().take_while(|slice| slice.is_done.load(Ordering::Acquire)).count();
        let done: Vec<Slice> = flights.slices.drain(..count).collect();
        let Some(first) = done.first() else { return };
        let start = first.submitted_at.max(std::mem::replace(&mut flights.last_done, now));
        drop(flights);

        let expected: f64 = done.iter().flat_map(|slice| &slice.parts).map(|part| part.seconds).sum();
        let at_most = now.saturating_sub(start).as_secs_f64();
        let at_least = match has_waited {
            _ if done.iter().any(|slice| slice.has_new_pipeline) => 0.0,
            true => at_most,
            false => last_poll.saturating_sub(start).as_secs_f64().min(at_most),
        };
        if expected > 0.0 {
            let factor = expected.clamp(at_least, at_most) / expected;
            done.iter().for_each(|slice| slice.costs.lock().correct(&slice.parts, factor));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: Site = (7, None);

    /// The costs after a slice of a billion operations, submitted at time 0, was still busy at one time and done at another.
    fn measured(busy_ms: u64, done_ms: u64, has_new_pipeline: bool) -> SharedCosts {
        let (costs, in_flight, is_done) =
            (SharedCosts::default(), InFlight::default(), Arc::new(AtomicBool::new(false)));
        let parts = vec![Part { site: SITE, varies: false, work: 1e9, seconds: 1e9 * UNMEASURED_RATE }];
        let submitted_at = Duration::ZERO;
        in_flight.add(Slice { submitted_at, is_done: is_done.clone(), costs: costs.clone(), parts, has_new_pipeline });
        in_flight.retire(Duration::from_millis(busy_ms), false);
        is_done.store(true, Ordering::Release);
        in_flight.retire(Duration::from_millis(done_ms), false);
        costs
    }

    #[test]
    fn an_estimate_moves_only_as_far_as_the_evidence_goes() {
        let cases =
            [(9, 10, false, 0.010), (900, 901, false, 0.900), (0, 5_000, false, 0.250), (900, 901, true, 0.250)];
        for (busy_ms, done_ms, has_new_pipeline, seconds) in cases {
            let estimate = measured(busy_ms, done_ms, has_new_pipeline).lock().seconds_for(SITE, 1e9);
            assert!((estimate - seconds).abs() < 1e-9, "{busy_ms} to {done_ms} ms gives {estimate}");
        }
    }

    #[test]
    fn a_quick_measurement_is_not_trusted_for_far_more_work() {
        let estimate = measured(0, 1, false).lock().seconds_for(SITE, 1e12);
        assert!((estimate - (0.008 + 992e9 * UNMEASURED_RATE)).abs() < 1e-6, "{estimate}");
    }
}
