//! The gallery and the lessons, as pictures to click.

use std::path::Path;

use egui::accesskit::Role;
use egui::{Align2, Rect, Sense, StrokeKind, TextStyle, Ui, WidgetInfo, vec2};

use crate::app::look::card;
use crate::app::look::theme::palette;
use crate::app::session::Session;
use crate::app::thumbnails::Request;
use crate::files::embedded;

const PICTURE: [u32; 2] = [384, 216];
const LEAST_TILE_WIDTH: f32 = 160.0;
const WIDTH: f32 = 1260.0;
/// For the gallery and for the lessons: so many fit a window of 1280x720 without scrolling.
const ROWS: [usize; 2] = [4, 3];
const SPACING: f32 = 12.0;

#[derive(Default)]
pub struct Browser {
    /// Whether the lessons are shown. Until the user chooses, it follows the open script.
    lessons: Option<bool>,
}

impl Browser {
    /// False once it is closed.
    pub fn show(&mut self, ui: &Ui, room: Rect, session: &mut Session) -> bool {
        let room = room.shrink2(vec2(((room.width() - WIDTH) / 2.0).max(0.0), 0.0));
        let lessons =
            self.lessons.get_or_insert_with(|| embedded::lessons().iter().any(|it| it == session.document.path()));
        let mut stays = true;
        card::card(ui, "browser", room, Align2::CENTER_TOP, |ui| {
            stays = !card::title(ui, "Open a script", |ui| {
                ui.selectable_value(lessons, true, "Lessons");
                ui.selectable_value(lessons, false, "Gallery");
            });
            let scripts = if *lessons { embedded::lessons() } else { embedded::gallery() };
            ui.push_id(*lessons, |ui| {
                card::body(ui, |ui| {
                    let across = ui.available_width() + SPACING;
                    let columns = (across / (LEAST_TILE_WIDTH + SPACING)).floor().max(1.0);
                    let columns = columns.min(scripts.len().div_ceil(ROWS[usize::from(*lessons)]) as f32);
                    for row in scripts.chunks(columns as usize) {
                        ui.horizontal(|ui| {
                            ui.spacing_mut().item_spacing.x = SPACING;
                            for script in row {
                                if tile(ui, script, (across / columns - SPACING).floor(), session) {
                                    session.document.open(script.clone());
                                    stays = false;
                                }
                            }
                        });
                    }
                    card::remark(ui, "To open a script of your own, drop its file on the window.");
                });
            });
        });
        stays
    }
}

/// True if it was clicked.
fn tile(ui: &mut Ui, script: &Path, width: f32, session: &mut Session) -> bool {
    let height = (width * PICTURE[1] as f32 / PICTURE[0] as f32).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, height + 26.0), Sense::click());
    let name = embedded::name(script);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if !ui.is_rect_visible(rect) {
        return false;
    }
    let (palette, picture) = (palette(ui), rect.with_max_y(rect.top() + height));
    let request = Request { path: script.to_owned(), text: None, size: PICTURE, transparent: false };
    let thumbnail = session.thumbnails.get(ui.ctx(), &session.stage.gpu, request);
    match thumbnail {
        Some(thumbnail) => egui::Image::new(&thumbnail.texture).corner_radius(7).paint_at(ui, picture),
        None => _ = ui.painter().rect_filled(picture, 7, palette.well),
    }
    let is_open = script == session.document.path();
    let edge = if is_open || response.hovered() { (2.0, palette.accent) } else { (1.0, palette.edge) };
    ui.painter().rect_stroke(picture, 7, edge, StrokeKind::Inside);

    let number = name.split_once('-').and_then(|(number, _)| number.parse::<u32>().ok());
    let title = match (thumbnail.and_then(|thumbnail| thumbnail.title.clone()), number) {
        (Some(title), Some(number)) => format!("{number}  {title}"),
        (title, _) => title.unwrap_or_else(|| name.replace(['-', '_'], " ")),
    };
    let caption =
        egui::WidgetText::from(title).into_galley(ui, Some(egui::TextWrapMode::Truncate), width, TextStyle::Button);
    ui.painter().galley(
        picture.left_bottom() + vec2(2.0, 4.0),
        caption,
        if is_open { palette.accent } else { palette.text },
    );
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
