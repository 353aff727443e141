//! The fast path for small additive sprites and pieces of ribbon: kernels sum their light, and one draw adds it on.

use super::painting::Painting;
use super::{Cast, Tiling};
use crate::gpu::Gpu;
use crate::gpu::bindings::Group;
use crate::gpu::job::Context;
use crate::gpu::store::Store;
use crate::shader::template::Shader;

/// With fewer items than this, an output costs more in dispatches than it saves in triangles.
const FEWEST_ITEMS: u64 = 1_000;
/// Splatting one item saves about the time that it takes to add on this many words of sums.
const WORDS_PER_ITEM: u64 = 250;

/// How a pixel's sum of light is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// A word for each colour, with room for light far past white.
    Wide,
    /// One word, for an 8-bit picture.
    Packed,
}

impl Packing {
    pub fn for_format(format: wgpu::TextureFormat) -> Self {
        if format == super::LIGHT { Self::Wide } else { Self::Packed }
    }

    fn words(self) -> u64 {
        if self == Self::Wide { 4 } else { 1 }
    }

    pub fn kernel(self, gpu: &Gpu, splat: &Shader) -> wgpu::ComputePipeline {
        let entry = if self == Self::Wide { "splat_wide" } else { "splat_packed" };
        gpu.kernel(splat, entry, &[Group::Particles, Group::Surface])
    }

    pub fn merge_entry(self) -> &'static str {
        if self == Self::Wide { "merge_wide" } else { "merge_packed" }
    }
}

/// An output's splatting shader and its items, if it has one and they are enough.
fn candidate<'a>(cx: &Context<'a>, cast: &Cast, number: usize) -> Option<(&'a Shader, u64)> {
    let (emitter, plan) = (cx.emitter(cast.index), &cx.program.emitters[cast.index].outputs[number]);
    let items = Tiling::new(emitter, &emitter.outputs[number], cast.job.count.into()).items;
    Some((plan.shaders.splat.as_ref()?, items)).filter(|_| items >= FEWEST_ITEMS)
}

/// Whether a frame has enough to splat, even if it is spread over the whole picture.
pub fn pays(cx: &Context, painting: &Painting, casts: &[Cast]) -> bool {
    let outputs = casts.iter().flat_map(|cast| (0..cx.emitter(cast.index).outputs.len()).map(move |it| (cast, it)));
    let items = outputs.filter_map(|(cast, number)| candidate(cx, cast, number)).map(|(_, items)| items);
    let words = painting.pixels() * Packing::for_format(painting.format()).words();
    items.fold(0, u64::saturating_add) >= words / WORDS_PER_ITEM
}

/// The buffers that are kept from frame to frame.
#[derive(Default)]
pub struct Splats {
    /// Wide and packed.
    light: [Option<Store>; 2],
    bands: Option<Store>,
}

/// An output's splatting kernel, what it adds its light to, and the textures that it reads.
#[derive(Clone)]
pub struct Sums {
    pub kernel: wgpu::ComputePipeline,
    pub light: wgpu::Buffer,
    pub bands: wgpu::Buffer,
    pub surface: wgpu::BindGroup,
    packing: Packing,
}

impl Splats {
    /// Nothing if the output is not one to splat, or the picture is too large for a buffer of sums.
    pub fn sums(&mut self, cx: &mut Context, painting: &Painting, cast: &Cast, number: usize) -> Option<Sums> {
        let (gpu, packing) = (&cx.commands.gpu, Packing::for_format(painting.format()));
        let kernel = packing.kernel(gpu, candidate(cx, cast, number)?.0);
        let light = Store::fit(&mut self.light[packing as usize], gpu, painting.pixels() * packing.words() * 4).ok()?;
        let bands = Store::fit(&mut self.bands, gpu, painting.band_bytes()).ok()?;
        let (output, plan) =
            (&cx.emitter(cast.index).outputs[number], &cx.program.emitters[cast.index].outputs[number]);
        Some(Sums { kernel, light, bands, surface: painting.kernel_surface(cx, output, plan), packing })
    }
}

impl Sums {
    pub fn clear(&self, cx: &mut Context, painting: &Painting) {
        painting.settle_depth(cx);
        cx.commands.zero(&self.bands);
        if self.packing == Packing::Packed {
            cx.commands.zero(&self.light);
        }
    }

    pub fn merge(&self, cx: &mut Context, painting: &Painting) {
        painting.merge(cx, self.packing.merge_entry(), &self.bands, &self.light);
    }
}
