//! The script's text, to read, type in and drag numbers in.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Align2, CursorIcon, Event, Id, Key, Rect, Sense, TextEdit, TextStyle, Ui, pos2, vec2};

use crate::app::commands::Command;
use crate::app::look::theme::palette;
use crate::app::look::{card, highlight, icons};
use crate::app::session::{Session, file_name};
use crate::diagnostic::{Source, Span};
use crate::edit;
use crate::script::syntax;

const GUTTER: f32 = 34.0;
/// About eight letters: two of a script's indents.
const WRAP_INDENT: f32 = 62.0;
/// Points of drag for one notch.
const POINTS_PER_NOTCH: f32 = 6.0;

#[derive(Default)]
pub struct Code {
    pub open: bool,
    file: PathBuf,
    /// A place to put the cursor at.
    wanted: Option<usize>,
    /// The number that is being dragged, and the notches that it has moved.
    drag: Option<(Span, f64)>,
}

impl Code {
    /// The file that is shown: the script, or one that it imports.
    pub fn file<'a>(&'a self, session: &'a Session) -> &'a Path {
        let files = &session.document.files;
        files
            .iter()
            .find(|file| **file == self.file)
            .or(files.first())
            .map_or(session.document.path(), PathBuf::as_path)
    }

    pub fn reveal(&mut self, place: Span) {
        (self.open, self.file, self.wanted) = (true, place.source.path.clone(), Some(place.range.start));
    }

    pub fn show(&mut self, ui: &Ui, room: Rect, session: &mut Session) -> Rect {
        let path = self.file(session).to_owned();
        card::card(ui, "code", room, Align2::LEFT_TOP, |ui| {
            let Session { document, commands, .. } = session;
            let is_changed =
                document.buffer(&path).is_some_and(|buffer| buffer.is_changed()) && !document.is_tweaking();
            self.open = !card::title(ui, "Code", |ui| {
                commands
                    .0
                    .extend(ui.add_enabled(is_changed, egui::Button::new("Save")).clicked().then_some(Command::Save));
                if ui.add_enabled(is_changed, egui::Button::new("Revert")).clicked() {
                    document.revert(&path);
                }
                for (icon, command) in [(icons::REDO, Command::Redo), (icons::UNDO, Command::Undo)] {
                    ui.add_enabled_ui(document.can_travel(command == Command::Redo), |ui| {
                        commands.button(ui, icon, command, false)
                    });
                }
            });
            if document.files.len() > 1 {
                ui.horizontal_wrapped(|ui| {
                    for file in &document.files {
                        if ui.selectable_label(*file == path, file_name(file)).clicked() {
                            self.file = file.clone();
                        }
                    }
                });
            }
            let Some(text) = document.buffer(&path).map(|buffer| buffer.text.clone()) else {
                ui.weak("There is no text to show.");
                return;
            };
            let scroll =
                egui::ScrollArea::vertical().id_salt(&path).max_height(ui.available_height() - 40.0).auto_shrink(false);
            card::well(ui, |ui| scroll.show(ui, |ui| self.editor(ui, &path, text, session)));
            card::remark(ui, "Type, or drag any number sideways. Shift is finer.");
        })
    }

    fn editor(&mut self, ui: &mut Ui, path: &Path, mut text: String, session: &mut Session) {
        let palette = palette(ui);
        let places = session.report.all().filter_map(|diagnostic| Some((diagnostic, diagnostic.span.as_ref()?)));
        let here: Vec<_> = places.filter(|(_, span)| span.source.path == path && span.source.text == text).collect();
        let ink = |is_error| if is_error { palette.error } else { palette.warning };
        let marks: Vec<_> = here.iter().map(|(it, span)| (span.range.clone(), ink(it.is_error()))).collect();
        let marked_lines: Vec<_> = here.iter().map(|(it, span)| (span.line_column().0, ink(it.is_error()))).collect();
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
            highlight::wrapped(ui, text.as_str(), &marks, width, WRAP_INDENT)
        };
        let id = Id::unique(path);
        carry_indent(ui, id, &text);
        let margin = egui::Margin { left: GUTTER as i8, ..egui::Margin::ZERO };
        let editor = TextEdit::multiline(&mut text).id(id).code_editor().frame(egui::Frame::new().inner_margin(margin));
        let editor = editor.desired_width(f32::INFINITY).min_size(ui.available_size()).layouter(&mut layouter);
        let output = editor.show(ui);
        output.response.response.clone().accessible_name("Script");

