//! `sparkloom [FILE]`: the window, or a picture kept up to date where there is no display.

use std::path::Path;

use super::arguments::{Render, Scene};
use super::{Outcome, render, stage};
use crate::app;
use crate::diagnostic::say;
use crate::files::{cannot_write, embedded};

pub fn run(file: Option<&Path>) -> Outcome {
    let script = file.map(stage::locate);
    match app::run(script.clone()) {
        Ok(()) => Ok(()),
        Err(app::Failure::NoDisplay) => without_display(&script.unwrap_or_else(|| embedded::gallery().remove(0))),
        Err(app::Failure::Other(failure)) => Err(failure.into()),
    }
}

fn without_display(script: &Path) -> Outcome {
    // A new folder, so that the picture cannot replace anything.
    let folder = tempfile::Builder::new().prefix("sparkloom-").tempdir();
    let folder = folder.map_err(|error| cannot_write(&std::env::temp_dir(), &error))?.keep();
    let output = folder.join(format!("{}.png", embedded::name(script)));
    say(&format!("there is no display, so the picture goes to {}", output.display()));
    // A built-in script never changes.
    let watch = !embedded::contains(script);
    render::run(&Render {
        scene: Scene { file: script.to_owned(), send: Vec::new() },
        output,
        watch,
        ..Render::default()
    })
}
