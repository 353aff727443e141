//! A stand-in for the program that embeds: its own device, target and camera, and a wall that it draws itself.

use std::sync::LazyLock;

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3, Vec4};
use sparkloom::embed::{Frame, Scene, TargetFormat};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub const SIDE: u32 = 128;
/// The camera stands on the z axis. At z = 0 it sees 8 m by 8 m.
pub const DISTANCE: f32 = 8.0;
pub const PIXELS_A_METRE: f32 = 16.0;
/// What the target holds where the wall is.
pub const WALL: Vec3 = Vec3::Z;

/// With the default limits and no feature. wgpu panics on any error in it.
pub static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

const SHADERS: &str = "
    @vertex fn corner(@location(0) clip: vec4f) -> @builtin(position) vec4f { return clip; }
    @fragment fn paint() -> @location(0) vec4f { return vec4f(0, 0, 1, 1); }

    @group(0) @binding(0) var picture: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> texels: array<vec4f>;
    @compute @workgroup_size(8, 8) fn read(@builtin(global_invocation_id) at: vec3u) {
        texels[at.y * textureDimensions(picture).x + at.x] = textureLoad(picture, at.xy, 0);
    }";

#[derive(Clone, Copy, Debug)]
pub enum Lens {
    Perspective,
    Orthographic,
}

pub fn projection(lens: Lens, is_reversed: bool) -> Mat4 {
    let fov = 2.0 * 0.5_f32.atan();
    match (lens, is_reversed) {
        (Lens::Perspective, false) => directx::perspective(fov, 1.0, 0.5, 100.0),
        (Lens::Perspective, true) => directx::perspective_infinite_reverse(fov, 1.0, 0.5),
        (Lens::Orthographic, false) => directx::orthographic(-4.0, 4.0, -4.0, 4.0, 0.5, 100.0),
        (Lens::Orthographic, true) => directx::orthographic(-4.0, 4.0, -4.0, 4.0, 100.0, 0.5),
    }
}

pub fn looking_from(eye: Vec3) -> Mat4 {
    view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y)
}

pub struct Game {
    pub format: TargetFormat,
    pub view: Mat4,
    pub projection: Mat4,
    /// Whether a wall in the plane z = 0 covers the left half of the picture.
    pub has_wall: bool,
    color: wgpu::TextureView,
    depth: Option<wgpu::TextureView>,
    wall: wgpu::RenderPipeline,
    reader: wgpu::ComputePipeline,
}

