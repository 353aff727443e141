//! Formula emitters, read back from the GPU and held against their maths.

mod births;
mod bounds;
mod motion;
mod nodes;
mod paths;
mod random;
mod ribbons;
mod trails;
mod values;

use glam::{Vec3, vec3};
use sparkloom::player::Sample;

use crate::rig::*;

/// The particles of an emitter that has these setters.
fn particles(setters: &str, seconds: f64) -> Vec<Sample> {
    play(&format!("emitter(`e`){setters};")).particles("e", seconds)
}

#[track_caller]
fn assert_at(found: Vec3, wanted: Vec3) {
    assert!(found.distance(wanted) < 2e-3, "{found} is not {wanted}");
}

#[track_caller]
fn assert_all(found: impl IntoIterator<Item = f32>, wanted: &[f32]) {
    let found: Vec<f32> = found.into_iter().collect();
    let close = found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-3);
    assert!(close && found.len() == wanted.len(), "{found:?} is not {wanted:?}");
}

/// Kolmogorov and Smirnov's test, which an even spread fails once in ten thousand.
#[track_caller]
fn assert_even(values: impl IntoIterator<Item = f32>, low: f32, high: f32) {
    let mut shares: Vec<f32> = values.into_iter().map(|value| (value - low) / (high - low)).collect();
    shares.sort_by(f32::total_cmp);
    let count = shares.len() as f32;
    let gap = shares.iter().enumerate().map(|(rank, share)| (share - rank as f32 / count).abs()).fold(0.0, f32::max);
    assert!(count >= 500.0 && gap < 2.23 / count.sqrt(), "{count} values are {gap} from even in {low}..{high}");
    assert!(shares.iter().all(|share| (-1e-3..1.001).contains(share)), "a value is outside {low}..{high}");
}

/// Within four standard errors.
#[track_caller]
fn assert_fraction(samples: &[Sample], wanted: f32, counts: impl Fn(&Sample) -> bool) {
    let count = samples.len() as f32;
    let share = samples.iter().filter(|sample| counts(sample)).count() as f32 / count;
    assert!((share - wanted).abs() <= 4.0 * (wanted * (1.0 - wanted) / count).sqrt(), "{share} is not {wanted}");
}
