//! Keeps a frame in the window from taking minutes, by leaving out the sprites that come after a budget of pixels.

use super::Batch;
use crate::gpu::DevicePath;
use crate::gpu::buffers::StorageBuffer;
use crate::gpu::commands::Threads;
use crate::gpu::context::FrameContext;
use crate::limits;
use crate::passes::frame_budget::{FrameBudgetBindings, FrameBudgetParams};
use crate::shader::abi::{BUDGET_BLOCK, BUDGET_PIXELS};

/// Setting a triangle up takes about as long as filling this many pixels.
const TRIANGLE_PIXELS: u64 = 32;
/// Two words for each block of the longest chunk, which is a whole output, and for the two sums before them.
const COST_BYTES: u64 = 8 * (2 + limits::PARTICLES.div_ceil(BUDGET_BLOCK as u64));

fn triangles_each(batch: &Batch) -> u64 {
    let (indices, instances) = batch.shape();
    u64::from(indices / 3 * instances.max(1))
}

/// One frame's allowance of pixels to fill.
#[derive(Clone)]
pub struct Budget {
    costs: wgpu::Buffer,
    pixels: u64,
    /// What is left for outputs that go unchecked.
    unchecked_pixels: f32,
}

impl Budget {
    /// `kept` lasts from frame to frame.
    pub fn start(cx: &mut FrameContext, kept: &mut Option<StorageBuffer>) -> Option<Self> {
        let gpu = &cx.commands.gpu;
        let costs = StorageBuffer::fit(kept, gpu, "frame budget", COST_BYTES).ok()?;
        let is_slow = gpu.path() == DevicePath::Software || gpu.runs_on_processor();
        let pixels = if is_slow { limits::SOFTWARE_FRAME_PIXELS } else { limits::FRAME_PIXELS };
        cx.commands.zero_range(&costs, 0..8);
        Some(Self { costs, pixels, unchecked_pixels: pixels as f32 })
    }

    /// Nothing if a batch is light even should each item cover `pixels`, which saves small outputs two dispatches each.
    pub fn for_batch(&mut self, batch: &Batch, pixels: f32) -> Option<Self> {
        let triangles = triangles_each(batch);
        let most = batch.chunks.items as f32 * (pixels + (triangles * TRIANGLE_PIXELS) as f32);
        if most > self.unchecked_pixels {
            return Some(self.clone());
        }
        self.unchecked_pixels -= most;
        None
    }

    /// The items of a batch whose triangles there is time for.
    pub fn affordable_items(&self, batch: &Batch) -> u32 {
        (self.pixels / TRIANGLE_PIXELS / triangles_each(batch)).max(1) as u32
    }

    /// Hides the sprites that there is no time for, in the chunk that starts at an item.
    pub fn apply(&self, cx: &mut FrameContext, batch: &Batch, first: u32) {
        let params = FrameBudgetParams {
            hides: 0,
            budget: (self.pixels / u64::from(BUDGET_PIXELS)) as u32,
            first,
            affordable_items: self.affordable_items(batch),
            sprite_rows: batch.plan.sprite.rows,
            sprite_extent: batch.plan.mesh.as_ref().map_or(1.0, |mesh| 2.0 * mesh.radius),
            ribbon_points: if batch.output.kind.is_ribbon() { batch.uniforms.points } else { 0 },
            statistics_at: batch.frame.uniforms.statistics_at,
        };
        let blocks = Threads::exactly(batch.chunks.items_per_chunk.div_ceil(BUDGET_BLOCK));
        for hides in [0, 1] {
            let bindings = FrameBudgetBindings {
                view: batch.view().clone(),
                params: FrameBudgetParams { hides, ..params }.into(),
                sprites: (&batch.sprites).into(),
                costs: (&self.costs).into(),
                statistics: cx.statistics.into(),
            };
            let pass = &batch.plan.passes.frame_budget;
            cx.commands.dispatch(pass, bindings, blocks.clone().each_doing(pass.operations * f64::from(BUDGET_BLOCK)));
        }
    }
}
