//! A picked particle: its values, its path, its arrows and its formula.

use std::time::{Duration, Instant};

use egui::{Pos2, RichText, Ui};
use glam::Vec3;

use super::sketch::Sketch;
use crate::app::look::card;
use crate::app::look::theme::{DARK, palette, tint};
use crate::app::stage::Stage;
use crate::effect::{Direction, Effect, Emitter, Integrator, Prop, Role, Way, Word};
use crate::player::{Player, Sample, Shot};

/// How far from a particle's middle, in points, a click still picks it.
const REACH: f32 = 24.0;
const PATH_POINTS: u32 = 96;
/// The longest part of a life that the path shows, before and after the moment at which it was traced.
const PATH_SECONDS: f64 = 8.0;
/// Time for tracing in each frame.
const TRACE_SLICE: Duration = Duration::from_millis(25);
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
    trace: Option<Trace>,
}

/// A second player that runs through the particle's life, so that the first stays where it is.
struct Trace {
    player: Player,
    emitter: usize,
    step: u32,
    path: Vec<(f64, Vec3)>,
}

impl Trace {
    /// Replays the simulations up to the start of the path. False if the deadline came first.
    fn catch_up(&mut self, seconds: f64, deadline: Instant) -> bool {
        let hidden = (0..self.player.program().effect.emitters.len()).collect();
        let shot = Shot { hidden, deadline: Some(deadline), ..Shot::new(seconds, [1, 1]) };
        self.player.draw(&shot, &self.player.target(shot.size)).is_none()
    }
}

fn vector(value: Vec3) -> String {
    let [x, y, z] = value.to_array().map(|lane| (lane * 100.0).round() / 100.0 + 0.0);
    format!("({x:.2}, {y:.2}, {z:.2})")
}

impl Picked {
    /// The particle nearest to a place in the window.
    pub fn at(place: Pos2, stage: &mut Stage) -> Option<Self> {
        let (effect, shot, project, camera) = (stage.effect(), stage.shot(), stage.projector(), stage.camera());
        let height = stage.size.0.y;
        let miss = |sample: &Sample| {
            let radius = sample.size / 2.0 * height / camera.height_at(camera.position.distance(sample.position));
            Some(project(sample.position)?.distance(place)).filter(|miss| *miss <= radius.max(REACH))
        };
        let pickable = effect.emitters.iter().enumerate().filter(|(index, emitter)| {
            emitter.role == Role::Emitter && emitter.props.flag(Prop::EditorObject) && !shot.hidden.contains(index)
        });
        let all = pickable
            .flat_map(|(index, emitter)| stage.player.particles(index, &shot).into_iter().map(move |it| (emitter, it)));
        let near = all.filter_map(|(emitter, sample)| Some((miss(&sample)?, emitter, sample)));
        let (_, emitter, sample) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;

        let (mut lived, mut left) = (f64::from(sample.age), f64::from(sample.life - sample.age));
        if emitter.props.word::<Direction>(Prop::Direction) == Direction::Backward {
            (lived, left) = (left, lived);
        }
        let during =
            [(shot.seconds - lived.min(PATH_SECONDS) + 1e-4).max(0.0), shot.seconds + left.min(PATH_SECONDS) - 1e-4];
        let emitter = emitter.name.name.clone();
        Some(Self { emitter, id: sample.id, during, path: Vec::new(), traced_revision: None, trace: None })
    }

