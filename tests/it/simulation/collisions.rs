//! Particles against planes, cubes, spheres and distance snippets.

use glam::{Vec3, vec3};

use super::{assert_close, assert_near, only};
use crate::rig::{Rig, play};

/// One particle that meets `solid`. All of these share one shader.
fn throw(solid: &str, settings: &str) -> Rig {
    play(&format!(
        r#"{solid}.visible(false);
           emitter("a").burst(1).life_time(99).position([0, 1, 0]).velocity([0, 0, 0]).acceleration([0, 0, 0])
               .bounce(0).friction(0).collide_radius(0).collide("solid"){settings};"#
    ))
}

const FLOOR: &str = r#"mesh("solid", "plane").scale(100)"#;

#[test]
fn a_bounce_keeps_its_share_of_the_speed_into_and_along_the_surface() {
    for (bounce, friction) in [(0.0, 0.0), (0.6, 0.0), (1.0, 0.25)] {
        let mut rig = throw(FLOOR, &format!(".velocity([2, -7, 0]).bounce({bounce}).friction({friction})"));
        let (particle, after) = (only(&mut rig, "a", 1.0), vec3(2.0 * (1.0 - friction), 7.0 * bounce, 0.0));
        assert_near(particle.velocity, after, 1e-5);
        assert_near(particle.position, vec3(2.0 / 7.0, 0.0, 0.0) + after * 6.0 / 7.0, 1e-3);
    }
}

#[test]
fn a_sphere_a_turned_cube_and_a_distance_reflect_about_their_normals() {
    let ball = r#"mesh("solid", "sphere").scale(2).at([-0.6, -2, 0])"#;
    let ramp = r#"mesh("solid", "cube").scale(2).at([0, -2, 0]).rotation([0, 0, -30])"#;
    let field = play(
        r#"emitter("a").burst(1).life_time(9).position([0, 1, 0]).velocity([0, -5, 0]).bounce(1)
               .collide("=distance(position, vec3(-0.6, -2, 0)) - 1");"#,
    );
    let fall = ".velocity([0, -5, 0]).bounce(1)";
    let (round, slope) = (vec3(0.6, 0.8, 0.0), vec3(0.5, 0.75f32.sqrt(), 0.0));
    for (mut rig, normal) in [(throw(ball, fall), round), (throw(ramp, fall), slope), (field, round)] {
        assert_near(only(&mut rig, "a", 1.0).velocity, (-5.0 * Vec3::Y).reflect(normal), 0.02);
    }
}

#[test]
fn nothing_passes_through_a_thin_thing_and_the_resting_lie_still() {
    for collider in [r#""slab""#, r#""=abs(position.y) - 0.005""#] {
        let mut rig = play(&format!(
            r#"mesh("slab", "cube").scale([50, 0.01, 50]).visible(false);
               emitter("a").burst(200).life_time(9).position([-1, 1, -1]..[1, 9, 1]).velocity([0, -100, 0])
                   .force(gravity(9.8)).bounce(0).collide({collider});"#
        ));
        let (early, late) = (rig.particles("a", 1.0), rig.particles("a", 2.0));
        assert_eq!(late.len(), 200);
        for (early, late) in early.iter().zip(late) {
            assert!((0.005..0.007).contains(&late.position.y), "{late:?}");
            assert_near(late.position, early.position, 1e-4);
            assert_near(late.velocity, Vec3::ZERO, 1e-3);
        }
    }
}

#[test]
fn a_bouncing_ball_comes_to_rest_at_its_radius_at_any_step_rate() {
    for rate in [30, 60, 600] {
        let settings = format!(".acceleration([0, -9.8, 0]).bounce(0.6).collide_radius(0.25).step_rate({rate})");
        let particle = only(&mut throw(FLOOR, &settings), "a", 2.5);
        assert_near(particle.position, [0.0, 0.25, 0.0], 1e-3);
        assert_near(particle.velocity, Vec3::ZERO, 0.05);
    }
}

