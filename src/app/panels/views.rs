//! Other ways to see the picture, to present it and to record it.

use egui::{Slider, Theme, Ui};

use crate::app::capture::{FILMS, FilmKind};
use crate::app::commands::Command;
use crate::app::look::card;
use crate::app::session::Session;
use crate::player::View;

const VIEWS: [(View, &str, &str); 4] = [
    (View::Shaded, "Shaded", "The picture as it is exported."),
    (View::Wireframe, "Wireframe", "The triangles that are drawn."),
    (View::Overdraw, "Overdraw", "The brighter a pixel, the more often it is drawn."),
    (View::Depth, "Depth", "Near is bright and far is dark."),
];

pub fn show(ui: &mut Ui, session: &mut Session, film: &mut usize) {
    let Session { stage, commands, page, settings, full_screen, projector, .. } = session;
    card::body(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            VIEWS.iter().for_each(|(view, name, _)| _ = ui.selectable_value(&mut stage.view, *view, *name))
        });
        VIEWS.iter().filter(|(view, ..)| *view == stage.view).for_each(|(.., help)| card::remark(ui, *help));

        card::section(ui, "Particle by particle");
        card::fact(ui, "Drawn so far", format!("{:.1}%", stage.fraction_drawn * 100.0));

        card::slider(ui, "Share drawn", Slider::new(&mut stage.fraction_drawn, 0.0..=1.0).smart_aim(false));
        card::remark(ui, "Pause, then drag this to see the order in which a frame is drawn.");

        card::section(ui, "Camera");
        ui.horizontal_wrapped(|ui| {
            commands.tick_box(ui, Command::Grid, stage.grid);
            commands.0.extend(ui.button("Reset the view (C)").clicked().then_some(Command::ResetView));
        });

        card::section(ui, "Presenting");
        commands.tick_box(ui, Command::FullScreen, *full_screen);
        commands.tick_box(ui, Command::LargeText, ui.ctx().zoom_factor() > 1.0);
        commands.tick_box(ui, Command::Theme, ui.ctx().theme() == Theme::Light);
        commands.tick_box(ui, Command::Projector, projector.is_open);
        ui.add_enabled(projector.is_open, egui::Checkbox::new(&mut projector.shows_notes, "Notes on the projector"));

        card::section(ui, "Panels");
        ui.checkbox(&mut settings.is_mirrored, "Code on the right");
        if ui.add_enabled(!settings.sizes.is_empty(), egui::Button::new("Reset their sizes")).clicked() {
            settings.sizes.clear();
        }

        card::section(ui, "The record button makes");
        ui.horizontal_wrapped(|ui| {
            for (index, kind) in FILMS.iter().enumerate().filter(|(_, kind)| page.is_none() || !kind.needs_ffmpeg) {
                ui.selectable_value(film, index, kind.name);
            }
        });
        let FilmKind { fps, height, sheet, .. } = FILMS[*film];
        card::remark(
            ui,
            match sheet {
                Some([columns, rows]) => {
                    format!(
                        "A flipbook of {columns} × {rows} transparent cells, {height} pixels square, {fps} a second."
                    )
                }
                None => format!("{fps} frames a second, up to {height} pixels high, without the panels."),
            },
        );
    });
}
