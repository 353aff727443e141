//! Particles that meet each other: flocks, contacts, chains and `other`.

use glam::{Vec3, vec3};
use sparkloom::player::Sample;

use super::{DT, assert_close, assert_near};
use crate::rig::{play, shot};

#[test]
fn the_grid_finds_the_neighbours_that_brute_force_finds() {
    // Few enough for the sort that ranks, then enough for several digits; about the origin, and far from it.
    for (count, side, middle) in [(150, 1.5, 0.0), (3000, 4.0, 0.0), (3000, 4.0, -300.0)] {
        let (low, high) = (middle - side, middle + side);
        let mut rig = play(&format!(
            r#"emitter("a").burst({count}).position([{low}, {low}, {low}]..[{high}, {high}, {high}])
                   .velocity([-1, -1, -1]..[1, 1, 1])
                   .force(separate(0.5, 2)).force(align(0.9, 3)).force(cohere(0.7, 4));"#
        ));
        let (before, after) = (rig.particles("a", 0.0), rig.particles("a", 1.0 / 60.0));
        assert_eq!(after.len(), count);
        for (me, stepped) in before.iter().zip(after) {
            let gap = |other: &Sample| me.position - other.position;
            let near: Vec<_> = before.iter().filter(|other| other.id != me.id && gap(other).length() < 0.9).collect();
            let within = |radius: f32| near.iter().filter(move |other| gap(other).length() < radius);
            let mean = |radius, of: &dyn Fn(&Sample) -> Vec3| {
                within(radius).map(|other| of(other)).sum::<Vec3>() / within(radius).count().max(1) as f32
            };
            let apart: Vec3 = within(0.5).map(|it| gap(it).normalize() * (1.0 - gap(it).length() / 0.5)).sum();
            let force = 2.0 * apart + 3.0 * mean(0.9, &|it| it.velocity - me.velocity) - 4.0 * mean(0.7, &gap);
            assert_near((stepped.velocity - me.velocity) / DT, force, 1e-3);
        }
    }
}

#[test]
fn two_balls_keep_their_momentum_and_their_share_of_the_closing_speed() {
    for (bounce, start) in [(0.0, 0.0), (0.5, 0.07), (1.0, 0.13)] {
        let mut rig = play(&format!(
            r#"emitter("a").burst(2).life_time(9).position("=vec3(id * 2 + {start:?}, 0, 0)")
                   .velocity("=vec3(3 - id * 4, 0, 0)").mass("=1 + 2 * id").collide_self(0.1).bounce({bounce:?})
                   .on_collision("click", 1);
               emitter("clicks").spawn_on("click").life_time(9);"#
        ));
        let [light, heavy] = rig.particles("a", 1.0)[..] else { panic!("there are two") };
        assert_near(light.velocity + 3.0 * heavy.velocity, Vec3::ZERO, 1e-3);
        assert_near(heavy.velocity - light.velocity, [4.0 * bounce, 0.0, 0.0], 1e-2);
        assert!(heavy.position.x - light.position.x > 0.199);
        assert_eq!(rig.particles("clicks", 1.0).len(), 2);
    }
}

