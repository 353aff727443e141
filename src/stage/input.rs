//! What a pointer, a key or a button does to the scene. Places and ways are in points.

use epaint::{Pos2, Vec2};
use glam::{Vec3, vec2};

use super::Stage;
use crate::effect::{Effect, MousePlane, Named, ON_PLAY, ON_STOP, Payload, Prop, Role};

fn awaited(effect: &Effect) -> impl Iterator<Item = &Named> {
    effect.emitters.iter().flat_map(|emitter| emitter.start_on.iter().chain(&emitter.stop_on).chain(&emitter.spawn_on))
}

/// Whether a spawner or an emitter's particles send it.
fn is_internal(effect: &Effect, name: &str) -> bool {
    effect.emitters.iter().any(|emitter| {
        (emitter.role == Role::Spawner && emitter.name.name == name)
            || emitter.emissions.iter().any(|emission| emission.event.name == name)
    })
}

/// Whether the script takes events from outside.
pub fn takes_events(effect: &Effect) -> bool {
    !effect.sends.is_empty() || awaited(effect).any(|event| !is_internal(effect, &event.name))
}

/// The events that get a button, each with its caption: Play, Stop, and those that the script sends or waits for.
pub fn event_buttons(effect: &Effect) -> Vec<(&str, &str)> {
    let mut buttons = vec![(ON_PLAY, "Play"), (ON_STOP, "Stop")];
    for event in effect.sends.iter().map(|sender| &sender.event).chain(awaited(effect)) {
        if buttons.iter().all(|(name, _)| *name != event.name) {
            buttons.push((&event.name, &event.name));
        }
    }
    buttons
}

impl Stage {
    pub fn turn(&mut self, way: Vec2) {
        let scripted = self.player.timeline.camera(self.clock.seconds);
        self.orbit.turn(&scripted, vec2(way.x, way.y) / self.size.0.y);
    }

    pub fn pan(&mut self, way: Vec2) {
        let scripted = self.player.timeline.camera(self.clock.seconds);
        self.orbit.pan(&scripted, vec2(way.x, way.y) / self.size.0.y / self.shrink);
    }

    /// Moves the `mouse` node. After a seek back, only a click or a key takes over from the recording.
    pub fn point_at(&mut self, place: Pos2) {
        if self.clock.playing
            && self.player.timeline.uses_pointer()
            && !self.replays_input()
            && let Some(point) = self.on_mouse_plane(place)
        {
            let seconds = self.player.input_time(self.clock.seconds);
            self.player.timeline.record(|recording| recording.point(seconds, point));
        }
    }

    /// Sends the script's `on_click` events.
    pub fn click(&mut self, place: Pos2) {
        let Some(point) = self.on_mouse_plane(place) else { return };
        for sender in self.effect().sends.iter().filter(|sender| sender.on_click) {
            self.send(&sender.event.name, sender.count, Payload { position: Some(point), ..sender.payload.clone() });
        }
    }

    /// Sends the events of the keys whose names match.
    pub fn press(&mut self, is_pressed: impl Fn(&String) -> bool) {
        for sender in self.effect().sends.iter().filter(|sender| sender.keys.iter().any(&is_pressed)) {
            self.send(&sender.event.name, sender.count, sender.payload.clone());
        }
    }

    /// Sends an event by its button, with the count and the payload of its first `send`.
    pub fn send_by_button(&mut self, name: &str) {
        match self.effect().sends.iter().find(|sender| sender.event.name == name) {
            Some(sender) => self.send(name, sender.count, sender.payload.clone()),
            None => self.send(name, 1, Payload::default()),
        }
    }

    fn on_mouse_plane(&mut self, place: Pos2) -> Option<Vec3> {
        let normal = match self.effect().scene.word(Prop::MousePlane) {
            MousePlane::Xy => Vec3::Z,
            MousePlane::Xz => Vec3::Y,
        };
        let (camera, place) = (self.camera(), place - self.corner);
        let (start, direction) = camera.ray(vec2(place.x, place.y), vec2(self.size.0.x, self.size.0.y));
        let distance = -start.dot(normal) / direction.dot(normal);
        let ahead = distance > 0.0 || camera.orthographic_height.is_some();
        (ahead && distance.abs() < 1e5).then(|| (start + direction * distance).reject_from_normalized(normal))
    }
}
