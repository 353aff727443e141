//! The questions that the window asks: which file, and what to do with unsaved text.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use egui::{Key, Modal, TextEdit, TextStyle, Ui};

use crate::app::look::theme::palette;
use crate::app::look::{card, highlight};
use crate::app::page::Request;
use crate::app::session::{Session, file_name, scripts_in};
use crate::diagnostic::Diagnostic;
use crate::effect::grammar::listed;
use crate::files::{self, embedded};
use crate::host::Replace;

/// False if the user dismissed it.
pub(super) fn dialog(ui: &Ui, title: &str, content: impl FnOnce(&mut Ui)) -> bool {
    let frame = card::frame(ui).inner_margin(20);
    let modal = Modal::new(egui::Id::unique(title)).frame(frame).backdrop_color(egui::Color32::from_black_alpha(110));
    let shown = modal.show(ui.ctx(), |ui| {
        ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(60.0, 480.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading(title);
        content(ui);
    });
    !shown.should_close()
}

/// What a path is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    New,
    Open,
    OpenCourse,
    SaveAs,
}

impl Errand {
    pub fn title(self) -> &'static str {
        ["New script", "Open", "Open a folder as a course", "Save as"][self as usize]
    }
}

/// Opens the system's dialog with a suggestion, and returns at once.
pub type SystemDialogs = Box<dyn Fn(Errand, &Path) -> Receiver<Chosen>>;

pub enum Chosen {
    Path(PathBuf),
    Cancelled,
    /// The system has no dialog, as on Linux without a desktop.
    NoDialog,
}

pub enum Asked {
    Waiting,
    Cancelled,
    Done(Errand),
}

/// Asks with the system's dialog, or where there is none with a field for the path.
pub struct AskPath {
    errand: Errand,
    from: PathBuf,
    to: String,
    system: Option<Receiver<Chosen>>,
    failure: Option<String>,
    wants_focus: bool,
}

impl AskPath {
    /// `from` is the file at hand. Nothing if the page is to ask.
    pub fn start(errand: Errand, from: PathBuf, session: &mut Session, system: Option<&SystemDialogs>) -> Option<Self> {
        if let Some(page) = session.page.as_mut().filter(|_| matches!(errand, Errand::Open | Errand::OpenCourse)) {
            page.requests.push(if errand == Errand::Open { Request::PickFiles } else { Request::PickFolder });
            return None;
        }
        let nearby = [&from].into_iter().chain(&session.settings.recent).find(|path| !files::is_packed(path));
        let folder = nearby.and_then(|path| path.parent()).unwrap_or(Path::new(""));
        let (name, ending) = if errand == Errand::New {
            ("sparks", "rhai".into())
        } else {
            (embedded::name(&from), files::ending(&from))
        };
        let numbered =
            |number: u32| if number == 1 { format!("{name}.{ending}") } else { format!("{name}-{number}.{ending}") };
        let free = (1..1000).map(|number| folder.join(numbered(number))).find(|path| !session.host.files.exists(path));
        let mut to = free.map(|path| std::path::absolute(&path).unwrap_or(path)).unwrap_or_default();
        if matches!(errand, Errand::Open | Errand::OpenCourse) {
            to.set_file_name("");
        }
        let system = system.map(|ask| ask(errand, &to));
        Some(Self { errand, to: to.display().to_string(), from, system, failure: None, wants_focus: true })
    }

    /// `is_confirmed` if the system has asked before replacing a file.
    fn act(&self, chosen: &Path, is_confirmed: bool, session: &mut Session) -> Result<(), Diagnostic> {
        let ending = if self.errand == Errand::New { "rhai".into() } else { files::ending(&self.from) };
        let to = if chosen.extension().is_none() { chosen.with_extension(ending) } else { chosen.to_owned() };
        let replace = if is_confirmed && to == chosen { Replace::Anything } else { Replace::Nothing };
        match self.errand {
            Errand::New => {
                files::write_on(&session.host, &to, embedded::STARTER.as_bytes(), replace)?;
                session.document.forget(&to);
                session.document.open(to);
            }
            Errand::SaveAs => {
                session.document.save_copy(&self.from, &to, replace)?;
                session.report.tell(format!("saved `{}`", to.display()));
            }
            Errand::Open => session.open_file(chosen.to_owned())?,
            Errand::OpenCourse if scripts_in(&session.host, chosen).is_empty() => {
                return Err(Diagnostic::error(format!("there is no script in `{}`", chosen.display())));
            }
            Errand::OpenCourse => session.settings.course = Some(chosen.to_owned()),
        }
        Ok(())
    }

