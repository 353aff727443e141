//! What the language service shows in the code: completions, help, the call's signature and colour swatches.

use egui::text_edit::TextEditOutput;
use egui::{Area, Frame, Key, Modifiers, Order, Rect, RichText, Sense, TextStyle, Ui, vec2};

use super::field::Field;
use crate::app::look::theme::{palette, tint};
use crate::app::look::{card, highlight};
use crate::language::{Completions, Help, Kind, Outline, Signature};

const ROWS: usize = 8;
const WIDTH: f32 = 330.0;

/// The list of completions. It is open while it has any.
#[derive(Default)]
pub struct Menu {
    found: Completions,
    chosen: usize,
    /// Whether the user has asked for it, or moved in it.
    is_wanted: bool,
    /// The caret and the length of the text, for which it was made.
    made_for: (usize, usize),
}

impl Menu {
    pub fn is_open(&self) -> bool {
        !self.found.items.is_empty()
    }

    pub fn offer(&mut self, found: Completions, field: &Field, is_wanted: bool) {
        let is_complete = matches!(&found.items[..], [only] if only.text == field.text[found.range.clone()]);
        let found = if is_complete { Completions::default() } else { found };
        *self = Self { found, chosen: 0, is_wanted, made_for: (field.caret(), field.text.len()) };
    }

    /// Closes it if the caret or the text has moved on.
    pub fn follow(&mut self, field: &Field) {
        if self.made_for != (field.caret(), field.text.len()) || field.text.get(self.found.range.clone()).is_none() {
            *self = Self::default();
        }
    }

    pub fn take_keys(&mut self, ui: &Ui, field: &mut Field) {
        let Some(item) = self.found.items.get(self.chosen) else { return };
        let (typed, count) = (&field.text[self.found.range.clone()], self.found.items.len());
        // After a whole name, or after none, Enter is meant to end the line.
        let enter_accepts = self.is_wanted || !typed.is_empty() && item.text != typed && item.text.starts_with(typed);
        let pressed = |key| ui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key));
        if pressed(Key::Escape) {
            *self = Self::default();
        } else if pressed(Key::Tab) || enter_accepts && pressed(Key::Enter) {
            self.accept(field);
        } else if let Some(step) =
            [(Key::ArrowDown, 1), (Key::ArrowUp, count - 1)].into_iter().find(|(key, _)| pressed(*key))
        {
            (self.chosen, self.is_wanted) = ((self.chosen + step.1) % count, true);
        }
    }

    fn accept(&mut self, field: &mut Field) {
        let Self { found, chosen, .. } = std::mem::take(self);
        field.replace(found.range, &found.items[chosen].text);
    }

    pub fn show(&mut self, ui: &Ui, output: &TextEditOutput, field: &mut Field) {
        let Some(item) = self.found.items.get(self.chosen) else { return };
        let (word, window) = (field.rect_of(output, &(self.found.range.start..field.caret())), ui.ctx().content_rect());
        let (corner, place) = match word.center().y < window.center().y {
            true => (egui::Align2::LEFT_TOP, word.left_bottom() + vec2(-12.0, 3.0)),
            false => (egui::Align2::LEFT_BOTTOM, word.left_top() - vec2(12.0, 3.0)),
        };
        // It keeps to the panel's own column, so that it covers no error.
        let column = Rect::from_x_y_ranges(ui.clip_rect().x_range(), window.y_range());
        let (mut clicked, width) = (None, WIDTH.min(column.width() - 16.0));
        let list = |ui: &mut Ui| {
            ui.set_width(width);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 20.0);
            let first = (self.chosen + 1).saturating_sub(ROWS);
            for (place, item) in self.found.items.iter().enumerate().skip(first).take(ROWS) {
                let is_called = matches!(item.kind, Kind::Method | Kind::Function);
                let text = RichText::new(&item.text).monospace().color(if is_called {
                    palette(ui).series[0]
                } else {
                    palette(ui).text
                });
                let row =
                    egui::Button::selectable(place == self.chosen, text).right_text("").min_size(vec2(width, 20.0));
                let row = ui.add(row.truncate().sense(Sense::CLICK));
                if row.clicked() {
                    clicked = Some(place);
                }
            }
            if let Some(help) = item.help() {
                ui.spacing_mut().item_spacing.y = 6.0;
                ui.separator();
                ui.label(highlight::prose(ui, &help.text.replace("\n\n", " "), TextStyle::Small, palette(ui).weak));
            }
        };
        let area = Area::new(field.id.with("completions")).order(Order::Foreground).pivot(corner).fixed_pos(place);
        area.constrain_to(column)
            .fade_in(false)
            .sense(Sense::CLICK)
            .show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, list));
        if let Some(place) = clicked {
            self.chosen = place;
            self.accept(field);
            field.store_selection(ui.ctx());
        }
    }
}

fn describe(ui: &mut Ui, help: &Help) {
    ui.set_max_width(420.0);
    ui.label(RichText::new(&help.signature).monospace().color(palette(ui).accent));
    ui.label(highlight::prose(ui, &help.text.replace("\n\n", "\n"), TextStyle::Button, palette(ui).text));
    if !help.example.is_empty() {
        card::well(ui, |ui| ui.label(highlight::script(ui, &help.example, &[])));
    }
}

/// Help on the name under the pointer.
pub fn hover(ui: &Ui, output: &TextEditOutput, field: &Field, outline: &Outline) {
    let Some(pointer) = output.response.hover_pos() else { return };
    if let Some((word, help)) = outline.help(field.byte_under(output, pointer)) {
        ui.interact(field.rect_of(output, &word), field.id.with(word.start), Sense::hover())
            .on_hover_ui(|ui| describe(ui, &help));
    }
}

/// One line: the call, with the parameter at hand marked, and its help.
pub fn signature(ui: &mut Ui, Signature { help, parameters, active }: &Signature) {
    let marks: Vec<_> = parameters.get(*active).map(|bytes| (bytes.clone(), palette(ui).accent)).into_iter().collect();
    let text = help.text.split("\n\n").last().unwrap_or_default();
    let line = |ui: &mut Ui| {
        ui.label(highlight::script(ui, &help.signature, &marks));
        ui.add(egui::Label::new(highlight::prose(ui, text, TextStyle::Small, palette(ui).weak)).truncate());
    };
    card::ends(ui, line, |_| ());
}

/// A bar of its colour under each colour in sight, and boxes round the brackets at the caret.
pub fn decorate(ui: &Ui, output: &TextEditOutput, field: &Field, outline: &Outline) {
    let sight = field.bytes_within(output, ui.clip_rect());
    for (bytes, color) in outline.colors().into_iter().filter(|(bytes, _)| sight.contains(&bytes.start)) {
        // Of a colour that is broken over two rows, the part in the last.
        let end = field.rect_of(output, &(bytes.end..bytes.end));
        let whole = field.rect_of(output, &bytes);
        let rect = if whole.height() > end.height() * 1.5 { end.with_min_x(end.right() - 24.0) } else { whole };
        let bar = Rect::from_min_max(rect.left_bottom() - vec2(-3.0, 2.5), rect.right_bottom() + vec2(-3.0, 1.5));
        ui.painter().rect(bar, 2, tint(color), (0.5, palette(ui).weak), egui::StrokeKind::Outside);
    }
    for bracket in outline.brackets_at(field.caret()).filter(|_| output.response.has_focus()).into_iter().flatten() {
        let rect = field.rect_of(output, &(bracket..bracket + 1));
        ui.painter().rect_stroke(rect, 2, (1.0, palette(ui).weak), egui::StrokeKind::Middle);
    }
}
