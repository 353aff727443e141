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
    let mut sent = BTreeSet::from([ON_PLAY, ON_STOP]);
    sent.extend(effect.sends.iter().map(|send| send.event.name.as_str()));
    sent.extend(spawners.iter().map(|spawner| spawner.name.name.as_str()).chain(emitted.keys().copied()));

    let heard = effect.emitters.iter().flat_map(heard_by);
    for Named { name, span } in heard.filter(|event| !sent.contains(event.name.as_str())).take(limits::DIAGNOSTICS) {
        let unsent = Diagnostic::warning(format!("nothing sends the event {}", quoted(name))).at(span);
        let hint = format!("send it: {}", quoted(&format!("send(\"{name}\").every(1);")));
        found.push(unsent.hint(hint).suggest(name, sent.iter().copied()));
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
