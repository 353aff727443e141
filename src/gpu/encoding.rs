//! Writes a list of commands into a wgpu encoder, with one pass for each run of commands that can share it.

use super::commands::{Command, Orders, Shapes, Target, Threads};
use super::store::ROW;
use crate::shader::abi::{GROUPS_ACROSS, ROWS_ACROSS};

pub struct Encoding<'a> {
    pub kernel_frame: wgpu::BindGroup,
    pub draw_frame: wgpu::BindGroup,
    pub pushed: &'a wgpu::Buffer,
    pub targets: &'a mut [Target],
}

/// The pass that a command needs.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Compute,
    Render(usize),
    None,
}

impl Command {
    fn pass(&self) -> Pass {
        match self {
            Self::Dispatch { .. } => Pass::Compute,
            Self::Draw { target, .. } | Self::Open(target) => Pass::Render(*target),
            _ => Pass::None,
        }
    }
}

impl Encoding<'_> {
    pub fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, list: &[Command]) {
        let list: Vec<&Command> = list.iter().filter(|command| !matches!(command, Command::Owner(_))).collect();
        for run in list.chunk_by(|a, b| a.pass() == b.pass()) {
            match run[0].pass() {
                Pass::Compute => self.compute(encoder, run),
                Pass::Render(target) => self.render(encoder, target, run),
                Pass::None => run.iter().for_each(|command| transfer(encoder, command)),
            }
        }
    }

    fn place<'o>(&'o self, orders: &'o Orders) -> (&'o wgpu::Buffer, u64) {
        match orders {
            Orders::Pushed(at) => (self.pushed, u64::from(*at)),
            Orders::Written(buffer, at) => (buffer, *at),
        }
    }

    fn compute(&self, encoder: &mut wgpu::CommandEncoder, run: &[&Command]) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for command in run {
            let Command::Dispatch { pipeline, inputs, groups, threads } = command else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.kernel_frame, &[inputs.view, inputs.job, inputs.data]);
            (1..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            match threads {
                Threads::Groups(count) => {
                    pass.dispatch_workgroups(GROUPS_ACROSS.min(*count), count.div_ceil(GROUPS_ACROSS), 1)
                }
                Threads::Ordered(orders) => {
                    let (buffer, at) = self.place(orders);
                    pass.dispatch_workgroups_indirect(buffer, at);
                }
            }
        }
    }

    fn render(&mut self, encoder: &mut wgpu::CommandEncoder, target: usize, run: &[&Command]) {
        let clear = self.targets[target].clear.take();
        let Target { color, depth, .. } = &self.targets[target];
        fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let color = wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: operations(clear),
        };
        let depth_ops = Some(operations(clear.map(|_| 0.0)));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for command in run {
            let Command::Draw { pipeline, inputs, groups, shapes, .. } = command else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.draw_frame, &[inputs.view, inputs.job, inputs.data]);
            (1..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            match shapes {
                Shapes::Vertices(count) => pass.draw(0..*count, 0..1),
                Shapes::Indexed { indices, vertices, orders } => {
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    if let Some(vertices) = vertices {
                        pass.set_vertex_buffer(0, vertices.slice(..));
                    }
                    let (buffer, at) = self.place(orders);
                    pass.draw_indexed_indirect(buffer, at + 12);
                }
            }
        }
    }
}

fn transfer(encoder: &mut wgpu::CommandEncoder, command: &Command) {
    match command {
        Command::Copy { from, range, to, at } => {
            encoder.copy_buffer_to_buffer(from, range.start, to, *at, range.end - range.start)
        }
        Command::Zero(buffer, range) => encoder.clear_buffer(buffer, range.start, Some(range.end - range.start)),
        Command::CopyTexture { from, to } => {
            let (from, to) = (from.texture(), to.texture());
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        }
        Command::CopyRows { from, to, lines } => {
            let bytes_per_row = Some(ROWS_ACROSS * ROW as u32);
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
            let size = wgpu::Extent3d { width: ROWS_ACROSS, height: *lines, depth_or_array_layers: 1 };
            let from = wgpu::TexelCopyBufferInfo { buffer: from, layout };
            encoder.copy_buffer_to_texture(from, to.texture().as_image_copy(), size);
        }
        Command::Dispatch { .. } | Command::Draw { .. } | Command::Open(_) | Command::Owner(_) => {}
    }
}
