//! The fast path for a deep pile of large sprites: a kernel blends them into a layer, and one draw lays that on.
//!
//! The kernel blends in 32-bit floats on any device. So it also takes faint sprites where the rasteriser has only 16.

use super::Batch;
use super::frame::Frame;
use super::order::Placed;
use crate::color::to_linear;
use crate::compile::LayerPasses;
use crate::diagnostic::Diagnostic;
use crate::effect::{Blending, Prop};
use crate::gpu::Gpu;
use crate::gpu::buffers::{ROW, StorageBuffer};
use crate::gpu::commands::Threads;
use crate::gpu::context::FrameContext;
use crate::gpu::uploads::new_texture;
use crate::passes::binding::RowTexture;
use crate::passes::layer::{LayerBindings, LayerParams};
use crate::passes::merge::MergeBindings;
use crate::shader::abi::{CELL_HEIGHT, CELL_WIDTH, ROWS_ACROSS};

/// A smaller sprite fills too little of the cells that it touches.
const SMALLEST_SIDE: f32 = 40.0;
/// A layer has a cost of its own, which its sprites repay if they could cover the picture so many times.
const LEAST_DEPTH: f32 = 8.0;
/// The sprites of one layer. Mesa's software driver ends a thread's loops after 65,535 rounds in all, and each takes two.
pub const MOST_ITEMS: u32 = 30_000;
/// A layer of this opacity or more is worth 64 steps of a 16-bit float near white, or more.
const FAINT: f32 = 1.0 / 32.0;
/// So few layers are rounded by less than a step of the picture in all.
const FEW_ITEMS: u64 = 16;

/// An output's passes for this path, if it is to take it. `is_for_speed` lets it do so wherever that pays.
pub fn passes<'a>(
    cx: &mut FrameContext<'a>,
    frame: &Frame,
    placed: &Placed<'a>,
    is_for_speed: bool,
) -> Option<&'a LayerPasses> {
    let passes = placed.plan.passes.layer.as_ref().filter(|_| placed.is_drawn && placed.group.is_none())?;
    let is_needed = cx.commands.gpu.layers_faint_sprites() && is_faint(placed);
    let is_taken = is_needed || is_for_speed && pays(cx, frame, placed);
    (is_taken && frame.can_run(cx, &[&passes.bin, &passes.paint, &passes.merge])).then_some(passes)
}

/// A snippet counts as faint, since nothing is known of it.
fn is_faint(placed: &Placed) -> bool {
    let props = &placed.output.props;
    let opacity = props.extent(Prop::Opacity).map_or(0.0, |[_, high]| high.x);
    let color = props.extent(Prop::Color).map_or(1.0, |[_, high]| match placed.output.blending() {
        Blending::Additive => high.w * to_linear(high.truncate().max_element()),
        _ => high.w,
    });
    placed.chunks.items > FEW_ITEMS && opacity * color < FAINT
}

/// That is judged by the sizes that the script gives, at the depth of the births. A wrong guess costs only time.
fn pays(cx: &mut FrameContext, frame: &Frame, placed: &Placed) -> bool {
    let Placed { frame: emitter_frame, output, plan, depth, .. } = *placed;
    let emitter = cx.emitter(emitter_frame.index);
    let items = placed.chunks.items;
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
    items <= MOST_ITEMS.into() && samples_little && side >= SMALLEST_SIDE && is_deep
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

        frame.settle_depth(cx);
        let threads = (8 * columns) << params.row_bits;
        let operations =
            f64::from(sprites) * batch.pixels_each * batch.plan.passes.shaded.operations / f64::from(threads);
        let merge = MergeBindings { layer: Some((&layer).into()), ..frame.merge_bindings(&bands) };
        for chunk in 0..batch.chunks.count() {
            let each_sprite = batch.fill(cx, chunk).threads;
            cx.commands.owner = Some(batch.frame.index);
            [&masks, &layer, &bands].into_iter().for_each(|buffer| cx.commands.zero(buffer));
            cx.commands.dispatch(&passes.bin, bindings.clone(), each_sprite);
            cx.commands.copy_rows(&masks, mask_copy.texture(), mask_lines);
            cx.commands.copy_rows(&batch.sprites, sprite_copy.texture(), sprite_lines);
            cx.commands.dispatch(&passes.paint, bindings.clone(), Threads::exactly(threads).each_doing(operations));
            frame.merge(cx, &passes.merge, merge.clone());
            cx.commands.owner = None;
        }
        Ok(())
    }
}