    /// Works on the path. The old one stays until the new one is whole.
    fn trace(&mut self, ui: &Ui, index: usize, stage: &mut Stage) {
        if self.trace.is_none() && self.traced_revision.replace(stage.revision) != Some(stage.revision) {
            self.trace = stage.twin().ok().map(|player| Trace { player, emitter: index, step: 0, path: Vec::new() });
        }
        let Some(trace) = &mut self.trace else { return };
        let deadline = Instant::now() + TRACE_SLICE;
        while trace.step <= PATH_POINTS && Instant::now() < deadline {
            let seconds = egui::lerp(self.during[0]..=self.during[1], f64::from(trace.step) / f64::from(PATH_POINTS));
            let shot = Shot::new(seconds, stage.size.1);
            if trace.step == 0 && !trace.catch_up(seconds, deadline) {
                break;
            }
            let sample = trace.player.particle(trace.emitter, self.id, &shot);
            trace.path.extend(sample.map(|sample| (seconds, sample.position)));
            trace.step += 1;
        }
        if let Some(trace) = self.trace.take_if(|trace| trace.step > PATH_POINTS) {
            self.path = trace.path;
        }
        ui.ctx().request_repaint();
    }

    /// False once it is let go of.
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) -> bool {
        let effect = stage.effect();
        let is_it = |emitter: &Emitter| emitter.role == Role::Emitter && emitter.name.name == self.emitter;
        let Some(index) = effect.emitters.iter().position(is_it) else { return false };
        let mut stays = true;
        let name = RichText::new(format!("Particle {} of {}", self.id, self.emitter)).color(palette(ui).accent);
        card::ends(ui, |ui| _ = ui.label(name), |ui| stays = !ui.button("Let go").clicked());

        self.trace(ui, index, stage);
        let (shot, sketch) = (stage.shot(), Sketch::new(ui, stage));
        let sample = stage.replay.is_none().then(|| stage.player.particle(index, self.id, &shot)).flatten();
        // The first path is shown as it grows.
        let growing = self.trace.as_ref().filter(|_| self.path.is_empty());
        let path = growing.map_or(&self.path, |trace| &trace.path);
        let (past, future) = path.split_at(path.partition_point(|(seconds, _)| *seconds <= shot.seconds));
        let here = sample.as_ref().map(|sample| sample.position).filter(|_| growing.is_none() || !future.is_empty());
        sketch.path(past.iter().map(|point| point.1).chain(here), DARK.accent, false);
        sketch.path(future.iter().rev().map(|point| point.1).chain(here), DARK.accent, true);
        match sample {
            Some(sample) => self.explain(ui, &effect, index, &sample, stage),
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

    fn explain(&self, ui: &mut Ui, effect: &Effect, index: usize, sample: &Sample, stage: &mut Stage) {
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

        let way = effect.way(emitter).0;
        let launch = stage.player.launch(index, self.id, &shot);
        let frame = stage.player.timeline.node(emitter.node, shot.seconds);
        let mut arrows = vec![("velocity", sample.velocity, "m/s")];
        arrows.extend(
            launch
                .map(|[.., a]| ("acceleration", frame.transform_vector3(a), "m/s²"))
                .filter(|(_, a, _)| *a != Vec3::ZERO),
        );
        if !emitter.forces.is_empty() {
            let forces = emitter.forces.iter().zip(stage.player.forces(index, self.id, &shot));
            arrows.extend(forces.map(|(force, along)| (force.name(), along, "N")));
        }
        for (number, (name, along, unit)) in arrows.into_iter().enumerate() {
            let ink = number % palette.series.len();
            card::fact(ui, RichText::new(name).color(palette.series[ink]), format!("{} {unit}", vector(along)));
            sketch.arrow(sample.position, along * ARROW_SCALES[number.min(1)], name, DARK.series[ink]);
        }
        ui.add_space(3.0);
        match (way, launch) {
            (Way::Formula, Some(launch)) => formula(ui, emitter, sample, launch),
            (Way::Scripted, _) => card::remark(ui, "The update closure moves it, step by step."),
            _ => steps(ui, effect, emitter),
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

fn steps(ui: &mut Ui, effect: &Effect, emitter: &Emitter) {
    let own = emitter.props.has(Prop::StepRate).then(|| emitter.props.number(Prop::StepRate));
    let rate = own.unwrap_or(effect.scene.number(Prop::SceneStepRate));
    let integrator: Integrator = emitter.props.word(Prop::Integrator);
    let rule = match integrator {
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
