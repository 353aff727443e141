//! Brings a family of simulated emitters to a time: by stepping on, from a checkpoint, or by a replay.

mod checkpoints;
mod pool;
mod scripted;
mod step;

use std::ops::Range;
use std::time::{Duration, Instant};

use glam::{Vec3, Vec4};
pub use pool::{Pool, PoolShape};
pub use step::prepare;

use super::commands::Command;
use super::job::Context;
use super::store::{ROW, Store};
use crate::compile::{Family, Program, Replay};
use crate::diagnostic::Diagnostic;
use crate::effect::{Prop, Update};
use crate::limits;
use crate::shader::abi::POOL_DROPPED;
use checkpoints::{Checkpoints, copy_all};
use step::Stepper;

/// A leap of the clock longer than this is a seek, not a slow frame.
const SEEK_SECONDS: f64 = 1.0;
const CHECKPOINT_SECONDS: f64 = 1.0;
/// The fewest slots of a pool whose need is only guessed.
const GUESSED_SLOTS: u64 = 1_024;
/// Under a deadline, steps of no more slots than this are queued before the time is looked at.
const QUEUED_SLOTS: u64 = 1 << 16;
const DROPPED: Range<u64> = POOL_DROPPED as u64 * 4..POOL_DROPPED as u64 * 4 + 4;

/// The first step that ends at or after a time.
pub fn step_at(seconds: f64, step_rate: f64) -> i64 {
    (seconds * step_rate - 1e-5).ceil() as i64
}

/// The state of one family.
#[derive(Default)]
pub struct Run {
    /// One for each member, or none before the first step.
    pools: Vec<Pool>,
    /// The last step that was taken.
    step: i64,
    /// The step at which this replay began, and the first at which it equals straight play.
    began: i64,
    exact_from: i64,
    /// Whether a replay of a window turned out to depend on more of the past.
    needs_whole_past: bool,
    set_age: bool,
    /// The room that each member had in the last step.
    rooms: Vec<u64>,
    /// If particles were made under rules that have since been edited, the most room that those rules gave.
    inherited_rooms: Option<Vec<u64>>,
    /// Every step taken, replays included.
    pub steps_taken: u64,
    /// The members that a fault has stopped.
    halted: Vec<usize>,
    checkpoints: Checkpoints,
}

impl Run {
    /// Takes over the living particles of the emitters that an edit left with the same records.
    pub fn carried_over(cx: &mut Context, family: &Family, old_program: &Program, old_runs: &[Run]) -> Self {
        let mut old_pool = |index: usize| {
            let name = &cx.emitter(index).name.name;
            let (old_family, run, place) =
                old_program.families.iter().zip(old_runs.iter()).find_map(|(family, run)| {
                    let place = family
                        .members
                        .iter()
                        .position(|member| old_program.effect.emitters[*member].name.name == *name)?;
                    Some((family, run, place))
                })?;
            let pool = run.pools.get(place).filter(|_| {
                old_family.step_rate == family.step_rate && run.step >= run.exact_from && !run.halted.contains(&place)
            })?;
            let shape = PoolShape::new(cx.program, family, index).holding(pool.shape.slots);
            let copy = (shape.record == pool.shape.record).then(|| pool.copy(cx.commands, shape).ok()).flatten()?;
            cx.commands.add(Command::Zero(copy.words.clone(), DROPPED));
            let inherited = run.inherited_rooms.as_ref().map_or(0, |rooms| rooms[place]);
            Some((run.step, copy, run.rooms.get(place).map_or(inherited, |room| inherited.max(*room))))
        };
        let kept: Option<Vec<(i64, Pool, u64)>> = family.members.iter().map(|index| old_pool(*index)).collect();
        match kept {
            Some(kept) if kept.iter().all(|(step, ..)| *step == kept[0].0) => {
                let step = kept[0].0;
                let (pools, rooms) = kept.into_iter().map(|(_, pool, room)| (pool, room)).unzip();
                Self { pools, step, began: step, exact_from: step, inherited_rooms: Some(rooms), ..Self::default() }
            }
            _ => Self::default(),
        }
    }

    /// A member's pool, and the time of its state.
    pub fn pool(&self, family: &Family, place: usize) -> Option<(&Pool, f64)> {
        self.pools
            .get(place)
            .filter(|_| !self.halted.contains(&place))
            .map(|pool| (pool, self.step as f64 / family.step_rate))
    }

    pub fn checkpoint_bytes(&self) -> u64 {
        self.checkpoints.bytes()
    }

    /// Forgets every state that a change of the input from this time on would have altered.
    pub fn forget_from(&mut self, family: &Family, seconds: f64) {
        let step = step_at(seconds, family.step_rate);
        self.checkpoints.forget_from(step);
        if self.step >= step {
            self.pools.clear();
        }
    }

