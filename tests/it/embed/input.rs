//! The other program's clock, events, nodes and parameters, and saves while it plays.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use glam::{Mat4, Vec3};
use sparkloom::embed::{Matrix, Scene, Value};
use sparkloom::host::{Clock, Host};

use super::game::{DEVICE, Game};
use super::{HDR, SQUARE, assert_centre, assert_color, open, open_on};
use crate::scratch::{Scratch, eventually};

fn moved_to(x: f32, y: f32) -> Matrix {
    Mat4::from_translation(Vec3::new(x, y, 0.0)).to_cols_array_2d()
}

/// Runge-Kutta is exact for a constant force.
fn thrown() -> String {
    format!(r#"{SQUARE}.position([-3, 0, 0]).velocity([2, 3, 0]).force(gravity(2)).integrator("rk4");"#)
}

fn thrown_to(seconds: f64) -> [f32; 2] {
    [-3.0 + 2.0 * seconds, 3.0 * seconds - seconds * seconds].map(|metres| metres as f32)
}

/// The clock of a processor that is held up all the time.
#[derive(Default)]
struct Stalling(AtomicU64);

impl Clock for Stalling {
    fn now(&self) -> Duration {
        Duration::from_millis(self.0.fetch_add(9, Ordering::Relaxed))
    }
}

#[test]
fn a_scene_can_move_to_a_render_thread() {
    let mut scene = open(HDR, SQUARE);
    let picture = std::thread::spawn(move || Game::new(HDR).exact(&mut scene, 1.0)).join().unwrap();
    assert_centre(&picture, 0.0, 0.0);
}

#[test]
fn a_simulation_shows_in_every_frame_of_straight_play() {
    for rate in [24.0, 60.0, 144.0] {
        let mut scene = open_on(Host { clock: Arc::new(Stalling::default()), ..Host::default() }, HDR, &thrown());
        let game = Game::new(HDR);
        game.exact(&mut scene, 0.1);
        for frame in 1..40 {
            let seconds = 0.1 + f64::from(frame) / rate;
            let [x, y] = thrown_to(seconds);
            assert_centre(&game.play(&mut scene, seconds), x, y);
        }
    }
}

#[test]
fn a_seek_replays_over_some_frames() {
    let mut scene = open(HDR, &thrown());
    let game = Game::new(HDR);
    for seconds in [2.5, 0.5, 3.0, 1.0] {
        let picture =
            eventually("the replay", || Some(game.play(&mut scene, seconds)).filter(|it| it.red_area() > 0.0));
        let [x, y] = thrown_to(seconds);
        assert_centre(&picture, x, y);
    }
}

#[test]
fn a_closure_keeps_up_with_one_frame_a_step_and_catches_up_by_polling() {
    let mut scene =
        open(HDR, &format!("{SQUARE}.position([-3, 0, 0]).update(|p, dt| {{ p.position.x += 3 * dt; }}, `cpu`);"));
    let game = Game::new(HDR);
    let mut last = game.exact(&mut scene, 0.5).red_centre().x;
    for frame in 31..=60 {
        let seconds = f64::from(frame) / 60.0;
        let x = game.play(&mut scene, seconds).red_centre().x;
        assert!(x >= last && x <= 3.0 * seconds as f32 - 3.0 + 0.05, "{x} after {last} at {seconds} s");
        last = x;
    }
    assert!(last > -0.75, "{last}");

    scene.set_time(1.5);
    eventually("the closure", || scene.poll().then_some(()));
    assert_centre(&game.play(&mut scene, 1.5), 1.5, 0.0);
}

#[test]
fn a_node_moves_evenly_between_frames_and_a_seek_replays_it() {
    let mut scene = open(HDR, &format!(r#"node("hand").at([3, 3, 0]); {SQUARE}.attach("hand");"#));
    let game = Game::new(HDR);
    assert_centre(&game.exact(&mut scene, 0.5), 3.0, 3.0);
    scene.set_time(1.0);
    scene.set_node("hand", moved_to(-2.0, 0.0));
    scene.set_node("nobody", moved_to(1.0, 1.0));
    assert_centre(&game.play(&mut scene, 1.0), -2.0, 0.0);
    scene.set_time(2.0);
    scene.set_node("hand", moved_to(2.0, 2.0));
    scene.set_node("hand", [[f32::NAN; 4]; 4]);
    assert_centre(&game.play(&mut scene, 2.0), 2.0, 2.0);
    assert_centre(&game.exact(&mut scene, 1.25), -1.0, 0.5);
    assert_centre(&game.exact(&mut scene, 0.25), 3.0, 3.0);
}

#[test]
fn a_node_moves_while_time_stands_still() {
    for motion in ["", ".force(gravity(0))"] {
        let script = format!(r#"node("hand"); {SQUARE}.attach("hand"); emitter("other").visible(false){motion};"#);
        let mut scene = open(HDR, &script);
        let game = Game::new(HDR);
        game.exact(&mut scene, 1.0);
        for x in [1.0, -2.0] {
            scene.set_node("hand", moved_to(x, 0.0));
            assert_centre(&game.exact(&mut scene, 1.0), x, 0.0);
        }
    }
}

#[test]
fn a_node_keeps_up_with_frames_that_are_shorter_than_steps() {
    let falling = r#"emitter("e").size(1).color("lime").position([0, -2, 0]).force(gravity(9));"#;
    let mut scene = open(HDR, &format!(r#"node("hand"); {SQUARE}.attach("hand"); {falling}"#));
    let game = Game::new(HDR);
    game.exact(&mut scene, 0.5);
    for frame in 1..12 {
        let seconds = 0.5 + f64::from(frame) / 144.0;
        let x = frame as f32 / 2.0 - 3.0;
        scene.set_time(seconds);
        scene.set_node("hand", moved_to(x, 2.0));
        let picture = game.play(&mut scene, seconds);
        assert_centre(&picture, x, 2.0);
        assert!(picture.0.iter().any(|texel| texel.y > 0.5), "the simulation is missing from frame {frame}");
    }
}

#[test]
fn an_event_has_the_count_and_the_payload_that_the_script_declares() {
    let script = r#"
        send("hit").count(3).payload(#{ position: [1, 2, 0] });
        emitter("e").spawn_on("hit").life_time(9).size(1).color("red").blending("additive");"#;
    let mut scene = open(HDR, script);
    let game = Game::new(HDR);
    assert_eq!(game.exact(&mut scene, 1.0).red_area(), 0.0);
    scene.send("hit", None);
    assert_color(game.play(&mut scene, 1.5).at(1.0, 2.0), Vec3::X * 3.0);
    assert_eq!(scene.diagnostics(), []);
}

#[test]
fn simulated_particles_are_born_where_the_node_was() {
    let mut scene = open(HDR, &format!(r#"node("hand"); {SQUARE}.delay(0.25).source("hand").force(gravity(0));"#));
    let game = Game::new(HDR);
    for frame in 0..=15 {
        let seconds = f64::from(frame) / 30.0;
        scene.set_time(seconds);
        scene.set_node("hand", moved_to(4.0 * seconds as f32, 1.0));
        let picture = game.play(&mut scene, seconds);
        if frame == 0 {
            game.exact(&mut scene, seconds);
        } else if seconds > 0.25 {
            assert_centre(&picture, 1.0, 1.0);
        }
    }
    game.exact(&mut scene, 0.1);
    assert_centre(&game.exact(&mut scene, 0.4), 1.0, 1.0);
}

#[test]
fn a_moved_mesh_is_a_collider() {
    let script = format!(
        r#"mesh("floor", "plane").scale(9).visible(false);
        {SQUARE}.position([0, 1, 0]).force(gravity(20)).collide("floor").bounce(0);"#
    );
    let mut scene = open(HDR, &script);
    scene.set_node(
        "floor",
        (Mat4::from_translation(Vec3::Y * -2.0) * Mat4::from_scale(Vec3::splat(9.0))).to_cols_array_2d(),
    );
    assert_centre(&Game::new(HDR).exact(&mut scene, 2.0), 0.0, -2.0);
}

#[test]
fn an_event_starts_particles_at_its_time_and_place() {
    for motion in ["", ".force(gravity(0))"] {
        let script =
            format!(r#"emitter("e").spawn_on("hit").life_time(9).size(1).color("red").velocity([1, 0, 0]){motion};"#);
        let mut scene = open(HDR, &script);
        let game = Game::new(HDR);
        assert_eq!(game.exact(&mut scene, 1.0).red_area(), 0.0);
        scene.send("hit", Some([-2.0, 1.0, 0.0]));
        scene.send("unheard", None);
        assert_centre(&game.play(&mut scene, 1.125), -1.875, 1.0);
        assert_centre(&game.exact(&mut scene, 3.0), 0.0, 1.0);
        assert_eq!(game.exact(&mut scene, 0.5).red_area(), 0.0);
        assert_centre(&game.exact(&mut scene, 2.0), -1.0, 1.0);
    }
}

#[test]
fn each_kind_of_parameter_can_be_set() {
    let script = format!(
        r#"{SQUARE}.size(param("side", 1)).position(param("place", [0, 0, 0]))
            .color(param("tint", "lime")).visible(param("shown", false));"#
    );
    let mut scene = open(HDR, &script);
    let game = Game::new(HDR);
    scene.set_param("side", Value::Number(2.0));
    scene.set_param("place", Value::Vector([1.0, -2.0, 0.0]));
    scene.set_param("tint", Value::Color([1.0, 0.0, 0.0, 1.0]));
    scene.set_param("shown", Value::Flag(true));
    let picture = game.exact(&mut scene, 1.0);
    assert_centre(&picture, 1.0, -2.0);
    assert!((picture.red_area() - 4.0).abs() < 0.1);

    scene.set_param("side", Value::Flag(true));
    scene.wait();
    assert!(scene.diagnostics()[0].message.contains("the parameter `side`"), "{:?}", scene.diagnostics());
    assert_centre(&game.play(&mut scene, 1.0), 1.0, -2.0);
}

#[test]
fn a_save_is_taken_in_and_a_bad_one_keeps_the_last_good_scene() {
    let scratch = Scratch::new();
    let mut scene = Scene::open(&DEVICE.0, &DEVICE.1, HDR, scratch.path("a.rhai"));
    let game = Game::new(HDR);
    scene.wait();
    assert!(scene.diagnostics()[0].is_error());
    assert_eq!(game.play(&mut scene, 1.0).red_area(), 0.0);

    let save = |scene: &mut Scene, text: &str| {
        let compiles = scene.compiles();
        scratch.write("a.rhai", text);
        eventually("the reload", || {
            game.play(scene, 1.0);
            (scene.compiles() > compiles).then_some(())
        });
    };
    let [x, y] = thrown_to(1.0);
    save(&mut scene, &thrown());
    assert_centre(&game.exact(&mut scene, 1.0), x, y);

    save(&mut scene, "emitter(");
    assert!(scene.diagnostics()[0].is_error());
    assert_centre(&game.play(&mut scene, 1.0), x, y);

    save(&mut scene, &thrown().replace("red", "lime"));
    assert_color(game.exact(&mut scene, 1.0).at(x, y), Vec3::Y);
}
