//! The script's text, to read and to edit.

mod assist;
mod field;
mod find;
mod numbers;
mod typing;

use std::path::{Path, PathBuf};

use egui::text_edit::TextEditOutput;
use egui::{Align2, Event, EventFilter, Id, Key, Modifiers, TextEdit, TextStyle, Ui, pos2};

use super::sketch::Sketch;
use crate::app::commands::Command;
use crate::app::look::theme::{DARK, palette};
use crate::app::look::{card, focus, highlight, icons};
use crate::app::session::{Session, file_name};
use crate::diagnostic::Span;
use crate::language::{self, Outline, Signature};
use crate::stage::Stage;
use field::Field;

const GUTTER: f32 = 34.0;
/// About eight letters: two of a script's indents.
const WRAP_INDENT: f32 = 62.0;
/// Besides letters, what opens the completions when it is typed.
const TRIGGERS: [char; 5] = ['_', '.', '"', '\'', ':'];

pub const KEYS: [(&str, &str); 7] = [
    ("Complete", "Ctrl+Space"),
    ("Apply the hint", "Ctrl+."),
    ("Find and replace", "Ctrl+F"),
    ("Comment", "Ctrl+/"),
    ("Go to definition", "Ctrl+B"),
    ("Change a number", "Ctrl+drag"),
    ("Leave the code", "Escape"),
];

