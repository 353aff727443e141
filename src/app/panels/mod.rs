//! The panels: which are open, and where each lies. A closed panel runs no code.

mod browser;
mod code;
mod dialogs;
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

use egui::{Align2, Pos2, Rect, Ui};

pub use lab::is_writing_shape;
pub use transport::next_speed;

use super::commands::Command;
use super::look::card::{self, GAP};
use super::session::Session;
use crate::effect::Prop;
use crate::files::embedded;
use crate::stage::Stage;

const LESSON_WIDTH: f32 = 310.0;
/// The width, in heights of the picture, that is kept in sight of a script with notes.
const LESSON_ASPECT: f32 = 1.3;
/// With less width than this left for the picture, the lesson starts folded.
const LEAST_PICTURE: f32 = 420.0;
const TOOL_WIDTH: f32 = 370.0;
/// Of the window's width.
const CODE_FRACTION: f32 = 0.46;

/// The panels that take turns on the right.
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

#[derive(Default)]
pub struct Panels {
    pub hidden: bool,
    pub closing: bool,
    /// The kind of film to record, in `capture::FILMS`.
    pub film: usize,
    tool: Option<Tool>,
    browsing: bool,
    header: header::Header,
    transport: transport::Transport,
    overlay: overlay::Overlay,
    lesson: lesson::Lesson,
    code: code::Code,
    browser: browser::Browser,
    inspector: inspector::Inspector,
    lab: lab::Lab,
    reference: reference::Reference,
    copy: Option<dialogs::SaveCopy>,
}

impl Panels {
    pub fn count_frame(&mut self, real_seconds: Option<f64>) {
        self.header.count_frame(real_seconds);
    }

