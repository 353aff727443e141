//! The lessons, the gallery, the user's own work and a folder as a course, as pictures to click.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{ColorImage, Sense, StrokeKind, TextStyle, TextureHandle, Ui, WidgetInfo, vec2};

use super::Errand;
use crate::app::commands::Command;
use crate::app::look::card;
use crate::app::look::theme::palette;
use crate::app::session::{Session, scripts_in};
use crate::app::thumbnails::Request;
use crate::files::{self, embedded};
use crate::language::Outline;

pub const NAME: &str = "Browser";
const PICTURE: [u32; 2] = [288, 162];
const LEAST_TILE_WIDTH: f32 = 150.0;
const SPACING: f32 = 12.0;

#[derive(Clone, Copy, PartialEq, Hash, Debug)]
enum Shelf {
    Lessons,
    Gallery,
    Mine,
    Course,
}

const SHELVES: [(Shelf, &str); 4] =
    [(Shelf::Lessons, "Lessons"), (Shelf::Gallery, "Gallery"), (Shelf::Mine, "My work"), (Shelf::Course, "Folder")];

/// What shows at once, without running the script.
struct Cover {
    title: String,
    picture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct Browser {
    /// Until the user chooses, it follows the open script.
    shelf: Option<Shelf>,
    is_first_start: bool,
    /// The scripts of a shelf, which are listed once.
    listed: Option<(Shelf, Vec<PathBuf>)>,
    covers: HashMap<PathBuf, Cover>,
}

fn course_folder(session: &Session) -> Option<PathBuf> {
    let open = Some(session.document.path()).filter(|path| !embedded::contains(path));
    session.settings.course.clone().or(open.map(|path| files::folder_of(path).to_owned()))
}

fn scripts_on(shelf: Shelf, session: &Session) -> Vec<PathBuf> {
    let own = session.page.as_ref().map_or(&session.settings.recent, |page| &page.files);
    let changed = session.document.changes().map(|(path, ..)| path).filter(|path| embedded::contains(path));
    match shelf {
        Shelf::Lessons => embedded::lessons(),
        Shelf::Gallery => embedded::gallery(),
        Shelf::Mine => changed.chain(own).filter(|path| files::ending(path) == "rhai").cloned().collect(),
        Shelf::Course => course_folder(session).map(|folder| scripts_in(&session.host, &folder)).unwrap_or_default(),
    }
}

fn cover(ui: &Ui, script: &Path, session: &Session) -> Cover {
    let (name, text) = (embedded::name(script), session.document.as_files().text(script).ok());
    let title = text.as_ref().and_then(|source| Outline::new(&source.text).title());
    let title = match (title, name.split_once('-').and_then(|(number, _)| number.parse::<u32>().ok())) {
        (Some(title), Some(number)) => format!("{number}  {title}"),
        (title, _) => title.map_or_else(|| name.replace(['-', '_'], " "), String::from),
    };
    let picture = embedded::tile(script).and_then(|bytes| image::load_from_memory(bytes).ok()).map(|picture| {
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        ui.ctx().load_texture("tile", ColorImage::from_rgb(size, &picture.into_rgb8()), Default::default())
    });
    Cover { title, picture }
}

impl Browser {
    pub fn welcoming() -> Self {
        Self { shelf: Some(Shelf::Lessons), is_first_start: true, ..Self::default() }
    }

    pub fn of_course() -> Self {
        Self { shelf: Some(Shelf::Course), ..Self::default() }
    }

    /// False once it is closed.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        let is_lesson = || embedded::lessons().iter().any(|it| it == session.document.path());
        let shelf = self.shelf.get_or_insert_with(|| if is_lesson() { Shelf::Lessons } else { Shelf::Gallery });
        let mut stays =
            !card::title(ui, if self.is_first_start { "Welcome to Sparkloom" } else { "Open a script" }, |_| ());
        ui.horizontal_wrapped(|ui| {
            SHELVES.iter().for_each(|(other, name)| _ = ui.selectable_value(shelf, *other, *name));
            session.commands.0.extend(ui.button("New script").clicked().then_some(Command::Ask(Errand::New)));
        });
        let shelf = *shelf;
        let scripts = self
            .listed
            .take()
            .filter(|(of, _)| *of == shelf)
            .map_or_else(|| scripts_on(shelf, session), |(_, all)| all);
        ui.push_id(shelf, |ui| {
            card::body(ui, |ui| {
                let across = ui.available_width() + SPACING;
                let columns = (across / (LEAST_TILE_WIDTH + SPACING)).floor().max(1.0);
                for row in scripts.chunks(columns as usize) {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = SPACING;
                        for script in row {
                            if self.tile(ui, script, (across / columns - SPACING).floor(), session) {
                                session.document.open(script.clone());
                                stays = false;
                            }
                        }
                    });
                }
                match shelf {
                    Shelf::Mine => {
                        card::remark(ui, "Lessons that you change, and scripts that you open, are listed here.")
                    }
                    Shelf::Course => {
                        card::remark(ui, "The scripts of one folder are a course, in the order of their names.");
                        session.commands.0.extend(
                            ui.button("Choose a folder…").clicked().then_some(Command::Ask(Errand::OpenCourse)),
                        );
                    }
                    _ => card::remark(ui, "Change any of these as you like. Your version is kept in its place."),
                }
            });
        });
        self.listed = Some((shelf, scripts));
        stays
    }

    /// True if it was clicked.
    fn tile(&mut self, ui: &mut Ui, script: &Path, width: f32, session: &mut Session) -> bool {
        let height = (width * PICTURE[1] as f32 / PICTURE[0] as f32).round();
        let (rect, response) = ui.allocate_exact_size(vec2(width, height + 26.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, embedded::name(script)));
        if !ui.is_rect_visible(rect) {
            return response.clicked();
        }
        let (palette, picture) = (palette(ui), rect.with_max_y(rect.top() + height));
        let cover = self.covers.entry(script.to_owned()).or_insert_with(|| cover(ui, script, session));
        let is_changed = session.document.buffer(script).is_some_and(|buffer| buffer.is_changed());
        let request = || Request { path: script.to_owned(), text: None, size: PICTURE, transparent: false };
        let drawn = || Some(&session.thumbnails.get(ui.ctx(), &session.stage.gpu, request())?.texture).cloned();
        match cover.picture.clone().or_else(drawn) {
            Some(texture) => egui::Image::new(&texture).corner_radius(7).paint_at(ui, picture),
            None => _ = ui.painter().rect_filled(picture, 7, palette.well),
        }
        let is_open = script == session.document.path();
        let edge = if is_open || response.hovered() { (2.0, palette.accent) } else { (1.0, palette.edge) };
        ui.painter().rect_stroke(picture, 7, edge, StrokeKind::Inside);
        let lay_out = |text: &str, style| {
            egui::WidgetText::from(text).into_galley(ui, Some(egui::TextWrapMode::Truncate), width, style)
        };
        let ink = if is_open { palette.accent } else { palette.text };
        ui.painter().galley(picture.left_bottom() + vec2(2.0, 4.0), lay_out(&cover.title, TextStyle::Button), ink);
        if is_changed && embedded::contains(script) {
            let (badge, corner) = (lay_out("your version", TextStyle::Small), picture.min + vec2(10.0, 8.0));
            ui.painter().rect_filled(badge.rect.translate(corner.to_vec2()).expand2(vec2(5.0, 2.0)), 5, palette.accent);
            ui.painter().galley(corner, badge, palette.well);
        }
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }
}
