//! Drives a player in a window. [`App`] is the whole interface and needs only egui; [`run`] puts it on the screen.

mod blank;
mod capture;
mod commands;
mod document;
mod keystrokes;
mod latest;
mod look;
pub mod page;
pub(crate) mod painter;
mod panels;
mod pointer;
pub(crate) mod projector;
mod recovery;
mod report;
pub(crate) mod session;
mod settings;
#[cfg(feature = "window")]
mod system_dialogs;
mod thumbnails;
#[cfg(feature = "window")]
mod window;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::accesskit::Role;
use egui::{Context, Id, Rect, Sense, Theme, Ui, Vec2, ViewportCommand, WidgetInfo};

#[cfg(feature = "window")]
pub use window::{Failure, run};

use crate::diagnostic::Diagnostic;
use crate::files::{self, embedded};
use crate::gpu::Gpu;
use crate::host::{Host, Storage};
use crate::player::Player;
use crate::stage::{LONGEST_FRAME_SECONDS, Screen};
use crate::timeline::Clock;
use capture::Recorder;
use commands::Command;
use panels::Panels;
use session::Session;
use settings::Settings;

/// How long a frame waits for a compile that is under way, so that a changed number makes this very frame.
const RELOAD_WAIT: Duration = Duration::from_millis(12);
const LARGE_TEXT: f32 = 1.25;
/// While presenting, the window is at most this many points high, so that text grows with the screen.
const PRESENTED_HEIGHT: f32 = 620.0;
/// The width, in heights of the picture, that is kept in sight between the panels.
const KEPT_ASPECT: f32 = 1.3;
/// Points of drag, and the logarithm of the zoom, that one key stands for.
const KEY_ORBIT: f32 = 24.0;
const KEY_ZOOM: f32 = 0.1;

