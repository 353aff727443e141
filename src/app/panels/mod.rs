//! The panels: which are open, and where each lies. A closed panel runs no code.

mod browser;
mod code;
mod dialogs;
mod dock;
mod events;
mod files;
mod header;
mod inspector;
mod keys;
mod lab;
mod lesson;
mod overlay;
mod params;
mod particle;
mod recovery;
mod reference;
mod sketch;
mod transport;
mod views;

use egui::{Align2, Context, Id, Pos2, Rect, Ui, Vec2, vec2};

#[cfg(feature = "window")]
pub use dialogs::Chosen;
pub use dialogs::{Errand, SystemDialogs};
pub use lab::is_writing_shape;
pub use lesson::title_and_notes;
pub use transport::next_speed;

use super::commands::{Command, Commands};
use super::look::theme::palette;
use super::look::{card, focus};
use super::session::Session;
use crate::stage::Stage;
use dock::{Dock, Places};

const BAR_HEIGHT: f32 = 38.0;
/// A smaller window shows the scene alone.
const LEAST_WINDOW: Vec2 = vec2(340.0, 240.0);
/// How long the way back is shown after the panels go, or after the pointer moves.
const HINT_SECONDS: f64 = 4.0;

/// The panels that take turns in one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Inspector,
    Lab,
    Reference,
    Views,
    Keys,
    /// Only in a page.
    Files,
}

const TOOLS: [(Tool, &str); 6] = [
    (Tool::Inspector, "Inspector"),
    (Tool::Lab, "Ribbon lab"),
    (Tool::Reference, "Reference"),
    (Tool::Views, "View"),
    (Tool::Keys, "Keys"),
    (Tool::Files, files::TITLE),
];
const CODE: &str = "Code";

impl Tool {
    fn name(self) -> &'static str {
        TOOLS[self as usize].1
    }
}

#[derive(Default)]
pub struct Panels {
    pub hidden: bool,
    pub closing: bool,
    /// The kind of film to record, in `capture::FILMS`.
    pub film: usize,
    pub system_dialogs: Option<SystemDialogs>,
    tool: Option<Tool>,
    browsing: bool,
    /// What gets the focus in the next frame.
    to_focus: Option<Id>,
    hint_until: f64,
    header: header::Header,
    transport: transport::Transport,
    overlay: overlay::Overlay,
    lesson: lesson::Lesson,
    code: code::Code,
    browser: browser::Browser,
    inspector: inspector::Inspector,
    lab: lab::Lab,
    reference: reference::Reference,
    asking: Option<dialogs::AskPath>,
}

impl Panels {
    pub fn count_frame(&mut self, real_seconds: Option<f64>) {
        self.header.count_frame(real_seconds);
    }

    pub fn is_asking(&self) -> bool {
        self.closing || self.asking.is_some()
    }

    pub fn is_inspecting(&self) -> bool {
        self.tool == Some(Tool::Inspector) && !self.hidden
    }

    /// Whether Escape has a panel to close or to bring back.
    pub fn can_dismiss(&self) -> bool {
        self.hidden || self.browsing || self.tool.is_some() || self.code.open
    }

    pub fn is_scrubbing(&self) -> bool {
        self.transport.scrubbing && !self.hidden
    }

    /// With no place, it takes the particle that is nearest to the middle.
    pub fn pick(&mut self, place: Option<Pos2>, stage: &mut Stage) {
        self.inspector.pick(place, stage);
    }

    pub fn open(&mut self, tool: Tool) {
        (self.tool, self.hidden, self.browsing) = (Some(tool), false, false);
        self.to_focus = Some(dock::id_of(tool.name()));
    }

    pub fn open_names(&self) -> Vec<String> {
        self.code.open.then_some(CODE).into_iter().chain(self.tool.map(Tool::name)).map(String::from).collect()
    }

