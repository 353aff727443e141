//! Ribbons as they are drawn.

use super::*;

#[test]
fn a_ribbon_covers_each_pixel_by_its_share() {
    let paper = draw("ribbon(`r`).between([-9, 0, 0], [9, 0, 0]).ribbon_width(4).ribbon_shape(`taperout`);");
    for at in Paper::points() {
        let half_width = 2.0 * (9.0 - at.x) / 18.0;
        paper.assert_within(0.02, at, WHITE * ((half_width - at.y.abs()) * 10.0 + 0.5));
    }
}

#[test]
fn width_falls_with_distance_alike_in_both_directions() {
    let mut rig = play(&format!(
        "{OPENING} camera().fov(90);
         ribbon(`near`).between([-9, 4, 0], [-1, 4, 0]).ribbon_width(2);
         ribbon(`far`).between([-18, -8, -10], [-2, -8, -10]).ribbon_width(2);
         ribbon(`upright`).between([5, -9, 0], [5, -1, 0]).ribbon_width(2);"
    ));
    let picture = rig.picture(&Shot::new(0.0, [400, 200]));
    let ink = |pixels: &mut dyn Iterator<Item = (u32, u32)>| -> f32 {
        pixels.map(|pixel| to_linear(f32::from(picture[pixel][0]) / 255.0)).sum()
    };
    let widths = [
        ink(&mut (0..100).map(|y| (150, y))),
        ink(&mut (100..200).map(|y| (150, y))),
        ink(&mut (200..400).map(|x| (x, 150))),
    ];
    assert!(Vec3::from(widths).abs_diff_eq(vec3(20.0, 10.0, 20.0), 0.5), "{widths:?}");
}

#[test]
fn lines_in_a_texture_stay_straight_on_a_taper_of_few_segments() {
    let scratch = with_cells(1, 32, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]]);
    let script =
        "ribbon(`r`).between([9, 0, 0], [-23, 0, 0]).ribbon_width(16).ribbon_segments(4).ribbon_shape(`=1. - p`)
        .texture(`cells.png`);";
    let paper = Paper::of(&mut flat_in(scratch.folder(), script), &square(0.0));
    for x in (-75..=75).map(|x| x as f32 / 10.0) {
        let band = (x + 23.0) / 8.0;
        for (y, light) in [(band + 0.15, RED), (band - 0.15, GREEN), (0.1, GREEN), (-0.1, BLUE), (-band - 0.15, WHITE)]
        {
            paper.assert([x, y], light);
        }
    }
}

#[test]
fn a_strip_joins_the_living_from_the_newest_to_the_oldest() {
    let mut rig = flat(
        "emitter(`e`).at([-6, 0, 0]).spawn_rate(1).life_time(4).velocity([4, 0, 0]).output(`strip`).opacity([1, 0]);",
    );
    let paper = Paper::of(&mut rig, &square(5.25));
    for (x, light) in [(-5.5, 0.0), (-2.0, 0.75), (1.0, 0.5), (4.0, 0.25), (7.5, 0.0)] {
        paper.assert([x, 0.3], WHITE * light);
    }
}

#[test]
fn a_throw_straight_up_and_back_has_no_spike() {
    let throw = "speck(0, -4, 0).velocity([0, 8, 0]).acceleration([0, -4, 0]).output(`ribbon`).ribbon_width(2.1);";
    let inside = |at: Vec2| at.abs_diff_eq(Vec2::ZERO, 4.0) && at.x.abs() < 1.05;
    Paper::of(&mut flat(throw), &square(3.5)).assert_everywhere(0.02, |at| WHITE * f32::from(inside(at)));
}

#[test]
fn seeking_back_gives_the_picture_that_playing_gave() {
    let script = "node(`tip`).position(|t| [6 * cos(t), 6 * sin(2 * t), 0]); ribbon(`r`).follow(`tip`);
        emitter(`formula`).source(`tip`).radial_velocity(2).output(`ribbon`).ribbon_width(0.2);
        emitter(`simulated`).cone(30, 8).force(gravity(9)).output(`ribbon`).ribbon_width(0.2).color(`red`);";
    let mut rig = flat(script);
    let played: Vec<_> = (0..=20).map(|frame| rig.picture(&square(f64::from(frame) / 4.0))).collect();
    assert!(Paper::of(&mut rig, &square(2.0)).0 == played[8] && played[8] != played[9]);
}
