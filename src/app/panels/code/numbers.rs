//! Dragging a number, with Ctrl or Alt held. A plain drag selects.

use std::path::Path;
use std::sync::Arc;

use egui::text_edit::TextEditOutput;
use egui::{CursorIcon, Rect, Sense, Ui, vec2};

use super::field::Field;
use crate::app::document::Document;
use crate::app::look::theme::palette;
use crate::diagnostic::{Source, Span};
use crate::edit;
use crate::script::syntax;

/// Points of drag for one notch.
const POINTS_PER_NOTCH: f32 = 6.0;

/// The number that is being dragged, and the notches that it has moved.
#[derive(Default)]
pub struct Drag(Option<(Span, f64)>);

impl Drag {
    pub fn show(&mut self, ui: &Ui, output: &TextEditOutput, field: &Field, path: &Path, document: &mut Document) {
        // Until a press has become a drag, the number is the one that was pressed.
        let (origin, hover, keys) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.hover_pos(), input.modifiers));
        let found = origin.or(hover).filter(|pointer| ui.clip_rect().contains(*pointer)).and_then(|pointer| {
            let at = field.byte_under(output, pointer);
            let range =
                syntax::numbers(&field.text).into_iter().find(|number| (number.start..=number.end).contains(&at))?;
            Some((field.rect_of(output, &range), range)).filter(|(rect, _)| rect.contains(pointer))
        });
        let (id, rect) = (field.id.with("number"), found.as_ref().map_or(Rect::ZERO, |(rect, _)| *rect));
        if self.0.is_none() && (found.is_none() || !(keys.command || keys.alt)) {
            let key = if ui.ctx().os().is_mac() { "Cmd" } else { "Ctrl" };
            ui.interact(rect, id, Sense::hover()).on_hover_text(format!("{key}+drag to change it. Shift is finer."));
            return;
        }
        let response =
            ui.interact(rect, id, Sense::CLICK | Sense::DRAG).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        ui.painter().rect_filled(rect.expand2(vec2(2.0, 0.0)), 3, palette(ui).accent.gamma_multiply(0.2));
        if !response.dragged() {
            self.0 = None;
            return;
        }
        if let Some((_, range)) = found.filter(|_| self.0.is_none()) {
            output.response.surrender_focus();
            self.0 =
                Some((Span::new(&Arc::new(Source { path: path.to_owned(), text: field.text.clone() }), range), 0.0));
        }
        if let Some((literal, notches)) = &mut self.0 {
            let fineness = if keys.shift { 10.0 } else { 1.0 };
            *notches += f64::from(response.drag_delta().x / POINTS_PER_NOTCH) / fineness;
            document.tweak(literal, |_| nudged(literal, (*notches * fineness).round() / fineness));
        }
    }
}

/// A number moved by notches, each of about a twentieth of it. A whole number stays whole: it may be a count.
fn nudged(literal: &Span, notches: f64) -> String {
    let written = literal.text();
    let Some(value) = written.parse::<f64>().ok().filter(|_| notches != 0.0) else { return written.into() };
    let place = if value == 0.0 { -1 } else { (value.abs().log10() - 0.7).floor() as i32 };
    let notch = 10f64.powi(if written.contains('.') { place } else { place.max(0) });
    let new = edit::number(written, ((value / notch + notches) * 1e6).round() / 1e6 * notch);
    // `a-1` must not become `a--1`, which GLSL reads as a decrement.
    let follows_minus = literal.source.text[..literal.range.start].ends_with('-');
    if follows_minus && new.starts_with('-') { format!(" {new}") } else { new }
}
