//! Hides the seam of a loop: the film's start fades in from what would have followed its end.

use image::RgbaImage;

use crate::color::{PLAIN, SRGB};

const FADE_SECONDS: f64 = 1.0;

/// How much of the picture from one loop later shows, this far into a loop of this length.
pub fn seam_fraction(elapsed_seconds: f64, length_seconds: f64) -> f32 {
    let rest = (1.0 - elapsed_seconds / FADE_SECONDS.min(length_seconds / 2.0)).max(0.0);
    (rest * rest * (3.0 - 2.0 * rest)) as f32
}

/// Mixes `fraction` of `other` into `picture`. It mixes light, weighted by alpha, so that the scene does not dim.
pub fn cross_fade(picture: &mut RgbaImage, other: &RgbaImage, fraction: f32) {
    let (srgb, plain) = (&*SRGB, &*PLAIN);
    for (own, other) in picture.pixels_mut().zip(other.pixels()).filter(|(own, other)| **own != **other) {
        let weights = [plain.amount(own[3]) * (1.0 - fraction), plain.amount(other[3]) * fraction];
        let alpha = weights[0] + weights[1];
        for channel in 0..3 {
            let light = srgb.amount(own[channel]) * weights[0] + srgb.amount(other[channel]) * weights[1];
            own[channel] = srgb.byte(light / alpha.max(f32::MIN_POSITIVE));
        }
        own[3] = plain.byte(alpha);
    }
}
