//! From a script's name to a player, for the commands that play without a window.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::arguments::Scene;
use super::values::Sending;
use super::{Failure, Outcome, report};
use crate::compile::{Compiled, Compiler, Program};
use crate::diagnostic::{Diagnostic, echo};
use crate::effect::{Effect, MOUSE, ON_PLAY, ON_STOP};
use crate::files::{Files, embedded};
use crate::gpu::{Gpu, GpuOptions};
use crate::player::Player;
use crate::script;

/// A compiled script, ready to play.
pub struct Playback {
    pub gpu: Gpu,
    pub program: Arc<Program>,
    /// The script, and every file that it read.
    pub inputs: Vec<PathBuf>,
    /// Set when a newer save makes the work needless.
    pub is_outdated: Arc<AtomicBool>,
}

/// The file itself; or, if there is none, the built-in script of that name.
pub fn locate(file: &Path) -> PathBuf {
    let built_in = file.to_str().filter(|_| !file.is_file()).and_then(embedded::find);
    // `fire.rhai` means a file: a slip of the folder must not quietly play another script.
    built_in
        .filter(|_| file.extension().is_none())
        .unwrap_or_else(|| crate::files::script_in(&Default::default(), file.to_owned()))
}

/// Compiles a script and says what it printed and what is wrong. Gives the files that it read too.
pub fn compile(file: &Path) -> Outcome<(Arc<Program>, Vec<PathBuf>)> {
    let files = Files::default();
    let compiled = Compiler::default().compile(&files, &locate(file), &Arc::default());
    Ok((announce(compiled)?, files.asked().into_keys().collect()))
}

pub fn announce(compiled: Compiled) -> Outcome<Arc<Program>> {
    echo(&compiled.printed);
    report(&compiled.diagnostics)?;
    compiled.program.ok_or(Failure::Reported)
}

/// Refuses an output that is one of the inputs, under whatever name.
pub fn protect(inputs: &[PathBuf], outputs: impl IntoIterator<Item = PathBuf>) -> Outcome {
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    match outputs.into_iter().find(|output| output.canonicalize().is_ok_and(|output| inputs.contains(&output))) {
        Some(output) => {
            let message = format!("`{}` is a file that the script reads", output.display());
            Err(Failure::call(message, "give -o another name"))
        }
        None => Ok(()),
    }
}

impl Playback {
    pub fn open(scene: &Scene, options: &GpuOptions) -> Outcome<Self> {
        // Each takes tens of milliseconds. The scope also keeps the program from ending in the middle of the driver.
        let (compiled, gpu) = thread::scope(|scope| {
            let opening = scope.spawn(|| Gpu::with_options(options));
            (compile(&scene.file), opening.join())
        });
        let (program, inputs) = compiled?;
        let gpu = gpu.unwrap_or_else(|_| Err(Diagnostic::error("the graphics driver failed to start")))?;
        warn_of_unheard(&program.effect, &scene.send);
        Ok(Self { gpu, program, inputs, is_outdated: Arc::default() })
    }

    /// A player that has the events of `--send` in its recording.
    pub fn player(&self, sendings: &[Sending]) -> Outcome<Player> {
        let mut player = Player::new(&self.gpu, self.program.clone())?;
        player.cancel_on(self.is_outdated.clone());
        let mut sendings = sendings.to_vec();
        sendings.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        for Sending { name, seconds, position } in sendings {
            match position {
                Some(place) if name == MOUSE => player.timeline.record(|recording| recording.point(seconds, place)),
                _ => player.send(&name, seconds, position),
            }
        }
        Ok(player)
    }

    /// Says what closures have printed, and fails if playing has gone wrong. Warnings wait for [`Playback::review`].
    pub fn verify(&self, player: &Player) -> Outcome {
        echo(&script::take_printed());
        if self.gpu.is_lost() {
            return Err(Failure::LostDevice);
        }
        if self.is_outdated.load(Ordering::Relaxed) {
            return Err(Failure::Reported);
        }
        let problems = player.problems();
        if problems.iter().any(Diagnostic::is_error) { report(&problems) } else { Ok(()) }
    }

    /// Says everything that came up while playing.
    pub fn review(&self, player: &mut Player) -> Outcome {
        player.settle();
        self.verify(player)?;
        report(&player.problems())
    }
}

pub fn warn_of_unheard(effect: &Effect, sendings: &[Sending]) {
    let listeners = effect.emitters.iter().flat_map(|emitter| [&emitter.start_on, &emitter.stop_on, &emitter.spawn_on]);
    let heard: Vec<&str> = listeners.flatten().map(|event| &*event.name).chain([ON_PLAY, ON_STOP, MOUSE]).collect();
    for Sending { name, .. } in sendings.iter().filter(|sending| !heard.contains(&&*sending.name)) {
        let warning = Diagnostic::warning(format!("nothing in the script listens for `{name}`"));
        warning.suggest(name, heard.iter().copied()).print();
    }
}