#[test]
fn a_ball_pit_settles_into_a_calm_heap() {
    // Poured from above, and born all at one point.
    for (births, friction) in [("[-0.5, 0.5, -0.5]..[0.5, 6, 0.5]", 0.0), ("[0, 1, 0]", 0.3)] {
        let mut rig = play(&format!(
            r#"mesh("floor", "plane").scale(9).visible(false);
               let pit = emitter("a").burst(300).life_time(FOREVER).position({births}).force(gravity(9.8))
                   .collide_self(0.1).friction({friction:?}).collide("floor");
               for place in [[-1.1, 0, 0], [1.1, 0, 0], [0, 0, -1.1], [0, 0, 1.1]] {{
                   mesh(`${{place}}`, "cube").at(place).scale(if place[0] == 0 {{ [9, 99, 1] }} else {{ [1, 99, 9] }}).visible(false);
                   pit.collide(`${{place}}`);
               }}"#
        ));
        let (earlier, heap) = (rig.particles("a", 7.9), rig.particles("a", 8.0));
        assert_eq!(heap.len(), 300);
        let moved = heap.iter().zip(&earlier).map(|(now, was)| now.position.distance(was.position));
        let (speed, drift) =
            (heap.iter().map(|it| it.velocity.length()).sum::<f32>() / 300.0, moved.sum::<f32>() / 300.0);
        assert!(speed < 0.02 && drift < 0.002, "{speed} m/s, and {drift} m in 0.1 s");
        for (index, ball) in heap.iter().enumerate() {
            let place = ball.position;
            assert!(place.x.abs().max(place.z.abs()) < 0.501 && (0.099..2.0).contains(&place.y), "{place}");
            let nearest = heap[..index].iter().map(|other| other.position.distance(place)).fold(1.0, f32::min);
            assert!(nearest > 0.17, "two balls are {nearest} m apart");
        }
    }
}

#[test]
fn a_rope_hangs_still_and_stretches_by_hookes_law() {
    // The second is far too stiff for whole steps.
    for k in [1_000.0, 100_000.0] {
        let mut rig = play(&format!(
            r#"emitter("a").burst(12).life_time(FOREVER).position("=vec3(id * 0.2, 5, 0)").pin(0, [0, 5, 0])
                   .force(gravity(10)).force(linear_drag(3)).force(chain(0.2, {k}));"#
        ));
        let rope = rig.particles("a", 8.0);
        assert_eq!((rope.len(), rope[0].position), (12, vec3(0.0, 5.0, 0.0)));
        for link in rope.windows(2) {
            let weight_below = 10.0 * (12 - link[1].id) as f32;
            assert_near(link[0].position - link[1].position, [0.0, 0.2 + weight_below / k, 0.0], 1e-3);
            assert_near(link[1].velocity, Vec3::ZERO, 1e-2);
        }
    }
}

#[test]
fn a_chain_of_any_stiffness_gains_no_energy() {
    let mut rig = play(
        r#"emitter("a").burst(12).life_time(FOREVER).position("=vec3(id * 0.2, 5, 0)").pin(0, [0, 5, 0])
               .force(gravity(10)).force(linear_drag(0)).force(chain(0.2, 1e9));"#,
    );
    let rope = rig.particles("a", 3.0);
    let energy: f32 = rope.iter().map(|it| it.velocity.length_squared() / 2.0 + 10.0 * (it.position.y - 5.0)).sum();
    assert!(rope.len() == 12 && energy < 0.0, "{energy} J");
    rope.windows(2).for_each(|link| assert_close(link[0].position.distance(link[1].position), 0.2, 1e-3));
}

#[test]
fn other_gives_the_last_state_and_a_pin_follows_its_node() {
    let mut rig = play(
        r#"node("hand").position(|t| [6 * t, 0, 0]);
           emitter("a").burst(5).life_time(9).pin(0, "hand").force("=other(id + 1).alive ? other(0).velocity : vec3(0, 1, 0)")
               .update("=if (id > 0) position = other(id - 1).position;");"#,
    );
    for particle in rig.particles("a", 1.0) {
        assert_near(particle.position, [6.0 * (1.0 - particle.id as f32 * DT), 0.0, 0.0], 1e-4);
    }
    assert_near(rig.0.forces(0, 3, &shot(1.0))[0], [6.0, 0.0, 0.0], 1e-3);
    assert_eq!(rig.0.forces(0, 4, &shot(1.0)), [Vec3::Y]);
}

/// Two masses on one spring of 2 N/m swing at 2 rad/s.
#[test]
fn forces_between_particles_have_their_integrators_order() {
    for force in ["chain(0, 2)", "`=2 * (other(1 - id).position - position)`", "cohere(9, 2)"] {
        for (integrator, order) in [("euler", 1.0), ("midpoint", 2.0), ("rk4", 4.0)] {
            let [coarse, fine] = [5, 10].map(|rate| {
                let mut rig = play(&format!(
                    "emitter(`a`).burst(2).life_time(9).position(`=vec3(id * 2 - 1, 0, 0)`).force({force})
                         .integrator(`{integrator}`).step_rate({rate});"
                ));
                let particle = rig.particles("a", 1.0)[1];
                (particle.position.x - 2f32.cos()).hypot(particle.velocity.x / 2.0 + 2f32.sin())
            });
            assert_close((coarse / fine).log2(), order, 0.25);
        }
    }
}

