//! The window's surface and device, and egui's way onto them.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use wgpu::{CurrentSurfaceTexture, TextureFormat, TextureUsages};
use winit::window::Window;

use crate::diagnostic::Diagnostic;
use crate::gpu::Gpu;

pub struct Screen {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    is_lost: bool,
    renderer: Renderer,
}

impl Screen {
    pub fn open(window: &Arc<Window>) -> Result<Self, Diagnostic> {
        let instance = Gpu::instance();
        // With no driver there is no surface either; opening the device says what to install.
        let surface = instance.create_surface(window.clone()).ok();
        let gpu = Gpu::open(&instance, surface.as_ref())?;
        let unfit =
            || Diagnostic::error("the graphics driver cannot draw into a window").hint("`sparkloom render` needs none");
        let surface = surface.ok_or_else(unfit)?;
        let is_plain = |format: &TextureFormat| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let offered = surface.get_capabilities(&gpu.adapter);
        let format = offered.formats.into_iter().find(is_plain).ok_or_else(unfit)?;
        let configuration = wgpu::SurfaceConfiguration {
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | offered.usages & TextureUsages::COPY_DST,
            present_mode: wgpu::PresentMode::AutoVsync,
            desired_maximum_frame_latency: 1,
            ..surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unfit)?
        };
        let renderer = Renderer::new(&gpu.device, format, RendererOptions { dithering: false, ..Default::default() });
        Ok(Self { gpu, surface, configuration, is_configured: false, is_lost: false, renderer })
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost || self.gpu.is_lost()
    }

    /// egui sends each glyph once, so a new renderer needs the atlas that the last one had.
    pub fn restore_fonts(&mut self, context: &egui::Context) {
        let atlas = ImageDelta::full(context.fonts(|fonts| fonts.image()), egui::TextureOptions::LINEAR);
        self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, egui::TextureId::default(), &atlas);
    }

    /// The next picture to draw into, unless the surface has none now.
    pub fn acquire(&mut self, size: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        let [width, height] = size.map(|side| side.min(self.gpu.device.limits().max_texture_dimension_2d));
        if !self.is_configured || [width, height] != [self.configuration.width, self.configuration.height] {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.is_configured = true;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Some(frame),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.is_configured = false;
                return Some(frame);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => self.is_configured = false,
            CurrentSurfaceTexture::Lost => self.is_lost = true,
        }
        None
    }

    /// Draws the panels over the scene, and shows the frame.
    pub fn present(&mut self, frame: wgpu::SurfaceTexture, context: &egui::Context, output: &mut egui::FullOutput) {
        // egui's renderer panics if the device is lost under it, which must not take unsaved text along.
        if !self.is_lost()
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.paint(frame, context, output)))
            && !self.is_lost()
        {
            resume_unwind(panic);
        }
    }

    fn paint(&mut self, frame: wgpu::SurfaceTexture, context: &egui::Context, output: &mut egui::FullOutput) {
        let (device, queue) = (&self.gpu.device, &self.gpu.queue);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.renderer.update_texture(device, queue, id, change));
        }
        let meshes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        if !meshes.is_empty() {
            let size_in_pixels = [frame.texture.width(), frame.texture.height()];
            let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
            let mut encoder = device.create_command_encoder(&Default::default());
            self.renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);
            let view = frame.texture.create_view(&Default::default());
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let target = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
            let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
            self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &meshes, &screen);
            queue.submit([encoder.finish()]);
        }
        queue.present(frame);
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}
