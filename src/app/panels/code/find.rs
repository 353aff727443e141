//! Find and replace.

use std::ops::Range;

use egui::{Id, Key, Modifiers, TextEdit, TextStyle, Ui};

use super::field::Field;
use crate::app::look::{card, icons};

#[derive(Default)]
pub struct Find {
    is_open: bool,
    wants_focus: bool,
    wanted: String,
    replacement: String,
    /// The match at hand. A text field keeps no selection while another has the focus.
    pub current: Range<usize>,
}

impl Find {
    pub fn open(&mut self, field: &Field) {
        let selected = &field.text[field.selection.clone()];
        if !selected.is_empty() && !selected.contains('\n') {
            self.wanted = selected.into();
        }
        (self.is_open, self.wants_focus, self.current) = (true, true, field.selection.clone());
    }

    /// Case counts only if what is wanted has a capital.
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        if !self.is_open || self.wanted.is_empty() {
            return Vec::new();
        }
        let text = if self.wanted.contains(char::is_uppercase) { text.to_owned() } else { text.to_ascii_lowercase() };
        text.match_indices(&self.wanted).map(|(at, found)| at..at + found.len()).collect()
    }

    fn go_on(&mut self, field: &mut Field, from: usize, is_forward: bool) {
        let matches = self.matches(&field.text);
        let next = match is_forward {
            true => matches.iter().find(|found| found.start >= from).or(matches.first()),
            false => matches.iter().rfind(|found| found.start < from).or(matches.last()),
        };
        if let Some(next) = next {
            self.current = next.clone();
            field.select(next.clone());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, field: &mut Field) {
        if !self.is_open {
            return;
        }
        let ids = ["find", "replace"].map(Id::unique);
        let [finds, replaces] = ids.map(|id| ui.memory(|memory| memory.has_focus(id)));
        let pressed = |modifiers, key| (finds || replaces) && ui.input_mut(|input| input.consume_key(modifiers, key));
        let (mut back, enters) = (pressed(Modifiers::SHIFT, Key::Enter), pressed(Modifiers::NONE, Key::Enter));
        let (mut on, mut once, mut all) = (enters && finds, enters && replaces, false);
        let (mut closes, mut is_typed) = (pressed(Modifiers::NONE, Key::Escape), false);
        let matches = self.matches(&field.text);
        let place = matches.iter().position(|found| *found == self.current);
        let line = |ui: &mut Ui, text: &mut String, id: Id, name: &str| {
            let keys = egui::EventFilter { horizontal_arrows: true, escape: true, ..Default::default() };
            let line = TextEdit::singleline(text).id(id).hint_text(name).font(TextStyle::Monospace).margin(5);
            ui.add(line.event_filter(keys).desired_width(f32::INFINITY)).accessible_name(name)
        };
        let wanted = |ui: &mut Ui| {
            let response = line(ui, &mut self.wanted, ids[0], "Find");
            is_typed = response.changed();
            if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                response.request_focus();
            }
        };
        card::ends(ui, wanted, |ui| {
            closes |= icons::button(ui, icons::CLOSE, "Close the search (Escape)", false).clicked();
            on |= icons::button(ui, icons::DOWN, "Next (Enter)", false).clicked();
            back |= icons::button(ui, icons::UP, "Previous (Shift+Enter)", false).clicked();
            card::remark(ui, format!("{} of {}", place.map_or(0, |place| place + 1), matches.len()));
        });
        let replacement = |ui: &mut Ui| _ = line(ui, &mut self.replacement, ids[1], "Replace with");
        card::ends(ui, replacement, |ui| {
            all = ui.button("Replace all").clicked();
            once |= ui.button("Replace").clicked();
        });

        if all {
            let kept = [0].into_iter().chain(matches.iter().map(|found| found.end));
            let ends = matches.iter().map(|found| found.start).chain([field.text.len()]);
            let new =
                kept.zip(ends).map(|(start, end)| &field.text[start..end]).collect::<Vec<_>>().join(&self.replacement);
            let caret = field.caret();
            field.replace(0..field.text.len(), &new);
            field.select(caret..caret);
        } else if once && place.is_some() {
            field.replace(self.current.clone(), &self.replacement);
            self.current = field.selection.clone();
        }
        if on || once || back || is_typed {
            let from = if back || is_typed { self.current.start } else { self.current.end };
            self.go_on(field, from, !back);
        }
        if closes {
            self.is_open = false;
            if place.is_some() {
                field.select(self.current.clone());
            }
            ui.memory_mut(|memory| memory.request_focus(field.id));
        }
    }
}
