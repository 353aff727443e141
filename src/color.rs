//! The sRGB transfer function (IEC 61966-2-1), for work on pictures outside the GPU.

use std::sync::LazyLock;

/// Steps in the table from light to bytes; enough that the steepest part moves a fifth of a byte per step.
const STEPS: usize = 16_384;

pub fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

pub fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// How a byte stands for an amount from 0 to 1, as tables.
pub struct Coding {
    amounts: [f32; 256],
    bytes: Vec<u8>,
}

/// Bytes that are sRGB, and amounts that are light.
pub static SRGB: LazyLock<Coding> = LazyLock::new(|| Coding::new(to_linear, to_srgb));
/// Bytes in proportion to their amounts.
pub static PLAIN: LazyLock<Coding> = LazyLock::new(|| Coding::new(|amount| amount, |amount| amount));

impl Coding {
    fn new(decode: fn(f32) -> f32, encode: fn(f32) -> f32) -> Self {
        Self {
            amounts: std::array::from_fn(|byte| decode(byte as f32 / 255.0)),
            bytes: (0..=STEPS).map(|step| (encode(step as f32 / STEPS as f32) * 255.0).round() as u8).collect(),
        }
    }

    pub fn amount(&self, byte: u8) -> f32 {
        self.amounts[byte as usize]
    }

    pub fn byte(&self, amount: f32) -> u8 {
        self.bytes[((amount * STEPS as f32 + 0.5) as usize).min(STEPS)]
    }
}