    pub fn is_asking(&self) -> bool {
        self.closing || self.copy.is_some()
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

    pub fn pick(&mut self, place: Pos2, stage: &mut Stage) {
        self.inspector.pick(place, stage);
    }

    pub fn open(&mut self, tool: Tool) {
        (self.tool, self.hidden, self.browsing) = (Some(tool), false, false);
    }

    pub fn obey(&mut self, command: Command, session: &mut Session) {
        let was_hidden = std::mem::take(&mut self.hidden);
        let shown_file = self.code.file(session).to_owned();
        match command {
            Command::HideAll => self.hidden = !was_hidden,
            Command::Gallery => self.browsing = was_hidden || !self.browsing,
            Command::Code => (self.code.open, self.browsing) = (was_hidden || self.browsing || !self.code.open, false),
            Command::Show(tool) => {
                let opens = was_hidden || self.browsing || self.tool != Some(tool);
                (self.tool, self.browsing) = (opens.then_some(tool), false);
                self.reference.wants_focus = true;
            }
            Command::Dismiss if was_hidden => {}
            Command::Dismiss if self.browsing => self.browsing = false,
            Command::Dismiss if self.tool.is_some() => self.tool = None,
            Command::Dismiss => self.code.open = false,
            Command::Save if !embedded::contains(&shown_file) => {
                let saved = session.document.save(&shown_file);
                session.report.check(saved);
            }
            Command::Save => self.copy = Some(dialogs::SaveCopy::new(&session.host, shown_file)),
            Command::SaveCopy => {
                self.copy = Some(dialogs::SaveCopy::new(&session.host, session.document.path().to_owned()))
            }
            _ => self.hidden = was_hidden,
        }
    }

    pub fn show(&mut self, ui: &Ui, session: &mut Session, recorded_seconds: Option<f64>, full_screen: bool) {
        if self.inspector.has_picked(ui.ctx()) {
            self.open(Tool::Inspector);
        }
        let mut room = ui.ctx().content_rect().shrink(GAP);
        let (mut aside, mut shrink) = (0.0, 1.0);
        if !self.hidden && room.width() >= 200.0 && room.height() >= 120.0 {
            let open = header::Open { browser: self.browsing, code: self.code.open, tool: self.tool };
            room.min.y = self.header.show(ui, room, session, open, recorded_seconds).bottom() + GAP;
            room.max.y = self.transport.show(ui, room, session).top() - GAP;
            if self.browsing {
                self.browsing = self.browser.show(ui, room, session);
            } else {
                let between = self.show_columns(ui, room, session, full_screen);
                if self.code.open || self.tool.is_some() || between.left() > room.left() {
                    aside = between.center().x - room.center().x;
                    if session.stage.effect().scene.has(Prop::Note) {
                        shrink = (between.width() / (session.stage.size.0.y * LESSON_ASPECT)).clamp(0.4, 1.0);
                    }
                }
                room = between;
            }
        }
        let eased = |name, value| ui.ctx().animate_value_with_time(egui::Id::unique(name), value, 0.12);
        (session.stage.aside, session.stage.shrink) = (eased("aside", aside), eased("shrink", shrink));
        if let Some(place) =
            self.overlay.show(ui, room, session, self.hidden || self.browsing).or(self.inspector.revealed.take())
        {
            (self.hidden, self.browsing) = (false, false);
            self.code.reveal(place);
        }
        if let Some(copy) = &mut self.copy {
            if !copy.show(ui, session) {
                self.copy = None;
            }
        } else if self.closing {
            (self.closing, self.copy) = dialogs::ask_before_closing(ui, session);
        } else {
            recovery::show(ui, session);
        }
    }

    /// Shows the panels at the two sides, and gives the room between them.
    fn show_columns(&mut self, ui: &Ui, room: Rect, session: &mut Session, full_screen: bool) -> Rect {
        let left = |width: f32| room.with_max_x(room.left() + width.min(room.width()));
        let right = |width: f32| room.with_min_x(room.right() - width.min(room.width()));
        let mut between = room;
        if self.code.open {
            between.min.x =
                self.code.show(ui, left((room.width() * CODE_FRACTION).clamp(380.0, 720.0)), session).right() + GAP;
        }
        if let Some(tool) = self.tool {
            let content = |ui: &mut Ui| {
                let name = match tool {
                    Tool::Inspector => "Inspector",
                    Tool::Lab => "Ribbon lab",
                    Tool::Reference => "Reference",
                    Tool::Views => "View",
                    Tool::Keys => "Keys",
                    Tool::Files => files::TITLE,
                };
                if card::title(ui, name, |_| ()) {
                    self.tool = None;
                }
                ui.push_id(name, |ui| match tool {
                    Tool::Inspector => self.inspector.show(ui, &mut session.stage),
                    Tool::Lab => self.lab.show(ui, session),
                    Tool::Reference => self.reference.show(ui),
                    Tool::Views => views::show(ui, session, &mut self.film, full_screen),
                    Tool::Keys => keys::show(ui),
                    Tool::Files => files::show(ui, session),
                });
            };
            let width = if tool == Tool::Keys { keys::WIDTH } else { TOOL_WIDTH };
            between.max.x = card::card(ui, "tool", right(width), Align2::RIGHT_TOP, content).left() - GAP;
        }
        // The lesson takes whichever side is free, if some of the picture is left to see.
        let side =
            if self.code.open { self.tool.is_none().then(|| right(LESSON_WIDTH)) } else { Some(left(LESSON_WIDTH)) };
        let fits = between == room || between.width() >= LESSON_WIDTH + LEAST_PICTURE / 2.0;
        let is_cramped = self.code.open || (between != room && between.width() < LESSON_WIDTH + LEAST_PICTURE);
        let taken = side.filter(|_| fits).and_then(|side| self.lesson.show(ui, side, is_cramped, session));
        let takes_column =
            !*self.lesson.folded(is_cramped) && (self.tool.is_some() || session.stage.effect().scene.has(Prop::Note));
        match taken.filter(|taken| takes_column || taken.height() > room.height() / 2.0) {
            Some(taken) if self.code.open => between.max.x = taken.left() - GAP,
            Some(taken) => between.min.x = taken.right() + GAP,
            None => {}
        }
        between
    }
}