pub struct App {
    context: Context,
    pub(crate) session: Session,
    panels: Panels,
    recorder: Option<Recorder>,
    /// The real time of the last frame, if time has been passing since.
    ticked: Option<f64>,
    /// Whether a text field had the keyboard in the last frame.
    typing: bool,
    /// Where the settings are kept, and what is there.
    memory: Option<(Arc<dyn Storage>, Settings)>,
    /// Whether a script was named at the start.
    was_given_script: bool,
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
        context.add_plugin(keystrokes::Keystrokes::default());
        let was_given_script = path.is_some();
        let path = path.or_else(|| embedded::gallery().into_iter().next()).unwrap_or_default();
        Ok(Self {
            context: context.clone(),
            session: Session::new(host, path, gpu, context)?,
            panels: Panels::default(),
            recorder: None,
            ticked: None,
            typing: false,
            memory: None,
            was_given_script,
            renews_device: false,
        })
    }

    /// From now on keeps unsaved text in the host's storage, and offers what earlier windows left there.
    pub fn start_recovery(&mut self, host: &Host) {
        let context = self.context.clone();
        let mut recovery = recovery::Recovery::start(host, move || context.request_repaint());
        recovery.take_own_versions(&mut self.session.document);
        self.session.recovery = Some(recovery);
    }

    /// Takes up the layout, theme, text size and script of the last start, and keeps them from now on.
    pub fn remember(&mut self, storage: Arc<dyn Storage>) {
        let stored = Settings::load(&*storage);
        if stored.is_none() && !self.was_given_script {
            self.panels.welcome();
        }
        let settings = stored.unwrap_or_default();
        self.context.set_theme(Theme::from_dark_mode(!settings.is_light));
        self.context.set_zoom_factor(settings.text_size);
        self.panels.reopen(&settings.open);
        let is_there = |path: &PathBuf| self.session.document.as_files().text(path).is_ok();
        if let Some(last) = settings.last_script.clone().filter(|last| !self.was_given_script && is_there(last)) {
            self.open(last);
        }
        self.session.settings = settings.clone();
        self.memory = Some((storage, settings));
    }

    /// A page keeps its scripts by itself.
    fn note_settings(&mut self) {
        let Session { settings, document, page, .. } = &mut self.session;
        (settings.is_light, settings.open) = (self.context.theme() == Theme::Light, self.panels.open_names());
        if !document.is_presenting && self.context.cumulative_pass_nr() > 0 {
            settings.text_size = self.context.zoom_factor();
        }
        let script = recovery::absolute(document.path());
        if page.is_none()
            && settings.last_script.replace(script.clone()).as_ref() != Some(&script)
            && !embedded::contains(&script)
        {
            settings.recent.retain(|known| *known != script);
            settings.recent.insert(0, script);
            settings.recent.truncate(settings::MOST_RECENT);
        }
        let is_dragging = self.context.input(|input| input.pointer.any_down());
        if let Some((storage, kept)) = self.memory.as_mut().filter(|(_, kept)| kept != settings && !is_dragging) {
            settings.save(&**storage);
            *kept = settings.clone();
        }
    }

    pub fn path(&self) -> &Path {
        self.session.document.path()
    }

    pub fn open(&mut self, path: PathBuf) {
        self.session.document.open(path);
    }

    pub fn clock(&mut self) -> &mut Clock {
        &mut self.session.stage.clock
    }

    pub fn player(&mut self) -> &mut Player {
        &mut self.session.stage.player
    }

    /// Takes input, moves the clock and lays out the panels. [`Self::draw`] follows it.
    pub fn ui(&mut self, ui: &mut Ui) {
        let context = self.context.clone();
        self.session.stage.pixels_per_point = context.native_pixels_per_point().unwrap_or(1.0);
        self.session.stage.player.collect();
        self.session.finish_errands();
        self.session.take_reload(Duration::ZERO);
        if let Some(dropped) = context.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()))
        {
            let opened = self.session.open_file(dropped);
            self.session.report.check(opened);
        }
        if context.current_pass_index() == 0 {
            self.tick(context.time());
        }

        let Session { commands, stage, .. } = &mut self.session;
        commands.read_keys(&context, stage, self.typing || self.panels.is_asking());
        self.panels.show(ui, &mut self.session, self.recorder.as_ref().map(Recorder::seconds), show_scene);
        if self.session.document.is_presenting {
            let height = context.content_rect().height() * context.zoom_factor();
            context.set_zoom_factor((height / PRESENTED_HEIGHT * 8.0).round().max(8.0 * LARGE_TEXT) / 8.0);
        }

        self.typing = context.text_edit_focused();
        if !context.input(|input| input.pointer.any_down()) && !panels::is_writing_shape(&context) {
            let written = self.session.document.finish_tweak();
            self.session.report.check(written);
        }
        for command in std::mem::take(&mut self.session.commands.0) {
            self.obey(command);
            context.request_repaint();
        }
        self.note_settings();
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

    pub(crate) fn draw_on(&mut self, screen: &mut Screen, painter: &mut painter::Painter) {
        let Session { stage, projector, .. } = &self.session;
        let own = [0, 1].map(|axis| (stage.size.0[axis] * self.context.pixels_per_point()).round().max(1.0) as u32);
        let picture = screen.picture(projector.size.unwrap_or(own), stage.is_unsettled());
        self.draw(picture);
        painter.bind(painter::SCENE, picture);
    }

    pub(crate) fn close_projector(&mut self) {
        (self.session.projector.is_open, self.session.projector.size) = (false, None);
        self.context.request_repaint();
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
        self.panels.closing && self.session.at_risk().is_empty()
    }

    fn obey(&mut self, command: Command) {
        let Session { stage, document, report, host, page, full_screen, projector, .. } = &mut self.session;
        let context = &self.context;
        match command {
            Command::PlayOrPause => stage.clock.playing ^= true,
            Command::Step(steps) => stage.step(steps),
            Command::Faster(notches) => stage.clock.speed = panels::next_speed(stage.clock.speed, notches),
            Command::Restart => stage.restart(),
            Command::Turn(by) => self.session.turn(by),
            Command::ResetView => stage.orbit = Default::default(),
            Command::Grid => stage.grid ^= true,
            Command::Orbit(right, down) => stage.turn(Vec2::new(right.into(), down.into()) * KEY_ORBIT),
            Command::Zoom(notches) => stage.orbit.zoom_in(f32::from(notches) * KEY_ZOOM),
            Command::Pick => self.panels.pick(None, stage),
            Command::Dismiss if *full_screen && !self.panels.can_dismiss() => self.set_full_screen(false),
            Command::Present | Command::FullScreen => {
                let on = !*full_screen;
                self.set_full_screen(on);
                self.session.document.is_presenting = on && command == Command::Present;
            }
            Command::Projector if projector.is_open => self.close_projector(),
            Command::Projector => projector.is_open = true,
            Command::HandIn => {
                let write = |zip: Vec<u8>, path: &Path| crate::export::save_with(host, path, |out| out.write_all(&zip));
                let zip = document.bundle().to_zip();
                report.conclude(
                    zip.and_then(|zip| capture::save_new(host, document.path(), "zip", |path| write(zip, path))),
                );
            }
            Command::LargeText => context.set_zoom_factor(if context.zoom_factor() > 1.0 { 1.0 } else { LARGE_TEXT }),
            Command::Theme => context.set_theme(Theme::from_dark_mode(context.theme() == Theme::Light)),
            Command::Screenshot => {
                let saved = capture::screenshot(host, document.path(), stage);
                self.session.errands.push(Some(saved));
            }
            Command::Record => match self.recorder.take() {
                Some(recorder) => report.conclude(recorder.finish()),
                None => {
                    self.recorder =
                        report.check(Recorder::start(host, document.path(), self.panels.film, stage.window_pixels()))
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
            | Command::CloseCode
            | Command::Notes
            | Command::Show(_)
            | Command::HideAll
            | Command::Dismiss
            | Command::Save
            | Command::Ask(_) => self.panels.obey(command, &mut self.session, context),
        }
    }

    fn set_full_screen(&mut self, on: bool) {
        self.session.full_screen = on;
        if !on {
            self.end_presentation();
        }
        self.context.send_viewport_cmd(ViewportCommand::Fullscreen(on));
    }

    fn end_presentation(&mut self) {
        if std::mem::take(&mut self.session.document.is_presenting) {
            self.context.set_zoom_factor(self.session.settings.text_size);
        }
    }
}

/// Puts the picture in the room that the panels leave, and takes the pointer there.
fn show_scene(ui: &mut Ui, room: Rect, panels: &mut Panels, session: &mut Session) {
    let Session { stage, projector, .. } = session;
    let projected = projector.size.map(|size| Vec2::from(size.map(|side| side as f32)));
    let rect =
        projected.map_or(room, |size| Rect::from_center_size(room.center(), size * (room.size() / size).min_elem()));
    let window = ui.ctx().content_rect().size().max(Vec2::splat(1.0));
    (stage.corner, stage.size.0) = (rect.min, rect.size().max(Vec2::splat(1.0)));
    stage.surround = if projected.is_some() { Vec2::ZERO } else { window - stage.size.0 };
    let kept = if stage.effect().scene.has(crate::effect::Prop::Note) {
        KEPT_ASPECT
    } else {
        KEPT_ASPECT.min(window.x / window.y)
    };
    stage.shrink = (stage.size.0.x / stage.size.0.y / kept).clamp(0.4, 1.0);
    projector::paint_scene(ui, rect);
    let picture = ui.interact(rect, Id::unique("picture"), Sense::click_and_drag());
    picture.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Scene"));
    look::focus::leave_keys(&picture);
    if let Some(place) = pointer::act(&picture, stage, panels.is_inspecting()) {
        panels.pick(Some(place), stage);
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
        self.session.full_screen = false;
        self.end_presentation();
    }

    /// For a first visit that names no script.
    pub(crate) fn note_no_script_was_given(&mut self) {
        self.was_given_script = false;
    }
}

impl Drop for App {
    /// If the window ends with no chance to ask, unsaved text goes into new files. A page has kept it already.
    fn drop(&mut self) {
        let at_risk = self.session.at_risk();
        let Session { document, report, host, page, .. } = &mut self.session;
        if let Some(recorder) = self.recorder.take() {
            report.conclude(recorder.finish());
        }
        let unsaved = at_risk.iter().filter(|_| page.is_none());
        for (path, buffer) in unsaved.filter_map(|path| Some((path, document.buffer(path)?))) {
            let saved = capture::save_text(host, path, &files::ending(path), &buffer.text);
            report.conclude(saved.map(|saved| format!("there was unsaved text: {saved}")));
        }
    }
}
