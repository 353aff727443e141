//! Exposure, tone mapping, bloom and anti-aliasing.

use super::*;

#[test]
fn tone_mapping_follows_its_curve_after_the_exposure() {
    let specks = "for i in 0..5 { speck(3 * i - 6, 0, 0).color(rgb(0.2 + 0.4 * i, 0, 0)); }";
    let aces = |x: f32| x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    let curves: [fn(f32) -> f32; 3] = [|x| x, |x| x / (1.0 + x), aces];
    for (name, curve) in ["none", "reinhard", "aces"].into_iter().zip(curves) {
        let paper = draw(&format!("scene().tone_mapping(`{name}`).exposure(0.5); {specks}"));
        paper.assert_row(0.0, &[0.2, 0.6, 1.0, 1.4, 1.8].map(|red| RED * curve(0.5 * to_linear(red))));
    }
}

#[test]
fn bloom_is_an_even_glow_that_fades_outward_and_grows_with_its_strength() {
    let glow = |strength| draw(&format!("scene().bloom({strength}); speck(0, 0, 0).size(2.1).color(`red`);"));
    let (none, weak, strong) = (glow(0.0), glow(0.5), glow(1.0));
    for at in [1.5, 2.0, 3.0].map(|x| vec2(x, 0.0)) {
        let light = weak.light(at);
        assert!(light.x > weak.light(at * 1.3).x && light.y == 0.0 && none.light(at) == BLACK, "{light} at {at}");
        strong.assert(at, light * 2.0);
        [at.perp(), -at, -at.perp()].into_iter().for_each(|other| weak.assert_within(light.x / 10.0, other, light));
    }
}

#[test]
fn a_result_that_is_not_finite_leaves_the_bloom_of_the_rest_alone() {
    let sound = "scene().bloom(1); speck(0, 0, 0);";
    let spoilt = "speck(3, 0, 0).color(`=sqrt(id - 1.)`); speck(-3, 0, 0).shade(`=0. / id`);
        ribbon(`r`).ribbon_shape(`=log(-1. - p)`); mesh(`m`, `cube`).at([0, 3, 0]).shade(`=vec3(1. / id)`);";
    assert!(draw(sound).0 == draw(&format!("{sound} {spoilt}")).0);
}

#[test]
fn antialiasing_brings_an_edge_nearer_to_its_true_coverage_and_changes_nothing_else() {
    let normal = Vec2::from_angle(20f32.to_radians());
    let error = |smooth: bool| {
        let paper = draw(&format!(
            "scene().antialias({smooth}); speck(0, 0, 0).size(60).position([30 * cos(radians(20)), 30 * sin(radians(20)), 0]).rotation(20);"
        ));
        let off = |at: Vec2| (to_srgb(paper.light(at).x) - (at.dot(normal) * 10.0 + 0.5).clamp(0.0, 1.0)).abs();
        assert!(Paper::points().all(|at| at.dot(normal).abs() < 0.2 || off(at) < 1e-3));
        Paper::points().map(|at| off(at).powi(2)).sum::<f32>()
    };
    let (rough, smooth) = (error(false), error(true));
    assert!(smooth < rough / 2.0, "{smooth} against {rough}");
}

#[test]
fn a_bright_point_has_a_round_glow() {
    let picture =
        flat("scene().bloom(1); speck(0, 0, 0).size(0.4).color(rgb(5, 5, 5));").picture(&Shot::new(0.0, [512; 2]));
    let light = |x: u32, y: u32| to_linear(f32::from(picture[(256 + x, 256 + y)][0]) / 255.0);
    // Pairs at equal distances, along a row and along the diagonal.
    for (straight, slanting) in [(34, 24), (41, 29), (55, 39)] {
        assert!((light(slanting, slanting) / light(straight, 0) - 1.0).abs() < 0.2, "at {straight} pixels");
    }
}
