//! The textures that a frame is drawn on. Each is made when first needed, and kept while frames use it.

use std::collections::HashMap;

use crate::gpu::Gpu;
use crate::gpu::uploads::surface;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layer {
    Light,
    Depth,
    /// A copy of the depth of opaque things, for soft particles.
    OpaqueDepth,
    BehindGlass,
    ShadowDepth,
    ShadowVeil,
    Glow(usize),
    /// An 8-bit picture: one that is drawn on directly, or one whose edges are still to be smoothed.
    Bytes(wgpu::TextureFormat),
}

/// Each layer, and whether it has been wanted since the last sweep.
#[derive(Default)]
pub struct Canvas(HashMap<(Layer, [u32; 2]), (wgpu::TextureView, bool)>);

impl Canvas {
    pub fn layer(&mut self, gpu: &Gpu, layer: Layer, size: [u32; 2]) -> wgpu::TextureView {
        let format = match layer {
            Layer::Depth | Layer::OpaqueDepth | Layer::ShadowDepth => super::DEPTH,
            Layer::Bytes(format) => format,
            _ => super::LIGHT,
        };
        let (view, wanted) = self.0.entry((layer, size)).or_insert_with(|| (surface(gpu, size, format), true));
        *wanted = true;
        view.clone()
    }

    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, wanted)| std::mem::take(wanted));
    }
}
