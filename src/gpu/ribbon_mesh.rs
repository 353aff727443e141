//! Reads an output's joined cross-sections back, and makes meshes of them for export.

use glam::{Vec2, Vec3, Vec4, vec2};

use super::context::FrameContext;
use super::emitter_frame::{BoundView, EmitterFrame};
use super::render::{Batch, Chunks, OutputBuffers};
use super::ticket::Ticket;
use crate::color::to_srgb;
use crate::diagnostic::Diagnostic;
use crate::effect::OutputKind;
use crate::shader::abi::{FAINTEST_BITS, LIGHT_SHIFT, TUBE_SIDES, ViewUniforms};
use crate::shader::layout::{ROW_WORDS, Shared};
use crate::shader::rows::{SectionCore, SpriteLayout};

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
}

/// One of the floats of `pack_light`.
fn unpack(bits: u32) -> f32 {
    if bits & 0xffff == 0 { 0.0 } else { f32::from_bits(((bits & 0xffff) << LIGHT_SHIFT) + FAINTEST_BITS) }
}

impl RibbonMesh {
    /// Adds a cross-section, with its corners where `piece.wgsl` puts them.
    fn add(&mut self, section: &SectionCore, normal: Vec3, srgb_blending: bool) {
        let light = Vec3::new(unpack(section.red_green), unpack(section.red_green >> 16), unpack(section.blue_alpha));
        let color = if srgb_blending { light } else { light.map(to_srgb) }.extend(unpack(section.blue_alpha >> 16));
        let first = self.positions.len() as u32;
        for corner in 0..self.ring {
            let v = corner as f32 / (self.ring - 1) as f32;
            let (sine, cosine) = (std::f32::consts::TAU * v).sin_cos();
            let out =
                if self.ring == 2 { section.side * (2.0 * v - 1.0) } else { normal * sine - section.side * cosine };
            self.positions.push(section.centre + out * section.half_width);
            self.normals.push(if self.ring == 2 { normal } else { out });
            self.uvs.push(vec2(section.along, 1.0 - v));
            self.colors.push(color);
        }
        if let Some(newer) = first.checked_sub(self.ring as u32) {
            for corner in 0..self.ring as u32 - 1 {
                self.indices
                    .extend([first, newer, first + 1, first + 1, newer, newer + 1].map(|vertex| vertex + corner));
            }
        }
    }
}

/// What the words of a sprite buffer mean.
#[derive(Clone, Copy)]
struct Reading {
    layout: SpriteLayout,
    view: ViewUniforms,
    ring: usize,
    srgb_blending: bool,
}

impl Reading {
    fn meshes(&self, words: &[u32]) -> Vec<RibbonMesh> {
        let Self { layout, view, ring, srgb_blending } = *self;
        let sections = words[ROW_WORDS..].chunks(layout.rows as usize * ROW_WORDS).take(words[0] as usize);
        let sections: Vec<(SectionCore, &[u32])> = sections.map(|words| (SectionCore::read(words), words)).collect();
        let mut meshes = Vec::new();
        for run in sections.chunk_by(|(newer, _), _| newer.runs_on > 0.0).filter(|run| run.len() > 1) {
            let mut mesh = RibbonMesh { ring, ..Default::default() };
            let mut last_side = Vec3::ZERO;
            for (section, words) in run {
                let flip = if section.side.dot(last_side) < 0.0 { -1.0 } else { 1.0 };
                last_side = section.side * flip;
                let normal = if layout.z > 0 {
                    Vec3::from_slice(bytemuck::cast_slice(&words[layout.z as usize * ROW_WORDS..])) * flip
                } else if view.perspective > 0.0 {
                    (view.eye - section.centre).normalize_or(Vec3::Z)
                } else {
                    -view.forward
                };
                mesh.add(&SectionCore { side: last_side, ..*section }, normal, srgb_blending);
            }
            meshes.push(mesh);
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
    let reading = Reading {
        layout: batch.plan.sprite,
        view: view.values,
        ring: if batch.output.kind == OutputKind::Tube { TUBE_SIDES as usize + 1 } else { 2 },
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
