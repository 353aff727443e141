//! A picture of an output's ribbons laid flat, with their texture and their `shade`, for the lab and for export.

use image::RgbaImage;

use super::frame::{Frame, SceneTextures};
use super::{Batch, Chunks, OutputBuffers, Shot, views};
use crate::diagnostic::Diagnostic;
use crate::gpu::commands::{Clear, Target};
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::EmitterFrame;
use crate::gpu::ticket::Ticket;
use crate::gpu::uploads::new_texture;
use crate::passes::render_state::Attachment;

/// The picture has the shot's size, and so many ribbons one under another. Each runs from its tail on the left.
pub fn unrolled<'a>(
    cx: &mut FrameContext<'a>,
    emitter: &'a EmitterFrame<'a>,
    output: usize,
    shot: &Shot,
    rows: u32,
) -> Result<Ticket<RgbaImage>, Diagnostic> {
    let gpu = cx.commands.gpu.clone();
    let format = gpu.format_of(Attachment::Unsmoothed, &cx.program.features);
    let picture = new_texture(&gpu, "unrolled", shot.size, format.color);
    let clear = Clear { color: Some(wgpu::Color::TRANSPARENT), depth: false };
    let target = Target::new(picture.create_view(&Default::default()), None, format, Some(clear));
    let frame = Frame { shot, views: views(cx, shot, None), target, is_eight_bit: false };

    let owner = cx.emitter(emitter.index);
    let chunks = Chunks::new(owner, &owner.outputs[output], emitter.most_particles.into());
    let view = &frame.views.camera;
    let mut batch = Batch::new(cx, emitter, output, chunks, &mut OutputBuffers::default(), view, None)?;
    batch.unroll(rows);
    batch.arrange(cx);
    let drawn = batch.fill(cx, 0).drawn;
    let geometry = batch.geometry(cx, drawn);
    let bindings = frame.draw_bindings(cx, &batch, view, &SceneTextures::default());
    if let Some(pass) = &batch.plan.passes.unrolled {
        cx.commands.draw(pass, bindings, &frame.target, geometry);
    }
    let [width, height] = shot.size;
    let texels = cx.commands.read_texture(&picture);
    Ok(Ticket::new(async move { RgbaImage::from_raw(width, height, bytemuck::cast_slice(&texels.await?).to_vec()) }))
}
