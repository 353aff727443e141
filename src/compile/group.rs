//! Simulated emitters that events join are stepped together, as a group. This finds the groups, how far back
//! a seek must start, and how many particles each member may come to have.

use std::collections::BTreeMap;

use super::program::EmitterPlan;
use crate::effect::{Effect, Emitter, Prop, Trigger};
use crate::limits;

/// A guess at how often a particle collides or meets a condition, in its life or in its children's if that is shorter.
const GUESSED_EVENTS: f64 = 8.0;
/// The most slots past a capacity, for particles that end in the step in which others take their place.
const HANDOVER_SLOTS: u64 = 1 << 16;

pub struct SimulationGroup {
    /// Parents before their children, as far as cycles allow.
    pub members: Vec<usize>,
    pub step_rate: f64,
    pub links: Vec<EventLink>,
    pub replay: Replay,
    /// One for each member.
    pub capacities: Vec<CapacityEstimate>,
}

/// An event that one emitter's particles raise, and of which another's are born.
#[derive(Clone, Copy)]
pub struct EventLink {
    pub parent: usize,
    /// Among the parent's events.
    pub emission: usize,
    pub child: usize,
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
pub struct CapacityEstimate {
    /// For each ancestor with timed births: how many particles each of them may lead to, and for how many seconds.
    pub feeds: BTreeMap<usize, (f64, f64)>,
    /// Whether the feeds may fall short.
    pub guessed: bool,
    /// The most slots that it may have.
    pub ceiling: u64,
}

pub fn find(effect: &Effect) -> Vec<SimulationGroup> {
    let emitters = || effect.emitters.iter().enumerate();
    let links: Vec<_> = emitters()
        .flat_map(|(child, emitter)| {
            effect.parents(emitter).map(move |(parent, emission)| EventLink { parent, emission, child })
        })
        .collect();
    let mut heads: Vec<usize> = (0..effect.emitters.len()).collect();
    for &EventLink { parent, child, .. } in &links {
        let (kept, merged) = (heads[parent], heads[child]);
        if kept != merged {
            heads.iter_mut().filter(|head| **head == merged).for_each(|head| *head = kept);
        }
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, _) in emitters().filter(|(_, emitter)| effect.is_stepped(emitter) && !emitter.outputs.is_empty()) {
        groups.entry(heads[index]).or_default().push(index);
    }
    let group = |(head, members): (usize, Vec<usize>)| {
        let links: Vec<_> = links.iter().copied().filter(|link| heads[link.parent] == head).collect();
        let own_rate =
            members.iter().map(|index| &effect.emitters[*index].props).find(|props| props.has(Prop::StepRate));
        let step_rate = own_rate.map_or(effect.scene.number(Prop::SceneStepRate), |props| props.number(Prop::StepRate));
        SimulationGroup {
            members: parents_first(members, &links),
            step_rate,
            links,
            replay: Replay::Everything,
            capacities: Vec::new(),
        }
    };
    groups.into_iter().map(group).collect()
}

fn parents_first(members: Vec<usize>, links: &[EventLink]) -> Vec<usize> {
    let mut waiting: BTreeMap<usize, usize> = members.iter().map(|member| (*member, 0)).collect();
    for EventLink { child, .. } in links {
        waiting.entry(*child).and_modify(|parents| *parents += 1);
    }
    let mut ordered = Vec::new();
    while let Some((&next, _)) = waiting.iter().min_by_key(|(_, parents)| **parents > 0) {
        waiting.remove(&next);
        ordered.push(next);
        for EventLink { child, .. } in links.iter().filter(|link| link.parent == next) {
            waiting.entry(*child).and_modify(|parents| *parents -= 1);
        }
    }
    ordered
}

/// The longest that a particle lives, which only its `life_time` bounds if nothing holds its age back.
fn longest_life(emitter: &Emitter, plan: &EmitterPlan) -> f64 {
    let mortal = plan.simulation.as_ref().is_some_and(|simulation| simulation.rules.mortal);
    if mortal { emitter.life_seconds() } else { f64::INFINITY }
}

impl SimulationGroup {
    pub fn dt(&self) -> f64 {
        1.0 / self.step_rate
    }

