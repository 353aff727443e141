//! Every event that is listened to is sent, and by something that its listener can hear.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{listed, quoted};
use crate::effect::*;
use crate::limits;

/// The emitters whose particles raise each event.
type Raised<'a> = BTreeMap<&'a str, Vec<&'a Emitter>>;

pub(super) fn check<'a>(effect: &'a Effect, found: &mut Vec<Diagnostic>) -> Raised<'a> {
    let mut emitted = Raised::new();
    for emitter in &effect.emitters {
        for emission in &emitter.emissions {
            emitted.entry(&emission.event.name).or_default().push(emitter);
        }
    }
    let spawners: Vec<_> = effect.emitters.iter().filter(|emitter| emitter.role == Role::Spawner).collect();
    let sent: BTreeSet<&str> = effect.sent_events().chain(emitted.keys().copied()).collect();

    let heard = effect.emitters.iter().flat_map(heard_by);
    for Named { name, span } in heard.filter(|event| !sent.contains(event.name.as_str())).take(limits::DIAGNOSTICS) {
        found.push(unsent(name, sent.iter().copied()).at(span));
    }
    for emitter in &effect.emitters {
        let on_cpu = if emitter.role == Role::Spawner { emitter.spawn_on.as_slice() } else { &[] };
        for Named { name, span } in emitter.start_on.iter().chain(&emitter.stop_on).chain(on_cpu) {
            if emitted.contains_key(name.as_str()) {
                let message = format!("{} is raised by particles, so it can only make particles", quoted(name));
                found.push(Diagnostic::error(message).at(span).hint("use `spawn_on` on an emitter"));
            }
        }
    }
    found.extend(spawner_cycle(&spawners));
    found.extend(step_rate_clash(effect, &emitted));
    emitted
}

fn unsent<'a>(name: &str, sent: impl Iterator<Item = &'a str>) -> Diagnostic {
    let hint = format!("send it: {}", quoted(&format!("send(\"{name}\").every(1);")));
    Diagnostic::warning(format!("nothing sends the event {}", quoted(name))).hint(hint).suggest(name, sent)
}

impl Effect {
    /// Those of sends and spawners.
    fn sent_events(&self) -> impl Iterator<Item = &str> {
        let spawners = self.emitters.iter().filter(|emitter| emitter.role == Role::Spawner);
        let names = self.sends.iter().map(|send| &send.event).chain(spawners.map(|spawner| &spawner.name));
        [ON_PLAY, ON_STOP].into_iter().chain(names.map(|event| event.name.as_str()))
    }

    /// What is wrong with asking `since` about an event.
    pub fn check_since(&self, name: &str) -> Option<Diagnostic> {
        if self.emitters.iter().flat_map(|emitter| &emitter.emissions).any(|emission| emission.event.name == name) {
            let error =
                Diagnostic::error(format!("{} is raised by particles, so `since` cannot time it", quoted(name)));
            return Some(
                error.hint("name the event of a `send` or a `spawner`; a particle that this one makes has its `age`"),
            );
        }
        self.sent_events().all(|sent| sent != name).then(|| unsent(name, self.sent_events()))
    }
}

fn heard_by(emitter: &Emitter) -> impl Iterator<Item = &Named> {
    emitter.start_on.iter().chain(&emitter.stop_on).chain(&emitter.spawn_on)
}

fn spawner_cycle(spawners: &[&Emitter]) -> Option<Diagnostic> {
    let places: BTreeMap<_, _> = spawners.iter().enumerate().map(|(at, it)| (it.name.name.as_str(), at)).collect();
    let (mut done, mut open) = (vec![false; spawners.len()], vec![false; spawners.len()]);
    for root in 0..spawners.len() {
        let mut path = vec![(root, heard_by(spawners[root]))];
        while let Some((spawner, events)) = path.last_mut() {
            open[*spawner] = true;
            let Some(event) = events.next() else {
                (done[*spawner], open[*spawner]) = (true, false);
                path.pop();
                continue;
            };
            match places.get(event.name.as_str()) {
                Some(&next) if open[next] => {
                    let message = format!("the spawner {} is set off by its own events", quoted(&event.name));
                    let hint = "break the cycle; to repeat something, use `send(…).every(seconds)`";
                    return Some(Diagnostic::error(message).at(&event.span).hint(hint));
                }
                Some(&next) if !done[next] => path.push((next, heard_by(spawners[next]))),
                _ => {}
            }
        }
    }
    None
}

/// Emitters that are joined by events, however indirectly, step together.
fn step_rate_clash(effect: &Effect, emitted: &Raised) -> Option<Diagnostic> {
    let links = |emitter: &'_ Emitter| -> Vec<String> {
        let events = emitter.emissions.iter().map(|emission| &emission.event).chain(&emitter.spawn_on);
        events.filter(|event| emitted.contains_key(event.name.as_str())).map(|event| event.name.clone()).collect()
    };
    let mut members: BTreeMap<String, Vec<&Emitter>> = BTreeMap::new();
    for emitter in &effect.emitters {
        links(emitter).into_iter().for_each(|event| members.entry(event).or_default().push(emitter));
    }
    for event in effect.emitters.iter().flat_map(|emitter| &emitter.spawn_on) {
        let (mut group, mut explicit) = (members.remove(&event.name).unwrap_or_default(), BTreeMap::new());
        while let Some(emitter) = group.pop() {
            group.extend(links(emitter).iter().filter_map(|event| members.remove(event)).flatten());
            explicit.extend(emitter.props.span(Prop::StepRate).map(|span| (emitter.node, (emitter, span))));
        }
        let rate = |emitter: &Emitter| emitter.props.number(Prop::StepRate);
        if let Some((_, (first, _))) = explicit.pop_first()
            && let Some((other, span)) = explicit.values().find(|(other, _)| rate(other) != rate(first))
        {
            let names = listed([first, other].map(|emitter| emitter.name.name.as_str()), "and");
            let clash = Diagnostic::error(format!("{names} are joined by events, so they must step at one rate"));
            return Some(clash.at(span).hint(format!("write `step_rate({})` on both", rate(first))));
        }
    }
    None
}
