//! Turns the events of a page into egui's.

use egui::{Event, ImeEvent, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};
use serde::Deserialize;

/// Places and ways are in CSS pixels.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum PageEvent {
    Modifiers { alt: bool, ctrl: bool, shift: bool, meta: bool },
    Move { x: f32, y: f32 },
    Button { x: f32, y: f32, button: u8, pressed: bool },
    Leave,
    Touch { x: f32, y: f32, id: u64, phase: Phase },
    Wheel { x: f32, y: f32 },
    Zoom { factor: f32 },
    Key { key: String, code: String, pressed: bool, repeat: bool },
    Text { text: String },
    Compose { text: String },
    Commit { text: String },
    Paste { text: String },
    Copy,
    Cut,
    Focus { focused: bool },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Start,
    Move,
    End,
}

/// What lasts from one event to the next.
#[derive(Default)]
pub struct Input {
    modifiers: Modifiers,
    pub is_focused: bool,
}

impl Input {
    pub fn translate(&mut self, event: PageEvent, context: &egui::Context) -> Option<Event> {
        let place = |x: f32, y: f32| -> Pos2 { pos2(x, y) / context.zoom_factor() };
        let modifiers = self.modifiers;
        Some(match event {
            PageEvent::Modifiers { alt, ctrl, shift, meta } => {
                self.modifiers =
                    Modifiers { alt, ctrl, shift, mac_cmd: meta, command: meta || ctrl && !context.os().is_mac() };
                Event::ModifiersChanged(self.modifiers)
            }
            PageEvent::Move { x, y } => Event::PointerMoved(place(x, y)),
            PageEvent::Button { x, y, button, pressed } => {
                let buttons = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];
                Event::PointerButton {
                    pos: place(x, y),
                    button: *buttons.get(usize::from(button))?,
                    pressed,
                    modifiers,
                }
            }
            PageEvent::Leave => Event::PointerGone,
            PageEvent::Touch { x, y, id, phase } => Event::Touch {
                device_id: egui::TouchDeviceId(0),
                id: egui::TouchId(id),
                phase: match phase {
                    Phase::Start => TouchPhase::Start,
                    Phase::Move => TouchPhase::Move,
                    Phase::End => TouchPhase::End,
                },
                pos: place(x, y),
                force: None,
            },
            PageEvent::Wheel { x, y } => Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: -vec2(x, y),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            },
            PageEvent::Zoom { factor } => Event::Zoom(factor),
            PageEvent::Key { key, code, pressed, repeat } => {
                // On a layout with no Latin letters, shortcuts go by the key's place.
                let physical_key = Key::from_name(code.trim_start_matches("Key"));
                Event::Key { key: Key::from_name(&key).or(physical_key)?, physical_key, pressed, repeat, modifiers }
            }
            PageEvent::Text { text } => Event::Text(text),
            PageEvent::Compose { text } => Event::Ime(ImeEvent::Preedit { text, active_range_chars: None }),
            PageEvent::Commit { text } => Event::Ime(ImeEvent::Commit(text)),
            PageEvent::Paste { text } => Event::Paste(text.replace("\r\n", "\n")),
            PageEvent::Copy => Event::Copy,
            PageEvent::Cut => Event::Cut,
            PageEvent::Focus { focused } => {
                self.is_focused = focused;
                Event::WindowFocused(focused)
            }
        })
    }
}
