//! How an output's items are counted, and cut into chunks so that its memory does not grow with it.

use crate::compile::OutputPlan;
use crate::effect::{Emitter, Output, OutputKind};
use crate::gpu::buffers::ROW;
use crate::gpu::lists::{compaction_words, sort_words};
use crate::shader::abi::{ROWS_ACROSS, SCRATCH_HEADER};

/// Sprites made at once.
pub const CHUNK: u64 = 1 << 17;

#[derive(Clone, Copy)]
pub struct Chunks {
    /// The items of one particle, and of one entry of a sort: all of a ribbon, or one.
    pub points: u64,
    pub items_per_entry: u64,
    /// The most that there may be.
    pub items: u64,
    pub items_per_chunk: u32,
    pub is_sorted: bool,
    pub is_interleaved: bool,
    kind: OutputKind,
}

impl Chunks {
    pub fn new(emitter: &Emitter, output: &Output, particles: u64) -> Self {
        let points = emitter.trail(output).map_or(1, |trail| trail.points);
        let items_per_entry = if output.kind.is_ribbon() { points } else { 1 };
        let items = particles.saturating_mul(points);
        let is_one_chunk = output.kind == OutputKind::Strip;
        let per_chunk = if is_one_chunk { items } else { items.min(CHUNK / items_per_entry * items_per_entry) };
        let has_order = (output.is_sorted() || output.is_drawn_by_slot()) && !emitter.role.is_static_instance();
        Self {
            points,
            items_per_entry,
            items,
            items_per_chunk: per_chunk.clamp(1, u32::MAX.into()) as u32,
            is_sorted: has_order && items > items_per_entry,
            is_interleaved: false,
            kind: output.kind,
        }
    }

    /// For an output that shares depth slices: all its sprites are there at once, and are sorted after they are made.
    pub fn interleaved(self, output: &Output) -> Self {
        let items_per_chunk = self.items.clamp(1, u32::MAX.into()) as u32;
        Self { items_per_chunk, is_sorted: self.is_sorted && !output.goes_by_depth(), is_interleaved: true, ..self }
    }

    /// For sprites.
    pub fn of_at_most(self, items: u32) -> Self {
        Self { items_per_chunk: self.items_per_chunk.min(items), ..self }
    }

    pub fn entries(&self) -> u64 {
        self.items / self.items_per_entry
    }

    pub fn count(&self) -> u32 {
        self.items.div_ceil(self.items_per_chunk.into()) as u32
    }

    pub fn scratch_bytes(&self, is_splatted: bool) -> u64 {
        let words = if self.is_sorted {
            sort_words(self.entries())
        } else if self.kind == OutputKind::Strip || is_splatted && !self.kind.is_ribbon() {
            compaction_words(self.entries())
        } else {
            0
        };
        (u64::from(SCRATCH_HEADER) + words) * 4
    }

    /// With the row that counts them, and one sprite to spare for the last piece of a ribbon to look at.
    pub fn sprite_bytes(&self, plan: &OutputPlan) -> u64 {
        let rows = 1 + (u64::from(self.items_per_chunk) + 1) * u64::from(plan.sprite.rows);
        rows.next_multiple_of(ROWS_ACROSS.into()) * ROW
    }
}
