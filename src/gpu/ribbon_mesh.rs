//! Reads an output's joined cross-sections back, and makes meshes of them for export.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3, Vec4, vec2};

use super::context::FrameContext;
use super::emitter_frame::{BoundView, EmitterFrame};
use super::render::{Batch, Chunks, OutputBuffers};
use super::ticket::Ticket;
use crate::color::to_srgb;
use crate::diagnostic::Diagnostic;
use crate::effect::{OutputKind, Prop, RibbonCap};
use crate::shader::abi::*;
use crate::shader::layout::{ROW_WORDS, Shared};
use crate::shader::rows::{SectionCore, SectionPlacement, SpriteLayout, SpriteParticle};

/// The most that a step of a round join or cap turns, in radians.
const ROUND_STEP: f32 = FRAC_PI_2 / 8.0;
/// As in `tube.wgsl`.
const HARD_EDGE: f32 = 0.866;

/// One unbroken ribbon or tube, in the world. Its cross-sections run from the head to the tail.
#[derive(Clone, Debug, Default)]
pub struct RibbonMesh {
    /// Of each vertex.
    pub positions: Vec<Vec3>,
    /// Of each vertex.
    pub normals: Vec<Vec3>,
    /// With v = 0 at the top of the texture.
    pub uvs: Vec<Vec2>,
    /// In sRGB, then opacity.
    pub colors: Vec<Vec4>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// The vertices of a cross-section: 2 when it is flat.
    pub ring: usize,
    /// Whether its tail meets its head.
    pub is_closed: bool,
    /// Its place among its output's ribbons, and the `p` of each cross-section, by which `unrolled` lays it flat.
    pub(crate) number: usize,
    pub(crate) places: Vec<f32>,
}

/// One of the floats of `pack_light`.
fn unpack(bits: u32) -> f32 {
    if bits & 0xffff == 0 { 0.0 } else { f32::from_bits(((bits & 0xffff) << LIGHT_SHIFT) + FAINTEST_BITS) }
}

#[derive(Clone)]
struct Section {
    core: SectionCore,
    placement: SectionPlacement,
    normal: Vec3,
    color: Vec4,
    p: f32,
    /// A tube's corners in half widths, and then their mean.
    ring: Vec<Vec2>,
}

impl Section {
    fn has(&self, link: u32) -> bool {
        self.core.links & link != 0
    }
}

impl RibbonMesh {
    /// Adds a cross-section. Each vertex is a position, a normal and the fraction of the way across.
    fn add(&mut self, section: &Section, vertices: impl IntoIterator<Item = (Vec3, Vec3, f32)>) {
        let first = self.positions.len() as u32;
        for (position, normal, v) in vertices {
            self.positions.push(position);
            self.normals.push(normal.normalize_or(Vec3::Y));
            self.uvs.push(vec2(section.core.along, 1.0 - v));
            self.colors.push(section.color);
        }
        self.places.push(section.p);
        self.ring = self.positions.len() - first as usize;
        if let Some(newer) = first.checked_sub(self.ring as u32) {
            // A facet with hard edges has two vertices of its own.
            for corner in (0..self.ring as u32 - 1).step_by(if self.ring.is_multiple_of(2) { 2 } else { 1 }) {
                self.indices
                    .extend([first, newer, first + 1, first + 1, newer, newer + 1].map(|vertex| vertex + corner));
            }
        }
    }

    /// `shift` moves it along the ribbon, and `scale` narrows it.
    fn add_flat(&mut self, section: &Section, side: Vec3, shift: Vec3, scale: f32) {
        let middle = section.core.centre + side * section.placement.offset + shift;
        let edge = |v: f32| (middle + side * (2.0 * v - 1.0) * section.core.half_width * scale, section.normal, v);
        self.add(section, [edge(0.0), edge(1.0)]);
    }

