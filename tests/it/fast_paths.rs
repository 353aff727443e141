//! Each fast path gives the picture that the plain one does. Kernels are chosen on the software path alone, so on
//! the GPU path both of their pictures are plain.

use image::RgbaImage;
use sparkloom::player::FastPath::{self, *};
use sparkloom::player::Shot;

use crate::rig::*;
use crate::scratch::Scratch;

const SIZE: [u32; 2] = [317, 203];
const CAMERA: &str = "camera().position([1, 2, 9]).look_at([0, 0, 0]); scene().background(`#203040`);";
const WALL: &str = "mesh(`wall`, `cube`).scale([3, 4, 1]).rotation([0, 30, 10]).lit(false).color(`#406020`);";
const SPARKS: &str = "emitter(`e`).burst(3000).life_time(FOREVER).position([-9..9, -6..6, -2..2]).blending(`additive`)
    .color(`#402010`..`#ffe0c0`).opacity(0.2..1)";
const STREAMERS: &str = "emitter(`e`).burst(40).life_time(FOREVER).output(`ribbon`).ribbon_segments(80)
    .ribbon_path(`=vec3(9 * sin(3 * p + id), 5 * sin(4 * p + 7 * id), 2 * cos(5 * p + 3 * id))`)
    .blending(`additive`).color([`orange`, `skyblue`]).opacity([0.8, 0.2])";
const PUFFS: &str = "emitter(`e`).burst(300).life_time(FOREVER).position([-9..9, -6..6, -2..2]).size(2..5)
    .color(`#402010`..`#ffe0c0`).opacity(0.1..0.6)";

/// A folder with the picture `ramp.png`.
struct Trial(Scratch);

impl Trial {
    fn new() -> Self {
        let scratch = Scratch::new();
        let texel = |x: u32, y: u32| [4 * x as u8, 4 * y as u8, 200, 255 - 2 * (x + y) as u8].into();
        RgbaImage::from_fn(64, 64, texel).save(scratch.path("ramp.png")).unwrap();
        Self(scratch)
    }

    /// A hard edge that passes within rounding of a pixel's centre may fall on either side of it. So a few pixels in
    /// a thousand may differ by more than 2 of 255.
    fn compare(&self, path: FastPath, script: &str) {
        let shots = [false, true].map(|fast_paths| Shot { fast_paths, ..Shot::new(1.0, SIZE) });
        let mut player = play_in(self.0.folder(), &format!("{CAMERA} {script};")).0;
        let target = player.target(SIZE);
        let [plain, fast] = shots.map(|shot| {
            player.draw(&shot, &target);
            player.read(&target)
        });
        assert_eq!(player.problems(), []);
        assert_eq!(player.fast_paths().contains(&path), is_software() || path == EightBit, "{script}");
        let far = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
            (0..4).any(|component| a[component].abs_diff(b[component]) > 2)
        };
        let (differing, all) = (plain.pixels().zip(fast.pixels()).filter(far).count(), plain.pixels().len());
        let drawn = plain.pixels().filter(|pixel| pixel.0 != [0x20, 0x30, 0x40, 255]).count();
        assert!(drawn > all / 100, "{script} draws {drawn} pixels");
        assert!(differing <= drawn / 500, "{differing} of {drawn} pixels differ in {script}");
    }
}

#[test]
fn splatted_sprites_look_like_drawn_ones() {
    let trial = Trial::new();
    for setters in [
        ".size(0.01..0.05)",
        ".size(0.02..0.7).texture(`blob`)",
        ".size(0.05..0.4).texture(`ramp.png`)",
        ".size(0.05..0.1).texture(`spark`).velocity([-1..1, -1..1, 0]).stretch(0.1..1.5)",
        ".size(0.1..0.4).rotation(0..360).texture(`ramp.png`).texture_frame([2, 2]).randomize_frames(true)",
        ".output(`point`)",
    ] {
        trial.compare(Splat, &format!("{WALL} {SPARKS}{setters}"));
    }
    trial.compare(Splat, &format!("scene().fog(`black`, 5..14); {SPARKS}.size(0.1).texture(`disc`).alpha_test(0.5)"));
}

