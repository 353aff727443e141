//! The pointer and fingers on the picture: they orbit, send clicks, and move the `mouse` node.

use egui::{CursorIcon, PointerButton, Pos2, Response};

use crate::stage::Stage;

/// Acts on what the pointer did to the picture. Gives the place of a click that is meant to pick a particle.
pub fn act(picture: &Response, stage: &mut Stage, clicks_pick: bool) -> Option<Pos2> {
    let (modifiers, scroll, pinch, fingers) = picture
        .ctx
        .input(|input| (input.modifiers, input.smooth_scroll_delta, input.zoom_delta(), input.multi_touch()));
    let place = picture.hover_pos().or(picture.interact_pointer_pos())?;
    match fingers {
        Some(fingers) => stage.pan(fingers.translation_delta),
        None if picture.dragged_by(PointerButton::Primary) && !modifiers.shift => stage.turn(picture.drag_delta()),
        None if picture.dragged() => stage.pan(picture.drag_delta()),
        None => {}
    }
    stage.orbit.zoom_in(scroll.y / 400.0 + pinch.ln());

    if picture.dragged() {
        picture.ctx.set_cursor_icon(CursorIcon::Grabbing);
    } else if picture.ctx.input(|input| input.pointer.delta() != egui::Vec2::ZERO || input.pointer.any_pressed()) {
        stage.point_at(place);
    }
    if !picture.clicked_by(PointerButton::Primary) {
        return None;
    }
    if modifiers.command || (clicks_pick && !stage.effect().sends.iter().any(|sender| sender.on_click)) {
        return Some(place);
    }
    stage.click(place);
    None
}
