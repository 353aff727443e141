//! The ribbon lab: a ribbon's width against `p`, the ribbon laid flat, versions of its shape, points and keys to drag, and
//! ways to take it away.

mod flat;
mod handle;
mod keys;
mod points;
mod shape;
mod takeaway;
mod variations;

use egui::{TextEdit, Ui};
use egui_plot::Points;

use crate::app::latest::Latest;
use crate::app::look::theme::palette;
use crate::app::look::{card, highlight, icons, plot};
use crate::app::session::Session;
use crate::player::Sample;
use flat::{Flat, Look};
use shape::{SHELF, ShapeText, as_argument};

const POINTS: u32 = 193;

type WidthTest = fn(f32) -> bool;

struct Pin {
    /// The argument of `ribbon_shape`, as it was written.
    literal: String,
    samples: Vec<Sample>,
}

#[derive(Default)]
pub struct Lab {
    /// By the ribbon's name and the moment.
    profile: Latest<(String, (u64, f64)), Vec<Sample>>,
    chosen: String,
    pins: Vec<Pin>,
    flat: Flat,
    keys: keys::Keys,
    section: points::Section,
    variations: variations::Variations,
    /// A revision and the greatest width seen in it, so that the scale holds still under a shape that moves.
    widest: (u64, f32),
    /// A ribbon and its last profile, which stands while the emitter has no particle.
    last: (String, Vec<Sample>),
    /// What is in the field, while it differs from the script that plays, and the place that it goes to.
    typed: Option<(String, ShapeText)>,
}

fn field_id() -> egui::Id {
    egui::Id::unique("shape")
}

/// While it is, a half-written shape is kept out of the file.
pub fn is_writing_shape(context: &egui::Context) -> bool {
    context.memory(|memory| memory.has_focus(field_id()))
}

