//! The commands of one fixed step of a family.

use glam::Mat4;

use super::pool::{Pool, cell_bits};
use crate::compile::{Family, Program};
use crate::diagnostic::Diagnostic;
use crate::effect::{Prop, Trigger};
use crate::gpu::Gpu;
use crate::gpu::bindings::Group;
use crate::gpu::commands::{Command, Inputs, Threads};
use crate::gpu::job::Context;
use crate::gpu::order::{self, Items, Pick, SORT_KERNELS};
use crate::shader::abi::*;
use crate::shader::simulation::SimulationShader;
use crate::shader::template::Template;

/// Up to this many slots, a thread for each costs less than a dispatch to count those in use.
const FEW_SLOTS: u32 = 256;

fn kernel(gpu: &Gpu, simulation: &SimulationShader, entry: &'static str) -> wgpu::ComputePipeline {
    gpu.kernel(&simulation.shader, entry, &[Group::Particles])
}

pub fn prepare(gpu: &Gpu, program: &Program) {
    for (emitter, plan) in program.effect.emitters.iter().zip(&program.emitters) {
        let Some(simulation) = &plan.simulation else { continue };
        let (on_grid, raises) = (simulation.reach.max_element() > 0.0, !emitter.raises.is_empty());
        let own = [
            ("step_particles", true),
            ("raise", raises),
            ("copy_crowd", on_grid || simulation.linked),
            ("substep", simulation.substeps.is_some()),
        ];
        own.into_iter().filter(|(_, used)| *used).for_each(|(entry, _)| drop(kernel(gpu, simulation, entry)));
        let ordering = SORT_KERNELS.into_iter().chain(["rank", "find_starts"]).filter(|_| on_grid);
        ordering.for_each(|entry| drop(order::kernel(gpu, Template::Order, entry)));
        ["plan", "admit"]
            .into_iter()
            .chain(raises.then_some("reserve"))
            .for_each(|entry| drop(order::kernel(gpu, Template::Ledger, entry)));
    }
}

/// One member of a family in one step.
pub struct Stepper<'a> {
    pub family: &'a Family,
    pub pools: &'a [Pool],
    pub place: usize,
    pub step: i64,
    /// Births past this many particles are dropped. It does not depend on how large the pool has grown.
    pub room: u64,
}

