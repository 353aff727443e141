//! Transparent particles of different outputs are drawn from far to near.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Red layers at the even depths from 0, and green ones between them.
fn alternating(count: u32, opacity: f32, setters: [&str; 2]) -> String {
    let layers = |first: u32, color: &str, setters: &str| {
        format!(
            "speck(0, 0, 0).burst({count}).color(`{color}`).opacity({opacity})
                .position(`=vec3(0, 0, (2 * mod(id * 7, {count}.) + {first}) * 4 / {count}.)`){setters};"
        )
    };
    [layers(1, "lime", setters[1]), layers(0, "red", setters[0])].concat()
}

fn over(layers: impl IntoIterator<Item = (Vec3, f32)>) -> Vec3 {
    layers.into_iter().fold(BLACK, |behind, (color, opacity)| behind.lerp(color, opacity))
}

#[test]
fn every_kind_takes_its_turn() {
    let light = over([(RED, 0.5), (GREEN, 0.5)].repeat(5));
    for setters in [
        "",
        ".texture(`disc`).force(gravity(0))",
        ".output(`cube`).size(0.2).lit(false)",
        ".output(`sphere`).size(0.3)",
        ".output(`point`)",
        ".output(`ribbon`).trail_life_time(0.5).ribbon_segments(3).ribbon_width(1).ribbon_path(`=vec3(p - .4, 0, 0)`)",
        ".output(`tube`).trail_life_time(0.5).ribbon_segments(3).ribbon_width(0.3).ribbon_path(`=vec3(p - .4, 0, 0)`).material_side(`front`)",
    ] {
        for both in [[setters, ""], ["", setters]] {
            Paper::of(&mut flat(&alternating(5, 0.5, both)), &square(1.0)).assert([0.0, 0.0], light);
        }
    }
    draw_deep(&alternating(5, 0.5, ["", ""])).assert([0.0, 0.0], light);
}

#[test]
fn smoke_dims_only_the_light_behind_it() {
    let paper = draw(
        "speck(0, 0, 0).burst(2).position(`=vec3(0, 0, 2 * id - 1)`).blending(`additive`).color(`=vec3(1 - id, id, 0)`);
        speck(0, 0, 0).color(`black`).opacity(0.75);",
    );
    paper.assert([0.0, 0.0], RED / 4.0 + GREEN);
}

#[test]
fn one_ribbon_passes_behind_a_sprite_and_in_front_of_it() {
    for ribbon in [
        "ribbon(`r`).ribbon_path(`=vec3(8 * p - 4, 0, 8 * p - 4)`)",
        "speck(0, 0, 0).burst(30).position(`=vec3(1, 0, 1) * (id * 8 / 29 - 4)`).output(`strip`)",
    ] {
        let paper = draw(&format!("speck(0, 0, 0).size(6).color(`red`); {ribbon}.ribbon_width(1).color(`lime`);"));
        paper.assert([-2.0, 0.0], RED);
        paper.assert([2.0, 0.0], GREEN);
    }
}

#[test]
fn ties_go_in_script_order_and_an_output_that_goes_by_birth_stays_whole() {
    // The later emitter is born farther away, and its particle is level with the earlier one's.
    let tie = "speck(0, 0, 0).color(`red`); speck(0, 0, -2).velocity([0, 0, 2]).color(`lime`);";
    Paper::of(&mut flat(tie), &square(1.0)).assert([0.0, 0.0], GREEN);
    for (red, green, light) in [
        ("", "", GREEN),
        ("", ".sort(false)", RED),
        (".particle_order(`newest`)", "", RED),
        (".sort_priority(1)", "", RED),
    ] {
        let script =
            format!("speck(0, 0, 0).color(`red`){red}; speck(0, 0, -2).velocity([0, 0, 2]).color(`lime`){green};");
        Paper::of(&mut flat(&script), &square(2.0)).assert([0.0, 0.0], light);
    }
}

#[test]
fn a_translucent_floor_does_not_cut_the_particles_above_it_in_two() {
    let script = "camera().position([0, 3, 10]); mesh(`floor`, `plane`).scale(30).lit(false).color(`red`).opacity(0.5);
        speck(0, 1, 1).burst(2).position(`=vec3(6 * id - 3, 0, 8 * id - 4)`).color(`lime`).force(gravity(0));";
    let green = draw(script).0.pixels().filter(|pixel| pixel.0 == [0, 255, 0, 255]).count();
    assert_eq!(green, 2 * 20 * 20);
}

#[test]
fn two_clouds_too_mixed_for_exact_order_still_mix_evenly() {
    // Drawn one after the other, the later would have 88% of the light.
    for count in [1_000, 150_000] {
        let opacity = 2.0 / count as f32;
        let light = over([(RED, opacity), (GREEN, opacity)].repeat(count as usize));
        draw(&alternating(count, opacity, [".size(0.1)"; 2])).assert_within(0.02, [0.0, 0.0], light);
    }
}

#[test]
fn an_unfinished_frame_stops_between_the_layers() {
    let paper = Paper::of(&mut flat(&alternating(5, 1.0, ["", ""])), &Shot { fraction_drawn: 0.25, ..square(0.0) });
    paper.assert([0.0, 0.0], RED);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 12, ..Default::default() })]

    /// Each output has evenly spaced layers, in quarters of a metre, so that many are level with another's.
    #[test]
    fn any_few_layers_are_blended_in_order(
        outputs in prop::collection::vec((1..9u32, -12..12i32, -3..4i32, 0..3usize, 0..3usize), 2..7)
    ) {
        let colors = [("red", RED), ("lime", GREEN), ("blue", BLUE)];
        let (mut script, mut layers) = (String::new(), Vec::new());
        for (count, first, step, color, blending) in outputs {
            let (name, light) = colors[color];
            script += &format!(
                "speck(0, 0, 0).burst({count}).position(`=vec3(0, 0, ({first}. + {step}. * id) / 4)`).color(`{name}`)
                    .opacity(0.3).blending(`{}`);",
                ["normal", "additive", "premultiplied"][blending]
            );
            layers.extend((0..count as i32).map(|id| (first + step * id, light, blending)));
        }
        layers.sort_by_key(|(z, ..)| *z);
        let light = layers.iter().fold(BLACK, |behind, (_, light, blending)| {
            [behind * 0.7 + light * 0.3, behind + light * 0.3, behind * 0.7 + light][*blending]
        });
        draw(&script).assert([0.0, 0.0], light);
    }
}
