//! The commands of one fixed step of one simulated emitter.

use std::ops::Range;

use glam::Mat4;

use super::pool::{Pool, cell_bits};
use crate::compile::{SimulationGroup, SimulationPlan};
use crate::diagnostic::Diagnostic;
use crate::effect::{Prop, Trigger};
use crate::gpu::commands::{Count, Threads};
use crate::gpu::context::{FrameContext, inverse};
use crate::gpu::lists::{Compaction, Items};
use crate::passes::allocate_spawns::{AllocateSpawnsBindings, AllocateSpawnsParams};
use crate::passes::binding::UniformRows;
use crate::passes::cell_starts::{CellStartsBindings, CellStartsParams};
use crate::passes::emit_events::{EmitEventsBindings, EmitEventsParams};
use crate::passes::explain_force::{ExplainForceBindings, ExplainForceParams};
use crate::passes::groups::{ParticleBindings, SimulationBindings};
use crate::passes::indirect::IndirectParams;
use crate::passes::reserve_events::{ReserveEventsBindings, ReserveEventsParams};
use crate::passes::step::StepBindings;
use crate::passes::substep::SubstepBindings;
use crate::shader::abi::*;

/// Up to this many slots, a thread for each costs less than a dispatch to count those in use.
const FEW_SLOTS: u32 = 256;
/// About the operations that it takes to look at one neighbour.
const NEIGHBOUR_OPERATIONS: f64 = 40.0;

/// One member of a group in one step.
pub struct Stepper<'a> {
    pub group: &'a SimulationGroup,
    pub plan: &'a SimulationPlan,
    /// Of all the members.
    pub pools: &'a [Pool],
    pub member: usize,
    pub step: i64,
    /// Births past this many particles are dropped. It does not depend on how large the pool has grown.
    pub capacity: u64,
}

