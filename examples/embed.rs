//! A small program with its own device, meshes and camera, which plays `embed.rhai` among its pillars.
//!
//! Run it with `cargo run --no-default-features --example embed -- FOLDER`. It plays four seconds, and saves a picture
//! of each: the torch, an event, a new parameter, and the script after an edit.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};
use sparkloom::embed::{Frame, Scene, TargetFormat, Value};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SCRIPT: &str = include_str!("embed.rhai");
/// A row of it is a multiple of 256 bytes, as a read-back needs.
const WIDTH: u32 = 960;
const HEIGHT: u32 = 540;
const FRAMES_A_SECOND: u32 = 30;
const HDR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const PICTURE: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// The centre and the size of the floor, and of each pillar.
const BOXES: [[[f32; 3]; 2]; 4] = [
    [[0.0, -0.1, 0.0], [12.0, 0.2, 9.0]],
    [[0.0, 1.5, 0.0], [1.2, 3.0, 1.2]],
    [[-1.7, 1.25, 3.0], [0.5, 2.5, 0.5]],
    [[2.2, 1.25, 2.6], [0.5, 2.5, 0.5]],
];

fn main() -> Outcome {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or(".".into()));
    fs::create_dir_all(&folder)?;
    // A copy plays, because this program edits it.
    let scratch = tempfile::tempdir()?;
    let script = scratch.path().join("embed.rhai");
    fs::write(&script, SCRIPT)?;

    let game = Game::new()?;
    let format = TargetFormat { depth: Some(DEPTH), reversed_depth: false, ..TargetFormat::new(HDR) };
    let mut scene = Scene::open(&game.device, &game.queue, format, &script);
    scene.wait();

    for number in 0..=4 * FRAMES_A_SECOND {
        let seconds = number as f32 / FRAMES_A_SECOND as f32;
        scene.set_time(seconds.into());
        let torch = Vec3::new(2.0 * (3.0 * seconds).cos(), 1.0, 2.0 * (3.0 * seconds).sin());
        scene.set_node("torch", Mat4::from_translation(torch).to_cols_array_2d());
        match number {
            40 => scene.send("blast", Some([0.8, 0.1, -1.5])),
            70 => scene.set_param("tint", Value::Color([0.2, 0.7, 1.0, 1.0])),
            100 => {
                fs::write(&script, SCRIPT.replace(r#"texture("blob").size([0.35"#, r#"texture("star").size([0.5"#))?;
                wait_for_reload(&mut scene)?;
            }
            _ => {}
        }

        let is_saved = number > 0 && number.is_multiple_of(FRAMES_A_SECOND);
        if is_saved {
            // A game would not wait. This makes the saved pictures the same on every run.
            scene.wait();
        }
        game.draw(&mut scene);
        game.device.poll(wgpu::PollType::wait_indefinitely())?;
        if is_saved {
            let path = folder.join(format!("embed-{seconds}.png"));
            game.read_picture()?.save(&path)?;
            println!("{}", path.display());
        }
    }

    let diagnostics = scene.diagnostics();
    diagnostics.iter().for_each(|diagnostic| diagnostic.print());
    if diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
        Err("the script has errors".into())
    } else {
        Ok(())
    }
}

/// The scene notices a save by itself. These frames do not follow a real clock, so they would be over before it has.
fn wait_for_reload(scene: &mut Scene) -> Outcome {
    let compiles = scene.compiles();
    let started = Instant::now();
    while scene.compiles() == compiles {
        if started.elapsed() > Duration::from_secs(60) {
            return Err("the edit was not noticed".into());
        }
        std::thread::sleep(Duration::from_millis(10));
        scene.poll();
    }
    Ok(())
}

/// The program's own renderer. Only [`Game::draw`] knows of Sparkloom.
struct Game {
    device: wgpu::Device,
    queue: wgpu::Queue,
    view: Mat4,
    projection: Mat4,
    hdr: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::TextureView,
    boxes: wgpu::Buffer,
    box_pipeline: wgpu::RenderPipeline,
    box_bindings: wgpu::BindGroup,
    tone_pipeline: wgpu::RenderPipeline,
    tone_bindings: wgpu::BindGroup,
}

