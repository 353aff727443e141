//! The buffers of one simulated emitter.

use crate::compile::{Program, SimulationGroup};
use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, Output, Prop};
use crate::gpu::Gpu;
use crate::gpu::buffers::{ROW, StorageBuffer};
use crate::gpu::commands::Commands;
use crate::gpu::lists::{compaction_words, sort_words};
use crate::shader::abi::{BANK_ROWS, CONTACT_WORDS, EmitterUniforms, POOL_HEADER, SWEEPS_HEADER};
use crate::shader::layout::Shared;
use crate::shader::rows::{EventCounters, Neighbour, RecordLayout};

/// All that decides the sizes of a pool's buffers and what their words mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolShape {
    pub slots: u64,
    pub record: RecordLayout,
    history: Option<History>,
    /// The fewest births that an event in its buffer causes, and the number of kinds of event that go there.
    fewest_births: u64,
    event_sources: u64,
    /// The copies of each particle's state that others read. Substeps go to and fro between two.
    neighbour_copies: u64,
    on_grid: bool,
    has_contacts: bool,
}

/// Each slot's ring of past positions. It has no rows while a `trail_interval` of 0 turns the trail off.
#[derive(Clone, Copy, Debug, PartialEq)]
struct History {
    rows: u32,
    spacing_seconds: f32,
}

impl History {
    fn of(emitter: &Emitter, dt: f64) -> Option<Self> {
        if emitter.integrated_because().is_none() || !emitter.outputs.iter().any(Output::may_have_trail) {
            return None;
        }
        let mut spacing = 1e9f64;
        let mut length = 0.0f64;
        for output in &emitter.outputs {
            let Some(trail) = emitter.trail(output) else { continue };
            // A spacing that the script did not choose is a power of two steps, so that few edits change it.
            let smooth = dt * (trail.interval_seconds / dt).log2().floor().exp2();
            let wanted = if output.props.has(Prop::TrailInterval) { trail.interval_seconds } else { smooth };
            spacing = spacing.min(wanted.max(dt));
            length = length.max(trail.seconds);
        }
        let rows = if length > 0.0 { ((length / spacing).ceil().min(1e6) as u32 + 3).next_multiple_of(16) } else { 0 };
        Some(Self { rows, spacing_seconds: spacing as f32 })
    }
}

/// In bytes. `None` is a buffer that the emitter's shaders do not have.
pub struct PoolSizes {
    words: u64,
    records: u64,
    more_records: Option<u64>,
    history: Option<u64>,
    events: u64,
    neighbours: Option<u64>,
    sweeps: Option<u64>,
}

impl PoolSizes {
    pub fn all(&self) -> impl Iterator<Item = u64> + use<> {
        [self.words, self.records, self.events]
            .into_iter()
            .chain([self.more_records, self.history, self.neighbours, self.sweeps].into_iter().flatten())
    }
}

