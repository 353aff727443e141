//! The buffers of one simulated emitter.

use crate::compile::{Family, Program};
use crate::diagnostic::Diagnostic;
use crate::effect::Prop;
use crate::gpu::Gpu;
use crate::gpu::commands::Commands;
use crate::gpu::order::{pick_words, sort_words};
use crate::gpu::store::{ROW, Store};
use crate::shader::abi::{BANK_ROWS, Job, POOL_HEADER};
use crate::shader::rows::RecordLayout;
use crate::shader::simulation::SimulationShader;

/// All that decides the sizes of a pool's buffers and what their words mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolShape {
    pub slots: u64,
    pub record: RecordLayout,
    history_rows: u32,
    history_seconds: f32,
    /// The fewest births that an event in its inbox causes, and the number of raises that post there.
    heard: Option<(u64, u64)>,
    /// The copies of each particle's state that others read. Substeps go to and fro between two.
    pub crowd_copies: u64,
    pub on_grid: bool,
}

impl PoolShape {
    /// With no slots yet.
    pub fn new(program: &Program, family: &Family, index: usize) -> Self {
        let (emitters, plan) = (&program.effect.emitters, &program.emitters[index]);
        let (emitter, dt) = (&emitters[index], family.dt());
        let (mut spacing, mut length) = (f64::INFINITY, 0.0f64);
        for output in emitter.outputs.iter().filter(|_| emitter.integrated_because().is_some()) {
            let Some(trail) = emitter.trail(output) else { continue };
            // A spacing that the script did not choose is a power of two steps, so that few edits change it.
            let smooth = dt * (trail.interval_seconds / dt).log2().floor().exp2();
            spacing = spacing
                .min(if output.props.has(Prop::TrailInterval) { trail.interval_seconds } else { smooth }.max(dt));
            length = length.max(trail.seconds);
        }
        let history_rows =
            if length > 0.0 { ((length / spacing).ceil().min(1e6) as u32 + 3).next_multiple_of(16) } else { 0 };
        let counts =
            family.links.iter().filter(|link| link.2 == index).map(|link| emitters[link.0].raises[link.1].count.max(1));
        let heard = counts.clone().min().map(|fewest| (fewest.into(), counts.count() as u64));
        let on_grid = plan.simulation.as_ref().is_some_and(|simulation| simulation.reach.max_element() > 0.0);
        let copies = |it: &SimulationShader| u64::from(on_grid || it.linked) + u64::from(it.substeps.is_some());
        let crowd_copies = plan.simulation.as_ref().map_or(0, copies);
        Self {
            slots: 0,
            record: plan.record,
            history_rows,
            history_seconds: spacing.min(1e9) as f32,
            heard,
            crowd_copies,
            on_grid,
        }
    }

    pub fn holding(self, slots: u64) -> Self {
        Self { slots, ..self }
    }

    /// The most slots that its records can have, if they have only one binding.
    pub fn most_slots(&self) -> u64 {
        if self.record.banked { u64::MAX } else { u64::from(BANK_ROWS / self.record.rows) }
    }

    pub fn flags_at(&self) -> u32 {
        POOL_HEADER + self.slots as u32
    }

    pub fn cell_keys_at(&self) -> u32 {
        self.flags_at() + pick_words(self.slots) as u32
    }

    pub fn cell_starts_at(&self) -> u32 {
        self.cell_keys_at() + sort_words(self.slots) as u32
    }

    pub fn inbox_entries(&self) -> u64 {
        self.heard.map_or(0, |(fewest, raises)| self.slots / fewest + raises)
    }

    /// The sizes of the words, the two banks of records, the history, the inbox and the crowd.
    pub fn bytes(&self) -> [u64; 6] {
        let grid = if self.on_grid { sort_words(self.slots) + (1 << cell_bits(self.slots)) } else { 0 };
        let records = self.slots * u64::from(self.record.rows);
        [
            (u64::from(POOL_HEADER) + self.slots + pick_words(self.slots) + grid) * 4,
            records.min(BANK_ROWS.into()) * ROW,
            records.saturating_sub(BANK_ROWS.into()) * ROW,
            self.slots * u64::from(self.history_rows) * ROW,
            (1 + self.inbox_entries() * u64::from(self.record.inbox_rows())) * ROW,
            self.crowd_copies * 2 * self.slots * ROW,
        ]
    }

    pub fn describe(&self, job: &mut Job) {
        (job.history_rows, job.history_seconds) = (self.history_rows.max(1), self.history_seconds);
    }
}

/// The bits of a grid cell's key, for about twice as many cells as particles.
pub fn cell_bits(particles: u64) -> u32 {
    (2 * particles).next_power_of_two().ilog2().clamp(8, 20)
}

pub struct Pool {
    pub shape: PoolShape,
    /// How many slots are in use, if it is scripted. Only the GPU knows that of the others.
    pub listed: u64,
    pub words: Store,
    pub records: Store,
    more_records: Store,
    history: Store,
    pub inbox: Store,
    pub crowd: Store,
}

impl Pool {
    /// It is empty, since zeros mean that every slot is free.
    pub fn new(gpu: &Gpu, shape: PoolShape) -> Result<Self, Diagnostic> {
        let [words, records, more_records, history, inbox, crowd] = shape.bytes().map(|bytes| Store::new(gpu, bytes));
        Ok(Self {
            shape,
            listed: 0,
            words: words?,
            records: records?,
            more_records: more_records?,
            history: history?,
            inbox: inbox?,
            crowd: crowd?,
        })
    }

    pub fn state(&self) -> [&wgpu::Buffer; 4] {
        [&self.words, &self.records, &self.more_records, &self.history]
    }

    /// A pool of the same particles, with the same records and at least as many slots.
    pub fn copy(&self, commands: &mut Commands, shape: PoolShape) -> Result<Self, Diagnostic> {
        let copy = Self { listed: self.listed, ..Self::new(&commands.gpu, shape)? };
        let (flags_at, slots) = (u64::from(self.shape.flags_at()) * 4, self.shape.slots * 4);
        commands.copy(&self.words, 0..flags_at, &copy.words, 0);
        commands.copy(&self.words, flags_at..flags_at + slots, &copy.words, u64::from(shape.flags_at()) * 4);
        // Trails of another spacing grow anew.
        let same_history =
            (shape.history_rows, shape.history_seconds) == (self.shape.history_rows, self.shape.history_seconds);
        let history = same_history.then_some((&self.history, &copy.history));
        let inbox = (shape.inbox_entries() >= self.shape.inbox_entries()).then_some((&self.inbox, &copy.inbox));
        for (from, to) in [(&self.records, &copy.records), (&self.more_records, &copy.more_records)]
            .into_iter()
            .chain(history)
            .chain(inbox)
        {
            commands.copy(from, 0..from.size(), to, 0);
        }
        Ok(copy)
    }
}
