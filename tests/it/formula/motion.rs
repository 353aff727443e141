//! Where a particle is at each age.

use glam::Quat;

use super::*;

const THROW: &str = ".spawn_rate(3).life_time(2).position([1, 2, -1]).velocity([2, 3, 0.5]).acceleration([0, -4, 1])";

fn thrown(time: f32) -> Vec3 {
    vec3(1.0, 2.0, -1.0) + vec3(2.0, 3.0, 0.5) * time + vec3(0.0, -4.0, 1.0) * time * time / 2.0
}

fn dragged(age: f32, drag: f32) -> f32 {
    age - drag * age * age / 4.0
}

#[track_caller]
fn assert_path(setters: &str, path: impl Fn(f32) -> Vec3) {
    let found = particles(&format!("{THROW}{setters}"), 1.9);
    assert_eq!(found.len(), 6);
    for it in found {
        assert_at(it.position, path(it.age));
        let slope = (path(it.age + 0.01) - path(it.age - 0.01)) / 0.02;
        assert!(it.velocity.distance(slope) < 0.03, "{} is not {slope}", it.velocity);
    }
}

#[test]
fn a_throw_is_a_parabola() {
    assert_path("", thrown);
}

#[test]
fn drag_warps_time_and_is_clamped() {
    for (given, drag) in [(0.6, 0.6), (5.0, 1.0), (-1.0, 0.0)] {
        assert_path(&format!(".drag({given})"), |age| thrown(dragged(age, drag)));
    }
}

#[test]
fn angular_terms_turn_the_position_about_z_then_x_then_y() {
    assert_path(".drag(0.5).angular_velocity([30, 50, 70]).angular_acceleration([-20, 10, 40])", |age| {
        let time = dragged(age, 0.5);
        let turn = (vec3(30.0, 50.0, 70.0) * time + vec3(-20.0, 10.0, 40.0) * time * time / 2.0).map(f32::to_radians);
        Quat::from_rotation_y(turn.y) * Quat::from_rotation_x(turn.x) * Quat::from_rotation_z(turn.z) * thrown(time)
    });
}

#[test]
fn a_destination_is_weighed_by_age_whatever_the_drag() {
    assert_path(".drag(1).destination_offset([5, -1, 2]).destination_weight(0.8)", |age| {
        thrown(dragged(age, 1.0)).lerp(vec3(5.0, -1.0, 2.0), 0.8 * age / 2.0)
    });
}

#[test]
fn an_offset_is_added() {
    assert_path(".offset(`=vec3(sin(age * 3.), p, 0)`)", |age| thrown(age) + vec3((age * 3.0).sin(), age / 2.0, 0.0));
}

#[test]
fn wrap_brings_a_particle_back_on_the_far_side() {
    let found = particles(&format!("{THROW}.wrap([0, 0, -1]..[2, 1, 1])"), 1.9);
    assert_eq!(found.len(), 6);
    for it in found {
        assert_at(it.position, (thrown(it.age) + Vec3::Z).rem_euclid(vec3(2.0, 1.0, 2.0)) - Vec3::Z);
    }
}

#[test]
fn radial_terms_share_one_direction() {
    let setters =
        ".burst(50).life_time(2).radial_type(`sphere`).radial_position(1).radial_velocity(2).radial_acceleration(4)";
    let mut rig = play(&format!("emitter(`e`){setters};"));
    let (start, later) = (rig.particles("e", 0.0), rig.particles("e", 1.5));
    assert_all(start.iter().map(|it| it.position.length()), &[1.0; 50]);
    for (start, later) in start.iter().zip(later) {
        assert_at(later.position, start.position * (1.0 + 2.0 * 1.5 + 2.0 * 1.5 * 1.5));
    }
}

#[test]
fn an_orbit_speeds_up_about_any_axis_square_to_the_start() {
    let found =
        particles(".burst(2000).life_time(2).position([2, 0, 0]).orbital_velocity(40).orbital_acceleration(40)", 1.0);
    for it in &found {
        assert_all([it.position.length(), it.position.angle_between(Vec3::X)], &[2.0, 60f32.to_radians()]);
    }
    assert_even(found.iter().map(|it| it.position.y.atan2(it.position.z).to_degrees()), -180.0, 180.0);
    assert_at(particles(".burst(1).velocity([2, 0, 0]).orbital_velocity(90)", 0.5)[0].position, Vec3::X);
}

#[test]
fn motion_may_be_added_and_removed_while_it_plays() {
    let mut rig = play("emitter(`e`).burst(1).position([1, 0, 0]);");
    rig.0.swap(program("emitter(`e`).burst(1).position([1, 0, 0]).angular_velocity([0, 0, 180]);"), true).unwrap();
    assert_at(rig.particles("e", 0.5)[0].position, Vec3::Y);
    rig.0.swap(program(""), true).unwrap();
    assert!(rig.picture(&sparkloom::player::Shot::new(0.5, [32, 32])).pixels().all(|pixel| pixel.0 == [0, 0, 0, 255]));
}
