//! Drives a player in a window. [`App`] is the whole interface and needs only egui; [`run`] puts it on the screen.

mod blank;
mod capture;
mod commands;
mod document;
mod latest;
mod look;
pub mod page;
pub(crate) mod painter;
mod panels;
mod pointer;
mod recovery;
mod report;
pub(crate) mod session;
mod thumbnails;
#[cfg(feature = "window")]
mod window;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Context, Sense, Theme, Ui, ViewportCommand};

#[cfg(feature = "window")]
pub use window::{Failure, run};

use crate::diagnostic::Diagnostic;
use crate::files::{self, embedded};
use crate::gpu::Gpu;
use crate::host::Host;
use crate::player::Player;
use crate::stage::{LONGEST_FRAME_SECONDS, Screen};
use crate::timeline::Clock;
use capture::Recorder;
use commands::Command;
use panels::Panels;
use session::Session;

/// How long a frame waits for a compile that is under way, so that a changed number makes this very frame.
const RELOAD_WAIT: Duration = Duration::from_millis(12);
const LARGE_TEXT: f32 = 1.25;

pub struct App {
    context: Context,
    pub(crate) session: Session,
    panels: Panels,
    recorder: Option<Recorder>,
    /// The real time of the last frame, if time has been passing since.
    ticked: Option<f64>,
    /// Whether a text field had the keyboard in the last frame.
    typing: bool,
    full_screen: bool,
    /// Whether the user has asked for the device to be opened again.
    renews_device: bool,
}

impl App {
    /// Opens a script, or the first of the gallery.
    pub fn new(context: &Context, gpu: &Gpu, path: Option<PathBuf>) -> Result<Self, Diagnostic> {
        Self::on(gpu.host(), context, gpu, path)
    }

    /// The same with another host than the device's.
    pub(crate) fn on(host: &Host, context: &Context, gpu: &Gpu, path: Option<PathBuf>) -> Result<Self, Diagnostic> {
        look::theme::install(context);
        let path = path.or_else(|| embedded::gallery().into_iter().next()).unwrap_or_default();
        Ok(Self {
            context: context.clone(),
            session: Session::new(host, path, gpu, context)?,
            panels: Panels::default(),
            recorder: None,
            ticked: None,
            typing: false,
            full_screen: false,
            renews_device: false,
        })
    }

    /// From now on keeps unsaved text in the host's storage, and offers what earlier windows left there.
    pub fn start_recovery(&mut self, host: &Host) {
        let context = self.context.clone();
        self.session.recovery = Some(recovery::Recovery::start(host, move || context.request_repaint()));
    }

    pub fn path(&self) -> &Path {
        self.session.document.path()
    }

    pub fn open(&mut self, path: PathBuf) {
        self.session.document.open(path);
    }

    fn open_dropped(&mut self, path: PathBuf) {
        if files::ending(&path) == "rhai" {
            return self.open(path);
        }
        let refusal = Diagnostic::error(format!("`{}` is not a script", session::file_name(&path)));
        self.session.report.conclude(Err(refusal.hint("drop a .rhai file, and name pictures and meshes in it")));
    }

    pub fn clock(&mut self) -> &mut Clock {
        &mut self.session.stage.clock
    }

    pub fn player(&mut self) -> &mut Player {
        &mut self.session.stage.player
    }

