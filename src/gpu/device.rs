//! Opens the graphics device, and holds what every player on it shares.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

use super::adapters::{self, INSTALL};
use super::commands::InFlight;
use super::formats::{Destination, WIDE_BLENDING};
use super::pipelines::Pipelines;
use crate::diagnostic::Diagnostic;
use crate::host::Host;

/// A graphics device. Clones are cheap, and share it.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<GpuState>);

pub(super) struct GpuState {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    host: Host,
    path: DevicePath,
    /// Whether shaders get the work-rounds of `llvmpipe.rs`.
    pub is_llvmpipe: bool,
    pub destination: Destination,
    pub limits: wgpu::Limits,
    pub pipelines: Pipelines,
    pub in_flight: InFlight,
    /// Bytes of the buffers that grow with a scene.
    pub held: Arc<AtomicU64>,
    health: Arc<Health>,
}

#[derive(Default)]
struct Health {
    is_lost: AtomicBool,
    /// The first error of the driver's that no player has taken.
    error: Mutex<Option<Diagnostic>>,
}

/// Which of two passes is run where a job has two. The pictures and the particles are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DevicePath {
    /// The rasteriser draws everything, and a sort is spread over thousands of threads.
    Gpu,
    /// Kernels take the rasteriser's place where they are quicker, and a sort has a few long threads.
    Software,
}

/// How to open a device.
#[derive(Clone, Default)]
pub struct GpuOptions {
    /// A part of the name of the adapter to use. Otherwise the best one that works is taken.
    pub adapter: Option<String>,
    /// Otherwise it follows from the adapter's type.
    pub path: Option<DevicePath>,
    /// Keeps to WebGPU's default limits, even if the adapter allows larger buffers.
    pub default_limits: bool,
    /// Blends in 16-bit floats, as an adapter does that cannot blend in 32.
    pub half_floats: bool,
    /// Gives the clock, and the workers that build pipelines.
    pub host: Host,
}

impl GpuOptions {
    /// From `WGPU_ADAPTER_NAME`, `SPARKLOOM_PATH` (`gpu` or `software`) and `SPARKLOOM_LIMITS` (`default` or `least`).
    pub fn from_environment() -> Result<Self, Diagnostic> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let refuse = |name, value: &str, hint| Diagnostic::error(format!("`{name}` cannot be `{value}`")).hint(hint);
        let path = match variable("SPARKLOOM_PATH").as_deref() {
            None => None,
            Some("gpu") => Some(DevicePath::Gpu),
            Some("software") => Some(DevicePath::Software),
            Some(other) => return Err(refuse("SPARKLOOM_PATH", other, "set it to `gpu` or `software`, or unset it")),
        };
        let (default_limits, half_floats) = match variable("SPARKLOOM_LIMITS").as_deref() {
            None => (false, false),
            Some("default") => (true, false),
            Some("least") => (true, true),
            Some(other) => {
                return Err(refuse("SPARKLOOM_LIMITS", other, "set it to `default` or `least`, or unset it"));
            }
        };
        Ok(Self { adapter: variable("WGPU_ADAPTER_NAME"), path, default_limits, half_floats, host: Host::default() })
    }
}

/// The formats that the window can draw its picture in.
const PICTURE_FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];

thread_local! {
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
}

impl Gpu {
    /// Opens the best device, for drawing without a window. [`GpuOptions::from_environment`] says how to choose.
    pub fn headless() -> Result<Self, Diagnostic> {
        Self::with_options(&GpuOptions::from_environment()?)
    }

    /// Opens a device for drawing without a window.
    pub fn with_options(options: &GpuOptions) -> Result<Self, Diagnostic> {
        Ok(Self::open(&Self::instance(), None, options)?.0)
    }

    pub(crate) fn instance() -> wgpu::Instance {
        // Every indirect count is written by our own kernels, so wgpu need not spend passes on checking them.
        let flags = wgpu::InstanceFlags::empty();
        let descriptor = wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        wgpu::Instance::new(descriptor.with_env())
    }

