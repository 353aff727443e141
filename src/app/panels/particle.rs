//! A picked particle: its values, its path, its arrows and its formula.

use std::sync::Arc;

use egui::{Pos2, RichText, Ui};
use glam::Vec3;

use super::sketch::Sketch;
use crate::app::latest::Latest;
use crate::app::look::card;
use crate::app::look::theme::{DARK, palette, tint};
use crate::compile::Program;
use crate::effect::{Direction, Effect, Emitter, Integrator, Prop, Role, SimulationTarget, Word};
use crate::gpu::ticket::Ticket;
use crate::player::Sample;
use crate::shader::rows::Launch;
use crate::stage::Stage;
use crate::stage::Trace;

/// How far from a particle's middle, in points, a click still picks it.
const REACH: f32 = 24.0;
/// The longest part of a life that the path shows, before and after the moment at which it was traced.
const PATH_SECONDS: f64 = 8.0;
/// The arrow of a velocity is the way covered in this time, and that of a force is this many metres a newton.
const ARROW_SCALES: [f32; 2] = [0.25, 0.12];
/// Terms of a formula emitter that act after x₀ + v₀t + ½at².
const LATER_TERMS: [Prop; 8] = [
    Prop::AngularVelocity,
    Prop::AngularAcceleration,
    Prop::OrbitalVelocity,
    Prop::OrbitalAcceleration,
    Prop::Source,
    Prop::DestinationWeight,
    Prop::Offset,
    Prop::Wrap,
];

pub struct Picked {
    /// By name, so that it outlasts a reload.
    pub emitter: String,
    id: u32,
    /// The times between which its path is drawn.
    during: [f64; 2],
    path: Vec<(f64, Vec3)>,
    traced_revision: Option<u64>,
    /// Nothing if it is not alive at that moment.
    state: Latest<(u64, f64), Option<ParticleState>>,
}

#[derive(Clone)]
struct ParticleState {
    sample: Sample,
    launch: Launch,
    forces: Vec<Vec3>,
}

fn vector(value: Vec3) -> String {
    let [x, y, z] = value.to_array().map(|component| (component * 100.0).round() / 100.0 + 0.0);
    format!("({x:.2}, {y:.2}, {z:.2})")
}

