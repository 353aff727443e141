//! The top row: the menu of files, the script's name with the status line, and the buttons that open panels.

use egui::{RichText, Sense, Ui, UiBuilder, Vec2};

use super::{Errand, Tool};
use crate::app::commands::{Command, Commands};
use crate::app::look::card::{self, grouped};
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

    pub fn show(&self, ui: &mut Ui, session: &mut Session, open: Open, recorded_seconds: Option<f64>) {
        let is_narrow = ui.available_width() < 480.0;
        ui.menu_button("File", |ui| menu(ui, session));
        // The buttons lie at the right end, and come in their order for Tab.
        let count = 7 + usize::from(session.page.is_some()) + if is_narrow { 0 } else { 2 };
        let width = count as f32 * 32.0 + if is_narrow { 0.0 } else { 10.0 + recorded_seconds.map_or(0.0, |_| 160.0) };
        let (left, right) = ui.available_rect_before_wrap().split_left_right_at_x(ui.max_rect().right() - width + 4.0);
        if left.width() > 70.0 && !session.document.is_presenting {
            self.status(&mut ui.new_child(UiBuilder::new().max_rect(left.with_max_x(left.right() - 8.0))), session);
        }
        buttons(&mut ui.new_child(UiBuilder::new().max_rect(right)), session, open, recorded_seconds, is_narrow);
    }

    fn status(&self, ui: &mut Ui, session: &mut Session) {
        let is_unsaved =
            session.page.is_none() && session.at_risk().iter().any(|path| session.document.files.contains(path));
        let Session { document, stage, report, commands, page, .. } = session;
        let palette = palette(ui);
        let health = match report.all().map(|diagnostic| diagnostic.is_error()).max() {
            Some(true) => palette.error,
            Some(false) => palette.warning,
            None => palette.series[1],
        };
        let (dot, _) = ui.allocate_exact_size(Vec2::new(14.0, 28.0), Sense::hover());
        ui.painter().circle_filled(dot.center() + Vec2::X * 2.0, 4.0, health);
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.label(file_name(document.path())).on_hover_text(document.path().display().to_string());
        if is_unsaved && ui.available_width() > 50.0 {
            ui.label(RichText::new("unsaved").small().color(palette.accent));
        }
        if let Some(page) = page.as_mut().filter(|_| ui.available_width() > 80.0) {
            let offer = ui.button(RichText::new("Copy link").small());
            page.requests.extend(offer.clicked().then_some(Request::Link));
        } else if embedded::contains(document.path()) && ui.available_width() > 170.0 {
            let offer = ui.button(RichText::new("Save a copy and watch it").small());
            commands.0.extend(offer.clicked().then_some(Command::Ask(Errand::SaveAs)));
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

fn menu(ui: &mut Ui, session: &mut Session) {
    let asked = [Errand::New, Errand::Open, Errand::OpenCourse].map(Command::Ask);
    for command in asked.into_iter().chain([Command::Save, Command::Ask(Errand::SaveAs), Command::HandIn]) {
        session.commands.menu_item(ui, command);
    }
    ui.separator();
    for command in [Command::Screenshot, Command::Record, Command::Projector] {
        session.commands.menu_item(ui, command);
    }
    if !session.settings.recent.is_empty() {
        card::section(ui, "Recent");
    }
    for script in session.settings.recent.clone() {
        if ui.button(file_name(&script)).on_hover_text(script.display().to_string()).clicked() {
            session.document.open(script);
        }
    }
}

fn buttons(ui: &mut Ui, session: &mut Session, open: Open, recorded_seconds: Option<f64>, is_narrow: bool) {
    // The bar grows to the left, so the record button stays under the pointer that started it.
    if let Some(seconds) = recorded_seconds.filter(|_| !is_narrow) {
        let text = RichText::new(format!("Recording {seconds:.1} s")).monospace().color(palette(ui).error);
        ui.add_sized([156.0, 28.0], egui::Label::new(text));
    }
    let commands = &mut session.commands;
    if session.page.is_some() {
        let files = icons::button(ui, icons::FOLDER, super::files::TITLE, open.tool == Some(Tool::Files));
        commands.0.extend(files.clicked().then_some(Command::Show(Tool::Files)));
    }
    commands.button(ui, icons::GALLERY, Command::Gallery, open.browser);
    if icons::button(ui, icons::CODE, &Commands::caption(ui, Command::Code), open.code).clicked() {
        commands.0.push(if open.code { Command::CloseCode } else { Command::Code });
    }
    for (icon, tool) in [
        (icons::INSPECT, Tool::Inspector),
        (icons::RIBBON, Tool::Lab),
        (icons::BOOK, Tool::Reference),
        (icons::EYE, Tool::Views),
        (icons::HELP, Tool::Keys),
    ] {
        commands.button(ui, icon, Command::Show(tool), open.tool == Some(tool));
    }
    if is_narrow {
        return;
    }
    ui.separator();
    commands.button(ui, icons::CAMERA, Command::Screenshot, false);
    commands.button(ui, icons::RECORD, Command::Record, recorded_seconds.is_some());
}
