//! What the laws of motion keep, on seeded random scenes. Each kind of scene has one shader.

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::player::Sample;

use super::{assert_close, assert_near, only};
use crate::rig::play;

const G: f32 = 9.8;

fn dropped(integrator: &str, height: f32, bounce: f32) -> String {
    format!(
        "mesh(`floor`, `plane`).scale(10);
         emitter(`a`).burst(1).life_time(FOREVER).position([0, {height:?}, 0]).force(gravity({G})).collide(`floor`)
             .bounce({bounce:?}).integrator(`{integrator}`);"
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_elastic_ball_keeps_its_energy_under_every_integrator(height in 0.2f32..5.0) {
        // Euler's velocities are half a step out, one way or the other.
        for (integrator, lead) in [("auto", 0.5), ("explicit_euler", -0.5), ("midpoint", 0.0), ("rk4", 0.0)] {
            let ball = only(&mut play(&dropped(integrator, height, 1.0)), "a", 12.0);
            let speed = ball.velocity.y - G * lead / 60.0;
            assert_close(ball.position.y + speed * speed / (2.0 * G), height, 2e-3);
        }
    }

    /// The hops are a geometric series. Those that are shorter than a step and a half are left out.
    #[test]
    fn a_lossy_ball_stops_when_the_series_of_its_hops_ends(height in 0.5f32..2.0, bounce in 0.5f32..0.9) {
        let end = f64::from((2.0 * height / G).sqrt() * (1.0 + bounce) / (1.0 - bounce));
        let left_out = f64::from(1.5 / 60.0 / (1.0 - bounce));
        for integrator in ["auto", "rk4"] {
            let mut rig = play(&dropped(integrator, height, bounce));
            let mut fastest_after = |seconds: f64| {
                let steps = (0..4).map(|step| only(&mut rig, "a", (seconds * 60.0 + f64::from(step)).ceil() / 60.0));
                steps.map(|ball| ball.velocity.length()).fold(0.0, f32::max)
            };
            prop_assert!(fastest_after(end - left_out - 0.15) > 0.05);
            prop_assert!(fastest_after(end + 0.05) < 1e-3);
        }
    }

    #[test]
    fn linear_drag_and_wind_are_right_at_any_mass(exponent in -6.0f32..-0.5, speed in -200f32..200.0) {
        let mass = 10f32.powf(exponent);
        let mut rig = play(&format!(
            "emitter(`a`).burst(1).life_time(9).mass({mass:?}).velocity([{speed:?}, 0, 0]).force(gravity({G}))
                 .force(linear_drag(0.5)).force(wind([0, 0, 4], 0.5));"
        ));
        let terminal = Vec3::new(0.0, -G * mass, 2.0);
        let (spare, decay) = (Vec3::X * speed - terminal, (-0.5 / mass).exp());
        let found = only(&mut rig, "a", 0.5);
        assert_near(found.velocity, terminal + spare * decay, 2e-3);
        assert_near(found.position, terminal * 0.5 + spare * (1.0 - decay) * mass, 2e-3);
    }

    #[test]
    fn quadratic_drag_is_right_at_any_mass_and_speed(exponent in -4.0f32..0.0, speed in 50f32..5000.0) {
        let mass = 10f32.powf(exponent);
        let thrown = |speed: f32, g: f32| {
            let script = format!(
                "emitter(`a`).burst(1).life_time(9).mass({mass:?}).velocity([{speed:?}, 0, 0]).force(gravity({g:?}))
                     .force(quadratic_drag(1));"
            );
            only(&mut play(&script), "a", 2.0)
        };
        let (coasting, slowed) = (thrown(speed, 0.0), 1.0 + speed * 2.0 / mass);
        assert_close(coasting.position.x / (mass * slowed.ln()), 1.0, 0.02);
        assert_close(coasting.velocity.x * slowed / speed, 1.0, 0.02);
        let terminal = (mass * G).sqrt();
        assert_close(thrown(0.0, G).velocity.y / terminal, -1.0, 1e-3);
    }

    #[test]
    fn a_spring_of_any_stiffness_follows_its_cosine(exponent in 1.7f32..6.0, drag in 0f32..3.0) {
        let k = 10f32.powf(exponent);
        let script = format!(
            "emitter(`a`).burst(1).life_time(9).position([1, 0, 0]).force(spring([0, 0, 0], {k:?})).force(linear_drag({drag:?}));"
        );
        let (decay, turn) = (drag / 2.0, (k - drag * drag / 4.0).sqrt());
        let wanted = (-decay).exp() * (turn.cos() + decay / turn * turn.sin());
        assert_close(only(&mut play(&script), "a", 1.0).position.x, wanted, 2e-3);
    }

    #[test]
    fn a_chain_keeps_its_momentum_and_without_damping_its_energy(seed in 0..1000, k in 5f32..60.0) {
        let mut rig = play(&format!(
            "scene().seed({seed});
             emitter(`a`).burst(6).life_time(FOREVER).position(`=vec3(id, 0, 0)`).velocity([-1..1, -1..1, -1..1])
                 .integrator(`rk4`).force(chain(1, {k:?}));"
        ));
        let [(momentum, energy), (later_momentum, later_energy)] = [0.0, 5.0].map(|seconds| {
            let chain = rig.particles("a", seconds);
            let stretched = chain.windows(2).map(|link| k * (link[0].position.distance(link[1].position) - 1.0).powi(2));
            let moving = chain.iter().map(|it| it.velocity.length_squared());
            (chain.iter().map(|it| it.velocity).sum::<Vec3>(), moving.chain(stretched).sum::<f32>() / 2.0)
        });
        assert_near(later_momentum, momentum, 1e-4);
        assert_close(later_energy / energy, 1.0, 1e-3);
    }
}

/// The momentum and the kinetic energy of balls whose masses are 1, 2, 3, 1, 2, …
fn totals(balls: &[Sample]) -> (Vec3, f32) {
    let mass = |ball: &Sample| 1.0 + (ball.id % 3) as f32;
    let energies = balls.iter().map(|ball| mass(ball) * ball.velocity.length_squared() / 2.0);
    (balls.iter().map(|ball| mass(ball) * ball.velocity).sum(), energies.sum())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn balls_keep_their_momentum_however_many_touch(seed in 0..1000, side in 0.02f32..0.7) {
        let mut rig = play(&format!(
            "scene().seed({seed});
             emitter(`a`).burst(200).life_time(9).position([0..{side:?}, 0..{side:?}, 0..{side:?}]).velocity([-2..2, -2..2, -2..2])
                 .mass(`=1 + id % 3`).collide_self(0.1).bounce(0..1).friction(0..1).force(gravity({G}));"
        ));
        let [before, after] = [0.0, 0.5].map(|seconds| rig.particles("a", seconds));
        prop_assert!(before.iter().zip(&after).filter(|(a, b)| (a.velocity.x - b.velocity.x).abs() > 0.01).count() > 150);
        assert_near((totals(&after).0 - totals(&before).0) / 399.0, Vec3::NEG_Y * G * 0.5, 1e-4);
    }

    #[test]
    fn an_elastic_gas_keeps_its_energy(seed in 0..1000, speed in 0.3f32..4.0) {
        let mut rig = play(&format!(
            "scene().seed({seed});
             let gas = emitter(`a`).burst(125).life_time(FOREVER).radial_type(`sphere`).radial_velocity({speed:?})
                 .position(`=(vec3(id % 5, floor(id / 5) % 5, floor(id / 25)) - 2) * .5`).mass(`=1 + id % 3`)
                 .collide_self(0.15).bounce(1);
             for (at, i) in [[6, 0, 0], [-6, 0, 0], [0, 6, 0], [0, -6, 0], [0, 0, 6], [0, 0, -6]] {{
                 mesh(`${{i}}`, `cube`).at(at).scale(9);
                 gas.collide(`${{i}}`);
             }}"
        ));
        let [before, after] = [0.0, 30.0].map(|seconds| totals(&rig.particles("a", seconds)).1);
        assert_close(after / before, 1.0, 0.02);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    /// Equal balls that meet head on swap their velocities.
    #[test]
    fn fast_balls_do_not_pass_through_each_other(exponent in 0.5f32..3.0, share in 0f32..1.0) {
        let speed = 10f32.powf(exponent);
        for share in [0.0, share, 1.0] {
            let mut rig = play(&format!(
                "emitter(`a`).burst(400).life_time(9).collide_self(0.02).bounce(1)
                     .position(`=vec3((id % 2 * 2 - 1) * (1 + rand(floor(id / 2))), floor(id / 2), 0)`)
                     .velocity(`=vec3({speed:?} * (id % 2 == 0 ? 1. : -{share:?}), 0, 0)`);"
            ));
            for ball in rig.particles("a", f64::from(4.0 / speed) + 0.05) {
                assert_close(ball.velocity.x / speed, if ball.id % 2 == 0 { -share } else { 1.0 }, 1e-4);
            }
        }
    }

    #[test]
    fn a_blow_of_any_speed_goes_down_a_row(exponent in 0f32..2.7, gap in prop_oneof![Just(0.0), 0.001f32..0.1]) {
        let speed = 10f32.powf(exponent);
        let mut rig = play(&format!(
            "emitter(`a`).burst(7).life_time(9).collide_self(0.05).bounce(1)
                 .position(`=vec3(id == 0 ? -1. : id * (.1 + {gap:?}), 0, 0)`).velocity(`=vec3(id == 0 ? {speed:?} : 0., 0, 0)`);"
        ));
        for ball in rig.particles("a", f64::from(2.0 / speed) + 0.2) {
            assert_close(ball.velocity.x / speed, f32::from(ball.id == 6), 1e-4);
        }
    }

    #[test]
    fn fast_balls_in_a_tube_keep_their_order(seed in 0..1000) {
        let mut rig = play(&format!(
            "scene().seed({seed}); mesh(`left`, `cube`).at([-1, 0, 0]); mesh(`right`, `cube`).at([6, 0, 0]);
             emitter(`a`).burst(10).life_time(9).position(`=vec3(id / 2, 0, 0)`).velocity([-10..10, 0, 0])
                 .collide_self(0.02).bounce(1).collide(`left`).collide(`right`);"
        ));
        let row: Vec<f32> = rig.particles("a", 5.0).iter().map(|ball| ball.position.x).collect();
        prop_assert!(row.windows(2).all(|pair| pair[0] < pair[1] + 0.1), "{row:?}");
    }

    /// With the line of centres at θ to its path, the cue ball keeps (1 − 2 cos²θ) / (1 + 2 cos²θ) of its speed.
    #[test]
    fn an_even_strike_on_two_balls_is_symmetric(aside in 0.101f32..0.17, speed in 0.5f32..20.0) {
        let mut rig = play(&format!(
            "emitter(`a`).burst(3).life_time(9).collide_self(0.1).bounce(1).velocity(`=vec3(id == 0 ? {speed:?} : 0., 0, 0)`)
                 .position(`=id == 0 ? vec3(-1.03, 0, 0) : vec3(0, (2 * id - 3) * {aside:?}, 0)`);"
        ));
        let balls = rig.particles("a", 3.0);
        let twice_squared = 2.0 * (1.0 - (aside / 0.2).powi(2));
        assert_near(balls[0].velocity / speed, Vec3::X * (1.0 - twice_squared) / (1.0 + twice_squared), 1e-3);
        assert_near(balls[1].velocity / speed, balls[2].velocity * Vec3::new(1.0, -1.0, 1.0) / speed, 1e-4);
    }
}

#[test]
fn thousands_of_balls_on_top_of_each_other_keep_their_momentum() {
    let mut rig = play(
        "emitter(`a`).burst(4500).life_time(9).position([0..0.15, 0..0.1, 0..0.1]).velocity([-1..1, -1..1, -1..1])
             .mass(`=1 + id % 3`).collide_self(0.1).bounce(0.5).step_rate(300);",
    );
    let [before, after] = [0.0, 2.0 / 300.0].map(|seconds| rig.particles("a", seconds));
    assert!(before.iter().zip(&after).filter(|(a, b)| a.velocity != b.velocity).count() > 2_000);
    assert_near(totals(&after).0 / 9000.0, totals(&before).0 / 9000.0, 1e-6);
}

#[test]
fn forces_between_balls_keep_their_integrators_order() {
    let pair = |setters: &str| {
        format!(
            "emitter(`a`).burst(2).life_time(99).position(`=vec3(id * 3 - 1.5, 0, 0)`).integrator(`rk4`)
                 .force(`=2 * (other(1 - id).position - position) * float(other(1 - id).alive)`).bounce(1){setters};"
        )
    };
    // Each swings about the middle at 2 radians a second, and turns back where they touch.
    let to_touch = (0.1f32 / 1.5).acos() / 2.0;
    let mut rig = play(&pair(".collide_self(0.1)"));
    assert_close(rig.particles("a", 0.5)[1].position.x, 1.5 * 1f32.cos(), 1e-5);
    assert_close(rig.particles("a", 1.25)[1].position.x, 1.5 * (2.0 * (2.0 * to_touch - 1.25)).cos(), 2e-3);
}

#[test]
fn a_distance_that_follows_a_node_gives_its_speed() {
    for speed in [2.0, 40.0] {
        let mut rig = play(&format!(
            "node(`bat`).position(|t| [{speed:?} * t - 1, 0, 0]);
             emitter(`a`).burst(1).life_time(9).bounce(1).collide(`=distance(position, node_position(\"bat\")) - .05`);"
        ));
        assert_near(only(&mut rig, "a", 1.0).velocity / speed, Vec3::X * 2.0, 0.01);
    }
}

#[test]
fn nothing_passes_a_thin_wall_that_shares_a_snippet_with_the_floor() {
    let mut rig = play(
        "emitter(`a`).burst(200).life_time(9).position([0..1, 0.001, -5..5]).velocity([5, 0, 0]).force(gravity(9.8))
             .collide(`=min(position.y, abs(position.x - 5) - .005)`);",
    );
    for ball in rig.particles("a", 1.3) {
        assert!(ball.position.x < 5.0);
        assert_near(ball.velocity, Vec3::NEG_X * 2.5, 0.01);
    }
}

#[test]
fn a_chain_that_is_made_softer_says_which_rate_would_hold() {
    let warnings = |rate: u32| {
        let script = format!("emitter(`a`).burst(9).life_time(9).force(chain(1, 1.44e7)).step_rate({rate});");
        crate::rig::compile(&script).diagnostics.iter().map(|warning| warning.render(false)).collect::<String>()
    };
    // 2 √(k / m) radians a second, at 0.6 in each of 128 substeps.
    assert!(warnings(98).contains("step_rate(99)"), "{}", warnings(98));
    assert_eq!(warnings(99), "");
}

#[test]
fn a_particle_that_a_value_hides_is_warned_of_at_the_cause() {
    let setters = ["position(`=vec3(#)`)", "velocity(`=vec3(#)`)", "offset(`=vec3(#)`)", "size(`=#`)", "opacity(`=#`)"];
    for faulty in 0..setters.len() {
        let value = |line: usize| if line == faulty { "sqrt(id - 1.5)" } else { "id / 9" };
        let lines: Vec<String> = setters.iter().enumerate().map(|(line, it)| it.replace('#', value(line))).collect();
        let mut rig = play(&format!("emitter(`a`).burst(3).life_time(9)\n.{};", lines.join("\n.")));
        rig.picture(&crate::rig::shot(1.0));
        let [warning] = &rig.0.problems()[..] else { panic!("{:?}", rig.0.problems()) };
        assert!(warning.render(false).contains(&format!("test.rhai:{}:", faulty + 2)), "{}", warning.render(false));
    }
}
