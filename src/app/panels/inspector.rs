//! Each emitter from the inside: how it runs, what it costs, and the particle that is picked.

use egui::{Color32, Mesh, Pos2, Rect, RichText, Sense, Ui, vec2};

use super::events;
use super::particle::Picked;
use super::sketch::Sketch;
use crate::app::look::card::{self, grouped};
use crate::app::look::plot;
use crate::app::look::theme::{DARK, palette, tint};
use crate::app::stage::{Stage, listed_name};
use crate::effect::{Effect, Emitter, Prop, Role, Way};
use crate::player::Sample;

const CURVE_POINTS: u32 = 65;
/// A larger pool has too many slots to draw.
const SHOWN_SLOTS: u64 = 4_096;
/// Real time between two measurements, since each draws an extra frame.
const TIMING_SECONDS: f64 = 1.0;

#[derive(Default)]
pub struct Inspector {
    chosen: String,
    picked: Option<Picked>,
    /// Milliseconds for each emitter, and the real time and the revision at which they were measured.
    timings: Option<(Vec<f64>, f64, u64)>,
}

impl Inspector {
    /// True if there is a particle at that place.
    pub fn pick(&mut self, place: Pos2, stage: &mut Stage) -> bool {
        self.picked = Picked::at(place, stage);
        self.picked.as_ref().inspect(|picked| self.chosen = picked.emitter.clone()).is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let effect = stage.effect();
        let all = effect.emitters.iter().enumerate();
        let listed: Vec<_> = all.filter_map(|(index, emitter)| Some((index, listed_name(emitter)?))).collect();
        let named = listed.iter().find(|(_, name)| *name == self.chosen);
        let first = listed.iter().find(|(index, _)| effect.emitters[*index].role == Role::Emitter);
        let chosen = named.or(first).or(listed.first()).map(|(index, _)| *index);
        card::body(ui, |ui| {
            match &mut self.picked {
                Some(picked) => {
                    self.picked = ui.scope(|ui| picked.show(ui, stage)).inner.then(|| self.picked.take()).flatten()
                }
                None => card::remark(ui, "Ctrl-click a particle to see why it is where it is."),
            }
            card::section(ui, "Emitters");
            let list = egui::ScrollArea::vertical().id_salt("emitters").max_height(150.0).auto_shrink([false, true]);
            list.show_rows(ui, ui.spacing().interact_size.y, listed.len(), |ui, rows| {
                for (index, name) in &listed[rows] {
                    self.row(ui, &effect.emitters[*index], name, chosen == Some(*index), stage);
                }
            });
            if let Some(index) = chosen {
                self.details(ui, &effect, index, stage);
            }
            events::show(ui, stage);
        });
    }

    fn row(&mut self, ui: &mut Ui, emitter: &Emitter, name: &String, is_chosen: bool, stage: &mut Stage) {
        let text = if stage.hides(emitter) { RichText::new(name).weak().strikethrough() } else { name.into() };
        let choose = |ui: &mut Ui| {
            if ui.selectable_label(is_chosen, text).clicked() {
                self.chosen = name.clone();
            }
        };
        card::ends(ui, choose, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut toggle = |word: &str, on: bool| {
                let button = egui::Button::new(RichText::new(word).small()).selected(on);
                ui.add(button).accessible_name(format!("{word} {name}")).clicked()
            };
            if toggle("Mute", stage.muted.contains(name)) && !stage.muted.remove(name) {
                stage.muted.insert(name.clone());
            }
            if toggle("Solo", stage.solo.as_ref() == Some(name)) && stage.solo.take().as_ref() != Some(name) {
                stage.solo = Some(name.clone());
            }
        });
    }

    fn details(&mut self, ui: &mut Ui, effect: &Effect, index: usize, stage: &mut Stage) {
        let emitter = &effect.emitters[index];
        card::section(ui, &emitter.name.name);
        if emitter.role == Role::Emitter {
            let (way, why) = effect.way(emitter);
            let way = match way {
                Way::Formula => "A formula on the GPU",
                Way::Simulated => "Simulated in steps on the GPU",
                Way::Scripted => "Scripted in steps on the CPU",
            };
            let text = format!("{way}, because {why}.");
            ui.label(crate::app::look::highlight::prose(ui, &text, egui::TextStyle::Button, palette(ui).text));
            living(ui, index, stage);
            if emitter.props.flag(Prop::EditorObject) && self.picked.is_none() {
                outline(ui, emitter, index, stage);
            }
        }
        if stage.replay.is_some() {
            return;
        }
        let (now, shot) = (ui.ctx().time(), stage.shot());
        if self.timings.is_none() {
            // The first measurement holds the driver's compiling, and would stand for as long as the clock does.
            stage.player.timings(&shot);
        }
        let is_stale = |(_, at, revision): &mut (_, f64, u64)| {
            now - *at >= TIMING_SECONDS && (stage.clock.playing || *revision != stage.revision)
        };
        self.timings.take_if(is_stale);
        let (timings, ..) = self.timings.get_or_insert_with(|| (stage.player.timings(&shot), now, stage.revision));
        card::fact(ui, "GPU time", timings.get(index).map(|ms| format!("{ms:.2} ms")).unwrap_or_default());

        ui.collapsing("Curves over life", |ui| {
            for (number, output) in emitter.outputs.iter().enumerate() {
                let samples = stage.player.profile(index, number, &shot, CURVE_POINTS);
                ui.push_id(number, |ui| curves(ui, &samples, if output.kind.is_ribbon() { "width" } else { "size" }));
            }
        });
        if emitter.role == Role::Emitter {
            ui.collapsing("Pool of slots", |ui| pool(ui, emitter, index, stage));
        }
        ui.collapsing("Generated WGSL", |ui| {
            for (title, text) in stage.player.program().wgsl(index) {
                ui.collapsing(title, |ui| wgsl(ui, &text));
            }
        });
    }
}