impl Picked {
    /// The particle at a place in the window, or with none the one that is nearest to the picture's middle.
    pub fn at(place: Option<Pos2>, stage: &mut Stage) -> Ticket<Option<Self>> {
        let (place, reach) = place.map_or((stage.corner + stage.size.0 / 2.0, f32::INFINITY), |place| (place, REACH));
        let (effect, shot, project, camera) = (stage.effect(), stage.shot(), stage.projector(), stage.camera());
        let height = stage.size.0.y;
        let miss = Arc::new(move |sample: &Sample| {
            let radius = sample.size / 2.0 * height / camera.height_at(camera.position.distance(sample.position));
            Some(project(sample.position)?.distance(place)).filter(|miss| *miss <= radius.max(reach))
        });
        let mut nearest_of_each = Vec::new();
        for (index, emitter) in effect.emitters.iter().enumerate() {
            if emitter.role == Role::Emitter && emitter.props.flag(Prop::EditorObject) && !shot.hidden.contains(&index)
            {
                let miss = miss.clone();
                nearest_of_each.push(stage.player.ask_particles(index).map(move |particles| {
                    let near = particles.into_iter().filter_map(|sample| Some((miss(&sample)?, index, sample)));
                    near.min_by(|a, b| a.0.total_cmp(&b.0))
                }));
            }
        }
        Ticket::all(nearest_of_each).map(move |nearest| {
            let (_, index, sample) = nearest.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Self::new(&effect.emitters[index], &sample, shot.seconds))
        })
    }

    fn new(emitter: &Emitter, sample: &Sample, seconds: f64) -> Self {
        let (mut lived, mut left) = (f64::from(sample.age), f64::from(sample.life - sample.age));
        if emitter.props.word::<Direction>(Prop::Direction) == Direction::Backward {
            (lived, left) = (left, lived);
        }
        Self {
            emitter: emitter.name.name.clone(),
            id: sample.id,
            during: [(seconds - lived.min(PATH_SECONDS) + 1e-4).max(0.0), seconds + left.min(PATH_SECONDS) - 1e-4],
            path: Vec::new(),
            traced_revision: None,
            state: Latest::default(),
        }
    }

    /// Has the stage work the path out. The old one stays until the new one is whole.
    fn trace(&mut self, index: usize, stage: &mut Stage) {
        let is_first = self.traced_revision.is_none();
        if let Some(trace) = stage.trace.take_if(|trace| !is_first && trace.is_whole()) {
            self.path = trace.path;
        }
        if (is_first || stage.trace.is_none()) && self.traced_revision.replace(stage.revision) != Some(stage.revision) {
            stage.trace = stage.twin().ok().map(|player| Trace::new(player, index, self.id, self.during, stage.size.1));
        }
    }

    /// The particle as of a frame or two ago. The outer `None` means that no answer has come yet.
    fn state(&mut self, ui: &Ui, index: usize, stage: &mut Stage) -> Option<Option<ParticleState>> {
        let (id, moment) = (self.id, stage.moment());
        let ask = || {
            let particle = stage.player.ask_particle(index, id);
            let forces = stage.player.ask_forces(index, id);
            Ticket::new(async {
                let forces = forces.await?;
                Some(particle.await?.map(|(sample, launch)| ParticleState { sample, launch, forces }))
            })
        };
        self.state.get(ui.ctx(), moment, ask).map(|(_, state)| state.clone())
    }

    /// False once it is let go of.
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) -> bool {
        let effect = stage.effect();
        let is_it = |emitter: &Emitter| emitter.role == Role::Emitter && emitter.name.name == self.emitter;
        let Some(index) = effect.emitters.iter().position(is_it) else { return false };
        let mut stays = true;
        let name = RichText::new(format!("Particle {} of {}", self.id, self.emitter)).color(palette(ui).accent);
        card::ends(ui, |ui| _ = ui.label(name), |ui| stays = !ui.button("Let go").clicked());

        self.trace(index, stage);
        let Some(state) = self.state(ui, index, stage) else { return stays };
        let (shot, sketch) = (stage.shot(), Sketch::new(ui, stage));
        // The first path is shown as it grows.
        let growing = stage.trace.as_ref().filter(|_| self.path.is_empty());
        let path = growing.map_or(&self.path, |trace| &trace.path);
        let (past, future) = path.split_at(path.partition_point(|(seconds, _)| *seconds <= shot.seconds));
        let here =
            state.as_ref().map(|state| state.sample.position).filter(|_| growing.is_none() || !future.is_empty());
        sketch.path(past.iter().map(|point| point.1).chain(here), DARK.accent, false);
        sketch.path(future.iter().rev().map(|point| point.1).chain(here), DARK.accent, true);
        match state {
            Some(state) => self.explain(ui, &effect, index, &state, stage),
            None => {
                let traced = self.path.first().zip(self.path.last()).map(|(first, last)| [first.0, last.0]);
                let [born, ends] = traced.unwrap_or(self.during);
                ui.weak(format!("It is not alive now.\nIts path runs from {born:.2} s to {ends:.2} s."));
                if ui.button("Go there").clicked() {
                    stage.clock.seek(born);
                    stage.clock.playing = false;
                }
            }
        }
        stays
    }

    fn explain(&self, ui: &mut Ui, effect: &Effect, index: usize, state: &ParticleState, stage: &mut Stage) {
        let ParticleState { sample, launch, forces } = state;
        let (emitter, palette) = (&effect.emitters[index], palette(ui));
        let (shot, sketch) = (stage.shot(), Sketch::new(ui, stage));
        sketch.ring(sample.position, 9.0, DARK.text);
        ui.spacing_mut().item_spacing.y = 3.0;
        let life = if sample.life.is_finite() { format!("{:.2} s", sample.life) } else { "forever".into() };
        card::fact(ui, "age", format!("{:.2} s of {life}, p = {:.2}", sample.age, sample.p));
        card::fact(ui, "size", format!("{:.3} m", sample.size));
        card::fact(
            ui,
            "colour",
            format!("{}, opacity {:.2}", &tint(sample.color.with_w(1.0)).to_hex()[..7], sample.color.w),
        );
        card::fact(ui, "position", format!("{} m", vector(sample.position)));

        let frame = stage.player.timeline.node(emitter.node, shot.seconds);
        let mut arrows = vec![("velocity", sample.velocity, "m/s")];
        let acceleration = frame.transform_vector3(launch.acceleration);
        if acceleration != Vec3::ZERO {
            arrows.push(("acceleration", acceleration, "m/s²"));
        }
        arrows.extend(emitter.forces.iter().zip(forces).map(|(force, along)| (force.name(), *along, "N")));
        for (number, (name, along, unit)) in arrows.into_iter().enumerate() {
            let ink = number % palette.series.len();
            card::fact(ui, RichText::new(name).color(palette.series[ink]), format!("{} {unit}", vector(along)));
            sketch.arrow(sample.position, along * ARROW_SCALES[number.min(1)], name, DARK.series[ink]);
        }
        ui.add_space(3.0);
        match effect.simulation_target(emitter).0 {
            SimulationTarget::Formula => {
                formula(ui, emitter, sample, [launch.position, launch.velocity, launch.acceleration])
            }
            SimulationTarget::Scripted => card::remark(ui, "The update closure moves it, step by step."),
            SimulationTarget::Simulated => steps(ui, stage.player.program(), index),
        }
    }
}