    /// Tries the adapters from the best down, and gives the first that works.
    pub(crate) fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        options: &GpuOptions,
    ) -> Result<(Self, wgpu::Adapter), Diagnostic> {
        let mut refusals = Vec::new();
        for adapter in adapters::ranked(instance, options.adapter.as_deref())? {
            match pollster::block_on(Self::open_adapter(&adapter, surface, options)) {
                Ok(gpu) => return Ok((gpu, adapter)),
                Err(reason) => refusals.push(format!("{} cannot be used: {reason}", adapters::title(&adapter))),
            }
        }
        Err(Diagnostic::error(refusals.join("; ")).hint(INSTALL))
    }

    pub(crate) async fn open_adapter(
        adapter: &wgpu::Adapter,
        surface: Option<&wgpu::Surface<'_>>,
        options: &GpuOptions,
    ) -> Result<Self, String> {
        if let Some(reason) = adapters::unfitness(adapter) {
            return Err(reason);
        }
        let format = match surface {
            Some(surface) => {
                let mut offered = surface.get_capabilities(adapter).formats.into_iter();
                offered.find(|format| PICTURE_FORMATS.contains(format)).ok_or("it cannot draw into this window")?
            }
            None => wgpu::TextureFormat::Rgba8Unorm,
        };
        let mut required_limits = adapters::needed_limits();
        if !options.default_limits {
            let most = adapter.limits();
            required_limits.max_buffer_size = most.max_buffer_size;
            required_limits.max_storage_buffer_binding_size = most.max_storage_buffer_binding_size;
            required_limits.max_texture_dimension_2d = most.max_texture_dimension_2d;
        }
        let mut wanted = wgpu::Features::TIMESTAMP_QUERY;
        wanted.set(WIDE_BLENDING, !options.half_floats);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("sparkloom"),
            required_features: adapter.features() & wanted,
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|why| why.to_string())?;
        // Its shader compiler is a library apart from the driver, and under Wine a stub.
        if adapter.get_info().backend == wgpu::Backend::Dx12 && !adapters::compiles_shaders(&device).await {
            return Err("its shader compiler does not work".into());
        }
        let gpu = Self::on_device(device, queue, Destination::Picture(format), options);

        let health = gpu.0.health.clone();
        gpu.device().set_device_lost_callback(move |_, _| health.is_lost.store(true, Ordering::Relaxed));
        let health = gpu.0.health.clone();
        gpu.device().on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            health.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| describe(&error));
        }));
        quieten_panics_while_polling();
        Ok(gpu)
    }

    /// Uses a device as it is. Its errors and its loss are left to its owner.
    pub(crate) fn on_device(
        device: wgpu::Device,
        queue: wgpu::Queue,
        destination: Destination,
        options: &GpuOptions,
    ) -> Self {
        let info = device.adapter_info();
        let by_type = if info.device_type == wgpu::DeviceType::Cpu { DevicePath::Software } else { DevicePath::Gpu };
        Self(Arc::new(GpuState {
            path: options.path.unwrap_or(by_type),
            // A forced GPU path has the very shaders that a GPU gets, but for those that `may_crash_on` names.
            is_llvmpipe: info.driver == "llvmpipe" && options.path != Some(DevicePath::Gpu),
            limits: device.limits(),
            host: options.host.clone(),
            pipelines: Pipelines::default(),
            in_flight: InFlight::default(),
            held: Arc::default(),
            health: Arc::default(),
            device,
            queue,
            info,
            destination,
        }))
    }

    /// The wgpu device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.0.info.name
    }

    /// The passes that it runs.
    pub fn path(&self) -> DevicePath {
        self.0.path
    }

    /// Whether the driver has lost the device. Nothing more is drawn on it; open another.
    pub fn is_lost(&self) -> bool {
        self.0.health.is_lost.load(Ordering::Relaxed)
    }

    /// Waits until the device has done all that was submitted.
    pub fn wait(&self) {
        self.poll();
        self.poll_device(wgpu::PollType::wait_indefinitely());
        self.0.in_flight.retire(self.now(), true);
    }

    /// Takes note of the work that the device has finished, and lets its read-backs arrive. It does not wait.
    pub(crate) fn poll(&self) {
        self.poll_device(wgpu::PollType::Poll);
        self.0.in_flight.retire(self.now(), false);
    }

    /// wgpu panics when it polls a device that has been lost.
    fn poll_device(&self, how: wgpu::PollType) {
        if self.is_lost() {
            return;
        }
        IS_POLLING.set(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.device().poll(how)));
        IS_POLLING.set(false);
        if outcome.is_err() {
            self.0.health.is_lost.store(true, Ordering::Relaxed);
        }
    }

    /// Whether its work is done on the processor, and a present waits for all that was submitted before it.
    pub(crate) fn runs_on_processor(&self) -> bool {
        self.0.info.device_type == wgpu::DeviceType::Cpu || self.0.info.driver == "llvmpipe"
    }

    pub(crate) fn is_in_browser(&self) -> bool {
        self.0.info.backend == wgpu::Backend::BrowserWebGpu
    }

    /// A command that the device refused, once. It means a bug in Sparkloom, or that memory ran out.
    pub(crate) fn take_error(&self) -> Option<Diagnostic> {
        let error = self.0.health.error.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        (!self.is_lost()).then_some(error)
    }

    pub(crate) fn destination(&self) -> Destination {
        self.0.destination
    }

    /// The format of the pictures that its pipelines are built for.
    pub(crate) fn picture_format(&self) -> wgpu::TextureFormat {
        match self.0.destination {
            Destination::Picture(format) => format,
            Destination::Embedded(target) => target.color,
        }
    }

    pub(crate) fn host(&self) -> &Host {
        &self.0.host
    }

    pub(crate) fn now(&self) -> Duration {
        self.0.host.clock.now()
    }
}

fn describe(error: &wgpu::Error) -> Diagnostic {
    match error {
        wgpu::Error::OutOfMemory { .. } => Diagnostic::error("the graphics device has run out of memory")
            .hint("use fewer particles, shorter trails or smaller pictures, or close other programs"),
        _ => Diagnostic::error("the graphics driver refused to draw").hint(error.to_string()),
    }
}

/// Keeps the panic that [`Gpu::poll_device`] catches off the terminal. Others are reported as before.
fn quieten_panics_while_polling() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_POLLING.get() {
                report(info);
            }
        }));
    });
}
