//! Simulated and scripted particles. Emitters that differ only in numbers share their shaders, which keeps this quick.

mod collisions;
mod conservation;
mod crowds;
mod events;
mod lowered;
mod motion;
mod scale;
mod scripted;
mod seeking;
mod trails;

use glam::Vec3;
use sparkloom::player::{Sample, Shot, Statistics};

use crate::rig::Rig;

const DT: f32 = 1.0 / 60.0;

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, within: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= within, "{found} is not within {within} of {expected}");
}

#[track_caller]
fn assert_close(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

/// The one particle of an emitter.
#[track_caller]
fn only(rig: &mut Rig, name: &str, seconds: f64) -> Sample {
    let particles = rig.particles(name, seconds);
    assert_eq!(particles.len(), 1, "`{name}` at {seconds} s");
    particles[0]
}

fn statistics(rig: &mut Rig, name: &str, seconds: f64) -> Statistics {
    rig.picture(&Shot::new(seconds, [16, 16]));
    rig.0.statistics()[rig.index(name)]
}

/// Where Euler's steps take a fall from rest by a time: half a step ahead of the parabola.
fn fallen(g: f32, seconds: f32) -> f32 {
    g * seconds * (seconds + DT) / 2.0
}
