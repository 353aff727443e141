//! Brings a group of simulated emitters to a time: by stepping on, from a checkpoint, or by a replay.

mod capacity;
mod checkpoints;
mod pool;
mod scripted;
mod step;

use std::ops::Range;

pub use capacity::capacity_at;
use glam::{Vec3, Vec4};
pub use pool::{Pool, PoolShape};

use super::buffers::{ROW, StorageBuffer};
use super::context::FrameContext;
use super::ticket::{Arrival, Ticket};
use crate::compile::{Program, Replay, SimulationGroup};
use crate::diagnostic::Diagnostic;
use crate::effect::Update;
use crate::limits;
use crate::shader::abi::{POOL_DROPPED, POOL_NOT_FINITE};
use checkpoints::{Checkpoints, copy_all};
use scripted::ClosureStep;
use step::Stepper;

/// A leap of the clock longer than this is a seek, not a slow frame.
const SEEK_SECONDS: f64 = 1.0;
const CHECKPOINT_SECONDS: f64 = 1.0;
/// The bytes of a pool that count dropped births, and those that hold all its warnings.
const DROPPED: Range<u64> = POOL_DROPPED as u64 * 4..(POOL_DROPPED as u64 + 1) * 4;
const WARNINGS: Range<u64> = DROPPED.start..(POOL_NOT_FINITE as u64 + 1) * 4;

/// The first step that ends at or after a time.
pub fn step_at(seconds: f64, step_rate: f64) -> i64 {
    (seconds * step_rate - 1e-5).ceil() as i64
}

/// A simulated emitter between two steps.
#[derive(Clone, Copy)]
pub struct SteppedEmitter<'a> {
    pub pool: &'a Pool,
    pub state_seconds: f64,
    pub dt: f64,
    pub capacity: u64,
}

/// A step that some members have yet to take.
struct OpenStep {
    capacities: Vec<u64>,
    /// The one whose turn it is, and its closure, once its own commands are recorded.
    member: usize,
    closure: Option<ClosureStep>,
}

/// The state of one simulation group.
#[derive(Default)]
pub struct GroupState {
    /// One for each member, or none before the first step.
    pools: Vec<Pool>,
    /// The last step that was begun.
    step: i64,
    open_step: Option<OpenStep>,
    /// The step at which this replay began, and the first at which it equals straight play.
    began: i64,
    exact_from: i64,
    /// Whether a replay of a window dropped a birth, while that is being read back.
    window_check: Option<Ticket<bool>>,
    /// Whether such a replay turned out to depend on more of the past.
    needs_whole_past: bool,
    has_set_age: bool,
    /// Of each member in the last step.
    capacities: Vec<u64>,
    /// If particles were made under rules that have since been edited, the most that those rules allowed.
    inherited_capacities: Option<Vec<u64>>,
    /// Every step taken, replays included.
    pub steps_taken: u64,
    /// The members that an error has stopped.
    halted: Vec<usize>,
    checkpoints: Checkpoints,
    /// A copy from before the open step.
    last_whole_step: Option<Box<Self>>,
}

impl GroupState {
    /// Takes over the living particles of the emitters that an edit left with the same records.
    pub fn carried_over(
        cx: &mut FrameContext,
        group: &SimulationGroup,
        old_program: &Program,
        old_states: &[Self],
    ) -> Self {
        let mut carry = |index: usize| {
            let name = &cx.emitter(index).name.name;
            let mut namesakes =
                old_program.effect.emitters.iter().enumerate().filter(|(_, old)| old.name.name == *name);
            let (number, member) = namesakes.find_map(|(old, _)| old_program.group_of(old))?;
            let old = old_states.get(number)?;
            let is_usable = old_program.groups[number].step_rate == group.step_rate
                && old.step >= old.exact_from
                && !old.halted.contains(&member);
            let pool = old.pools.get(member).filter(|_| is_usable)?;
            let shape = PoolShape::new(cx.program, group, index).holding(pool.shape.slots);
            if shape.record != pool.shape.record {
                return None;
            }
            let mut copy = pool.copy(cx.commands, shape).ok()?;
            cx.commands.zero_range(&copy.words, WARNINGS);
            if old.open_step.is_some() {
                // The closure has not counted this step's births, and does not get to finish it.
                copy.listed = shape.slots;
            }
            let inherited = old.inherited_capacities.as_ref().map_or(0, |capacities| capacities[member]);
            Some((old.step, copy, old.capacities.get(member).map_or(inherited, |own| inherited.max(*own))))
        };
        let kept: Option<Vec<(i64, Pool, u64)>> = group.members.iter().map(|index| carry(*index)).collect();
        match kept {
            Some(kept) if kept.iter().all(|(step, ..)| *step == kept[0].0) => {
                let step = kept[0].0;
                let (pools, capacities) = kept.into_iter().map(|(_, pool, capacity)| (pool, capacity)).unzip();
                Self {
                    pools,
                    step,
                    began: step,
                    exact_from: step,
                    inherited_capacities: Some(capacities),
                    ..Self::default()
                }
            }
            _ => Self::default(),
        }
    }

