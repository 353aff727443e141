//! The `sparkloom` program.

// A double click must open no console. A command joins the one that it was typed in.
#![windows_subsystem = "windows"]

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Outside a desktop session, Mesa's layer that sorts the GPUs prints errors about Wayland that mean nothing here.
    let needs_layer = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && needs_layer.iter().all(|name| env::var_os(name).is_none()) {
        // SAFETY: no other thread has been started yet.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    keep_freed_memory();
    sparkloom::cli::run()
}

/// Mesa's software driver frees its triangles after each frame. If the C library hands that memory back, a third of a
/// frame of many sprites goes on getting it again.
fn keep_freed_memory() {
    // SAFETY: it sets one of the allocator's numbers, under the allocator's lock.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}
