//! Time is a value: any way of reaching a time gives the same particles, and edits keep to that.

use std::time::Duration;

use glam::vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::effect::Payload;
use sparkloom::player::{Sample, Shot};

use super::{assert_near, statistics};
use crate::rig::{Rig, play, program, shot};

/// One group of each kind of memory. The low step rate keeps replays short.
const SCENE: &str = r#"
    scene().step_rate(20);
    emitter("rockets").spawn_rate(9).life_time(0.2..0.4).cone(20, 5..6).force(gravity(5)).on_death("pop", 7);
    emitter("sparks").spawn_on("pop").life_time(0.2..0.3).radial_velocity(1..2).force(gravity(5))
        .output("ribbon").trail_life_time(0.2);
    emitter("full").burst(30, 0.35).life_time(0.3..0.6).capacity(40).cone(20, 5..6).force(gravity(5));
    emitter("sometimes full").spawn_rate(|t| if t < 1 { 200 } else { 10 }).life_time(0.3).capacity(20)
        .cone(20, 5..6).force(gravity(5));
    emitter("flock").spawn_rate(60).life_time(1..2).radial_velocity(1).collide_self(0.05)
        .force(align(0.5, 1)).force(attract("mouse", 2));
    send("echo").on_key("E");
    emitter("cycle").spawn_on("echo").life_time(0.1..0.3).capacity(50).radial_velocity(1).on_death("echo", 2);
    emitter("lowered").spawn_rate(20).life_time(0.5).update(|p, dt| { p.velocity.x += rand() * dt; });
    emitter("scripted").spawn_rate(20).life_time(0.5).update(|p, dt| { p.velocity.x += rand() * dt; }, `cpu`);
"#;

fn scene() -> Rig {
    let mut rig = play(SCENE);
    rig.0.timeline.record(|recording| {
        recording.point(0.3, vec3(1.0, 2.0, 0.0));
        recording.send("echo", 0.52, 3, Payload::default());
        recording.point(2.0, vec3(-1.0, 0.0, 0.0));
    });
    rig
}

/// Every particle and trail point. A slot is only a place in memory, so it is left out.
fn state(rig: &mut Rig, seconds: f64) -> Vec<Vec<Sample>> {
    let effect = rig.0.program().effect.clone();
    let of_emitter = |name: &str| [rig.particles(name, seconds), rig.trail_points(name, seconds)].concat();
    let mut state: Vec<_> = effect.emitters.iter().map(|it| it.name.name.as_str()).map(of_emitter).collect();
    state.iter_mut().flatten().for_each(|sample| sample.slot = 0);
    state
}

#[track_caller]
fn assert_same(found: Vec<Vec<Sample>>, expected: &[Vec<Sample>]) {
    for (emitter, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found.len(), expected.len(), "emitter {emitter}");
        found.iter().zip(expected).for_each(|(found, expected)| assert_eq!(found, expected, "emitter {emitter}"));
    }
}

/// Steps to a time without drawing.
fn approach(rig: &mut Rig, seconds: f64) {
    rig.0.particle(0, 0, &shot(seconds));
}

/// With no time allowed, each simulation group takes one step at most.
fn take_slice(rig: &mut Rig, seconds: f64) {
    let target = rig.0.target([8, 8]);
    rig.0.draw_slice(&Shot::new(seconds, [8, 8]), &target, Duration::ZERO);
    crate::rig::GPU.wait();
}

fn played(mut rig: Rig, seconds: f64, fps: f64) -> Vec<Vec<Sample>> {
    (0..(seconds * fps) as u32).for_each(|frame| approach(&mut rig, f64::from(frame) / fps));
    state(&mut rig, seconds)
}