impl Stepper<'_> {
    fn index(&self) -> usize {
        self.family.members[self.place]
    }

    fn pool(&self) -> &Pool {
        &self.pools[self.place]
    }

    fn seconds(&self, steps_back: i64) -> f64 {
        (self.step - steps_back) as f64 / self.family.step_rate
    }

    fn listed(&self) -> Items {
        Items { most: self.pool().shape.slots as u32, count_at: Some(POOL_LISTED) }
    }

    fn pick(&self, bit: u32) -> Pick {
        Pick {
            items: self.listed(),
            flags_at: self.pool().shape.flags_at(),
            bit,
            slots_at: Some(POOL_HEADER),
            total_at: NOWHERE,
        }
    }

    /// The job, and the place of the data.
    fn job(&self, cx: &mut Context, simulation: &SimulationShader) -> (Job, u32) {
        let (emitter, shape, dt) = (cx.emitter(self.index()), &self.pool().shape, self.family.dt());
        let mut job = Job {
            carry: cx.carry(self.index(), self.seconds(1), self.seconds(0)),
            dt: dt as f32,
            step: self.step as u32,
            substeps: 1,
            linger_seconds: emitter.trail_seconds() as f32,
            keys_at: shape.flags_at(),
            list_at: self.pick(0).list_at(),
            pins: emitter.pins.len() as u32,
            reach: simulation.reach,
            cell_metres: simulation.reach.max_element(),
            cell_mask: (1 << cell_bits(self.room)) - 1,
            cell_keys_at: shape.cell_keys_at(),
            cell_starts_at: shape.cell_starts_at(),
            ..cx.job(self.index(), self.seconds(0))
        };
        shape.describe(&mut job);
        (job, cx.push_data(&simulation.data, self.seconds(0), dt))
    }

    fn dispatch(
        &self,
        cx: &mut Context,
        entry: &'static str,
        (job, data): (Job, u32),
        inbox: &wgpu::Buffer,
        threads: Threads,
    ) {
        let Some(simulation) = &cx.program.emitters[self.index()].simulation else { return };
        let pipeline = kernel(&cx.commands.gpu, simulation, entry);
        let groups =
            vec![cx.particles(self.index(), Some(self.pool()), [Some(inbox), Some(&self.pool().crowd), None, None])];
        let inputs = Inputs { view: 0, job: cx.commands.push(&[job]), data };
        cx.commands.add(Command::Dispatch { pipeline, inputs, groups, threads });
    }

    fn each_listed(&self, cx: &mut Context) -> Threads {
        if self.listed().most <= FEW_SLOTS {
            return Threads::count(self.listed().most);
        }
        let all = Tally { count_at: POOL_LISTED, each: 1, most: u32::MAX, ..Default::default() };
        Threads::Ordered(cx.commands.tally("plan", &self.pool().words, None, all))
    }

    /// Copies the particles' state for others to read, and sorts them into grid cells. Gives a thread for each.
    fn gather_crowd(&self, cx: &mut Context, job: &mut Job, data: u32) -> Threads {
        let (pool, threads) = (self.pool(), self.each_listed(cx));
        self.dispatch(cx, "copy_crowd", (*job, data), &pool.inbox, threads.clone());
        if pool.shape.on_grid {
            let sorted = cx.commands.sort(&pool.words, self.listed(), job.cell_keys_at, cell_bits(self.room));
            cx.commands.find_starts(&pool.words, self.listed(), &sorted, job.cell_mask + 1, job.cell_starts_at);
            job.cell_list_at = sorted.list_at;
        }
        threads
    }

    /// Leaves the job with the halves of the crowd that the last substep read and wrote.
    fn take_substeps(&self, cx: &mut Context, job: &mut Job, simulation: &SimulationShader, threads: Threads) {
        let Some(substeps) = simulation.substeps else { return };
        let (half, seconds) = (2 * self.pool().shape.slots as u32, self.family.dt() / f64::from(substeps));
        for repeat in 0..substeps {
            (job.crowd_at, job.next_crowd_at) = if repeat % 2 == 0 { (0, half) } else { (half, 0) };
            let end = self.seconds(0) - f64::from(substeps - 1 - repeat) * seconds;
            let data = cx.push_data(&simulation.data, end, seconds);
            self.dispatch(cx, "substep", (Job { substeps, repeat, ..*job }, data), &self.pool().inbox, threads.clone());
        }
    }

    pub fn step(&self, cx: &mut Context) -> Result<(), Diagnostic> {
        let (index, pool) = (self.index(), self.pool());
        let Some(simulation) = &cx.program.emitters[index].simulation else { return Ok(()) };
        cx.commands.add(Command::Owner(Some(index)));
        let (mut job, data) = self.job(cx, simulation);
        cx.add_births(&mut job, index, self.seconds(1), self.seconds(0), self.room)?;
        if pool.shape.crowd_copies > 0 {
            let threads = self.gather_crowd(cx, &mut job, data);
            self.take_substeps(cx, &mut job, simulation, threads);
        }
        let props = &cx.emitter(index).props;
        let capacity = props.has(Prop::Capacity).then(|| props.number(Prop::Capacity) as u32);
        let due = cx.timeline.count(index, self.seconds(1), self.seconds(0)).min(1 << 30) as u32;
        let births =
            Tally { each: due, most: self.room as u32, first: capacity.unwrap_or(u32::MAX), ..Default::default() };
        let orders =
            cx.commands.tally("admit", &pool.words, Some((&self.pick(FLAG_KEPT.ilog2()), &pool.inbox)), births);
        self.dispatch(cx, "step_particles", (job, data), &pool.inbox, Threads::Ordered(orders));
        for &(_, raise, child) in self.family.links.iter().filter(|link| link.0 == index) {
            self.raise(cx, (job, data), raise, simulation.flag_bits[raise].clone(), child);
        }
        Ok(())
    }

    fn raise(
        &self,
        cx: &mut Context,
        (job, data): (Job, u32),
        number: usize,
        bits: std::ops::Range<u32>,
        child: usize,
    ) {
        let (raise, words) = (&cx.emitter(self.index()).raises[number], &self.pool().words);
        let Some(place) = self.family.place_of(child).filter(|_| raise.count > 0) else { return };
        let (trigger, interval) = match raise.trigger {
            Trigger::Birth => (TRIGGER_BIRTH, 0.0),
            Trigger::Collision => (TRIGGER_COLLISION, 0.0),
            Trigger::Interval { seconds } => (TRIGGER_INTERVAL, seconds as f32),
            Trigger::Death | Trigger::Condition(_) => (TRIGGER_AT_END, 0.0),
        };
        // A child that has had its turn in this step hears the event in the next.
        let delay = if place > self.place { 0.0 } else { job.dt };
        let heard = &self.pools[place];
        for (repeat, bit) in (0..).zip(bits) {
            let room = Tally { each: raise.count, most: heard.shape.inbox_entries() as u32, ..Default::default() };
            let orders = cx.commands.tally("reserve", words, Some((&self.pick(bit), &heard.inbox)), room);
            let job = Job { trigger, interval, repeat, delay, count: raise.count, salt: bit << 26, ..job };
            self.dispatch(cx, "raise", (job, data), &heard.inbox, Threads::Ordered(orders));
        }
    }

    /// Writes each force on one particle into a row of `rows`.
    pub fn explain(&self, cx: &mut Context, id: u32, rows: &wgpu::Buffer) {
        let Some(simulation) = &cx.program.emitters[self.index()].simulation else { return };
        let (job, data) = self.job(cx, simulation);
        let mut job = Job { carry: Mat4::IDENTITY, substeps: simulation.substeps.unwrap_or(1), ..job };
        if self.pool().shape.crowd_copies > 0 {
            self.gather_crowd(cx, &mut job, data);
        }
        for repeat in 0..cx.emitter(self.index()).forces.len() as u32 {
            let threads = self.each_listed(cx);
            self.dispatch(cx, "explain_force", (Job { wanted: id, repeat, ..job }, data), rows, threads);
        }
    }
}
