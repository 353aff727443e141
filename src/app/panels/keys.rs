//! The list of keys.

use egui::Ui;

use crate::app::commands::GROUPS;
use crate::app::look::card;

pub const WIDTH: f32 = 540.0;

const POINTER: [(&str, &str); 5] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag"),
    ("Zoom", "Wheel"),
    ("Pick a particle", "Ctrl+click"),
    ("Open a script", "Drop it"),
];

pub fn show(ui: &mut Ui) {
    card::body(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(28.0, 3.0);
        ui.columns_const(|columns: &mut [Ui; 2]| {
            for (index, (group, bindings)) in GROUPS.into_iter().enumerate() {
                let ui = &mut columns[index / 2];
                card::section(ui, group);
                bindings.iter().for_each(|binding| card::fact(ui, binding.3, binding.keys(ui)));
            }
            card::section(&mut columns[0], "Pointer");
            POINTER.into_iter().for_each(|(action, way)| card::fact(&mut columns[0], action, way));
            card::section(&mut columns[1], "In the code");
            super::code::KEYS.into_iter().for_each(|(action, way)| card::fact(&mut columns[1], action, way));
        });
        ui.add_space(6.0);
        card::remark(ui, "A key that the script binds with on_key goes to the script.");
    });
}
