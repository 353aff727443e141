//! Writes commands into a wgpu encoder, with one pass for each run of commands that can share it.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::Arc;

use wgpu::BufferUsages as Usage;

use super::command::{Attachments, Call, Command, Count, Entry, Geometry, Instancing, ReadSource, Threads, Transfer};
use super::timing::Timestamps;
use crate::diagnostic::Diagnostic;
use crate::gpu::Gpu;
use crate::gpu::buffers::{ROW, buffer};
use crate::gpu::pipelines::{Pipeline, RawPipeline};
use crate::passes::binding::{Resource, Single, Uniform, Words};
use crate::shader::abi::{GROUP, GROUPS_ACROSS, PassConstants, ROWS_ACROSS};

/// Dynamic offsets are multiples of this many words on every device.
const ALIGNMENT: usize = 64;
/// A bind group, and so its buffers, is let go of after this many slices without it.
const KEPT_FOR: u32 = 8;
/// Where a draw's arguments start among a dispatch's and a draw's.
const DRAW_ARGUMENTS_AT: u64 = 12;

/// A command with its pipeline, if it has one.
pub struct Ready {
    pub entry: Entry,
    pub pipeline: Option<Arc<Pipeline>>,
}

/// What a bind group holds in one slot.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bound {
    /// So many bytes of the uploads, from a dynamic offset.
    Upload(u64),
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// The words that a slice's commands send along, laid end to end.
#[derive(Default)]
struct Uploads {
    words: Vec<u32>,
    /// By their address, which is theirs for as long as they are held here.
    offsets: HashMap<usize, (Words, u32)>,
    /// Up to the end of the last binding, which may reach past its words.
    bytes_bound: u64,
}

impl Uploads {
    fn add(&mut self, words: &Words, bytes: u64) -> u32 {
        let (_, offset) = self.offsets.entry(words.as_ptr() as usize).or_insert_with(|| {
            let start = self.words.len().next_multiple_of(ALIGNMENT);
            self.words.resize(start, 0);
            self.words.extend_from_slice(words);
            (words.clone(), 4 * start as u32)
        });
        self.bytes_bound = self.bytes_bound.max(u64::from(*offset) + bytes);
        *offset
    }
}

/// What a command binds, and its dynamic offsets.
#[derive(Default)]
struct Bindings {
    bound: Vec<Bound>,
    offsets: Vec<u32>,
}

/// What encoding keeps from slice to slice.
pub struct Encoder {
    gpu: Gpu,
    uploads: wgpu::Buffer,
    /// Each with the slices since it was last used.
    bind_groups: HashMap<(wgpu::BindGroupLayout, Vec<Bound>), (wgpu::BindGroup, u32)>,
}

fn upload_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    buffer(gpu, "uploads", bytes.next_multiple_of(ROW), Usage::UNIFORM | Usage::STORAGE | Usage::COPY_DST)
}

fn constants(first_thread: u32) -> Resource {
    Uniform::from(PassConstants { first_thread, exponent_mask: 0x7f80_0000, not_finite: f32::NAN }).resource()
}

/// The pass that a command needs.
#[derive(PartialEq)]
enum PassOf<'a> {
    Compute,
    Render(&'a Attachments),
    None,
}

fn pass_of(command: &Command) -> PassOf<'_> {
    match command {
        Command::Dispatch { .. } => PassOf::Compute,
        Command::Draw { attachments, .. } | Command::Clear { attachments, .. } => PassOf::Render(attachments),
        Command::Transfer(_) => PassOf::None,
    }
}

/// The emitter that a command is timed for.
fn timed_owner(entry: &Entry) -> Option<usize> {
    entry.owner.filter(|_| entry.timing.is_some())
}

fn shares_pass(first: &Entry, next: &Entry) -> bool {
    pass_of(&first.command) == pass_of(&next.command)
        && timed_owner(first) == timed_owner(next)
        && !matches!(next.command, Command::Clear { .. })
}

/// A command that is ready to go into a pass.
struct Prepared {
    entry: Entry,
    pipeline: Option<(Arc<Pipeline>, wgpu::BindGroup, Vec<u32>)>,
}

