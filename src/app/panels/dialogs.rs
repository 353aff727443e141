//! The two questions that the window asks: where to save a copy, and what to do with unsaved text.

use std::path::{Path, PathBuf};

use egui::{Key, Modal, TextEdit, TextStyle, Ui};

use crate::app::look::theme::palette;
use crate::app::look::{card, highlight};
use crate::app::session::{Session, file_name};
use crate::files::embedded;
use crate::host::Host;

/// False if the user dismissed it.
pub(super) fn dialog(ui: &Ui, title: &str, content: impl FnOnce(&mut Ui)) -> bool {
    let frame = card::frame(ui).fill(palette(ui).panel.to_opaque()).inner_margin(20);
    let modal = Modal::new(egui::Id::unique(title)).frame(frame).backdrop_color(egui::Color32::from_black_alpha(110));
    let shown = modal.show(ui.ctx(), |ui| {
        ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(60.0, 480.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading(title);
        content(ui);
    });
    !shown.should_close()
}

pub struct SaveCopy {
    from: PathBuf,
    to: String,
    failure: Option<String>,
    is_new: bool,
}

impl SaveCopy {
    pub fn new(host: &Host, from: PathBuf) -> Self {
        let beside = if embedded::contains(&from) { Path::new("script") } else { &from };
        let (name, ending) = (embedded::name(&from), crate::files::ending(&from));
        let numbered =
            |number: u32| if number == 1 { format!("{name}.{ending}") } else { format!("{name}-{number}.{ending}") };
        let free =
            (1..1000).map(|number| beside.with_file_name(numbered(number))).find(|path| !host.files.exists(path));
        let to = free.map(|path| std::path::absolute(&path).unwrap_or(path)).unwrap_or_default();
        Self { from, to: to.display().to_string(), failure: None, is_new: true }
    }

    /// False once it is done with.
    pub fn show(&mut self, ui: &Ui, session: &mut Session) -> bool {
        let (mut saves, mut cancels) = (false, false);
        let stays = dialog(ui, "Save a copy", |ui| {
            let (remark, action) = match session.page {
                Some(_) => ("The copy is kept in this browser. Files and sharing lets you download it.", "Save"),
                None => ("Open the copy in any editor. Each save shows here at once.", "Save and watch"),
            };
            ui.weak(remark);
            let field =
                TextEdit::singleline(&mut self.to).font(TextStyle::Monospace).margin(8).desired_width(f32::INFINITY);
            let field = ui.add(field).accessible_name("Path");
            if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
            saves = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if let Some(failure) = &self.failure {
                ui.label(highlight::prose(ui, failure, TextStyle::Body, palette(ui).error));
            }
            card::ends(
                ui,
                |_| (),
                |ui| {
                    saves |= ui.add(egui::Button::new(action).selected(true)).clicked();
                    cancels = ui.button("Cancel").clicked();
                },
            );
        });
        if saves {
            let to = Path::new(self.to.trim());
            self.failure = session.document.save_copy(&self.from, to).err().map(|error| error.sentence());
            self.is_new = true;
            if self.failure.is_none() {
                session.report.tell(format!("saved `{}`", to.display()));
                return false;
            }
        }
        stays && !cancels
    }
}

/// Asks about the first file with unsaved text. Gives whether the window is still to close, and a copy to save first.
pub fn ask_before_closing(ui: &Ui, session: &mut Session) -> (bool, Option<SaveCopy>) {
    let Some(path) = session.document.unsaved().next().cloned() else { return (true, None) };
    let (mut cancels, mut copy) = (false, None);
    let stays = dialog(ui, "Unsaved text", |ui| {
        let text = format!("`{}` has changes that are not saved.", file_name(&path));
        ui.label(highlight::prose(ui, &text, TextStyle::Body, palette(ui).text));
        let mut discards = false;
        card::ends(
            ui,
            |ui| discards = ui.button("Discard").clicked(),
            |ui| {
                if !embedded::contains(&path) && ui.add(egui::Button::new("Save and close").selected(true)).clicked() {
                    let saved = session.document.save(&path);
                    session.report.check(saved);
                }
                if ui.button("Save a copy").clicked() {
                    copy = Some(SaveCopy::new(&session.host, path.clone()));
                }
                cancels = ui.button("Cancel").clicked();
            },
        );
        if discards {
            session.document.revert(&path);
        }
    });
    (stays && !cancels, copy)
}
