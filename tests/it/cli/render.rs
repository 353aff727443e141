//! `sparkloom render`, and the window's stand-in where there is no display.

use std::fs::File;

use image::RgbaImage;

use super::{PROGRAM, Running};
use crate::film::read_back;
use crate::scratch::{Scratch, eventually};

/// A white square that moves right at 1 m/s, in a picture 8 m high. At 8 pixels a metre it is 8 pixels wide.
const MOVER: &str = r#"scene().background("black");
    camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(8);
    emitter("a").burst(1).life_time(100).position([-3, 0, 0]).velocity([1, 0, 0]).size(1);"#;

/// The place in metres of the middle of what is lit, in a 64×64 picture of `MOVER`.
fn place(picture: &RgbaImage) -> f64 {
    let light = || picture.enumerate_pixels().map(|(x, _, pixel)| (f64::from(x) + 0.5, f64::from(pixel[0])));
    let middle = light().map(|(x, light)| x * light).sum::<f64>() / light().map(|(_, light)| light).sum::<f64>();
    ((middle - 32.0) / 8.0 * 10.0).round() / 10.0
}

#[test]
fn a_picture_shows_its_instant_and_is_the_same_on_every_run() {
    let scratch = Scratch::with_script(MOVER);
    for name in ["a.png", "b.png"] {
        let ran = scratch.sparkloom(&format!("render a.rhai --time 4.5 --size 64x64 -o {name}")).ok();
        assert!(ran.out.is_empty() && !ran.err.contains("error"), "{}", ran.err);
    }
    let picture = scratch.picture("a.png");
    assert_eq!((place(&picture), picture[(0, 0)].0), (1.5, [0, 0, 0, 255]));
    assert_eq!(picture, scratch.picture("b.png"));
}

#[test]
fn a_range_runs_from_its_start_to_just_before_its_end_in_every_format() {
    let scratch = Scratch::with_script(MOVER);
    let render = |options: &str| scratch.sparkloom(&format!("render a.rhai --time 1..3 --size 64x64 {options}")).ok();
    let expected = [-2.0, -1.5, -1.0, -0.5];
    for name in ["a.gif", "a.apng", "a.mp4", "a.webm"] {
        render(&format!("--fps 2 -o {name}"));
        let (frames, seconds) = read_back(&scratch.path(name));
        let sharp = |frame: &RgbaImage| image::imageops::contrast(frame, 100.0);
        assert_eq!(frames.iter().map(|frame| place(&sharp(frame))).collect::<Vec<_>>(), expected, "{name}");
        assert!((seconds - 2.0).abs() < 0.01, "{name}");
    }
    render("--fps 2 -o f##.png");
    assert_eq!([0, 1, 2, 3].map(|frame| place(&scratch.picture(&format!("f0{frame}.png")))), expected);
    render("--sheet 2x2 -o sheet.png");
    let sheet = scratch.picture("sheet.png");
    let cell = |index: u32| image::imageops::crop_imm(&sheet, index % 2 * 64, index / 2 * 64, 64, 64).to_image();
    assert_eq!([0, 1, 2, 3].map(|index| place(&cell(index))), expected);
    assert_eq!(scratch.names().len(), 10);
}

#[test]
fn a_loop_starts_with_what_would_follow_its_end() {
    let scratch = Scratch::with_script(MOVER);
    scratch.sparkloom("render a.rhai --time 1..5 --fps 2 --size 64x64 --loop -o a.apng").ok();
    let places: Vec<f64> = read_back(&scratch.path("a.apng")).0.iter().map(place).collect();
    // The second frame is half the square at 1.5 s and half that at 5.5 s.
    assert_eq!(places, [2.0, 0.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5]);
}

#[test]
fn a_soft_white_sprite_has_no_dark_fringe() {
    let scratch = Scratch::with_script(
        r#"scene().background("navy"); emitter("a").burst(1).position([0, 2, 0]).texture("blob").size(8);"#,
    );
    scratch.sparkloom("render a.rhai --time 0.5 --size 64x64 --transparent -o a.png").ok();
    let picture = scratch.picture("a.png");
    assert!(picture[(0, 0)][3] == 0 && picture.pixels().filter(|pixel| (1..200).contains(&pixel[3])).count() > 500);
    for pixel in picture.pixels() {
        let over_white = |channel: usize| 255.0 - f32::from(255 - pixel[channel]) * f32::from(pixel[3]) / 255.0;
        assert!((0..3).all(|channel| over_white(channel) >= 254.0), "{pixel:?}");
    }
}

