//! Colours the text of a script.

use std::ops::Range;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Color32, Galley, TextFormat, TextStyle, Ui};

use super::theme::palette;
use crate::script::syntax::{self, TokenKind};

const LINE_HEIGHT: f32 = 17.0;

/// `text` in its colours, with a line under each of `marks`.
pub fn script(ui: &Ui, text: &str, marks: &[(Range<usize>, Color32)]) -> LayoutJob {
    let palette = palette(ui);
    let mut inks = vec![(palette.text, None); text.len()];
    for token in syntax::tokens(text) {
        let color = match token.kind {
            TokenKind::Comment | TokenKind::Symbol => palette.weak,
            TokenKind::Text => palette.series[1],
            TokenKind::Keyword => palette.series[2],
            TokenKind::Number => palette.accent,
            TokenKind::Name if text[token.range.end..].starts_with('(') => palette.series[0],
            TokenKind::Name => palette.text,
        };
        inks[token.range].fill((color, None));
    }
    for number in syntax::numbers(text) {
        inks[number].fill((palette.accent, None));
    }
    for (range, color) in marks {
        // An error at a gap, such as a missing semicolon, marks the letter before it.
        let (start, end) = (text.floor_char_boundary(range.start), text.ceil_char_boundary(range.end));
        let blank = text[start..end.max(start)].trim().is_empty();
        let start = if blank { text.floor_char_boundary(start.saturating_sub(1)) } else { start };
        inks[start..end.max(start)].iter_mut().for_each(|ink| ink.1 = Some(*color));
    }

    let (mut job, mut at) = (LayoutJob::default(), 0);
    let font = TextStyle::Monospace.resolve(ui.style());
    for run in inks.chunk_by(|a, b| a == b) {
        let (color, mark) = run[0];
        let mut format = TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(font.clone(), color) };
        if let Some(mark) = mark {
            (format.underline, format.background) = ((1.5, mark).into(), mark.gamma_multiply(0.22));
        }
        job.append(&text[at..at + run.len()], 0.0, format);
        at += run.len();
    }
    if job.is_empty() { LayoutJob::simple_singleline(String::new(), font, palette.text) } else { job }
}

/// A script for a text field. A line that is too long goes on at an indent.
pub fn wrapped(ui: &Ui, text: &str, marks: &[(Range<usize>, Color32)], width: f32, indent: f32) -> Arc<Galley> {
    let (plain, mut job, mut is_indent) = (script(ui, text, marks), LayoutJob::default(), true);
    // A chain of calls may have no space but its indent. Breaking there would leave an empty row.
    let mut glue = |letter: char| {
        is_indent = letter == '\n' || (is_indent && letter == ' ');
        if is_indent && letter == ' ' { '\u{a0}' } else { letter }
    };
    for section in plain.sections {
        let part = &text[section.byte_range.start.0..section.byte_range.end.0];
        job.append(&part.chars().map(&mut glue).collect::<String>(), 0.0, section.format);
    }
    job.wrap.max_width = width;
    job.sections.iter_mut().for_each(|section| section.wrap_indent = indent);
    ui.painter().layout_job(job)
}

/// Prose in which `backticks` hold code.
pub fn prose(ui: &Ui, text: &str, style: TextStyle, color: Color32) -> LayoutJob {
    let font = style.resolve(ui.style());
    let line_height = Some((font.size * 1.32).round());
    let code = TextFormat::simple(egui::FontId::monospace(font.size - 1.5), palette(ui).series[0]);
    let formats = [TextFormat::simple(font, color), code];
    let mut job = LayoutJob::default();
    for (part, format) in text.split('`').zip(formats.iter().cycle()) {
        job.append(part, 0.0, TextFormat { line_height, valign: egui::Align::Center, ..format.clone() });
    }
    job
}
