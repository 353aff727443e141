//! Draws outputs that overlap in depth by turns, in depth slices that they share. `depth_slices.wgsl` cuts the slices.

use super::Batch;
use super::frame::{Frame, SceneTextures};
use crate::compile::SlicePasses;
use crate::diagnostic::Diagnostic;
use crate::effect::Prop;
use crate::gpu::buffers::StorageBuffer;
use crate::gpu::commands::{Count, Indirect, Threads};
use crate::gpu::context::FrameContext;
use crate::gpu::lists::{Items, sort_words};
use crate::passes::binding::{AtomicU32, Table, Write};
use crate::passes::depth_keys::{DepthKeysBindings, DepthKeysParams};
use crate::passes::depth_slices::{DepthSlicesBindings, DepthSlicesParams};
use crate::passes::groups::DrawBindings;
use crate::shader::abi::{DEPTH_KEY_BITS, OutputUniforms, SLICINGS};
use crate::shader::layout::Shared;
use crate::shader::rows::SlicedOutput;

/// The draws of one output, and of all in a group.
const MOST_ROUNDS: u64 = 64;
const MOST_DRAWS: u64 = 256;
/// Stands for the reach of a mesh that a snippet displaces.
const ANYWHERE: f32 = 1e9;

/// An output of a group.
pub struct Member<'b, 'a> {
    pub batch: &'b mut Batch<'a>,
    pub passes: &'a SlicePasses,
    /// If it is drawn all at once.
    pub whole_depth: Option<f32>,
    /// Its emitter's number and its own.
    pub in_script: (usize, usize),
}

impl Member<'_, '_> {
    /// The most stretches into which it can be cut.
    fn parts(&self) -> u64 {
        if self.whole_depth.is_some() { 1 } else { self.batch.chunks.items }
    }
}

/// The buffers that are kept from frame to frame. Groups use them in turn.
#[derive(Default)]
pub struct SliceBuffers {
    words: Option<StorageBuffer>,
    bands: Option<StorageBuffer>,
}

/// Outputs that share depth slices.
pub struct Group<'b, 'a> {
    members: Vec<Member<'b, 'a>>,
    params: DepthSlicesParams,
    words: wgpu::Buffer,
    /// Where each member's sort has its words.
    sorts_at: Vec<u32>,
    /// Those of splatting, if a member is splatted.
    bands: Write<AtomicU32>,
    has_splats: bool,
}

impl SliceBuffers {
    pub fn group<'b, 'a>(
        &mut self,
        cx: &FrameContext,
        frame: &Frame,
        members: Vec<Member<'b, 'a>>,
        shown_fraction: f32,
    ) -> Result<Group<'b, 'a>, Diagnostic> {
        let count = members.len() as u64;
        // Every round but the last draws an item of another member than the longest.
        let parts = || members.iter().map(Member::parts);
        let enough = parts().sum::<u64>() - parts().max().unwrap_or(0) + 1;
        let rounds = enough.min(MOST_ROUNDS).min((MOST_DRAWS / count).max(2));
        let ends_at = count + rounds * count;
        let mut length = ends_at + u64::from(SLICINGS) * (rounds * count + 1);
        let mut sorts_at = Vec::new();
        for member in &members {
            sorts_at.push(length as u32);
            length += sort_words(member.batch.chunks.items);
        }
        let gpu = &cx.commands.gpu;
        let words = StorageBuffer::fit(&mut self.words, gpu, "depth slices", 4 * length)?;
        let splatting = members.iter().find_map(|member| member.batch.splatting.as_ref());
        let bands = match splatting {
            Some(splatting) => splatting.target.bands.clone(),
            None => (&StorageBuffer::fit(&mut self.bands, gpu, "bands", frame.band_bytes())?).into(),
        };
        let params = DepthSlicesParams {
            members: count as u32,
            rounds: rounds as u32,
            starts_at: count as u32,
            ends_at: ends_at as u32,
            shown_fraction,
            indirect_at: 0,
        };
        Ok(Group { has_splats: splatting.is_some(), members, params, words, sorts_at, bands })
    }
}

