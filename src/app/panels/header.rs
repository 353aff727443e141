//! The top row: the script's name with the status line, and the buttons that open panels.

use egui::{Align2, Rect, RichText, Sense, Ui, Vec2};

use super::Tool;
use crate::app::commands::Command;
use crate::app::look::card::{self, GAP, grouped};
use crate::app::look::icons;
use crate::app::look::theme::palette;
use crate::app::page::Request;
use crate::app::session::{Session, file_name};
use crate::effect::Role;
use crate::files::embedded;

/// The frame rate is the mean over this time, so that it can be read.
const RATE_SECONDS: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Open {
    pub browser: bool,
    pub code: bool,
    pub tool: Option<Tool>,
}

#[derive(Default)]
pub struct Header {
    frames: u32,
    seconds: f64,
    rate: Option<f64>,
}

impl Header {
    pub fn count_frame(&mut self, real_seconds: Option<f64>) {
        let Some(real_seconds) = real_seconds else { return };
        self.frames += 1;
        self.seconds += real_seconds;
        if self.seconds >= RATE_SECONDS {
            *self = Self { rate: Some(f64::from(self.frames) / self.seconds), ..Self::default() };
        }
    }

    pub fn show(&self, ui: &Ui, room: Rect, session: &mut Session, open: Open, recorded_seconds: Option<f64>) -> Rect {
        let tools = card::bar(ui, "tools", room, Align2::RIGHT_TOP, |ui| buttons(ui, session, open, recorded_seconds));
        let room = room.with_max_x(tools.left() - GAP);
        if room.width() > 120.0 {
            card::bar(ui, "status", room, Align2::LEFT_TOP, |ui| self.status(ui, session));
        }
        tools
    }

    fn status(&self, ui: &mut Ui, session: &mut Session) {
        let Session { document, stage, report, commands, page, .. } = session;
        let palette = palette(ui);
        let health = match report.all().map(|diagnostic| diagnostic.is_error()).max() {
            Some(true) => palette.error,
            Some(false) => palette.warning,
            None => palette.series[1],
        };
        let (dot, _) = ui.allocate_exact_size(Vec2::new(14.0, 28.0), Sense::hover());
        ui.painter().circle_filled(dot.center() + Vec2::X * 2.0, 4.0, health);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.label(file_name(document.path())).on_hover_text(document.path().display().to_string());
        if page.is_none() && document.unsaved().any(|path| document.files.contains(path)) {
            ui.label(RichText::new("unsaved").small().color(palette.accent));
        }
        if let Some(page) = page.as_mut().filter(|_| ui.available_width() > 80.0) {
            let offer = ui.button(RichText::new("Copy link").small());
            page.requests.extend(offer.clicked().then_some(Request::Link));
        } else if embedded::contains(document.path()) && ui.available_width() > 170.0 {
            let offer = ui.button(RichText::new("Save a copy and watch it").small());
            commands.0.extend(offer.clicked().then_some(Command::SaveCopy));
        }

        let effect = stage.effect();
        let counted =
            stage.player.statistics().iter().zip(&effect.emitters).filter(|(_, emitter)| emitter.role == Role::Emitter);
        let living: u64 = counted.map(|(statistics, _)| u64::from(statistics.living)).sum();
        let parts = [
            if stage.clock.playing { self.rate.map(|rate| format!("{rate:.0} fps")) } else { Some("paused".into()) },
            (living > 0).then(|| format!("{} particle{}", grouped(living), if living == 1 { "" } else { "s" })),
            report
                .took
                .map(|took| format!("reload {:.*} ms", usize::from(took.as_millis() < 10), took.as_secs_f64() * 1e3)),
        ];
        if ui.available_width() > 60.0 {
            card::remark(ui, parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ") + " ");
        }
    }
}

fn buttons(ui: &mut Ui, session: &mut Session, open: Open, recorded_seconds: Option<f64>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    // The bar grows to the left, so the record button stays under the pointer that started it.
    if let Some(seconds) = recorded_seconds {
        ui.label(RichText::new(format!(" Recording {seconds:.1} s")).monospace().color(palette(ui).error));
        ui.separator();
    }
    let commands = &mut session.commands;
    if session.page.is_some() {
        let files = icons::button(ui, icons::FOLDER, super::files::TITLE, open.tool == Some(Tool::Files));
        commands.0.extend(files.clicked().then_some(Command::Show(Tool::Files)));
    }
    commands.button(ui, icons::GALLERY, Command::Gallery, open.browser);
    commands.button(ui, icons::CODE, Command::Code, open.code);
    for (icon, tool) in [
        (icons::INSPECT, Tool::Inspector),
        (icons::RIBBON, Tool::Lab),
        (icons::BOOK, Tool::Reference),
        (icons::EYE, Tool::Views),
        (icons::HELP, Tool::Keys),
    ] {
        commands.button(ui, icon, Command::Show(tool), open.tool == Some(tool));
    }
    ui.separator();
    commands.button(ui, icons::CAMERA, Command::Screenshot, false);
    commands.button(ui, icons::RECORD, Command::Record, recorded_seconds.is_some());
}
