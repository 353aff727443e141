//! What a queued command is, how much work it may be, and how a piece is cut off it.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::timing::Timing;
use crate::gpu::buffers::ROW;
use crate::gpu::formats::TargetFormat;
use crate::gpu::pipelines::PipelineKey;
use crate::gpu::ticket::Promise;
use crate::passes::binding::Resource;
use crate::shader::abi::{GROUP, GROUPS_ACROSS, ROWS_ACROSS};
use crate::shader::layout::Shared;
use crate::shader::rows::IndirectArguments;

/// Rough counts of operations, in the unit of a pass's `operations`.
const VERTEX_OPERATIONS: f64 = 500.0;
const BYTE_OPERATIONS: f64 = 2.0;
/// The least side of the tiles into which one item's pixels are cut.
const TILE_SIDE: u32 = 32;

/// A place where a kernel writes [`IndirectArguments`].
#[derive(Clone)]
pub struct Indirect {
    pub buffer: wgpu::Buffer,
    pub index: u32,
}

impl Indirect {
    pub(super) fn bytes(&self) -> Range<u64> {
        let size = u64::from(IndirectArguments::ROWS) * ROW;
        u64::from(self.index) * size..u64::from(self.index + 1) * size
    }
}

/// The threads of a dispatch, or the items of a draw.
#[derive(Clone)]
pub enum Count {
    Known(Range<u32>),
    /// Only the GPU knows it. The CPU goes by `about` until it has to cut the command, and then reads it back.
    Indirect {
        arguments: Indirect,
        about: u32,
        /// How many times `about` it may well be, as when one of many draws takes the items of them all.
        spread: u32,
    },
}

impl Count {
    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Known(range) if range.is_empty())
    }

    fn about(&self) -> f64 {
        match self {
            Self::Known(range) => range.len() as f64,
            Self::Indirect { about, .. } => f64::from(*about),
        }
    }
}

#[derive(Clone)]
pub struct Threads {
    pub count: Count,
    /// Set for a kernel with workgroups of its own kind, which is run whole. `count` then counts its items.
    pub(super) groups: Option<u32>,
    extra_operations: f64,
}

impl Threads {
    pub fn new(count: Count) -> Self {
        Self { count, groups: None, extra_operations: 0.0 }
    }

    pub fn exactly(count: u32) -> Self {
        Self::new(Count::Known(0..count))
    }

    /// So many workgroups, which share some items.
    pub fn groups(groups: u32, items: u32) -> Self {
        Self { groups: Some(groups), ..Self::exactly(items.max(1)) }
    }

    /// Says that each thread may do so many operations more than its pass usually does.
    pub fn each_doing(self, extra_operations: f64) -> Self {
        Self { extra_operations, ..self }
    }
}

#[derive(Clone)]
pub enum Instancing {
    /// Each item is an instance of all the indices.
    EachItem,
    /// Each item has indices of its own, and all are drawn once for each of these instances.
    Repeated(Range<u32>),
}

#[derive(Clone)]
pub struct Geometry {
    pub indices: Option<wgpu::Buffer>,
    pub vertices: Option<wgpu::Buffer>,
    /// The indices of one item, or its vertices if there is no index buffer.
    pub indices_each: u32,
    pub instancing: Instancing,
    pub items: Count,
    /// About the most that an item covers.
    pub pixels_each: f64,
}

impl Geometry {
    /// One item of vertices that the shader makes up.
    pub fn single(vertices: u32, pixels: f64) -> Self {
        let (instancing, items) = (Instancing::Repeated(0..1), Count::Known(0..1));
        Self { indices: None, vertices: None, indices_each: vertices, instancing, items, pixels_each: pixels }
    }