    /// A ring as `tube.wgsl` has it. `lean` is the part of its normal that points out of the end.
    fn add_ring(&mut self, section: &Section, has_edges: bool, out: Vec3, [scale, push, lean]: [f32; 3]) {
        let (SectionCore { centre, side, half_width, .. }, sides) = (section.core, section.ring.len() - 1);
        let in_space = |local: Vec2| section.normal * local.y - side * local.x;
        let corner = |number: usize| section.ring[number % sides];
        let way = |facet: usize| (corner(facet + 1) - corner(facet)).normalize_or_zero();
        let vertex = |number: usize, facing: Vec2| {
            let place = in_space(section.ring[sides].lerp(corner(number), scale)) + out * push;
            let normal = in_space(facing).normalize_or_zero() * (1.0 - lean * lean).sqrt() + out * lean;
            (centre + side * section.placement.offset + place * half_width, normal, number as f32 / sides as f32)
        };
        let facing = |own: Vec2, next: Vec2| -(if own.dot(next) > HARD_EDGE { own + next } else { own }).perp();
        let edges = |facet: usize| {
            [
                vertex(facet, facing(way(facet), way(facet + sides - 1))),
                vertex(facet + 1, facing(way(facet), way(facet + 1))),
            ]
        };
        match has_edges {
            true => self.add(section, (0..sides).flat_map(edges)),
            false => self.add(section, (0..=sides).map(|number| vertex(number, corner(number)))),
        }
    }
}

/// What the words of a sprite buffer mean.
#[derive(Clone, Copy)]
struct Reading {
    layout: SpriteLayout,
    view: ViewUniforms,
    points: usize,
    /// 1 unless it is a tube.
    sides: usize,
    cap: Option<RibbonCap>,
    is_stroked: bool,
    is_swept: bool,
    srgb_blending: bool,
}

impl Reading {
    fn section(&self, words: &[u32], p: f32) -> Section {
        let (core, layout) = (SectionCore::read(words), self.layout);
        let floats = |row: u32| bytemuck::cast_slice::<u32, f32>(&words[row as usize * ROW_WORDS..]);
        let light = Vec3::new(unpack(core.red_green), unpack(core.red_green >> 16), unpack(core.blue_alpha));
        let corner = |number: usize| match layout.ring {
            0 if number == self.sides => Vec2::ZERO,
            0 => Vec2::from_angle(TAU * number as f32 / self.sides as f32),
            row => 2.0 * Vec2::from_slice(&floats(row)[2 * number..]),
        };
        Section {
            placement: if layout.placement > 0 {
                SectionPlacement::read_at(words, layout.placement)
            } else {
                Default::default()
            },
            normal: if layout.z > 0 { Vec3::from_slice(floats(layout.z)) } else { -self.view.forward },
            color: if self.srgb_blending { light } else { light.map(to_srgb) }.extend(unpack(core.blue_alpha >> 16)),
            p: if layout.particle > 0 { SpriteParticle::read_at(words, layout.particle).p } else { p },
            ring: if self.sides > 1 { (0..=self.sides).map(corner).collect() } else { Vec::new() },
            core,
        }
    }

    /// From the tip of a cap to its base: the factor on the width, how far out it lies, and how far its normal leans out.
    fn cap_profile(&self) -> Vec<[f32; 3]> {
        match (self.cap, self.sides > 1) {
            (None, _) | (Some(RibbonCap::Butt), false) => Vec::new(),
            (Some(RibbonCap::Square), false) => vec![[1.0, 1.0, 0.0]],
            (Some(RibbonCap::Butt), true) => vec![[0.0, 0.0, 1.0], [1.0, 0.0, 1.0]],
            (Some(RibbonCap::Square), true) => vec![[0.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 0.0]],
            (Some(RibbonCap::Round), _) => {
                let angles = (0..8u8).map(|step| (f32::from(step) * ROUND_STEP).sin_cos());
                angles.map(|(sine, cosine)| [sine, cosine, cosine]).collect()
            }
        }
    }

    /// The sides of a flat ribbon's join, from the newer piece's to the older's.
    fn join(&self, section: &Section, newer: Vec3) -> Vec<Vec3> {
        let (side, facing) = (section.core.side, -self.view.forward);
        if !section.has(LINK_ROUNDED | LINK_BEVELLED) {
            return vec![side];
        }
        let start = facing.cross(newer).normalize_or(side.normalize());
        let angle = 2.0 * start.cross(side).dot(facing).atan2(start.dot(side));
        let steps = if section.has(LINK_ROUNDED) { (angle.abs() / ROUND_STEP).ceil().max(1.0) } else { 1.0 };
        (0..=steps as u32).map(|step| Quat::from_axis_angle(facing, angle * step as f32 / steps) * start).collect()
    }