fn formula(ui: &mut Ui, emitter: &Emitter, sample: &Sample, [x, v, a]: [Vec3; 3]) {
    let mut t = sample.age;
    let mut later: Vec<_> =
        LATER_TERMS.into_iter().filter(|prop| emitter.props.has(*prop)).map(|prop| prop.row().name).collect();
    match emitter.props.extent(Prop::Drag) {
        Some([low, high]) if low == high => t -= low.x.clamp(0.0, 1.0) * t * t / (2.0 * sample.life),
        _ => later.insert(0, "drag"),
    }
    let sum = x + v * t + a * t * t / 2.0;
    let [x, v, a, sum] = [x, v, a, sum].map(vector);
    let text = format!("x = x0 + v0·t + ½·a·t²\n  = {x}\n  + {v} × {t:.2}\n  + ½ {a} × {t:.2}²\n  = {sum}");
    card::well(ui, |ui| ui.monospace(text));
    if t != sample.age {
        card::remark(ui, "With drag, t = age − drag × age² / (2 × life).");
    }
    if !later.is_empty() {
        card::remark(ui, format!("Also at work: {}.", later.join(", ")));
    }
}

fn steps(ui: &mut Ui, program: &Program, index: usize) {
    // Emitters that events join share one rate.
    let Some((group, _)) = program.group_of(index) else { return };
    let rate = program.groups[group].step_rate;
    let integrator: Integrator = program.effect.emitters[index].props.word(Prop::Integrator);
    let rule = match integrator {
        Integrator::Auto => "v += a·dt\nx += v·dt\nstrong drags and springs\nare solved exactly",
        Integrator::Euler => "v += a·dt\nx += v·dt",
        Integrator::ExplicitEuler => "x += v·dt\nv += a·dt",
        Integrator::Midpoint => "x and v move by their rates\nat the middle of the step",
        Integrator::Rk4 => "x and v move by a weighted\nmean of four rates",
        Integrator::None => "x and v stay as they are",
    };
    card::well(ui, |ui| {
        ui.monospace(format!("{}, with dt = 1/{rate} s\na = forces / mass\n{rule}", integrator.word()))
    });
}
