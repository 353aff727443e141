//! Runs the shaders that draw, and reads their results back: for `dump`, picking, plots and export.

use glam::{Vec2, Vec3, Vec4, vec2};

use super::bindings::Group;
use super::commands::{Command, Inputs, Threads};
use super::draw::{Batch, Cast, Sheet, Shot, views};
use super::job::Context;
use super::store::{ROW, Store};
use crate::color::to_srgb;
use crate::diagnostic::Diagnostic;
use crate::effect::OutputKind;
use crate::shader::abi::*;

const SAMPLE_ROWS: u64 = 4;
const SAMPLES_AT_ONCE: u32 = 1 << 16;

/// A particle or a trail point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub id: u32,
    /// Its place in the pool.
    pub slot: u32,
    pub age: f32,
    /// Infinite if it has no end.
    pub life: f32,
    pub p: f32,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Its side, or a ribbon's width, in metres.
    pub size: f32,
    /// In sRGB, then opacity.
    pub color: Vec4,
}

impl Sample {
    /// From the rows that `write_sample` in `probe.wgsl` writes.
    fn read(rows: &[Vec4]) -> Option<Self> {
        let [size, life, p, slot] = rows[3].to_array();
        Some(Self {
            id: rows[0].w.to_bits(),
            slot: slot.to_bits().checked_sub(1)?,
            age: rows[1].w,
            life: if life >= ENDLESS { f32::INFINITY } else { life },
            p,
            position: rows[0].truncate(),
            velocity: rows[1].truncate(),
            size,
            color: rows[2],
        })
    }
}

pub enum Probe {
    Particles,
    Trails,
    /// Size and colour at this many even values of `p`.
    Profile(u32),
}

/// Runs the probe over `count` items, and hands the rows of each chunk on.
fn run(
    cx: &mut Context,
    cast: &Cast,
    output: usize,
    shot: &Shot,
    task: Job,
    count: u32,
    mut each: impl FnMut(&[Vec4]),
) -> Result<(), Diagnostic> {
    let (view, one) = (views(cx, shot).camera, task.mode == PROBE_ONE);
    let at_once = if one { count.max(1) } else { SAMPLES_AT_ONCE };
    let rows = Store::new(&cx.commands.gpu, u64::from(if one { 2 } else { count.min(at_once) }) * SAMPLE_ROWS * ROW)?;
    let pipeline = cx.commands.gpu.kernel(
        &cx.program.emitters[cast.index].outputs[output].shaders.look,
        "probe",
        &[Group::Particles],
    );
    for first in (0..count).step_by(at_once as usize) {
        // Reading back submits, so all that was pushed for the last chunk is gone.
        let mut cast = *cast;
        if cast.pool.is_none() {
            cx.add_living(&mut cast.job, cast.index, cast.seconds)?;
        }
        let (job, data) = cast.output_job(cx, output, &view)?;
        let most = (count - first).min(at_once);
        let job = Job { mode: task.mode, wanted: task.wanted, first, most, ..job };
        let inputs = Inputs { view: cx.commands.push(&[view]), job: cx.commands.push(&[job]), data };
        let groups = vec![cx.particles(cast.index, cast.pool, [None, Some(&rows), None, None])];
        cx.commands.zero(&rows);
        cx.commands.add(Command::Dispatch {
            pipeline: pipeline.clone(),
            inputs,
            groups,
            threads: Threads::count(most),
        });
        each(&cx.commands.read(&rows, 0..u64::from(if one { 2 } else { most }) * SAMPLE_ROWS * ROW));
    }
    Ok(())
}

pub fn samples(
    cx: &mut Context,
    cast: &Cast,
    output: usize,
    shot: &Shot,
    probe: Probe,
) -> Result<Vec<Sample>, Diagnostic> {
    let emitter = cx.emitter(cast.index);
    let points = emitter.trail(&emitter.outputs[output]).map_or(1, |trail| trail.points);
    let (mode, count) = match probe {
        Probe::Particles => (PROBE_PARTICLES, cast.job.count.into()),
        Probe::Trails => (PROBE_TRAILS, u64::from(cast.job.count) * points),
        Probe::Profile(points) => (PROBE_PROFILE, points.clamp(2, SAMPLES_AT_ONCE).into()),
    };
    let mut samples = Vec::new();
    let keep = |rows: &[Vec4]| samples.extend(rows.chunks(SAMPLE_ROWS as usize).filter_map(Sample::read));
    run(
        cx,
        cast,
        output,
        shot,
        Job { mode, ..Default::default() },
        count.min(crate::limits::TRAIL_POINTS) as u32,
        keep,
    )?;
    Ok(samples)
}