    /// An emitter's number among the members.
    pub fn member_of(&self, emitter: usize) -> Option<usize> {
        self.members.iter().position(|member| *member == emitter)
    }

    pub(super) fn estimate_capacities(&mut self, effect: &Effect, plans: &[EmitterPlan]) {
        let (mut chain, mut checked) = (0.0f64, false);
        // For each member so far, the births that it has for each of its ancestors', and how long after.
        let mut births: Vec<CapacityEstimate> = Vec::new();
        for (place, &index) in self.members.iter().enumerate() {
            let (emitter, plan) = (&effect.emitters[index], &plans[index]);
            let span = longest_life(emitter, plan) + emitter.trail_seconds() + 3.0 * self.dt();
            let mut estimate =
                CapacityEstimate { feeds: BTreeMap::from([(index, (1.0, 0.0))]), ..CapacityEstimate::default() };
            let mut endless = !span.is_finite();
            for &EventLink { parent, emission, .. } in self.links.iter().filter(|link| link.child == index) {
                let Some(elder) = self.member_of(parent).filter(|elder| *elder < place).map(|elder| &births[elder])
                else {
                    estimate.feeds.insert(index, (f64::INFINITY, f64::INFINITY));
                    endless = true;
                    continue;
                };
                let emission = &effect.emitters[parent].emissions[emission];
                let life = longest_life(&effect.emitters[parent], &plans[parent]);
                let (times, wait) = match emission.trigger {
                    Trigger::Birth => (1.0, 0.0),
                    Trigger::Death => (1.0, life),
                    Trigger::Interval { seconds } => ((life.min(span) / seconds).floor() + 1.0, life),
                    Trigger::Collision | Trigger::Condition(_) => (GUESSED_EVENTS * life.min(span).max(1.0), life),
                };
                estimate.guessed |=
                    elder.guessed || matches!(emission.trigger, Trigger::Collision | Trigger::Condition(_));
                endless |= !life.is_finite() || elder.ceiling < limits::PARTICLES;
                for (ancestor, (factor, seconds)) in &elder.feeds {
                    let feed = estimate.feeds.entry(*ancestor).or_default();
                    *feed = (
                        feed.0 + factor * times * f64::from(emission.count),
                        feed.1.max(seconds + wait + 2.0 * self.dt()),
                    );
                }
            }
            let scripted = matches!(emitter.update, Some(crate::effect::Update::Closure(..)));
            estimate.guessed |= scripted;
            let open_ended = limits::ENDLESS_CAPACITY.max(2 * emitter.estimated_particles());
            estimate.ceiling = if endless { open_ended.min(limits::PARTICLES - 1) } else { limits::PARTICLES };
            births.push(estimate.clone());

            estimate.feeds.values_mut().for_each(|feed| feed.1 += if scripted { f64::INFINITY } else { span });
            if scripted {
                estimate.ceiling = open_ended.min(limits::SCRIPTED_PARTICLES);
            }
            if emitter.props.has(Prop::Capacity) {
                let capacity = emitter.props.number(Prop::Capacity) as u64;
                estimate.ceiling = capacity + capacity.min(HANDOVER_SLOTS);
            }
            let social = plan.simulation.as_ref().is_some_and(|it| it.rules.has_neighbours());
            let memory = births[place].feeds.values().map(|feed| feed.1 + span).fold(0.0, f64::max);
            chain = chain.max(if social { f64::INFINITY } else { memory });
            checked |= estimate.guessed || emitter.props.has(Prop::Capacity);
            self.capacities.push(estimate);
        }
        self.replay = match chain {
            f64::INFINITY => Replay::Everything,
            // The first half fills the pools at least as full as they truly were, so the second shows any drop.
            seconds if checked => Replay::CheckedWindow { seconds: 2.0 * seconds },
            seconds => Replay::Window { seconds },
        };
    }
}