#[test]
fn transparent_fire_and_smoke_in_srgb_over_a_black_page_is_the_opaque_picture() {
    let scratch = Scratch::with_script(
        r#"scene().background("black").blend_space("srgb");
        emitter("smoke").spawn_rate(20).life_time(3).cone(30, 1..2).texture("smoke").size(3).color("gray").opacity(0.4);
        emitter("fire").spawn_rate(60).cone(30, 2..3).texture("blob").size(2).color("orangered").blending("additive");"#,
    );
    scratch.sparkloom("render a.rhai --time 3 --size 96x96 --transparent -o clear.png").ok();
    scratch.sparkloom("render a.rhai --time 3 --size 96x96 -o opaque.png").ok();
    let (clear, opaque) = (scratch.picture("clear.png"), scratch.picture("opaque.png"));
    assert!(clear[(0, 0)][3] == 0 && opaque.pixels().filter(|pixel| pixel[0] > 30).count() > 300);
    for (clear, opaque) in clear.pixels().zip(opaque.pixels()) {
        let error =
            |component: usize| f32::from(clear[component]) * f32::from(clear[3]) / 255.0 - f32::from(opaque[component]);
        assert!((0..3).all(|component| error(component).abs() <= 2.0), "{clear:?} against {opaque:?}");
    }
}

#[test]
fn blend_modes_that_alpha_cannot_hold_get_a_warning() {
    for mode in ["multiply", "subtractive"] {
        let scratch = Scratch::with_script(&format!("emitter(`a`).blending(`{mode}`);"));
        let said = |flag: &str| scratch.sparkloom(&format!("render a.rhai --size 8x8 -o a.png{flag}")).ok().err;
        assert!(said(" --transparent").contains(&format!("cannot hold `{mode}`")));
        assert!(!said("").contains("warning"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_a_picture_follows_each_good_save_and_outlives_a_bad_one() {
    let (scratch, elsewhere) = (Scratch::with_script("broken("), Scratch::new());
    scratch.write("a.png", "mine");
    let mut command = scratch.command(PROGRAM);
    command.arg("a.rhai").env("TMPDIR", elsewhere.folder()).stderr(File::create(scratch.path("said")).unwrap());
    let _running = Running(command.spawn().unwrap());
    let hear =
        |words: &str, times| eventually(words, || (scratch.text("said").matches(words).count() == times).then_some(()));

    hear("stays as it was", 1);
    let said = scratch.text("said");
    let output =
        said.lines().find_map(|line| line.strip_prefix("there is no display, so the picture goes to ")).unwrap();
    let corner = || image::open(output).unwrap().into_rgba8()[(0, 0)].0;
    scratch.write("a.rhai", r#"scene().background("red");"#);
    hear("wrote", 1);
    scratch.write("a.rhai", r#"scene().background("blue"); emitter("a").texture("gone.png");"#);
    hear("stays as it was", 2);
    assert_eq!(corner(), [255, 0, 0, 255]);
    scratch.write("a.rhai", r#"scene().background("lime");"#);
    hear("wrote", 2);
    assert_eq!((corner(), &*scratch.text("a.png")), ([0, 255, 0, 255], "mine"));
}

#[test]
fn one_picture_under_a_numbered_name_is_its_first_frame() {
    let scratch = Scratch::with_script("");
    assert!(scratch.sparkloom("render a.rhai --size 8x8 -o g-###.png --first-number 7").ok().err.contains("g-007.png"));
    assert_eq!(scratch.names(), ["a.rhai", "g-007.png"]);
}

#[test]
fn a_closure_that_is_moved_to_the_large_stack_prints_once() {
    let scratch = Scratch::with_script(
        "camera().at(|t| { if t == 2 { print(\"here\"); for i in 0..5000 { [t]; } } [0, 0, 9] });",
    );
    let slow = scratch.sparkloom("render a.rhai --size 8x8 --time 2 -o a.png").ok().err;
    scratch.write("a.rhai", scratch.text("a.rhai").replace("5000", "1"));
    let quick = scratch.sparkloom("render a.rhai --size 8x8 --time 2 -o a.png").ok().err;
    assert!(quick.contains("here"));
    assert_eq!(slow, quick);
}
