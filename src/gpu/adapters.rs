//! Finds the graphics adapters, and ranks them.

use std::fmt::Write;

use wgpu::{Adapter, Backend, DeviceType};

use crate::diagnostic::Diagnostic;

pub const INSTALL: &str = if cfg!(target_os = "linux") {
    "install a Vulkan driver; on Debian or Ubuntu, `sudo apt install libvulkan1 mesa-vulkan-drivers` works even without a GPU"
} else {
    "install the newest driver for your graphics card"
};

/// As in `Cargo.toml`. Without it DX12 compiles with FXC, which is slow and refuses some snippets.
const HAS_DXC: bool = cfg!(all(target_env = "msvc", target_arch = "x86_64"));

/// Lower is better: a card of its own, then one on the processor, and software last. Where one card has several
/// drivers, the system's own comes first.
fn rank(device_type: DeviceType, backend: Backend) -> (u8, u8) {
    let by_type = match device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu => 2,
        DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    };
    let by_backend = match backend {
        Backend::Dx12 if !HAS_DXC => 2,
        Backend::Dx12 | Backend::Metal => 0,
        _ => 1,
    };
    (by_type, by_backend)
}

pub fn title(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({})", info.name, info.backend)
}

/// The adapters whose title holds `wanted`, whatever the case, or all; the best first.
pub fn ranked(instance: &wgpu::Instance, wanted: Option<&str>) -> Result<Vec<Adapter>, Diagnostic> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    if adapters.is_empty() {
        return Err(Diagnostic::error("no graphics driver was found").hint(INSTALL));
    }
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        rank(info.device_type, info.backend)
    });
    let Some(wanted) = wanted else { return Ok(adapters) };
    let titles: Vec<String> = adapters.iter().map(|adapter| format!("`{}`", title(adapter))).collect();
    adapters.retain(|adapter| title(adapter).to_lowercase().contains(&wanted.to_lowercase()));
    if adapters.is_empty() {
        return Err(Diagnostic::error(format!("no graphics adapter is named `{wanted}`"))
            .hint(format!("give a part of one of these names: {}", titles.join(", "))));
    }
    Ok(adapters)
}

/// The limits that the passes are written for. They are WebGPU's defaults.
pub fn needed_limits() -> wgpu::Limits {
    wgpu::Limits::default()
}

/// Why an adapter cannot play scripts, if it cannot.
pub fn unfitness(adapter: &Adapter) -> Option<String> {
    if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
        return Some("it has no compute shaders".into());
    }
    let mut reason = None;
    needed_limits().check_limits_with_fail_fn(&adapter.limits(), true, |name, needed, has| {
        reason = Some(format!("its `{name}` is {has}, and WebGPU's default is {needed}"));
    });
    reason
}

/// Whether it can build the least kernel that has a buffer.
pub async fn compiles_shaders(device: &wgpu::Device) -> bool {
    const KERNEL: &str = "@group(0) @binding(0) var<storage, read_write> count: u32;
        @compute @workgroup_size(1) fn main() { count += 1u; }";
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal].map(|it| device.push_error_scope(it));
    let source = wgpu::ShaderSource::Wgsl(KERNEL.into());
    let _pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let [outer, inner] = scopes;
    let (inner, outer) = (inner.pop(), outer.pop());
    inner.await.or(outer.await).is_none()
}

/// A paragraph on each adapter, for a bug report.
pub fn describe_adapters(instance: &wgpu::Instance) -> String {
    let mut text = String::new();
    for adapter in ranked(instance, None).unwrap_or_default() {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let _ = writeln!(text, "adapter: {}", title(&adapter));
        let _ =
            writeln!(text, "  type: {:?}, vendor {:#06x}, device {:#06x}", info.device_type, info.vendor, info.device);
        let _ = writeln!(text, "  driver: {} {}", info.driver, info.driver_info);
        let _ = writeln!(
            text,
            "  limits: {} storage buffers of up to {} MiB; textures of {} pixels and {} layers",
            limits.max_storage_buffers_per_shader_stage,
            limits.max_storage_buffer_binding_size >> 20,
            limits.max_texture_dimension_2d,
            limits.max_texture_array_layers,
        );
        if let Some(reason) = unfitness(&adapter) {
            let _ = writeln!(text, "  unfit: {reason}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_gpu_ranks_above_software_and_a_card_above_the_processors() {
        assert!(rank(DeviceType::IntegratedGpu, Backend::Vulkan) < rank(DeviceType::Cpu, Backend::Dx12));
        assert!(rank(DeviceType::DiscreteGpu, Backend::Vulkan) < rank(DeviceType::IntegratedGpu, Backend::Dx12));
        let [dx12, vulkan] = [Backend::Dx12, Backend::Vulkan].map(|backend| rank(DeviceType::DiscreteGpu, backend));
        assert_eq!(dx12 < vulkan, HAS_DXC);
    }
}
