//! Buttons that send events: Play, Stop, and each name that the script sends or waits for.

use egui::Ui;

use crate::app::look::card;
use crate::stage::Stage;
use crate::stage::input::event_buttons;

pub fn show(ui: &mut Ui, stage: &mut Stage) {
    let effect = stage.effect();
    card::section(ui, "Events");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        for (name, caption) in event_buttons(&effect) {
            let senders = || effect.sends.iter().filter(|sender| sender.event.name == name);
            let keys = senders().flat_map(|sender| sender.keys.iter().map(String::as_str));
            let ways: Vec<_> = keys.chain(senders().any(|sender| sender.on_click).then_some("click")).collect();
            let button = egui::Button::new(caption).wrap_mode(egui::TextWrapMode::Extend);
            let button = if ways.is_empty() { button } else { button.shortcut_text(ways.join(", ")) };
            if ui.add(button).on_hover_text(format!("Send {name}")).clicked() {
                stage.send_by_button(name);
            }
        }
    });
    if stage.replays_input() {
        card::remark(ui, "Recorded input is being replayed. New input takes its place.");
    }
}
