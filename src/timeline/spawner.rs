//! The clock of one emitter or spawner: turns its start and stop events, rate, bursts and `spawn_on` into births.

use std::ops::Range;
use std::sync::Arc;

use super::budget::Budget;
use super::sent::Sent;
use super::series::{Series, Stream};
use super::tracks::{SampleKey, Tracks};
use crate::effect::{Effect, Emitter, Payload, Prop, SpawnType, whole_above};
use crate::limits;

/// Of an emitter's own streams, the one that holds its rate's births. Bursts come before it.
const RATE: usize = 1;
/// A lower rate is none.
const LEAST_RATE: f64 = 1e-12;

pub(super) enum Signal {
    Start(Option<Arc<Payload>>),
    Stop,
}

/// What a spawner works on while it moves forward.
pub(super) struct Work<'a> {
    pub emitter: &'a Emitter,
    /// The streams of the events that it spawns on.
    pub heard: Vec<&'a Stream>,
    pub births: &'a mut [Stream],
    /// It lacks the births.
    pub sent: Sent<'a>,
    pub tracks: &'a mut Tracks,
    pub budget: &'a mut Budget,
}

/// The time from a start to the next start or stop.
struct Run {
    /// The end of its `duration`.
    end: f64,
    /// Births before this time have been made.
    made_to: f64,
    burst: Option<Series>,
    flow: Option<Series>,
    rate: f64,
    /// While the rate is 0, the fraction of an interval that the next birth still has to wait.
    wait: f64,
    payload: Option<Arc<Payload>>,
}

pub(super) struct Spawner {
    rate_track: Option<SampleKey>,
    enable_track: Option<SampleKey>,
    step_rate: f64,
    /// The step in which `now` lies, counted only if there is a track.
    step: u64,
    now: f64,
    rate: f64,
    enabled: bool,
    was_ever_enabled: bool,
    /// A start whose run has not been laid out: an emitter created disabled holds its clock.
    held: Option<(f64, Option<Arc<Payload>>)>,
    run: Option<Run>,
    /// Infinite until its first run.
    pub shown_from: f64,
    /// The earliest birth that a pre-charge put into time that was already laid out.
    pub backdated: Option<f64>,
}

impl Spawner {
    pub fn new(effect: &Effect, emitter: &Emitter) -> Self {
        Self {
            rate_track: SampleKey::new(effect, &emitter.props, Prop::SpawnRate),
            enable_track: SampleKey::new(effect, &emitter.props, Prop::Enable),
            step_rate: effect.scene.number(Prop::SceneStepRate),
            step: 0,
            now: 0.0,
            rate: emitter.props.number(Prop::SpawnRate),
            enabled: emitter.props.flag(Prop::Enable),
            was_ever_enabled: false,
            held: None,
            run: None,
            shown_from: f64::INFINITY,
            backdated: None,
        }
    }

    pub fn has_track(&self) -> bool {
        self.rate_track.or(self.enable_track).is_some()
    }

    pub fn signal(&mut self, signal: Signal) {
        self.run = None;
        self.held = match signal {
            Signal::Start(payload) => Some((self.now, payload)),
            Signal::Stop => None,
        };
    }

    /// Makes the births before a time. False if that is past the limits.
    pub fn advance(&mut self, to: f64, work: &mut Work) -> bool {
        while self.now < to {
            let mut end = to;
            if self.has_track() {
                if self.step > limits::TIMELINE_STEPS || work.budget.is_spent() {
                    return false;
                }
                let sent = Sent { streams: [work.sent.streams[0], work.births, work.sent.streams[2]], ..work.sent };
                let mut sample = |key| work.tracks.sample(key, &work.emitter.props, self.step, sent, work.budget);
                self.rate = self.rate_track.map_or(self.rate, &mut sample);
                self.enabled = self.enable_track.map_or(self.enabled, |key| sample(key) != 0.0);
                let step_end = (self.step + 1) as f64 / self.step_rate;
                self.step += u64::from(step_end <= to);
                end = step_end.min(to);
            }
            self.was_ever_enabled |= self.enabled;
            if let Some((started, payload)) = self.held.take_if(|_| self.was_ever_enabled) {
                self.run = Some(self.lay_out(started, payload, work.emitter));
            }
            if let Some(run) = &mut self.run {
                let window = run.made_to..end.min(run.end);
                if window.start < window.end {
                    if self.rate != run.rate && is_steady(work.emitter) {
                        run.change_rate(self.rate);
                    }
                    if self.enabled {
                        run.make(window, work);
                    }
                    run.made_to = end;
                }
            }
            self.now = end;
        }
        true
    }

