//! The keyboard's focus: places that hold it without taking keys, and the ring that shows it.

use egui::accesskit::Role;
use egui::{Context, Id, LayerId, Order, Rect, Response, Sense, StrokeKind, Ui, WidgetInfo};

use super::theme::palette;

#[derive(Clone, Copy, Default)]
struct Passive;

/// While it has the focus, Space and the arrows still go to the window.
pub fn leave_keys(response: &Response) {
    response.ctx.data_mut(|data| data.insert_temp(response.id, Passive));
}

/// A panel as a whole. Tab goes on from it to its first control.
pub fn region(ui: &Ui, id: Id, rect: Rect, name: &str) -> Response {
    let response = ui.interact(rect, id, Sense::focusable_noninteractive());
    response.widget_info(|| WidgetInfo::labeled(Role::Pane, true, name));
    leave_keys(&response);
    response
}

/// Nothing behind a dialog can take the focus, until a frame after the dialog has closed.
pub fn can_move(ui: &Ui) -> bool {
    ui.memory(|memory| memory.top_modal_layer().is_none())
}

/// Whether a control has the focus, and with it Space, Enter and the arrows.
pub fn is_on_control(context: &Context) -> bool {
    let focused = context.memory(|memory| memory.focused());
    focused.is_some_and(|id| context.data(|data| data.get_temp::<Passive>(id)).is_none())
}

fn focused(context: &Context) -> Option<Response> {
    context.read_response(context.memory(|memory| memory.focused())?)
}

/// Call it at the end of a scroll area's content.
pub fn keep_in_sight(ui: &Ui) {
    if let Some(response) = focused(ui.ctx()).filter(|it| it.gained_focus() && ui.min_rect().contains(it.rect.center()))
    {
        ui.scroll_to_rect(response.rect.expand(8.0), None);
    }
}

/// It shows from a key until the next press of the pointer. A text field has its caret instead.
pub fn draw_ring(ui: &Ui) {
    let (context, id) = (ui.ctx(), Id::unique("focus ring"));
    let is_key = |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, .. });
    let (by_key, by_pointer) = context.input(|input| (input.events.iter().any(is_key), input.pointer.any_pressed()));
    let shows = context.data_mut(|data| {
        let shows = data.get_temp_mut_or_default::<bool>(id);
        *shows = by_key || *shows && !by_pointer;
        *shows
    });
    if let Some(response) = focused(context).filter(|_| shows && !context.text_edit_focused()) {
        let painter = context.layer_painter(LayerId::new(Order::Tooltip, id));
        painter.rect_stroke(response.interact_rect, 5, (1.5, palette(ui).accent), StrokeKind::Inside);
    }
}

/// Ctrl with Down or Up scrolls the panel that has the focus, for text that Tab does not reach.
pub fn scroll_by_keys(ui: &Ui) {
    const STEP: f32 = 80.0;
    let is_here = |it: &Response| it.interact_rect.intersects(ui.clip_rect().intersect(ui.min_rect()).shrink(4.0));
    if !ui.ctx().text_edit_focused() && focused(ui.ctx()).filter(is_here).is_some() {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(egui::Modifiers::COMMAND, key)) as f32;
        let way = presses(egui::Key::ArrowUp) - presses(egui::Key::ArrowDown);
        if way != 0.0 {
            ui.scroll_with_delta(egui::Vec2::Y * way * STEP);
        }
    }
}