impl Encoder {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), uploads: upload_buffer(gpu, 128 << 10), bind_groups: HashMap::new() }
    }

    /// `is_submitted_later` says that more may be encoded before this encoder is submitted.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        commands: Vec<Ready>,
        is_submitted_later: bool,
        errors: &mut Vec<Diagnostic>,
    ) {
        let mut uploads = Uploads::default();
        let whole = constants(0);
        let mut bound = Vec::new();
        for ready in commands {
            match bindings(&ready, &whole, &mut uploads) {
                Ok(bindings) => bound.push((ready, bindings)),
                Err(error) if errors.contains(&error) => {}
                Err(error) => errors.push(error),
            }
        }
        self.upload(encoder, &uploads, is_submitted_later);
        let prepared: Vec<Prepared> =
            bound.into_iter().map(|(ready, bindings)| self.prepare(ready, bindings)).collect();

        let timed = prepared.iter().filter(|it| timed_owner(&it.entry).is_some()).count();
        let mut timestamps = None;
        let mut remaining = prepared.into_iter().peekable();
        while let Some(first) = remaining.next() {
            if let Command::Transfer(transfer) = first.entry.command {
                encode_transfer(&self.gpu, encoder, transfer);
                continue;
            }
            let mut run = vec![first];
            while let Some(next) = remaining.next_if(|next| shares_pass(&run[0].entry, &next.entry)) {
                run.push(next);
            }
            let queries = run[0].entry.timing.clone().zip(run[0].entry.owner).map(|(timing, emitter)| {
                timestamps.get_or_insert_with(|| Timestamps::new(&self.gpu, timed)).next(timing, emitter)
            });
            match pass_of(&run[0].entry.command) {
                PassOf::Render(attachments) => encode_render_pass(encoder, attachments, &run, queries),
                _ => encode_compute_pass(encoder, &run, queries),
            }
        }
        if let Some(timestamps) = timestamps {
            timestamps.resolve(&self.gpu, encoder);
        }
        self.bind_groups.retain(|_, (_, idle)| {
            *idle += 1;
            *idle <= KEPT_FOR
        });
    }

    fn upload(&mut self, encoder: &mut wgpu::CommandEncoder, uploads: &Uploads, is_submitted_later: bool) {
        if uploads.bytes_bound > self.uploads.size() {
            self.uploads = upload_buffer(&self.gpu, uploads.bytes_bound * 5 / 4);
            self.bind_groups.clear();
        }
        let bytes: &[u8] = bytemuck::cast_slice(&uploads.words);
        if bytes.is_empty() {
            return;
        }
        // A write through the queue comes before the whole of the next submission, and so would undo an earlier one.
        if is_submitted_later {
            let staged = buffer(&self.gpu, "staged uploads", bytes.len() as u64, Usage::COPY_SRC | Usage::COPY_DST);
            self.gpu.queue().write_buffer(&staged, 0, bytes);
            encoder.copy_buffer_to_buffer(&staged, 0, &self.uploads, 0, staged.size());
        } else {
            self.gpu.queue().write_buffer(&self.uploads, 0, bytes);
        }
    }

    fn prepare(&mut self, Ready { entry, pipeline }: Ready, Bindings { bound, offsets }: Bindings) -> Prepared {
        let Some(pipeline) = pipeline else { return Prepared { entry, pipeline: None } };
        let (group, idle) =
            self.bind_groups.entry((pipeline.layout.clone(), bound)).or_insert_with_key(|(layout, bound)| {
                let resources = bound.iter().map(|bound| match bound {
                    Bound::Upload(bytes) => {
                        let binding =
                            wgpu::BufferBinding { buffer: &self.uploads, offset: 0, size: NonZeroU64::new(*bytes) };
                        wgpu::BindingResource::Buffer(binding)
                    }
                    Bound::Buffer(buffer) => buffer.as_entire_binding(),
                    Bound::Texture(view) => wgpu::BindingResource::TextureView(view),
                    Bound::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                });
                let numbers = pipeline.slots.iter().map(|(index, _)| *index as u32);
                let entries: Vec<_> = numbers
                    .zip(resources)
                    .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                    .collect();
                let label = entry.command.call().map(|call| call.key.pass.label());
                let descriptor = wgpu::BindGroupDescriptor { label: label.as_deref(), layout, entries: &entries };
                (self.gpu.device().create_bind_group(&descriptor), 0)
            });
        *idle = 0;
        Prepared { entry, pipeline: Some((pipeline, group.clone(), offsets)) }
    }
}

