//! Icons, painted from a few lines each, since egui's fonts lack most of them.

use egui::accesskit::Role;
use egui::{Color32, Painter, Pos2, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::theme::palette;

/// A part of an icon, in a square from −8 to 8 with y down.
pub enum Mark {
    Line(&'static [[i8; 2]]),
    Loop(&'static [[i8; 2]]),
    Solid(&'static [[i8; 2]]),
    Dot([i8; 2], f32),
    /// A centre, a radius, and clockwise degrees from the x axis.
    Arc([i8; 2], f32, [i16; 2]),
}
use Mark::{Arc, Dot, Line, Loop, Solid};

pub type Icon = &'static [Mark];

pub const PLAY: Icon = &[Solid(&[[-4, -6], [6, 0], [-4, 6]])];
pub const PAUSE: Icon = &[Solid(&[[-5, -6], [-2, -6], [-2, 6], [-5, 6]]), Solid(&[[2, -6], [5, -6], [5, 6], [2, 6]])];
pub const STEP_ON: Icon = &[Solid(&[[-5, -5], [2, 0], [-5, 5]]), Line(&[[4, -5], [4, 5]])];
pub const STEP_BACK: Icon = &[Solid(&[[5, 5], [-2, 0], [5, -5]]), Line(&[[-4, -5], [-4, 5]])];
pub const RESTART: Icon = &[Arc([0, 0], 6.0, [-140, 160]), Solid(&[[-7, -7], [-1, -2], [-7, -1]])];
pub const PREVIOUS: Icon = &[Line(&[[2, -5], [-3, 0], [2, 5]])];
pub const NEXT: Icon = &[Line(&[[-2, -5], [3, 0], [-2, 5]])];
pub const UP: Icon = &[Line(&[[-5, 2], [0, -3], [5, 2]])];
pub const DOWN: Icon = &[Line(&[[-5, -2], [0, 3], [5, -2]])];
pub const CLOSE: Icon = &[Line(&[[-4, -4], [4, 4]]), Line(&[[-4, 4], [4, -4]])];
pub const UNDO: Icon = &[Line(&[[-3, -6], [-7, -2], [-3, 2]]), Line(&[[-7, -2], [2, -2]]), Arc([2, 2], 4.0, [-90, 90])];
pub const REDO: Icon = &[Line(&[[3, -6], [7, -2], [3, 2]]), Line(&[[7, -2], [-2, -2]]), Arc([-2, 2], 4.0, [90, 270])];
pub const GALLERY: Icon = &[
    Loop(&[[-7, -7], [-2, -7], [-2, -2], [-7, -2]]),
    Loop(&[[2, -7], [7, -7], [7, -2], [2, -2]]),
    Loop(&[[-7, 2], [-2, 2], [-2, 7], [-7, 7]]),
    Loop(&[[2, 2], [7, 2], [7, 7], [2, 7]]),
];
pub const FOLDER: Icon = &[Loop(&[[-8, -6], [-3, -6], [-1, -3], [8, -3], [8, 6], [-8, 6]])];
pub const CODE: Icon =
    &[Line(&[[-4, -4], [-8, 0], [-4, 4]]), Line(&[[4, -4], [8, 0], [4, 4]]), Line(&[[1, -7], [-1, 7]])];
pub const INSPECT: Icon = &[Arc([-1, -1], 5.5, [0, 360]), Line(&[[3, 3], [8, 8]]), Dot([-1, -1], 1.6)];
pub const RIBBON: Icon = &[
    Arc([-4, -2], 4.0, [180, 360]),
    Arc([4, -2], 4.0, [0, 180]),
    Arc([-4, 3], 4.0, [180, 360]),
    Arc([4, 3], 4.0, [0, 180]),
];
pub const BOOK: Icon = &[Loop(&[[0, -4], [8, -6], [8, 5], [0, 7], [-8, 5], [-8, -6]]), Line(&[[0, -4], [0, 7]])];
pub const EYE: Icon = &[Arc([0, 4], 9.0, [206, 334]), Arc([0, -4], 9.0, [26, 154]), Dot([0, 0], 2.4)];
pub const CAMERA: Icon =
    &[Loop(&[[-8, -4], [-4, -4], [-2, -7], [2, -7], [4, -4], [8, -4], [8, 6], [-8, 6]]), Arc([0, 1], 2.6, [0, 360])];
pub const RECORD: Icon = &[Arc([0, 0], 7.0, [0, 360]), Dot([0, 0], 3.6)];
pub const HELP: Icon = &[Arc([0, -3], 3.6, [180, 450]), Line(&[[0, 0], [0, 3]]), Dot([0, 6], 1.2)];
pub const WARNING: Icon = &[Loop(&[[0, -7], [8, 7], [-8, 7]]), Line(&[[0, -2], [0, 2]]), Dot([0, 4], 0.9)];

pub fn paint(painter: &Painter, icon: Icon, center: Pos2, color: Color32) {
    let place = |[x, y]: [i8; 2]| center + vec2(x.into(), y.into());
    let places = |points: &[[i8; 2]]| points.iter().copied().map(place).collect();
    let stroke = Stroke::new(1.5, color);
    painter.extend(icon.iter().map(|mark| match *mark {
        Line(points) => Shape::line(places(points), stroke),
        Loop(points) => Shape::closed_line(places(points), stroke),
        Solid(points) => Shape::convex_polygon(places(points), color, Stroke::NONE),
        Dot(at, radius) => Shape::circle_filled(place(at), radius, color),
        Arc(at, radius, [from, to]) => {
            let angle = |step: u8| egui::lerp(f32::from(from)..=f32::from(to), f32::from(step) / 24.0).to_radians();
            Shape::line((0..=24).map(|step| place(at) + radius * Vec2::angled(angle(step))).collect(), stroke)
        }
    }));
}

/// A square button. `name` is its tooltip, and what a screen reader or a test calls it.
pub fn button(ui: &mut Ui, icon: Icon, name: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(28.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let palette = palette(ui);
    if on || response.hovered() {
        ui.painter().rect_filled(rect, 7, if response.hovered() { palette.hover } else { palette.control });
    }
    paint(ui.painter(), icon, rect.center(), if on { palette.accent } else { palette.text });
    response.on_hover_text(name)
}