    /// Takes input, moves the clock and lays out the panels. [`Self::draw`] follows it.
    pub fn ui(&mut self, ui: &mut Ui) {
        let (room, context) = (ui.ctx().viewport_rect(), self.context.clone());
        self.session.stage.size.0 = room.size().max(egui::Vec2::splat(1.0));
        self.session.stage.pixels_per_point = context.native_pixels_per_point().unwrap_or(1.0);
        self.session.stage.player.collect();
        self.session.finish_errands();
        self.session.take_reload(Duration::ZERO);
        if let Some(dropped) = context.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()))
        {
            self.open_dropped(dropped);
        }
        if context.current_pass_index() == 0 {
            self.tick(context.time());
        }

        let Session { commands, stage, .. } = &mut self.session;
        commands.read_keys(&context, stage, self.typing || self.panels.is_asking());
        let picture = ui.interact(room, ui.scope_id().with("picture"), Sense::click_and_drag());
        if let Some(place) = pointer::act(&picture, stage, self.panels.is_inspecting()) {
            self.panels.pick(place, stage);
        }
        self.panels.show(ui, &mut self.session, self.recorder.as_ref().map(Recorder::seconds), self.full_screen);

        self.typing = context.text_edit_focused();
        if !context.input(|input| input.pointer.any_down()) && !panels::is_writing_shape(&context) {
            let written = self.session.document.finish_tweak();
            self.session.report.check(written);
        }
        for command in std::mem::take(&mut self.session.commands.0) {
            self.obey(command);
            context.request_repaint();
        }
        if let Some(recovery) = &mut self.session.recovery {
            self.session.report.check(recovery.update(&self.session.document));
        }
        if self.session.stage.clock.playing || self.recorder.is_some() {
            context.request_repaint();
        } else {
            self.ticked = None;
        }
    }

    fn tick(&mut self, now: f64) {
        let passed = self.ticked.replace(now).map(|then| now - then);
        self.panels.count_frame(passed);
        let passed = passed.unwrap_or(0.0).min(LONGEST_FRAME_SECONDS);
        let Session { stage, report, .. } = &mut self.session;
        if let Some(recorder) = &mut self.recorder {
            if report.check(recorder.tick(stage, passed)).is_none() {
                self.recorder = None;
            } else if let Some(full) = self.recorder.take_if(|recorder| recorder.is_full()) {
                report.conclude(full.finish());
            }
        } else if report.has_good_version {
            stage.tick(if self.panels.is_scrubbing() { 0.0 } else { passed });
        }
    }

    /// Works on the scene's picture, for egui to draw the panels on. It does not wait for the device, and the target
    /// keeps its last picture until the next is complete, so give it the same one every time.
    pub fn draw(&mut self, target: &wgpu::Texture) {
        self.session.take_reload(RELOAD_WAIT);
        let Session { stage, report, errands, .. } = &mut self.session;
        let was_unsettled = stage.is_unsettled();
        stage.draw(target, (!self.panels.hidden).then(|| self.context.time()));
        let is_unsettled = was_unsettled || stage.is_unsettled() || !errands.is_empty();
        let (problems, printed) = (stage.player.problems(), crate::script::take_printed());
        if is_unsettled || problems != report.problems || !printed.is_empty() {
            self.context.request_repaint();
        }
        report.set_problems(problems);
        report.print(printed, true);
    }

    pub(crate) fn draw_on(&mut self, screen: &mut Screen, size: [u32; 2]) {
        let keeps_old_picture = self.session.stage.is_unsettled();
        self.draw(screen.picture(size, keeps_old_picture));
    }

    /// Goes on with the picture between two frames, as far as the device allows. True if there is more to do.
    pub fn work(&mut self) -> bool {
        self.session.stage.work();
        self.session.stage.has_work()
    }

    /// Stands in for a frame while nobody can see the window: saves are taken, and the clock waits.
    pub fn rest(&mut self) {
        self.session.take_reload(Duration::ZERO);
        self.ticked = None;
    }

    /// Goes on with the same scene on a new device.
    pub fn replace_gpu(&mut self, gpu: &Gpu) -> Result<(), Diagnostic> {
        self.session.thumbnails.abandon();
        self.session.thumbnails = thumbnails::Thumbnails::new(&self.session.host);
        self.session.document.replace_gpu(gpu, &self.context);
        if std::mem::take(&mut self.renews_device) {
            self.session.report.tell("the graphics device was opened again");
        } else {
            self.session.note_lost_device();
        }
        self.session.stage.replace_gpu(gpu)
    }

    /// Ends the app, unless there is unsaved text to ask about first.
    pub fn request_close(&mut self) {
        let written = self.session.document.finish_tweak();
        self.session.report.check(written);
        self.panels.closing = true;
        self.context.request_repaint();
    }

    pub fn is_closed(&self) -> bool {
        self.panels.closing && self.session.document.unsaved().next().is_none()
    }

    fn obey(&mut self, command: Command) {
        let Session { stage, document, report, host, page, .. } = &mut self.session;
        let context = &self.context;
        match command {
            Command::PlayOrPause => stage.clock.playing ^= true,
            Command::Step(steps) => stage.step(steps),
            Command::Faster(notches) => stage.clock.speed = panels::next_speed(stage.clock.speed, notches),
            Command::Restart => stage.restart(),
            Command::Turn(by) => self.session.turn(by),
            Command::ResetView => stage.orbit = Default::default(),
            Command::Grid => stage.grid ^= true,
            Command::Dismiss if self.full_screen && !self.panels.can_dismiss() => self.obey(Command::Present),
            Command::Present => {
                self.set_full_screen(!self.full_screen);
                self.session.document.is_presenting = self.full_screen;
                self.context.set_zoom_factor(if self.full_screen { LARGE_TEXT } else { 1.0 });
            }
            Command::FullScreen => self.set_full_screen(!self.full_screen),
            Command::LargeText => context.set_zoom_factor(if context.zoom_factor() > 1.0 { 1.0 } else { LARGE_TEXT }),
            Command::Theme => context.set_theme(Theme::from_dark_mode(context.theme() == Theme::Light)),
            Command::Screenshot => {
                let saved = capture::screenshot(host, document.path(), stage);
                self.session.errands.push(Some(saved));
            }
            Command::Record => match self.recorder.take() {
                Some(recorder) => report.conclude(recorder.finish()),
                None => {
                    self.recorder = report.check(Recorder::start(host, document.path(), self.panels.film, stage.size.1))
                }
            },
            Command::Undo | Command::Redo => _ = report.check(document.travel(command == Command::Redo)),
            // From here on it goes the way of a device that the driver has lost.
            Command::RenewDevice => {
                self.renews_device = true;
                stage.gpu.device().destroy();
                stage.gpu.wait();
            }
            Command::Quit if page.is_some() => {}
            Command::Quit => self.request_close(),
            Command::Gallery
            | Command::Code
            | Command::Show(_)
            | Command::HideAll
            | Command::Dismiss
            | Command::Save
            | Command::SaveCopy => self.panels.obey(command, &mut self.session),
        }
    }

    fn set_full_screen(&mut self, on: bool) {
        self.full_screen = on;
        self.session.document.is_presenting &= on;
        self.context.send_viewport_cmd(ViewportCommand::Fullscreen(on));
    }
}

#[cfg(target_arch = "wasm32")]
impl App {
    /// Opens the code panel.
    pub(crate) fn show_code(&mut self) {
        self.obey(Command::Code);
    }

    /// Opens the panel that offers "Save as page".
    pub(crate) fn show_files(&mut self) {
        self.panels.open(panels::Tool::Files);
    }

    /// For when the system has left full screen by itself.
    pub(crate) fn note_left_full_screen(&mut self) {
        if std::mem::take(&mut self.full_screen) {
            self.session.document.is_presenting = false;
            self.context.set_zoom_factor(1.0);
        }
    }
}

impl Drop for App {
    /// If the window ends with no chance to ask, unsaved text goes into new files. A page has kept it already.
    fn drop(&mut self) {
        let Session { document, report, host, page, .. } = &mut self.session;
        if let Some(recorder) = self.recorder.take() {
            report.conclude(recorder.finish());
        }
        let unsaved = document.unsaved().filter(|_| page.is_none());
        for (path, buffer) in unsaved.filter_map(|path| Some((path, document.buffer(path)?))) {
            let saved = capture::save_text(host, path, &files::ending(path), &buffer.text);
            report.conclude(saved.map(|saved| format!("there was unsaved text: {saved}")));
        }
    }
}