impl PoolShape {
    /// With no slots yet.
    pub fn new(program: &Program, group: &SimulationGroup, index: usize) -> Self {
        let emitters = &program.effect.emitters;
        let plan = &program.emitters[index];
        let heard = group.links.iter().filter(|link| link.child == index);
        let births = heard.map(|link| u64::from(emitters[link.parent].emissions[link.emission].count.max(1)));
        let rules = plan.simulation.as_ref().map(|simulation| &simulation.rules);
        Self {
            slots: 0,
            record: plan.record,
            history: History::of(&emitters[index], group.dt()),
            fewest_births: births.clone().min().unwrap_or(u64::MAX),
            event_sources: births.count() as u64,
            neighbour_copies: match rules {
                Some(rules) if rules.stages > 1 && rules.has_contacts() => 6,
                Some(rules) if rules.stages > 1 || rules.has_contacts() => 4,
                Some(rules) if rules.substeps.is_some() => 2,
                rules => rules.is_some_and(|rules| rules.has_neighbours()).into(),
            },
            on_grid: rules.is_some_and(|rules| rules.cell_metres() > 0.0),
            has_contacts: rules.is_some_and(|rules| rules.has_contacts()),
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
        self.flags_at() + compaction_words(self.slots) as u32
    }

    pub fn cell_starts_at(&self) -> u32 {
        self.cell_keys_at() + sort_words(self.slots) as u32
    }

    pub fn contacts_at(&self) -> u32 {
        self.cell_starts_at() + (1 << cell_bits(self.slots))
    }

    pub fn most_events(&self) -> u64 {
        self.slots / self.fewest_births + self.event_sources
    }

    pub fn sizes(&self) -> PoolSizes {
        let cells = 1 << cell_bits(self.slots);
        let grid = if self.on_grid { sort_words(self.slots) + cells } else { 0 };
        let contacts = if self.has_contacts { self.slots * u64::from(CONTACT_WORDS) } else { 0 };
        let record_rows = self.slots * u64::from(self.record.rows);
        let event_rows =
            u64::from(EventCounters::ROWS) + self.most_events() * u64::from(self.record.event_entry_rows());
        let neighbour_rows = self.neighbour_copies * self.slots * u64::from(Neighbour::ROWS);
        PoolSizes {
            words: (u64::from(POOL_HEADER) + self.slots + compaction_words(self.slots) + grid + contacts) * 4,
            records: record_rows.min(BANK_ROWS.into()) * ROW,
            more_records: self.record.banked.then(|| record_rows.saturating_sub(BANK_ROWS.into()) * ROW),
            history: self.history.map(|history| self.slots * u64::from(history.rows) * ROW),
            events: event_rows * ROW,
            neighbours: (self.neighbour_copies > 0).then_some(neighbour_rows * ROW),
            sweeps: self.has_contacts.then_some((u64::from(SWEEPS_HEADER) + 3 * self.slots + cells) * 4),
        }
    }

    pub fn describe(&self, uniforms: &mut EmitterUniforms) {
        if let Some(history) = self.history {
            uniforms.history_rows = history.rows.max(1);
            uniforms.history_seconds = history.spacing_seconds;
        }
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
    /// Counters, the list of slots, their flags, and the neighbour grid.
    pub words: StorageBuffer,
    pub records: StorageBuffer,
    pub more_records: Option<StorageBuffer>,
    pub history: Option<StorageBuffer>,
    /// The events that cause its next births.
    pub events: StorageBuffer,
    pub neighbours: Option<StorageBuffer>,
    /// What fast balls search.
    pub sweeps: Option<StorageBuffer>,
}

impl Pool {
    /// It is empty, since zeros mean that every slot is free.
    pub fn new(gpu: &Gpu, shape: PoolShape) -> Result<Self, Diagnostic> {
        let sizes = shape.sizes();
        let optional = |label, bytes: Option<u64>| bytes.map(|bytes| StorageBuffer::new(gpu, label, bytes)).transpose();
        Ok(Self {
            shape,
            listed: 0,
            words: StorageBuffer::new(gpu, "pool", sizes.words)?,
            records: StorageBuffer::new(gpu, "records", sizes.records)?,
            more_records: optional("more records", sizes.more_records)?,
            history: optional("history", sizes.history)?,
            events: StorageBuffer::new(gpu, "events", sizes.events)?,
            neighbours: optional("neighbours", sizes.neighbours)?,
            sweeps: optional("sweeps", sizes.sweeps)?,
        })
    }

    /// A pool of the same particles, with the same records and at least as many slots.
    pub fn copy(&self, commands: &mut Commands, shape: PoolShape) -> Result<Self, Diagnostic> {
        let copy = Self { listed: self.listed, ..Self::new(&commands.gpu, shape)? };
        let flags_at = u64::from(self.shape.flags_at()) * 4;
        commands.copy(&self.words, 0..flags_at, &copy.words, 0);
        commands.copy(
            &self.words,
            flags_at..flags_at + self.shape.slots * 4,
            &copy.words,
            u64::from(shape.flags_at()) * 4,
        );
        let mut copy_whole = |from: Option<&StorageBuffer>, to: Option<&StorageBuffer>| {
            if let Some((from, to)) = from.zip(to) {
                commands.copy(from, 0..from.size(), to, 0);
            }
        };
        copy_whole(Some(&self.records), Some(&copy.records));
        copy_whole(self.more_records.as_ref(), copy.more_records.as_ref());
        // Trails of another spacing grow anew.
        if shape.history == self.shape.history {
            copy_whole(self.history.as_ref(), copy.history.as_ref());
        }
        if shape.most_events() >= self.shape.most_events() {
            copy_whole(Some(&self.events), Some(&copy.events));
        }
        Ok(copy)
    }
}