    pub fn show(&mut self, ui: &Ui, session: &mut Session) -> Asked {
        let (chosen, is_confirmed) = match self.system.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return Asked::Waiting,
            Some(Ok(Chosen::Path(path))) => (path, true),
            Some(Ok(Chosen::Cancelled)) => return Asked::Cancelled,
            Some(_) | None => {
                self.system = None;
                match self.show_field(ui, session.page.is_some()) {
                    Asked::Done(_) => (self.to.trim().into(), false),
                    other => return other,
                }
            }
        };
        let Err(error) = self.act(&chosen, is_confirmed, session) else { return Asked::Done(self.errand) };
        (self.to, self.failure) = (chosen.display().to_string(), Some(error.sentence()));
        (self.system, self.wants_focus) = (None, true);
        Asked::Waiting
    }

    fn show_field(&mut self, ui: &Ui, is_page: bool) -> Asked {
        let (mut accepts, mut cancels) = (false, false);
        let stays = dialog(ui, self.errand.title(), |ui| {
            let (remark, action) = match self.errand {
                Errand::Open => ("A script or a zip. You can also drop it on the window.", "Open it"),
                Errand::OpenCourse => ("Its scripts are taken in the order of their names.", "Open it"),
                _ if is_page => ("It is kept in this browser. Files and sharing lets you download it.", "Save"),
                _ => ("You can open it in any editor. Each save shows here at once.", "Save and watch"),
            };
            ui.weak(remark);
            let field =
                TextEdit::singleline(&mut self.to).font(TextStyle::Monospace).margin(8).desired_width(f32::INFINITY);
            let field = ui.add(field).accessible_name("Path");
            if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                field.request_focus();
            }
            accepts = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if let Some(failure) = &self.failure {
                ui.label(highlight::prose(ui, failure, TextStyle::Body, palette(ui).error));
            }
            card::ends(
                ui,
                |_| (),
                |ui| {
                    accepts |= ui.add(egui::Button::new(action).selected(true)).clicked();
                    cancels = ui.button("Cancel").clicked();
                },
            );
        });
        if accepts {
            Asked::Done(self.errand)
        } else if stays && !cancels {
            Asked::Waiting
        } else {
            Asked::Cancelled
        }
    }
}

/// Asks once about all unsaved text. Gives whether the window is still to close, and a file that needs a place first.
pub fn ask_before_closing(ui: &Ui, session: &mut Session, system: Option<&SystemDialogs>) -> (bool, Option<AskPath>) {
    let paths = session.at_risk();
    let (mut saves, mut discards, mut cancels) = (false, false, false);
    let stays = paths.is_empty()
        || dialog(ui, "Unsaved text", |ui| {
            let names: Vec<_> = paths.iter().map(|path| file_name(path)).collect();
            let text =
                format!("There are changes to {} that are not saved.", listed(names.iter().map(String::as_str), "and"));
            ui.label(highlight::prose(ui, &text, TextStyle::Body, palette(ui).text));
            card::ends(
                ui,
                |ui| discards = ui.button("Discard").clicked(),
                |ui| {
                    let save = ui.add(egui::Button::new("Save all").selected(true));
                    if ui.memory(|memory| memory.focused().is_none()) {
                        save.request_focus();
                    }
                    (saves, cancels) = (save.clicked(), ui.button("Cancel").clicked());
                },
            );
        });
    let mut homeless = None;
    for path in paths.into_iter().filter(|_| saves || discards) {
        if discards {
            session.document.revert(&path);
        } else if files::is_packed(&path) || session.report.check(session.document.save(&path)).is_none() {
            homeless.get_or_insert(path);
        }
    }
    (stays && !cancels, homeless.and_then(|path| AskPath::start(Errand::SaveAs, path, session, system)))
}