/// A living particle, and its position, velocity and acceleration at birth.
pub fn one(cx: &mut Context, cast: &Cast, shot: &Shot, id: u32) -> Result<Option<(Sample, [Vec3; 3])>, Diagnostic> {
    let mut found = None;
    let keep =
        |rows: &[Vec4]| found = Sample::read(rows).map(|sample| (sample, [4, 5, 6].map(|row| rows[row].truncate())));
    run(cx, cast, 0, shot, Job { mode: PROBE_ONE, wanted: id, ..Default::default() }, cast.job.count, keep)?;
    Ok(found)
}

/// One unbroken ribbon or tube, in the world. Its cross-sections run from the head to the tail.
#[derive(Clone, Debug, Default)]
pub struct RibbonMesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// With v = 0 at the top of the texture.
    pub uvs: Vec<Vec2>,
    /// In sRGB, then opacity.
    pub colors: Vec<Vec4>,
    pub indices: Vec<u32>,
    /// The vertices of a cross-section: 2 when it is flat.
    pub ring: usize,
}

/// One of the floats of `pack_light`.
fn half(bits: u32) -> f32 {
    if bits & 0xffff == 0 { 0.0 } else { f32::from_bits(((bits & 0xffff) << 12) + FAINTEST_BITS) }
}

impl RibbonMesh {
    /// Adds a cross-section from the rows that `join.wgsl` leaves, with its corners where `ribbon.wgsl` puts them.
    fn add(&mut self, rows: &[Vec4], side: Vec3, normal: Vec3, srgb_blending: bool) {
        let [rg, ba] = [rows[1].w.to_bits(), rows[2].w.to_bits()];
        let light = Vec3::new(half(rg), half(rg >> 16), half(ba));
        let first = self.positions.len() as u32;
        for corner in 0..self.ring {
            let v = corner as f32 / (self.ring - 1) as f32;
            let (sine, cosine) = (std::f32::consts::TAU * v).sin_cos();
            let out = if self.ring == 2 { side * (2.0 * v - 1.0) } else { normal * sine - side * cosine };
            self.positions.push(rows[0].truncate() + out * rows[2].x);
            self.normals.push(if self.ring == 2 { normal } else { out });
            self.uvs.push(vec2(rows[0].w, 1.0 - v));
            self.colors.push(if srgb_blending { light } else { light.map(to_srgb) }.extend(half(ba >> 16)));
        }
        if let Some(newer) = first.checked_sub(self.ring as u32) {
            for corner in 0..self.ring as u32 - 1 {
                self.indices
                    .extend([first, newer, first + 1, first + 1, newer, newer + 1].map(|vertex| vertex + corner));
            }
        }
    }
}

pub fn ribbons<'a>(
    cx: &mut Context<'a>,
    cast: &Cast<'a>,
    output: usize,
    shot: &Shot,
) -> Result<Vec<RibbonMesh>, Diagnostic> {
    let (view, mut sheet) = (views(cx, shot).camera, Sheet::default());
    let (mut meshes, mut chunk) = (Vec::new(), 0);
    loop {
        let mut cast = *cast;
        if cast.pool.is_none() {
            cx.add_living(&mut cast.job, cast.index, cast.seconds)?;
        }
        let view_at = cx.commands.push(&[view]);
        let mut batch = Batch::new(cx, cast, output, &mut sheet, (&view, view_at), None)?;
        if chunk == batch.tiling.chunks() {
            return Ok(meshes);
        }
        cx.commands.zero(&batch.sprites);
        batch.arrange(cx);
        batch.fill(cx, chunk);
        let rows: Vec<Vec4> = cx.commands.read(&batch.sprites, 0..batch.sprites.size());
        let layout = batch.plan.shaders.sprite;
        let sections: Vec<&[Vec4]> =
            rows[1..].chunks(layout.rows as usize).take(rows[0].x.to_bits() as usize).collect();
        let ring = if batch.output.kind == OutputKind::Tube { TUBE_SIDES as usize + 1 } else { 2 };
        for run in sections.chunk_by(|newer, _| newer[2].z > 0.0).filter(|run| run.len() > 1) {
            let (mut mesh, mut last_side) = (RibbonMesh { ring, ..Default::default() }, Vec3::ZERO);
            for rows in run {
                let flip = if rows[1].truncate().dot(last_side) < 0.0 { -1.0 } else { 1.0 };
                let facing = if view.perspective > 0.0 {
                    (view.eye - rows[0].truncate()).normalize_or(Vec3::Z)
                } else {
                    -view.forward
                };
                last_side = rows[1].truncate() * flip;
                let normal = if layout.z > 0 { rows[layout.z as usize].truncate() * flip } else { facing };
                mesh.add(rows, last_side, normal, cx.program.scenery.srgb_blending);
            }
            meshes.push(mesh);
        }
        chunk += 1;
    }
}
