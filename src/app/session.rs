//! What the panels share: the script's text, the scene that plays, and what there is to say about them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::commands::Commands;
use super::darkroom::Darkroom;
use super::document::Document;
use super::recovery::Recovery;
use super::report::Report;
use super::stage::Stage;
use crate::diagnostic::Diagnostic;
use crate::files::embedded;
use crate::gpu::Gpu;

pub struct Session {
    pub document: Document,
    pub stage: Stage,
    pub report: Report,
    pub darkroom: Darkroom,
    pub commands: Commands,
    pub recovery: Option<Recovery>,
    /// The script that the stage shows. The one before plays on until the next has compiled.
    pub staged: PathBuf,
}

impl Session {
    pub fn new(path: PathBuf, gpu: &Gpu, context: &egui::Context) -> Result<Self, Diagnostic> {
        Ok(Self {
            document: Document::new(path.clone(), gpu, context),
            stage: Stage::new(gpu)?,
            report: Report::default(),
            darkroom: Darkroom::default(),
            commands: Commands::default(),
            recovery: None,
            staged: path,
        })
    }

    /// Swaps in the newest compile, or keeps the scene and notes what is wrong.
    pub fn take_reload(&mut self, wait: Duration) {
        let Some((reload, saved)) = self.document.take(wait) else { return };
        let mut diagnostics = reload.compiled.diagnostics;
        if reload.path != self.staged {
            self.staged = reload.path;
            self.report.has_good_version = false;
            diagnostics.extend(self.stage.reset().err());
        }
        if let Some(program) = reload.compiled.program {
            let restarts = saved && program.effect.scene.flag(crate::effect::Prop::RestartOnSave);
            match self.stage.swap(program) {
                Ok(()) if restarts => self.stage.restart(),
                swapped => diagnostics.extend(swapped.err()),
            }
        }
        let is_changed = |path: &PathBuf| self.document.buffer(path).is_some_and(|buffer| buffer.is_changed());
        let is_on_disk = !self.document.files.iter().any(is_changed);
        self.report.compiled(diagnostics, reload.compiled.printed, reload.took, is_on_disk);
    }

    /// The scripts among which the open one lies, and its place there: the gallery, the lessons, or its folder.
    pub fn neighbours(&self) -> (Vec<PathBuf>, Option<usize>) {
        let open = self.document.path();
        let scripts = match embedded::contains(open) {
            true if embedded::lessons().iter().any(|lesson| lesson == open) => embedded::lessons(),
            true => embedded::gallery(),
            false => scripts_beside(open),
        };
        let place = scripts.iter().position(|script| script.file_name() == open.file_name());
        (scripts, place)
    }

    /// Opens the next or the previous script.
    pub fn turn(&mut self, by: i32) {
        let (scripts, place) = self.neighbours();
        if let Some(next) = place.and_then(|place| scripts.get(place.checked_add_signed(by as isize)?)) {
            self.document.open(next.clone());
        }
    }
}

fn scripts_beside(script: &Path) -> Vec<PathBuf> {
    let entries = crate::files::folder_of(script).read_dir().into_iter().flatten().flatten();
    let paths = entries.map(|entry| script.with_file_name(entry.file_name()));
    let mut scripts: Vec<_> = paths.filter(|path| crate::files::ending(path) == "rhai").collect();
    scripts.sort();
    scripts
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
