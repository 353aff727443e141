//! Trails, ribbons and strips behind simulated and scripted particles.

use glam::vec3;
use sparkloom::player::Shot;

use super::{assert_near, fallen};
use crate::rig::{play, shot};

#[test]
fn a_trail_lies_where_its_particle_was_and_outlasts_it() {
    for motion in ["force(gravity(4))", "update(|p, dt| { p.position.y = -2 * p.age * (p.age + dt); }, `cpu`)"] {
        let mut rig = play(&format!(
            r#"emitter("a").burst(1).life_time(2).velocity([1, 0, 0]).{motion}.trail_interval(0.1).trail_life_time(0.52);"#
        ));
        for (seconds, ages) in [(1.25, &[1.25, 1.2, 1.1, 1.0, 0.9, 0.8][..]), (2.25, &[2.0, 1.9, 1.8]), (2.6, &[])] {
            let points = rig.trail_points("a", seconds);
            assert_eq!(points.len(), ages.len(), "{motion} at {seconds} s");
            // A closure does not see the step in which its particle ends.
            let within = |age: f32| if age == 2.0 && motion.starts_with("update") { 0.15 } else { 1e-3 };
            for (point, age) in points.iter().zip(ages) {
                assert_near(point.position, vec3(*age, -fallen(4.0, *age), 0.0), within(*age));
            }
        }
    }
}

#[test]
fn a_ribbon_never_runs_on_to_the_next_owner_of_its_slot() {
    let mut rig = play(
        r#"emitter("a").spawn_rate(20).life_time(0.3).capacity(4).position("=vec3(id % 2 * 10 - 5, 0, 0)")
               .velocity([0, 9, 0]).force(gravity(1)).output("ribbon").ribbon_width(0.2).trail_life_time(0.17);"#,
    );
    let ribbons: Vec<_> = (0..40).flat_map(|frame| rig.0.ribbons(0, 0, &shot(f64::from(frame) * 0.037))).collect();
    assert!(ribbons.len() > 100);
    for ribbon in ribbons {
        let side = 5f32.copysign(ribbon.positions[0].x);
        assert!(ribbon.positions.iter().all(|corner| (corner.x - side).abs() < 0.11), "{ribbon:?}");
    }
    let first = rig.picture(&Shot::new(2.0, [64, 36]));
    rig.picture(&Shot::new(5.0, [64, 36]));
    assert!(first == rig.picture(&Shot::new(2.0, [64, 36])) && first.pixels().any(|pixel| pixel[0] > 60));
}

#[test]
fn a_strip_runs_through_the_living_in_id_order() {
    let mut rig =
        play(r#"emitter("a").spawn_rate(10).life_time(0.3..1).velocity([1, 0, 0]).force(gravity(3)).output("strip");"#);
    let (living, strips) = (rig.particles("a", 3.05), rig.0.ribbons(0, 0, &shot(3.05)));
    // A round join has several cross-sections at one particle.
    let mut middles: Vec<_> = strips[0].positions.chunks(2).map(|corners| corners[0].midpoint(corners[1])).collect();
    middles.dedup_by(|next, kept| next.abs_diff_eq(*kept, 1e-5));
    assert_eq!((strips.len(), middles.len()), (1, living.len()));
    for (particle, middle) in living.iter().rev().zip(middles) {
        assert_near(middle, particle.position, 1e-4);
    }
}