impl Group<'_, '_> {
    pub fn draw(mut self, cx: &mut FrameContext, frame: &Frame, scene: &SceneTextures) {
        cx.commands.zero_range(&self.words, 0..4 * u64::from(self.params.members));
        // What is splatted comes last, since it must know what is in front of it.
        let mut numbers: Vec<usize> = (0..self.members.len()).collect();
        numbers.sort_by_key(|number| self.members[*number].batch.splatting.is_some());
        let mut lists = vec![SlicedOutput::default(); numbers.len()];
        for number in numbers {
            lists[number] = self.sort(cx, number);
        }
        let first = self.slice(cx, &lists);

        let bindings: Vec<DrawBindings> = (self.members.iter())
            .map(|member| frame.draw_bindings(cx, member.batch, &frame.views.camera, scene))
            .collect();
        cx.commands.open(&frame.target);
        let turns = self.members.iter().zip(&bindings).cycle();
        for (draw, (member, bindings)) in (0..self.params.rounds * self.params.members).zip(turns) {
            let batch = &*member.batch;
            let mut bindings = DrawBindings { order: Some((&self.words).into()), ..bindings.clone() };
            bindings.uniforms.output =
                OutputUniforms { slice_at: self.params.starts_at + draw, ..batch.uniforms }.into();
            let items = batch.frame.likely_particles * batch.chunks.points as u32;
            let count = Count::Indirect {
                arguments: Indirect { index: first.index + draw, ..first.clone() },
                about: items.div_ceil(self.params.rounds),
                spread: self.params.rounds.min(items),
            };
            let geometry = batch.geometry(cx, count);
            cx.commands.owner = Some(batch.frame.index);
            cx.commands.draw(&member.passes.shaded, bindings, &frame.target, geometry);
        }
        cx.commands.owner = None;
    }

    /// Makes a member's sprites, and lists them from far to near.
    fn sort(&mut self, cx: &mut FrameContext, number: usize) -> SlicedOutput {
        let in_script = self.members[number].in_script;
        let script_rank = self.members.iter().filter(|other| other.in_script < in_script).count() as u32;
        let Member { batch, passes, whole_depth, .. } = &mut self.members[number];
        if batch.splatting.is_some() {
            batch.arrange(cx);
        }
        let threads = batch.fill(cx, 0).threads;
        let params = DepthKeysParams {
            count_at: number as u32,
            keys_at: self.sorts_at[number],
            most_drawn: batch.affordable_items(),
            is_whole: whole_depth.is_some().into(),
            whole_depth: whole_depth.unwrap_or_default(),
            is_occluder: (self.has_splats && !batch.output.adds_light()).into(),
            radius: match &batch.plan.mesh {
                Some(_) if batch.output.props.has(Prop::Displace) => ANYWHERE,
                Some(mesh) => mesh.radius,
                None => 0.5,
            },
        };
        let bindings = DepthKeysBindings {
            uniforms: batch.sprite_uniforms(batch.view()),
            params: params.into(),
            sprites: (&batch.sprites).into(),
            words: (&self.words).into(),
            bands: self.bands.clone(),
        };
        cx.commands.owner = Some(batch.frame.index);
        cx.commands.dispatch(&passes.depth_keys, bindings, threads);
        let items = Items { most: batch.chunks.items as u32, count_at: Some(params.count_at) };
        let sorted = cx.commands.sort(&passes.sort, &self.words, items, params.keys_at, DEPTH_KEY_BITS);
        cx.commands.owner = None;
        let (indices_each, instances) = batch.shape();
        SlicedOutput { keys_at: sorted.keys_at, list_at: sorted.list_at, script_rank, indices_each, instances }
    }

    /// Gives the arguments of the first draw. Those of the others follow.
    fn slice(&self, cx: &mut FrameContext, lists: &[SlicedOutput]) -> Indirect {
        let draws = self.params.rounds * self.params.members;
        let first = cx.commands.new_indirects(draws);
        let mut table = Vec::new();
        lists.iter().for_each(|list| list.append_to(&mut table));
        let bindings = DepthSlicesBindings {
            params: DepthSlicesParams { indirect_at: first.index, ..self.params }.into(),
            members: Table(table.into()),
            words: (&self.words).into(),
            indirect: (&first.buffer).into(),
        };
        let passes = self.members[0].passes;
        let threads = Threads::exactly(SLICINGS).each_doing(passes.try_slicings.operations * f64::from(draws));
        cx.commands.dispatch(&passes.try_slicings, bindings.clone(), threads);
        cx.commands.dispatch(&passes.write_slices, bindings, Threads::exactly(draws));
        first
    }
}
