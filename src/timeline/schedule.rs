//! Sends events through the spawners to the emitters, and keeps the births that follow, up to a horizon.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::Recording;
use super::budget::Budget;
use super::capacity::Capacity;
use super::sent::{Names, Sent};
use super::series::{Series, Stream};
use super::spawner::{Signal, Spawner, Work, stream_count};
use super::tracks::Tracks;
use crate::effect::{Effect, Emitter, Named, ON_PLAY, ON_STOP, Payload, Prop, Role};
use crate::limits;

/// The fraction of a step by which the horizon lies past a whole step, so that the step's end is inside it.
const OVERHANG: f64 = 1e-3;
/// Steps between two chances to pause.
const STRIDE: f64 = 128.0;

/// One emitter's part of the schedule.
pub(super) struct EmitterSchedule {
    pub spawner: Spawner,
    /// Its births, in `Schedule::streams`.
    pub streams: Range<usize>,
    pub capacity: Option<Capacity>,
    starts: Vec<usize>,
    stops: Vec<usize>,
    spawns: Vec<usize>,
    signals: u64,
    halted: bool,
}

pub(super) struct Schedule {
    /// Sent events, then births. An emitter hears only streams that come before its own.
    pub streams: Vec<Stream>,
    names: Names,
    /// For each emitter.
    pub by_emitter: Vec<EmitterSchedule>,
    pub budget: Budget,
    order: Vec<usize>,
    step_rate: f64,
    /// The last step that is laid out.
    step: Option<f64>,
}

impl Schedule {
    pub fn new(effect: &Effect, recording: &Recording, tracks: &Tracks) -> Self {
        let mut budget = Budget::default();
        budget.spend(tracks.bytes());
        let mut streams = Vec::new();
        let mut named: HashMap<&str, Vec<usize>> = HashMap::new();
        for (name, stream) in sent(effect, recording) {
            named.entry(name).or_default().push(streams.len());
            streams.push(stream);
        }
        let order = senders_first(effect);
        let mut by_emitter = Vec::new();
        for &index in &order {
            let emitter = &effect.emitters[index];
            let heard = |events: &[Named], default: Option<&'static str>| -> Vec<usize> {
                let names = events.iter().map(|event| event.name.as_str()).chain(default.filter(|_| events.is_empty()));
                let mut heard: Vec<_> = names.filter_map(|name| named.get(name)).flatten().copied().collect();
                heard.sort_unstable();
                heard.dedup();
                heard
            };
            let (starts, stops) = (heard(&emitter.start_on, Some(ON_PLAY)), heard(&emitter.stop_on, Some(ON_STOP)));
            let mut spawns = heard(&emitter.spawn_on, None);
            if spawns.len() > limits::EVENT_SOURCES {
                budget.refuse(emitter);
                spawns.clear();
            }
            let own = streams.len()..streams.len() + stream_count(emitter, spawns.len());
            streams.resize_with(own.end, Stream::default);
            let mut spawner = Spawner::new(effect, emitter);
            let halted = emitter.role.is_static_instance();
            if halted {
                streams[own.start].push(Series::new(0.0, None, 1, None));
                spawner.shown_from = f64::NEG_INFINITY;
            } else if emitter.role == Role::Spawner {
                named.entry(&emitter.name.name).or_default().extend(own.clone());
            }
            let capacity = Capacity::new(effect, emitter);
            by_emitter.push((
                index,
                EmitterSchedule { spawner, streams: own, capacity, starts, stops, spawns, signals: 0, halted },
            ));
        }
        by_emitter.sort_by_key(|(index, _)| *index);
        let by_emitter = by_emitter.into_iter().map(|(_, scheduled)| scheduled).collect();
        let names = named.into_iter().map(|(name, streams)| (name.to_owned(), streams)).collect();
        Self {
            streams,
            names,
            by_emitter,
            budget,
            order,
            step_rate: effect.scene.number(Prop::SceneStepRate),
            step: None,
        }
    }

    pub fn sent<'a>(&'a self, effect: &'a Effect) -> Sent<'a> {
        Sent { effect, names: &self.names, streams: [&self.streams, &[], &[]] }
    }

    /// Lays out whole steps up to a time. False if it paused first.
    pub fn reach(
        &mut self,
        effect: &Effect,
        tracks: &mut Tracks,
        seconds: f64,
        should_pause: &dyn Fn() -> bool,
    ) -> bool {
        let wanted = (seconds.clamp(0.0, 2.0 * limits::TIME) * self.step_rate - OVERHANG / 2.0).ceil();
        while self.step.is_none_or(|step| step < wanted) {
            let stepwise = self.by_emitter.iter().any(|scheduled| !scheduled.halted && scheduled.spawner.has_track());
            // What a track hears of a spawner must not depend on how far that is ahead.
            let stride = if effect.tracks_hear_events { 1.0 } else { STRIDE };
            let step =
                wanted.min(self.step.map_or(0.0, |done| done + if stepwise { stride } else { STRIDE.max(done) }));
            let horizon = |step: f64| (step + OVERHANG) / self.step_rate;
            let window = self.step.map_or(f64::NEG_INFINITY, horizon)..horizon(step);
            for &index in &self.order {
                let (scheduled, emitter) = (&mut self.by_emitter[index], &effect.emitters[index]);
                if scheduled.halted {
                    continue;
                }
                let (events, births) = self.streams.split_at_mut(scheduled.streams.start);
                let heard = scheduled.spawns.iter().map(|&stream| &events[stream]).collect();
                let (births, later) = births.split_at_mut(scheduled.streams.len());
                let sent = Sent { effect, names: &self.names, streams: [events, &[], later] };
                let mut work = Work { emitter, heard, births, sent, tracks, budget: &mut self.budget };
                if !scheduled.advance(events, &window, self.step_rate, &mut work) {
                    scheduled.halted = true;
                    self.budget.refuse(emitter);
                }
            }
            self.step = Some(step);
            if step < wanted && should_pause() {
                return false;
            }
        }
        true
    }
}

