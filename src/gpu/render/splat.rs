//! The fast path for small additive sprites and pieces of ribbon: kernels accumulate their light, and one draw adds it on.

use super::Chunks;
use super::frame::Frame;
use crate::compile::SplatPass;
use crate::gpu::buffers::StorageBuffer;
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::EmitterFrame;
use crate::passes::groups::{AccumulationBindings, SurfaceBindings};
use crate::passes::merge::MergeBindings;
use crate::passes::{AnyPass, Pass};
use crate::shader::scene::Precision;

/// With fewer items than this, an output costs more in dispatches than it saves in triangles.
const FEWEST_ITEMS: u64 = 1_000;
/// Splatting one item saves about the time that it takes to add on this many accumulated words.
const WORDS_PER_ITEM: u64 = 250;

/// An HDR target has a word for each colour, with room for light far past white, and a spare one.
fn accumulation_words(frame: &Frame) -> u64 {
    frame.target.pixels() * if frame.precision == Precision::Hdr { 4 } else { 1 }
}

/// The items of an output, if it can be splatted and they are enough.
fn splattable_items(cx: &FrameContext, emitter_frame: &EmitterFrame, number: usize) -> Option<u64> {
    cx.program.emitters[emitter_frame.index].outputs[number].passes.splat.as_ref()?;
    let emitter = cx.emitter(emitter_frame.index);
    let items = Chunks::new(emitter, &emitter.outputs[number], emitter_frame.most_particles.into()).items;
    (items >= FEWEST_ITEMS).then_some(items)
}

/// Whether a frame has enough to splat, even if it is spread over the whole picture.
pub fn pays(cx: &FrameContext, frame: &Frame, emitters: &[EmitterFrame]) -> bool {
    let mut items = 0u64;
    for emitter in emitters {
        for number in 0..cx.emitter(emitter.index).outputs.len() {
            items = items.saturating_add(splattable_items(cx, emitter, number).unwrap_or(0));
        }
    }
    items >= accumulation_words(frame) / WORDS_PER_ITEM
}

/// The buffers that are kept from frame to frame.
#[derive(Default)]
pub struct SplatBuffers {
    /// By [`Precision`].
    accumulation: [Option<StorageBuffer>; 2],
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
        emitter: &EmitterFrame,
        number: usize,
    ) -> Option<Splatting<'a>> {
        splattable_items(cx, emitter, number)?;
        let plan = &cx.program.emitters[emitter.index].outputs[number];
        let passes = &plan.passes.splat.as_ref()?[frame.precision as usize];
        let kernel: &AnyPass = match &passes.splat {
            SplatPass::Sprites(pass) => pass,
            SplatPass::Ribbons(pass) => pass,
        };
        if !frame.can_run(cx, &[kernel, &passes.merge]) {
            return None;
        }
        let gpu = &cx.commands.gpu;
        let kept = &mut self.accumulation[frame.precision as usize];
        let accumulation = StorageBuffer::fit(kept, gpu, "accumulation", accumulation_words(frame) * 4).ok()?;
        let bands = StorageBuffer::fit(&mut self.bands, gpu, "bands", frame.band_bytes()).ok()?;
        Some(Splatting {
            pass: &passes.splat,
            surface: frame.kernel_surface(cx, &cx.emitter(emitter.index).outputs[number], plan),
            target: AccumulationBindings { accumulation: (&accumulation).into(), bands: (&bands).into() },
            merge: &passes.merge,
            accumulation,
            bands,
        })
    }
}

impl Splatting<'_> {
    pub fn clear(&self, cx: &mut FrameContext, frame: &Frame) {
        frame.settle_depth(cx);
        cx.commands.zero(&self.bands);
        // The merge of an HDR target clears the words as it reads them.
        if frame.precision == Precision::EightBit {
            cx.commands.zero(&self.accumulation);
        }
    }

    pub fn merge(&self, cx: &mut FrameContext, frame: &Frame) {
        let mut bindings = frame.merge_bindings(&self.bands);
        match frame.precision {
            Precision::Hdr => bindings.wide_accumulation = Some((&self.accumulation).into()),
            Precision::EightBit => bindings.packed_accumulation = Some((&self.accumulation).into()),
        }
        frame.merge(cx, self.merge, bindings);
    }
}
