//! A sheet of the shape with one or two of its numbers changed. A click takes one.

use std::ops::Range;

use egui::accesskit::Role;
use egui::{Align2, Sense, StrokeKind, TextStyle, Ui, WidgetInfo, vec2};

use crate::app::look::card;
use crate::app::look::theme::{DARK, palette};
use crate::app::session::Session;
use crate::app::thumbnails::Request;
use crate::edit;
use crate::effect::Effect;
use crate::script::syntax;

const ACROSS: [f64; 4] = [0.5, 0.75, 1.5, 2.0];
const DOWN: [f64; 3] = [0.5, 1.0, 2.0];

#[derive(Default)]
pub struct Variations {
    /// The places among the shape's numbers of those that are swept. The second counts from 1, and is 0 for none.
    swept: [usize; 2],
    shown: Vec<Request>,
}

/// A number times a factor. A zero goes to either side.
fn varied(literal: &str, number: &Range<usize>, factor: f64) -> String {
    let old = &literal[number.clone()];
    let value: f64 = old.parse().unwrap_or(0.0);
    edit::number(old, if value == 0.0 { factor - 1.0 } else { value * factor })
}

/// A script of the shape alone, with the params and the GLSL that it may read.
fn request(effect: &Effect, shape: &str) -> Request {
    let params =
        effect.params.iter().map(|param| format!("param({:?}, {});", param.name.name, edit::param("", param.value)));
    let glsl = effect.glsl.iter().map(|file| format!("glsl({:?});", file.path.to_string_lossy()));
    let opening: String = params.chain(glsl).collect();
    let text = format!(
        r##"{opening} camera().position([0, 0, 5]).look_at([0, 0, 0]).orthographic(4.4);
        ribbon("a").ribbon_path("=vec3(p * 8. - 4., 0, 0)").ribbon_width(2).color("#ffb454").ribbon_shape({shape});"##
    );
    Request { path: "variation.rhai".into(), text: Some(text), size: [160, 80], transparent: true }
}

impl Variations {
    /// Gives the shape that was clicked.
    pub fn show(&mut self, ui: &mut Ui, literal: &str, session: &mut Session) -> Option<String> {
        let numbers = syntax::numbers(literal);
        if numbers.is_empty() {
            card::remark(ui, "This shape has no number to vary.");
            return None;
        }
        let caption = |(at, number): (usize, &Range<usize>)| format!("{} (no. {})", &literal[number.clone()], at + 1);
        let names: Vec<String> =
            ["nothing".into()].into_iter().chain(numbers.iter().enumerate().map(caption)).collect();
        self.swept = [self.swept[0].min(numbers.len() - 1), self.swept[1].min(numbers.len())];
        for ((axis, swept), names) in ["Across", "Down"].into_iter().zip(&mut self.swept).zip([&names[1..], &names[..]])
        {
            let choose = |ui: &mut Ui| {
                _ = egui::ComboBox::from_id_salt(axis)
                    .show_index(ui, swept, names.len(), |at| &names[at])
                    .accessible_name(axis)
            };
            card::ends(ui, |ui| _ = ui.label(axis), choose);
        }
        let across = &numbers[self.swept[0]];
        let down = self.swept[1].checked_sub(1).map(|at| &numbers[at]).filter(|down| *down != across);

        let (effect, mut shown, mut clicked) = (session.stage.effect(), Vec::new(), None);
        for row in DOWN.into_iter().filter(|factor| down.is_some() || *factor == 1.0) {
            ui.columns(ACROSS.len(), |cells| {
                for (ui, column) in cells.iter_mut().zip(ACROSS) {
                    let changed = [(across, column)].into_iter().chain(down.zip(Some(row)));
                    let mut changes: Vec<_> =
                        changed.map(|(number, factor)| (number.clone(), varied(literal, number, factor))).collect();
                    let name = changes.iter().map(|(_, new)| new.as_str()).collect::<Vec<_>>().join(", ");
                    changes.sort_by_key(|(number, _)| std::cmp::Reverse(number.start));
                    let shape = changes
                        .into_iter()
                        .fold(literal.to_owned(), |text, (number, new)| edit::replace(&text, number, &new));
                    let request = request(&effect, &shape);
                    clicked = cell(ui, &name, request.clone(), session).then_some(shape).or(clicked.take());
                    shown.push(request);
                }
            });
        }
        let stale = std::mem::replace(&mut self.shown, shown);
        stale
            .iter()
            .filter(|request| !self.shown.contains(request))
            .for_each(|request| session.thumbnails.forget(request));
        clicked
    }
}

fn cell(ui: &mut Ui, name: &str, request: Request, session: &mut Session) -> bool {
    let width = ui.available_width();
    let (rect, response) = ui.allocate_exact_size(vec2(width, width / 2.0 + 16.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Take {name}")));
    let (picture, painter) = (rect.with_max_y(rect.top() + width / 2.0), ui.painter_at(rect));
    painter.rect(
        picture,
        5,
        DARK.well,
        (1.0, if response.hovered() { palette(ui).accent } else { palette(ui).edge }),
        StrokeKind::Inside,
    );
    if let Some(thumbnail) = session.thumbnails.get(ui.ctx(), &session.stage.gpu, request) {
        egui::Image::new(&thumbnail.texture).paint_at(ui, picture);
    }
    painter.text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        name,
        TextStyle::Small.resolve(ui.style()),
        palette(ui).weak,
    );
    response.clicked()
}
