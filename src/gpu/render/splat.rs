//! The fast path for small additive sprites and pieces of ribbon: kernels accumulate their light, and one draw adds it on.

use super::frame::Frame;
use super::order::Placed;
use crate::compile::SplatPass;
use crate::gpu::buffers::StorageBuffer;
use crate::gpu::context::FrameContext;
use crate::passes::groups::{AccumulationBindings, SurfaceBindings};
use crate::passes::merge::MergeBindings;
use crate::passes::{AnyPass, Pass};

/// With fewer items than this, an output costs more in dispatches than it saves in triangles.
const FEWEST_ITEMS: u64 = 1_000;
/// Splatting one item saves about the time that it takes to add on this many accumulated words.
const WORDS_PER_ITEM: u64 = 250;

/// A word for each colour, and a spare one.
fn accumulation_words(frame: &Frame) -> u64 {
    4 * frame.target.pixels()
}

/// The items of an output, if it can be splatted and they are enough.
fn splattable_items(placed: &Placed) -> Option<u64> {
    placed.plan.passes.splat.as_ref()?;
    Some(placed.chunks.items).filter(|items| placed.is_drawn && *items >= FEWEST_ITEMS)
}

/// Whether a frame has enough to splat, even if it is spread over the whole picture.
pub fn pays(frame: &Frame, outputs: &[Placed]) -> bool {
    let items = outputs.iter().filter_map(splattable_items).fold(0, u64::saturating_add);
    items >= accumulation_words(frame) / WORDS_PER_ITEM
}

/// The buffers that are kept from frame to frame.
#[derive(Default)]
pub struct SplatBuffers {
    accumulation: Option<StorageBuffer>,
    bands: Option<StorageBuffer>,
}

/// An output's splatting kernel, the textures that it reads, and what it adds its light to.
#[derive(Clone)]
pub struct Splatting<'a> {
    pub pass: &'a SplatPass,
    pub surface: SurfaceBindings,
    pub target: AccumulationBindings,
    merge: &'a Pass<MergeBindings>,
    accumulation: wgpu::Buffer,
    bands: wgpu::Buffer,
}

impl SplatBuffers {
    /// Nothing if the output is not one to splat, or the picture is too large for an accumulation buffer.
    pub fn splatting<'a>(
        &mut self,
        cx: &mut FrameContext<'a>,
        frame: &Frame,
        placed: &Placed<'a>,
    ) -> Option<Splatting<'a>> {
        splattable_items(placed)?;
        let passes = placed.plan.passes.splat.as_ref()?;
        let kernel: &AnyPass = match &passes.splat {
            SplatPass::Sprites(pass) => pass,
            SplatPass::Ribbons(pass) => pass,
        };
        if !frame.can_run(cx, &[kernel, &passes.merge]) {
            return None;
        }
        let gpu = &cx.commands.gpu;
        let kept = &mut self.accumulation;
        let accumulation = StorageBuffer::fit(kept, gpu, "accumulation", accumulation_words(frame) * 4).ok()?;
        let bands = StorageBuffer::fit(&mut self.bands, gpu, "bands", frame.band_bytes()).ok()?;
        Some(Splatting {
            pass: &passes.splat,
            surface: frame.kernel_surface(cx, placed.output, placed.plan),
            target: AccumulationBindings { accumulation: (&accumulation).into(), bands: (&bands).into() },
            merge: &passes.merge,
            accumulation,
            bands,
        })
    }
}

impl Splatting<'_> {
    /// The merge has cleared the accumulated light as it read it.
    pub fn clear(&self, cx: &mut FrameContext, frame: &Frame) {
        frame.settle_depth(cx);
        cx.commands.zero(&self.bands);
    }

    pub fn merge(&self, cx: &mut FrameContext, frame: &Frame) {
        let accumulation = Some((&self.accumulation).into());
        frame.merge(cx, self.merge, MergeBindings { accumulation, ..frame.merge_bindings(&self.bands) });
    }
}