#[test]
fn sliding_follows_coulombs_law() {
    let mut rig = throw(FLOOR, ".position([0, 0, 0]).velocity([4, 0, 0]).acceleration([0, -10, 0]).friction(0.2)");
    assert_close(only(&mut rig, "a", 1.0).velocity.x, 4.0 - 0.2 * 10.0, 1e-3);
    let stopped = only(&mut rig, "a", 3.0);
    assert_close(stopped.position.x, 4.0 * 4.0 / (2.0 * 0.2 * 10.0), 0.05);
    assert_near(stopped.velocity, Vec3::ZERO, 1e-4);
}

#[test]
fn a_moving_collider_strikes_what_lies_in_its_way() {
    let bat = r#"mesh("solid", "cube").scale([0.01, 9, 9]).at(|t| [30 * t - 5.2, 0, 0])"#;
    let particle = only(&mut throw(bat, ".bounce(0.5)"), "a", 1.0);
    assert_near(particle.velocity, [45.0, 0.0, 0.0], 1e-2);
    assert_close(particle.position.x, 45.0 * (1.0 - 5.195 / 30.0), 1e-2);
}

#[test]
fn a_moving_floor_drags_only_by_friction() {
    let belt = format!("{FLOOR}.at(|t| [3 * t, 0, 0])");
    let resting = ".position([0, 0, 0]).acceleration([0, -10, 0])";
    assert_near(only(&mut throw(&belt, resting), "a", 2.0).position, Vec3::ZERO, 1e-3);
    assert_near(only(&mut throw(&belt, &format!("{resting}.friction(0.5)")), "a", 2.0).velocity, [3.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_surface_that_grows_or_moves_gives_its_speed() {
    let grown = throw("mesh(`solid`, `sphere`).scale(|t| 0.1 + 4 * t)", ".bounce(1)");
    let field = |distance| {
        play(&format!("emitter(`a`).burst(1).life_time(9).position([0, 1, 0]).bounce(1).collide(`={distance}`);"))
    };
    for mut rig in [grown, field("length(position) - .05 - 2 * t"), field("abs(position.y - .05 - 2 * t)")] {
        let particle = only(&mut rig, "a", 1.0);
        assert_near(particle.velocity, [0.0, 4.0, 0.0], 0.01);
        assert_close(particle.position.y, 1.0 + 4.0 * (1.0 - 0.95 / 2.0), 0.01);
    }
}

#[test]
fn nothing_slides_through_a_thin_wall_still_or_moving() {
    let meshes = |speed| {
        format!(
            "mesh(`floor`, `plane`).scale(900); mesh(`wall`, `cube`).scale([0.01, 9, 90]).at(|t| [5 - {speed} * t, 0, 0]);
             sliding.collide(`floor`).collide(`wall`);"
        )
    };
    let distances =
        |speed| format!("sliding.collide(`=position.y`).collide(`=abs(position.x - 5 + {speed} * t) - .005`);");
    let still = "sliding.collide(`=position.y`).collide(`=abs(position.x - 5) - .005`);".to_owned();
    for (colliders, wall_speed) in [(meshes(0), 0.0), (meshes(9), 9.0), (still, 0.0), (distances(9), 9.0)] {
        for speed in [5.0, 40.0] {
            let mut rig = play(&format!(
                "let sliding = emitter(`a`).burst(200).life_time(9).position([0..1, 0.001, -5..5]).velocity([{speed:?}, 0, 0])
                     .force(gravity(9.8)); {colliders}"
            ));
            for particle in rig.particles("a", 1.3) {
                assert!(
                    particle.position.x < 5.0 - wall_speed * 1.3 && particle.position.y < 0.002,
                    "{colliders} {particle:?}"
                );
                assert_near(particle.velocity, [-wall_speed - 0.5 * (speed + wall_speed), 0.0, 0.0], 0.1);
            }
        }
    }
}
