//! The window's other ways to look at a frame.

use sparkloom::player::View;

use super::*;

fn viewed(script: &str, view: View) -> Paper {
    Paper::of(&mut flat(script), &Shot { view, ..square(0.0) })
}

#[test]
fn wireframe_draws_edges_and_no_faces() {
    let paper = viewed(
        "speck(-5, 0, 0).size(4); speck(0, 0, 0).size(4).output(`cube`); speck(5, 0, 0).size(4).output(`sphere`);",
        View::Wireframe,
    );
    for x in [-5.0, 0.0, 5.0] {
        paper.assert_sides([x, 0.0], [4.1, 4.1]);
        paper.assert([x + 1.0, 0.0], BLACK);
    }
}

#[test]
fn overdraw_counts_layers_even_where_they_are_clear_or_hidden() {
    let script = "for (count, i) in [1, 4, 16, 256] { speck(3 * i - 6, 0, 0).burst(count).opacity(0); }
        speck(6, 0, 0).burst(4).position(`=vec3(0, 0, -id)`).blending(`opaque`);";
    let [one, four, sixteen] = [vec3(0.1, 0.2, 0.7), vec3(0.1, 0.7, 0.4), vec3(1.0, 0.9, 0.1)];
    let paper = viewed(script, View::Overdraw);
    paper.assert_row(0.0, &[one, four, sixteen, WHITE, four].map(|color| color.map(to_linear)));
    paper.assert([0.0, 4.0], BLACK);
}

#[test]
fn depth_shows_the_nearest_thing_half_bright_where_the_camera_looks() {
    let paper =
        viewed("for i in 0..3 { speck(3 * i - 6, 0, 5 - 5 * i); } speck(-3, 0, -3).sort_priority(1);", View::Depth);
    paper.assert_row(0.0, &[0.5f32, 1.0, 1.5].map(|far| WHITE * to_linear(1.0 / (1.0 + far.powi(3)))));
}

#[test]
fn a_share_of_a_frame_holds_the_first_particles_drawn() {
    for way in ["", ".force(gravity(0))"] {
        let mut rig = flat(&format!("speck(-6, 0, 0).burst(4).position(`=vec3(3. * id, 0, -id)`){way};"));
        for (fraction_drawn, drawn) in [(0.0, 0), (0.25, 1), (0.75, 3), (1.0, 4)] {
            let lights = [3, 2, 1, 0].map(|rank| if rank < drawn { WHITE } else { BLACK });
            Paper::of(&mut rig, &Shot { fraction_drawn, ..square(0.0) }).assert_row(0.0, &lights);
        }
        Paper::of(&mut rig, &Shot { hidden: vec![0], ..square(0.0) }).assert_row(0.0, &[BLACK; 4]);
    }
}
