//! Offers the unsaved text that an earlier window left.

use egui::{TextStyle, Ui};

use super::dialogs::dialog;
use crate::app::look::theme::palette;
use crate::app::look::{card, highlight};
use crate::app::session::{Session, file_name};
use crate::files::embedded;

pub fn show(ui: &Ui, session: &mut Session) {
    let Some(recovery) = &mut session.recovery else { return };
    let Some(backup) = recovery.offer() else { return };
    let (mut restores, mut discards, mut postpones) = (false, false, false);
    let stays = dialog(ui, "Recovered text", |ui| {
        let text = format!("Another window had changes to `{}` that were not saved.", file_name(&backup.path));
        ui.label(highlight::prose(ui, &text, TextStyle::Body, palette(ui).text));
        ui.weak(match embedded::contains(&backup.path) {
            true => "It is a built-in script.".into(),
            false => backup.path.display().to_string(),
        });
        card::ends(
            ui,
            |ui| discards = ui.button("Discard").clicked(),
            |ui| {
                restores = ui.add(egui::Button::new("Restore").selected(true)).clicked();
                postpones = ui.button("Later").clicked();
            },
        );
    });
    if restores {
        recovery.restore(&mut session.document);
    } else if discards {
        recovery.discard();
    } else if postpones || !stays {
        recovery.postpone();
    }
}
