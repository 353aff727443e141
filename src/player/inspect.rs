//! Asks a player about its particles: for `dump`, the inspector, the ribbon lab and export.

use glam::Vec3;

use super::{Player, RibbonMesh, Sample, Shot, cast, context, family_of};
use crate::diagnostic::Diagnostic;
use crate::effect::OutputKind;
use crate::gpu::draw::Cast;
use crate::gpu::job::Context;
use crate::gpu::probe::{self, Probe};

impl Player {
    /// Brings an emitter to the shot's time and asks about it. A fault is noted among the problems.
    fn ask<T: Default>(
        &mut self,
        emitter: usize,
        shot: &Shot,
        question: impl for<'a> FnOnce(&mut Context<'a>, &Cast<'a>) -> Result<T, Diagnostic>,
    ) -> T {
        self.reach(shot);
        let program = &self.program;
        let mut cx = context!(self, program);
        let answer = cast(&mut cx, &self.runs, emitter, shot.seconds).map(|cast| question(&mut cx, &cast));
        answer.transpose().map_err(|fault| cx.note(emitter, fault)).ok().flatten().unwrap_or_default()
    }

    /// The living particles in id order, as the first output shows them.
    pub fn particles(&mut self, emitter: usize, shot: &Shot) -> Vec<Sample> {
        let mut samples = self.ask(emitter, shot, |cx, cast| probe::samples(cx, cast, 0, shot, Probe::Particles));
        samples.sort_by_key(|sample| sample.id);
        samples
    }

    /// The points of every output's trails in id order, each trail from its head.
    pub fn trail_points(&mut self, emitter: usize, shot: &Shot) -> Vec<Sample> {
        let effect = self.program.effect.clone();
        let owner = &effect.emitters[emitter];
        let trailed = owner
            .outputs
            .iter()
            .enumerate()
            .filter(|(_, it)| it.kind == OutputKind::Strip || owner.trail(it).is_some());
        let of_output =
            |(output, _)| self.ask(emitter, shot, |cx, cast| probe::samples(cx, cast, output, shot, Probe::Trails));
        let mut samples: Vec<Sample> = trailed.flat_map(of_output).collect();
        samples.sort_by_key(|sample| sample.id);
        samples
    }

    pub fn particle(&mut self, emitter: usize, id: u32, shot: &Shot) -> Option<Sample> {
        self.ask(emitter, shot, |cx, cast| probe::one(cx, cast, shot, id)).map(|(sample, _)| sample)
    }

    /// A particle's position, velocity and acceleration at birth, in its emitter's frame.
    pub fn launch(&mut self, emitter: usize, id: u32, shot: &Shot) -> Option<[Vec3; 3]> {
        self.ask(emitter, shot, |cx, cast| probe::one(cx, cast, shot, id)).map(|(_, launch)| launch)
    }

    /// One for each of the emitter's forces.
    pub fn forces(&mut self, emitter: usize, id: u32, shot: &Shot) -> Vec<Vec3> {
        self.reach(shot);
        let program = &self.program;
        let Some((number, place)) = family_of(program, emitter) else { return Vec::new() };
        self.runs[number].forces(&mut context!(self, program), &program.families[number], place, id)
    }

    /// Size and colour at even values of `p`, for the emitter's oldest particle. A size is not clamped, and may be NaN.
    pub fn profile(&mut self, emitter: usize, output: usize, shot: &Shot, points: u32) -> Vec<Sample> {
        self.ask(emitter, shot, |cx, cast| probe::samples(cx, cast, output, shot, Probe::Profile(points)))
    }

    /// The ribbons of an output, as the shot's camera sees them.
    pub fn ribbons(&mut self, emitter: usize, output: usize, shot: &Shot) -> Vec<RibbonMesh> {
        if !self.program.effect.emitters[emitter].outputs[output].kind.is_ribbon() {
            return Vec::new();
        }
        self.ask(emitter, shot, |cx, cast| probe::ribbons(cx, cast, output, shot))
    }

    /// The milliseconds that the GPU spends on each emitter, in one step and one frame. It draws an extra frame.
    pub fn timings(&mut self, shot: &Shot) -> Vec<f64> {
        self.reach(shot);
        self.commands.submit();
        self.gpu().wait();
        self.commands.timings = Some(vec![0.0; self.program.emitters.len()]);
        let program = &self.program;
        let mut cx = context!(self, program);
        for (family, run) in program.families.iter().zip(&self.runs) {
            run.rehearse(&mut cx, family);
        }
        self.draw(shot, &self.target(shot.size));
        self.commands.timings.take().unwrap_or_default()
    }
}