    /// Nothing for a member that an error has stopped.
    pub fn member(&self, group: &SimulationGroup, member: usize) -> Option<SteppedEmitter<'_>> {
        if self.halted.contains(&member) {
            return None;
        }
        let pool = self.pools.get(member)?;
        let capacity = match (&self.inherited_capacities, self.capacities.get(member)) {
            (None, Some(capacity)) => *capacity,
            _ => pool.shape.slots,
        };
        Some(SteppedEmitter { pool, state_seconds: self.step as f64 / group.step_rate, dt: group.dt(), capacity })
    }

    /// A copy of its particles to draw from, if it stands between two steps that equal straight play.
    fn snapshot(&self, cx: &mut FrameContext) -> Option<Self> {
        if self.open_step.is_some() || self.step < self.exact_from || self.pools.is_empty() {
            return None;
        }
        Some(Self {
            pools: copy_all(cx.commands, &self.pools)?,
            step: self.step,
            halted: self.halted.clone(),
            ..Self::default()
        })
    }

    /// The latest state that can be drawn.
    pub fn latest_whole(&self) -> Option<&Self> {
        match self.open_step {
            Some(_) => self.last_whole_step.as_deref(),
            None => (self.step >= self.exact_from && self.window_check.is_none()).then_some(self),
        }
    }

    /// The time at the end of its last step.
    pub fn seconds(&self, group: &SimulationGroup) -> f64 {
        self.step as f64 / group.step_rate
    }

    /// Whether it can go on only once the device has done more.
    pub fn is_waiting(&self) -> bool {
        let closure = self.open_step.as_ref().and_then(|open| open.closure.as_ref());
        self.window_check.is_some() || closure.is_some_and(ClosureStep::is_waiting)
    }

    pub fn checkpoint_bytes(&self) -> u64 {
        self.checkpoints.bytes()
    }

    /// Forgets every state that a change of the input from this time on would have altered.
    pub fn forget_from(&mut self, group: &SimulationGroup, seconds: f64) {
        let step = step_at(seconds, group.step_rate);
        self.checkpoints.forget_from(step);
        if self.step >= step {
            self.forget_particles();
        }
    }

    fn forget_particles(&mut self) {
        self.pools.clear();
        self.open_step = None;
        self.window_check = None;
        self.last_whole_step = None;
    }

    /// Records steps up to the end of the one in which a time lies. It stops early when it needs a read-back, when the
    /// queue is full or when told to pause, and then gives the fraction that is done.
    pub fn advance(
        &mut self,
        cx: &mut FrameContext,
        group: &SimulationGroup,
        seconds: f64,
        how: &Advance,
    ) -> Option<f32> {
        let target = step_at(seconds, group.step_rate);
        // A closure that has failed is not tried again until an edit or a seek back.
        if self.halted.len() == group.members.len() && target >= self.step {
            return None;
        }
        self.choose_start(cx, group, target);
        let mut has_stepped = false;
        loop {
            if self.open_step.is_some() {
                if !self.continue_step(cx, group, how.should_pause) {
                    break;
                }
                self.close_step(cx, group, how.keeps_checkpoints);
                has_stepped = true;
            }
            if self.window_check.is_some() {
                match Ticket::collect(&mut self.window_check) {
                    Arrival::Waiting => break,
                    Arrival::Ready(false) => {}
                    Arrival::Ready(true) | Arrival::Dropped => {
                        self.needs_whole_past = true;
                        self.forget_particles();
                        self.choose_start(cx, group, target);
                    }
                }
            }
            if self.step >= target || self.halted.len() == group.members.len() {
                return None;
            }
            if cx.commands.is_full() || has_stepped && (how.should_pause)() {
                break;
            }
            if how.keeps_snapshots
                && group.members.iter().any(|index| matches!(cx.emitter(*index).update, Some(Update::Closure(..))))
            {
                self.last_whole_step = self.snapshot(cx).map(Box::new);
            }
            self.open_next_step(cx, group);
        }
        let done = self.step - i64::from(self.open_step.is_some()) - self.began;
        Some((done as f32 / (target - self.began).max(1) as f32).clamp(0.0, 1.0))
    }

    /// How many steps a replay needs before it equals straight play, if not all.
    fn window(&self, group: &SimulationGroup) -> Option<i64> {
        match group.replay {
            Replay::Window { seconds } | Replay::CheckedWindow { seconds } if !self.needs_whole_past => {
                Some((seconds * group.step_rate).ceil() as i64 + 1)
            }
            _ => None,
        }
    }

    /// Keeps the present state, or replaces it with the one from which the target is reached soonest.
    fn choose_start(&mut self, cx: &mut FrameContext, group: &SimulationGroup, target: i64) {
        let leap = (target - self.step) as f64 / group.step_rate;
        let is_edited = self.inherited_capacities.is_some();
        let is_usable =
            !self.pools.is_empty() && target >= self.step.max(self.exact_from) && !(is_edited && leap > SEEK_SECONDS);
        if is_usable && leap <= SEEK_SECONDS {
            return;
        }
        let first = capacity::first_step(cx, group, target) - 1;
        let window = self.window(group).map(|steps| target - steps).filter(|start| *start > first);
        let earliest = window.unwrap_or(first);
        let checkpoint = self.checkpoints.latest(target).filter(|(step, _)| *step >= earliest);
        let start = checkpoint.map_or(earliest, |(step, _)| *step);
        if is_usable && self.step >= start {
            if self.step >= self.exact_from && self.began < start {
                self.began = self.step;
            }
            return;
        }
        // The old pools go first, to leave room for the new.
        self.pools.clear();
        let restored = checkpoint.and_then(|(_, pools)| copy_all(cx.commands, pools));
        self.forget_particles();
        self.step = if restored.is_some() { start } else { earliest };
        self.exact_from = if restored.is_none() && window.is_some() { target } else { self.step };
        self.began = self.step;
        self.inherited_capacities = None;
        self.has_set_age = false;
        self.pools = restored.unwrap_or_default();
        self.halted.clear();
    }

    fn open_next_step(&mut self, cx: &mut FrameContext, group: &SimulationGroup) {
        self.step += 1;
        self.steps_taken += 1;
        let members = 0..group.members.len();
        self.capacities = members.clone().map(|member| capacity_at(cx, group, member, self.seconds(group))).collect();
        let capacities: Vec<u64> = members.clone().map(|member| self.grow_capacity(cx, group, member)).collect();
        if self.pools.len() < capacities.len() {
            self.pools.clear();
            self.halted = members.collect();
        }
        self.open_step = Some(OpenStep { capacities, member: 0, closure: None });
    }

    /// Gives true once every member has taken the open step.
    fn continue_step(
        &mut self,
        cx: &mut FrameContext,
        group: &SimulationGroup,
        should_pause: &dyn Fn() -> bool,
    ) -> bool {
        let Some(mut open) = self.open_step.take() else { return true };
        while open.member < group.members.len() {
            let index = group.members[open.member];
            cx.commands.owner = Some(index);
            let outcome = self.step_member(cx, group, &mut open, should_pause);
            cx.commands.owner = None;
            match outcome {
                Ok(true) => {}
                Ok(false) => {
                    self.open_step = Some(open);
                    return false;
                }
                Err(error) => {
                    let error = match (&open.closure, &cx.emitter(index).update) {
                        (Some(_), Some(update)) => error.at(update.span()),
                        _ => error,
                    };
                    cx.note(index, error);
                    self.halted.push(open.member);
                }
            }
            open.member += 1;
            open.closure = None;
        }
        true
    }

    fn stepper<'a>(
        &'a self,
        program: &'a Program,
        group: &'a SimulationGroup,
        member: usize,
        capacity: u64,
    ) -> Option<Stepper<'a>> {
        let plan = program.emitters[group.members[member]].simulation.as_ref()?;
        (member < self.pools.len()).then_some(Stepper {
            group,
            plan,
            pools: &self.pools,
            member,
            step: self.step,
            capacity,
        })
    }

    /// Gives true once the member whose turn it is has taken the step.
    fn step_member(
        &mut self,
        cx: &mut FrameContext,
        group: &SimulationGroup,
        open: &mut OpenStep,
        should_pause: &dyn Fn() -> bool,
    ) -> Result<bool, Diagnostic> {
        let member = open.member;
        if self.halted.contains(&member) {
            return Ok(true);
        }
        if open.closure.is_none()
            && let Some(stepper) = self.stepper(cx.program, group, member, open.capacities[member])
        {
            stepper.step(cx)?;
            cx.commands.reuse_indirect();
        }
        let Some(Update::Closure(closure, _)) = &cx.emitter(group.members[member]).update else { return Ok(true) };
        let times = [self.seconds(group), group.dt()];
        let pool = &mut self.pools[member];
        let running = open.closure.get_or_insert_with(|| ClosureStep::start(cx.commands, pool, group.dt()));
        let is_done = running.resume(&cx.commands.gpu, pool, closure.as_ref(), times, should_pause)?;
        self.has_set_age |= running.has_set_age;
        Ok(is_done)
    }

    fn close_step(&mut self, cx: &mut FrameContext, group: &SimulationGroup, keeps_checkpoints: bool) {
        if self.step == self.exact_from && matches!(group.replay, Replay::CheckedWindow { .. }) {
            let has_set_age = self.has_set_age;
            let counts = self.pools.iter().map(|pool| cx.commands.read(&pool.words, DROPPED)).collect();
            self.window_check =
                Some(Ticket::all(counts).map(move |counts| has_set_age || counts.iter().any(|count| count[0] > 0)));
            return;
        }
        let every = (CHECKPOINT_SECONDS * group.step_rate).ceil() as i64;
        let is_exact = self.inherited_capacities.is_none() && self.halted.is_empty() && self.step >= self.exact_from;
        if (keeps_checkpoints || self.window(group).is_none()) && is_exact && self.step % every == 0 {
            let cap = limits::CHECKPOINT_BYTES / cx.program.groups.len() as u64;
            self.checkpoints.keep(cx.commands, self.step, &self.pools, cap);
        }
    }

    /// The forces on a particle, in the order of its emitter's.
    pub fn forces(
        &self,
        cx: &mut FrameContext,
        group: &SimulationGroup,
        member: usize,
        id: u32,
    ) -> Result<Ticket<Vec<Vec3>>, Diagnostic> {
        let slots = self.pools.get(member).map_or(0, |pool| pool.shape.slots);
        let Some(stepper) = self.stepper(cx.program, group, member, slots) else {
            return Ok(Ticket::ready(Vec::new()));
        };
        let bytes = cx.emitter(group.members[member]).forces.len() as u64 * ROW;
        let forces = StorageBuffer::new(&cx.commands.gpu, "forces", bytes)?;
        stepper.explain_forces(cx, id, &forces)?;
        let rows = cx.commands.read(&forces, 0..bytes);
        Ok(rows
            .map(|words| bytemuck::pod_collect_to_vec::<u32, Vec4>(&words).into_iter().map(Vec4::truncate).collect()))
    }

    /// Records the GPU's part of a step on a copy, so that it can be timed.
    pub fn rehearse(&self, cx: &mut FrameContext, group: &SimulationGroup) {
        let Some(mut copy) = self.snapshot(cx) else { return };
        copy.open_next_step(cx, group);
        let Some(open) = copy.open_step.take() else { return };
        for (member, capacity) in open.capacities.into_iter().enumerate() {
            cx.commands.owner = Some(group.members[member]);
            if let Some(stepper) = copy.stepper(cx.program, group, member, capacity) {
                // The real step reports its errors.
                drop(stepper.step(cx));
            }
        }
        cx.commands.owner = None;
    }
}

/// How [`GroupState::advance`] goes about it.
pub struct Advance<'a> {
    pub should_pause: &'a dyn Fn() -> bool,
    /// Whether a seek back is likely. A group whose replay needs all of its past keeps checkpoints in any case.
    pub keeps_checkpoints: bool,
    /// Whether frames are drawn while a closure's step is open, and so need a copy from before it.
    pub keeps_snapshots: bool,
}