        let mut line = 0;
        let mut starts_line = true;
        for row in &output.galley.rows {
            line += usize::from(starts_line);
            let corner = pos2(output.galley_pos.x - 10.0, output.galley_pos.y + row.pos.y);
            if std::mem::replace(&mut starts_line, row.ends_with_newline)
                && ui.clip_rect().expand(20.0).contains(corner)
            {
                let mark = marked_lines.iter().find(|(marked, _)| *marked == line);
                let color = mark.map_or(palette.weak.gamma_multiply(0.6), |(_, color)| *color);
                ui.painter().text(corner, Align2::RIGHT_TOP, line, TextStyle::Monospace.resolve(ui.style()), color);
            }
        }
        if let Some(wanted) = self.wanted.take() {
            let cursor = cursor_at(&text, wanted);
            ui.scroll_to_rect(
                output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2()),
                Some(egui::Align::Center),
            );
            put_cursor(ui, &output, cursor);
        }
        if output.response.changed() {
            session.document.type_text(path, text);
        } else {
            self.drag_number(ui, &output, path, text, session);
        }
    }

    fn drag_number(&mut self, ui: &Ui, output: &TextEditOutput, path: &Path, text: String, session: &mut Session) {
        let id = output.response.id.with("number");
        // Until a press has become a drag, the number is the one that was pressed.
        let (origin, hover) = ui.input(|input| (input.pointer.press_origin(), input.pointer.hover_pos()));
        let found = origin.or(hover).filter(|pointer| ui.clip_rect().contains(*pointer)).and_then(|pointer| {
            let at = text.char_indices().nth(output.galley.cursor_from_pos(pointer - output.galley_pos).index.0);
            let at = at.map_or(text.len(), |(at, _)| at);
            let range = syntax::numbers(&text).into_iter().find(|number| (number.start..=number.end).contains(&at))?;
            Some((rect_of(output, &text, &range), range)).filter(|(rect, _)| rect.contains(pointer))
        });
        if found.is_none() && self.drag.is_none() {
            return;
        }
        let rect = found.as_ref().map_or(Rect::ZERO, |(rect, _)| *rect);
        let response =
            ui.interact(rect, id, Sense::click_and_drag()).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if response.hovered() || response.dragged() {
            ui.painter().rect_filled(rect.expand2(vec2(2.0, 0.0)), 3, palette(ui).accent.gamma_multiply(0.2));
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            put_cursor(ui, output, output.galley.cursor_from_pos(pointer - output.galley_pos));
        }
        if !response.dragged() {
            self.drag = None;
            return;
        }
        if let Some((_, range)) = found.filter(|_| self.drag.is_none()) {
            output.response.surrender_focus();
            self.drag = Some((Span::new(&Arc::new(Source { path: path.to_owned(), text }), range), 0.0));
        }
        if let Some((literal, notches)) = &mut self.drag {
            let fineness = if ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
            *notches += f64::from(response.drag_delta().x / POINTS_PER_NOTCH) / fineness;
            session.document.tweak(literal, |_| nudged(literal, (*notches * fineness).round() / fineness));
        }
    }
}

/// A number moved by notches, each of about a twentieth of it. A whole number stays whole: it may be a count.
fn nudged(literal: &Span, notches: f64) -> String {
    let written = literal.text();
    let Some(value) = written.parse::<f64>().ok().filter(|_| notches != 0.0) else { return written.into() };
    let place = if value == 0.0 { -1 } else { (value.abs().log10() - 0.7).floor() as i32 };
    let notch = 10f64.powi(if written.contains('.') { place } else { place.max(0) });
    let new = edit::number(written, ((value / notch + notches) * 1e6).round() / 1e6 * notch);
    // `a-1` must not become `a--1`, which GLSL reads as a decrement.
    let follows_minus = literal.source.text[..literal.range.start].ends_with('-');
    if follows_minus && new.starts_with('-') { format!(" {new}") } else { new }
}

/// Makes Enter start the new line as far in as the one that it leaves.
fn carry_indent(ui: &Ui, field: Id, text: &str) {
    let state = TextEdit::load_state(ui.ctx(), field).filter(|_| ui.memory(|memory| memory.has_focus(field)));
    let Some(cursor) = state.and_then(|state| state.cursor.char_range()) else { return };
    let before: String = text.chars().take(cursor.primary.index.0).collect();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    ui.input_mut(|input| {
        for event in &mut input.events {
            if matches!(event, Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none()) {
                *event = Event::Paste(format!("\n{indent}"));
            }
        }
    });
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

fn rect_of(output: &TextEditOutput, text: &str, range: &Range<usize>) -> Rect {
    let start = CCursor { prefer_next_row: true, ..cursor_at(text, range.start) };
    let [start, end] = [start, cursor_at(text, range.end)].map(|cursor| output.galley.pos_from_cursor(cursor));
    start.union(end).translate(output.galley_pos.to_vec2())
}

fn put_cursor(ui: &Ui, output: &TextEditOutput, cursor: CCursor) {
    let mut state = output.state.clone();
    state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
    state.store(ui.ctx(), output.response.id);
    output.response.request_focus();
}
