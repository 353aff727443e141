//! Simulated emitters that events join are stepped together, as a family. This finds the families, how far back
//! a seek must start, and how many particles each member may come to have.

use std::collections::BTreeMap;

use super::EmitterPlan;
use crate::effect::{Effect, Emitter, Prop, Trigger};
use crate::limits;

/// A guess at how often a particle collides or meets a condition, in its life or in its children's if that is shorter.
const GUESSED_EVENTS: f64 = 8.0;
/// The most slots past a capacity, for particles that end in the step in which others take their place.
const HANDOVER_SLOTS: u64 = 1 << 16;

pub struct Family {
    /// Parents before their children, as far as cycles allow.
    pub members: Vec<usize>,
    pub step_rate: f64,
    /// Each raise that a member hears: the parent, the index of its raise, and the child.
    pub links: Vec<(usize, usize, usize)>,
    pub replay: Replay,
    /// One for each member.
    pub rooms: Vec<Room>,
}

/// How much of the past a state depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Replay {
    Window {
        seconds: f64,
    },
    /// The same, but only if that replay drops no birth and no closure sets an age.
    CheckedWindow {
        seconds: f64,
    },
    Everything,
}

/// What bounds the living particles of an emitter.
#[derive(Clone, Debug, Default)]
pub struct Room {
    /// For each ancestor with timed births: how many particles each of them may lead to, and for how many seconds.
    pub feeds: BTreeMap<usize, (f64, f64)>,
    /// Whether the feeds may fall short.
    pub guessed: bool,
    /// The most slots that it may have.
    pub ceiling: u64,
}

pub fn find(effect: &Effect) -> Vec<Family> {
    let emitters = || effect.emitters.iter().enumerate();
    let links: Vec<_> = emitters()
        .flat_map(|(child, emitter)| effect.parents(emitter).map(move |(parent, raise)| (parent, raise, child)))
        .collect();
    let mut heads: Vec<usize> = (0..effect.emitters.len()).collect();
    for &(parent, _, child) in &links {
        let (kept, merged) = (heads[parent], heads[child]);
        if kept != merged {
            heads.iter_mut().filter(|head| **head == merged).for_each(|head| *head = kept);
        }
    }
    let mut families: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, _) in emitters().filter(|(_, emitter)| effect.is_stepped(emitter) && !emitter.outputs.is_empty()) {
        families.entry(heads[index]).or_default().push(index);
    }
    let family = |(head, members): (usize, Vec<usize>)| {
        let links: Vec<_> = links.iter().copied().filter(|link| heads[link.0] == head).collect();
        let own_rate =
            members.iter().map(|index| &effect.emitters[*index].props).find(|props| props.has(Prop::StepRate));
        let step_rate = own_rate.map_or(effect.scene.number(Prop::SceneStepRate), |props| props.number(Prop::StepRate));
        Family {
            members: parents_first(members, &links),
            step_rate,
            links,
            replay: Replay::Everything,
            rooms: Vec::new(),
        }
    };
    families.into_iter().map(family).collect()
}

fn parents_first(members: Vec<usize>, links: &[(usize, usize, usize)]) -> Vec<usize> {
    let mut waiting: BTreeMap<usize, usize> = members.iter().map(|member| (*member, 0)).collect();
    for (_, _, child) in links {
        waiting.entry(*child).and_modify(|parents| *parents += 1);
    }
    let mut ordered = Vec::new();
    while let Some((&next, _)) = waiting.iter().min_by_key(|(_, parents)| **parents > 0) {
        waiting.remove(&next);
        ordered.push(next);
        for (_, _, child) in links.iter().filter(|link| link.0 == next) {
            waiting.entry(*child).and_modify(|parents| *parents -= 1);
        }
    }
    ordered
}

/// The longest that a particle lives, which only its `life_time` bounds if nothing holds its age back.
fn longest_life(emitter: &Emitter, plan: &EmitterPlan) -> f64 {
    let mortal = plan.simulation.as_ref().is_some_and(|simulation| simulation.mortal);
    if mortal { emitter.life_seconds() } else { f64::INFINITY }
}

