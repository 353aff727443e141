//! Faint layers and deep piles add up to what the formula says, on every path.

use sparkloom::gpu::{Gpu, GpuOptions};
use sparkloom::player::Player;

use super::*;

const ORANGE: &str = "#ff8030";

fn orange() -> Vec3 {
    vec3(255.0, 128.0, 48.0).map(|byte| to_linear(byte / 255.0))
}

/// The light in the middle of a pile on a grey background, with and without the fast paths.
fn assert_pile(gpu: &Gpu, count: u32, opacity: f64, size: f32) {
    let grey = to_linear(128.0 / 255.0);
    let sum = (f64::from(count) * opacity) as f32;
    let left = (1.0 - opacity).powi(count as i32) as f32;
    for (blending, light) in [("additive", grey + orange() * sum), ("normal", grey * left + orange() * (1.0 - left))] {
        let script = format!(
            "{OPENING} camera().orthographic(16.1); scene().background(`#808080`);
            speck(0, 0, 0).burst({count}).size({size}).color(`{ORANGE}`).opacity({opacity:.12}).blending(`{blending}`);"
        );
        let mut rig = Rig(Player::new(gpu, program(&script)).unwrap());
        for fast_paths in [false, true] {
            Paper::of(&mut rig, &Shot { fast_paths, ..square(0.0) }).assert([0.0, 0.0], light);
        }
    }
}

#[test]
fn a_pile_of_any_depth_adds_up() {
    for (count, opacity) in [(200, 0.002), (5_000, 1e-4), (100_000, 7e-6), (1_000_000, 5e-7), (1_000_000, 1.3e-7)] {
        assert_pile(&GPU, count, opacity, 0.1);
    }
    assert_pile(&GPU, 3_000, 2e-4, 9.0);
}

#[test]
fn a_device_that_blends_in_half_floats_adds_faint_sprites_up_too() {
    let options = GpuOptions { half_floats: true, ..GpuOptions::from_environment().unwrap() };
    let gpu = Gpu::with_options(&options).unwrap();
    assert!(!gpu.blends_wide());
    for (count, opacity) in [(200, 0.002), (5_000, 1e-4), (100_000, 7e-6)] {
        assert_pile(&gpu, count, opacity, 0.1);
    }
}

#[test]
fn a_pile_of_ribbons_or_shaded_sprites_adds_up() {
    for setters in [
        ".shade(`=color`)",
        ".output(`cube`)",
        ".output(`ribbon`).trail_life_time(0.5).ribbon_segments(1).ribbon_width(0.3).ribbon_path(`=vec3(p - .52, 0, 0)`)",
    ] {
        let pile = format!("speck(0, 0, 0).burst(20000).size(0.3).blending(`additive`).opacity(0.00002){setters};");
        Paper::of(&mut flat(&pile), &square(1.0)).assert([0.0, 0.0], WHITE * 0.4);
    }
}

#[test]
fn a_faint_texture_adds_up_across_its_width() {
    let paper = draw("speck(0, 0, 0).burst(100000).size(0.8).texture(`blob`).blending(`additive`).opacity(0.000008);");
    for tenths in 0..4 {
        let x = tenths as f32 / 10.0;
        paper.assert([x, 0.0], WHITE * 0.8 * (1.0 - x / 0.4));
    }
}