#[test]
fn splatted_ribbons_look_like_drawn_ones() {
    let trial = Trial::new();
    for setters in [
        ".ribbon_width(0.01)",
        ".ribbon_width(0.02..1).ribbon_shape(`taper`)",
        ".ribbon_width(0.3).ribbon_twist([0, 720]).texture(`ramp.png`)",
    ] {
        trial.compare(Splat, &format!("{WALL} {STREAMERS}{setters}"));
    }
    trial.compare(Splat, &format!("camera().position([0, 0, 1]); {STREAMERS}.ribbon_width(0.03)"));
}

#[test]
fn a_very_bright_pile_does_not_wrap_round() {
    let pile = ".burst(20000).position([0, 0, 0]).size(0.3).opacity(1).color(rgb(10, 4, 0))";
    let picture = play(&format!("{CAMERA} {SPARKS}{pile};")).picture(&Shot::new(1.0, SIZE));
    assert_eq!(picture[(SIZE[0] / 2, SIZE[1] / 2)].0, [255, 255, 0x40, 255]);
    let trial = Trial::new();
    trial.compare(
        Splat,
        &format!("scene().exposure(0.01).tone_mapping(`reinhard`); {SPARKS}.size(0.2).color(rgb(9, 3, 1))"),
    );
}

#[test]
fn a_layer_of_large_sprites_looks_like_drawn_ones() {
    let trial = Trial::new();
    for setters in [
        "",
        ".texture(`smoke`).rotation(0..360).scale_xyz([1, 0.5..2, 1])",
        ".texture(`ramp.png`).sort(false)",
        ".texture(`ramp.png`).blending(`premultiplied`).opacity(0.1)",
        ".texture(`blob`).blending(`additive`).opacity(0.1)",
        ".texture(`ramp.png`).texture_frame([2, 2]).uv_mode(`flipbook_blend`).tex_index(0..3)",
    ] {
        trial.compare(Layer, &format!("{WALL} {PUFFS}{setters}"));
    }
    trial.compare(
        Layer,
        &format!("scene().fog(`gray`, 5..14); {PUFFS}.texture(`blob`).position([-4..4, -4..4, -9..12])"),
    );
}

#[test]
fn splats_keep_their_place_among_the_things_that_dim_them() {
    let trial = Trial::new();
    for other in [
        "emitter(`smoke`).burst(20).life_time(9).position([-6..6, -4..4, -2..2]).size(1..3).color(`navy`).opacity(0.8);",
        "label(`Hello`).size(3).color(`navy`);",
        "mesh(`ball`, `sphere`).scale(4).color(`navy`).opacity(0.7);",
        "ribbon(`band`).ribbon_width(1).ribbon_path(`=vec3(12 * p - 6, sin(9 * p), 4 * p - 2)`).color(`navy`);",
    ] {
        trial.compare(Splat, &format!("{other} {SPARKS}.size(0.1)"));
        trial.compare(Splat, &format!("{other} {STREAMERS}.ribbon_width(0.05)"));
    }
}

#[test]
fn only_a_few_layers_are_blended_in_bytes() {
    let trial = Trial::new();
    for setters in [".opacity(0.01)", "", ".blending(`multiply`)", ".blending(`subtractive`)"] {
        for space in ["linear", "srgb"] {
            let pile = format!("{PUFFS}.position([0..1, 0..1, 3]).texture(`disc`){setters}");
            trial.compare(EightBit, &format!("scene().blend_space(`{space}`); {WALL} {pile}.burst(3)"));
            let mut deeper = play(&format!("{pile}.burst(5);"));
            let target = deeper.0.target(SIZE);
            deeper.0.draw(&Shot::new(1.0, SIZE), &target);
            assert_eq!(deeper.0.fast_paths(), []);
        }
    }
}

#[test]
fn the_top_of_the_deepest_pile_is_drawn() {
    for count in [30_000, 40_000] {
        let pile = format!(
            "emitter(`e`).burst({count}).life_time(FOREVER).position([0, 2, 0]).size(16).texture(`snowflake`).sort(false)
                .color(`=id < {count} - 20 ? vec3(1, 0, 0) : vec3(0, 0, 1)`);"
        );
        let mut rig = play(&pile);
        let picture = rig.picture(&Shot::new(0.0, [33, 33]));
        assert_eq!(rig.0.fast_paths().contains(&Layer), is_software() && count == 30_000);
        assert_eq!(picture[(16, 12)].0, [0, 0, 255, 255], "{count}");
    }
}
