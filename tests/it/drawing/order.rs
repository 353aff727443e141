//! The order in which particles and outputs are drawn, for few and for very many.

use super::*;

#[test]
fn sort_and_particle_order_say_which_is_on_top() {
    // In a pool of four, at 5.5 s: ids 2 to 5 in slots 2, 3, 0 and 1. Id 4 is the nearest.
    let script = "fn pile(x, y) {
            emitter(`${x} ${y}`).at([x, y, 0]).spawn_rate(1).life_time(4).size(2)
                .position(`=vec3(0, 0, float(id == 4.))`).color(`=vec3(id == 2. || id == 5., id == 3. || id == 5., id >= 4.)`)
        }
        pile(-6, 0); pile(-3, 0).sort(false);
        for (order, i) in [`newest`, `oldest`, `original`] { pile(3 * i, 0).particle_order(order); }
        pile(-6, 3).aframe(`fog: true`); pile(-3, 3).particle_order(`oldest`).sort(true);";
    let paper = Paper::of(&mut flat(script), &square(5.5));
    paper.assert_row(0.0, &[BLUE, WHITE, WHITE, RED, GREEN]);
    paper.assert_row(3.0, &[WHITE, BLUE]);
}

#[test]
fn outputs_go_by_priority_and_then_from_far_to_near() {
    let paper = draw(
        "speck(-6, 0, 1).color(`red`).opacity(0.5); speck(-6, 0, 0).color(`lime`);
         speck(-3, 0, 1).color(`red`).opacity(0.5); speck(-3, 0, 0).color(`lime`).sort_priority(1);
         speck(0, 0, 0).position([0, 0, 1]).color(`red`).opacity(0.5); speck(0, 0, 0).color(`lime`);",
    );
    paper.assert_row(0.0, &[RED.midpoint(GREEN), GREEN, RED.midpoint(GREEN)]);
}

#[test]
fn sprites_at_one_depth_keep_their_birth_order_on_every_frame() {
    let mut rig =
        flat("speck(0, 0, 0).burst(200).opacity(0.5).color(`=vec3(mod(id, 2.), 1. - mod(id, 2.), 0)`).sort(true);");
    let first = Paper::of(&mut rig, &square(0.0));
    first.assert([0.0, 0.0], vec3(2.0, 1.0, 0.0) / 3.0);
    assert!((1..20).all(|frame| rig.picture(&square(f64::from(frame) / 60.0)) == first.0));
}

/// Layers of 100 × 100 particles, a pixel each. A layer's depth is shuffled differently in each pixel, and the
/// nearest is green. Red marks the last layer, and blue all others.
fn layers(count: u32, setters: &str) -> Paper {
    let depth = format!("mod(floor(id / 1e4) * 11. + mod(id, 1e4), {count}.)");
    let last = count - 1;
    draw(&format!(
        "speck(0, 0, 0).burst({count} * 10000).size(0.1){setters}
            .position(`=vec3(mod(id, 100.), mod(floor(id / 100.), 100.), {depth}) * .1 - vec3(5, 5, 0)`)
            .color(`=position.z * 10. > {last}. - .5 ? vec3(0, 1, 0) : id >= {last}e4 ? vec3(1, 0, 0) : vec3(0, 0, 1)`);"
    ))
}

#[test]
fn thousands_and_more_than_a_chunk_are_drawn_in_order() {
    let covered = |paper: &Paper, light| Paper::points().filter(|at| paper.light(*at) == light).count();
    for count in [2, 20] {
        assert_eq!(covered(&layers(count, ""), GREEN), 10_000, "{count} layers");
        let (unsorted, nearest) = (layers(count, ".sort(false)"), 10_000 / count as usize);
        assert_eq!([GREEN, RED].map(|light| covered(&unsorted, light)), [nearest, 10_000 - nearest]);
    }
}

#[test]
fn each_of_five_million_particles_is_drawn() {
    let mut rig = flat(
        "speck(0, 0, 0).burst(5000000).position(`=vec3(mod(id, 100.), mod(floor(id / 100.), 100.), 0) * .1 - vec3(5, 5, 0)`)
            .blending(`additive`).opacity(1 / 1024).output(`point`);",
    );
    let inside = |at: Vec2| at.abs_diff_eq(Vec2::splat(-0.05), 5.0);
    Paper::of(&mut rig, &square(0.0)).assert_everywhere(0.0, |at| WHITE * f32::from(inside(at)) * 500.0 / 1024.0);
    assert_eq!(rig.0.statistics()[0].living, 5_000_000);
}
