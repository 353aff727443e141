//! Colours the text of a script.

use std::ops::Range;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Color32, Galley, TextFormat, TextStyle, Ui};

use super::theme::palette;
use crate::effect::notes::Paragraph;
use crate::script::syntax::{self, TokenKind};

const MOST_RELAYOUTS: usize = 3;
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
    // A row with no space is broken after any sign. Where that is inside a name or a number, a look-alike stands in.
    let mut galley = ui.painter().layout_job(job.clone());
    for _ in 0..MOST_RELAYOUTS {
        let mut letters: Vec<char> = job.text.chars().collect();
        let (mut end, mut is_mended) = (0, false);
        for row in &galley.rows {
            end += row.glyphs.len();
            if !row.ends_with_newline
                && let Some([before, sign, after]) = letters.get_mut(end.saturating_sub(2)..=end)
            {
                let is_in_number = *sign == '.' && before.is_ascii_digit() && after.is_ascii_digit();
                if *sign == '_' || is_in_number {
                    (*sign, is_mended) = (if is_in_number { '\u{2024}' } else { '\u{2581}' }, true);
                }
            }
            end += usize::from(row.ends_with_newline);
        }
        if !is_mended {
            break;
        }
        let (old, mut rest) = (std::mem::take(&mut job), letters.into_iter());
        for section in &old.sections {
            let count = old.text[section.byte_range.start.0..section.byte_range.end.0].chars().count();
            job.append(&rest.by_ref().take(count).collect::<String>(), 0.0, section.format.clone());
        }
        job.wrap = old.wrap;
        job.sections.iter_mut().for_each(|section| section.wrap_indent = indent);
        galley = ui.painter().layout_job(job.clone());
    }
    galley
}

/// A paragraph of a scene's notes. There is no bold face, so strong words have a colour of their own.
pub fn note(ui: &mut Ui, paragraph: &Paragraph) {
    let palette = palette(ui);
    let font =
        if paragraph.is_heading { egui::FontId::proportional(17.0) } else { TextStyle::Body.resolve(ui.style()) };
    let (mut job, line_height) = (LayoutJob::default(), Some((font.size * 1.32).round()));
    let marker = (!paragraph.marker.is_empty()).then(|| (format!("{} ", paragraph.marker), Default::default()));
    for (text, style) in marker.iter().chain(&paragraph.runs) {
        let plain = if paragraph.is_task() { palette.accent } else { palette.text };
        let mut format = match style.is_code {
            true => TextFormat::simple(egui::FontId::monospace(font.size - 1.5), palette.series[0]),
            false => TextFormat::simple(font.clone(), if style.is_strong { palette.series[4] } else { plain }),
        };
        (format.line_height, format.valign, format.italics) = (line_height, egui::Align::Center, style.is_slanted);
        format.extra_letter_spacing = if style.is_strong { 0.4 } else { 0.0 };
        job.append(text, 0.0, format);
    }
    job.sections.iter_mut().for_each(|section| section.wrap_indent = if marker.is_some() { 14.0 } else { 0.0 });
    ui.label(job);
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
