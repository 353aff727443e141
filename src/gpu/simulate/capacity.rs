//! How many particles a member of a group may have at a time, and the growth of its pool.

use super::pool::{Pool, PoolShape};
use super::{GroupState, step_at};
use crate::compile::SimulationGroup;
use crate::effect::{Prop, Update};
use crate::gpu::context::FrameContext;
use crate::limits;

/// The fewest slots of a pool whose need is only guessed.
const GUESSED_SLOTS: u64 = 1_024;

/// The most particles that a member may have at a time. It follows from the script and the input alone.
pub fn capacity_at(cx: &mut FrameContext, group: &SimulationGroup, member: usize, seconds: f64) -> u64 {
    let estimate = &group.capacities[member];
    if estimate.guessed && !estimate.feeds.is_empty() && cx.emitter(group.members[member]).props.has(Prop::Capacity) {
        return estimate.ceiling;
    }
    let fed = estimate.feeds.iter().map(|(ancestor, (factor, window))| {
        match cx.timeline.count(*ancestor, seconds - window, seconds) {
            0 if factor.is_finite() => 0.0,
            births => factor * births.max(1) as f64,
        }
    });
    (fed.sum::<f64>() as u64).max(if estimate.guessed { GUESSED_SLOTS } else { 0 }).min(estimate.ceiling)
}

/// The step of the earliest birth, which lies before time 0 if an emitter is pre-charged.
pub fn first_step(cx: &mut FrameContext, group: &SimulationGroup, target: i64) -> i64 {
    cx.timeline.reach(target as f64 / group.step_rate);
    let charges = group.members.iter().map(|index| cx.emitter(*index).props.number(Prop::EmitterTime));
    step_at(-charges.fold(0.0, f64::max), group.step_rate).min(target)
}

impl GroupState {
    /// Grows a pool to hold all that may be listed after the present step, and gives its capacity in that step.
    pub(super) fn grow_capacity(&mut self, cx: &mut FrameContext, group: &SimulationGroup, member: usize) -> u64 {
        let index = group.members[member];
        let emitter = cx.emitter(index);
        let held = self.pools.get(member);
        let shape = held.map_or_else(|| PoolShape::new(cx.program, group, index), |pool| pool.shape);
        let most = group.capacities[member].ceiling.min(shape.most_slots());
        // Particles from before an edit live beside the new ones for a while.
        let own = self.capacities[member];
        let inherited = self.inherited_capacities.as_ref().map_or(0, |capacities| capacities[member]);
        let capacity = (own.max(inherited) + own.min(inherited).min(limits::ENDLESS_CAPACITY)).min(most);
        let need = match emitter.update {
            Some(Update::Closure(..)) => {
                let [before, now] = [self.step - 1, self.step].map(|step| step as f64 / group.step_rate);
                capacity.min(held.map_or(0, |pool| pool.listed).saturating_add(cx.timeline.count(index, before, now)))
            }
            _ => capacity,
        };
        let has_room = held.is_some() && shape.slots >= need;
        let earlier_member_has_no_pool = self.pools.len() < member;
        if has_room || earlier_member_has_no_pool {
            return capacity;
        }
        // A steady rate's need is known from the start, give or take the steps that the dead stay listed for.
        let listed_dead = emitter.pool().map_or(0.0, |(slots, period)| slots as f64 / period * 5.0 * group.dt());
        let steady = emitter.estimated_particles() + listed_dead as u64 + 2;
        let ample = if steady >= need { steady } else { need + need / 2 };
        let mut grow = |slots: u64| match held {
            Some(pool) => pool.copy(cx.commands, shape.holding(slots)),
            None => Pool::new(&cx.commands.gpu, shape.holding(slots)),
        };
        match grow(ample.min(most)).or_else(|_| grow(need.max(1))) {
            Ok(pool) if held.is_some() => self.pools[member] = pool,
            Ok(pool) => self.pools.push(pool),
            Err(error) => {
                cx.note(index, error);
                return shape.slots.min(capacity);
            }
        }
        capacity
    }
}
