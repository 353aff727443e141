//! Cuts a picture into flipbook cells, premultiplies it and makes its mipmaps.

use image::RgbaImage;

use crate::color::{Coding, PLAIN, SRGB};

/// How a picture is prepared for one output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    /// Columns and rows.
    pub cells: [u32; 2],
    pub premultiply: bool,
    /// Whether the scene blends sRGB values rather than light. Texels are filtered in the same space.
    pub srgb_blending: bool,
}

/// Texels ready to upload. Each cell is a layer of its own, so no filter reaches a neighbouring cell.
#[derive(Debug)]
pub struct Texture {
    /// Unique in the process.
    pub id: u64,
    /// Of one cell.
    pub size: [u32; 2],
    /// One for each cell, row by row from the top left.
    pub layers: u32,
    /// Every level down to 1×1. Each holds all layers as RGBA8.
    pub mips: Vec<Vec<u8>>,
    /// Whether the colour bytes are sRGB, for the sampler to decode.
    pub decode_srgb: bool,
}

impl Texture {
    /// The picture must have at least one pixel for each cell, each way.
    pub(super) fn new(picture: RgbaImage, cut: Cut) -> Self {
        // Decoding is slow on the software driver, and changes neither 0 nor 255.
        let pure = || picture.pixels().all(|pixel| pixel.0[..3].iter().all(|byte| matches!(byte, 0 | 255)));
        let decode_srgb = !cut.srgb_blending && !pure();
        let coding: &Coding = if decode_srgb { &SRGB } else { &PLAIN };

        let size = [picture.width() / cut.cells[0], picture.height() / cut.cells[1]];
        let mut base = into_layers(picture, cut.cells, size);
        if cut.premultiply {
            for texel in base.as_chunks_mut::<4>().0.iter_mut().filter(|texel| texel[3] < 255) {
                let alpha = PLAIN.amount(texel[3]);
                for byte in &mut texel[..3] {
                    *byte = coding.byte(coding.amount(*byte) * alpha);
                }
            }
        }

        let mut mips = vec![base];
        let mut from = size.map(|side| side as usize);
        while from != [1, 1] {
            let to = from.map(|side| (side / 2).max(1));
            mips.push(shrink(&mips[mips.len() - 1], from, to, coding));
            from = to;
        }
        Self { id: super::fresh_id(), size, layers: cut.cells[0] * cut.cells[1], mips, decode_srgb }
    }

    /// The bytes of a texture of one cell of this size, with its mipmaps.
    pub(super) fn bytes_for(size: [u32; 2]) -> usize {
        let levels = size[0].max(size[1]).ilog2() + 1;
        let texels = |level: u32| size.map(|side| (side >> level).max(1) as usize).iter().product::<usize>();
        (0..levels).map(texels).sum::<usize>() * 4
    }

    pub(super) fn bytes(&self) -> usize {
        self.mips.iter().map(Vec::len).sum()
    }
}

fn into_layers(picture: RgbaImage, [columns, rows]: [u32; 2], [width, height]: [u32; 2]) -> Vec<u8> {
    if columns == 1 && rows == 1 {
        return picture.into_raw();
    }
    let mut layers = Vec::with_capacity(picture.len());
    for cell in 0..columns * rows {
        // Each cell starts where it does in the sheet, even if the sheet does not divide evenly.
        let left = (cell % columns * picture.width()).div_ceil(columns);
        let top = (cell / columns * picture.height()).div_ceil(rows);
        for y in top..top + height {
            let start = (y * picture.width() + left) as usize * 4;
            layers.extend_from_slice(&picture.as_raw()[start..start + width as usize * 4]);
        }
    }
    layers
}

/// The next level: each texel is the mean of the area that it covers.
fn shrink(level: &[u8], from: [usize; 2], to: [usize; 2], coding: &Coding) -> Vec<u8> {
    let (across, down) = (taps(from[0], to[0]), taps(from[1], to[1]));
    let mut next = Vec::with_capacity(level.len() / 4);
    for layer in level.as_chunks::<4>().0.chunks(from[0] * from[1]) {
        for rows in &down {
            for columns in &across {
                let mut sum = [0.0; 4];
                for (y, row_fraction) in rows {
                    for (x, column_fraction) in columns {
                        let [r, g, b, a] = layer[y * from[0] + x];
                        let fraction = row_fraction * column_fraction;
                        sum[0] += fraction * coding.amount(r);
                        sum[1] += fraction * coding.amount(g);
                        sum[2] += fraction * coding.amount(b);
                        sum[3] += fraction * f32::from(a);
                    }
                }
                next.extend([coding.byte(sum[0]), coding.byte(sum[1]), coding.byte(sum[2]), (sum[3] + 0.5) as u8]);
            }
        }
    }
    next
}

/// For each new texel along one side, the old ones under it and their fractions. An odd side has three.
fn taps(from: usize, to: usize) -> Vec<Vec<(usize, f32)>> {
    let under = |new: usize| {
        let (start, end) = (new * from, (new + 1) * from);
        let fraction = |old: usize| (end.min((old + 1) * to) - start.max(old * to)) as f32 / from as f32;
        (start / to..end.div_ceil(to)).map(|old| (old, fraction(old))).collect()
    };
    (0..to).map(under).collect()
}