    fn repeats(&self) -> f64 {
        match &self.instancing {
            Instancing::EachItem => 1.0,
            Instancing::Repeated(instances) => instances.len() as f64,
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Attachments {
    pub color: wgpu::TextureView,
    pub depth: Option<wgpu::TextureView>,
    pub format: TargetFormat,
    pub size: [u32; 2],
}

/// The parts of a target that are cleared. A depth buffer is cleared to the farthest depth.
#[derive(Clone, Copy)]
pub struct Clear {
    pub color: Option<wgpu::Color>,
    pub depth: bool,
}

/// What draws go onto.
pub struct Target {
    pub(super) attachments: Arc<Attachments>,
    pub(super) clear: Cell<Option<Clear>>,
}

impl Target {
    pub fn new(
        color: wgpu::TextureView,
        depth: Option<wgpu::TextureView>,
        format: TargetFormat,
        clear: Option<Clear>,
    ) -> Self {
        let size = [color.texture().width(), color.texture().height()];
        Self { attachments: Arc::new(Attachments { color, depth, format, size }), clear: Cell::new(clear) }
    }

    pub fn color(&self) -> &wgpu::TextureView {
        &self.attachments.color
    }

    pub fn depth(&self) -> Option<&wgpu::TextureView> {
        self.attachments.depth.as_ref()
    }

    pub fn format(&self) -> TargetFormat {
        self.attachments.format
    }

    pub fn pixels(&self) -> u64 {
        self.attachments.size.map(u64::from).into_iter().product()
    }
}

/// Some of the square tiles that cover a target.
#[derive(Clone)]
pub struct Tiles {
    side: u32,
    columns: u32,
    total: u32,
    range: Range<u32>,
}

impl Tiles {
    /// Each as x, y, width and height. They are taken in a scattered order, so that any few are a fair sample of the
    /// picture, and their time tells how long the next will take.
    pub fn rectangles(&self, [width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 4]> {
        fn gcd(a: u64, b: u64) -> u64 {
            if b == 0 { a } else { gcd(b, a % b) }
        }
        let total = u64::from(self.total);
        let golden = (total as f64 * 0.618) as u64;
        let stride = (golden..).find(|stride| gcd(*stride, total) == 1).unwrap_or(1);
        self.range.clone().map(move |number| {
            let tile = ((u64::from(number) * stride + total / 2) % total) as u32;
            let [x, y] = [tile % self.columns, tile / self.columns].map(|index| index * self.side);
            [x, y, self.side.min(width - x), self.side.min(height - y)]
        })
    }
}

/// A pass with what it binds, by binding number.
#[derive(Clone)]
pub struct Call {
    pub key: PipelineKey,
    pub resources: Arc<[Option<Resource>]>,
}

pub enum ReadSource {
    Buffer(wgpu::Buffer, Range<u64>),
    Texture(wgpu::Texture),
}

pub enum Transfer {
    Copy { from: wgpu::Buffer, range: Range<u64>, to: wgpu::Buffer, at: u64 },
    Zero { buffer: wgpu::Buffer, range: Range<u64> },
    CopyTexture { from: wgpu::Texture, to: wgpu::Texture },
    CopyRows { from: wgpu::Buffer, to: wgpu::Texture, lines: u32 },
    Read { source: ReadSource, promise: Promise<Vec<u32>> },
}

pub enum Command {
    Dispatch { call: Call, threads: Threads },
    Draw { call: Call, attachments: Arc<Attachments>, geometry: Geometry, tiles: Option<Tiles> },
    Clear { attachments: Arc<Attachments>, clear: Clear },
    Transfer(Transfer),
}

pub struct Entry {
    pub command: Command,
    pub owner: Option<usize>,
    pub timing: Option<Arc<Timing>>,
}

/// The operations of one item of a draw: in its vertices, and in its pixels.
fn item_work(call: &Call, geometry: &Geometry) -> (f64, f64) {
    let pass = &call.key.pass;
    // Only a mesh's vertices run a snippet.
    let snippets = if geometry.vertices.is_some() { pass.snippet_operations } else { 0.0 };
    let vertices = f64::from(geometry.indices_each) * (VERTEX_OPERATIONS + snippets);
    (vertices, geometry.pixels_each * (pass.operations + pass.snippet_operations))
}

/// Takes up to so many off the front of a range, and at least one.
fn take_front(range: &mut Range<u32>, most: f64) -> Range<u32> {
    let start = range.start;
    range.start += (most as u32).clamp(1, range.len() as u32);
    start..range.start
}

impl Command {
    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Dispatch { call, .. } | Self::Draw { call, .. } => Some(call),
            Self::Clear { .. } | Self::Transfer(_) => None,
        }
    }

    /// About the most operations that it takes.
    pub fn work(&self) -> f64 {
        let texels = |texture: &wgpu::Texture| 4 * u64::from(texture.width()) * u64::from(texture.height());
        let bytes = match self {
            Self::Dispatch { call, threads } => {
                let pass = &call.key.pass;
                return threads.count.about() * (pass.operations + pass.snippet_operations + threads.extra_operations);
            }
            Self::Draw { call, geometry, tiles, .. } => {
                let (vertices, pixels) = item_work(call, geometry);
                return match tiles {
                    Some(tiles) => tiles.range.len() as f64 * (vertices + pixels / f64::from(tiles.total)),
                    None => geometry.items.about() * geometry.repeats() * (vertices + pixels),
                };
            }
            Self::Clear { attachments, .. } => texels(attachments.color.texture()),
            Self::Transfer(
                Transfer::CopyTexture { from, .. } | Transfer::Read { source: ReadSource::Texture(from), .. },
            ) => texels(from),
            Self::Transfer(
                Transfer::Copy { range, .. }
                | Transfer::Zero { range, .. }
                | Transfer::Read { source: ReadSource::Buffer(_, range), .. },
            ) => range.end - range.start,
            Self::Transfer(Transfer::CopyRows { lines, .. }) => u64::from(lines * ROWS_ACROSS) * ROW,
        };
        bytes as f64 * BYTE_OPERATIONS
    }

    /// Where its count lies and how far that may pass the estimate, if only the GPU knows it.
    pub fn indirect(&self) -> Option<(&Indirect, u32)> {
        let count = match self {
            Self::Dispatch { threads, .. } => &threads.count,
            Self::Draw { geometry, .. } => &geometry.items,
            Self::Clear { .. } | Self::Transfer(_) => return None,
        };
        match count {
            Count::Indirect { arguments, spread, .. } => Some((arguments, *spread)),
            Count::Known(_) => None,
        }
    }

    /// Gives it the count that has been read back.
    pub fn resolve(&mut self, arguments: IndirectArguments) {
        match self {
            Self::Dispatch { threads, .. } => {
                threads.count = Count::Known(0..arguments.groups_across * arguments.groups_down * GROUP);
            }
            Self::Draw { geometry, .. } => {
                geometry.items = Count::Known(match geometry.instancing {
                    Instancing::EachItem => 0..arguments.instance_count,
                    Instancing::Repeated(_) => 0..arguments.index_count / geometry.indices_each,
                });
            }
            Self::Clear { .. } | Self::Transfer(_) => {}
        }
    }

    /// Cuts off a first piece of about this much work, or of the least that it can. Gives `None` if it is one piece
    /// already. The pieces do what the whole does, in the same order.
    pub fn split_off(&mut self, work: f64) -> Option<Self> {
        let fraction = work / self.work();
        match self {
            Self::Dispatch { call, threads } => {
                let (Count::Known(range), None) = (&mut threads.count, threads.groups) else { return None };
                // Whole workgroups in one line, so that a piece runs no thread of the next.
                let groups = ((range.len() as f64 * fraction) as u32 / GROUP).clamp(1, GROUPS_ACROSS);
                if groups * GROUP >= range.len() as u32 {
                    return None;
                }
                let count = Count::Known(take_front(range, f64::from(groups * GROUP)));
                Some(Self::Dispatch { call: call.clone(), threads: Threads { count, ..threads.clone() } })
            }
            Self::Draw { call, attachments, geometry, tiles } => {
                let mut piece = geometry.clone();
                let mut piece_tiles = None;
                match (&mut geometry.instancing, &mut geometry.items) {
                    (_, Count::Indirect { .. }) => return None,
                    (Instancing::Repeated(instances), _) if instances.len() > 1 => {
                        piece.instancing = Instancing::Repeated(take_front(instances, 1.0));
                    }
                    (_, Count::Known(items)) if items.len() > 1 => {
                        let most = (items.len() as f64 * fraction).min(items.len() as f64 - 1.0);
                        piece.items = Count::Known(take_front(items, most));
                    }
                    _ => {
                        let all = tiles.take().unwrap_or_else(|| cover(attachments.size, item_work(call, geometry)));
                        if all.range.len() < 2 {
                            *tiles = Some(all);
                            return None;
                        }
                        let rest = tiles.insert(all);
                        let most = (rest.range.len() as f64 * fraction).min(rest.range.len() as f64 - 1.0);
                        piece_tiles = Some(Tiles { range: take_front(&mut rest.range, most), ..rest.clone() });
                    }
                }
                Some(Self::Draw {
                    call: call.clone(),
                    attachments: attachments.clone(),
                    geometry: piece,
                    tiles: piece_tiles,
                })
            }
            Self::Clear { .. } | Self::Transfer(_) => None,
        }
    }
}

/// Each tile runs the item's vertices again, so there are only as many as its pixels pay for.
fn cover([width, height]: [u32; 2], (vertex_work, pixel_work): (f64, f64)) -> Tiles {
    let most = (pixel_work / vertex_work).max(1.0);
    let side = ((f64::from(width) * f64::from(height) / most).sqrt() as u32).max(1).next_multiple_of(TILE_SIDE);
    let columns = width.div_ceil(side);
    let total = columns * height.div_ceil(side);
    Tiles { side, columns, total, range: 0..total }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 40, ..Default::default() })]

        #[test]
        fn tiles_cover_every_pixel_once(width in 1..400u32, height in 1..400u32, ratio in 1.0..1e3) {
            let mut times = vec![0; (width * height) as usize];
            for [x, y, across, down] in cover([width, height], (1.0, ratio)).rectangles([width, height]) {
                for row in y..y + down {
                    (x..x + across).for_each(|column| times[(row * width + column) as usize] += 1);
                }
            }
            prop_assert!(times.iter().all(|count| *count == 1));
        }
    }
}
