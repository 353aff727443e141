//! Colour and size over a life, from every kind of value.

use glam::vec4;

use super::*;

/// Four particles, which are 7/8, 5/8, 3/8 and 1/8 through their lives.
fn four(setters: &str) -> Vec<Sample> {
    particles(&format!(".spawn_rate(2).life_time(2){setters}"), 1.75)
}

#[test]
fn every_kind_of_value_gives_its_sizes() {
    let cases = [
        (".size(2)", [2.0; 4]),
        (".size([0, 8])", [7.0, 5.0, 3.0, 1.0]),
        (".size([0, 8, 4])", [5.0, 7.0, 6.0, 2.0]),
        (".size(`0,8,4`)", [5.0, 7.0, 6.0, 2.0]),
        (".size([0, 8, 4, 1, 1]).over_time_slots(3)", [5.0, 7.0, 6.0, 2.0]),
        (".size([0, 1, 2, 3, 4, 5, 6, 7, 8])", [7.0, 5.0, 3.0, 1.0]),
        (".size(keys([[0.25, 4], [0.75, 8]]))", [8.0, 7.0, 5.0, 4.0]),
        (".size([0, 8]).scale([2, 2])", [14.0, 10.0, 6.0, 2.0]),
        (".size(param(`wide`, 3, 0..9))", [3.0; 4]),
        (".size(`=8. * p + 10. * id + 100. * age / life + t`)", [96.25, 79.25, 62.25, 45.25]),
        (".velocity([param(`gain`, 2), 0, 0]).size(`=gain * position.x + velocity.x`)", [9.0, 7.0, 5.0, 3.0]),
    ];
    for (setters, sizes) in cases {
        println!("{setters}");
        assert_all(four(setters).iter().map(|it| it.size), &sizes);
    }
}

#[test]
fn particle_size_counts_pixels_of_a_picture_720_high_at_one_metre() {
    let mut rig = play("camera().fov(90); emitter(`plain`); emitter(`e`).particle_size(180).scale(3);");
    assert_all(["plain", "e"].map(|name| rig.particles(name, 0.0)[0].size), &[200.0 / 720.0, 1.5]);
}

#[test]
fn colours_mix_as_srgb_and_multiply() {
    let found = four(".color([`red`, `blue`]).emitter_color(rgb(0.5, 1, 1)).opacity([1, 0.2])");
    assert_eq!(found.len(), 4);
    for it in found {
        assert_all(it.color.to_array(), &vec4((1.0 - it.p) / 2.0, 0.0, it.p, 1.0 - 0.8 * it.p).to_array());
    }
}

#[test]
fn a_birth_snippet_sees_the_time_of_birth_and_a_steady_rand() {
    let mut rig = play("emitter(`e`).spawn_rate(1000).life_time(2).position(`=vec3(t + age, rand(), rand())`);");
    let (early, late) = (rig.particles("e", 1.0), rig.particles("e", 1.5));
    for (early, late) in early.iter().zip(&late) {
        assert_at(late.position, early.position.with_x(early.id as f32 / 1000.0));
    }
    assert_even(late.iter().map(|it| (it.position.y - it.position.z).rem_euclid(1.0)), 0.0, 1.0);
}

#[test]
fn a_result_that_is_not_finite_hides_that_particle_alone() {
    assert_all(four(".size(`=1. / (id - 2.)`)").iter().map(|it| it.id as f32), &[0.0, 1.0, 3.0]);
}

#[test]
fn velocity_scale_follows_the_speed_on_screen_within_its_clamp() {
    // With a field of 90°, a vertical speed in half pictures a second times the depth is the speed in metres.
    let size = |setters: &str, seconds| {
        let script = format!("camera().fov(90); emitter(`e`).burst(1).size(1).velocity_scale(0.5){setters};");
        play(&script).particles("e", seconds)[0].size
    };
    let found = [
        size(".velocity([0, 4, 0])", 0.5),
        size(".velocity([4, 0, 0])", 0.5),
        size(".velocity([0, 40, 0])", 0.5),
        size(".velocity([0, 40, 0]).velocity_scale_min_max([1, 5])", 0.5),
        size(".velocity_scale_min_max([1, 5])", 0.5),
    ];
    assert_all(found, &[2.0, 2.0 * 720.0 / 1280.0, 3.0, 5.0, 1.0]);
    for (seconds, wanted) in [(0.5, 1.0), (0.999, 0.0)] {
        assert!((size(".velocity([0, 4, 0]).drag(1)", seconds) - wanted).abs() < 0.025, "with drag, at {seconds} s");
    }
}

#[test]
fn slips_in_an_attribute_string_are_tolerated() {
    let mut rig = play("emitter(`e`).aframe(`velocity: 1  2 3; nonsense; emitterColor: Red; enableInEditor: true`);");
    let first = rig.particles("e", 0.5)[0];
    assert_at(first.position, vec3(0.5, 1.0, 1.5));
    assert_at(first.color.truncate(), Vec3::X);
}

/// 41 × (1 / 41) is less than 1 in 32 bits, and a driver may divide that way.
#[test]
fn the_remainder_of_whole_numbers_is_exact() {
    for divisor in [7, 41, 47, 61] {
        let code = format!("=vec3(id % {divisor}, mod(id, {divisor}), (vec2(id) % {divisor}).y)");
        for it in particles(&format!(".burst(500).position(`{code}`)"), 0.0) {
            assert_eq!(it.position, Vec3::splat((it.id % divisor) as f32), "{} % {divisor}", it.id);
        }
    }
}
