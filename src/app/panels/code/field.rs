//! The text that is being edited with its selection, and where its bytes lie on the screen.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Context, Id, Pos2, Rect, TextEdit};

pub struct Field {
    pub id: Id,
    pub text: String,
    /// In bytes.
    pub selection: Range<usize>,
    pub is_changed: bool,
    /// Whether the selection was set from here, and so must be brought into sight.
    pub has_moved: bool,
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

fn byte_at(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(at, _)| at)
}

impl Field {
    pub fn load(context: &Context, id: Id, text: String) -> Self {
        let mut field = Self { id, text, selection: 0..0, is_changed: false, has_moved: false };
        field.read_selection(context);
        field
    }

    pub fn read_selection(&mut self, context: &Context) {
        if let Some(range) = TextEdit::load_state(context, self.id).and_then(|state| state.cursor.char_range()) {
            let [start, end] = range.sorted_cursors().map(|cursor| byte_at(&self.text, cursor));
            self.selection = start..end;
        }
    }

    pub fn store_selection(&self, context: &Context) {
        let mut state = TextEdit::load_state(context, self.id).unwrap_or_default();
        let [start, end] = [self.selection.start, self.selection.end].map(|byte| cursor_at(&self.text, byte));
        state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
        state.store(context, self.id);
    }

    pub fn caret(&self) -> usize {
        self.selection.end
    }

    pub fn select(&mut self, range: Range<usize>) {
        let [start, end] = [range.start, range.end].map(|byte| self.text.floor_char_boundary(byte));
        (self.selection, self.has_moved) = (start..end, true);
    }

    /// The caret goes to the end of the new text.
    pub fn replace(&mut self, range: Range<usize>, new: &str) {
        let end = range.start + new.len();
        self.text.replace_range(range, new);
        self.is_changed = true;
        self.select(end..end);
    }

    pub fn rect_of(&self, output: &TextEditOutput, range: &Range<usize>) -> Rect {
        let start = CCursor { prefer_next_row: true, ..cursor_at(&self.text, range.start) };
        let [start, end] =
            [start, cursor_at(&self.text, range.end)].map(|cursor| output.galley.pos_from_cursor(cursor));
        start.union(end).translate(output.galley_pos.to_vec2())
    }

    pub fn byte_under(&self, output: &TextEditOutput, pointer: Pos2) -> usize {
        byte_at(&self.text, output.galley.cursor_from_pos(pointer - output.galley_pos))
    }

    /// The bytes whose rows are within a rectangle.
    pub fn bytes_within(&self, output: &TextEditOutput, sight: Rect) -> Range<usize> {
        self.byte_under(output, sight.min)..self.byte_under(output, sight.max)
    }
}
