//! Opens the graphics device, and holds what every player on it shares.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::pipelines::Pipelines;
use crate::compile::Program;
use crate::diagnostic::Diagnostic;

/// A cheap handle to the device.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

pub struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::Adapter,
    pub(super) pipelines: Pipelines,
    /// Bytes of the buffers that grow with a scene.
    pub(super) held: Arc<AtomicU64>,
    pub(super) limits: wgpu::Limits,
    software: bool,
    lost: Arc<AtomicBool>,
    fault: Arc<OnceLock<String>>,
}

impl Deref for Gpu {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

const INSTALL: &str = if cfg!(target_os = "linux") {
    "install a Vulkan driver; on Debian or Ubuntu, `sudo apt install libvulkan1 mesa-vulkan-drivers` works even without a GPU"
} else {
    "install the newest driver for your graphics card"
};

/// Storage buffers that the widest kernel binds.
const STORAGE_BUFFERS: u32 = 11;

/// Mesa's software driver frees its triangles after each frame. If the C library hands that memory back, a third of a
/// frame of many sprites goes on getting it again.
fn keep_freed_memory() {
    // SAFETY: it sets one of the allocator's numbers, under the allocator's lock.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

impl Gpu {
    pub fn instance() -> wgpu::Instance {
        // Every indirect count is written by our own kernels, so wgpu need not spend passes on checking them.
        let flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(
            wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() }.with_env(),
        )
    }

    pub fn headless() -> Result<Self, Diagnostic> {
        Self::open(&Self::instance(), None)
    }

    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, Diagnostic> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))
            .map_err(|_| Diagnostic::error("no graphics driver was found").hint(INSTALL))?;
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let unfit = |why: String| Diagnostic::error(format!("{} cannot be used: {why}", info.name)).hint(INSTALL);
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS {
            return Err(unfit(format!("its shaders cannot use {STORAGE_BUFFERS} storage buffers")));
        }
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|why| unfit(why.to_string()))?;

        let (lost, fault) = (Arc::new(AtomicBool::new(false)), Arc::new(OnceLock::new()));
        let (on_loss, on_fault) = (lost.clone(), fault.clone());
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_fault.set(error.to_string()))));
        let (pipelines, software) = (Pipelines::new(&device), info.device_type == wgpu::DeviceType::Cpu);
        if software {
            keep_freed_memory();
        }
        Ok(Self(Arc::new(Shared {
            device,
            queue,
            adapter,
            pipelines,
            held: Arc::default(),
            limits,
            software,
            lost,
            fault,
        })))
    }

    /// Builds a program's pipelines aside, on any thread, so that a fault leaves the playing program alone.
    pub fn prepare(&self, program: &Program) -> Result<(), Diagnostic> {
        super::store::check_room(self, program)?;
        self.pipelines.forget_unused();
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|filter| self.device.push_error_scope(filter));
        super::simulate::prepare(self, program);
        super::draw::prepare(self, program);
        let faults: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let Some(fault) = faults.first() else { return Ok(()) };
        debug_assert!(self.is_lost(), "{fault}");
        self.pipelines.forget_all();
        Err(Diagnostic::error("the graphics driver refused a shader of this script")
            .hint("try a simpler snippet, or a newer driver"))
    }

    /// A command that the device refused. It means a fault in Sparkloom, or that memory ran out.
    pub fn fault(&self) -> Option<Diagnostic> {
        let fault = self.fault.get().filter(|_| !self.is_lost())?;
        Some(Diagnostic::error("the graphics driver refused to draw").hint(fault))
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Waits until the device has done all that was submitted.
    pub fn wait(&self) {
        // It fails only on a lost device, which `is_lost` tells.
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub fn is_software(&self) -> bool {
        self.software
    }
}