#[test]
fn frame_rates_and_seeks_give_the_same_particles() {
    let expected = played(scene(), 4.03, 60.0);
    assert!(expected.iter().all(|particles| !particles.is_empty()));
    assert_same(played(scene(), 4.03, 10.0), &expected);
    assert_same(played(scene(), 4.03, 144.0), &expected);
    let mut rig = scene();
    assert_same(state(&mut rig, 4.03), &expected);
    approach(&mut rig, 7.0);
    assert_same(state(&mut rig, 4.03), &expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_order_of_seeks_gives_the_same_particles(
        seeks in prop::collection::vec((0.0..5.0, 0..12), 1..6),
        last in 0.0..5.0,
    ) {
        let mut rig = scene();
        // A seek that is given few slices is left unfinished.
        for (seconds, slices) in seeks {
            match slices {
                0..4 => approach(&mut rig, seconds),
                _ => (0..slices * 2).for_each(|_| take_slice(&mut rig, seconds)),
            }
        }
        assert_same(state(&mut rig, last), &played(scene(), last, 4.0));
    }
}

#[test]
fn input_that_is_recorded_in_the_past_is_replayed() {
    let mut rig = play(SCENE);
    approach(&mut rig, 3.0);
    let recording = scene().0.timeline.recording().clone();
    rig.0.timeline.record(|old| *old = recording);
    assert_same(state(&mut rig, 3.0), &state(&mut scene(), 3.0));
}

fn fountain(rate: u32, g: u32, more: &str) -> String {
    format!(r#"emitter("a").spawn_rate({rate}).life_time(2).cone(20, 5..6).force(gravity({g})){more};"#)
}

#[test]
fn an_edit_while_playing_lets_the_living_go_on_under_the_new_rules() {
    for (rate, old, new) in [(200, ".capacity(200)", ".capacity(400)"), (200, "", ""), (10, "", "")] {
        let mut rig = play(&fountain(100, 5, old));
        let before = rig.particles("a", 5.0);
        rig.0.swap(program(&fountain(rate, 9, new)), true).unwrap();
        let after = rig.particles("a", 5.5);
        let (elders, young): (Vec<&Sample>, Vec<_>) = after.iter().partition(|it| it.age > 0.499);
        assert_eq!((elders.len(), young.len()), (150, rate as usize / 2));
        for (before, after) in before[50..].iter().zip(elders) {
            assert_near(after.velocity, before.velocity - vec3(0.0, 4.5, 0.0), 1e-4);
        }
        assert_eq!(statistics(&mut rig, "a", 5.5).dropped, 0);
        assert_same(state(&mut rig, 5.25), &state(&mut play(&fountain(rate, 9, new)), 5.25));
    }
}

#[test]
fn an_edit_while_paused_equals_a_fresh_replay() {
    let mut rig = play(&fountain(100, 5, ""));
    rig.particles("a", 5.0);
    rig.0.swap(program(&fountain(150, 9, "")), false).unwrap();
    assert_same(state(&mut rig, 5.0), &state(&mut play(&fountain(150, 9, "")), 5.0));
}

#[test]
fn raising_the_capacity_ends_its_warning() {
    let mut rig = play(&fountain(100, 5, ".capacity(10)"));
    assert!(statistics(&mut rig, "a", 1.0).dropped > 0 && rig.0.problems().len() == 1);
    rig.0.swap(program(&fountain(100, 5, ".capacity(400)")), true).unwrap();
    assert_eq!((statistics(&mut rig, "a", 1.5).dropped, rig.0.problems().len()), (0, 0));
}

#[test]
fn living_particles_keep_their_attributes_when_two_lines_are_swapped() {
    let script = |attributes: [&str; 2]| {
        format!(
            "emitter(`a`).burst(1).life_time(9){}.update(`=a += 1; position = vec3(a, b, 0);`);",
            attributes.concat()
        )
    };
    let [a, b] = [".attribute(`a`, 0)", ".attribute(`b`, -5)"];
    let mut rig = play(&script([a, b]));
    let before = rig.particles("a", 1.0)[0].position;
    rig.0.swap(program(&script([b, a])), true).unwrap();
    assert_near(rig.particles("a", 1.5)[0].position, [before.x + 30.0, -5.0, 0.0], 1e-3);
}
