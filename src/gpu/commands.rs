//! A list of GPU commands with the small data that they read. Submitting it opens passes as they are needed.

use std::ops::Range;
use std::time::Instant;

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::Gpu;
use super::bindings::{Bindings, Bound, Group};
use super::encoding::Encoding;
use super::store::{ROW, buffer};
use crate::limits;
use crate::shader::abi::{DATA_ROWS, DRAWN_ROWS, GROUP, Job, Lamps, STATUS_WORDS, View};

/// Dynamic offsets are multiples of this on every device.
const ALIGNMENT: usize = 256;
const DATA_BYTES: u64 = DATA_ROWS as u64 * ROW;
/// An indirect dispatch's three words, then an indexed draw's five.
pub const ORDER_BYTES: u64 = 32;
const ORDERS_BYTES: u64 = 1024 * ORDER_BYTES;

/// Where the view, the job and the data of a command lie among the pushed bytes.
#[derive(Clone, Copy, Default)]
pub struct Inputs {
    pub view: u32,
    pub job: u32,
    pub data: u32,
}

/// How many threads to run or things to draw.
#[derive(Clone)]
pub enum Orders {
    /// Known to the CPU, at a place among the pushed bytes.
    Pushed(u32),
    /// Written by a kernel.
    Written(wgpu::Buffer, u64),
}

#[derive(Clone)]
pub enum Threads {
    Groups(u32),
    Ordered(Orders),
}

impl Threads {
    pub fn count(threads: u32) -> Self {
        Self::Groups(threads.div_ceil(GROUP))
    }
}

/// What a render pass draws on. It is cleared when it is first opened, if it has a colour to clear to.
pub struct Target {
    pub color: wgpu::TextureView,
    pub depth: Option<wgpu::TextureView>,
    pub clear: Option<wgpu::Color>,
}

pub enum Shapes {
    Vertices(u32),
    Indexed { indices: wgpu::Buffer, vertices: Option<wgpu::Buffer>, orders: Orders },
}

pub enum Command {
    Dispatch {
        pipeline: wgpu::ComputePipeline,
        inputs: Inputs,
        groups: Vec<wgpu::BindGroup>,
        threads: Threads,
    },
    Draw {
        target: usize,
        pipeline: wgpu::RenderPipeline,
        inputs: Inputs,
        groups: Vec<wgpu::BindGroup>,
        shapes: Shapes,
    },
    /// Makes sure that a target has been cleared.
    Open(usize),
    Copy {
        from: wgpu::Buffer,
        range: Range<u64>,
        to: wgpu::Buffer,
        at: u64,
    },
    Zero(wgpu::Buffer, Range<u64>),
    CopyTexture {
        from: wgpu::TextureView,
        to: wgpu::TextureView,
    },
    /// Copies so many lines of `ROWS_ACROSS` rows.
    CopyRows {
        from: wgpu::Buffer,
        to: wgpu::TextureView,
        lines: u32,
    },
    /// The commands that follow are this emitter's, as far as timing goes.
    Owner(Option<usize>),
}

pub struct Commands {
    pub gpu: Gpu,
    /// Counts and flags that kernels leave for the CPU, `STATUS_WORDS` for each emitter.
    pub status: wgpu::Buffer,
    /// Fills the bindings that a kernel does not use: one to write, and one to read.
    pub unused: [wgpu::Buffer; 2],
    /// While it is there, each emitter's commands are run alone, and their milliseconds added to it.
    pub timings: Option<Vec<f64>>,
    list: Vec<Command>,
    targets: Vec<Target>,
    bytes: Vec<u8>,
    pushed: wgpu::Buffer,
    orders: (wgpu::Buffer, u64),
    bindings: Bindings,
}

fn pushed_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    buffer(gpu, bytes + DATA_BYTES, Usage::UNIFORM | Usage::STORAGE | Usage::INDIRECT | Usage::COPY_DST)
}