    fn lay_out(&mut self, started: f64, payload: Option<Arc<Payload>>, emitter: &Emitter) -> Run {
        let props = &emitter.props;
        let begins = (started + props.number(Prop::Delay)).max(self.now);
        let is_first = self.shown_from.is_infinite();
        // A later run has no room for a past: earlier births have the lower ids.
        let charge = props.number(Prop::EmitterTime).min(if is_first { f64::INFINITY } else { 0.0 });
        let origin = begins - charge;
        if is_first {
            self.shown_from = begins;
            self.backdated = (origin < self.now && self.now > 0.0).then_some(origin);
        }
        let duration = props.number(Prop::Duration);
        let own = emitter.spawn_on.is_empty();
        let burst = emitter.burst.as_ref().filter(|_| own);
        let batches = (has_rate(emitter) && !is_steady(emitter) && self.rate > LEAST_RATE).then(|| {
            let span = emitter.span_seconds();
            let count = whole_above(self.rate * if span.is_finite() { span } else { 1.0 }).max(1.0);
            Series::new(origin, span.is_finite().then(|| count / self.rate), count as u64, payload.clone())
        });
        Run {
            end: if duration >= 0.0 { origin + duration } else { f64::INFINITY },
            // What is there from the start also hears the past of a pre-charged spawner.
            made_to: if !own && origin == 0.0 { f64::NEG_INFINITY } else { origin },
            burst: burst.map(|burst| Series::new(origin, burst.every_seconds, burst.count, payload.clone())),
            flow: batches,
            rate: 0.0,
            wait: 0.0,
            payload,
        }
    }
}

/// A `burst` takes the place of the default rate, but adds to one that is given.
fn has_rate(emitter: &Emitter) -> bool {
    emitter.spawn_on.is_empty() && (emitter.burst.is_none() || emitter.props.has(Prop::SpawnRate))
}

fn is_steady(emitter: &Emitter) -> bool {
    has_rate(emitter) && emitter.props.word::<SpawnType>(Prop::SpawnType) == SpawnType::Continuous
}

impl Run {
    /// Carries over the fraction of a birth that is owed, and no more, so that a pause stores up nothing.
    fn change_rate(&mut self, rate: f64) {
        let now = self.made_to;
        if let Some(flow) = self.flow.take() {
            let next = flow.within(&(now..f64::INFINITY)).ticks.start;
            self.wait = ((flow.time(next) - now) * self.rate).max(0.0);
        }
        self.rate = rate;
        if rate > LEAST_RATE {
            self.flow = Some(Series::new(now + self.wait / rate, Some(1.0 / rate), 1, self.payload.clone()));
        }
    }

    fn make(&self, window: Range<f64>, work: &mut Work) {
        for (stream, series) in [(0, &self.burst), (RATE, &self.flow)] {
            if let Some(series) = series {
                work.budget.spend(work.births[stream].push(series.within(&window)));
            }
        }
        for (events, births) in work.heard.iter().zip(&mut *work.births) {
            for series in events.within(window.clone()) {
                if !work.budget.is_spent() {
                    work.budget.spend(births.push(series));
                }
            }
        }
    }
}

/// How many streams an emitter's births take.
pub(super) fn stream_count(emitter: &Emitter, heard: usize) -> usize {
    if emitter.spawn_on.is_empty() { RATE + 1 } else { heard }
}
