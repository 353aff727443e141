//! `noise` for scripts, with the values that snippets get from `library.wgsl`.

use super::random::{GOLDEN, hash};

const SHIFT: [f64; 4] = [0.37, 0.61, 0.43, 0.29];
const PRIMES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];

/// Gradient noise at a point of one to four dimensions.
pub fn noise(point: &[f64]) -> f64 {
    let fade = |x: f64| x * x * x * (x * (x * 6.0 - 15.0) + 10.0);
    let slope_bits = if point.len() == 4 { 8 } else { 10 };
    let most = (1u32 << slope_bits) - 1;
    let of_corner = |corner: usize| {
        let (mut cells, mut ways, mut weight) = ([0; 4], [0.0; 4], 1.0);
        for (axis, coordinate) in point.iter().enumerate() {
            let (place, side) = (coordinate + SHIFT[axis], (corner >> axis & 1) as f64);
            cells[axis] = (place.floor() + side) as i32 as u32;
            ways[axis] = place - place.floor() - side;
            weight *= fade(1.0 - ways[axis].abs());
        }
        let bits = hash(
            cells.iter().zip(PRIMES).fold(GOLDEN, |sum, (cell, prime)| sum.wrapping_add(cell.wrapping_mul(prime))),
        );
        let bits = if point.len() == 4 { hash(bits.wrapping_add(cells[3])) } else { bits };
        let slope = |axis: usize| 2.0 * f64::from(bits >> (slope_bits * axis) & most) / f64::from(most) - 1.0;
        weight * (0..point.len()).map(|axis| slope(axis) * ways[axis]).sum::<f64>()
    };
    let gain = if point.len() == 1 { 2.0 } else { 1.4 };
    (gain * (0..1 << point.len()).map(of_corner).sum::<f64>()).clamp(-1.0, 1.0)
}