fn texture(format: TextureFormat, sample_count: u32, usage: TextureUsages) -> wgpu::TextureView {
    let texture = DEVICE.0.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

fn stored<T>(load: wgpu::LoadOp<T>) -> wgpu::Operations<T> {
    wgpu::Operations { load, store: wgpu::StoreOp::Store }
}

pub fn submit(record: impl FnOnce(&mut wgpu::CommandEncoder)) {
    let mut encoder = DEVICE.0.create_command_encoder(&Default::default());
    record(&mut encoder);
    DEVICE.1.submit([encoder.finish()]);
}

impl Game {
    pub fn new(format: TargetFormat) -> Self {
        Self::with_usage(format, if format.samples == 1 { TextureUsages::COPY_SRC } else { TextureUsages::empty() })
    }

    pub fn with_usage(format: TargetFormat, usage: TextureUsages) -> Self {
        let device = &DEVICE.0;
        let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let corners = wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4],
        };
        let wall = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(corners)],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: format.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: format.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.color.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let reader = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self {
            format,
            view: looking_from(Vec3::Z * DISTANCE),
            projection: projection(Lens::Perspective, format.reversed_depth),
            has_wall: false,
            color: texture(format.color, format.samples, usage | TextureUsages::TEXTURE_BINDING),
            depth: format.depth.map(|depth| texture(depth, format.samples, usage)),
            wall,
            reader,
        }
    }

    /// Clears the target to black, and draws the wall if there is one.
    pub fn begin(&self, encoder: &mut wgpu::CommandEncoder) {
        let farthest = if self.format.reversed_depth { 0.0 } else { 1.0 };
        let ops = stored(wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        let color = wgpu::RenderPassColorAttachment { view: &self.color, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(stored(wgpu::LoadOp::Clear(farthest))),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        if self.has_wall {
            let corners = [[-5.0, -5.0], [0.0, -5.0], [-5.0, 5.0], [0.0, 5.0]];
            let clip = corners.map(|[x, y]| self.projection * self.view * Vec4::new(x, y, 0.0, 1.0));
            let contents = bytemuck::bytes_of(&clip);
            let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage: BufferUsages::VERTEX };
            pass.set_pipeline(&self.wall);
            pass.set_vertex_buffer(0, DEVICE.0.create_buffer_init(&descriptor).slice(..));
            pass.draw(0..4, 0..1);
        }
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame {
            color: &self.color,
            depth: self.depth.as_ref(),
            view: self.view.to_cols_array_2d(),
            projection: self.projection.to_cols_array_2d(),
        }
    }

    /// One frame as a game draws it, without waiting for the scene.
    pub fn play(&self, scene: &mut Scene, seconds: f64) -> Picture {
        scene.set_time(seconds);
        submit(|encoder| {
            self.begin(encoder);
            scene.render(encoder, &self.frame());
        });
        self.read()
    }

    /// The exact frame of a time. It fails the test on any error.
    pub fn exact(&self, scene: &mut Scene, seconds: f64) -> Picture {
        scene.set_time(seconds);
        scene.wait();
        let picture = self.play(scene, seconds);
        let errors: Vec<_> = scene.diagnostics().into_iter().filter(|diagnostic| diagnostic.is_error()).collect();
        assert!(errors.is_empty(), "{errors:#?}");
        picture
    }

    fn resolved(&self, encoder: &mut wgpu::CommandEncoder) -> wgpu::TextureView {
        if self.format.samples == 1 {
            return self.color.clone();
        }
        let resolved = texture(self.format.color, 1, TextureUsages::TEXTURE_BINDING);
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view: &self.color,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops: stored(wgpu::LoadOp::Load),
        })];
        drop(encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() }));
        resolved
    }

    pub fn read(&self) -> Picture {
        let device = &DEVICE.0;
        let size = u64::from(16 * SIDE * SIDE);
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let texels = buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let staging = buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let (sender, mapped) = std::sync::mpsc::channel();
        submit(|encoder| {
            let picture = self.resolved(encoder);
            let entries = &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&picture) },
                wgpu::BindGroupEntry { binding: 1, resource: texels.as_entire_binding() },
            ];
            let layout = &self.reader.get_bind_group_layout(0);
            let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.reader);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups(SIDE / 8, SIDE / 8, 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&texels, 0, &staging, 0, size);
            encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        });
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        // Another test's poll may be the one that calls back.
        mapped.recv().unwrap().unwrap();
        Picture(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).unwrap()))
    }
}

/// The target as a shader reads it, row by row.
pub struct Picture(pub Vec<Vec4>);

impl Picture {
    /// The colour at a point of the plane z = 0.
    pub fn at(&self, x: f32, y: f32) -> Vec3 {
        let [column, row] = [4.0 + x, 4.0 - y].map(|metres| (metres * PIXELS_A_METRE) as u32);
        self.0[(row * SIDE + column) as usize].truncate()
    }

    /// The square metres of that plane that red covers.
    pub fn red_area(&self) -> f32 {
        self.0.iter().map(|texel| texel.x).sum::<f32>() / PIXELS_A_METRE.powi(2)
    }

    /// The centre of the red in that plane; NaN if there is none.
    pub fn red_centre(&self) -> Vec2 {
        let point = |index: u32| {
            let metres = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / PIXELS_A_METRE;
            Vec2::new(metres.x - 4.0, 4.0 - metres.y)
        };
        let moment: Vec2 = self.0.iter().zip(0..).map(|(texel, index)| point(index) * texel.x).sum();
        moment / self.0.iter().map(|texel| texel.x).sum::<f32>()
    }
}