    pub fn reopen(&mut self, names: &[String]) {
        self.code.open |= names.iter().any(|name| name == CODE);
        self.tool = TOOLS.iter().find(|(_, known)| names.iter().any(|name| name == known)).map(|(tool, _)| *tool);
    }

    /// Offers the lessons, the gallery and a new script.
    pub fn welcome(&mut self) {
        (self.browsing, self.browser) = (true, browser::Browser::welcoming());
        self.to_focus = Some(dock::id_of(browser::NAME));
    }

    pub fn obey(&mut self, command: Command, session: &mut Session, context: &Context) {
        let was_hidden = std::mem::take(&mut self.hidden);
        let shown_file = self.code.file(session).to_owned();
        match command {
            Command::HideAll => (self.hidden, self.hint_until) = (!was_hidden, context.time() + HINT_SECONDS),
            Command::Gallery => {
                self.browsing = was_hidden || !self.browsing;
                self.browser = browser::Browser::default();
                self.to_focus = self.browsing.then(|| dock::id_of(browser::NAME));
            }
            Command::Code => (self.code.open, self.code.wants_focus, self.browsing) = (true, true, false),
            Command::CloseCode => self.code.open = false,
            Command::Show(tool) => {
                let opens = was_hidden || self.browsing || self.tool != Some(tool);
                (self.tool, self.browsing) = (opens.then_some(tool), false);
                self.to_focus = self.tool.map(|tool| dock::id_of(tool.name()));
                self.reference.wants_focus = true;
            }
            Command::Notes => self.to_focus = Some(dock::id_of(lesson::NAME)),
            Command::Dismiss if was_hidden => {}
            Command::Dismiss if self.browsing => self.browsing = false,
            Command::Dismiss if self.tool.is_some() => self.tool = None,
            Command::Dismiss => self.code.open = false,
            Command::Save if session.keeps(&shown_file) => {
                session.report.tell("your version is kept, in its place; \"Save as\" makes a file of it")
            }
            Command::Save if crate::files::is_packed(&shown_file) => self.ask(Errand::SaveAs, session),
            Command::Save => {
                let saved = session.document.save(&shown_file);
                session.report.check(saved);
            }
            Command::Ask(errand) => self.ask(errand, session),
            _ => self.hidden = was_hidden,
        }
    }

    fn ask(&mut self, errand: Errand, session: &mut Session) {
        let shown = self.code.file(session).to_owned();
        let is_changed = session.document.buffer(&shown).is_some_and(|buffer| buffer.is_changed());
        let from = if is_changed { shown } else { session.document.path().to_owned() };
        self.asking = dialogs::AskPath::start(errand, from, session, self.system_dialogs.as_ref());
    }

