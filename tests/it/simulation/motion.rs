//! Forces, integrators, `update`, and the formula properties on stepped emitters.

use glam::{Vec3, vec3};

use super::{DT, assert_close, assert_near, fallen, only};
use crate::rig::{play, shot};

#[test]
fn gravity_and_drag_meet_their_exact_solution_at_any_time_of_birth() {
    let mut rig = play(
        r#"emitter("a").spawn_rate(7).life_time(5).velocity([3, 8, -1]).mass(2).integrator("rk4")
               .force(gravity(9.8)).force(linear_drag(1.4));"#,
    );
    let particles = rig.particles("a", 2.5);
    assert_eq!(particles.len(), 18);
    let (rate, terminal) = (1.4 / 2.0, vec3(0.0, -9.8 * 2.0 / 1.4, 0.0));
    for particle in particles {
        let age = 2.5 - particle.id as f32 / 7.0;
        let (spare, decay) = (vec3(3.0, 8.0, -1.0) - terminal, (-rate * age).exp());
        assert_close(particle.age, age, 1e-5);
        assert_near(particle.velocity, terminal + spare * decay, 1e-4);
        assert_near(particle.position, terminal * age + spare * (1.0 - decay) / rate, 1e-4);
    }
}

#[test]
fn each_integrator_has_its_order_on_a_spring() {
    for (integrator, order) in [("euler", 1.0), ("explicit_euler", 1.0), ("midpoint", 2.0), ("rk4", 4.0)] {
        let errors = [4, 8, 16].map(|rate| {
            let mut rig = play(&format!(
                r#"emitter("a").burst(1).life_time(9).position([1, 0, 0]).force(spring([0, 0, 0], 4))
                       .integrator("{integrator}").step_rate({rate});"#
            ));
            let particle = only(&mut rig, "a", 1.0);
            (particle.position.x - 2f32.cos()).hypot(particle.velocity.x / 2.0 + 2f32.sin())
        });
        errors.windows(2).for_each(|pair| assert_close((pair[0] / pair[1]).log2(), order, 0.25));
    }
}

#[test]
fn the_scenes_step_rate_holds_unless_an_emitter_has_its_own() {
    let mut rig = play(
        r#"scene().step_rate(10);
           emitter("a").burst(1).life_time(2).force(gravity(2));
           emitter("b").burst(1).life_time(2).force(gravity(2)).step_rate(4);"#,
    );
    for (name, dt) in [("a", 0.1), ("b", 0.25)] {
        assert_close(only(&mut rig, name, 1.0).position.y, -(1.0 + dt), 1e-5);
    }
}

#[test]
fn each_force_is_its_formula_and_their_sum_moves_the_mass() {
    let mut rig = play(
        r#"node("well").position([4, 1, 0]);
           emitter("a").burst(1).at([1, 0, 0]).position([1, 2, 3]).velocity([2, -1, 0.5]).mass(4).acceleration([0, 0, 7])
               .force(gravity([1, -2, 0])).force(wind([5, 0, 0], 0.5)).force(linear_drag(0.3)).force(quadratic_drag(0.2))
               .force(attract("well", 3)).force(spring([0, 1, 0], 2)).force(vortex([0, 1, 0], 6))
               .force(seek([0, 9, 0], 2)).force("=position * 2 + velocity");"#,
    );
    let (x, v) = (vec3(2.0, 2.0, 3.0), vec3(2.0, -1.0, 0.5));
    let expected = [
        vec3(1.0, -2.0, 0.0) * 4.0,
        (5.0 * Vec3::X - v) * 0.5,
        -0.3 * v,
        -0.2 * v.length() * v,
        (vec3(4.0, 1.0, 0.0) - x).normalize() * 3.0,
        (Vec3::Y - x) * 2.0,
        Vec3::Y.cross(x - Vec3::X).normalize() * 6.0,
        (9.0 * Vec3::Y - x).normalize() * 2.0 - v,
        x * 2.0 + v,
    ];
    let found = rig.0.forces(0, 0, &shot(0.0));
    assert_eq!(found.len(), expected.len());
    found.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected, 1e-4));
    let next = v + (expected.iter().sum::<Vec3>() / 4.0 + 7.0 * Vec3::Z) * DT;
    let particle = only(&mut rig, "a", 1.0 / 60.0);
    assert_near(particle.velocity, next, 1e-5);
    assert_near(particle.position, x + next * DT, 1e-5);
}

#[test]
fn turbulence_is_curl_noise_at_its_scale() {
    let mut rig = play(
        r#"emitter("a").burst(1).position([1.3, 2.1, 0.4]).force(turbulence(3, 2)).force("=3 * curl(position / 2)");"#,
    );
    let forces = rig.0.forces(0, 0, &shot(0.0));
    assert!(forces[0].length() > 0.1);
    assert_near(forces[0], forces[1], 1e-4);
}

