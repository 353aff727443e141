//! What a seek costs in steps and in memory, and the largest emitters.

use std::time::Duration;

use sparkloom::player::Progress;

use sparkloom::limits;
use sparkloom::player::Shot;

use super::{assert_near, fallen};
use crate::rig::{play, shot};

#[test]
fn a_seek_to_an_hour_takes_no_more_steps_than_one_to_a_minute() {
    let script = r#"
        scene().step_rate(20);
        mesh("floor", "plane").scale(99).visible(false);
        send("launch").every(1.5);
        emitter("rockets").spawn_on("launch").life_time(1).cone(20, 5..6).force(gravity(5)).on_death("pop", 20);
        emitter("sparks").spawn_on("pop").life_time(1..2).force(gravity(5)).collide("floor").on_collision("splash", 2);
        emitter("drops").spawn_on("splash").life_time(1).capacity(999);
        emitter("snow").spawn_rate(9).life_time(2).update(|p, dt| { p.position.y -= dt; }, `cpu`);"#;
    let [minute, hour] = [60.0, 3600.0].map(|seconds| {
        let mut rig = play(script);
        assert!(!rig.particles("sparks", seconds).is_empty());
        rig.0.steps_taken()
    });
    assert!(hour <= minute && minute < 20 * 60, "{hour} and {minute} steps");
}

#[test]
fn checkpoints_shorten_a_seek_back_and_stay_within_their_cap() {
    // Each copy is over 20 MiB, so the 16 that this passes would not fit.
    let mut rig = play(r#"emitter("a").burst(400000).life_time(FOREVER).force(gravity(0)).step_rate(1);"#);
    rig.0.particle(0, 0, &shot(16.0));
    assert!((limits::CHECKPOINT_BYTES / 2..=limits::CHECKPOINT_BYTES).contains(&rig.0.checkpoint_bytes()));
    let before = rig.0.steps_taken();
    assert_eq!(rig.0.particle(0, 0, &shot(14.0)).unwrap().age, 14.0);
    assert!(rig.0.steps_taken() - before <= 2);
}

#[test]
fn a_draw_that_is_out_of_time_takes_one_step_and_reports_its_progress() {
    let mut rig = play(r#"emitter("a").burst(9).life_time(FOREVER).force(gravity(0));"#);
    rig.0.timeline.reach(1.0);
    let (target, mut fractions) = (rig.0.target([8, 8]), Vec::new());
    loop {
        let before = rig.0.steps_taken();
        let progress = rig.0.draw_slice(&Shot::new(0.5, [8, 8]), &target, Duration::ZERO);
        assert!(rig.0.steps_taken() <= before + 1);
        match progress {
            Progress::Simulating(fraction) if rig.0.steps_taken() > before => fractions.push(fraction),
            Progress::Done => break,
            _ => crate::rig::GPU.wait(),
        }
    }
    assert_eq!(rig.0.steps_taken(), 31);
    assert!(fractions.len() >= 30 && fractions[..30].is_sorted() && fractions[29] < 1.0, "{fractions:?}");
}

#[test]
fn five_million_particles_are_simulated() {
    let mut rig = play(r#"emitter("a").burst(5000000).position("=vec3(id, 0, 0)").force(gravity(6));"#);
    for id in [0, 4_999_999] {
        let particle = rig.0.particle(0, id, &shot(2.0 / 60.0)).unwrap();
        assert_near(particle.position, [id as f32, -fallen(6.0, 2.0 / 60.0), 0.0], 1e-6);
    }
}

#[test]
fn small_and_large_pools_keep_the_same_survivors_as_a_formula() {
    // A pool is listed by one thread or by many, and the second of these grows from the one into the other.
    for rate in ["100", "|t| 4000 * t", "30000"] {
        let script = format!(r#"emitter("a").spawn_rate({rate}).life_time(0.1..0.9)"#);
        let [formula, stepped] = ["", ".force(gravity(0))"].map(|way| {
            play(&format!("{script}{way};")).particles("a", 1.21).iter().map(|it| it.id).collect::<Vec<_>>()
        });
        assert!(formula.len() > 30 && formula == stepped, "{rate}");
    }
}

#[test]
fn more_outputs_take_no_more_steps_and_change_no_particle() {
    let [one, three] = ["", r#".output("quad").output("cube").size(3).output("point")"#].map(|outputs| {
        let mut rig = play(&format!(r#"emitter("a").cone(30, 5).force(gravity(9)){outputs};"#));
        rig.picture(&Shot::new(0.75, [16, 16]));
        (rig.particles("a", 0.75), rig.0.steps_taken())
    });
    assert_eq!(one, three);
}
