//! Births, events, recorded input, nodes and the camera, all without a GPU.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::effect::{ON_PLAY, ON_STOP, Payload};
use sparkloom::timeline::{Camera, Clock, SpawnBatch, Timeline, turn};

const EVER: f64 = f64::NEG_INFINITY;
const WEEK: f64 = 7.0 * 86_400.0;

fn effect(script: &str) -> Arc<sparkloom::effect::Effect> {
    let ran = crate::script::run(script);
    assert!(!ran.diagnostics.iter().any(|it| it.is_error()), "{script}\n{:?}", ran.diagnostics);
    Arc::new(ran.effect.unwrap())
}

/// The emitter under test comes first in each script.
fn timeline(script: &str) -> Timeline {
    Timeline::new(effect(script))
}

fn batches(timeline: &mut Timeline, after: f64, until: f64) -> Vec<SpawnBatch> {
    let mut batches = Vec::new();
    timeline.births(0, after, until, &mut batches);
    assert_eq!(timeline.count(0, after, until), batches.iter().map(|batch| batch.count).sum::<u64>());
    batches
}

fn births(timeline: &mut Timeline, after: f64, until: f64) -> Vec<(u64, f64)> {
    let each = |batch: SpawnBatch| (0..batch.count).map(move |index| (batch.first_id + index, batch.seconds(index)));
    batches(timeline, after, until).into_iter().flat_map(each).collect()
}

#[track_caller]
fn assert_births(got: &[(u64, f64)], expected: &[(u64, f64)]) {
    let same = |(a, b): (&(u64, f64), &(u64, f64))| a.0 == b.0 && (a.1 - b.1).abs() < 1e-7;
    assert!(got.len() == expected.len() && got.iter().zip(expected).all(same), "{got:?}\nis not\n{expected:?}");
}

#[track_caller]
fn assert_times(timeline: &mut Timeline, until: f64, expected: &[f64]) {
    assert_births(&births(timeline, EVER, until), &(0..).zip(expected.iter().copied()).collect::<Vec<_>>());
}

#[test]
fn timing_follows_its_formulas() {
    let cases: [(&str, f64, &[f64]); 19] = [
        (".spawn_rate(2)", 1.0, &[0.0, 0.5, 1.0]),
        (".spawn_rate(0)", 9.0, &[]),
        (".spawn_rate(2).delay(1)", 2.1, &[1.0, 1.5, 2.0]),
        (".spawn_rate(2).duration(1)", 9.0, &[0.0, 0.5]),
        (".spawn_rate(10).duration(0.3)", 9.0, &[0.0, 0.1, 0.2]),
        (".duration(0)", 9.0, &[]),
        (".spawn_rate(2).emitter_time(1.25)", 0.3, &[-1.25, -0.75, -0.25, 0.25]),
        (".spawn_rate(2).emitter_time(-1)", 1.5, &[1.0, 1.5]),
        (".spawn_rate(2).emitter_time(1).duration(1.2)", 9.0, &[-1.0, -0.5, 0.0]),
        // N = ⌈2 × 1.25⌉ = 3 and P = 3 / 2.
        (".spawn_type(\"burst\").spawn_rate(2).life_time(1.25)", 2.0, &[0.0, 0.0, 0.0, 1.5, 1.5, 1.5]),
        (".burst(2)", 9.0, &[0.0, 0.0]),
        (".burst(2, 1.5).duration(3)", 9.0, &[0.0, 0.0, 1.5, 1.5]),
        (".burst(2, 1).spawn_rate(1.6)", 1.3, &[0.0, 0.0, 0.0, 0.625, 1.0, 1.0, 1.25]),
        (".enable(false)", 9.0, &[]),
        (".spawn_rate(2).enable(|t| t < 0.75 || t >= 2.25)", 3.0, &[0.0, 0.5, 2.5, 3.0]),
        // Created disabled, it holds its clock; the delay runs meanwhile.
        (".spawn_rate(2).enable(|t| t >= 1.2)", 2.0, &[1.2, 1.7]),
        (".spawn_rate(2).delay(1).enable(|t| t >= 1.2)", 2.0, &[1.2, 1.7]),
        (".spawn_rate(2).delay(2).enable(|t| t >= 1.2)", 2.6, &[2.0, 2.5]),
        (".spawn_rate(|t| if t < 1 { 1.5 } else { 5 })", 1.4, &[0.0, 2.0 / 3.0, 1.1, 1.3]),
    ];
    for (setters, until, expected) in cases {
        println!("{setters}");
        assert_times(&mut timeline(&format!("emitter(\"e\"){setters};")), until, expected);
    }
}

