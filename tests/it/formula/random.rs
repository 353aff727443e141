//! Random values: their distributions, and what does and does not change them.

use std::collections::HashSet;

use super::*;
use crate::scratch::Scratch;

#[test]
fn each_component_of_each_range_is_even_and_independent() {
    let setters = ".burst(4000).life_time(1..3).position([0, 0, 0]..[1, 1, 1]).velocity([0, 0, 0]..[1, 1, 1])
        .color(`black`..`white`).opacity(0..1).size(0..1)";
    let components = |it: &Sample| {
        [&it.position.to_array()[..], &it.velocity.to_array(), &it.color.to_array(), &[it.size, it.life / 2.0 - 0.5]]
            .concat()
    };
    let rows: Vec<_> = particles(setters, 0.0).iter().map(components).collect();
    for component in 0..12 {
        assert_even(rows.iter().map(|row| row[component]), 0.0, 1.0);
        assert_even(rows.windows(2).map(|pair| (pair[0][component] - pair[1][component]).rem_euclid(1.0)), 0.0, 1.0);
        for other in 0..component {
            assert_even(rows.iter().map(|row| (row[component] - row[other]).rem_euclid(1.0)), 0.0, 1.0);
        }
    }
}

#[test]
fn radial_directions_are_even() {
    for (kind, flat) in [("circle", Vec3::Z), ("circleXY", Vec3::Z), ("circlexz", Vec3::Y), ("sphere", Vec3::ZERO)] {
        let found = particles(&format!(".burst(4000).radial_type(`{kind}`).radial_position(1..2)"), 0.0);
        assert!(found.iter().all(|it| it.position.dot(flat) == 0.0), "{kind}");
        assert_even(found.iter().map(|it| it.position.length()), 1.0, 2.0);
        let second = |it: &Sample| if flat == Vec3::Z { it.position.y } else { it.position.z };
        assert_even(found.iter().map(|it| second(it).atan2(it.position.x).to_degrees()), -180.0, 180.0);
        for component in (0..3).filter(|_| kind == "sphere") {
            assert_even(found.iter().map(|it| it.position.normalize()[component]), -1.0, 1.0);
        }
    }
}

#[test]
fn a_cone_is_even_over_its_cap() {
    let found = particles(".burst(4000).cone(30, 6..8)", 0.0);
    assert_even(found.iter().map(|it| it.velocity.length()), 6.0, 8.0);
    assert_even(found.iter().map(|it| it.velocity.normalize().y), 30f32.to_radians().cos(), 1.0);
    assert_even(found.iter().map(|it| it.velocity.x.atan2(it.velocity.z).to_degrees()), -180.0, 180.0);
}

#[test]
fn a_choice_takes_each_item_as_often() {
    let found = particles(".burst(4000).size(one_of([1, 2, 5..6])).color(one_of([`red`, `blue`]))", 0.0);
    assert_fraction(&found, 1.0 / 3.0, |it| it.size == 1.0);
    assert_fraction(&found, 1.0 / 6.0, |it| it.size == 2.0 && it.color.x == 1.0);
    assert_even(found.iter().map(|it| it.size).filter(|size| *size > 2.0), 5.0, 6.0);
}

#[test]
fn a_random_key_is_drawn_once_for_both_sides() {
    let mut rig = play("emitter(`e`).burst(1000).size([0, 1..3, 0]);");
    let [rising, peak, falling] = [0.25, 0.5, 0.75].map(|seconds| rig.particles("e", seconds));
    assert_even(peak.iter().map(|it| it.size), 1.0, 3.0);
    let halves: Vec<_> = peak.iter().map(|it| it.size / 2.0).collect();
    assert_all(rising.iter().map(|it| it.size), &halves);
    assert_all(falling.iter().map(|it| it.size), &halves);
}

#[test]
fn every_seed_gives_distinct_particles_and_every_burst_fresh_ones() {
    let mut seen = HashSet::new();
    for (seed, seconds) in [("0", 20.5), ("1234", 20.5), ("1234", 21.5), ("0.5", 20.5)] {
        let attributes = format!("seed: {seed}; spawnType: burst; spawnRate: 5000; position: 0 0 0..1 1 1");
        seen.extend(particles(&format!(".aframe(`{attributes}`)"), seconds).iter().map(|it| it.position.to_string()));
    }
    assert_eq!(seen.len(), 20_000);
}