impl Lab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let effect = session.stage.effect();
        points::splines(ui, session);
        let mut ribbons = Vec::new();
        for (index, emitter) in effect.emitters.iter().enumerate() {
            for (number, _) in emitter.outputs.iter().enumerate().filter(|(_, output)| output.kind.is_ribbon()) {
                let suffix = if emitter.outputs.len() > 1 { format!(" {}", number + 1) } else { String::new() };
                ribbons.push((format!("{}{suffix}", emitter.name.name), index, number));
            }
        }
        let Some((name, index, number)) = ribbons.iter().find(|(name, ..)| *name == self.chosen).or(ribbons.first())
        else {
            return card::body(ui, |ui| {
                ui.weak("This script has no ribbon. This line makes one:");
                card::well(ui, |ui| ui.label(highlight::script(ui, "ribbon(\"a\").ribbon_shape(\"=1. - p\");", &[])));
                self.keys.show(ui, session);
            });
        };
        let output = &effect.emitters[*index].outputs[*number];
        let stage = &mut session.stage;
        let key = (name.clone(), stage.moment());
        let answer = self.profile.get(ui.ctx(), key, || stage.player.ask_profile(*index, *number, POINTS));
        let answer = answer.filter(|((answered, _), _)| answered == name);
        let revision = answer.map_or(0, |((_, (revision, _)), _)| *revision);
        let mut samples = answer.map(|(_, samples)| samples.clone()).unwrap_or_default();
        if samples.is_empty() && self.last.0 == *name {
            samples = std::mem::take(&mut self.last.1);
        }
        let is_same = self.last.0 == *name && self.widest.0 == revision;
        let all = samples.iter().chain(self.pins.iter().flat_map(|pin| &pin.samples));
        let widths = all.map(|sample| sample.size).filter(|width| width.is_finite());
        self.widest = (revision, widths.fold(if is_same { self.widest.1 } else { 1e-6 }, f32::max));
        self.last = (name.clone(), samples.clone());
        let shape = ShapeText::of(output);
        card::body(ui, |ui| {
            let choose = |ui: &mut Ui| {
                egui::ComboBox::from_id_salt("ribbon")
                    .width(180.0)
                    .selected_text(name)
                    .show_ui(ui, |ui| {
                        for (name, ..) in &ribbons {
                            if ui.selectable_value(&mut self.chosen, name.clone(), name).clicked() {
                                self.typed = None;
                            }
                        }
                    })
                    .response
                    .accessible_name("Ribbon");
            };
            card::ends(ui, choose, |ui| {
                if ui.button("Pin this version").clicked() {
                    self.pins.push(Pin { literal: shape.literal(), samples: samples.clone() });
                }
            });
            self.field(ui, &shape, session);
            self.plot(ui, &samples);
            let look = self.flat.look(ui, [*index, *number], output, session);
            self.compare(ui, &samples, look, &shape, session);
            self.keys.show(ui, session);
            self.section.show(ui, output, session);
            card::section(ui, "Shelf");
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
                for (name, literal) in SHELF {
                    if ui.button(egui::RichText::new(name).small()).on_hover_text(literal).clicked() {
                        self.put(literal, &shape, session);
                    }
                }
            });
            let varied = ui.collapsing("Variations", |ui| self.variations.show(ui, &shape.literal(), session));
            if let Some(literal) = varied.body_returned.flatten() {
                self.put(&literal, &shape, session);
            }
            takeaway::show(ui, *index, *number, session);
        });
    }

    fn put(&mut self, literal: &str, shape: &ShapeText, session: &mut Session) {
        self.typed = None;
        shape.write(literal, session);
    }

    fn field(&mut self, ui: &mut Ui, shape: &ShapeText, session: &mut Session) {
        let mut text = self.typed.as_ref().map_or_else(|| shape.literal(), |(text, _)| text.clone());
        let mut layouter =
            |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| highlight::wrapped(ui, text.as_str(), &[], width, 0.0);
        let field =
            TextEdit::multiline(&mut text).font(egui::TextStyle::Monospace).desired_rows(1).return_key(None).margin(8);
        let field =
            ui.add(field.id(field_id()).desired_width(f32::INFINITY).layouter(&mut layouter)).accessible_name("Shape");
        if field.changed() {
            let begun = self.typed.take().map(|(_, shape)| shape).filter(|shape| shape.place(session).is_some());
            let shape = begun.unwrap_or_else(|| shape.clone());
            shape.write(&as_argument(&text), session);
            session.document.count_tweak_as_typing();
            self.typed = Some((text, shape));
        } else if field.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            field.surrender_focus();
        } else if !field.has_focus() && !session.report.is_broken() {
            self.typed = None;
        }
    }

    fn plot(&self, ui: &mut Ui, samples: &[Sample]) {
        let palette = palette(ui);
        let widths = |samples: &[Sample]| samples.iter().map(|sample| [sample.p, sample.size]).collect::<Vec<_>>();
        // A sine that should end at 0 ends a rounding error below it.
        let errors: [(_, _, WidthTest); 2] = [
            ("negative", palette.warning, |width| width.is_finite() && width < -1e-5),
            ("not a finite number", palette.error, |width| !width.is_finite()),
        ];
        let places = |is_bad: WidthTest| samples.iter().filter(move |sample| is_bad(sample.size));
        plot::against_p(ui, "width", 120.0, self.widest.1, |plot| {
            for (pin, color) in self.pins.iter().zip(palette.series.into_iter().cycle()) {
                plot::curve(plot, &pin.literal, widths(&pin.samples).into_iter(), color);
            }
            plot::curve(plot, "width", widths(samples).into_iter(), palette.accent);
            for (name, color, is_bad) in errors {
                let marks: Vec<_> = places(is_bad).map(|sample| [sample.p.into(), 0.0]).collect();
                plot.points(Points::new(name, marks).color(color).radius(2.5));
            }
        });
        card::remark(
            ui,
            if samples.is_empty() {
                "The plot starts with the ribbon's first particle."
            } else {
                "Width in metres against p, from head (0) to tail (1)."
            },
        );
        for (name, color, is_bad) in errors {
            if let Some((first, last)) = places(is_bad).next().zip(places(is_bad).next_back()) {
                ui.colored_label(color, format!("The width is {name} between p = {:.2} and {:.2}.", first.p, last.p));
            }
        }
    }

    /// The ribbon and its pinned versions, laid flat at one scale.
    fn compare(&mut self, ui: &mut Ui, samples: &[Sample], look: Look, shape: &ShapeText, session: &mut Session) {
        let widest = self.widest.1;
        flat::show(ui, samples, widest, look);
        let (mut put_back, mut removed) = (None, None);
        for (number, (pin, color)) in self.pins.iter().zip(palette(ui).series.into_iter().cycle()).enumerate() {
            card::ends(
                ui,
                |ui| _ = ui.label(egui::RichText::new(&pin.literal).monospace().color(color)),
                |ui| {
                    if icons::button(ui, icons::CLOSE, "Unpin", false).clicked() {
                        removed = Some(number);
                    }
                    if ui.button("Put back").clicked() {
                        put_back = Some(pin.literal.clone());
                    }
                },
            );
            flat::show(ui, &pin.samples, widest, look);
        }
        if let Some(literal) = put_back {
            self.put(&literal, shape, session);
        }
        if let Some(number) = removed {
            self.pins.remove(number);
        }
    }
}
