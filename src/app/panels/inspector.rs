//! Each emitter from the inside: how it runs, what it costs, and the particle that is picked.

use std::collections::HashMap;

use egui::{Color32, Mesh, Pos2, Rect, RichText, Sense, Ui, vec2};

use super::events;
use super::particle::Picked;
use super::sketch::Sketch;
use crate::app::latest::Latest;
use crate::app::look::card::{self, grouped};
use crate::app::look::plot;
use crate::app::look::theme::{DARK, palette, tint};
use crate::app::session::file_name;
use crate::diagnostic::Span;
use crate::effect::{Effect, Emitter, Prop, Role, SimulationTarget};
use crate::gpu::ticket::{Arrival, Ticket};
use crate::player::Sample;
use crate::stage::{Stage, listed_name};

/// An emitter, the revision of the scene, and a time.
type EmitterMoment = (usize, (u64, f64));

const CURVE_POINTS: u32 = 65;
/// A larger pool has too many slots to draw.
const SHOWN_SLOTS: u64 = 4_096;
/// Real time between two measurements, since each draws an extra frame.
const TIMING_SECONDS: f64 = 1.0;

#[derive(Default)]
pub struct Inspector {
    /// A place in the script that the user wants to see.
    pub revealed: Option<Span>,
    chosen: String,
    picked: Option<Picked>,
    /// A click whose particles are on their way back.
    picking: Option<Ticket<Option<Picked>>>,
    /// Milliseconds for each emitter, by the number of the measurement.
    timings: Latest<u64, Vec<f64>>,
    /// That number, and the real time and the revision at which it was last raised.
    timed: (u64, f64, u64),
    /// These are of an emitter at a moment: each output's curves, and its particles.
    curves: Latest<EmitterMoment, Vec<Vec<Sample>>>,
    particles: Latest<EmitterMoment, Vec<Sample>>,
    /// The texts that were shown in the last frame, by their shaders.
    wgsl: HashMap<u64, String>,
}

impl Inspector {
    /// Starts to look for the particle at a place.
    pub fn pick(&mut self, place: Option<Pos2>, stage: &mut Stage) {
        self.picking = Some(Picked::at(place, stage));
    }

    /// True once, when a pick has found a particle.
    pub fn has_picked(&mut self, context: &egui::Context) -> bool {
        match Ticket::collect(&mut self.picking) {
            Arrival::Waiting => context.request_repaint(),
            Arrival::Dropped => {}
            Arrival::Ready(picked) => {
                self.picked = picked;
                return self.picked.as_ref().inspect(|picked| self.chosen = picked.emitter.clone()).is_some();
            }
        }
        false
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
                None => card::remark(ui, "Ctrl-click a particle, or press N, to see why it is where it is."),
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
        let (line, file) = (emitter.name.span.line_column().0, file_name(&emitter.name.span.source.path));
        if ui.link(format!("{file}, line {line}")).on_hover_text("Show in the code").clicked() {
            self.revealed = Some(emitter.name.span.clone());
        }
        if emitter.role == Role::Emitter {
            let (way, why) = effect.simulation_target(emitter);
            let way = match way {
                SimulationTarget::Formula => "A formula on the GPU",
                SimulationTarget::Simulated => "Simulated in steps on the GPU",
                SimulationTarget::Scripted => "Scripted in steps on the CPU",
            };
            let text = format!("{way}, because {why}.");
            ui.label(crate::app::look::highlight::prose(ui, &text, egui::TextStyle::Button, palette(ui).text));
            living(ui, index, stage);
            if emitter.props.flag(Prop::EditorObject) && self.picked.is_none() {
                outline(ui, emitter, index, stage);
            }
        }
        if stage.pacing.replay().is_some() {
            return;
        }
        self.gpu_time(ui, index, stage);

        let key = (index, stage.moment());
        ui.collapsing("Curves over life", |ui| {
            let ask = || {
                Ticket::all(
                    (0..emitter.outputs.len())
                        .map(|number| stage.player.ask_profile(index, number, CURVE_POINTS))
                        .collect(),
                )
            };
            let Some((_, profiles)) = self.curves.get(ui.ctx(), key, ask).filter(|((of, _), _)| *of == index) else {
                return;
            };
            for (number, (output, samples)) in emitter.outputs.iter().zip(profiles).enumerate() {
                ui.push_id(number, |ui| curves(ui, samples, if output.kind.is_ribbon() { "width" } else { "size" }));
            }
        });
        if emitter.role == Role::Emitter {
            ui.collapsing("Pool of slots", |ui| self.pool(ui, emitter, index, stage));
        }
        let mut shown = std::mem::take(&mut self.wgsl);
        ui.collapsing("Generated WGSL", |ui| {
            for (title, pass) in stage.player.program().main_passes(index) {
                ui.collapsing(title, |ui| {
                    let text = shown.remove(&pass.shader.id).unwrap_or_else(|| pass.shader.wgsl());
                    wgsl(ui, self.wgsl.entry(pass.shader.id).or_insert(text));
                });
            }
        });
    }