impl Family {
    pub fn dt(&self) -> f64 {
        1.0 / self.step_rate
    }

    pub fn place_of(&self, emitter: usize) -> Option<usize> {
        self.members.iter().position(|member| *member == emitter)
    }

    pub(super) fn foresee(&mut self, effect: &Effect, plans: &[EmitterPlan]) {
        let (mut chain, mut checked) = (0.0f64, false);
        // For each member so far, the births that it has for each of its ancestors', and how long after.
        let mut births: Vec<Room> = Vec::new();
        for (place, &index) in self.members.iter().enumerate() {
            let (emitter, plan) = (&effect.emitters[index], &plans[index]);
            let span = longest_life(emitter, plan) + emitter.trail_seconds() + 3.0 * self.dt();
            let mut room = Room { feeds: BTreeMap::from([(index, (1.0, 0.0))]), ..Room::default() };
            let mut endless = !span.is_finite();
            for &(parent, raise, _) in self.links.iter().filter(|link| link.2 == index) {
                let Some(elder) = self.place_of(parent).filter(|elder| *elder < place).map(|elder| &births[elder])
                else {
                    room.feeds.insert(index, (f64::INFINITY, f64::INFINITY));
                    endless = true;
                    continue;
                };
                let raise = &effect.emitters[parent].raises[raise];
                let life = longest_life(&effect.emitters[parent], &plans[parent]);
                let (times, wait) = match raise.trigger {
                    Trigger::Birth => (1.0, 0.0),
                    Trigger::Death => (1.0, life),
                    Trigger::Interval { seconds } => ((life.min(span) / seconds).floor() + 1.0, life),
                    Trigger::Collision | Trigger::Condition(_) => (GUESSED_EVENTS * life.min(span).max(1.0), life),
                };
                room.guessed |= elder.guessed || matches!(raise.trigger, Trigger::Collision | Trigger::Condition(_));
                endless |= !life.is_finite() || elder.ceiling < limits::PARTICLES;
                for (ancestor, (factor, seconds)) in &elder.feeds {
                    let feed = room.feeds.entry(*ancestor).or_default();
                    *feed = (
                        feed.0 + factor * times * f64::from(raise.count),
                        feed.1.max(seconds + wait + 2.0 * self.dt()),
                    );
                }
            }
            let scripted = matches!(emitter.update, Some(crate::effect::Update::Closure(..)));
            room.guessed |= scripted;
            let open_ended = limits::ENDLESS_CAPACITY.max(2 * emitter.foreseen_particles());
            room.ceiling = if endless { open_ended.min(limits::PARTICLES - 1) } else { limits::PARTICLES };
            births.push(room.clone());

            room.feeds.values_mut().for_each(|feed| feed.1 += if scripted { f64::INFINITY } else { span });
            if scripted {
                room.ceiling = open_ended.min(limits::SCRIPTED_PARTICLES);
            }
            if emitter.props.has(Prop::Capacity) {
                let capacity = emitter.props.number(Prop::Capacity) as u64;
                room.ceiling = capacity + capacity.min(HANDOVER_SLOTS);
            }
            let social = plan.simulation.as_ref().is_some_and(|it| it.linked || it.reach.max_element() > 0.0);
            let memory = births[place].feeds.values().map(|feed| feed.1 + span).fold(0.0, f64::max);
            chain = chain.max(if social { f64::INFINITY } else { memory });
            checked |= room.guessed || emitter.props.has(Prop::Capacity);
            self.rooms.push(room);
        }
        self.replay = match chain {
            f64::INFINITY => Replay::Everything,
            // The first half fills the pools at least as full as they truly were, so the second shows any drop.
            seconds if checked => Replay::CheckedWindow { seconds: 2.0 * seconds },
            seconds => Replay::Window { seconds },
        };
    }
}
