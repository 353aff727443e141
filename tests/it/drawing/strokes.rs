//! Joins, caps and overlaps, against the strokes of kurbo.

use kurbo::{BezPath, Cap, Join, Shape, Stroke};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const JOINS: [(&str, Join); 3] = [("miter", Join::Miter), ("round", Join::Round), ("bevel", Join::Bevel)];
const CAPS: [(&str, Cap); 3] = [("butt", Cap::Butt), ("round", Cap::Round), ("square", Cap::Square)];

fn line_through(points: impl IntoIterator<Item = (f64, f64)>) -> BezPath {
    let mut path = BezPath::new();
    points
        .into_iter()
        .for_each(|point| if path.elements().is_empty() { path.move_to(point) } else { path.line_to(point) });
    path
}

/// Half white within the stroke, and black outside.
#[track_caller]
fn assert_stroke(paper: &Paper, path: &BezPath, style: Stroke) {
    let outline = kurbo::stroke(path, &style.with_miter_limit(4.0), &Default::default(), 1e-3);
    let mut lines = BezPath::new();
    kurbo::flatten(&outline, 5e-3, |segment| lines.push(segment));
    let bounds = lines.bounding_box();
    let is_inside = |point| bounds.contains(point) && lines.winding(point) != 0;
    paper.assert_everywhere(0.03, |at| WHITE * 0.5 * f32::from(is_inside(kurbo::Point::new(at.x.into(), at.y.into()))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn a_translucent_zigzag_is_its_stroke(
        corners in vec((1.6..3.0, -3.0..3.0), 3..6), width in 0.4..1.3, join in 0..3usize, cap in 0..3usize, is_sparse: bool,
    ) {
        let points: Vec<(f64, f64)> = corners.iter().scan(-8.0, |x, (step, y)| { *x += step; Some((*x, *y)) }).collect();
        let keys: Vec<_> = points.iter().map(|(x, y)| format!("[{x:?}, {y:?}, 0]")).collect();
        let pieces = if is_sparse { format!(".ribbon_segments({})", points.len() - 1) } else { String::new() };
        let paper = draw(&format!(
            "ribbon(`r`).ribbon_path([{}]){pieces}.ribbon_width({width:?}).opacity(0.5).ribbon_join(`{}`).ribbon_cap(`{}`);",
            keys.join(", "), JOINS[join].0, CAPS[cap].0,
        ));
        assert_stroke(&paper, &line_through(points), Stroke::new(width).with_join(JOINS[join].1).with_caps(CAPS[cap].1));
    }
}

#[test]
fn a_closed_path_has_a_join_where_it_starts() {
    let paper = draw("ribbon(`r`).ribbon_path(svg_path(`M 0 0 L 8 0 L 4 8 Z`, 8)).ribbon_width(1.5).opacity(0.5);");
    let mut triangle = line_through([(-4.0, 4.0), (4.0, 4.0), (0.0, -4.0)]);
    triangle.close_path();
    assert_stroke(&paper, &triangle, Stroke::new(1.5).with_join(Join::Miter));
    let keyed =
        "ribbon(`r`).ribbon_path([[-4, 4, 0], [4, 4, 0], [0, -4, 0]]).ribbon_closed().ribbon_width(1.5).opacity(0.5);";
    assert_stroke(&draw(keyed), &triangle, Stroke::new(1.5).with_join(Join::Miter));
}

#[test]
fn a_curve_tighter_than_the_width_and_an_arc_of_keys_have_one_opacity() {
    let wave = draw(
        "ribbon(`r`).ribbon_path(`=vec3(12 * p - 6, 2 * sin(12 * p), 0)`).ribbon_width(2.4).opacity(0.5).ribbon_cap(`round`);",
    );
    let along: Vec<Vec2> =
        (0..=240u8).map(|step| f32::from(step) / 20.0).map(|x| vec2(x - 6.0, 2.0 * x.sin())).collect();
    wave.assert_everywhere(0.03, |at| WHITE * 0.5 * f32::from(along.iter().any(|point| point.distance(at) < 1.2)));

    let arc = draw(
        "let arc = []; for i in 0..=24 { arc.push([4 * cos(i * PI / 24), 4 * sin(i * PI / 24), 0]); }
        ribbon(`r`).ribbon_path(arc).ribbon_width(4).opacity(0.5);",
    );
    Paper::points()
        .filter(|at| at.y > 0.6 && (2.15..5.85).contains(&at.length()))
        .for_each(|at| arc.assert(at, WHITE * 0.5));
}

#[test]
fn a_jittering_strip_is_an_even_band() {
    let mut rig = flat(
        "node(`n`).position(|t| [7 * t - 7, 0, 0]);
        emitter(`s`).source(`n`).spawn_rate(50).life_time(2).position([-0.1..0.1, -0.1..0.1, 0]).output(`strip`).ribbon_width(3).opacity(0.5);",
    );
    let paper = Paper::of(&mut rig, &square(2.0));
    Paper::points().filter(|at| at.x.abs() < 5.0 && at.y.abs() < 1.2).for_each(|at| paper.assert(at, WHITE * 0.5));
}

#[test]
fn only_a_true_crossing_shows_twice() {
    let paper =
        draw("ribbon(`r`).ribbon_path([[-6, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0], [0, -6, 0]]).opacity(0.5);");
    for (at, light) in [([0.0, 0.0], 0.75), ([1.7, 0.3], 0.5), ([1.7, 1.7], 0.5), ([1.0, 1.0], 0.0)] {
        paper.assert(at, WHITE * light);
    }
}

#[test]
fn a_trim_an_offset_and_a_nib_move_the_edges() {
    let line = "ribbon(`r`).ribbon_width(2.1).ribbon_path";
    for path in ["(`=vec3(12 * p - 6, 0, 0)`)", "(spline([[-6, 0], [6, 0]]))"] {
        // It travels towards its head, so its left is down.
        let paper = draw(&format!("{line}{path}.ribbon_trim(0.254, `=.504 + t`).ribbon_offset(2);"));
        paper.assert_everywhere(0.03, |at| {
            WHITE * f32::from((-2.95..0.05).contains(&at.x) && (at.y + 2.0).abs() < 1.05)
        });
    }
    let paper = draw(&format!("{line}([[-4, 0, 0], [4, 0, 0]]).ribbon_nib(30);"));
    paper
        .assert_everywhere(0.03, |at| WHITE * f32::from(at.y.abs() < 0.525 && (at.x - at.y * 3f32.sqrt()).abs() < 4.0));
}

#[test]
fn a_shade_knows_the_metres_from_the_head() {
    let lone = "ribbon(`r`).ribbon_path(`=vec3(4 - 8 * p * p, 0, 0)`)";
    let trail = "speck(-4, 0, 0).acceleration([4, 0, 0]).output(`ribbon`)";
    for ribbon in [lone, trail] {
        let mut rig = flat(&format!(
            "scene().blend_space(`linear`); {ribbon}.shade(`=vec3(step(1, mod(s, 2)), step(tangent.x, -.99), 0)`);"
        ));
        let paper = Paper::of(&mut rig, &square(2.0));
        for (x, light) in [(3.5, GREEN), (2.5, RED + GREEN), (-0.8, GREEN), (-1.2, RED + GREEN)] {
            paper.assert([x, 0.0], light);
        }
    }
}
