//! The pointer on the picture: it orbits, sends clicks, and moves the `mouse` node.

use egui::{CursorIcon, PointerButton, Pos2, Response};
use glam::{Vec3, vec2};

use super::stage::Stage;
use crate::effect::{MousePlane, Payload, Prop};

/// Acts on what the pointer did to the picture. Gives the place of a click that is meant to pick a particle.
pub fn act(picture: &Response, stage: &mut Stage, clicks_pick: bool) -> Option<Pos2> {
    let (modifiers, scroll, pinch) =
        picture.ctx.input(|input| (input.modifiers, input.smooth_scroll_delta, input.zoom_delta()));
    if picture.dragged() {
        let scripted = stage.player.timeline.camera(stage.clock.seconds);
        let drag = vec2(picture.drag_delta().x, picture.drag_delta().y) / picture.rect.height();
        if picture.dragged_by(PointerButton::Primary) && !modifiers.shift {
            stage.orbit.turn(&scripted, drag);
        } else {
            stage.orbit.pan(&scripted, drag / stage.shrink);
        }
        picture.ctx.set_cursor_icon(CursorIcon::Grabbing);
    }
    let place = picture.hover_pos().or(picture.interact_pointer_pos())?;
    stage.orbit.zoom_in(scroll.y / 400.0 + pinch.ln());

    let effect = stage.effect();
    let on_plane = on_mouse_plane(stage, place);
    // After a seek back, only a click or a key takes over from the recording; a nudge of the mouse does not.
    if let Some(point) = on_plane.filter(|_| stage.clock.playing && !picture.dragged() && !stage.replays_input())
        && picture.ctx.input(|input| input.pointer.delta() != egui::Vec2::ZERO || input.pointer.any_pressed())
        && stage.player.timeline.uses_pointer()
    {
        let seconds = stage.player.input_time(stage.clock.seconds);
        stage.player.timeline.record(|recording| recording.point(seconds, point));
    }
    if !picture.clicked() {
        return None;
    }
    let mut senders = effect.sends.iter().filter(|sender| sender.on_click).peekable();
    if modifiers.command || (clicks_pick && senders.peek().is_none()) {
        return Some(place);
    }
    for sender in senders.filter(|_| on_plane.is_some()) {
        stage.send(&sender.event.name, sender.count, Payload { position: on_plane, ..sender.payload.clone() });
    }
    None
}

fn on_mouse_plane(stage: &mut Stage, place: Pos2) -> Option<Vec3> {
    let normal = match stage.effect().scene.word(Prop::MousePlane) {
        MousePlane::Xy => Vec3::Z,
        MousePlane::Xz => Vec3::Y,
    };
    let camera = stage.camera();
    let (start, direction) = camera.ray(vec2(place.x, place.y), vec2(stage.size.0.x, stage.size.0.y));
    let distance = -start.dot(normal) / direction.dot(normal);
    let ahead = distance > 0.0 || camera.orthographic_height.is_some();
    (ahead && distance.abs() < 1e5).then(|| (start + direction * distance).reject_from_normalized(normal))
}
