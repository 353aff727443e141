//! `sparkloom [FILE]`: the window, or a picture kept up to date where there is no display.

use std::path::Path;

use clap::CommandFactory;

use super::arguments::{Arguments, Render, Scene};
use super::{Failure, Outcome, render, stage};
use crate::diagnostic::{Diagnostic, nearest, say};
use crate::files::{cannot_write, embedded};

pub fn run(file: Option<&Path>) -> Outcome {
    let script = file.map(stage::locate);
    if let Some(word) = script.as_deref().filter(|path| path.extension().is_none() && !path.exists()) {
        return Err(unknown_word(&word.to_string_lossy()));
    }
    without_display(&script.unwrap_or_else(|| embedded::gallery().remove(0)))
}

/// A bare word that names nothing is more likely a misspelt command than a script that is yet to be written.
fn unknown_word(word: &str) -> Failure {
    let (command, gallery) = (Arguments::command(), embedded::gallery());
    let commands = command.get_subcommands().map(|command| command.get_name());
    let with_ending = format!("{word}.rhai");
    let meant = match Path::new(&with_ending).exists() {
        true => Some(&*with_ending),
        false => nearest(word, commands.chain(gallery.iter().map(|path| embedded::name(path)))),
    };
    let hint =
        meant.map_or("see `sparkloom --help` and `sparkloom list`".into(), |name| format!("did you mean `{name}`?"));
    Failure::Call(Diagnostic::error(format!("`{word}` is not a file, a command or a built-in script")).hint(hint))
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