    fn gpu_time(&mut self, ui: &mut Ui, index: usize, stage: &mut Stage) {
        let now = ui.ctx().time();
        let (number, at, revision) = &mut self.timed;
        if now - *at >= TIMING_SECONDS && (stage.clock.playing || *revision != stage.revision) {
            (*number, *at, *revision) = (*number + 1, now, stage.revision);
        }
        let time = match self.timings.get(ui.ctx(), *number, || stage.player.ask_timings()) {
            Some((_, timings)) if timings.is_empty() => "this device has no timer".into(),
            Some((_, timings)) => timings.get(index).map(|ms| format!("{ms:.2} ms")).unwrap_or_default(),
            None => String::new(),
        };
        card::fact(ui, "GPU time", time);
    }

    fn pool(&mut self, ui: &mut Ui, emitter: &Emitter, index: usize, stage: &mut Stage) {
        let capacity = stage.player.statistics().get(index).map_or(0, |statistics| statistics.capacity);
        if !(1..=SHOWN_SLOTS).contains(&capacity) {
            return card::remark(
                ui,
                format!("{} slots; up to {} are drawn here.", grouped(capacity), grouped(SHOWN_SLOTS)),
            );
        }
        let answer = self.particles.get(ui.ctx(), (index, stage.moment()), || stage.player.ask_particles(index));
        let particles = answer.filter(|((of, _), _)| *of == index).map_or(&[][..], |(_, particles)| particles);
        slots(ui, emitter, capacity, particles);
    }
}

fn living(ui: &mut Ui, index: usize, stage: &Stage) {
    let Some(statistics) = stage.player.statistics().get(index) else { return };
    card::fact(ui, "living", format!("{} of {}", grouped(statistics.living.into()), grouped(statistics.capacity)));
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 4.0), Sense::hover());
    let fraction = (statistics.living as f32 / statistics.capacity.max(1) as f32).min(1.0);
    ui.painter().rect_filled(bar, 2, palette(ui).hover);
    ui.painter().rect_filled(bar.with_max_x(bar.lerp_inside([fraction, 0.0]).x), 2, palette(ui).accent);
    if statistics.dropped > 0 {
        card::fact(ui, RichText::new("dropped births").color(palette(ui).warning), grouped(statistics.dropped));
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
        let component = |sample: &Sample| [sample.size, sample.color.w][index];
        card::remark(ui, format!("{name} against p"));
        plot::against_p(ui, name, 84.0, index as f32, |plot| {
            plot::curve(plot, name, samples.iter().map(|it| [it.p, component(it)]), color)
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

fn slots(ui: &mut Ui, emitter: &Emitter, capacity: u64, particles: &[Sample]) {
    let mut colors = vec![palette(ui).control; capacity as usize];
    for sample in particles {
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