    fn mesh(&self, run: &[Section], number: usize) -> RibbonMesh {
        let mut mesh = RibbonMesh { number, is_closed: run[0].placement.loop_pieces > 0, ..Default::default() };
        let last = run.len() - 1;
        let profile = if mesh.is_closed { Vec::new() } else { self.cap_profile() };
        // Where the side would flip, it keeps to the one before.
        let (mut last_side, mut flip) = (Vec3::ZERO, 1.0);
        for (index, section) in run.iter().enumerate() {
            let before = if index == 0 && mesh.is_closed { &run[last - 1] } else { &run[index.saturating_sub(1)] };
            let newer = before.core.centre - section.core.centre;
            let travel = section.core.side.cross(section.normal).normalize_or_zero();
            let tip = profile.iter().filter(|_| index == 0).map(|step| (*step, travel));
            let end = profile.iter().rev().filter(|_| index == last).map(|step| (*step, -travel));
            for (step @ [scale, push, _], out) in tip.chain([([1.0, 0.0, 0.0], Vec3::ZERO)]).chain(end) {
                if self.sides > 1 {
                    mesh.add_ring(section, self.layout.ring > 0, out, step);
                    continue;
                }
                let mut sides = if self.is_stroked { self.join(section, newer) } else { vec![section.core.side] };
                // A closed ribbon has this join at its end.
                sides.drain(..if index == 0 { sides.len() - 1 } else { 0 });
                for side in sides {
                    let is_reversal = side.dot(last_side) * flip < -0.99 * side.length() * last_side.length();
                    let may_flip =
                        self.is_swept || !self.is_stroked && (section.has(LINK_KNOT) || before.has(LINK_KNOT));
                    if is_reversal || may_flip && side.dot(last_side) * flip < 0.0 {
                        flip = -flip;
                    }
                    last_side = side * flip;
                    mesh.add_flat(section, last_side, out * push * section.core.half_width, scale);
                }
            }
        }
        mesh
    }

    fn meshes(&self, words: &[u32]) -> Vec<RibbonMesh> {
        let all: Vec<&[u32]> =
            words[ROW_WORDS..].chunks(self.layout.rows as usize * ROW_WORDS).take(words[0] as usize).collect();
        let mut meshes = Vec::new();
        for (number, ribbon) in all.chunks(self.points).enumerate() {
            let section =
                |(point, words): (usize, &&[u32])| self.section(words, point as f32 / (ribbon.len().max(2) - 1) as f32);
            let mut sections: Vec<Section> = ribbon.iter().enumerate().map(section).collect();
            sections.retain(|section| !(section.has(LINK_RUNS_ON) && section.has(LINK_TINY)));
            let runs = sections.chunk_by(|newer, _| newer.has(LINK_RUNS_ON)).filter(|run| run.len() > 1);
            meshes.extend(runs.map(|run| self.mesh(run, number)));
        }
        meshes
    }
}

pub fn read<'a>(
    cx: &mut FrameContext<'a>,
    frame: &'a EmitterFrame<'a>,
    output: usize,
    view: &BoundView,
) -> Result<Ticket<Vec<RibbonMesh>>, Diagnostic> {
    let emitter = cx.emitter(frame.index);
    let chunks = Chunks::new(emitter, &emitter.outputs[output], frame.most_particles.into());
    let mut batch = Batch::new(cx, frame, output, chunks, &mut OutputBuffers::default(), view, None)?;
    let (output, is_stroked) = (batch.output, emitter.is_stroked(batch.output));
    let is_capped = output.props.has(Prop::RibbonCap) && (is_stroked || output.kind == OutputKind::Tube);
    let reading = Reading {
        layout: batch.plan.sprite,
        view: view.values,
        points: batch.uniforms.points as usize,
        sides: output.sides() as usize,
        cap: is_capped.then(|| output.props.word(Prop::RibbonCap)),
        is_stroked,
        is_swept: emitter.is_swept(),
        srgb_blending: cx.program.features.srgb_blending,
    };
    batch.arrange(cx);
    let mut chunks = Vec::new();
    for chunk in 0..batch.chunks.count() {
        cx.commands.zero(&batch.sprites);
        batch.fill(cx, chunk);
        chunks.push(cx.commands.read(&batch.sprites, 0..batch.sprites.size()).map(move |words| reading.meshes(&words)));
    }
    Ok(Ticket::all(chunks).map(|meshes| meshes.concat()))
}