/// `whole` are the constants of a command that has not been cut.
fn bindings(ready: &Ready, whole: &Resource, uploads: &mut Uploads) -> Result<Bindings, Diagnostic> {
    let mut bindings = Bindings::default();
    let (Some(Call { key, resources }), Some(pipeline)) = (ready.entry.command.call(), &ready.pipeline) else {
        return Ok(bindings);
    };
    let own_constants = match &ready.entry.command {
        Command::Dispatch { threads: Threads { count: Count::Known(range), .. }, .. } if range.start > 0 => {
            constants(range.start)
        }
        _ => whole.clone(),
    };
    for (index, slot) in &pipeline.slots {
        let resource = if *index == 0 { Some(&own_constants) } else { resources[*index].as_ref() };
        bindings.bound.push(match resource {
            Some(Resource::Words { words, bytes }) => {
                bindings.offsets.push(uploads.add(words, *bytes));
                Bound::Upload(*bytes)
            }
            Some(Resource::Buffer(buffer)) => Bound::Buffer(buffer.clone()),
            Some(Resource::Texture(view)) => Bound::Texture(view.clone()),
            Some(Resource::Sampler(sampler)) => Bound::Sampler(sampler.clone()),
            None => {
                let message = format!("the pass `{}` was not given its `{}`", key.pass.label(), slot.name);
                return Err(Diagnostic::error(message).hint("this is a bug in Sparkloom; please report the script"));
            }
        });
    }
    Ok(bindings)
}

fn encode_compute_pass(encoder: &mut wgpu::CommandEncoder, run: &[Prepared], queries: Option<(&wgpu::QuerySet, u32)>) {
    let timestamp_writes = queries.map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
        query_set,
        beginning_of_pass_write_index: Some(first),
        end_of_pass_write_index: Some(first + 1),
    });
    let label = run[0].entry.command.call().map(|call| call.key.pass.entry);
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
    for prepared in run {
        let (Command::Dispatch { threads, .. }, Some((pipeline, group, offsets))) =
            (&prepared.entry.command, &prepared.pipeline)
        else {
            continue;
        };
        let RawPipeline::Compute(pipeline) = &pipeline.raw else { continue };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, offsets);
        match &threads.count {
            // An indirect count that was read back may be 0, which a browser warns of.
            Count::Known(range) if range.is_empty() => {}
            Count::Known(range) => {
                let groups = threads.groups.unwrap_or((range.len() as u32).div_ceil(GROUP));
                pass.dispatch_workgroups(groups.min(GROUPS_ACROSS), groups.div_ceil(GROUPS_ACROSS), 1);
            }
            Count::Indirect { arguments, .. } => {
                pass.dispatch_workgroups_indirect(&arguments.buffer, arguments.bytes().start)
            }
        }
    }
}

fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store: wgpu::StoreOp::Store }
}

fn encode_render_pass(
    encoder: &mut wgpu::CommandEncoder,
    attachments: &Attachments,
    run: &[Prepared],
    queries: Option<(&wgpu::QuerySet, u32)>,
) {
    let (clear_color, clears_depth) = match run[0].entry.command {
        Command::Clear { clear, .. } => (clear.color, clear.depth),
        _ => (None, false),
    };
    let farthest = if attachments.format.reversed_depth { 0.0 } else { 1.0 };
    let color = wgpu::RenderPassColorAttachment {
        view: &attachments.color,
        depth_slice: None,
        resolve_target: None,
        ops: operations(clear_color),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: run.iter().find_map(|prepared| prepared.entry.command.call()).map(|call| call.key.pass.entry),
        color_attachments: &[Some(color)],
        depth_stencil_attachment: attachments.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clears_depth.then_some(farthest))),
            stencil_ops: view.texture().format().has_stencil_aspect().then(|| operations(None)),
        }),
        timestamp_writes: queries.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        }),
        ..Default::default()
    });
    for prepared in run {
        let (Command::Draw { geometry, tiles, .. }, Some((pipeline, group, offsets))) =
            (&prepared.entry.command, &prepared.pipeline)
        else {
            continue;
        };
        let RawPipeline::Render(pipeline) = &pipeline.raw else { continue };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, offsets);
        if let Some(indices) = &geometry.indices {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        if let Some(vertices) = &geometry.vertices {
            pass.set_vertex_buffer(0, vertices.slice(..));
        }
        let Some(tiles) = tiles else {
            draw(&mut pass, geometry);
            continue;
        };
        for [x, y, width, height] in tiles.rectangles(attachments.size) {
            pass.set_scissor_rect(x, y, width, height);
            draw(&mut pass, geometry);
        }
        pass.set_scissor_rect(0, 0, attachments.size[0], attachments.size[1]);
    }
}

