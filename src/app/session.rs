//! What the panels share: the script's text, the scene that plays, and what there is to say about them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::commands::Commands;
use super::document::Document;
use super::page::Page;
use super::projector::Projecting;
use super::recovery::Recovery;
use super::report::Report;
use super::settings::Settings;
use super::thumbnails::Thumbnails;
use crate::diagnostic::{Diagnostic, Source};
use crate::files::embedded;
use crate::gpu::Gpu;
use crate::gpu::ticket::{Arrival, Ticket};
use crate::host::Host;
use crate::stage::Stage;

pub struct Session {
    pub host: Host,
    /// If it runs in a browser.
    pub page: Option<Page>,
    pub document: Document,
    pub stage: Stage,
    pub report: Report,
    pub thumbnails: Thumbnails,
    pub commands: Commands,
    pub recovery: Option<Recovery>,
    pub settings: Settings,
    pub full_screen: bool,
    pub projector: Projecting,
    /// The script that the stage shows. The one before plays on until the next has compiled.
    pub staged: PathBuf,
    /// Files that will be written once their read-backs have come. Each tells how that went.
    pub errands: Vec<Option<Ticket<Result<String, Diagnostic>>>>,
    /// A hash of the texts that the playing scene was made from.
    scene_hash: u64,
}

impl Session {
    pub fn new(host: &Host, path: PathBuf, gpu: &Gpu, context: &egui::Context) -> Result<Self, Diagnostic> {
        Ok(Self {
            host: host.clone(),
            page: None,
            document: Document::new(host, path.clone(), gpu, context),
            stage: Stage::new(gpu)?,
            report: Report::default(),
            thumbnails: Thumbnails::new(host),
            commands: Commands::default(),
            recovery: None,
            settings: Settings::default(),
            full_screen: false,
            projector: Projecting::default(),
            staged: path,
            errands: Vec::new(),
            scene_hash: 0,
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
            self.stage.swap(program);
            if restarts {
                self.stage.restart();
            }
            self.note_texts(&reload.sources);
        }
        let is_changed = |path: &PathBuf| self.document.buffer(path).is_some_and(|buffer| buffer.is_changed());
        let is_on_disk = !self.document.files.iter().any(is_changed);
        self.report.compiled(diagnostics, reload.compiled.printed, reload.took, is_on_disk);
    }

    /// A changed script is another scene, which gets its own chance on the device.
    fn note_texts(&mut self, sources: &[Arc<Source>]) {
        let texts: Vec<&str> = sources.iter().map(|source| source.text.as_str()).collect();
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(texts);
        if std::mem::replace(&mut self.scene_hash, hash) != hash {
            self.stage.forget_lost_devices();
        }
    }

    pub fn note_lost_device(&mut self) {
        self.stage.note_lost_device();
        if !self.stage.is_suspended {
            return self.report.tell("the graphics device was lost, and has been opened again");
        }
        let paused = Diagnostic::error("this scene has lost the graphics device twice, so it is paused");
        self.report.conclude(Err(paused.hint("make it lighter and save, or press Space to try again")));
    }

    /// Tells of the errands that are done.
    pub fn finish_errands(&mut self) {
        for errand in &mut self.errands {
            match Ticket::collect(errand) {
                Arrival::Waiting => {}
                Arrival::Ready(outcome) => self.report.conclude(outcome),
                Arrival::Dropped => self
                    .report
                    .conclude(Err(Diagnostic::error("the scene changed before it was saved").hint("try again"))),
            }
        }
        self.errands.retain(Option::is_some);
    }

    /// The scripts among which the open one lies, and its place there: the gallery, the lessons, or its folder.
    pub fn neighbours(&self) -> (Vec<PathBuf>, Option<usize>) {
        let open = self.document.path();
        let scripts = match embedded::contains(open) {
            true if embedded::lessons().iter().any(|lesson| lesson == open) => embedded::lessons(),
            true => embedded::gallery(),
            false => scripts_in(&self.host, crate::files::folder_of(open)),
        };
        let place = scripts.iter().position(|script| script.file_name() == open.file_name());
        (scripts, place)
    }

    /// Whether a file is built in, and the user's version of it outlasts the window.
    pub fn keeps(&self, path: &Path) -> bool {
        embedded::contains(path) && (self.page.is_some() || self.recovery.as_ref().is_some_and(Recovery::works))
    }

    /// The files whose typing is to be asked about before the window closes.
    pub fn at_risk(&self) -> Vec<PathBuf> {
        self.document.unsaved().filter(|path| !self.keeps(path)).cloned().collect()
    }

    /// Opens a script or a zip that the user has chosen.
    pub fn open_file(&mut self, path: PathBuf) -> Result<(), Diagnostic> {
        if !["rhai", "zip"].contains(&crate::files::ending(&path).as_str()) {
            let refusal = Diagnostic::error(format!("`{}` is not a script", file_name(&path)));
            return Err(refusal.hint("open a .rhai or a .zip file, and name pictures and meshes in the script"));
        }
        let script = crate::files::script_in(&self.host, path);
        self.document.as_files().text(&script)?;
        self.document.open(script);
        Ok(())
    }

    /// Opens the next or the previous script.
    pub fn turn(&mut self, by: i32) {
        let (scripts, place) = self.neighbours();
        if let Some(next) = place.and_then(|place| scripts.get(place.checked_add_signed(by as isize)?)) {
            self.document.open(next.clone());
        }
    }
}

pub fn scripts_in(host: &Host, folder: &Path) -> Vec<PathBuf> {
    let names = host.files.list(folder, usize::MAX);
    let paths = names.into_iter().map(|name| if folder == Path::new(".") { name.into() } else { folder.join(name) });
    let mut scripts: Vec<_> = paths.filter(|path| crate::files::ending(path) == "rhai").collect();
    scripts.sort();
    scripts
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
