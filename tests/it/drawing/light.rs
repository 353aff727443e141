//! Lights, shadows and glass.

use super::*;

/// A white wall at z = 0, lit at 45° from the right.
const WALL: &str =
    "scene().light([1, 0, 1], `white`).ambient(0.1); mesh(`wall`, `plane`).scale(40).rotation([90, 0, 0]);";
const SLANT: f32 = std::f32::consts::FRAC_1_SQRT_2;

#[test]
fn lit_things_follow_lamberts_law() {
    let sun = vec3(1.0, 2.0, 2.0) / 3.0;
    let lit = |normal: Vec3| 0.1 + vec3(1.0, 1.0, 0.0) * normal.dot(sun).max(0.0);
    let scene = "scene().light([1, 2, 2], `yellow`).ambient(0.1);";
    let ball =
        |at: Vec2| if at.length() < 30.0 { lit(at.extend((900.0 - at.length_squared()).sqrt()) / 30.0) } else { BLACK };
    for thing in
        ["speck(0, 0, -40).size(60).lit(true).output(`sphere`);", "mesh(`m`, `sphere`).at([0, 0, -40]).scale(60);"]
    {
        draw(&format!("{scene} {thing}")).assert_everywhere(0.01, ball);
    }
    let paper = draw(&format!(
        "{scene} speck(-6, 0, 0).lit(true).orient(`free`).angles([0, 45, 0]);
         speck(-3, 0, 0).lit(true).orient(`free`).angles([0, 135, 0]);
         speck(0, 0, 0).lit(true).output(`cube`).angles([-30, 0, 0]);
         ribbon(`flat`).between([2, 0, 0], [4, 0, 0]).lit(true);
         ribbon(`round`).between([5, 0, 0], [7, 0, 0]).lit(true).output(`tube`);
         speck(-6, 3, 0); speck(-3, 3, 0).lit(true).output(`point`);"
    ));
    let normals = [vec3(SLANT, 0.0, SLANT), vec3(-SLANT, 0.0, SLANT), vec3(0.0, 0.5, 0.866), Vec3::Z, Vec3::Z];
    paper.assert_row(0.0, &normals.map(lit));
    paper.assert_row(3.0, &[WHITE, lit(Vec3::Z)]);
}

#[test]
fn point_lights_move_flicker_and_fall_off_with_the_square_of_the_distance() {
    let mut rig = flat(&format!(
        "{WALL} scene().light([0, 0, 1], `black`);
         light(`a`).position(|t| [t, 0, 3]).color(`red`).intensity(|t| 3 * t); light(`b`).at([-4, 4, 2]).color(`blue`).intensity(2);"
    ));
    Paper::of(&mut rig, &square(2.0)).assert_everywhere(0.002, |at| {
        let from = |lamp: Vec3| lamp.z / lamp.distance(at.extend(0.0)).powi(3);
        0.1 + RED * 6.0 * from(vec3(2.0, 0.0, 3.0)) + BLUE * 2.0 * from(vec3(-4.0, 4.0, 2.0))
    });
}

#[test]
fn a_shadow_falls_along_the_light_on_meshes_and_lit_particles() {
    let casters = "speck(3, 3, 5).orient(`free`).blending(`opaque`).color(`black`).cast_shadows(true);
        speck(3, -3, 5).color(`black`).cast_shadows(true).output(`sphere`);
        speck(3, 0, 5).orient(`free`).blending(`opaque`).color(`black`);";
    let sprite = "scene().light([1, 0, 1], `white`).ambient(0.1); speck(0, 0, 0).size(40).lit(true);";
    for receiver in [WALL, sprite] {
        draw(&format!("{receiver} {casters}")).assert_everywhere(0.002, |at| {
            let in_square = |x, y| at.abs_diff_eq(vec2(x, y), 1.0);
            let caster = in_square(3.0, 3.0) || in_square(3.0, 0.0) || at.distance(vec2(3.0, -3.0)) < 1.0;
            let shaded = in_square(-2.0, 3.0) || ((at - vec2(-2.0, -3.0)) * vec2(SLANT, 1.0)).length() < 1.0;
            WHITE * f32::from(!caster) * (0.1 + SLANT * f32::from(!shaded))
        });
    }
}

