//! A point that is dragged, or moved by the arrow keys, and what the lab's drawing boards have in common.

use egui::accesskit::Role;
use egui::{Color32, CursorIcon, EventFilter, Id, Key, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo};

use crate::app::look::theme::palette;
use crate::diagnostic::Span;
use crate::edit;
use crate::script::syntax::{self, TokenKind};

const KEY_STEP: f32 = 4.0;

pub struct Handled {
    pub response: Response,
    pub moved_to: Option<Pos2>,
    /// By Delete, or by the second button.
    pub is_removed: bool,
}

pub fn handle(ui: &Ui, id: Id, name: &str, place: Pos2, fill: Color32) -> Handled {
    let response = ui.interact(Rect::from_center_size(place, Vec2::splat(16.0)), id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
    let mut moved_to = response.interact_pointer_pos().filter(|_| response.dragged());
    let mut is_removed = response.secondary_clicked();
    if response.clicked() || response.drag_started() {
        response.request_focus();
    }
    if response.has_focus() {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
        let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
        let step = Vec2::new(
            presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            presses(Key::ArrowDown) - presses(Key::ArrowUp),
        );
        moved_to = moved_to.or((step != Vec2::ZERO).then(|| place + step * KEY_STEP));
        is_removed |= presses(Key::Delete) + presses(Key::Backspace) > 0.0;
    }
    let radius = if response.hovered() || response.has_focus() { 6.5 } else { 5.0 };
    ui.painter().circle(place, radius, fill, (1.5, palette(ui).text));
    Handled { response: response.on_hover_cursor(CursorIcon::Grab), moved_to, is_removed }
}

/// A sunken board across the panel. Gives the part of it within which points lie.
pub fn board(ui: &mut Ui, name: &str, height: f32) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(Vec2::new(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    ui.painter().rect_filled(rect, 7, palette(ui).well);
    (rect.shrink(12.0), response)
}

/// Whether a list is written out with no variable or arithmetic, so that writing it anew loses nothing.
pub fn is_plain_list(span: &Span) -> bool {
    let text = span.text();
    let is_plain = |token: &syntax::Token| {
        let known =
            ["keys", "smooth", "rgb", "hsl", "(", ")", "[", "]", ",", "-"].contains(&&text[token.range.clone()]);
        known || matches!(token.kind, TokenKind::Number | TokenKind::Text)
    };
    text.ends_with([']', ')']) && syntax::tokens(text).iter().all(is_plain)
}

/// To a thousandth or so of `scale`, which is as finely as a pointer sets it.
pub fn rounded(value: f32, scale: f32) -> f64 {
    let unit = 10f64.powf(2.0 - f64::from(scale.max(1e-6)).log10().round());
    (f64::from(value) * unit).round() / unit
}

pub fn text_of(value: f32) -> String {
    edit::number("", value.into())
}
