//! The points of trails: where they lie, and their `p` and width.

use super::*;

/// The trail of one particle that flies along x at 1 m/s for 2 s.
fn trail(setters: &str, seconds: f64) -> Vec<Sample> {
    play(&format!("emitter(`e`).burst(1).life_time(2).velocity([1, 0, 0]){setters};")).trail_points("e", seconds)
}

#[track_caller]
fn assert_points(setters: &str, seconds: f64, places: &[f32]) {
    let found = trail(&format!(".trail_life_time(1.2).opacity([1, 0]){setters}"), seconds);
    let progress: Vec<f32> = places.iter().map(|x| (seconds as f32 - x) / 1.2).collect();
    assert_all(found.iter().map(|it| it.position.x), places);
    assert_all(found.iter().map(|it| it.p), &progress);
    assert_all(found.iter().map(|it| 1.0 - it.color.w), &progress);
}

#[test]
fn drops_rest_at_each_interval_behind_a_lead_that_runs_to_the_end() {
    assert_points(".trail_interval(0.5)", 0.75, &[0.75, 0.5, 0.0]);
    assert_points(".trail_interval(0.75)", 1.9, &[1.9, 1.5, 0.75]);
    assert_points(".trail_interval(0.5)", 2.6, &[2.0, 1.5]);
    assert_points(".trail_interval(0.5)", 3.3, &[]);
}

#[test]
fn a_ribbon_runs_from_its_particle_through_each_interval_to_its_tail() {
    for kind in ["ribbon", "ribbon3d", "tube"] {
        let setters = format!(".output(`{kind}`).trail_interval(0.5)");
        assert_points(&setters, 0.75, &[0.75, 0.5, 0.0]);
        assert_points(&setters, 1.9, &[1.9, 1.5, 1.0, 0.7]);
        assert_points(&setters, 2.6, &[2.0, 1.5, 1.4]);
        assert_points(&setters, 3.3, &[]);
    }
    assert_points(".trail_type(`Ribbon`).trail_interval(2)", 1.0, &[1.0, 0.0]);
    assert_points(".output(`ribbon`).ribbon_segments(4)", 1.9, &[1.9, 1.6, 1.3, 1.0, 0.7]);
}

#[test]
fn drag_slows_each_drop_by_its_own_time() {
    let found = trail(".drag(1).trail_interval(0.5)", 1.25);
    assert_all(found.iter().map(|it| it.position.x), &[1.25, 1.0, 0.5, 0.0].map(|age| age - age * age / 4.0));
}

#[test]
fn ends_of_the_trail_life_at_zero_are_those_of_the_life() {
    for (given, low, high) in [("0", 2.0, 3.0), ("4..5", 4.0, 5.0), ("0..5", 2.0, 5.0), ("1..0", 1.0, 3.0)] {
        let script = format!("emitter(`e`).burst(1000).life_time(2..3).trail_interval(1).trail_life_time({given});");
        let found = play(&script).trail_points("e", 0.5);
        assert_even(found.iter().filter(|it| it.p > 0.0).map(|it| 0.5 / it.p), low, high);
    }
}

#[test]
fn a_shape_is_a_factor_on_the_width() {
    let cases = [
        ("`flat`", [1.0; 5]),
        ("`taperout`", [1.0, 0.75, 0.5, 0.25, 0.0]),
        ("`=1. - p`", [1.0, 0.75, 0.5, 0.25, 0.0]),
        ("`taperin`", [0.0, 0.25, 0.5, 0.75, 1.0]),
        ("`taper`", [0.0, 0.5, 1.0, 0.5, 0.0]),
        ("[1, 3, 2]", [1.0, 2.0, 3.0, 2.5, 2.0]),
    ];
    for (shape, factors) in cases {
        let ribbon = ".output(`ribbon`).trail_life_time(1).ribbon_segments(4).ribbon_width(0.5)";
        assert_all(trail(&format!("{ribbon}.ribbon_shape({shape})"), 1.5).iter().map(|it| it.size * 2.0), &factors);
    }
}

#[test]
fn a_pasted_width_is_in_metres_only_on_a_ribbon3d() {
    let width = |kind| trail(&format!(".aframe(`trailType: {kind}; trailInterval: 1; ribbonWidth: 2`)"), 1.5)[0].size;
    assert_all(["ribbon", "ribbon3D"].map(width), &[2.0 * 0.0839, 2.0]);
}

#[test]
fn trails_follow_the_offset_and_the_ribbon_path() {
    let setters = ".offset(`=vec3(0, age * age, 0)`).output(`ribbon`).ribbon_segments(3).ribbon_path(`=vec3(0, 0, p)`)";
    let found = trail(setters, 1.5);
    assert_all(found.iter().map(|it| it.position.y), &[2.25, 1.0, 0.25, 0.0]);
    assert_all(found.iter().map(|it| it.position.z), &[0.0, 0.25, 0.5, 0.75]);
}

#[test]
fn lone_ribbons_lie_on_a_path_behind_a_node_or_between_two_points() {
    let mut rig = play(
        "node(`tip`).position(|t| [t, t * t, 0]);
         ribbon(`path`).at([0, 0, 1]).ribbon_segments(2).ribbon_path(`=vec3(p * 8. - 4., t, 0)`);
         ribbon(`behind`).follow(`tip`).trail_life_time(2).ribbon_segments(2);
         ribbon(`between`).between([1, 1, 2], `tip`).ribbon_segments(2);",
    );
    for (name, places) in [
        ("path", [-4.0, 3.0, 1.0, 0.0, 3.0, 1.0, 4.0, 3.0, 1.0]),
        ("behind", [3.0, 9.0, 0.0, 2.0, 4.0, 0.0, 1.0, 1.0, 0.0]),
        ("between", [1.0, 1.0, 2.0, 2.0, 5.0, 1.0, 3.0, 9.0, 0.0]),
    ] {
        assert_all(rig.trail_points(name, 3.0).iter().flat_map(|it| it.position.to_array()), &places);
    }
}