#[test]
fn only_the_name_and_the_seeds_reshuffle_an_emitter() {
    let places = |before: &str, name: &str, setters: &str| -> Vec<Vec3> {
        let script = format!("{before} emitter(`{name}`).burst(20).position([0, 0, 0]..[1, 1, 1]){setters};");
        play(&script).particles(name, 0.0).iter().map(|it| it.position).collect()
    };
    let plain = places("", "e", "");
    assert_eq!(plain, places("emitter(`first`).size(1..2); rand();", "e", ""));
    assert_eq!(plain, places("", "e", ".life_time(1..2).size(one_of([1, 2])).velocity([0, 1, 0]..[1, 2, 1])"));
    assert_eq!(plain, places("", "e", ".radial_velocity(1..2)"));
    assert_ne!(plain, places("", "other", ""));
    assert_ne!(plain, places("scene().seed(7);", "e", ""));
    assert_ne!(plain, places("", "e", ".seed(`random`)"));
    assert_eq!(places("", "e", ".seed(3)"), places("scene().seed(7);", "other", ".seed(3)"));
}

#[test]
fn births_on_a_model_go_by_area_length_or_vertex() {
    // Right triangles with legs of 1 m at z = 0 and of 3 m at z = 1, whose corners are listed out of order.
    let scratch = Scratch::new();
    scratch.write("two.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 3 0 1\nv 0 1 0\nv 0 3 1\nf 1 3 5\nf 2 4 6\n");
    let births = |fill: &str| {
        let script = format!(
            "mesh(`m`, `two.obj`).at([9, 9, 9]).scale([1, 2, 5]).visible(false);
             emitter(`e`).burst(6000).model(`m`).model_fill(`{fill}`);"
        );
        let unscaled = |mut it: Sample| {
            it.position /= vec3(1.0, 2.0, 5.0);
            it
        };
        play_in(scratch.folder(), &script).particles("e", 0.0).into_iter().map(unscaled).collect::<Vec<_>>()
    };
    let on_large = |it: &Sample| (it.position.z - 1.0).abs() < 1e-5;

    let found = births("triangle");
    assert_fraction(&found, 0.9, on_large);
    let large = || found.iter().filter(|it| on_large(it)).map(|it| it.position / 3.0);
    assert_even(large().map(|at| (at.x + at.y).powi(2)), 0.0, 1.0);
    assert_even(large().map(|at| at.x / (at.x + at.y)), 0.0, 1.0);

    let found = births("edge");
    assert_fraction(&found, 0.75, on_large);
    // After the scale, the sides are as 1, 2 and √5.
    assert_fraction(&found, 1.0 / (3.0 + 5f32.sqrt()), |it| it.position.y == 0.0);
    assert_even(found.iter().filter(|it| on_large(it) && it.position.y == 0.0).map(|it| it.position.x), 0.0, 3.0);

    let found = births("vertex");
    assert_fraction(&found, 1.0, |it| it.position.distance(it.position.round()) < 1e-5);
    assert_fraction(&found, 1.0 / 6.0, |it| it.position.x > 2.0);
}

#[test]
fn a_random_attribute_follows_its_name_wherever_its_line_stands() {
    let [a, b, c] = ["a", "b", "c"].map(|name| format!(".attribute(`{name}`, 0..1)"));
    let positions = |attributes: String| {
        let found = particles(&format!(".burst(600){attributes}.position(`=vec3(a, b, 0)`)"), 0.0);
        found.iter().map(|it| it.position).collect::<Vec<_>>()
    };
    let first = positions(format!("{a}{b}"));
    assert_eq!(first, positions(format!("{c}{b}{a}")));
    assert_even(first.iter().map(|at| at.x), 0.0, 1.0);
    assert_even(first.iter().map(|at| (at.x + at.y).fract()), 0.0, 1.0);
}
