//! Paints egui's triangles. egui-wgpu's shader has options, all of which a software driver runs for every pixel: there
//! the usual panels took it longer than most scenes take.

use std::collections::HashMap;

use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ImageData, Pos2, Rect, TextureId};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use crate::gpu::Gpu;
use crate::gpu::uploads::{filled, new_texture};

/// The scene's picture.
pub const SCENE: TextureId = TextureId::User(0);

/// One frame of egui's, ready to paint.
pub struct PanelMeshes {
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

pub struct Painter {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
    /// Those that the last frame was the last to use.
    freed: Vec<TextureId>,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Self {
        let format = gpu.picture_format();
        let module = &gpu.device().create_shader_module(wgpu::include_wgsl!("../../shaders/panels.wgsl"));
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("panels"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        });
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler =
            gpu.device().create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() });
        Self { gpu: gpu.clone(), pipeline, sampler, textures: HashMap::new(), freed: Vec::new() }
    }

    /// egui sends each glyph once, so the painter of a new device needs the atlas that the last one had.
    pub fn in_place_of_lost(gpu: &Gpu, context: &egui::Context) -> Self {
        let mut painter = Self::new(gpu);
        if context.cumulative_pass_nr() > 0 {
            let atlas = ImageDelta::full(context.fonts(|fonts| fonts.image()), egui::TextureOptions::LINEAR);
            painter.set_texture(TextureId::default(), &atlas);
        }
        painter
    }

    pub fn bind(&mut self, id: TextureId, texture: &wgpu::Texture) {
        if self.textures.get(&id).is_some_and(|(bound, _)| bound == texture) {
            return;
        }
        let view = texture.create_view(&Default::default());
        let entries = &[(0, BindingResource::TextureView(&view)), (1, BindingResource::Sampler(&self.sampler))]
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let layout = &self.pipeline.get_bind_group_layout(0);
        let group =
            self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor { label: Some("panels"), layout, entries });
        self.textures.insert(id, (texture.clone(), group));
    }

    fn set_texture(&mut self, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(image) = &change.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        if change.pos.is_none() {
            self.bind(id, &new_texture(&self.gpu, "panels", [width, height], TextureFormat::Rgba8Unorm));
        }
        let Some((texture, _)) = self.textures.get(&id) else { return };
        let [x, y] = change.pos.unwrap_or_default().map(|place| place as u32);
        self.gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            image.as_raw(),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// Takes in a frame of egui's, in place of the one before.
    pub fn prepare(&mut self, context: &egui::Context, output: &mut egui::FullOutput) -> PanelMeshes {
        for id in self.freed.drain(..) {
            self.textures.remove(&id);
        }
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.set_texture(id, change));
        }
        self.freed.extend(output.textures_delta.free.drain());
        let pixels_per_point = output.pixels_per_point;
        PanelMeshes {
            primitives: context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point),
            pixels_per_point,
        }
    }

    /// Paints it on black.
    pub fn paint(&self, encoder: &mut wgpu::CommandEncoder, panels: &PanelMeshes, target: &wgpu::Texture) {
        let pixels_per_point = panels.pixels_per_point;
        let window = Rect::from_min_max(Pos2::ZERO, [target.width() as f32, target.height() as f32].into());
        let (mut vertices, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for ClippedPrimitive { clip_rect, primitive } in &panels.primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some((_, group)) = self.textures.get(&mesh.texture_id) else { continue };
            let corners =
                [clip_rect.min, clip_rect.max].map(|corner| window.clamp((corner * pixels_per_point).round()));
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            let fraction = |point: Pos2| (point.to_vec2() * pixels_per_point / window.size()).to_pos2();
            vertices.extend(mesh.vertices.iter().map(|vertex| Vertex { pos: fraction(vertex.pos), ..*vertex }));
            draws.push((corners, group, first..indices.len() as u32));
        }
        if indices.is_empty() {
            return;
        }
        let buffer = |contents, usage| filled(&self.gpu, "panels", contents, usage);
        let view = &target.create_view(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX).slice(..));
        pass.set_index_buffer(
            buffer(bytemuck::cast_slice(&indices), BufferUsages::INDEX).slice(..),
            wgpu::IndexFormat::Uint32,
        );
        for ([low, high], group, range) in draws {
            pass.set_scissor_rect(low.x as u32, low.y as u32, (high.x - low.x) as u32, (high.y - low.y) as u32);
            pass.set_bind_group(0, group, &[]);
            pass.draw_indexed(range, 0, 0..1);
        }
    }
}