fn draw(pass: &mut wgpu::RenderPass, geometry: &Geometry) {
    let items = match &geometry.items {
        Count::Known(items) => items.clone(),
        Count::Indirect { arguments, .. } => {
            return pass.draw_indexed_indirect(&arguments.buffer, arguments.bytes().start + DRAW_ARGUMENTS_AT);
        }
    };
    let each = geometry.indices_each;
    let (indices, instances) = match &geometry.instancing {
        Instancing::EachItem => (0..each, items),
        Instancing::Repeated(instances) => (items.start * each..items.end * each, instances.clone()),
    };
    match geometry.indices {
        // A browser warns of an empty draw.
        _ if indices.is_empty() || instances.is_empty() => {}
        Some(_) => pass.draw_indexed(indices, 0, instances),
        None => pass.draw(indices, instances),
    }
}

fn encode_transfer(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, transfer: Transfer) {
    match transfer {
        Transfer::Copy { from, range, to, at } => {
            encoder.copy_buffer_to_buffer(&from, range.start, &to, at, range.end - range.start)
        }
        Transfer::Zero { buffer, range } => encoder.clear_buffer(&buffer, range.start, Some(range.end - range.start)),
        Transfer::CopyTexture { from, to } => {
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size())
        }
        Transfer::CopyRows { from, to, lines } => {
            let size = wgpu::Extent3d { width: ROWS_ACROSS, height: lines, depth_or_array_layers: 1 };
            encoder.copy_buffer_to_texture(texels_in(&from, ROWS_ACROSS * ROW as u32), to.as_image_copy(), size);
        }
        Transfer::Read { source: ReadSource::Buffer(from, range), promise } => {
            read_buffer(gpu, encoder, &from, range, move |words| promise.keep(words.to_vec()));
        }
        Transfer::Read { source: ReadSource::Texture(from), promise } => {
            let width = from.width() as usize;
            let line_bytes = (4 * from.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            let staging = staging(gpu, u64::from(line_bytes) * u64::from(from.height()));
            encoder.copy_texture_to_buffer(from.as_image_copy(), texels_in(&staging, line_bytes), from.size());
            map_when_done(encoder, staging, move |words| {
                let lines: Vec<&[u32]> = words.chunks(line_bytes as usize / 4).map(|line| &line[..width]).collect();
                promise.keep(lines.concat());
            });
        }
    }
}

fn texels_in(buffer: &wgpu::Buffer, line_bytes: u32) -> wgpu::TexelCopyBufferInfo<'_> {
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(line_bytes), rows_per_image: None };
    wgpu::TexelCopyBufferInfo { buffer, layout }
}

fn staging(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    buffer(gpu, "read-back", bytes, Usage::MAP_READ | Usage::COPY_DST)
}

/// Hands a part of a buffer to `on_arrival`, in the poll that finds the encoder's work done.
pub fn read_buffer(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    from: &wgpu::Buffer,
    range: Range<u64>,
    on_arrival: impl FnOnce(&[u32]) + Send + 'static,
) {
    let staging = staging(gpu, range.end - range.start);
    encoder.copy_buffer_to_buffer(from, range.start, &staging, 0, staging.size());
    map_when_done(encoder, staging, on_arrival);
}

fn map_when_done(
    encoder: &mut wgpu::CommandEncoder,
    staging: wgpu::Buffer,
    on_arrival: impl FnOnce(&[u32]) + Send + 'static,
) {
    encoder.map_buffer_on_submit(&staging.clone(), wgpu::MapMode::Read, .., move |outcome| {
        if let Some(bytes) = outcome.ok().and_then(|()| staging.get_mapped_range(..).ok()) {
            on_arrival(bytemuck::cast_slice(&bytes));
        }
    });
}
