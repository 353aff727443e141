//! The list of keys.

use egui::Ui;

use crate::app::commands::GROUPS;
use crate::app::look::card;

const POINTER: [(&str, &str); 5] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag"),
    ("Zoom", "Wheel"),
    ("Pick a particle", "Ctrl+click"),
    ("Open a script", "Drop it"),
];

pub fn show(ui: &mut Ui) {
    card::body(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for (group, bindings) in GROUPS {
            card::section(ui, group);
            bindings.iter().for_each(|binding| card::fact(ui, binding.3, binding.keys(ui)));
        }
        for (group, keys) in [("In the code", &super::code::KEYS[..]), ("Pointer", &POINTER)] {
            card::section(ui, group);
            keys.iter().for_each(|(action, way)| card::fact(ui, *action, *way));
        }
        ui.add_space(6.0);
        card::remark(ui, "A key that the script binds with on_key goes to the script.");
    });
}
