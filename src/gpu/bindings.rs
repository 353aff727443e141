//! The layouts of bind groups, and a cache of groups by what they bind, so that nobody tracks when one goes stale.

use std::collections::HashMap;
use std::num::NonZeroU64;

use wgpu::{BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType, TextureViewDimension};

use super::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Group 0 of every pipeline: `frame.wgsl`.
    Frame,
    /// `record.wgsl`, and the buffers of the step or the look kernel.
    Particles,
    /// `order.wgsl` and `ledger.wgsl`.
    Words,
    Sprites,
    /// `textures.wgsl` and `surface.wgsl`.
    Surface,
    /// Buffers that have been copied into textures.
    Rows,
    Merge,
    Post,
}

impl Group {
    pub const ALL: [Self; 8] =
        [Self::Frame, Self::Particles, Self::Words, Self::Sprites, Self::Surface, Self::Rows, Self::Merge, Self::Post];

    fn slots(self) -> Vec<BindingType> {
        let buffer = |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let [read, write] = [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }, false));
        let uniform = buffer(BufferBindingType::Uniform, true);
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let [flat, layers] = [TextureViewDimension::D2, TextureViewDimension::D2Array]
            .map(|dimension| texture(TextureSampleType::Float { filterable: true }, dimension));
        let depth = texture(TextureSampleType::Depth, TextureViewDimension::D2);
        let [filter, compare] =
            [SamplerBindingType::Filtering, SamplerBindingType::Comparison].map(BindingType::Sampler);
        match self {
            Self::Frame => vec![uniform, uniform, uniform, read, write],
            Self::Particles => vec![write, write, write, write, read, write, write, write, write],
            Self::Words => vec![write; 3],
            Self::Sprites => vec![read],
            Self::Surface => {
                vec![layers, filter, depth, depth, flat, compare, flat, filter, filter, layers, layers, layers, layers]
            }
            Self::Rows => vec![texture(TextureSampleType::Uint, TextureViewDimension::D2); 2],
            Self::Merge => vec![read, write],
            Self::Post => vec![flat, flat, filter],
        }
    }

    pub fn layout(self, device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let entry = |(binding, ty)| {
            let visibility = match (self, ty) {
                (Self::Particles | Self::Words, _) => ShaderStages::COMPUTE,
                (_, BindingType::Buffer { ty: BufferBindingType::Storage { read_only: false }, .. }) => {
                    ShaderStages::COMPUTE | ShaderStages::FRAGMENT
                }
                _ => ShaderStages::COMPUTE | ShaderStages::VERTEX_FRAGMENT,
            };
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let entries = &(0..).zip(self.slots()).map(entry).collect::<Vec<_>>();
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Bound {
    Buffer(wgpu::Buffer),
    /// So many bytes from a dynamic offset.
    Window(wgpu::Buffer, u64),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Bound {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Window(buffer, size) => {
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: NonZeroU64::new(*size) })
            }
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

/// Each group, and whether it has been wanted since the last sweep.
#[derive(Default)]
pub struct Bindings(HashMap<(Group, Vec<Bound>), (wgpu::BindGroup, bool)>);

impl Bindings {
    pub fn get(&mut self, gpu: &Gpu, group: Group, bound: Vec<Bound>) -> wgpu::BindGroup {
        let (made, wanted) = self.0.entry((group, bound)).or_insert_with_key(|(_, bound)| {
            let entry = |(binding, bound)| wgpu::BindGroupEntry { binding, resource: Bound::resource(bound) };
            let (layout, entries) =
                (&gpu.pipelines.layouts[group as usize], &(0..).zip(bound).map(entry).collect::<Vec<_>>());
            (gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }), true)
        });
        *wanted = true;
        made.clone()
    }

    /// Lets go of the groups that the last frame did not use, and so of their buffers.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, wanted)| std::mem::take(wanted));
    }
}
