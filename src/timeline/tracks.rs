//! Calls a script's closures of time, and keeps their failures and the samples that spawning needs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec4;

use super::budget::Budget;
use super::sent::Sent;
use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, Prop, Props, Value};

/// The same track gives the same samples while its property and the step rate stay.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SampleKey(u64, Prop, u64);

impl SampleKey {
    pub fn new(effect: &Effect, props: &Props, prop: Prop) -> Option<Self> {
        let Value::Track(track) = props.get(prop)? else { return None };
        Some(Self(track.fingerprint(), prop, effect.scene.number(Prop::SceneStepRate).to_bits()))
    }
}

#[derive(Default)]
pub(super) struct Tracks {
    /// A value for each step from time 0 on.
    samples: HashMap<SampleKey, Vec<f64>>,
    /// The samples among which a default stands in for a fault.
    flawed: HashSet<SampleKey>,
    /// Addresses of the tracks that have a problem listed, which is their first.
    reported: HashSet<usize>,
    /// Addresses of the tracks that ran out of time. Calling one for each step would hold the picture up for minutes.
    timed_out: HashSet<usize>,
    pub problems: Vec<Diagnostic>,
}

impl Tracks {
    /// Keeps only the samples that the next effect can use.
    pub fn swap(&mut self, effect: &Effect) {
        let spawning = |props| [Prop::SpawnRate, Prop::Enable].map(|prop| SampleKey::new(effect, props, prop));
        let wanted: HashSet<_> =
            effect.emitters.iter().flat_map(|emitter| spawning(&emitter.props)).flatten().collect();
        self.samples.retain(|key, _| wanted.contains(key) && !self.flawed.contains(key) && !effect.tracks_hear_events);
        self.flawed.clear();
        self.reported.clear();
        self.timed_out.clear();
        self.problems.clear();
    }

    pub fn bytes(&self) -> usize {
        self.samples.values().map(|samples| size_of_val(samples.as_slice())).sum()
    }

    /// Drops the samples that an event at this time may have changed.
    pub fn forget_from(&mut self, seconds: f64) {
        for (SampleKey(.., step_rate), samples) in &mut self.samples {
            samples.truncate((seconds * f64::from_bits(*step_rate) - 1.0) as usize);
        }
    }

    pub fn at(&mut self, props: &Props, prop: Prop, seconds: f64, sent: Sent) -> DVec4 {
        self.try_at(props, prop, seconds, sent).unwrap_or_else(|| prop.row().default_components())
    }

    fn try_at(&mut self, props: &Props, prop: Prop, seconds: f64, sent: Sent) -> Option<DVec4> {
        let Some(Value::Track(track)) = props.get(prop) else { return Some(props.components(prop)) };
        let address = Arc::as_ptr(track).addr();
        if self.timed_out.contains(&address) {
            return None;
        }
        let failure = |problem: Diagnostic| {
            if problem.is_timeout() {
                self.timed_out.insert(address);
            }
            if self.reported.insert(address) && !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        };
        track.at(seconds, &|name| sent.checked_since(name, seconds)).map_err(failure).ok()
    }

    /// The value that holds through a step. A rate is taken in the middle, where the sum of a ramp is exact.
    pub fn sample(&mut self, key: SampleKey, props: &Props, step: u64, sent: Sent, budget: &mut Budget) -> f64 {
        let SampleKey(_, prop, step_rate) = key;
        let into_step = if prop == Prop::SpawnRate { 0.5 } else { 0.0 };
        loop {
            let samples = self.samples.entry(key).or_default();
            if let Some(sample) = samples.get(step as usize) {
                return *sample;
            }
            let seconds = (samples.len() as f64 + into_step) / f64::from_bits(step_rate);
            let value = self.try_at(props, prop, seconds, sent).unwrap_or_else(|| {
                self.flawed.insert(key);
                prop.row().default_components()
            });
            self.samples.entry(key).or_default().push(value.x);
            budget.spend(size_of::<f64>());
        }
    }
}