#[test]
fn a_shadow_has_the_alpha_of_its_texture() {
    let paper = draw(&format!(
        "{WALL} speck(4, 4, 8).size(6).orient(`free`).texture(`blob`).opacity(0.8).cast_shadows(true);
         speck(4, -4, 8).size(6).orient(`free`).texture(`blob`).blending(`masked`).cast_shadows(true);
         ribbon(`r`).between([7, 0, 8], [1, 0, 8]).opacity(0.5).cast_shadows(true);"
    ));
    // Across the light: along it, the shadow map's bias shifts a shadow by a texel or two.
    for step in [0.3, 1.0, 2.0, 3.5] {
        let alpha = (1.0 - step / 3.0f32).max(0.0);
        paper.assert_within(0.01, [-4.0, 4.0 + step], WHITE * (0.1 + SLANT * (1.0 - 0.8 * alpha)));
        paper.assert([-4.0, -4.0 - step], WHITE * (0.1 + SLANT * f32::from(alpha < 0.5)));
    }
    paper.assert([-4.0, 0.0], WHITE * (0.1 + SLANT / 2.0));
}

#[test]
fn a_lit_caster_does_not_shade_itself() {
    let things = |casts| {
        draw(&format!(
            "scene().light([1, 0, 2], `white`); let casts = {casts};
             speck(0, 5, 0).size(4).lit(true).cast_shadows(casts);
             speck(0, 0, 0).size(4).lit(true).cast_shadows(casts).output(`sphere`);
             mesh(`box`, `cube`).at([0, -5, 0]).scale(3).rotation([0, 20, 0]).cast_shadows(casts);"
        ))
    };
    let (plain, casting) = (things(false), things(true));
    Paper::points().for_each(|at| casting.assert_within(0.03, at, plain.light(at)));
}

#[test]
fn glass_bends_opaque_things_and_those_put_before_it() {
    // The glass leans by 30°, so what is behind it is looked up sin 30° × 4 = 2 m to the left.
    let paper = draw(
        "mesh(`glass`, `plane`).scale(30).rotation([90, 30, 0]).refraction(4).lit(false).color(`yellow`);
         speck(-2, 5, -9).blending(`opaque`);
         speck(-2, 0, -9).pre_refraction(true);
         speck(-2, -5, -9);",
    );
    for (middle, light) in [([0.0, 5.0], RED + GREEN), ([0.0, 0.0], RED + GREEN), ([-2.0, -5.0], WHITE)] {
        paper.assert(middle, light);
        paper.assert_sides(middle, [2.0, 2.0]);
    }
}

#[test]
fn snowflakes_tumble_flutter_wrap_and_move_as_a_group() {
    let mut rig = flat(
        "scene().light([0, 0, 1], `white`).ambient(0); node(`sky`).position(|t| [t / 100, 0, 0]);
         speck(0, 0, 0).attach(`sky`).life_time(FOREVER).velocity([0, -1, 0]).wrap([-4, -4, -4]..[4, 4, 4]).size(4)
            .offset(`=vec3(sin(age * PI / 200.), 0, 0)`).orient(`free`).spin([0, 1.2, 0]).lit(true);",
    );
    // Turned by 120°, and so seen from behind; then by a whole turn more.
    for (seconds, middle) in [(100.0, [2.0, -4.0]), (400.0, [4.0, 0.0])] {
        let paper = Paper::of(&mut rig, &square(seconds - 0.001));
        paper.assert_sides(middle, [2.0, 4.0]);
        paper.assert(middle, WHITE / 2.0);
    }
}
