//! Plays scripts inside another program: on its device and target, and with its input.

mod game;
mod input;
mod target;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use sparkloom::embed::{Scene, TargetFormat};
use sparkloom::host::{Host, MemoryFiles};
use wgpu::TextureFormat;

use game::{DEVICE, PIXELS_A_METRE, Picture};

const HDR: TargetFormat = TargetFormat {
    color: TextureFormat::Rgba16Float,
    depth: Some(TextureFormat::Depth32Float),
    reversed_depth: false,
    samples: 1,
};

/// One red square of 1 m, for more setters to follow.
const SQUARE: &str = r#"emitter("square").burst(1).life_time(100).size(1).color("red")"#;

fn open_on(host: Host, format: TargetFormat, script: &str) -> Scene {
    let files = Arc::new(MemoryFiles::default());
    files.insert("test.rhai", script);
    let mut scene = Scene::open_on(Host { files, ..host }, &DEVICE.0, &DEVICE.1, format, "test.rhai");
    scene.wait();
    scene
}

fn open(format: TargetFormat, script: &str) -> Scene {
    open_on(Host::default(), format, script)
}

#[track_caller]
fn assert_color(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 0.01), "{found} is not {expected}");
}

#[track_caller]
fn assert_centre(picture: &Picture, x: f32, y: f32) {
    let found = picture.red_centre();
    assert!(found.abs_diff_eq(Vec2::new(x, y), 0.6 / PIXELS_A_METRE), "{found} is not [{x}, {y}]");
}
