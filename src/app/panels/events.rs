//! Buttons that send events: Play, Stop, and each name that the script sends or waits for.

use egui::Ui;

use crate::app::look::card;
use crate::app::stage::Stage;
use crate::effect::{Effect, Named, ON_PLAY, ON_STOP, Payload, Role};

fn awaited(effect: &Effect) -> impl Iterator<Item = &Named> {
    effect.emitters.iter().flat_map(|emitter| emitter.start_on.iter().chain(&emitter.stop_on).chain(&emitter.spawn_on))
}

/// Whether the script takes events from outside. If not, the buttons are only in the inspector.
pub fn are_used(effect: &Effect) -> bool {
    !effect.sends.is_empty() || awaited(effect).any(|event| !is_internal(effect, &event.name))
}

/// Whether a spawner or an emitter's particles send it.
fn is_internal(effect: &Effect, name: &str) -> bool {
    effect.emitters.iter().any(|emitter| {
        (emitter.role == Role::Spawner && emitter.name.name == name)
            || emitter.emissions.iter().any(|emission| emission.event.name == name)
    })
}

pub fn show(ui: &mut Ui, stage: &mut Stage) {
    let effect = stage.effect();
    let mut names = vec![ON_PLAY, ON_STOP];
    for event in effect.sends.iter().map(|sender| &sender.event).chain(awaited(&effect)) {
        if !names.contains(&event.name.as_str()) {
            names.push(&event.name);
        }
    }
    card::section(ui, "Events");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        for name in names {
            let senders = || effect.sends.iter().filter(|sender| sender.event.name == name);
            let keys = senders().flat_map(|sender| sender.keys.iter().map(String::as_str));
            let ways: Vec<_> = keys.chain(senders().any(|sender| sender.on_click).then_some("click")).collect();
            let caption = if [ON_PLAY, ON_STOP].contains(&name) { name.trim_start_matches("On") } else { name };
            let button = egui::Button::new(caption).wrap_mode(egui::TextWrapMode::Extend);
            let button = if ways.is_empty() { button } else { button.shortcut_text(ways.join(", ")) };
            if ui.add(button).on_hover_text(format!("Send {name}")).clicked() {
                let (count, payload) =
                    senders().next().map_or((1, Payload::default()), |it| (it.count, it.payload.clone()));
                stage.send(name, count, payload);
            }
        }
    });
    if stage.replays_input() {
        card::remark(ui, "Recorded input is being replayed. New input takes its place.");
    }
}
