//! The fast path for a deep pile of large sprites: a kernel blends them into a layer, and one draw lays that on.

use super::painting::Painting;
use super::{Batch, Cast, Tiling};
use crate::diagnostic::Diagnostic;
use crate::effect::Prop;
use crate::gpu::Gpu;
use crate::gpu::bindings::{Bound, Group};
use crate::gpu::commands::{Command, Threads};
use crate::gpu::job::Context;
use crate::gpu::store::{ROW, Store};
use crate::gpu::uploads::surface;
use crate::shader::abi::{CELL_HEIGHT, CELL_WIDTH, Job, ROWS_ACROSS};
use crate::shader::template::Shader;

pub const MERGE_ENTRY: &str = "merge_layer";
/// A smaller sprite fills too little of the cells that it touches.
const SMALLEST_SIDE: f32 = 40.0;
/// A layer has a cost of its own, which its sprites repay if they could cover the picture so many times.
const LEAST_DEPTH: f32 = 8.0;
/// Mesa's software driver ends a thread's loops after 65,535 rounds in all, and a sprite takes two.
const MOST_ITEMS: u64 = 30_000;

/// Judges by the sizes that the script gives, at the depth of the births. A wrong guess costs only time.
pub fn pays(cx: &mut Context, painting: &Painting, cast: &Cast, number: usize, depth: f32) -> bool {
    let (emitter, view) = (cx.emitter(cast.index), &painting.views.camera);
    let (output, plan) = (&emitter.outputs[number], &cx.program.emitters[cast.index].outputs[number]);
    let tiling = Tiling::new(emitter, output, cast.job.count.into());
    if plan.shaders.layer.is_none() || tiling.items > MOST_ITEMS {
        return false;
    }
    let mean = |prop| output.props.extent(prop).map_or(0.0, |[low, high]| low.x.midpoint(high.x));
    let metres =
        mean(output.size_property(emitter)) * mean(Prop::Scale) * cx.size_unit(cast.index, output, cast.seconds);
    let side = metres / view.pixel / if view.perspective > 0.0 { depth.abs() } else { 1.0 };
    let pixels = painting.pixels() as f32;
    // Sampling a picture costs as much as blending does, and a layer samples the corners around a turned sprite too.
    // So it gains only where the picture is upright and magnified, and a single level is read.
    let samples_little = plan.texture.as_ref().is_none_or(|texture| {
        side >= texture.size[0].max(texture.size[1]) as f32
            && !output.props.has_any(&[Prop::Rotation, Prop::VelocityScale])
    });
    samples_little && side >= SMALLEST_SIDE && tiling.items as f32 * (side * side).min(pixels) >= LEAST_DEPTH * pixels
}

/// `bin` and `paint`.
pub fn kernels(gpu: &Gpu, layer: &Shader) -> [wgpu::ComputePipeline; 2] {
    [
        gpu.kernel(layer, "bin", &[Group::Particles]),
        gpu.kernel(layer, "paint", &[Group::Particles, Group::Surface, Group::Rows]),
    ]
}

/// The buffers that are kept from frame to frame. Outputs use them in turn.
#[derive(Default)]
pub struct Layers {
    masks: Option<Store>,
    light: Option<Store>,
    bands: Option<Store>,
    /// Of the masks, and of the sprites.
    copies: [Option<wgpu::TextureView>; 2],
}

fn copy_rows(cx: &mut Context, from: &wgpu::Buffer, rows: u64, copy: &mut Option<wgpu::TextureView>) -> Bound {
    let lines = rows.div_ceil(ROWS_ACROSS.into()) as u32;
    copy.take_if(|copy| copy.texture().height() < lines);
    let size = [ROWS_ACROSS, lines.next_power_of_two()];
    let to = copy.get_or_insert_with(|| surface(&cx.commands.gpu, size, wgpu::TextureFormat::Rgba32Uint));
    cx.commands.add(Command::CopyRows { from: from.clone(), to: to.clone(), lines });
    Bound::Texture(to.clone())
}

impl Layers {
    pub fn draw(&mut self, cx: &mut Context, painting: &Painting, batch: &mut Batch) -> Result<(), Diagnostic> {
        let (gpu, [width, height]) = (cx.commands.gpu.clone(), painting.shot.size);
        let Some(shader) = &batch.plan.shaders.layer else { return Ok(()) };
        let (columns, rows) = (width.div_ceil(CELL_WIDTH), height.div_ceil(CELL_HEIGHT));
        let job = Job {
            mask_rows: 1 + batch.sprites_per_chunk().div_ceil(u128::BITS),
            row_bits: rows.next_power_of_two().ilog2().max(1),
            ..batch.job
        };
        let mask_rows = u64::from(((columns + rows) * job.mask_rows).next_multiple_of(ROWS_ACROSS));
        let masks = Store::fit(&mut self.masks, &gpu, mask_rows * ROW)?;
        let light = Store::fit(&mut self.light, &gpu, painting.pixels() * 8)?;
        let bands = Store::fit(&mut self.bands, &gpu, painting.band_bytes())?;

        let ((threads, _), [bin, paint]) = (batch.fill(cx, 0), kernels(&gpu, shader));
        cx.commands.add(Command::Owner(Some(batch.cast.index)));
        painting.settle_depth(cx);
        [&masks, &light, &bands].into_iter().for_each(|buffer| cx.commands.zero(buffer));
        let own = [&masks, &batch.sprites, &light, &bands].map(Some);
        batch.dispatch(cx, (bin, job), own, &[], threads);
        let sprite_rows = 1 + u64::from(batch.sprites_per_chunk() * batch.plan.shaders.sprite.rows);
        let [mask_copy, sprite_copy] = &mut self.copies;
        let copies =
            vec![copy_rows(cx, &masks, mask_rows, mask_copy), copy_rows(cx, &batch.sprites, sprite_rows, sprite_copy)];
        let textures = [painting.kernel_surface(cx, batch.output, batch.plan), cx.commands.group(Group::Rows, copies)];
        batch.dispatch(cx, (paint, job), own, &textures, Threads::count((8 * columns) << job.row_bits));
        painting.merge(cx, MERGE_ENTRY, &bands, &light);
        cx.commands.add(Command::Owner(None));
        Ok(())
    }
}