#[test]
fn a_delay_hides_what_was_pre_charged() {
    let mut timeline = timeline(r#"emitter("e").spawn_rate(1).delay(1).emitter_time(2); mesh("m", "cube");"#);
    assert_times(&mut timeline, 0.5, &[-1.0, 0.0]);
    assert_eq!((timeline.shown_from(0), timeline.shown_from(1)), (1.0, EVER));
    assert_eq!(timeline.count(1, EVER, WEEK), 1);
}

#[test]
fn a_steady_rate_is_one_batch_after_a_week() {
    let mut timeline = timeline(r#"emitter("e").spawn_rate(1000);"#);
    let [batch] = &batches(&mut timeline, WEEK - 1.0, WEEK)[..] else { panic!("several batches") };
    assert_eq!((batch.first_id, batch.count), (604_799_001, 1000));
    assert!((batch.first_seconds - (WEEK - 0.999)).abs() < 1e-9);
    assert_eq!(batch.skipped, batch.first_id);
}

#[test]
fn births_lie_a_centimetre_apart_at_any_frame_rate() {
    for fps in [10, 60, 144] {
        let mut timeline =
            timeline(r#"emitter("e").spawn_rate(1000).source("s"); node("s").position(|t| [10 * t, 0, 0]);"#);
        let source = effect(r#"emitter("e"); node("s");"#).node("s").unwrap();
        let end = |frame: i32| f64::from(frame) / f64::from(fps);
        let all: Vec<_> = (0..fps).flat_map(|frame| births(&mut timeline, end(frame), end(frame + 1))).collect();
        assert_eq!(all.len(), 1000);
        for (id, seconds) in all {
            assert!((timeline.node(source, seconds).translation.x - id as f32 / 100.0).abs() < 1e-5);
        }
    }
}

#[test]
fn a_gap_in_the_rate_stores_up_nothing() {
    let mut timeline = timeline(r#"emitter("e").spawn_rate(|t| if t < 1 || t >= 11 { 100 } else { 0 });"#);
    let expected: Vec<_> = (0..150).map(|id| f64::from(id) / 100.0 + if id < 100 { 0.0 } else { 10.0 }).collect();
    assert_times(&mut timeline, 11.495, &expected);
}

#[test]
fn a_rising_rate_gives_its_integral() {
    // ∫ 20t dt = 10t², and birth 0 is at once.
    assert_eq!(timeline(r#"emitter("e").spawn_rate(|t| 20 * t);"#).count(0, EVER, 3.01), 91);
}

#[test]
fn a_burst_fills_its_capacity_exactly() {
    for capacity in [1, 63, 64, 65] {
        let mut timeline = timeline(&format!(r#"emitter("e").burst(1000).capacity({capacity});"#));
        assert_eq!(
            (births(&mut timeline, EVER, 0.5).len() as u64, timeline.dropped(0, 0.5)),
            (capacity, 1000 - capacity)
        );
    }
    assert_eq!(timeline(r#"emitter("e").burst(5000000).life_time(FOREVER);"#).count(0, EVER, 1.0), 5_000_000);
    let mut endless = timeline(r#"emitter("e").burst(7, 0.001).life_time(FOREVER);"#);
    assert_eq!(births(&mut endless, EVER, WEEK).len() as u64, sparkloom::limits::ENDLESS_CAPACITY);
}

#[test]
fn a_slot_is_free_again_when_its_particle_ends() {
    let mut timeline = timeline(r#"emitter("e").spawn_rate(4).life_time(1).capacity(2);"#);
    assert_births(&births(&mut timeline, EVER, 1.9), &[(0, 0.0), (1, 0.25), (4, 1.0), (5, 1.25)]);
    assert_eq!(timeline.dropped(0, WEEK - 0.1), 2 * 604_800);
}

#[test]
fn spawners_chain_and_pass_their_payload() {
    let mut timeline = timeline(
        r#"emitter("e").spawn_on("batch");
           spawner("batch").start_on("launch").spawn_rate(10).duration(0.3);
           send("launch").every(1.5).payload(#{ position: [1, 2, 3] });"#,
    );
    assert_times(&mut timeline, 1.65, &[0.0, 0.1, 0.2, 1.5, 1.6]);
    let late = batches(&mut timeline, 3599.0, 3601.0);
    assert_eq!((late.len(), late[0].first_id, late[0].count), (1, 7200, 3));
    assert_eq!(late[0].payload.as_ref().unwrap().position, Some(vec3(1.0, 2.0, 3.0)));
}

#[test]
fn spawn_on_makes_a_count_for_every_event_and_none_otherwise() {
    let mut timeline =
        timeline(r#"emitter("e").spawn_on("a").spawn_on("b"); send("a").at(2).at(1).count(2); send("b").at(1).at(1);"#);
    assert_times(&mut timeline, 9.0, &[1.0, 1.0, 1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn of_two_starts_in_one_step_the_last_runs_once() {
    let mut timeline = timeline(
        r#"emitter("e").start_on("go").burst(3);
           send("go").at(1.004).payload(#{ size: 2 }); send("go").at(1.002).payload(#{ size: 1 });"#,
    );
    let [batch] = &batches(&mut timeline, EVER, 2.0)[..] else { panic!("it ran twice") };
    assert_eq!((batch.count, batch.first_seconds, batch.payload.as_ref().unwrap().size), (3, 1.004, Some(2.0)));
}

#[test]
fn recorded_events_replay_until_earlier_input_takes_their_place() {
    let mut timeline = timeline(r#"emitter("e").spawn_rate(2);"#);
    timeline.record(|recording| recording.send(ON_STOP, 1.0, 1, Payload::default()));
    timeline.record(|recording| recording.send(ON_PLAY, 3.2, 1, Payload::default()));
    assert_eq!((timeline.take_changed_from(), timeline.take_changed_from()), (Some(1.0), None));
    assert_times(&mut timeline, 4.0, &[0.0, 0.5, 3.2, 3.7]);
    timeline.swap(effect(r#"emitter("e").spawn_rate(1);"#));
    assert_times(&mut timeline, 4.0, &[0.0, 3.2]);
    timeline.record(|recording| recording.point(2.0, Vec3::ONE));
    assert_times(&mut timeline, 4.0, &[0.0]);

    // While paused, the button that was pressed last counts.
    timeline.record(|recording| {
        [ON_PLAY, ON_STOP, ON_PLAY].into_iter().for_each(|name| recording.send(name, 5.0, 1, Payload::default()))
    });
    assert_times(&mut timeline, 6.0, &[0.0, 5.0, 6.0]);
}

#[test]
fn a_new_pointer_sample_leaves_the_past_alone() {
    let effect = effect(r#"node("tip").attach("mouse").position([0, 1, 0]);"#);
    let (tip, mut timeline) = (effect.node("tip").unwrap(), Timeline::new(effect));
    assert!(timeline.node_moves(tip) && !timeline.uses_pointer());
    timeline.record(|recording| recording.point(1.0, Vec3::X));
    let x = |timeline: &mut Timeline, seconds| timeline.node(tip, seconds).translation.x;
    assert_eq!([0.5, 1.5, 3.0].map(|seconds| x(&mut timeline, seconds)), [0.0, 1.0, 1.0]);
    timeline.record(|recording| recording.point(2.0, Vec3::X * 5.0));
    assert_eq!([1.5, 2.0, 3.0].map(|seconds| x(&mut timeline, seconds)), [1.0, 1.0, 5.0]);
    assert!(timeline.uses_pointer());
}

#[test]
fn nodes_nest() {
    let effect = effect(
        r#"node("b").attach("a").position([1, 0, 0]); node("a").rotation(|t| [0, 0, 90 * t]).scale(2).position([0, 0, 5]);"#,
    );
    let (b, mut timeline) = (effect.node("b").unwrap(), Timeline::new(effect));
    assert!(Vec3::from(timeline.node(b, 1.0).translation).abs_diff_eq(vec3(0.0, 2.0, 5.0), 1e-6));
    // z takes x to y, x takes y to z, and y takes z back to x.
    assert!((turn(Vec3::splat(90.0)) * Vec3::X).abs_diff_eq(Vec3::X, 1e-6));
}

#[test]
fn a_failing_track_gives_the_default_and_a_located_problem() {
    let mut timeline = timeline("camera()\n.fov(|t| if t < 1 { 30 } else { throw \"late\" });");
    assert_eq!([0.5, 2.0].map(|seconds| timeline.camera(seconds).fov_degrees), [30.0, 60.0]);
    let [problem] = &timeline.problems()[..] else { panic!("{:?}", timeline.problems()) };
    assert_eq!(problem.span.as_ref().unwrap().line_column().0, 2);
}

#[test]
fn a_fault_of_a_track_changes_no_other_time() {
    let script = "camera().fov(|t| if t > 1 && t < 2 { sqrt(-t) } else { 30 });
        emitter(`e`).spawn_rate(|t| if t > 1 && t < 2 { sqrt(-t) } else { 100 });";
    let mut timeline = timeline(script);
    assert_eq!([1.5, 0.5, 1.25, 3.0].map(|seconds| timeline.camera(seconds).fov_degrees), [60.0, 30.0, 60.0, 30.0]);
    // The default rate is 10.
    assert_eq!(timeline.count(0, EVER, 2.995), 100 + 10 + 100);
    assert_eq!(timeline.problems().len(), 2);
}

#[test]
fn a_long_sum_can_be_paused() {
    let mut timeline = timeline(r#"emitter("e").spawn_rate(|t| 10);"#);
    assert!(!timeline.advance(60.0, &|| true));
    assert!(timeline.advance(60.0, &|| false));
    assert_eq!(timeline.count(0, EVER, 60.0), 601);
}

#[test]
fn too_many_sources_of_events_are_a_located_problem() {
    let script =
        |sends| format!("\nemitter(\"e\").spawn_on(\"go\");\nfor i in 0..{sends} {{ send(\"go\").every(1); }}");
    let most = sparkloom::limits::EVENT_SOURCES;
    assert_eq!(timeline(&script(most)).count(0, EVER, 1.0), 2 * most as u64);
    let [problem] = &timeline(&script(most + 1)).problems()[..] else { panic!("no problem") };
    assert_eq!(problem.span.as_ref().unwrap().line_column().0, 2);
}

#[test]
fn the_camera_agrees_with_its_matrices() {
    let (size, point) = (Vec2::new(800.0, 400.0), vec3(1.0, 0.5, -2.0));
    for (position, orthographic_height) in
        [(vec3(3.0, 2.0, 10.0), None), (Vec3::Y * 9.0, None), (Vec3::ZERO, Some(4.0))]
    {
        let camera = Camera { position, look_at: Vec3::ZERO, fov_degrees: 60.0, orthographic_height };
        let clip = |point| (camera.projection(2.0) * camera.view()).project_point3(point);
        let pixel = camera.project(point, size).unwrap();
        assert!(pixel.abs_diff_eq((clip(point).truncate() * Vec2::new(0.5, -0.5) + 0.5) * size, 0.01));
        let (start, direction) = camera.ray(pixel, size);
        assert!((point - start).reject_from(direction).length() < 1e-4);
        let (near, far) = (clip(point).z, clip(point + direction).z);
        assert!(0.0 < far && far < near && near < 1.0);
    }
}

#[test]
fn the_clock_loops_and_steps() {
    let mut clock = Clock { speed: 2.0, ..Clock::default() };
    assert!(!clock.tick(1.0, Some(3.0)) && clock.tick(0.625, Some(3.0)));
    assert_eq!(clock.seconds, 0.25);
    clock.step(1, 10.0);
    clock.tick(1.0, None);
    assert_eq!((clock.seconds, clock.playing), (0.3, false));
    clock.step(-5, 10.0);
    assert_eq!(clock.seconds, 0.0);
}

const SPAWNS: [&str; 9] = [
    ".spawn_rate(30)",
    ".spawn_rate(7).emitter_time(1.3).delay(0.4)",
    ".spawn_rate(|t| 40 + 40 * sin(t * 3))",
    ".burst(5, 0.25).spawn_rate(12)",
    ".spawn_type(\"burst\").spawn_rate(9)",
    ".spawn_on(\"relay\").spawn_on(\"go\")",
    ".start_on(\"go\").spawn_rate(20).duration(0.5)",
    ".start_on(\"relay\").burst(3)",
    ".stop_on(\"go\").start_on(\"relay\").spawn_rate(60)",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_split_gives_the_same_births_and_capacity_drops_what_a_queue_would(
        spawn in 0..SPAWNS.len(),
        gated: bool,
        capacity in 1..40usize,
        // Whole steps, on which births fall but for rounding, and times between them.
        mut cuts in prop::collection::vec(prop_oneof![(0..360).prop_map(|step| f64::from(step) / 60.0), 0.0..6.0], 0..40),
    ) {
        let script = |more: &str| format!(
            r#"emitter("e").life_time(0.5){}{}{more}; send("go").every(0.7).count(2);
               spawner("relay").start_on("go").delay(0.1).spawn_rate(10).duration(0.35);"#,
            SPAWNS[spawn], if gated { ".enable(|t| t % 2 < 1.3)" } else { "" },
        );
        let all = births(&mut timeline(&script("")), EVER, 6.0);
        prop_assert!(!all.is_empty() && all.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1 && pair[1].1 >= pair[0].1 - 1e-12));
        let mut kept: Vec<(u64, f64)> = Vec::new();
        for birth in &all {
            if kept.iter().filter(|(_, born)| born + 0.5 > birth.1 + 1e-7).count() < capacity {
                kept.push(*birth);
            }
        }
        cuts.extend([EVER, 6.0]);
        cuts.sort_by(f64::total_cmp);
        for (more, expected) in [(String::new(), all), (format!(".capacity({capacity})"), kept)] {
            let mut split = timeline(&script(&more));
            let pieces: Vec<_> = cuts.windows(2).flat_map(|ends| births(&mut split, ends[0], ends[1])).collect();
            assert_births(&pieces, &expected);
        }
    }
}