impl Stepper<'_> {
    fn index(&self) -> usize {
        self.group.members[self.member]
    }

    fn pool(&self) -> &Pool {
        &self.pools[self.member]
    }

    fn slots(&self) -> u32 {
        self.pool().shape.slots as u32
    }

    fn seconds(&self, steps_back: i64) -> f64 {
        (self.step - steps_back) as f64 / self.group.step_rate
    }

    /// Of the particles that have a bit of their flags set.
    fn compaction(&self, bit: u32) -> Compaction<'_> {
        let pool = self.pool();
        let flags_at = pool.shape.flags_at();
        Compaction {
            words: &pool.words,
            most: self.slots(),
            count_at: POOL_LISTED,
            flags_at,
            bit,
            slots_at: Some(POOL_HEADER),
        }
    }

    fn step_uniforms(&self, cx: &mut FrameContext) -> StepUniforms {
        let emitter = cx.emitter(self.index());
        let shape = &self.pool().shape;
        let motion = cx.frame(self.index(), self.seconds(0)) * inverse(cx.frame(self.index(), self.seconds(1)));
        let first_stage_part = if self.plan.rules.has_contacts() { 4 } else { 2 };
        StepUniforms {
            frame_motion: motion.into(),
            flock_radii: self.plan.rules.flock_radii,
            ball_diameter: self.plan.rules.ball_diameter,
            trail_seconds: emitter.trail_seconds() as f32,
            pins: emitter.pins.len() as u32,
            flags_at: shape.flags_at(),
            list_at: self.compaction(0).list_at(),
            cell_metres: self.plan.rules.cell_metres(),
            cell_mask: (1 << cell_bits(self.capacity)) - 1,
            cell_keys_at: shape.cell_keys_at(),
            cell_starts_at: shape.cell_starts_at(),
            substeps: 1,
            slots: self.slots(),
            starts_at: 2 * self.slots(),
            details_at: 3 * self.slots(),
            stage_starts_at: first_stage_part * self.slots(),
            stage_sums_at: (first_stage_part + 1) * self.slots(),
            contacts_at: shape.contacts_at(),
            ..Default::default()
        }
    }

    fn particle_bindings(&self, cx: &mut FrameContext) -> Result<ParticleBindings, Diagnostic> {
        let mut uniforms = cx.emitter_uniforms(self.index(), self.seconds(0));
        uniforms.dt = self.group.dt() as f32;
        self.pool().shape.describe(&mut uniforms);
        let batches =
            cx.spawn_batches(&mut uniforms, self.index(), [self.seconds(1), self.seconds(0)], self.capacity)?;
        Ok(ParticleBindings {
            emitter: uniforms.into(),
            data: UniformRows(cx.data(&self.plan.data, self.seconds(0), self.group.dt(), None)),
            images: cx.images(&self.plan.images),
            spawn_batches: Some(batches),
            model: cx.model(self.index()),
        })
    }

    fn bindings(&self, particles: &ParticleBindings, stepping: StepUniforms) -> SimulationBindings {
        let pool = self.pool();
        SimulationBindings {
            particles: particles.clone(),
            stepping: stepping.into(),
            pool: (&*pool.words).into(),
            records: (&*pool.records).into(),
            more_records: pool.more_records.as_deref().map(Into::into),
            history: pool.history.as_deref().map(Into::into),
            neighbours: pool.neighbours.as_deref().map(Into::into),
            sweeps: pool.sweeps.as_deref().map(Into::into),
        }
    }

    fn likely_particles(&self) -> u32 {
        self.slots().min(self.capacity as u32)
    }

    fn each_listed(&self, cx: &mut FrameContext) -> Threads {
        if self.slots() <= FEW_SLOTS {
            return Threads::exactly(self.slots());
        }
        let all = IndirectParams { count_at: POOL_LISTED, items_each: 1, most: u32::MAX, ..Default::default() };
        let arguments = cx.commands.write_indirect(&self.plan.passes.indirect, &self.pool().words, all);
        Threads::new(Count::Indirect { arguments, about: self.likely_particles(), spread: 1 })
    }

    /// For a pass in which each particle looks at those in the cells around it.
    fn meeting_neighbours(&self, threads: Threads) -> Threads {
        let per_row = if self.plan.rules.has_contacts() { CONTACTS_PER_ROW } else { NEIGHBOURS_PER_ROW };
        let candidates = if self.plan.passes.grid.is_some() { self.likely_particles().min(9 * per_row) } else { 0 };
        threads.each_doing(f64::from(candidates) * NEIGHBOUR_OPERATIONS)
    }

    /// Copies the particles' state for others to read, and sorts them into grid cells. Gives a thread for each, if the
    /// particles read each other at all.
    fn gather_neighbours(
        &self,
        cx: &mut FrameContext,
        particles: &ParticleBindings,
        stepping: &mut StepUniforms,
    ) -> Option<Threads> {
        let copy = self.plan.passes.copy_neighbours.as_ref()?;
        if let Some(sweeps) = &self.pool().sweeps {
            cx.commands.zero(sweeps);
        }
        let threads = self.each_listed(cx);
        let substeps = self.plan.rules.substeps.unwrap_or(1);
        cx.commands.dispatch(copy, self.bindings(particles, StepUniforms { substeps, ..*stepping }), threads.clone());
        if let Some((sort, cell_starts)) = &self.plan.passes.grid {
            let words = &*self.pool().words;
            let listed = Items { most: self.slots(), count_at: Some(POOL_LISTED) };
            let sorted = cx.commands.sort(sort, words, listed, stepping.cell_keys_at, cell_bits(self.capacity));
            let params = CellStartsParams { sorted_keys_at: sorted.keys_at, starts_at: stepping.cell_starts_at };
            let bindings = CellStartsBindings { params: params.into(), pool: words.into() };
            cx.commands.dispatch(cell_starts, bindings, Threads::exactly(stepping.cell_mask + 1));
            stepping.cell_list_at = sorted.list_at;
        }
        Some(threads)
    }

    /// Leaves the uniforms with the halves of the neighbours that the last substep read and wrote.
    fn take_substeps(
        &self,
        cx: &mut FrameContext,
        particles: &ParticleBindings,
        stepping: &mut StepUniforms,
        threads: Threads,
    ) {
        let (Some(substeps), Some(pass)) = (self.plan.rules.substeps, &self.plan.passes.substep) else { return };
        let seconds = self.group.dt() / f64::from(substeps);
        let (stages, contacts) = (self.plan.rules.stages, &self.plan.passes.contacts);
        let threads = self.meeting_neighbours(threads);
        if let Some((list, _)) = contacts {
            cx.commands.dispatch(
                list,
                self.bindings(particles, StepUniforms { substeps, ..*stepping }),
                threads.clone(),
            );
        }
        for substep in 0..substeps {
            let end = self.seconds(0) - f64::from(substeps - 1 - substep) * seconds;
            let particles = ParticleBindings {
                data: UniformRows(cx.data(&self.plan.data, end, seconds, None)),
                ..particles.clone()
            };
            for stage in 0..stages {
                stepping.neighbours_at = (substep * stages + stage) % 2 * self.slots();
                stepping.next_neighbours_at = self.slots() - stepping.neighbours_at;
                let simulation = self.bindings(&particles, StepUniforms { substeps, substep, stage, ..*stepping });
                if let (Some((_, choose_partners)), 0) = (contacts, stage) {
                    cx.commands.dispatch(choose_partners, simulation.clone(), threads.clone());
                }
                cx.commands.dispatch(pass, SubstepBindings { simulation }, threads.clone());
            }
        }
        if stages > 1 {
            stepping.neighbours_at = stepping.stage_starts_at;
        }
    }

    /// Gives a thread for each place that the step fills.
    fn allocate_spawns(&self, cx: &mut FrameContext) -> Threads {
        let props = &cx.emitter(self.index()).props;
        let arguments = cx.commands.new_indirect();
        let params = AllocateSpawnsParams {
            timed_births: cx.timeline.count(self.index(), self.seconds(1), self.seconds(0)).min(1 << 30) as u32,
            slots: self.capacity as u32,
            capacity: if props.has(Prop::Capacity) { props.number(Prop::Capacity) as u32 } else { u32::MAX },
            indirect_at: arguments.index,
        };
        cx.commands.compact(&self.plan.passes.allocate_spawns, &self.compaction(FLAG_KEPT.ilog2()), |list| {
            AllocateSpawnsBindings {
                list,
                params: params.into(),
                events: (&*self.pool().events).into(),
                indirect: (&arguments.buffer).into(),
            }
        });
        Threads::new(Count::Indirect { arguments, about: self.likely_particles(), spread: 1 })
    }

    pub fn step(&self, cx: &mut FrameContext) -> Result<(), Diagnostic> {
        let particles = self.particle_bindings(cx)?;
        let mut stepping = self.step_uniforms(cx);
        if let Some(threads) = self.gather_neighbours(cx, &particles, &mut stepping) {
            self.take_substeps(cx, &particles, &mut stepping, threads);
        }
        let mut threads = self.allocate_spawns(cx);
        if self.plan.rules.substeps.is_none() {
            threads = self.meeting_neighbours(threads);
        }
        let simulation = self.bindings(&particles, stepping);
        let bindings = StepBindings { simulation: simulation.clone(), events: (&*self.pool().events).into() };
        cx.commands.dispatch(&self.plan.passes.step, bindings, threads);
        for link in self.group.links.iter().filter(|link| link.parent == self.index()) {
            self.emit_events(
                cx,
                &simulation,
                link.emission,
                self.plan.rules.flag_bits[link.emission].clone(),
                link.child,
            );
        }
        Ok(())
    }

    fn emit_events(
        &self,
        cx: &mut FrameContext,
        simulation: &SimulationBindings,
        number: usize,
        bits: Range<u32>,
        child: usize,
    ) {
        let emission = &cx.emitter(self.index()).emissions[number];
        let (Some(hearer), Some((reserve, emit)), 1..) =
            (self.group.member_of(child), &self.plan.passes.events, emission.count)
        else {
            return;
        };
        let (trigger, interval) = match emission.trigger {
            Trigger::Birth => (TRIGGER_BIRTH, 0.0),
            Trigger::Collision => (TRIGGER_COLLISION, 0.0),
            Trigger::Interval { seconds } => (TRIGGER_INTERVAL, seconds as f32),
            Trigger::Death | Trigger::Condition(_) => (TRIGGER_AT_END, 0.0),
        };
        // A child that has had its turn in this step hears the event in the next.
        let delay = if hearer > self.member { 0.0 } else { self.group.dt() as f32 };
        let heard = &self.pools[hearer];
        for (repeat, bit) in (0..).zip(bits) {
            let arguments = cx.commands.new_indirect();
            let room = ReserveEventsParams {
                births_each: emission.count,
                most_events: heard.shape.most_events() as u32,
                indirect_at: arguments.index,
            };
            cx.commands.compact(reserve, &self.compaction(bit), |list| ReserveEventsBindings {
                list,
                params: room.into(),
                events: (&*heard.events).into(),
                indirect: (&arguments.buffer).into(),
            });
            let salt = self.step as u32 ^ (bit << 26);
            let params = EmitEventsParams { trigger, interval, repeat, births_each: emission.count, delay, salt };
            let bindings = EmitEventsBindings {
                simulation: simulation.clone(),
                params: params.into(),
                events: (&*heard.events).into(),
            };
            cx.commands.dispatch(
                emit,
                bindings,
                Threads::new(Count::Indirect { arguments, about: self.likely_particles(), spread: 1 }),
            );
        }
    }

    /// Writes each force on one particle into a row of `forces`.
    pub fn explain_forces(&self, cx: &mut FrameContext, id: u32, forces: &wgpu::Buffer) -> Result<(), Diagnostic> {
        let particles = self.particle_bindings(cx)?;
        let substeps = self.plan.rules.substeps.unwrap_or(1);
        let mut stepping = StepUniforms { frame_motion: Mat4::IDENTITY, substeps, ..self.step_uniforms(cx) };
        let threads = self.gather_neighbours(cx, &particles, &mut stepping).unwrap_or_else(|| self.each_listed(cx));
        let simulation = self.bindings(&particles, stepping);
        for force in 0..cx.emitter(self.index()).forces.len() as u32 {
            let params = ExplainForceParams { id, force }.into();
            let bindings = ExplainForceBindings { simulation: simulation.clone(), params, forces: forces.into() };
            cx.commands.dispatch(&self.plan.passes.explain_force, bindings, threads.clone());
        }
        Ok(())
    }
}
