//! The cards that lie over the scene, and the pieces that panels are made of.

use egui::{Align, Align2, Area, Frame, Id, Layout, Margin, Rect, RichText, ScrollArea, Sense, Ui, Vec2};

pub use crate::diagnostic::grouped;

use super::icons;
use super::theme::palette;

/// Between cards, and around them.
pub const GAP: f32 = 10.0;
const PADDING: i8 = 14;

pub fn frame(ui: &Ui) -> Frame {
    let palette = palette(ui);
    Frame::new().fill(palette.panel).stroke((1.0, palette.edge)).corner_radius(11).inner_margin(PADDING)
}

fn float(ui: &Ui, name: &str, room: Rect, corner: Align2, frame: Frame, content: impl FnOnce(&mut Ui)) -> Rect {
    let inside = (room.size() - frame.total_margin().sum()).max(Vec2::splat(20.0));
    let area = Area::new(Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&room));
    let shown = area.constrain(false).fade_in(false).sense(Sense::CLICK | Sense::DRAG).show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_max_size(inside);
            content(ui);
        });
    });
    shown.response.rect
}

/// A card as wide as `room` and as high as it needs, in one of its corners. Gives its place.
pub fn card(ui: &Ui, name: &str, room: Rect, corner: Align2, content: impl FnOnce(&mut Ui)) -> Rect {
    float(ui, name, room, corner, frame(ui), |ui| {
        ui.set_width(ui.available_width());
        content(ui);
    })
}

/// A card that is no larger than its content.
pub fn snug(ui: &Ui, name: &str, room: Rect, corner: Align2, content: impl FnOnce(&mut Ui)) -> Rect {
    float(ui, name, room, corner, frame(ui).inner_margin(Margin::symmetric(PADDING, 9)), content)
}

/// A row with something at each end. The right end is laid out first, from the right.
pub fn ends(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            right(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                left(ui);
            });
        });
    });
}

/// A panel's title row, with room for buttons. True if its cross was clicked.
pub fn title(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) -> bool {
    let mut closed = false;
    let right = |ui: &mut Ui| {
        closed = icons::button(ui, icons::CLOSE, "Close", false).clicked();
        buttons(ui);
    };
    ends(ui, |ui| _ = ui.heading(title), right);
    closed
}

/// The part of a card that scrolls once the card is as high as it may be.
pub fn body(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink([false, true]).min_scrolled_height(0.0).show(ui, |ui| {
        content(ui);
        super::focus::keep_in_sight(ui);
        super::focus::scroll_by_keys(ui);
    });
}

pub fn section(ui: &mut Ui, name: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(name.to_uppercase()).size(11.5).extra_letter_spacing(1.0).weak());
}

pub fn remark(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}

/// A name and its value, at the two ends of a tight row.
pub fn fact(ui: &mut Ui, name: impl Into<RichText>, value: impl Into<String>) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ends(ui, |ui| _ = ui.label(name.into().size(14.0)), |ui| _ = ui.monospace(value.into()));
    });
}

/// A slider across the card.
pub fn slider(ui: &mut Ui, name: &str, slider: egui::Slider) -> egui::Response {
    let add = |ui: &mut Ui| {
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size.y = 16.0;
        ui.visuals_mut().selection.bg_fill = palette(ui).accent;
        ui.add(slider.show_value(false)).accessible_name(name)
    };
    ui.scope(add).inner
}

/// A sunken box for code.
pub fn well<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(palette(ui).well).corner_radius(7).inner_margin(8);
    let filled = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        content(ui)
    };
    frame.show(ui, filled).inner
}