    /// Steps to the end of the step in which a time lies. Gives the share done if the deadline came first.
    pub fn reach(&mut self, cx: &mut Context, family: &Family, seconds: f64, deadline: Option<Instant>) -> Option<f32> {
        let target = step_at(seconds, family.step_rate);
        // A closure that has failed is not tried again until an edit or a seek back.
        if self.halted.len() == family.members.len() && target >= self.step {
            return None;
        }
        self.choose_start(cx, family, target);
        let keeps_checkpoints = deadline.is_some() || self.window(family).is_none();
        let (mut batch, mut queued, mut since) = (1, 0, Instant::now());
        while self.step < target && self.halted.len() < family.members.len() {
            self.take_step(cx, family);
            if self.step == self.exact_from && !self.window_held(cx, family) {
                self.needs_whole_past = true;
                self.pools.clear();
                self.choose_start(cx, family, target);
            }
            let every = (CHECKPOINT_SECONDS * family.step_rate).ceil() as i64;
            let exact = self.inherited_rooms.is_none() && self.halted.is_empty() && self.step >= self.exact_from;
            if keeps_checkpoints && exact && self.step % every == 0 {
                let cap = limits::CHECKPOINT_BYTES / cx.program.families.len() as u64;
                self.checkpoints.keep(cx.commands, self.step, &self.pools, cap);
            }
            queued += 1;
            let late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
            let heavy = deadline.is_some() && queued * self.rooms.iter().sum::<u64>() > QUEUED_SLOTS;
            if self.step < target && (queued >= batch || heavy || late()) {
                cx.commands.end_frame();
                cx.commands.gpu.wait();
                if late() {
                    return Some((self.step - self.began) as f32 / (target - self.began) as f32);
                }
                batch =
                    if since.elapsed() < Duration::from_millis(8) { (batch * 2).min(64) } else { (batch / 2).max(1) };
                (queued, since) = (0, Instant::now());
            }
        }
        None
    }

    /// How many steps a replay needs before it equals straight play, if not all.
    fn window(&self, family: &Family) -> Option<i64> {
        match family.replay {
            Replay::Window { seconds } | Replay::CheckedWindow { seconds } if !self.needs_whole_past => {
                Some((seconds * family.step_rate).ceil() as i64 + 1)
            }
            _ => None,
        }
    }

    fn window_held(&self, cx: &mut Context, family: &Family) -> bool {
        let dropped = |pool: &Pool| cx.commands.read::<u32>(&pool.words, DROPPED)[0] > 0;
        !matches!(family.replay, Replay::CheckedWindow { .. }) || !(self.set_age || self.pools.iter().any(dropped))
    }

    /// Keeps the present state, or replaces it with the one from which the target is reached soonest.
    fn choose_start(&mut self, cx: &mut Context, family: &Family, target: i64) {
        let leap = (target - self.step) as f64 / family.step_rate;
        let edited = self.inherited_rooms.is_some();
        let usable =
            !self.pools.is_empty() && target >= self.step.max(self.exact_from) && !(edited && leap > SEEK_SECONDS);
        if usable && leap <= SEEK_SECONDS {
            return;
        }
        let first = first_step(cx, family, target) - 1;
        let window = self.window(family).map(|steps| target - steps).filter(|start| *start > first);
        let checkpoint = self.checkpoints.latest(target).filter(|(step, _)| *step >= window.unwrap_or(first));
        let start = checkpoint.map_or(window.unwrap_or(first), |(step, _)| *step);
        if usable && self.step >= start {
            self.began = if self.step >= self.exact_from && self.began < start { self.step } else { self.began };
            return;
        }
        self.pools.clear();
        let restored = checkpoint.and_then(|(_, pools)| copy_all(cx.commands, pools));
        (self.step, self.exact_from) = match (&restored, window) {
            (Some(_), _) => (start, start),
            (None, Some(start)) => (start, target),
            (None, None) => (first, first),
        };
        (self.began, self.inherited_rooms, self.set_age) = (self.step, None, false);
        self.pools = restored.unwrap_or_default();
        self.halted.clear();
    }

    fn take_step(&mut self, cx: &mut Context, family: &Family) {
        (self.step, self.steps_taken) = (self.step + 1, self.steps_taken + 1);
        let seconds = self.step as f64 / family.step_rate;
        self.rooms = (0..family.members.len()).map(|place| room_at(cx, family, place, seconds)).collect();
        let rooms: Vec<u64> =
            (0..family.members.len()).map(|place| self.make_room(cx, family, place, seconds)).collect();
        if self.pools.len() < rooms.len() {
            self.pools.clear();
            self.halted = (0..rooms.len()).collect();
        }
        for (place, room) in rooms.into_iter().enumerate() {
            if !self.halted.contains(&place)
                && let Err(fault) = self.step_member(cx, family, place, room)
            {
                cx.note(family.members[place], fault);
                self.halted.push(place);
            }
        }
        cx.commands.add(Command::Owner(None));
    }

