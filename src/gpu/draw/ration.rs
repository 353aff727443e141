//! Keeps a frame that has a deadline from taking minutes. Once submitted it cannot be stopped, and the save that
//! would mend it would have to wait.

use super::{Batch, Shot};
use crate::gpu::bindings::Group;
use crate::gpu::commands::Threads;
use crate::gpu::job::Context;
use crate::gpu::store::Store;
use crate::limits;
use crate::shader::abi::{Job, RATION_PIXELS, TUBE_SIDES, Tally};
use crate::shader::template::Template;

/// Setting a triangle up takes about as long as filling this many pixels.
const TRIANGLE_PIXELS: u64 = 32;

/// One frame's allowance of pixels to fill.
#[derive(Clone)]
pub struct Ration {
    kernel: wgpu::ComputePipeline,
    spent: wgpu::Buffer,
    pixels: u64,
    /// What is left for outputs that go unchecked.
    unchecked_pixels: f32,
}

impl Ration {
    /// Nothing if the shot has all the time that it needs. `kept` lasts from frame to frame.
    pub fn start(cx: &mut Context, shot: &Shot, kept: &mut Option<Store>) -> Option<Self> {
        shot.deadline?;
        let gpu = &cx.commands.gpu;
        let shader = gpu.shader(Template::Ration, cx.program.scenery.recipe());
        let (kernel, spent) = (gpu.kernel(&shader, "ration", &[Group::Particles]), Store::fit(kept, gpu, 8).ok()?);
        let pixels = if gpu.is_software() { limits::SOFTWARE_FRAME_PIXELS } else { limits::FRAME_PIXELS };
        cx.commands.zero(&spent);
        Some(Self { kernel, spent, pixels, unchecked_pixels: pixels as f32 })
    }

    /// Nothing if a batch is light even should each item cover `pixels`, which saves small outputs a dispatch each.
    pub fn for_batch(&mut self, batch: &Batch, pixels: f32) -> Option<Self> {
        let triangles = batch.plan.mesh.as_ref().map_or(2 * TUBE_SIDES as usize, |mesh| mesh.indices.len() / 3);
        let most = batch.tiling.items as f32 * (pixels + (triangles as u64 * TRIANGLE_PIXELS) as f32);
        if most > self.unchecked_pixels {
            return Some(self.clone());
        }
        self.unchecked_pixels -= most;
        None
    }

    /// Hides the sprites of a chunk that there is no time for. Hidden ones still have their triangles set up, so if
    /// those may be too many this gives the task of a shorter draw.
    pub fn apply(&self, cx: &mut Context, batch: &Batch, task: Tally, threads: Threads) -> Option<Tally> {
        let triangles = u64::from(task.indices / 3 * task.instances.max(1));
        let affordable = (self.pixels / TRIANGLE_PIXELS / triangles).max(1) as u32;
        let job = Job {
            ration: (self.pixels / u64::from(RATION_PIXELS)) as u32,
            affordable,
            first: task.first,
            points: if batch.output.kind.is_ribbon() { batch.job.points } else { 0 },
            sprite_rows: batch.plan.shaders.sprite.rows,
            sprite_extent: batch.plan.mesh.as_ref().map_or(1.0, |mesh| 2.0 * mesh.radius),
            ..batch.job
        };
        let own = [Some(&self.spent), Some(&batch.sprites), None, None];
        batch.dispatch(cx, (self.kernel.clone(), job), own, &[], threads);
        let most = affordable.saturating_sub(task.first);
        (most < task.most).then_some(Tally { most, ..task })
    }
}
