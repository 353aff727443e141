//! The surface of a window or a canvas, and the scene's picture on its way there.

use wgpu::util::TextureBlitter;
use wgpu::{CurrentSurfaceTexture, TextureUsages};

use crate::diagnostic::Diagnostic;
use crate::gpu::Gpu;
use crate::gpu::uploads::new_texture;

pub struct Screen {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    is_lost: bool,
    /// The last finished frame of the scene, which is shown for as long as the next one takes.
    picture: wgpu::Texture,
    blitter: Option<TextureBlitter>,
}

impl Screen {
    pub fn new(gpu: Gpu, adapter: &wgpu::Adapter, surface: Option<wgpu::Surface<'static>>) -> Result<Self, Diagnostic> {
        let unfit =
            || Diagnostic::error("the graphics driver cannot draw into a window").hint("`sparkloom render` needs none");
        let surface = surface.ok_or_else(unfit)?;
        let format = gpu.picture_format();
        let configuration = wgpu::SurfaceConfiguration {
            format,
            usage: TextureUsages::RENDER_ATTACHMENT,
            present_mode: wgpu::PresentMode::AutoVsync,
            desired_maximum_frame_latency: 1,
            ..surface.get_default_config(adapter, 1, 1).ok_or_else(unfit)?
        };
        let picture = new_texture(&gpu, "picture", [1, 1], format);
        Ok(Self { gpu, surface, configuration, is_configured: false, is_lost: false, picture, blitter: None })
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost || self.gpu.is_lost()
    }

    /// The texture for the scene. One of a new size starts as the old picture, stretched, if `keeps_old`.
    pub fn picture(&mut self, size: [u32; 2], keeps_old: bool) -> &wgpu::Texture {
        let size = size.map(|side| side.min(self.gpu.device().limits().max_texture_dimension_2d));
        if size != [self.picture.width(), self.picture.height()] {
            let resized = new_texture(&self.gpu, "picture", size, self.picture.format());
            if keeps_old && self.picture.width() > 1 {
                let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
                self.stretch_picture(&mut encoder, &resized);
                self.gpu.queue().submit([encoder.finish()]);
            }
            self.picture = resized;
        }
        &self.picture
    }

    #[cfg(feature = "panels")]
    pub fn last_picture(&self) -> &wgpu::Texture {
        &self.picture
    }

    fn stretch_picture(&mut self, encoder: &mut wgpu::CommandEncoder, onto: &wgpu::Texture) {
        let device = self.gpu.device();
        let blitter = self.blitter.get_or_insert_with(|| TextureBlitter::new(device, onto.format()));
        blitter.copy(
            device,
            encoder,
            &self.picture.create_view(&Default::default()),
            &onto.create_view(&Default::default()),
        );
    }

    /// The next texture to show, unless the surface has none now.
    fn acquire(&mut self, size: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        let size = size.map(|side| side.clamp(1, self.gpu.device().limits().max_texture_dimension_2d));
        if !self.is_configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(self.gpu.device(), &self.configuration);
            self.is_configured = true;
        }
        if self.is_lost() {
            return None;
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

    /// Shows the picture alone.
    #[cfg(target_arch = "wasm32")]
    pub fn present_picture(&mut self) -> bool {
        self.show([self.picture.width(), self.picture.height()], Self::stretch_picture)
    }

    /// Shows what `paint` draws. False if the surface could not take a frame.
    #[cfg(feature = "panels")]
    pub fn present(&mut self, size: [u32; 2], paint: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Texture)) -> bool {
        self.show(size, |_, encoder, target| paint(encoder, target))
    }

    fn show(
        &mut self,
        size: [u32; 2],
        paint: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder, &wgpu::Texture),
    ) -> bool {
        if self.is_lost() {
            return false;
        }
        let Some(frame) = self.acquire(size) else { return false };
        let mut encoder =
            self.gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("window") });
        paint(self, &mut encoder, &frame.texture);
        self.gpu.queue().submit([encoder.finish()]);
        let texture = frame.texture.clone();
        if !self.is_lost() {
            self.gpu.queue().present(frame);
        }
        // A lost device neither presents nor discards it, and wgpu panics if a surface goes while it holds a texture.
        if self.is_lost() {
            texture.destroy();
        }
        !self.is_lost()
    }
}