#[test]
fn max_speed_cuts_the_speed_and_no_integrator_leaves_a_particle_still() {
    let mut rig = play(
        r#"emitter("cut").burst(1).life_time(9).velocity([0, -30, 0]).force(gravity(9.8)).max_speed(2);
           emitter("still").burst(1).life_time(9).velocity([0, -30, 0]).force(gravity(9.8)).max_speed(2).integrator("none");"#,
    );
    let cut = only(&mut rig, "cut", 2.0);
    assert_near(cut.velocity, [0.0, -2.0, 0.0], 1e-5);
    assert_near(cut.position, [0.0, -4.0, 0.0], 1e-4);
    assert_eq!(only(&mut rig, "still", 2.0).position, Vec3::ZERO);
}

#[test]
fn aging_and_reap_can_be_switched_off() {
    let mut rig = play(
        r#"emitter("young").burst(1).velocity([1, 0, 0]).aging(false);
           emitter("old").burst(1).velocity([1, 0, 0]).reap(false);"#,
    );
    for (name, age) in [("young", 0.0), ("old", 3.0)] {
        let particle = only(&mut rig, name, 3.0);
        assert_close(particle.age, age, 1e-5);
        assert_near(particle.position, [3.0, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn update_assigns_state_look_and_attributes() {
    let mut rig = play(
        r#"emitter("a").burst(4).life_time(1).size(0.1).attribute("heat", "=id").update(`=
               heat += 2 * dt;
               position.x = heat;
               if (id == 0 && age > 0.5) age = 0;
               if (id == 1) { color = vec3(0.25, 0.5, 1); opacity = 0.5; size = heat; }
               if (id == 2 && t > 0.3) alive = false;
               if (id == 3 && t > 0.3) velocity.y = 1 / (id - 3);
           `);"#,
    );
    assert_eq!(rig.particles("a", 0.25).len(), 4);
    let [first, second] = rig.particles("a", 0.75)[..] else { panic!("one is ended, and one is not finite") };
    assert_close(first.position.x, 1.5, 1e-5);
    assert_eq!((first.size, first.color.to_array()), (0.1, [1.0; 4]));
    assert_close(second.size, 2.5, 1e-5);
    assert_eq!(second.color.to_array(), [0.25, 0.5, 1.0, 0.5]);
    assert_close(only(&mut rig, "a", 5.0).position.x, 10.0, 1e-3);
}

#[test]
fn births_from_a_moving_source_lie_evenly_at_any_frame_rate() {
    for fps in [10, 60, 144] {
        let mut rig = play(
            r#"node("gun").position(|t| [10 * t, 0, 0]);
               emitter("a").spawn_rate(1000).life_time(2).source("gun").force(gravity(0));"#,
        );
        let particles =
            (0..=fps / 2).map(|frame| rig.particles("a", f64::from(frame) / f64::from(fps))).last().unwrap();
        assert_eq!(particles.len(), 501);
        particles.iter().for_each(|it| assert_near(it.position, [it.id as f32 / 100.0, 0.0, 0.0], 1e-4));
    }
}

#[test]
fn a_pause_in_the_rate_stores_up_no_births() {
    let mut rig =
        play(r#"emitter("a").spawn_rate(|t| if t < 1 || t >= 11 { 100 } else { 0 }).life_time(1).force(gravity(1));"#);
    assert_eq!(rig.particles("a", 6.0).len(), 0);
    assert!((9..=12).contains(&rig.particles("a", 11.1).len()));
}

#[test]
fn formula_properties_keep_their_meaning() {
    let mut rig = play(
        r#"node("cart").position(|t| [3 * t, 0, 0]);
           mesh("ball", "cube").scale(4).visible(false);
           emitter("attached").burst(1).life_time(9).attach("cart").force(gravity(2));
           emitter("charged").burst(1).life_time(9).emitter_time(1.5).force(gravity(2));
           emitter("moved").burst(1).life_time(9).velocity([3, 0, 0]).force(gravity(0))
               .wrap([-1, -1, -1]..[1, 1, 1]).offset("=vec3(0, age * age, 0)");
           emitter("modelled").burst(50).life_time(9).model("ball").force(gravity(0));"#,
    );
    assert_near(only(&mut rig, "charged", 0.0).position, [0.0, -fallen(2.0, 1.5), 0.0], 1e-4);
    assert_near(only(&mut rig, "attached", 1.5).position, [4.5, -fallen(2.0, 1.5), 0.0], 1e-4);
    let moved = only(&mut rig, "moved", 1.5);
    assert_near(moved.position, [0.5, 2.25, 0.0], 1e-4);
    assert_near(moved.velocity, [3.0, 3.0, 0.0], 1e-2);
    let modelled = rig.particles("modelled", 1.5);
    assert_eq!(modelled.len(), 50);
    modelled.iter().for_each(|particle| assert_close(particle.position.abs().max_element(), 2.0, 1e-4));
}

#[test]
fn a_formula_moves_alike_when_events_make_it_stepped() {
    let script =
        r#"emitter("a").spawn_rate(13).life_time(1..2).radial_velocity(1..3).drag(0.8).angular_velocity([0, 90, 0])"#;
    let formula = play(&format!("{script};")).particles("a", 3.21);
    let stepped = play(&format!(r#"{script}.on_death("end", 1); emitter("b").spawn_on("end");"#)).particles("a", 3.21);
    assert_eq!(formula.len(), stepped.len());
    formula.iter().zip(stepped).for_each(|(formula, stepped)| assert_near(stepped.position, formula.position, 1e-4));
}

#[test]
fn a_particle_at_rest_on_its_attractor_is_finite_and_visible() {
    let mut rig = play(
        r#"emitter("a").burst(1).life_time(2).position([0, 2, 0]).orient("velocity").size([0, 4])
               .force(attract([0, 2, 0], 5)).force(seek([0, 2, 0], 1)).force(vortex([0, 1, 0], 1));"#,
    );
    assert_eq!(only(&mut rig, "a", 1.0).position, vec3(0.0, 2.0, 0.0));
    let picture = rig.picture(&sparkloom::player::Shot::new(1.0, [33, 33]));
    assert!(picture.get_pixel(16, 16)[0] > 200);
}

#[test]
fn motion_between_steps_is_as_smooth_after_seven_days() {
    let mut rig = play(r#"emitter("a").burst(1, 2).life_time(1).velocity([1, 0, 0]).force(gravity(0));"#);
    for start in [0.0, 7.0 * 86_400.0] {
        for frame in 1..20 {
            let age = f64::from(frame) / 144.0;
            assert_close(only(&mut rig, "a", start + age).position.x, age as f32, 1e-6);
        }
    }
}

#[test]
fn odd_lives_leave_nothing_immortal() {
    for (life, most) in [("0..1", 100), ("1e-9", 1), ("3..1", 300)] {
        let mut rig =
            play(&format!(r#"emitter("a").spawn_rate(100).duration(4).life_time({life}).force(gravity(1));"#));
        assert!(rig.particles("a", 3.5).len() <= most, "{life}");
        assert_eq!(rig.particles("a", 7.1).len(), 0, "{life}");
    }
}

#[test]
fn a_named_integrator_that_blows_up_is_told_a_step_rate_that_holds() {
    // The drag takes 200 times the speed in a second. Euler and the midpoint rule can follow 2 a step, and RK4 2.78.
    for (integrator, holding) in [("euler", 101), ("explicit_euler", 101), ("midpoint", 101), ("rk4", 72)] {
        let script = |rate| {
            format!(
                "emitter(`a`).burst(1).life_time(9).mass(0.005).velocity([1, 0, 0]).force(linear_drag(1)).step_rate({rate})
                     .integrator(`{integrator}`);"
            )
        };
        let [warning] = &crate::rig::compile(&script(60)).diagnostics[..] else { panic!("{integrator}") };
        assert!(warning.render(false).contains(&format!("step_rate({holding})")), "{warning:?}");
        assert_eq!(warning.span.as_ref().unwrap().line_column().0, 2);
        assert!(only(&mut play(&script(60)), "a", 0.1).velocity.length() > 2.0);
        assert_eq!(crate::rig::compile(&script(holding)).diagnostics, []);
        assert!(only(&mut play(&script(holding)), "a", 2.0).velocity.length() < 1.0);
    }
}

#[test]
fn a_particle_that_ends_on_a_value_that_is_not_finite_is_warned_of_at_the_cause() {
    let cases = [
        (".force(gravity(1))\n.force(`=position / length(position)`)", "this force"),
        (".force(chain(1, 1))\n.force(`=position / length(position)`)", "this force"),
        (".force(gravity(0))\n.update(`=velocity.x = log(position.x);`)", "`update`"),
        ("\n.update(|p, dt| { p.velocity.x = 1e30 * 1e30; })", "`update`"),
        (".force(spring([0, 0, 0], 1))\n.position(`=vec3(log(id), 0, 0)`)", "its birth"),
    ];
    for (setters, cause) in cases {
        let mut rig = play(&format!("emitter(`a`).burst(1).life_time(9){setters};"));
        assert_eq!(super::statistics(&mut rig, "a", 0.5).living, 0, "{setters}");
        let [warning] = &rig.0.problems()[..] else { panic!("{setters}: {:?}", rig.0.problems()) };
        assert!(warning.message.contains(cause) && warning.span.as_ref().unwrap().line_column().0 == 2, "{warning:?}");
    }
}

/// Euler's steps hold from 101 a second up.
#[test]
fn a_childs_integrator_is_judged_at_the_step_rate_of_its_parent() {
    for (scene_rate, parent_rate, warnings) in [(60, 240, 0), (240, 60, 1)] {
        let script = format!(
            "scene().step_rate({scene_rate}); emitter(`a`).step_rate({parent_rate}).on_birth(`pop`);
             emitter(`b`).spawn_on(`pop`).mass(0.005).force(linear_drag(1)).integrator(`euler`);"
        );
        assert_eq!(crate::rig::compile(&script).diagnostics.len(), warnings, "{script}");
    }
}
