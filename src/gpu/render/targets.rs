//! The textures that a frame is drawn on. Each is made when first needed, and kept while frames use it.

use std::collections::HashMap;

use crate::gpu::Gpu;
use crate::gpu::uploads::texture_descriptor;

/// What a texture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Scene,
    Depth,
    /// A copy of the depth of opaque things, for soft particles.
    OpaqueDepth,
    BehindGlass,
    ShadowDepth,
    ShadowTransmittance,
    Bloom(usize),
    Unsmoothed,
}

type Key = (Purpose, [u32; 2], wgpu::TextureFormat, u32);

/// Each texture, and whether it has been wanted since the last sweep.
#[derive(Default)]
pub struct RenderTargets(HashMap<Key, (wgpu::TextureView, bool)>);

impl RenderTargets {
    pub fn get(
        &mut self,
        gpu: &Gpu,
        purpose: Purpose,
        size: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureView {
        self.multisampled(gpu, purpose, size, format, 1)
    }

    pub fn multisampled(
        &mut self,
        gpu: &Gpu,
        purpose: Purpose,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> wgpu::TextureView {
        let (view, is_wanted) = self.0.entry((purpose, size, format, samples)).or_insert_with(|| {
            let label = format!("{purpose:?}");
            let descriptor =
                wgpu::TextureDescriptor { sample_count: samples, ..texture_descriptor(&label, size, format) };
            let aspect =
                if purpose == Purpose::OpaqueDepth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All };
            (
                gpu.device()
                    .create_texture(&descriptor)
                    .create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() }),
                true,
            )
        });
        *is_wanted = true;
        view.clone()
    }

    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, is_wanted)| std::mem::take(is_wanted));
    }
}
