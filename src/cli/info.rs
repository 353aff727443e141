//! `sparkloom info`: what a bug report needs.

use std::env;
use std::io::Write;

use super::{Outcome, answer};
use crate::gpu::{DevicePath, Gpu, GpuOptions, describe_adapters};

/// The settings that change which driver is used, or how.
const VARIABLES: [&str; 7] = [
    "WGPU_ADAPTER_NAME",
    "WGPU_BACKEND",
    "SPARKLOOM_PATH",
    "SPARKLOOM_LIMITS",
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "XDG_SESSION_TYPE",
];

pub fn run(options: &GpuOptions) -> Outcome {
    let instance = Gpu::instance();
    let adapters = describe_adapters(&instance);
    let chosen = Gpu::open(&instance, None, options);
    answer(|out| {
        writeln!(out, "sparkloom {}", env!("CARGO_PKG_VERSION"))?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        writeln!(out, "system: {} on {}, {cores} cores", env::consts::OS, env::consts::ARCH)?;
        for name in VARIABLES {
            if let Some(value) = env::var_os(name) {
                writeln!(out, "{name}: {value:?}")?;
            }
        }
        write!(out, "{adapters}")?;
        let Ok((gpu, adapter)) = &chosen else { return Ok(()) };
        let path = if gpu.path() == DevicePath::Gpu { "gpu" } else { "software" };
        writeln!(out, "in use: {} ({}), on the {path} path", gpu.name(), adapter.get_info().backend)?;
        writeln!(out, "blends in: {}-bit floats", if gpu.blends_wide() { 32 } else { 16 })
    })?;
    Ok(chosen.map(drop)?)
}
