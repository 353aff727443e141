//! Particles that a Rhai closure updates.

use super::{assert_close, assert_near};
use crate::rig::{play, shot};

#[test]
fn a_closure_lives_through_the_same_time_as_its_particle() {
    let script = r#"emitter("a").spawn_rate(7).life_time(9).velocity([0, 1, 0]).attribute("clock", 0).update(|p, dt| {
               p.clock += dt;
               p.position.x = p.clock;
               p.size = 2 * p.clock;
               p.color = "red";
               if p.id == 3 && p.age > 0.1 { p.alive = false; }
           });"#;
    for script in [script, &script.replace("});", "}, `cpu`);")] {
        let particles = play(script).particles("a", 0.95);
        assert_eq!(particles.iter().map(|it| it.id).collect::<Vec<_>>(), [0, 1, 2, 4, 5, 6]);
        for particle in particles {
            let age = 0.95 - particle.id as f32 / 7.0;
            assert_near(particle.position, [age, age, 0.0], 1e-5);
            assert_close(particle.size, 2.0 * age, 1e-5);
            assert_eq!(particle.color.to_array(), [1.0, 0.0, 0.0, 1.0]);
        }
    }
}

#[test]
fn a_closure_that_resets_the_age_keeps_its_particles_through_a_seek() {
    let mut rig = play(
        r#"emitter("a").spawn_rate(10).life_time(0.2).step_rate(20).update(|p, dt| { if p.age > 0.09 { p.age = 0; } }, `cpu`);"#,
    );
    assert_eq!(rig.particles("a", 5.05).len(), 51);
}

#[test]
fn a_closure_that_fails_or_never_ends_is_located_and_the_rest_plays_on() {
    // Rhai does not say where in a function it was stopped, so the closure stands for its loop.
    for (fault, its_line) in [("p.position = [1][p.id + 1];", 2), ("loop {}", 1)] {
        let script = format!(
            r#"emitter("bad").spawn_rate(9).update(|p, dt| {{
                   if p.age > 0.5 {{ {fault} }}
               }});
               emitter("good").burst(3).life_time(9).force(gravity(1));"#
        );
        let mut rig = play(&script);
        assert_eq!(rig.0.particles(1, &shot(0.75)).len(), 3);
        let problems = rig.0.problems();
        let [problem] = &problems[..] else { panic!("{problems:?}") };
        let line = script[..problem.span.as_ref().unwrap().range.start].lines().count();
        assert!(problem.is_error() && line == its_line, "{problem:?}");

        // Only `good` takes steps from here on.
        let before = rig.0.steps_taken();
        assert_eq!(rig.0.particles(1, &shot(3.75)).len(), 3);
        assert_eq!(rig.0.steps_taken() - before, 180);
        assert_eq!(rig.0.particles(0, &shot(0.25)).len(), 3);
    }
}

#[test]
fn a_state_that_is_not_finite_ends_that_particle_alone() {
    let mut rig =
        play(r#"emitter("a").burst(3).update(|p, dt| { p.velocity.x = sqrt(abs(p.id - 1) - 0.5); }, `cpu`);"#);
    assert_eq!(rig.particles("a", 0.5).iter().map(|it| it.id).collect::<Vec<_>>(), [0, 2]);
}