fn orders_buffer(gpu: &Gpu) -> (wgpu::Buffer, u64) {
    (buffer(gpu, ORDERS_BYTES, Usage::STORAGE | Usage::INDIRECT), 0)
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Self {
        let storage = |bytes| buffer(gpu, bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST);
        // The scene's axes are three more emitters.
        let status = storage((limits::EMITTERS as u64 + 3) * u64::from(STATUS_WORDS) * 4);
        let (list, targets, bytes, bindings) = Default::default();
        let (unused, pushed, orders) = ([256, 256].map(storage), pushed_buffer(gpu, DATA_BYTES), orders_buffer(gpu));
        Self { gpu: gpu.clone(), status, unused, timings: None, list, targets, bytes, pushed, orders, bindings }
    }

    /// Adds values for commands to read, and gives the place of their first byte. It holds until the next submit.
    pub fn push<T: Pod>(&mut self, values: &[T]) -> u32 {
        let at = self.bytes.len().next_multiple_of(ALIGNMENT);
        self.bytes.resize(at, 0);
        self.bytes.extend_from_slice(bytemuck::cast_slice(values));
        at as u32
    }

    pub fn push_view(&mut self, view: &View, lamps: &Lamps) -> u32 {
        self.push(&[bytemuck::bytes_of(view), bytemuck::bytes_of(lamps)].concat())
    }

    pub fn pushed_bytes(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn add(&mut self, command: Command) {
        self.list.push(command);
    }

    pub fn copy(&mut self, from: &wgpu::Buffer, range: Range<u64>, to: &wgpu::Buffer, at: u64) {
        self.add(Command::Copy { from: from.clone(), range, to: to.clone(), at });
    }

    pub fn zero(&mut self, buffer: &wgpu::Buffer) {
        self.add(Command::Zero(buffer.clone(), 0..buffer.size()));
    }

    pub fn target(&mut self, target: Target) -> usize {
        self.targets.push(target);
        self.targets.len() - 1
    }

    /// Room for a kernel to write a dispatch's and a draw's counts.
    pub fn blank_orders(&mut self) -> (wgpu::Buffer, u64) {
        if self.orders.1 == ORDERS_BYTES {
            self.orders = orders_buffer(&self.gpu);
        }
        self.orders.1 += ORDER_BYTES;
        (self.orders.0.clone(), self.orders.1 - ORDER_BYTES)
    }

    pub fn group(&mut self, group: Group, bound: Vec<Bound>) -> wgpu::BindGroup {
        self.bindings.get(&self.gpu, group, bound)
    }

    /// A group of buffers, in which the missing ones are not used.
    pub fn buffers<const N: usize>(&mut self, group: Group, buffers: [Option<&wgpu::Buffer>; N]) -> wgpu::BindGroup {
        let bound = buffers.map(|buffer| Bound::Buffer(buffer.unwrap_or(&self.unused[0]).clone()));
        self.group(group, bound.into())
    }

    pub fn end_frame(&mut self) {
        self.submit();
        self.bindings.sweep();
    }

    fn frame_group(&mut self, data_rows: u32) -> wgpu::BindGroup {
        let windows = [size_of::<(View, Lamps)>() as u64, size_of::<Job>() as u64, u64::from(data_rows) * ROW]
            .map(|size| Bound::Window(self.pushed.clone(), size));
        let whole = [&self.pushed, &self.status].map(|buffer| Bound::Buffer(buffer.clone()));
        self.group(Group::Frame, windows.into_iter().chain(whole).collect())
    }

    pub fn submit(&mut self) {
        if self.pushed_bytes() + DATA_BYTES > self.pushed.size() {
            self.pushed = pushed_buffer(&self.gpu, self.pushed_bytes() * 5 / 4 / ROW * ROW);
        }
        self.gpu.queue.write_buffer(&self.pushed, 0, &self.bytes);
        let [kernel_frame, draw_frame] = [DATA_ROWS, DRAWN_ROWS].map(|rows| self.frame_group(rows));
        let mut encoding = Encoding { kernel_frame, draw_frame, pushed: &self.pushed, targets: &mut self.targets };
        let timed = self.timings.is_some();
        for part in self.list.chunk_by(|_, next| !timed || !matches!(next, Command::Owner(_))) {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            encoding.encode(&mut encoder, part);
            let (finished, start) = (encoder.finish(), Instant::now());
            self.gpu.queue.submit([finished]);
            if let Some(timings) = &mut self.timings {
                self.gpu.wait();
                if let Command::Owner(Some(emitter)) = part[0] {
                    timings[emitter] += start.elapsed().as_secs_f64() * 1000.0;
                }
            }
        }
        self.list.clear();
        self.targets.clear();
        self.bytes.clear();
        self.orders.1 = 0;
    }

    /// Submits, waits, and gives a part of a buffer. It is zeros if the device is lost.
    pub fn read<T: Pod>(&mut self, from: &wgpu::Buffer, range: Range<u64>) -> Vec<T> {
        let staging = staging(&self.gpu, range.end - range.start);
        self.copy(from, range, &staging, 0);
        self.submit();
        read_staged(&self.gpu, &staging)
    }
}

pub fn staging(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    buffer(gpu, bytes, Usage::MAP_READ | Usage::COPY_DST)
}

pub fn read_staged<T: Pod>(gpu: &Gpu, staging: &wgpu::Buffer) -> Vec<T> {
    if staging.size() > 0 {
        staging.map_async(wgpu::MapMode::Read, .., |_| ());
    }
    gpu.wait();
    mapped(staging)
}

pub fn mapped<T: Pod>(staging: &wgpu::Buffer) -> Vec<T> {
    let mut values = vec![T::zeroed(); staging.size() as usize / size_of::<T>()];
    if let Some(Ok(bytes)) = (staging.size() > 0).then(|| staging.get_mapped_range(..)) {
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(&bytes);
    }
    values
}
