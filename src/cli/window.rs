//! `sparkloom [FILE]`: the window, or a picture kept up to date where there is no display.

use std::path::Path;

use super::arguments::{Render, Scene};
use super::{Outcome, playback, render};
use crate::app;
use crate::diagnostic::say;
use crate::files::{cannot_write, embedded};
use crate::gpu::GpuOptions;

pub fn run(file: Option<&Path>, options: GpuOptions) -> Outcome {
    let script = file.map(playback::locate);
    match app::run(script.clone(), options.clone()) {
        Ok(()) => exit_at_once(0),
        Err(app::Failure::NoDisplay) => {
            without_display(&script.unwrap_or_else(|| embedded::gallery().remove(0)), &options)
        }
        Err(app::Failure::Other(failure)) => {
            failure.print();
            #[cfg(windows)]
            super::console::show_if_unread(&failure);
            exit_at_once(1)
        }
    }
}

/// A driver may still be compiling on a thread of its own. The handlers that a usual exit runs would crash it.
fn exit_at_once(status: i32) -> ! {
    // SAFETY: it takes no pointer and does not return. Everything that the window had to write is written.
    #[cfg(unix)]
    unsafe {
        libc::_exit(status)
    }
    #[cfg(not(unix))]
    std::process::exit(status)
}

fn without_display(script: &Path, options: &GpuOptions) -> Outcome {
    // A new folder, so that the picture cannot replace anything.
    let folder = tempfile::Builder::new().prefix("sparkloom-").tempdir();
    let folder = folder.map_err(|error| cannot_write(&std::env::temp_dir(), &error))?.keep();
    let output = folder.join(format!("{}.png", embedded::name(script)));
    say(&format!("there is no display, so the picture goes to {}", output.display()));
    // A built-in script never changes.
    let watch = !embedded::contains(script);
    render::run(
        &Render { scene: Scene { file: script.to_owned(), send: Vec::new() }, output, watch, ..Render::default() },
        options,
    )
}
