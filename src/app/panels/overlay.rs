//! Errors, warnings, printed lines and notices, over a picture that goes on playing.

use egui::{Align2, Color32, Rect, RichText, Sense, TextStyle, Ui, vec2};

use crate::app::blank::Blank;
use crate::app::document::Document;
use crate::app::look::card::{self, GAP};
use crate::app::look::theme::palette;
use crate::app::look::{highlight, icons};
use crate::app::session::{Session, file_name};
use crate::diagnostic::{Diagnostic, Span};
use crate::language;

const WIDTH: f32 = 760.0;
/// Of the scene's height.
const HEIGHT_FRACTION: f32 = 0.56;
const NOTICE_SECONDS: f64 = 5.0;
/// Bytes of a long line that are shown on each side of the start of its mark.
const CONTEXT_BYTES: usize = 70;

#[derive(Default)]
pub struct Overlay {
    folded: bool,
    was_failing: bool,
    /// Text, whether it tells of a failure, and the real time at which it goes.
    notice: Option<(String, bool, f64)>,
    blank: Blank,
}

fn narrowed(room: Rect, width: f32) -> Rect {
    Rect::from_center_size(room.center(), vec2(width, room.height()))
}

impl Overlay {
    /// When `quiet`, only errors and failures show. Gives the place in a script that was clicked.
    pub fn show(&mut self, ui: &Ui, room: Rect, session: &mut Session, quiet: bool) -> Option<Span> {
        let room = room.shrink(GAP);
        if room.width() < 100.0 || room.height() < 60.0 {
            return None;
        }
        let room = narrowed(room, room.width().min(WIDTH));
        let room =
            room.with_min_y(self.show_notice(ui, room, session, quiet).map_or(room.top(), |it| it.bottom() + 4.0));

        let report = &session.report;
        let failing = report.all().any(Diagnostic::is_error);
        self.folded &= std::mem::replace(&mut self.was_failing, failing) || !failing;
        let has_news = report.all().next().is_some() || !report.printed.is_empty();
        let mut clicked = None;
        if failing || session.document.conflict().is_some() || (has_news && !quiet) {
            let room = room.with_min_y(room.bottom() - (room.height() * HEIGHT_FRACTION).max(190.0).min(room.height()));
            card::card(ui, "overlay", room, Align2::CENTER_BOTTOM, |ui| {
                conflict(ui, session);
                if has_news {
                    clicked = self.news(ui, session);
                }
            });
        }
        clicked
    }

    fn show_notice(&mut self, ui: &Ui, room: Rect, session: &mut Session, quiet: bool) -> Option<Rect> {
        let (now, palette) = (ui.ctx().time(), palette(ui));
        if let Some((text, failed)) = session.report.notice.take() {
            self.notice = Some((text, failed, now + NOTICE_SECONDS * if failed { 2.0 } else { 1.0 }));
        }
        self.notice.take_if(|(.., until)| *until <= now);
        let (text, color) = if let Some((text, failed, until)) = &self.notice {
            ui.ctx().request_repaint_after_secs((until - now) as f32);
            (text.as_str(), if *failed { palette.error } else { palette.text })
        } else if quiet || session.report.is_broken() || !session.report.has_good_version {
            return None;
        } else {
            (self.blank.reason(ui.ctx(), &mut session.stage)?, palette.text)
        };
        let room = narrowed(room, room.width().min(560.0));
        Some(card::snug(ui, "notice", room, Align2::CENTER_TOP, |ui| {
            _ = ui.label(highlight::prose(ui, text, TextStyle::Body, color))
        }))
    }

