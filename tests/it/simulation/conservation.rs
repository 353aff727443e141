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