    fn step_member(&mut self, cx: &mut Context, family: &Family, place: usize, room: u64) -> Result<(), Diagnostic> {
        Stepper { family, pools: &self.pools, place, step: self.step, room }.step(cx)?;
        if let Some(Update::Closure(closure, _)) = &cx.emitter(family.members[place]).update {
            let seconds = self.step as f64 / family.step_rate;
            self.set_age |= scripted::run(cx.commands, &mut self.pools[place], closure.as_ref(), seconds, family.dt())?;
        }
        Ok(())
    }

    /// Grows a pool to hold all that may be listed after the step that ends at a time, and gives the room for births.
    fn make_room(&mut self, cx: &mut Context, family: &Family, place: usize, seconds: f64) -> u64 {
        let (index, held) = (family.members[place], self.pools.get(place));
        let shape = held.map_or_else(|| PoolShape::new(cx.program, family, index), |pool| pool.shape);
        let (emitter, most) = (cx.emitter(index), family.rooms[place].ceiling.min(shape.most_slots()));
        // Particles from before an edit live beside the new ones for a while.
        let (own, inherited) = (self.rooms[place], self.inherited_rooms.as_ref().map_or(0, |rooms| rooms[place]));
        let room = (own.max(inherited) + own.min(inherited).min(limits::ENDLESS_CAPACITY)).min(most);
        let need = match emitter.update {
            Some(Update::Closure(..)) => {
                let due = cx.timeline.count(index, (self.step - 1) as f64 / family.step_rate, seconds);
                room.min(held.map_or(0, |pool| pool.listed).saturating_add(due))
            }
            _ => room,
        };
        if held.is_some() && shape.slots >= need || self.pools.len() < place {
            return room;
        }
        // A steady rate's need is known from the start, give or take the steps that the dead stay listed for.
        let listed_dead = emitter.pool().map_or(0.0, |(slots, period)| slots as f64 / period * 5.0 * family.dt());
        let steady = emitter.foreseen_particles() + listed_dead as u64 + 2;
        let ample = if steady >= need { steady } else { need + need / 2 };
        let mut grow = |slots: u64| match held {
            Some(pool) => pool.copy(cx.commands, shape.holding(slots)),
            None => Pool::new(&cx.commands.gpu, shape.holding(slots)),
        };
        match grow(ample.min(most)).or_else(|_| grow(need.max(1))) {
            Ok(pool) if held.is_some() => self.pools[place] = pool,
            Ok(pool) => self.pools.push(pool),
            Err(fault) => {
                cx.note(index, fault);
                return shape.slots.min(room);
            }
        }
        room
    }

    /// The forces on a particle, in the order of its emitter's.
    pub fn forces(&self, cx: &mut Context, family: &Family, place: usize, id: u32) -> Vec<Vec3> {
        let bytes = cx.emitter(family.members[place]).forces.len() as u64 * ROW;
        let (Some(pool), Ok(rows)) = (self.pools.get(place), Store::new(&cx.commands.gpu, bytes)) else {
            return Vec::new();
        };
        Stepper { family, pools: &self.pools, place, step: self.step, room: pool.shape.slots }.explain(cx, id, &rows);
        cx.commands.read::<Vec4>(&rows, 0..bytes).into_iter().map(Vec4::truncate).collect()
    }

    /// Takes a step on a copy, so that it can be timed.
    pub fn rehearse(&self, cx: &mut Context, family: &Family) {
        if let Some(pools) = copy_all(cx.commands, &self.pools).filter(|pools| !pools.is_empty()) {
            Self { pools, step: self.step, halted: self.halted.clone(), ..Self::default() }.take_step(cx, family);
        }
    }
}

/// The most particles that a member may have at a time. It follows from the script and the input alone.
pub fn room_at(cx: &mut Context, family: &Family, place: usize, seconds: f64) -> u64 {
    let room = &family.rooms[place];
    if room.guessed && !room.feeds.is_empty() && cx.emitter(family.members[place]).props.has(Prop::Capacity) {
        return room.ceiling;
    }
    let fed = room.feeds.iter().map(|(ancestor, (factor, window))| {
        match cx.timeline.count(*ancestor, seconds - window, seconds) {
            0 if factor.is_finite() => 0.0,
            births => factor * births.max(1) as f64,
        }
    });
    (fed.sum::<f64>() as u64).max(if room.guessed { GUESSED_SLOTS } else { 0 }).min(room.ceiling)
}

/// The step of the earliest birth, which lies before time 0 if an emitter is pre-charged.
fn first_step(cx: &mut Context, family: &Family, target: i64) -> i64 {
    cx.timeline.reach(target as f64 / family.step_rate, None);
    let charge =
        family.members.iter().map(|index| cx.emitter(*index).props.number(Prop::EmitterTime)).fold(0.0, f64::max);
    step_at(-charge, family.step_rate).min(target)
}
