//! The `sparkloom` program.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Outside a desktop session, Mesa's layer that sorts the GPUs prints errors about Wayland that mean nothing here.
    let needs_layer = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && needs_layer.iter().all(|name| env::var_os(name).is_none()) {
        // SAFETY: no other thread has been started yet.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    sparkloom::cli::run()
}
