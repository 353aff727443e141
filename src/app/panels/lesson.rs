//! What a script puts beside its picture: title, notes, sliders and event buttons. It shows by itself.

use std::path::PathBuf;

use egui::{Align2, Rect, TextStyle, Ui};

use super::{events, params};
use crate::app::commands::Command;
use crate::app::look::theme::palette;
use crate::app::look::{card, highlight, icons};
use crate::app::session::Session;
use crate::effect::Prop;

#[derive(Default)]
pub struct Lesson {
    /// With room and without, once the user has chosen.
    folded: [Option<bool>; 2],
    /// The script whose place among its neighbours is known, and that place as `3 / 16`.
    place: (PathBuf, Option<String>),
}

impl Lesson {
    /// Where other panels leave little room, the card starts folded.
    pub fn folded(&mut self, is_cramped: bool) -> &mut bool {
        self.folded[usize::from(is_cramped)].get_or_insert(is_cramped)
    }

    /// Gives the room that it took, if the script has anything to show.
    pub fn show(&mut self, ui: &Ui, room: Rect, is_cramped: bool, session: &mut Session) -> Option<Rect> {
        let effect = session.stage.effect();
        let (title, notes) = (effect.scene.text(Prop::Title), effect.scene.text(Prop::Note));
        let has_events = crate::stage::input::takes_events(&effect);
        if notes.is_none() && effect.params.is_empty() && !has_events {
            return None;
        }
        if self.place.0 != session.staged {
            let (scripts, place) = session.neighbours();
            let place = place.filter(|_| scripts.len() > 1).map(|place| format!("{} / {}", place + 1, scripts.len()));
            self.place = (session.staged.clone(), place);
        }
        Some(card::card(ui, "lesson", room, Align2::LEFT_TOP, |ui| {
            let folded = self.folded(is_cramped);
            let (icon, name) = if *folded { (icons::DOWN, "Unfold the notes") } else { (icons::UP, "Fold the notes") };
            let heading = |ui: &mut Ui| _ = ui.heading(title.unwrap_or("Controls"));
            card::ends(ui, heading, |ui| *folded ^= icons::button(ui, icon, name, false).clicked());
            if *folded {
                return;
            }
            ui.push_id(&self.place.0, |ui| {
                card::body(ui, |ui| {
                    for note in notes.into_iter().flat_map(|notes| notes.split("\n\n")) {
                        paragraph(ui, note.trim());
                    }
                    params::show(ui, &effect.params, session);
                    if has_events {
                        events::show(ui, &mut session.stage);
                    }
                    self.footer(ui, session);
                });
            });
        }))
    }

    fn footer(&self, ui: &mut Ui, session: &mut Session) {
        let Session { document, commands, .. } = session;
        let is_tweaked = |path: &&PathBuf| {
            document.buffer(path).is_some_and(|buffer| buffer.is_changed() && !buffer.has_unsaved_typing())
        };
        let tweaked: Vec<_> = document.files.iter().filter(is_tweaked).cloned().collect();
        let is_kept =
            !tweaked.is_empty() && (!document.is_tweaking() || crate::files::embedded::contains(document.path()));
        if !is_kept && self.place.1.is_none() {
            return;
        }
        let reset = |ui: &mut Ui| {
            if is_kept && ui.button("Reset").on_hover_text("Put the sliders back").clicked() {
                tweaked.iter().for_each(|path| document.revert(path));
            }
        };
        card::ends(ui, reset, |ui| {
            if let Some(place) = &self.place.1 {
                commands.button(ui, icons::NEXT, Command::Turn(1), false);
                card::remark(ui, place);
                commands.button(ui, icons::PREVIOUS, Command::Turn(-1), false);
            }
        });
    }
}

/// What the class is asked to do stands out from what it is told.
fn paragraph(ui: &mut Ui, note: &str) {
    let color = if note.starts_with("Try") { palette(ui).accent } else { palette(ui).text };
    ui.label(highlight::prose(ui, note, TextStyle::Body, color));
}
