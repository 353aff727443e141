//! The window's surface and device, and egui's way onto them.

use std::sync::Arc;

use egui::epaint::ImageDelta;
use wgpu::{CurrentSurfaceTexture, TextureFormat, TextureUsages};
use winit::window::Window;

use super::painter::Painter;
use crate::diagnostic::Diagnostic;
use crate::gpu::Gpu;

pub struct Screen {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    is_lost: bool,
    painter: Painter,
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
        let painter = Painter::new(&gpu, format);
        Ok(Self { gpu, surface, configuration, is_configured: false, is_lost: false, painter })
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost || self.gpu.is_lost()
    }

    /// egui sends each glyph once, so a new painter needs the atlas that the last one had.
    pub fn restore_fonts(&mut self, context: &egui::Context) {
        let atlas = ImageDelta::full(context.fonts(|fonts| fonts.image()), egui::TextureOptions::LINEAR);
        self.painter.set_texture(egui::TextureId::default(), &atlas);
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
        if !self.is_lost() {
            self.painter.paint(context, output, &frame.texture);
            self.gpu.queue.present(frame);
        }
    }
}