impl EmitterSchedule {
    fn advance(&mut self, events: &[Stream], window: &Range<f64>, step_rate: f64, work: &mut Work) -> bool {
        let step_of = |seconds: f64| (seconds * step_rate - OVERHANG).ceil();
        let mut signals = Vec::new();
        let sources = self.stops.iter().map(|&at| (at, false)).chain(self.starts.iter().map(|&at| (at, true)));
        for (stream, starts) in sources {
            for (index, series) in events[stream].within(window.clone()).enumerate() {
                let mut tick = series.ticks.start;
                while tick < series.ticks.end {
                    self.signals += 1;
                    if self.signals > limits::TIMELINE_STEPS || work.budget.is_spent() {
                        return false;
                    }
                    // Only the last in a step counts, however many a fast spawner sends.
                    let step_end = (step_of(series.time(tick).max(0.0)) + OVERHANG) / step_rate;
                    tick = series.first_from(step_end).max(tick + 1);
                    let signal = if starts { Signal::Start(series.payload.clone()) } else { Signal::Stop };
                    signals.push((series.time(tick - 1).max(0.0), (stream, index), signal));
                }
            }
        }
        signals.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut later_start = None;
        let mut overruled = |(seconds, _, signal): &(f64, _, Signal)| {
            matches!(signal, Signal::Start(_)) && later_start.replace(step_of(*seconds)) == Some(step_of(*seconds))
        };
        let standing: Vec<_> = signals.into_iter().rev().filter(|signal| !overruled(signal)).collect();
        for (seconds, _, signal) in standing.into_iter().rev() {
            if !self.spawner.advance(seconds, work) {
                return false;
            }
            self.spawner.signal(signal);
        }
        self.spawner.advance(window.end, work) && (self.spawns.is_empty() || !work.budget.is_spent())
    }
}

/// The streams of the events that no spawner sends. Of two at one time, that of the later stream comes last.
fn sent<'a>(effect: &'a Effect, recording: &'a Recording) -> Vec<(&'a str, Stream)> {
    let shared = |payload: &Payload| (*payload != Payload::default()).then(|| Arc::new(payload.clone()));
    let mut streams = vec![(ON_PLAY, Stream::from_iter([Series::new(0.0, None, 1, None)]))];
    let mut single = Vec::new();
    for sender in &effect.sends {
        let (name, payload) = (sender.event.name.as_str(), shared(&sender.payload));
        let from_zero = (sender.at_seconds.is_empty() && sender.every_seconds.is_some()).then_some(&0.0);
        for &seconds in sender.at_seconds.iter().chain(from_zero) {
            let series = Series::new(seconds, sender.every_seconds, sender.count, payload.clone());
            match sender.every_seconds {
                Some(_) => streams.push((name, Stream::from_iter([series]))),
                None => single.push((name, series)),
            }
        }
    }
    let recorded = recording.events().iter();
    single.extend(
        recorded
            .map(|event| (event.name.as_str(), Series::new(event.seconds, None, event.count, shared(&event.payload)))),
    );
    // Each name has one stream, in the order of last use: Stop and then Play, while paused, leaves it playing.
    let last_use: HashMap<_, _> = single.iter().enumerate().map(|(index, (name, _))| (*name, index)).collect();
    single.sort_by(|a, b| last_use[a.0].cmp(&last_use[b.0]).then(a.1.origin.total_cmp(&b.1.origin)));
    let by_name = single.chunk_by(|a, b| a.0 == b.0);
    streams.extend(by_name.map(|all| (all[0].0, all.iter().map(|(_, series)| series.clone()).collect())));
    streams
}

/// Emitters' indices, with each spawner before all that hear it.
fn senders_first(effect: &Effect) -> Vec<usize> {
    let emitters = effect.emitters.iter().enumerate();
    let spawners: HashMap<&str, usize> = emitters
        .filter(|(_, emitter)| emitter.role == Role::Spawner)
        .map(|(index, spawner)| (spawner.name.name.as_str(), index))
        .collect();
    let heard = |emitter: &Emitter| -> Vec<usize> {
        let events = emitter.start_on.iter().chain(&emitter.stop_on).chain(&emitter.spawn_on);
        events.filter_map(|event| spawners.get(event.name.as_str()).copied()).collect()
    };
    let mut seen = vec![false; effect.emitters.len()];
    let mut order = Vec::new();
    let mut stack: Vec<_> = (0..seen.len()).rev().map(|index| (index, false)).collect();
    // A track may hear any spawner.
    stack.sort_by_key(|(index, _)| effect.tracks_hear_events && effect.emitters[*index].role == Role::Spawner);
    while let Some((index, ready)) = stack.pop() {
        if ready {
            order.push(index);
        } else if !std::mem::replace(&mut seen[index], true) {
            stack.push((index, true));
            stack.extend(heard(&effect.emitters[index]).into_iter().map(|spawner| (spawner, false)));
        }
    }
    order
}