/// Their distance obeys x'' = −2k x − 2c x'.
#[test]
fn a_chains_damping_is_a_damper_beside_each_spring() {
    let mut rig = play(
        "emitter(`a`).burst(2).life_time(9).position(`=vec3(id * 3, 0, 0)`).force(chain(2, 8, 0.5)).integrator(`rk4`);",
    );
    let (pair, turn) = (rig.particles("a", 2.0), (16f32 - 0.25).sqrt());
    let stretch = (-1f32).exp() * ((2.0 * turn).cos() + 0.5 / turn * (2.0 * turn).sin());
    assert_close(pair[1].position.x - pair[0].position.x, 2.0 + stretch, 1e-4);
}

#[test]
fn a_dense_flock_favours_neither_the_old_nor_the_young() {
    let mut rig = play(
        "emitter(`a`).burst(3000).life_time(9).position([0.1..0.9, 0.1..0.9, 0.1..0.9])
             .velocity(`=vec3(id < 1500 ? .1 : -.1, 0, 0)`).force(align(2, 5));",
    );
    assert_near(rig.particles("a", 0.2).iter().map(|it| it.velocity).sum::<Vec3>() / 3000.0, Vec3::ZERO, 1e-4);
}

#[test]
fn a_loop_over_four_thousand_others_runs_to_its_end_with_or_without_gaps() {
    for (ended, living) in [(-1, 4000.0), (1, 2000.0)] {
        let mut rig = play(&format!(
            "emitter(`a`).burst(4000).life_time(9).update(`=if (id % 2 == {ended}) alive = false;`)
                 .force(`=float count = 0; for (int i = 0; i < 4000; i++) {{ if (other(i).alive && other(i).position.z == 0) count += 1; }}
                     return vec3(0, count, 0);`);"
        ));
        let [before, after] = [2.0, 3.0].map(|steps| rig.particles("a", steps / 60.0)[0].velocity.y);
        assert_close((after - before) / DT, living, 0.1);
    }
}

#[test]
fn a_cradle_hands_its_speed_to_the_last_ball() {
    // The gaps are round numbers, so that contacts fall on the ends of steps.
    for (count, lifted, speed) in [(2, 1, 2.0), (5, 1, 2.0), (5, 2, 1.0), (12, 1, 3.0), (5, 1, 0.25)] {
        let mut rig = play(&format!(
            "emitter(`a`).burst({count}).life_time(FOREVER).collide_self(0.5).bounce(1)
                 .position(`=vec3(id < {lifted} ? id - 1 : id, 0, 0)`).velocity(`=vec3(id < {lifted} ? {speed:?} : 0, 0, 0)`);"
        ));
        for ball in rig.particles("a", 6.0) {
            assert_near(ball.velocity, Vec3::X * if ball.id + lifted >= count { speed } else { 0.0 }, 1e-3);
        }
    }
}

#[test]
fn a_slow_contact_in_free_fall_follows_the_bounce() {
    for (bounce, direction) in [(0.0, "1, 0, 0"), (0.5, "1, 0, 0"), (1.0, "0, 1, 0")] {
        let mut rig = play(&format!(
            "emitter(`a`).burst(2).life_time(9).position(`=vec3({direction}) * .413 * id`).force(gravity(9.8))
                 .velocity(`=vec3({direction}) * (.3 - .3 * id)`).bounce({bounce:?}).collide_self(0.1);"
        ));
        let pair = rig.particles("a", 1.5);
        assert_close(pair[0].velocity.distance(pair[1].velocity), 0.3 * bounce, 2e-3);
    }
}
