//! Runs the code that draws particles, and reads its results back: for `dump`, picking and plots.

use glam::{Vec3, Vec4};

use super::buffers::{ROW, StorageBuffer};
use super::commands::Threads;
use super::context::FrameContext;
use super::emitter_frame::{BoundView, EmitterFrame};
use super::ticket::Ticket;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::passes::probe::{ProbeBindings, ProbeParams};
use crate::shader::abi::*;
use crate::shader::layout::{ROW_WORDS, Shared};
use crate::shader::rows::{Launch, ProbeSample};

const SAMPLES_AT_ONCE: u32 = 1 << 16;

/// A particle or a trail point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The low 32 bits of [`Self::birth_number`].
    pub id: u32,
    /// Births count from 0. A particle that is born of another has a hash in its place.
    pub birth_number: u64,
    /// Its place in the pool.
    pub slot: u32,
    /// In seconds.
    pub age: f32,
    /// In seconds; infinite if it has no end.
    pub life: f32,
    /// The fraction of its life, or of the way along its trail.
    pub p: f32,
    /// In the world.
    pub position: Vec3,
    /// In the world.
    pub velocity: Vec3,
    /// Its side, or a ribbon's width, in metres.
    pub size: f32,
    /// In sRGB, then opacity.
    pub color: Vec4,
}

impl Sample {
    /// `newest` is the birth number of the emitter's latest birth, if its ids are birth numbers.
    fn from_gpu(sample: ProbeSample, newest: Option<u64>) -> Option<Self> {
        let ProbeSample { position, id, velocity, age, color, size, life, p, slot_from_one } = sample;
        let older_by = |newest: u64| u64::from((newest as u32).wrapping_sub(id));
        let birth_number = newest.and_then(|newest| newest.checked_sub(older_by(newest))).unwrap_or(id.into());
        let life = if life >= ENDLESS { f32::INFINITY } else { life };
        Some(Self {
            id,
            birth_number,
            slot: slot_from_one.checked_sub(1)?,
            age,
            life,
            p,
            position,
            velocity,
            size,
            color,
        })
    }
}

#[derive(Clone, Copy)]
pub enum Probe {
    Particles,
    Trails,
    /// Size and colour at this many even values of `p`.
    Profile(u32),
}

/// A later birth than any that shows, if the emitter's ids are birth numbers.
fn newest_birth(cx: &mut FrameContext, frame: &EmitterFrame) -> Option<u64> {
    if cx.program.effect.parents(cx.emitter(frame.index)).next().is_some() {
        return None;
    }
    let step_end = frame.seconds + f64::from(frame.uniforms.dt);
    let kept = cx.timeline.count(frame.index, f64::NEG_INFINITY, step_end);
    Some(kept + cx.timeline.dropped(frame.index, step_end))
}

pub fn samples(
    cx: &mut FrameContext,
    frame: &EmitterFrame,
    output: usize,
    view: &BoundView,
    probe: Probe,
) -> Result<Ticket<Vec<Sample>>, Diagnostic> {
    let emitter = cx.emitter(frame.index);
    let points = emitter.trail(&emitter.outputs[output]).map_or(1, |trail| trail.points);
    let (mode, count) = match probe {
        Probe::Particles => (PROBE_PARTICLES, frame.most_particles),
        Probe::Trails => (PROBE_TRAILS, (u64::from(frame.most_particles) * points).min(limits::TRAIL_POINTS) as u32),
        Probe::Profile(points) => (PROBE_PROFILE, points.clamp(2, SAMPLES_AT_ONCE)),
    };
    let bytes = |samples: u32| u64::from(samples * ProbeSample::ROWS) * ROW;
    let buffer = StorageBuffer::new(&cx.commands.gpu, "samples", bytes(count.min(SAMPLES_AT_ONCE)))?;
    let pass = &cx.program.emitters[frame.index].outputs[output].passes.probe;
    let (items, _) = frame.item_bindings(cx, output, view);
    let mut chunks = Vec::new();
    for first in (0..count).step_by(SAMPLES_AT_ONCE as usize) {
        let most = (count - first).min(SAMPLES_AT_ONCE);
        let params = ProbeParams { mode, first, most, id: 0 }.into();
        cx.commands.zero(&buffer);
        cx.commands.dispatch(
            pass,
            ProbeBindings { items: items.clone(), params, samples: (&*buffer).into() },
            Threads::exactly(most),
        );
        chunks.push(cx.commands.read(&buffer, 0..bytes(most)));
    }
    let newest = newest_birth(cx, frame);
    Ok(Ticket::new(async move {
        let mut samples = Vec::new();
        for chunk in chunks {
            let words = chunk.await?;
            let read = words.chunks(ProbeSample::ROWS as usize * ROW_WORDS).map(ProbeSample::read);
            samples.extend(read.filter_map(|sample| Sample::from_gpu(sample, newest)));
        }
        Some(samples)
    }))
}

/// A living particle, and its start.
pub fn one(
    cx: &mut FrameContext,
    frame: &EmitterFrame,
    view: &BoundView,
    id: u32,
) -> Result<Ticket<Option<(Sample, Launch)>>, Diagnostic> {
    let bytes = u64::from(ProbeSample::ROWS + Launch::ROWS) * ROW;
    let buffer = StorageBuffer::new(&cx.commands.gpu, "sample", bytes)?;
    let pass = &cx.program.emitters[frame.index].outputs[0].passes.probe;
    let (items, _) = frame.item_bindings(cx, 0, view);
    let params = ProbeParams { mode: PROBE_ONE, first: 0, most: frame.most_particles, id }.into();
    let bindings = ProbeBindings { items, params, samples: (&*buffer).into() };
    cx.commands.dispatch(pass, bindings, Threads::exactly(frame.most_particles));
    let newest = newest_birth(cx, frame);
    Ok(cx.commands.read(&buffer, 0..bytes).map(move |words| {
        let sample = Sample::from_gpu(ProbeSample::read(&words), newest)?;
        Some((sample, Launch::read_at(&words, ProbeSample::ROWS)))
    }))
}
