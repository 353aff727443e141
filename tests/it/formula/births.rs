//! When particles are born, and how old they are.

use super::*;

const WEEK: f64 = 7.0 * 86_400.0;

#[test]
fn timing_properties_give_the_ages_of_their_formulas() {
    let cases: &[(&str, f64, &[f32])] = &[
        ("", 0.25, &[0.25, 0.15, 0.05]),
        ("spawnRate: 2; lifeTime: 1.5", 2.25, &[1.25, 0.75, 0.25]),
        ("spawnRate: 2; delay: 1", 0.9, &[]),
        ("spawnRate: 2; delay: 1", 1.6, &[0.6, 0.1]),
        ("spawnRate: 2; lifeTime: 3; duration: 1", 2.25, &[2.25, 1.75]),
        ("duration: 0", 0.5, &[]),
        ("enable: false", 0.5, &[]),
        ("spawnRate: 2; emitterTime: 10.25", 0.0, &[0.75, 0.25]),
        ("spawnRate: 2; emitterTime: 2; delay: 1", 0.9, &[]),
        ("spawnRate: 2; emitterTime: 2.25; delay: 1", 1.0, &[0.75, 0.25]),
        // A pool of ⌈2 × 1.25⌉ = 3, and so a period of 1.5 s.
        ("spawnType: burst; spawnRate: 2; lifeTime: 1.25", 1.0, &[1.0; 3]),
        ("spawnType: burst; spawnRate: 2; lifeTime: 1.25", 1.4, &[]),
        ("spawnType: burst; spawnRate: 2; lifeTime: 1.25", 1.6, &[0.1; 3]),
        ("spawnType: burst; spawnRate: 2; duration: 1.5", 1.75, &[0.75; 2]),
        ("spawnType: burst; spawnRate: 2; duration: 1.5", 2.25, &[]),
        ("direction: backward; spawnRate: 2; lifeTime: 1.25", 0.2, &[]),
        ("direction: backward; spawnRate: 2; lifeTime: 1.25", 0.9, &[0.6, 1.1]),
        // The births at 0 and 0.5 s fly to their ends, and no later one is let in.
        ("direction: backward; spawnRate: 2; lifeTime: 2; duration: 1", 1.75, &[0.25, 0.75]),
    ];
    for (attributes, seconds, ages) in cases {
        println!("{attributes} at {seconds}");
        assert_all(particles(&format!(".aframe(`{attributes}`)"), *seconds).iter().map(|it| it.age), ages);
    }
}

#[test]
fn a_pause_in_the_rate_or_in_enable_stores_up_nothing() {
    for pause in [".spawn_rate(|t| if t < 1 || t >= 11 { 100 } else { 0 })", ".enable(|t| t < 1 || t >= 11)"] {
        let found = particles(&format!(".spawn_rate(100){pause}.life_time(20)"), 11.5);
        let born_in = |from: f32, to: f32| found.iter().filter(|it| (from..to).contains(&(11.5 - it.age))).count();
        assert!(born_in(-1.0, 1.02).abs_diff(100) <= 2 && born_in(10.98, 12.0).abs_diff(50) <= 2, "{pause}");
        assert_eq!(born_in(1.02, 10.98), 0);
    }
}

#[test]
fn odd_lives_are_refused_in_place_or_end_in_time() {
    for (life, longest, mean) in [("1e-9", 1e-9, 0.0), ("0..1", 1.0, 0.5), ("3..1", 3.0, 2.0)] {
        let found = particles(&format!(".spawn_rate(1000).life_time({life}).velocity([1, 0, 0])"), 10.0005);
        assert!(found.iter().all(|it| it.age <= longest && it.position.is_finite()), "{life}");
        assert!((found.len() as f32 - 1000.0 * mean).abs() <= 100.0 * mean, "{life}: {}", found.len());
    }
    for script in ["emitter(`e`).life_time(0);", "emitter(`e`).life_time(-1);", "emitter(`e`).burst(1e10);"] {
        assert!(compile(script).diagnostics.iter().any(|fault| fault.is_error() && fault.span.is_some()), "{script}");
    }
}

#[test]
fn a_burst_fills_its_capacity_exactly() {
    for capacity in [1, 63, 64, 65] {
        assert_eq!(particles(&format!(".burst(1000).capacity({capacity})"), 0.5).len(), capacity);
    }
}

#[test]
fn a_moving_source_leaves_even_gaps_at_any_frame_rate() {
    let script = "node(`hand`).position(|t| [10 * t, 0, 0]); emitter(`e`).source(`hand`).spawn_rate(1000);";
    for rate in [10, 60, 144] {
        let mut rig = play(script);
        let found = (0..=rate / 2).map(|frame| rig.particles("e", f64::from(frame) / f64::from(rate))).last().unwrap();
        assert_eq!(found.len(), 501);
        assert!(found.iter().all(|it| (it.position.x - it.id as f32 / 100.0).abs() < 1e-4), "at {rate} a second");
    }
}

#[test]
fn ages_are_as_fine_after_a_week() {
    let mut rig = play("emitter(`e`).spawn_rate(4).velocity([10, 0, 0]);");
    for frame in 1..6 {
        let age = f64::from(frame) / 144.0;
        let newest = *rig.particles("e", WEEK + age).last().unwrap();
        assert_eq!(newest.id, 4 * WEEK as u32);
        assert!((newest.position.x - 10.0 * age as f32).abs() < 1e-4);
    }
}

#[test]
fn an_endless_particle_wraps_as_smoothly_after_a_week() {
    let mut rig = play(
        "emitter(`e`).burst(50).delay(0.3).life_time(FOREVER).velocity([-1, -3, 0]..[1, -1, 0])
            .wrap([-4, 0, -4]..[4, 7, 4]);",
    );
    // The clock is handed over in parts of 256 s, so the seams between those are crossed too.
    for start in [1.0, 255.995, 256.295, 511.995, WEEK, WEEK + 127.995] {
        let [before, after] = [start, start + 0.01].map(|seconds| rig.particles("e", seconds));
        assert_eq!(before.len(), 50);
        for (before, after) in before.iter().zip(&after) {
            let (slip, sides) = (after.position - before.position - before.velocity * 0.01, vec3(8.0, 7.0, 8.0));
            assert!((slip - (slip / sides).round() * sides).length() < 5e-4, "at {start} s it slips by {slip}");
        }
    }
}

#[test]
fn a_recycled_slot_repeats_its_particle() {
    for (recycle, repeats) in [(true, 20), (false, 0)] {
        let script = format!("emitter(`e`).spawn_rate(20).velocity([0, 1, 0]..[1, 2, 1]).recycle({recycle});");
        let mut rig = play(&script);
        let [early, late] = [1.01, 4.01].map(|seconds| rig.particles("e", seconds));
        assert_eq!(early.iter().zip(&late).filter(|(early, late)| early.velocity == late.velocity).count(), repeats);
        assert!(early.windows(2).all(|pair| pair[0].velocity != pair[1].velocity));
    }
}

#[test]
fn a_pool_of_millions_has_a_slot_for_each_birth() {
    let program = program("emitter(`e`).spawn_rate(15000001);");
    assert_eq!(program.effect.emitters[0].estimated_particles(), 15_000_001);
}
