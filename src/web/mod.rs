//! The WebAssembly module's side of a page. `web/src/` has the other, and `protocol.ts` there types their JSON.
//!
//! With the feature `panels` the module has an [`editor::Editor`], and either way a [`viewer::Viewer`].

#[cfg(feature = "panels")]
mod editor;
mod host;
#[cfg(feature = "panels")]
mod input;
mod viewer;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::diagnostic::Diagnostic;
use crate::gpu::{DevicePath, Gpu, GpuOptions};
use crate::share::Bundle;
use crate::stage::Screen;
use host::{Owner, PageHost};

/// The graphics device that all the views of a page share.
#[wasm_bindgen]
pub struct Device {
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
    gpu: Gpu,
}

fn thrown(error: Diagnostic) -> JsError {
    JsError::new(&error.sentence())
}

fn crash_error(reason: &str) -> Diagnostic {
    Diagnostic::error(format!("this script was too much for the browser: {reason}"))
        .hint("look for lists, calls or brackets that nest very deep, or for very large files")
}

#[wasm_bindgen]
impl Device {
    /// `as_gpu` has a software adapter take a GPU's path.
    pub async fn open(owner: Owner, as_gpu: bool) -> Result<Device, JsError> {
        let for_panics = owner.clone();
        std::panic::set_hook(Box::new(move |panic| for_panics.crashed(&panic.to_string())));
        let instance = Gpu::instance();
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wanted).await.map_err(|_| JsError::new("it gives no adapter"))?;
        let options = GpuOptions {
            adapter: None,
            path: as_gpu.then_some(DevicePath::Gpu),
            default_limits: false,
            half_floats: false,
            host: PageHost::new(owner).host,
        };
        // Any canvas tells the format that the browser prefers. Another costs a copy, and can crash Firefox.
        let canvas = web_sys::OffscreenCanvas::new(1, 1).map(wgpu::SurfaceTarget::OffscreenCanvas);
        let surface = canvas.ok().and_then(|canvas| instance.create_surface(canvas).ok());
        let gpu = Gpu::open_adapter(&adapter, surface.as_ref(), &options).await;
        let gpu = gpu.map_err(|reason| JsError::new(&reason))?;
        Ok(Self { instance, adapter, gpu })
    }

    #[wasm_bindgen(js_name = isLost)]
    pub fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }

    fn screen(&self, canvas: &HtmlCanvasElement) -> Result<Screen, Diagnostic> {
        let surface = self.instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
        Screen::new(self.gpu.clone(), &self.adapter, surface.ok())
    }
}

/// The paths and contents of a link's files, the script first; or why it has none.
#[wasm_bindgen(unchecked_return_type = "[string, Uint8Array<ArrayBuffer>][] | string")]
pub fn unpack(text: &str) -> JsValue {
    entries(Bundle::decode(text))
}

/// The same for a zip.
#[wasm_bindgen(unchecked_return_type = "[string, Uint8Array<ArrayBuffer>][] | string")]
pub fn unzip(bytes: &[u8]) -> JsValue {
    entries(Bundle::from_zip(bytes))
}

fn entries(bundle: Result<Bundle, Diagnostic>) -> JsValue {
    let entry = |(path, bytes): &(String, Vec<u8>)| Array::of2(&path.into(), &Uint8Array::from(bytes.as_slice()));
    match bundle {
        Ok(bundle) => bundle.files.iter().map(entry).collect::<Array>().into(),
        Err(error) => error.sentence().into(),
    }
}