#[derive(Default)]
pub struct Code {
    pub open: bool,
    pub wants_focus: bool,
    was_left: bool,
    /// The text field of the last frame. Each file has its own.
    last_field: Option<Id>,
    file: PathBuf,
    /// A place to put the caret at.
    wanted: Option<usize>,
    drag: numbers::Drag,
    menu: assist::Menu,
    find: find::Find,
    signature: Option<Signature>,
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

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let path = self.file(session).to_owned();
        let (id, focused) = (Id::unique(&path), ui.memory(|memory| memory.focused()));
        self.wants_focus |= self.last_field.replace(id).is_some_and(|last| last != id && focused == Some(last));
        let Session { document, commands, .. } = session;
        let is_changed = document.buffer(&path).is_some_and(|buffer| buffer.is_changed()) && !document.is_tweaking();
        self.open = !card::title(ui, "Code", |ui| {
            commands.0.extend(ui.add_enabled(is_changed, egui::Button::new("Save")).clicked().then_some(Command::Save));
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
        let mut field = Field::load(ui.ctx(), id, text);
        self.find.show(ui, &mut field);
        let scroll = egui::ScrollArea::vertical()
            .id_salt(&path)
            .min_scrolled_height(0.0)
            .max_height(ui.available_height() - 48.0)
            .auto_shrink(false);
        card::well(ui, |ui| scroll.show(ui, |ui| self.editor(ui, &path, &mut field, session)));
        if field.is_changed {
            session.document.type_text(&path, field.text);
        }
        // Tab indents in the text, so Escape moves the focus here, from where Tab goes on.
        let footer =
            focus::region(ui, Id::unique("after the code"), ui.available_rect_before_wrap(), "End of the code");
        if std::mem::take(&mut self.was_left) {
            footer.request_focus();
        }
        match &self.signature {
            Some(signature) => assist::signature(ui, signature),
            None => card::ends(ui, |ui| card::remark(ui, "Ctrl+Space completes. Ctrl+drag changes a number."), |_| ()),
        }
    }

    /// Before the text field sees them. True if completions are asked for.
    fn take_keys(&mut self, ui: &Ui, path: &Path, field: &mut Field, session: &mut Session) -> bool {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        self.menu.take_keys(ui, field);
        typing::take_keys(ui, field);
        if pressed(Key::F) || pressed(Key::H) {
            self.find.open(field);
        } else if pressed(Key::B) {
            self.go_to_definition(field, path, session);
        } else if pressed(Key::Period) {
            let fixes = session.report.all().filter_map(language::quick_fix);
            let here = fixes.filter(|fix| fix.span.source.path == path && fix.span.source.text == field.text);
            if let Some(fix) = here.min_by_key(|fix| fix.span.range.start.abs_diff(field.caret())) {
                field.replace(fix.span.range, &fix.text);
            }
        }
        // Macs and Chromebooks take Ctrl+Space for themselves if there are two keyboards.
        pressed(Key::I) || ui.input_mut(|input| input.consume_key(Modifiers::CTRL, Key::Space)) || pressed(Key::Space)
    }

    fn go_to_definition(&mut self, field: &Field, path: &Path, session: &Session) {
        let found = Outline::new(&field.text).definition(field.caret(), &session.document.as_files(), path);
        found
            .into_iter()
            .filter(|place| session.document.files.contains(&place.source.path))
            .for_each(|place| self.reveal(place));
    }

    fn editor(&mut self, ui: &mut Ui, path: &Path, field: &mut Field, session: &mut Session) {
        if let Some(wanted) = self.wanted.take() {
            field.select(wanted..wanted);
            ui.memory_mut(|memory| memory.request_focus(field.id));
        }
        if focus::can_move(ui) && std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(field.id));
        }
        self.menu.follow(field);
        let had_menu = self.menu.is_open();
        let asks = ui.memory(|memory| memory.has_focus(field.id)) && self.take_keys(ui, path, field, session);
        if field.has_moved {
            field.store_selection(ui.ctx());
        }
        let output = self.text_field(ui, path, field, session);
        if field.has_moved {
            ui.scroll_to_rect(field.rect_of(&output, &field.selection).expand(40.0), None);
        }
        field.read_selection(ui.ctx());
        field.is_changed |= output.response.changed();
        // egui would act on Escape before the letters that came in the same frame.
        let keys = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(field.id, keys));
        let has_keys = output.response.has_focus() || output.response.lost_focus();
        self.was_left = has_keys && ui.input(|input| input.key_pressed(Key::Escape));
        if !field.is_changed {
            self.drag.show(ui, &output, field, path, &mut session.document);
        }
        self.signature = None;
        if crate::files::ending(path) != "rhai" {
            return;
        }

        let outline = Outline::new(&field.text);
        let is_trigger = |letter: char| letter.is_alphabetic() || TRIGGERS.contains(&letter);
        let is_typed = ui
            .input(|input| input.events.iter().any(|it| matches!(it, Event::Text(text) if text.ends_with(is_trigger))));
        let is_erased = had_menu && ui.input(|input| input.key_pressed(Key::Backspace));
        if asks || output.response.changed() && (is_typed || is_erased) {
            let mut found = outline.completions(field.caret(), &session.document.as_files(), path);
            // A closing quote or a colon opens no list of all that there is.
            let is_bare = found.range.is_empty() && found.items.iter().any(|item| item.kind == language::Kind::Keyword);
            found.items.retain(|_| asks || !is_bare);
            self.menu.offer(found, field, asks);
        }
        self.menu.follow(field);
        assist::decorate(ui, &output, field, &outline);
        assist::hover(ui, &output, field, &outline);
        if output.response.has_focus() {
            self.signature = outline.signature(field.caret());
            outline.constructor_at(field.caret()).into_iter().for_each(|call| mark(ui, path, call, &mut session.stage));
        } else if !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
            self.menu = assist::Menu::default();
        }
        if output.response.clicked() && ui.input(|input| input.modifiers.command) {
            self.go_to_definition(field, path, session);
        }
        let was_open = self.menu.is_open();
        self.menu.show(ui, &output, field);
        if was_open && !self.menu.is_open() {
            self.wanted = Some(field.caret());
        }
        if self.wanted.is_some() || field.has_moved {
            ui.ctx().request_repaint();
        }
    }

    fn text_field(&self, ui: &mut Ui, path: &Path, field: &mut Field, session: &Session) -> TextEditOutput {
        let palette = palette(ui);
        let places = session.report.all().filter_map(|diagnostic| Some((diagnostic, diagnostic.span.as_ref()?)));
        let here: Vec<_> =
            places.filter(|(_, span)| span.source.path == path && span.source.text == field.text).collect();
        let ink = |is_error| if is_error { palette.error } else { palette.warning };
        let mut marks: Vec<_> = here.iter().map(|(it, span)| (span.range.clone(), ink(it.is_error()))).collect();
        let found_ink = |found: &_| if *found == self.find.current { palette.accent } else { palette.series[0] };
        marks.extend(self.find.matches(&field.text).into_iter().map(|found| (found.clone(), found_ink(&found))));
        let marked_lines: Vec<_> = here.iter().map(|(it, span)| (span.line_column().0, ink(it.is_error()))).collect();
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
            highlight::wrapped(ui, text.as_str(), &marks, width, WRAP_INDENT)
        };
        let margin = egui::Margin { left: GUTTER as i8, ..egui::Margin::ZERO };
        let editor = TextEdit::multiline(&mut field.text)
            .id(field.id)
            .code_editor()
            .frame(egui::Frame::new().inner_margin(margin));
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
        output
    }
}

/// Shows in the scene where the emitters are that a call has made.
fn mark(ui: &Ui, path: &Path, call: std::ops::Range<usize>, stage: &mut Stage) {
    /// A loop may make thousands.
    const MOST: usize = 50;
    let (effect, sketch) = (stage.effect(), Sketch::new(ui, stage));
    let is_made = |name: &Span| name.source.path == path && call.contains(&name.range.start);
    for emitter in effect.emitters.iter().filter(|emitter| is_made(&emitter.name.span)).take(MOST) {
        let node = effect.node_in(&emitter.props, crate::effect::Prop::Source).unwrap_or(emitter.node);
        let frame = stage.player.timeline.node(node, stage.clock.seconds);
        sketch.ring(frame.translation.into(), 9.0, DARK.accent);
        sketch.name(frame.translation.into(), &emitter.name.name, DARK.accent);
    }
}
