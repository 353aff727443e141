//! Textures, meshes and index buffers on the GPU. Each is sent once, and kept while the program has it.

use std::collections::{HashMap, HashSet};

use wgpu::util::DeviceExt;
use wgpu::{AddressMode, BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;
use crate::assets::{Mesh, Texture};
use crate::compile::Program;
use crate::effect::ModelFill;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Vertices,
    Indices { edges: bool },
    Fill(ModelFill),
}

pub struct Samplers {
    pub clamped: wgpu::Sampler,
    pub tiling: wgpu::Sampler,
    /// Repeats along a ribbon, but not across it.
    pub lengthwise: wgpu::Sampler,
    /// For pictures with one level.
    pub smooth: wgpu::Sampler,
    pub shadow: wgpu::Sampler,
}

/// What is bound where a shader reads nothing.
pub struct Blanks {
    pub layers: wgpu::TextureView,
    pub flat: wgpu::TextureView,
    pub depth: wgpu::TextureView,
}

pub struct Uploads {
    gpu: Gpu,
    pub samplers: Samplers,
    pub blanks: Blanks,
    textures: HashMap<u64, wgpu::TextureView>,
    meshes: HashMap<(u64, Part), wgpu::Buffer>,
    /// As triangles and as edges, with the number of quads in each.
    quads: [Option<(wgpu::Buffer, u32)>; 2],
}

fn descriptor(size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0].max(1), height: size[1].max(1), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// A texture that can be drawn on, sampled and copied.
pub fn surface(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    gpu.device.create_texture(&descriptor(size, format, usage)).create_view(&Default::default())
}

fn as_layers(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

/// It is written through the queue, since mapping a buffer of a lost device panics.
pub fn filled(gpu: &Gpu, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let buffer = super::store::buffer(gpu, contents.len() as u64, usage | BufferUsages::COPY_DST);
    gpu.queue.write_buffer(&buffer, 0, contents);
    buffer
}

fn index_buffer(gpu: &Gpu, triangles: &[u32], edges: bool) -> wgpu::Buffer {
    if edges {
        let lines: Vec<u32> = triangles.chunks_exact(3).flat_map(|t| [t[0], t[1], t[1], t[2], t[2], t[0]]).collect();
        return index_buffer(gpu, &lines, false);
    }
    filled(gpu, bytemuck::cast_slice(triangles), BufferUsages::INDEX)
}

impl Uploads {
    pub fn new(gpu: &Gpu) -> Self {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let smooth = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        let mipped = |address_mode_u, address_mode_v| {
            let mipmap_filter = wgpu::MipmapFilterMode::Linear;
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mipmap_filter,
                ..smooth
            })
        };
        let samplers = Samplers {
            clamped: mipped(AddressMode::ClampToEdge, AddressMode::ClampToEdge),
            tiling: mipped(AddressMode::Repeat, AddressMode::Repeat),
            lengthwise: mipped(AddressMode::Repeat, AddressMode::ClampToEdge),
            smooth: gpu.device.create_sampler(&smooth),
            shadow: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..smooth
            }),
        };
        let flat = surface(gpu, [1, 1], TextureFormat::Rgba8Unorm);
        let blanks =
            Blanks { layers: as_layers(flat.texture()), flat, depth: surface(gpu, [1, 1], super::draw::DEPTH) };
        Self {
            gpu: gpu.clone(),
            samplers,
            blanks,
            textures: HashMap::new(),
            meshes: HashMap::new(),
            quads: [None, None],
        }
    }

    pub fn keep_only(&mut self, program: &Program) {
        let outputs = || program.emitters.iter().flat_map(|plan| &plan.outputs);
        let textures: HashSet<u64> =
            outputs().flat_map(|plan| plan.texture.iter().chain(&plan.images)).map(|it| it.id).collect();
        let models = program.emitters.iter().flat_map(|plan| &plan.model);
        let meshes: HashSet<u64> = outputs().flat_map(|plan| &plan.mesh).chain(models).map(|mesh| mesh.id).collect();
        self.textures.retain(|id, _| textures.contains(id));
        self.meshes.retain(|(id, _), _| meshes.contains(id));
    }

    pub fn texture(&mut self, texture: Option<&Texture>) -> wgpu::TextureView {
        let Some(texture) = texture else { return self.blanks.layers.clone() };
        let upload = || {
            let format = if texture.decode_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
            let mut descriptor = descriptor(texture.size, format, TextureUsages::empty());
            (descriptor.size.depth_or_array_layers, descriptor.mip_level_count) =
                (texture.layers, texture.mips.len() as u32);
            let order = wgpu::util::TextureDataOrder::MipMajor;
            as_layers(&self.gpu.device.create_texture_with_data(
                &self.gpu.queue,
                &descriptor,
                order,
                &texture.mips.concat(),
            ))
        };
        self.textures.entry(texture.id).or_insert_with(upload).clone()
    }

    fn part(&mut self, mesh: &Mesh, part: Part) -> wgpu::Buffer {
        let upload = || match part {
            Part::Vertices => filled(&self.gpu, bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX),
            Part::Indices { edges } => index_buffer(&self.gpu, &mesh.indices, edges),
            Part::Fill(fill) => filled(&self.gpu, bytemuck::cast_slice(mesh.fill(fill)), BufferUsages::STORAGE),
        };
        self.meshes.entry((mesh.id, part)).or_insert_with(upload).clone()
    }

    /// Its vertices and its indices.
    pub fn mesh(&mut self, mesh: &Mesh, edges: bool) -> [wgpu::Buffer; 2] {
        [Part::Vertices, Part::Indices { edges }].map(|part| self.part(mesh, part))
    }

    pub fn fill(&mut self, mesh: &Mesh, fill: ModelFill) -> wgpu::Buffer {
        self.part(mesh, Part::Fill(fill))
    }

    /// Indices for at least this many quads of four vertices.
    pub fn quads(&mut self, count: u32, edges: bool) -> wgpu::Buffer {
        let known = &mut self.quads[usize::from(edges)];
        known.take_if(|(_, held)| *held < count);
        let build = || {
            let count = count.next_power_of_two().max(4096);
            let triangles: Vec<u32> =
                (0..count).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
            (index_buffer(&self.gpu, &triangles, edges), count)
        };
        known.get_or_insert_with(build).0.clone()
    }
}
