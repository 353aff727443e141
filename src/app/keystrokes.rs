//! Spreads keys that came in one slow frame over several, so that each finds the focus where the one before left it.

use egui::{Context, Event, Key, Plugin, RawInput};

#[derive(Default)]
pub struct Keystrokes {
    waiting: Vec<Event>,
}

impl Plugin for Keystrokes {
    fn debug_name(&self) -> &'static str {
        "keystrokes"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        // A key that is held down would go on acting after it is let go.
        let stroke = |event: &Event| match event {
            Event::Key { key, pressed, .. } => Some((*key, *pressed)),
            _ => None,
        };
        if let Some(held @ (_, true)) = self.waiting.iter().rev().find_map(stroke) {
            input.events.retain(|event| stroke(event) != Some(held));
        }
        input.events.splice(0..0, self.waiting.drain(..));

        let is_typing = context.text_edit_focused();
        let stands_alone = |key: &Key, is_command: bool| {
            !is_typing || is_command || matches!(key, Key::Tab | Key::Enter | Key::Escape)
        };
        let mut presses = input.events.iter().enumerate().filter_map(|(at, event)| match event {
            Event::Key { key, pressed: true, modifiers, .. } => Some((at, stands_alone(key, modifiers.command))),
            _ => None,
        });
        let is_first_alone = presses.next().is_some_and(|(_, is_alone)| is_alone);
        if let Some((cut, _)) = presses.find(|(_, is_alone)| is_first_alone || *is_alone) {
            self.waiting = input.events.split_off(cut);
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
