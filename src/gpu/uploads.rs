//! Textures, meshes and index buffers on the GPU. Each is sent once, and kept while the program has it.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use wgpu::util::DeviceExt;
use wgpu::{AddressMode, BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;
use crate::assets::{Mesh, Texture};
use crate::compile::Program;
use crate::effect::ModelFill;
use crate::shader::abi::PAGE_LAYERS;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MeshPart {
    Vertices,
    Indices {
        edges: bool,
    },
    /// With the bits of the scale that it was measured at.
    Fill(ModelFill, [u32; 3]),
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

pub struct Uploads {
    gpu: Gpu,
    pub samplers: Samplers,
    textures: HashMap<u64, Vec<wgpu::TextureView>>,
    meshes: HashMap<(u64, MeshPart), wgpu::Buffer>,
    /// As triangles and as edges, with the number of quads in each.
    quads: [Option<(wgpu::Buffer, u32)>; 2],
}

pub fn texture_descriptor(label: &str, size: [u32; 2], format: TextureFormat) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size[0].max(1), height: size[1].max(1), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING
            | TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A texture that can be drawn on, sampled and copied.
pub fn new_texture(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> wgpu::Texture {
    gpu.device().create_texture(&texture_descriptor(label, size, format))
}

/// The cells of a texture from `first` on, as many as one array texture may have.
fn upload_page(gpu: &Gpu, texture: &Texture, first: u32) -> wgpu::TextureView {
    let layers = (texture.layers - first).min(PAGE_LAYERS);
    let format = if texture.decode_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mut descriptor = texture_descriptor("picture", texture.size, format);
    descriptor.size.depth_or_array_layers = layers;
    descriptor.mip_level_count = texture.mips.len() as u32;
    descriptor.usage = TextureUsages::TEXTURE_BINDING;
    let mut texels = Vec::new();
    for level in &texture.mips {
        let layer_bytes = level.len() / texture.layers as usize;
        texels.extend_from_slice(&level[first as usize * layer_bytes..][..layers as usize * layer_bytes]);
    }
    let order = wgpu::util::TextureDataOrder::MipMajor;
    let page = gpu.device().create_texture_with_data(gpu.queue(), &descriptor, order, &texels);
    page.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

/// It is written through the queue, since mapping a buffer of a lost device panics.
pub fn filled(gpu: &Gpu, label: &str, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let buffer = super::buffers::buffer(gpu, label, contents.len() as u64, usage | BufferUsages::COPY_DST);
    gpu.queue().write_buffer(&buffer, 0, contents);
    buffer
}

fn index_buffer(gpu: &Gpu, triangles: &[u32], edges: bool) -> wgpu::Buffer {
    if edges {
        let lines: Vec<u32> = triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
        return index_buffer(gpu, &lines, false);
    }
    filled(gpu, "indices", bytemuck::cast_slice(triangles), BufferUsages::INDEX)
}

impl Uploads {
    pub fn new(gpu: &Gpu) -> Self {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let smooth = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        let mipped = |address_mode_u, address_mode_v| {
            let mipmap_filter = wgpu::MipmapFilterMode::Linear;
            gpu.device().create_sampler(&wgpu::SamplerDescriptor {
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
            smooth: gpu.device().create_sampler(&smooth),
            shadow: gpu.device().create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..smooth
            }),
        };
        Self { gpu: gpu.clone(), samplers, textures: HashMap::new(), meshes: HashMap::new(), quads: [None, None] }
    }

    pub fn keep_only(&mut self, program: &Program) {
        let outputs = || program.emitters.iter().flat_map(|plan| &plan.outputs);
        let simulated = program.emitters.iter().flat_map(|plan| &plan.simulation).flat_map(|plan| &plan.images);
        let drawn = outputs().flat_map(|plan| plan.texture.iter().chain(&plan.images));
        let textures: HashSet<u64> = drawn.chain(simulated).map(|it| it.id).collect();
        let models = program.emitters.iter().flat_map(|plan| &plan.model);
        let meshes: HashSet<u64> = outputs().flat_map(|plan| &plan.mesh).chain(models).map(|mesh| mesh.id).collect();
        self.textures.retain(|id, _| textures.contains(id));
        // A slider on a model's scale would leave a table behind for each of its values.
        let is_scaled = |part: &MeshPart| matches!(part, MeshPart::Fill(_, scale) if *scale != [1f32.to_bits(); 3]);
        self.meshes.retain(|(id, part), _| meshes.contains(id) && !is_scaled(part));
    }

    /// The array textures that hold its cells.
    pub fn pages(&mut self, texture: &Texture) -> &[wgpu::TextureView] {
        let firsts = (0..texture.layers).step_by(PAGE_LAYERS as usize);
        let upload = || firsts.map(|first| upload_page(&self.gpu, texture, first)).collect();
        self.textures.entry(texture.id).or_insert_with(upload)
    }

    fn part(&mut self, mesh: &Mesh, part: MeshPart) -> wgpu::Buffer {
        let upload = || match part {
            MeshPart::Vertices => {
                filled(&self.gpu, "vertices", bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX)
            }
            MeshPart::Indices { edges } => index_buffer(&self.gpu, &mesh.indices, edges),
            MeshPart::Fill(fill, scale) => {
                let rows = mesh.fill(fill, scale.map(f32::from_bits).into());
                filled(&self.gpu, "model", bytemuck::cast_slice(&rows), BufferUsages::STORAGE)
            }
        };
        self.meshes.entry((mesh.id, part)).or_insert_with(upload).clone()
    }

    /// Its vertices and its indices.
    pub fn mesh(&mut self, mesh: &Mesh, edges: bool) -> [wgpu::Buffer; 2] {
        [MeshPart::Vertices, MeshPart::Indices { edges }].map(|part| self.part(mesh, part))
    }

    pub fn fill(&mut self, mesh: &Mesh, fill: ModelFill, scale: Vec3) -> wgpu::Buffer {
        self.part(mesh, MeshPart::Fill(fill, scale.to_array().map(f32::to_bits)))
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