    /// `scene` is called with the room that the panels leave, before any of them draws on it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        recorded_seconds: Option<f64>,
        scene: impl FnOnce(&mut Ui, Rect, &mut Self, &mut Session),
    ) {
        if self.inspector.has_picked(ui.ctx()) {
            self.open(Tool::Inspector);
        }
        if let Some(id) = self.to_focus.take_if(|_| focus::can_move(ui)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let window = ui.ctx().content_rect();
        let room = if self.hidden || window.width() < LEAST_WINDOW.x || window.height() < LEAST_WINDOW.y {
            scene(ui, window, self, session);
            self.show_way_back(ui, window, session);
            window
        } else {
            self.show_docked(ui, session, recorded_seconds, scene)
        };
        if let Some(place) = self.overlay.show(ui, room, session, self.hidden).or(self.inspector.revealed.take()) {
            (self.hidden, self.browsing) = (false, false);
            self.code.reveal(place);
        }
        if let Some(asking) = &mut self.asking {
            match asking.show(ui, session) {
                dialogs::Asked::Waiting => {}
                dialogs::Asked::Cancelled => self.asking = None,
                dialogs::Asked::Done(errand) => {
                    (self.asking, self.browsing) = (None, errand == Errand::OpenCourse);
                    self.browser = browser::Browser::of_course();
                    session.commands.0.extend((errand == Errand::New).then_some(Command::Code));
                }
            }
        } else if self.closing {
            (self.closing, self.asking) = dialogs::ask_before_closing(ui, session, self.system_dialogs.as_ref());
        } else {
            recovery::show(ui, session);
        }
        focus::draw_ring(ui);
    }

    fn show_way_back(&mut self, ui: &Ui, window: Rect, session: &mut Session) {
        let now = ui.ctx().time();
        if ui.input(|input| {
            input.pointer.delta() != Vec2::ZERO || input.pointer.any_pressed() || input.key_pressed(egui::Key::Tab)
        }) {
            self.hint_until = now + HINT_SECONDS;
        }
        if self.hidden && now < self.hint_until {
            ui.ctx().request_repaint_after_secs((self.hint_until - now) as f32);
            card::snug(ui, "way back", window.shrink(card::GAP), Align2::RIGHT_TOP, |ui| {
                let back = ui.button(format!("Show the panels ({})", Commands::keys(ui, Command::HideAll)));
                session.commands.0.extend(back.clicked().then_some(Command::HideAll));
            });
        }
    }

    /// Gives the scene's room.
    fn show_docked(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        recorded_seconds: Option<f64>,
        scene: impl FnOnce(&mut Ui, Rect, &mut Self, &mut Session),
    ) -> Rect {
        let window = ui.ctx().content_rect();
        let (top, rest) = window.split_top_bottom_at_y(window.top() + BAR_HEIGHT);
        let (room, bottom) = rest.split_top_bottom_at_y(window.bottom() - BAR_HEIGHT);
        self.tool.take_if(|tool| *tool == Tool::Files && session.page.is_none());
        let tool = self.tool.filter(|_| !self.browsing);
        let open =
            Places { main: self.code.open || self.browsing, notes: lesson::has_any(session), tool: tool.is_some() };
        let mut sizes = std::mem::take(&mut session.settings.sizes);
        let is_mirrored = session.settings.is_mirrored;
        let mut dock = Dock { sizes: &mut sizes, is_mirrored, dividers: Vec::new() };
        let (places, left) = dock.arrange(room, open, self.browsing);

        let shown = header::Open { browser: self.browsing, code: self.code.open && !self.browsing, tool };
        dock::bar(ui, "header", top, |ui| self.header.show(ui, session, shown, recorded_seconds));
        scene(ui, left, self, session);
        match places.main {
            Some(rect) if self.browsing => {
                self.browsing = dock::panel(ui, browser::NAME, rect, |ui| self.browser.show(ui, session));
                if !self.browsing {
                    self.to_focus = Some(dock::id_of(lesson::NAME));
                }
            }
            Some(rect) => dock::panel(ui, CODE, rect, |ui| self.code.show(ui, session)),
            None => {}
        }
        if let Some(rect) = places.notes {
            dock::panel(ui, lesson::NAME, rect, |ui| self.lesson.show(ui, session));
        }
        if let Some((rect, tool)) = places.tool.zip(tool) {
            dock::panel(ui, tool.name(), rect, |ui| self.show_tool(ui, tool, session));
        }
        dock::bar(ui, "transport", bottom, |ui| self.transport.show(ui, session));
        for edge in [room.top(), room.bottom()] {
            ui.painter().hline(room.x_range(), edge, (1.0, palette(ui).edge));
        }
        dock.show_dividers(ui);
        session.settings.sizes = sizes;
        left
    }

    fn show_tool(&mut self, ui: &mut Ui, tool: Tool, session: &mut Session) {
        if card::title(ui, tool.name(), |_| ()) {
            self.tool = None;
        }
        match tool {
            Tool::Inspector => self.inspector.show(ui, &mut session.stage),
            Tool::Lab => self.lab.show(ui, session),
            Tool::Reference => self.reference.show(ui),
            Tool::Views => views::show(ui, session, &mut self.film),
            Tool::Keys => keys::show(ui),
            Tool::Files => files::show(ui, session),
        }
    }
}