    fn news(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Span> {
        let (Session { report, document, .. }, palette) = (session, palette(ui));
        let errors = report.all().filter(|diagnostic| diagnostic.is_error()).count();
        let counted = |count, word| format!("{count} {word}{}", if count == 1 { "" } else { "s" });
        let (headline, color) = match (errors, report.all().count()) {
            (0, 0) => ("Printed".into(), palette.weak),
            (0, warnings) => (counted(warnings, "warning"), palette.warning),
            _ => (counted(errors, "error"), palette.error),
        };
        let state = match (report.is_broken(), report.has_good_version) {
            (true, true) => "Showing the last good version.",
            (true, false) => "The picture starts when the script is mended.",
            _ if errors > 0 => "The rest of the scene plays on.",
            _ => "",
        };
        let (icon, name) = if self.folded { (icons::UP, "Unfold") } else { (icons::DOWN, "Fold") };
        let left = |ui: &mut Ui| {
            if report.all().next().is_some() {
                let (rect, _) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::hover());
                icons::paint(ui.painter(), icons::WARNING, rect.center(), color);
            }
            ui.label(RichText::new(headline).size(16.0).color(color));
            ui.weak(state);
        };
        card::ends(ui, left, |ui| self.folded ^= icons::button(ui, icon, name, false).clicked());
        let mut clicked = None;
        if !self.folded {
            card::body(ui, |ui| {
                let mut all: Vec<_> = report.all().collect();
                all.sort_by_key(|diagnostic| diagnostic.severity);
                for diagnostic in all {
                    let color = if diagnostic.is_error() { palette.error } else { palette.warning };
                    clicked = entry(ui, diagnostic, color, document).or(clicked.take());
                }
                if !report.printed.is_empty() {
                    let lines =
                        egui::ScrollArea::vertical().max_height(100.0).stick_to_bottom(true).auto_shrink([false, true]);
                    card::well(ui, |ui| lines.show(ui, |ui| ui.monospace(report.printed.join("\n"))));
                }
            });
        }
        clicked
    }
}

fn entry(ui: &mut Ui, diagnostic: &Diagnostic, color: Color32, document: &mut Document) -> Option<Span> {
    let palette = palette(ui);
    let mut clicked = None;
    let block = ui.indent("entry", |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 20.0;
        let related = diagnostic.related.iter().map(|(span, label)| (Some(span), label));
        for (span, words) in [(diagnostic.span.as_ref(), &diagnostic.message)].into_iter().chain(related) {
            ui.horizontal_wrapped(|ui| {
                if let Some(span) = span {
                    let (line, column) = span.line_column();
                    let place = format!("{}:{line}:{column}", file_name(&span.source.path));
                    if ui.link(place).on_hover_text("Show in the code").clicked() {
                        clicked = Some(span.clone());
                    }
                }
                ui.label(highlight::prose(ui, words, TextStyle::Body, palette.text));
            });
            if let Some(span) = span {
                card::well(ui, |ui| ui.label(excerpt(ui, span, color)));
            }
        }
        if let Some(hint) = &diagnostic.hint {
            ui.label(highlight::prose(ui, hint, TextStyle::Body, palette.series[1]));
        }
        if let Some(fix) = language::quick_fix(diagnostic).filter(|fix| document.holds(&fix.span))
            && ui.button(highlight::prose(ui, &fix.title, TextStyle::Button, palette.text)).clicked()
        {
            document.mend(&fix.span, &fix.text);
        }
    });
    let rect = block.response.rect;
    ui.painter().vline(rect.left() - 12.0, rect.y_range(), (3.0, color));
    ui.add_space(4.0);
    clicked
}

/// The line on which a span starts, or the part of it around that place.
fn excerpt(ui: &Ui, span: &Span, color: Color32) -> egui::text::LayoutJob {
    let (text, at) = (&span.source.text, span.range.start);
    let before = &text[text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES))..at];
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let after = text[at..text.floor_char_boundary(at + CONTEXT_BYTES)].lines().next().unwrap_or_default();
    highlight::script(ui, &format!("{before}{after}"), &[(before.len()..before.len() + span.range.len(), color)])
}

fn conflict(ui: &mut Ui, session: &mut Session) {
    let Some(path) = session.document.conflict().cloned() else { return };
    let text = format!("`{}` was saved by another program. The picture shows your unsaved text.", file_name(&path));
    ui.label(highlight::prose(ui, &text, TextStyle::Body, palette(ui).warning));
    ui.horizontal_wrapped(|ui| {
        if ui.button("Load the file").on_hover_text("Undo brings your text back").clicked() {
            session.document.revert(&path);
        }
        if ui.button("Save mine over it").on_hover_text("Undo brings the other text back").clicked() {
            let saved = session.document.overwrite(&path);
            session.report.check(saved);
        }
    });
}
