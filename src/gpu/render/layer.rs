//! The fast path for a deep pile of large sprites: a kernel blends them into a layer, and one draw lays that on.

use super::frame::Frame;
use super::{Batch, Chunks};
use crate::compile::LayerPasses;
use crate::diagnostic::Diagnostic;
use crate::effect::Prop;
use crate::gpu::Gpu;
use crate::gpu::buffers::{ROW, StorageBuffer};
use crate::gpu::commands::Threads;
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::EmitterFrame;
use crate::gpu::uploads::new_texture;
use crate::passes::binding::RowTexture;
use crate::passes::layer::{LayerBindings, LayerParams};
use crate::passes::merge::MergeBindings;
use crate::shader::abi::{CELL_HEIGHT, CELL_WIDTH, ROWS_ACROSS};

/// A smaller sprite fills too little of the cells that it touches.
const SMALLEST_SIDE: f32 = 40.0;
/// A layer has a cost of its own, which its sprites repay if they could cover the picture so many times.
const LEAST_DEPTH: f32 = 8.0;
/// Mesa's software driver ends a thread's loops after 65,535 rounds in all, and a sprite takes two.
const MOST_ITEMS: u64 = 30_000;

/// An output's passes for this path, if it pays. That is judged by the sizes that the script gives, at the depth of
/// the births; a wrong guess costs only time.
pub fn passes<'a>(
    cx: &mut FrameContext<'a>,
    frame: &Frame,
    emitter_frame: &EmitterFrame,
    number: usize,
    depth: f32,
) -> Option<&'a LayerPasses> {
    let emitter = cx.emitter(emitter_frame.index);
    let output = &emitter.outputs[number];
    let plan = &cx.program.emitters[emitter_frame.index].outputs[number];
    let passes = plan.passes.layer.as_ref()?;
    let items = Chunks::new(emitter, output, emitter_frame.most_particles.into()).items;
    let mean = |prop| output.props.extent(prop).map_or(0.0, |[low, high]| low.x.midpoint(high.x));
    let unit = cx.size_unit(emitter_frame.index, output, emitter_frame.seconds);
    let side = frame.views.pixels_across(mean(output.size_property(emitter)) * mean(Prop::Scale) * unit, depth);
    let pixels = frame.target.pixels() as f32;
    // Sampling a picture costs as much as blending does, and a layer samples the corners around a rotated sprite too.
    // So it gains only where the picture is upright and magnified, and a single level is read.
    let samples_little = plan.texture.as_ref().is_none_or(|texture| {
        side >= texture.size[0].max(texture.size[1]) as f32
            && !output.props.has_any(&[Prop::Rotation, Prop::VelocityScale])
    });
    let is_deep = items as f32 * (side * side).min(pixels) >= LEAST_DEPTH * pixels;
    let pays = items <= MOST_ITEMS && samples_little && side >= SMALLEST_SIDE && is_deep;
    (pays && frame.can_run(cx, &[&passes.bin, &passes.paint, &passes.merge])).then_some(passes)
}

/// The buffers that are kept from frame to frame. Outputs use them in turn.
#[derive(Default)]
pub struct LayerBuffers {
    masks: Option<StorageBuffer>,
    layer: Option<StorageBuffer>,
    bands: Option<StorageBuffer>,
    mask_copy: Option<wgpu::TextureView>,
    sprite_copy: Option<wgpu::TextureView>,
}

/// A texture that holds so many lines of rows.
fn fit_copy(gpu: &Gpu, kept: &mut Option<wgpu::TextureView>, lines: u32) -> wgpu::TextureView {
    kept.take_if(|copy| copy.texture().height() < lines);
    let size = [ROWS_ACROSS, lines.next_power_of_two()];
    let make =
        || new_texture(gpu, "copied rows", size, wgpu::TextureFormat::Rgba32Uint).create_view(&Default::default());
    kept.get_or_insert_with(make).clone()
}

impl LayerBuffers {
    pub fn draw(
        &mut self,
        cx: &mut FrameContext,
        frame: &Frame,
        batch: &mut Batch,
        passes: &LayerPasses,
    ) -> Result<(), Diagnostic> {
        let gpu = cx.commands.gpu.clone();
        let [width, height] = frame.shot.size;
        let columns = width.div_ceil(CELL_WIDTH);
        let rows = height.div_ceil(CELL_HEIGHT);
        let sprites = batch.chunks.items_per_chunk;
        let params = LayerParams {
            mask_rows: 1 + sprites.div_ceil(u128::BITS),
            row_bits: rows.next_power_of_two().ilog2().max(1),
        };
        let mask_lines = ((columns + rows) * params.mask_rows).div_ceil(ROWS_ACROSS);
        let sprite_lines = (1 + sprites * batch.plan.sprite.rows).div_ceil(ROWS_ACROSS);
        let masks =
            StorageBuffer::fit(&mut self.masks, &gpu, "layer masks", u64::from(mask_lines * ROWS_ACROSS) * ROW)?;
        let layer = StorageBuffer::fit(&mut self.layer, &gpu, "layer", frame.target.pixels() * 8)?;
        let bands = StorageBuffer::fit(&mut self.bands, &gpu, "bands", frame.band_bytes())?;
        let mask_copy = fit_copy(&gpu, &mut self.mask_copy, mask_lines);
        let sprite_copy = fit_copy(&gpu, &mut self.sprite_copy, sprite_lines);
        let bindings = LayerBindings {
            uniforms: batch.sprite_uniforms(batch.view()),
            surface: frame.kernel_surface(cx, batch.output, batch.plan),
            params: params.into(),
            sprites: (&batch.sprites).into(),
            masks: (&masks).into(),
            sprite_copy: RowTexture(sprite_copy.clone()),
            mask_copy: RowTexture(mask_copy.clone()),
            layer: (&layer).into(),
            bands: (&bands).into(),
        };

        let each_sprite = batch.fill(cx, 0).threads;
        frame.settle_depth(cx);
        cx.commands.owner = Some(batch.frame.index);
        [&masks, &layer, &bands].into_iter().for_each(|buffer| cx.commands.zero(buffer));
        cx.commands.dispatch(&passes.bin, bindings.clone(), each_sprite);
        cx.commands.copy_rows(&masks, mask_copy.texture(), mask_lines);
        cx.commands.copy_rows(&batch.sprites, sprite_copy.texture(), sprite_lines);
        let threads = (8 * columns) << params.row_bits;
        let operations =
            f64::from(sprites) * batch.pixels_each * batch.plan.passes.shaded.operations / f64::from(threads);
        cx.commands.dispatch(&passes.paint, bindings, Threads::exactly(threads).each_doing(operations));
        frame.merge(cx, &passes.merge, MergeBindings { layer: Some((&layer).into()), ..frame.merge_bindings(&bands) });
        cx.commands.owner = None;
        Ok(())
    }
}