impl Game {
    fn draw(&self, scene: &mut Scene) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.draw_boxes(&mut encoder);
        let frame = Frame {
            color: &self.hdr,
            depth: Some(&self.depth),
            view: self.view.to_cols_array_2d(),
            projection: self.projection.to_cols_array_2d(),
        };
        scene.render(&mut encoder, &frame);
        self.tone_map(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    fn new() -> Outcome<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

        let view = view::look_at_mat4(Vec3::new(1.0, 3.0, 9.0), Vec3::new(0.0, 1.2, 0.0), Vec3::Y);
        let projection = directx::perspective(40_f32.to_radians(), WIDTH as f32 / HEIGHT as f32, 0.1, 100.0);
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let camera = buffer(bytemuck::bytes_of(&(projection * view)), BufferUsages::UNIFORM);
        let boxes = buffer(bytemuck::bytes_of(&BOXES), BufferUsages::VERTEX);

        let module = device.create_shader_module(wgpu::include_wgsl!("embed.wgsl"));
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of_val(&BOXES[0]) as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        };
        let box_pipeline = pipeline(&device, &module, ["box_vertex", "box_fragment"], Some(instances), HDR);
        let tone_pipeline = pipeline(&device, &module, ["cover_vertex", "tone_map"], None, PICTURE);
        let hdr = target(&device, HDR);
        Ok(Self {
            box_bindings: bind(&device, &box_pipeline, 0, camera.as_entire_binding()),
            tone_bindings: bind(&device, &tone_pipeline, 1, wgpu::BindingResource::TextureView(&hdr)),
            depth: target(&device, DEPTH),
            picture: target(&device, PICTURE),
            device,
            queue,
            view,
            projection,
            hdr,
            boxes,
            box_pipeline,
            tone_pipeline,
        })
    }

    fn draw_boxes(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(cleared(&self.hdr))],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.box_pipeline);
        pass.set_bind_group(0, &self.box_bindings, &[]);
        pass.set_vertex_buffer(0, self.boxes.slice(..));
        pass.draw(0..36, 0..BOXES.len() as u32);
    }

    fn tone_map(&self, encoder: &mut wgpu::CommandEncoder) {
        let color_attachments = &[Some(cleared(&self.picture))];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.tone_pipeline);
        pass.set_bind_group(0, &self.tone_bindings, &[]);
        pass.draw(0..3, 0..1);
    }

    fn read_picture(&self) -> Outcome<image::RgbaImage> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * WIDTH * HEIGHT),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
        let texture = self.picture.texture();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = buffer.get_mapped_range(..)?.to_vec();
        Ok(image::RgbaImage::from_raw(WIDTH, HEIGHT, bytes).ok_or("the picture is too short")?)
    }
}

/// `COPY_SRC` lets soft particles read the depth, and glass the colour.
fn target(device: &wgpu::Device, format: TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let sky = wgpu::Color { r: 0.004, g: 0.006, b: 0.015, a: 1.0 };
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// One that draws instances also uses the depth buffer.
fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    [vertex, fragment]: [&str; 2],
    instances: Option<wgpu::VertexBufferLayout>,
    format: TextureFormat,
) -> wgpu::RenderPipeline {
    let depth = wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Less),
        stencil: Default::default(),
        bias: Default::default(),
    };
    let depth_stencil = instances.is_some().then_some(depth);
    let buffers: Vec<_> = instances.into_iter().map(Some).collect();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        primitive: Default::default(),
        depth_stencil,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn bind(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    binding: u32,
    resource: wgpu::BindingResource,
) -> wgpu::BindGroup {
    let layout = &pipeline.get_bind_group_layout(0);
    let entries = &[wgpu::BindGroupEntry { binding, resource }];
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