fn living(ui: &mut Ui, index: usize, stage: &Stage) {
    let Some(census) = stage.player.census().get(index) else { return };
    card::fact(ui, "living", format!("{} of {}", grouped(census.living.into()), grouped(census.capacity)));
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 4.0), Sense::hover());
    let share = (census.living as f32 / census.capacity.max(1) as f32).min(1.0);
    ui.painter().rect_filled(bar, 2, palette(ui).hover);
    ui.painter().rect_filled(bar.with_max_x(bar.lerp_inside([share, 0.0]).x), 2, palette(ui).accent);
    if census.dropped > 0 {
        card::fact(ui, RichText::new("dropped births").color(palette(ui).warning), grouped(census.dropped));
    }
}

fn outline(ui: &Ui, emitter: &Emitter, index: usize, stage: &mut Stage) {
    let (sketch, program) = (Sketch::new(ui, stage), stage.player.program().clone());
    let mut frame = |node| stage.player.timeline.node(node, stage.clock.seconds);
    if let Some(bounds) = program.bounds(index) {
        sketch.cuboid(bounds, frame(emitter.node), "bounds", DARK.weak, true);
    }
    if let Some(region) = program.birth_region(index) {
        let source = program.effect.node_in(&emitter.props, Prop::Source);
        sketch.cuboid(region, frame(source.unwrap_or(emitter.node)), "births", DARK.series[1], false);
    }
}

fn curves(ui: &mut Ui, samples: &[Sample], size_name: &str) {
    let palette = palette(ui);
    for (index, (name, color)) in [size_name, "opacity"].into_iter().zip(palette.series).enumerate() {
        let lane = |sample: &Sample| [sample.size, sample.color.w][index];
        card::remark(ui, format!("{name} against p"));
        plot::against_p(ui, name, 84.0, index as f32, |plot| {
            plot::curve(plot, name, samples.iter().map(|it| [it.p, lane(it)]), color)
        });
    }
    card::remark(ui, "colour against p");
    let (band, _) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
    let mut mesh = Mesh::default();
    for pair in samples.windows(2) {
        let part = Rect::from_min_max(band.lerp_inside([pair[0].p, 0.0]), band.lerp_inside([pair[1].p, 1.0]));
        mesh.add_colored_rect(part, tint(pair[0].color.with_w(1.0)));
    }
    ui.painter().add(mesh);
}

fn pool(ui: &mut Ui, emitter: &Emitter, index: usize, stage: &mut Stage) {
    let capacity = stage.player.census().get(index).map_or(0, |census| census.capacity);
    if !(1..=SHOWN_SLOTS).contains(&capacity) {
        return card::remark(
            ui,
            format!("{} slots; up to {} are drawn here.", grouped(capacity), grouped(SHOWN_SLOTS)),
        );
    }
    let shot = stage.shot();
    let mut colors = vec![palette(ui).control; capacity as usize];
    for sample in stage.player.particles(index, &shot) {
        colors[sample.slot as usize % capacity as usize] =
            Color32::lerp_to_gamma(&palette(ui).accent, palette(ui).hover, sample.p * 0.85);
    }
    let width = ui.available_width();
    let columns = (width / (width * 110.0 / capacity as f32).sqrt().min(26.0)).ceil() as usize;
    let side = width / columns as f32;
    let (grid, _) = ui.allocate_exact_size(vec2(width, side * colors.len().div_ceil(columns) as f32), Sense::hover());
    let mut mesh = Mesh::default();
    for (slot, color) in colors.into_iter().enumerate() {
        let corner = grid.min + vec2((slot % columns) as f32, (slot / columns) as f32) * side;
        mesh.add_colored_rect(Rect::from_min_size(corner, egui::Vec2::splat(side * 0.82)), color);
    }
    ui.painter().add(mesh);
    let reuse = emitter.pool().map(|(_, period)| format!(" Each slot is used again after {period:.2} s."));
    card::remark(ui, format!("Bright is young, and grey is free.{}", reuse.unwrap_or_default()));
}

fn wgsl(ui: &mut Ui, text: &str) {
    if ui.button("Copy").clicked() {
        ui.ctx().copy_text(text.into());
    }
    let lines: Vec<_> = text.lines().collect();
    card::well(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = egui::ScrollArea::both().min_scrolled_height(260.0).max_height(260.0).auto_shrink(false);
        scroll.show_rows(ui, ui.text_style_height(&egui::TextStyle::Monospace), lines.len(), |ui, rows| {
            ui.add(egui::Label::new(RichText::new(lines[rows].join("\n")).monospace()).extend());
        });
    });
}
