//! What a script puts beside its picture: title, notes, sliders and event buttons. It shows by itself.

use std::path::PathBuf;

use egui::{Button, Ui};

use super::events;
use super::params::Sliders;
use crate::app::commands::Command;
use crate::app::look::{card, highlight, icons};
use crate::app::session::Session;
use crate::effect::{Effect, Prop, notes};
use crate::files::embedded;
use crate::stage::input::takes_events;

pub const NAME: &str = "Notes and sliders";

#[derive(Default)]
pub struct Lesson {
    /// The script whose place among its neighbours is known, and that place as `3 / 16`.
    place: (PathBuf, Option<String>),
    sliders: Sliders,
}

/// The built-in files of the open script that the user has changed.
fn own_versions(session: &Session) -> Vec<PathBuf> {
    let changed = session.document.changes().map(|(path, ..)| path);
    changed.filter(|path| embedded::contains(path) && session.document.files.contains(path)).cloned().collect()
}

pub fn has_any(session: &Session) -> bool {
    let effect = session.stage.effect();
    effect.scene.has(Prop::Note)
        || !effect.params.is_empty()
        || takes_events(&effect)
        || !own_versions(session).is_empty()
}

pub fn title_and_notes(ui: &mut Ui, effect: &Effect) {
    effect.scene.text(Prop::Title).into_iter().for_each(|title| _ = ui.heading(title));
    notes::notes(effect).iter().for_each(|paragraph| highlight::note(ui, paragraph));
}

impl Lesson {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let effect = session.stage.effect();
        if self.place.0 != session.staged {
            let (scripts, place) = session.neighbours();
            let place = place.filter(|_| scripts.len() > 1).map(|place| format!("{} / {}", place + 1, scripts.len()));
            self.place = (session.staged.clone(), place);
        }
        ui.push_id(self.place.0.clone(), |ui| {
            card::body(ui, |ui| {
                title_and_notes(ui, &effect);
                self.sliders.show(ui, &effect.params, session);
                if takes_events(&effect) {
                    events::show(ui, &mut session.stage);
                }
                self.footer(ui, &effect, session);
            });
        });
    }

    fn footer(&mut self, ui: &mut Ui, effect: &Effect, session: &mut Session) {
        ui.horizontal_wrapped(|ui| {
            if !effect.params.is_empty() {
                let reset = ui.add_enabled(self.sliders.have_moved(&effect.params), Button::new("Reset"));
                if reset.on_hover_text("Put the sliders back").clicked() {
                    self.sliders.reset(&effect.params, session);
                }
            }
            let own = own_versions(session);
            if !own.is_empty()
                && ui.button("Back to the original").on_hover_text("Undo brings your version back").clicked()
            {
                own.iter().for_each(|path| session.document.revert(path));
            }
        });
        if let Some(place) = &self.place.1 {
            ui.horizontal(|ui| {
                session.commands.button(ui, icons::PREVIOUS, Command::Turn(-1), false);
                card::remark(ui, place);
                session.commands.button(ui, icons::NEXT, Command::Turn(1), false);
            });
        }
    }
}
