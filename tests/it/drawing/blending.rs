//! Blend modes, alpha and depth tests, soft edges and fog.

use super::*;

#[test]
fn each_blend_mode_follows_its_formula_in_either_space() {
    let scratch = with_cells(1, 4, &[[204, 153, 255, 153]]);
    let script = "let modes = [`none`, `normal`, `additive`, `subtractive`, `multiply`, `masked`, `premultiplied`];
        for (mode, i) in modes {
            speck(3 * (i % 5) - 6, -3 * floor(i / 5), 0).texture(`cells.png`).color(rgb(1, 0.5, 0.4)).blending(mode)
                .opacity(if mode == `premultiplied` { 1 } else { 0.9 });
        }
        speck(0, -3, 0).texture(`cells.png`).color(rgb(1, 0.5, 0.4)).opacity(0.9).transparent(false);
        speck(3, -3, 0).texture(`cells.png`).blending(`masked`).opacity(0.8);";
    let unchanged: fn(f32) -> f32 = |value| value;
    for (space, into, to_light) in [("linear", to_linear as _, unchanged), ("srgb", unchanged, to_linear)] {
        let scene = format!("scene().background(rgb(0.2, 0.6, 0.4)).blend_space(`{space}`); {script}");
        let paper = Paper::of(&mut flat_in(scratch.folder(), &scene), &square(0.0));
        let into: fn(f32) -> f32 = into;
        let (source, back) =
            (vec3(0.8, 0.6, 1.0).map(into) * vec3(1.0, 0.5, 0.4).map(into), vec3(0.2, 0.6, 0.4).map(into));
        let alpha = 0.6 * 0.9;
        let first = [source, back.lerp(source, alpha), alpha * source + back, (1.0 - source) * back, source * back];
        paper.assert_row(0.0, &first.map(|color| color.map(to_light)));
        paper.assert_row(-3.0, &[source, source + 0.4 * back, source, back].map(|color| color.map(to_light)));
    }
}

#[test]
fn alpha_test_cuts_by_the_texel_alone_and_masked_by_the_whole_alpha() {
    let paper = draw(
        "speck(-4, 0, 0).size(8).texture(`blob`).opacity(0.5).alpha_test(0.6);
         speck(4, 0, 0).size(8).texture(`blob`).opacity(0.5).alpha_test(0.25).blending(`masked`);",
    );
    paper.assert_everywhere(0.002, |at| {
        let [left, right] = [-4.0, 4.0].map(|x| 1.0 - at.distance(vec2(x, 0.0)) / 4.0);
        Vec3::splat(if left >= 0.6 { left / 2.0 } else { f32::from(right >= 0.5) })
    });
}

#[test]
fn every_z_test_compares_distances() {
    // A red wall, and on it green specks that are nearer, as near and farther.
    for (test, drawn) in [
        ("z_test(`less`)", [true, false, false]),
        ("z_test(`less_equal`)", [true, true, false]),
        ("z_test(`greater`)", [false, false, true]),
        ("z_test(`greater_equal`)", [false, true, true]),
        ("z_test(`equal`)", [false, true, false]),
        ("z_test(`not_equal`)", [true, false, true]),
        ("z_test(`always`)", [true; 3]),
        ("depth_test(false)", [true; 3]),
        ("depth_test(true)", [true, true, false]),
    ] {
        println!("{test}");
        let specks = format!("for i in 0..3 {{ speck(3 * i - 6, 0, 1 - i).color(`lime`).{test}; }}");
        let paper = draw(&format!("{specks} speck(0, 0, 0).size(16).color(`red`).blending(`opaque`);"));
        paper.assert_row(0.0, &drawn.map(|drawn| if drawn { GREEN } else { RED }));
    }
}

#[test]
fn only_written_depth_hides_what_is_drawn_later() {
    let paper = draw(
        "speck(-6, 0, 1).color(`red`);
         speck(-3, 0, 1).color(`red`).depth_write(true);
         speck(0, 0, 1).color(`red`).blending(`opaque`);
         speck(3, 0, 1).color(`red`).blending(`opaque`).depth_write(false);
         speck(0, 0, 0).size(16).color(`lime`).sort_priority(1);",
    );
    paper.assert_row(0.0, &[GREEN, RED, RED, GREEN]);
}

#[test]
fn a_depth_offset_brings_newer_particles_forward_and_keeps_their_size() {
    for draw in [draw, draw_deep] {
        let paper = draw(
            "for i in 0..2 {
                speck(6 * i - 3, 0, 0).burst(2).color(`=vec3(1. - id, id, 0)`).blending(`opaque`).z_test(`less`)
                    .screen_depth_offset(20 * i);
            }",
        );
        paper.assert_row(0.0, &[BLACK, RED, BLACK, GREEN]);
        paper.assert_sides([3.0, 0.0], [2.0, 2.0]);
    }
}

#[test]
fn a_soft_particle_fades_towards_a_floor() {
    // The floor is the plane z = -y.
    let script = "mesh(`floor`, `plane`).scale(200).rotation([45, 0, 0]).color(`black`);
        speck(0, 0, 0).size(30).soft_particles(4);";
    draw(script).assert_everywhere(0.004, |at| Vec3::splat((at.y / 4.0).clamp(0.0, 1.0)));
    let behind = |at: Vec2| 10.0 / (1.0 - at.y / 10.0) - 10.0;
    draw_deep(script).assert_everywhere(0.004, |at| Vec3::splat((behind(at) / 4.0).clamp(0.0, 1.0)));
}

#[test]
fn fog_mixes_by_range_or_by_density() {
    let specks = "for i in 0..4 { speck(3 * i - 6, 0, -5 * i).color(`red`).opacity(0.5); }
        speck(6, 0, -15).color(`red`).fog(false);";
    let ranged = [0.0, 0.156_25, 0.843_75, 1.0];
    let dense = [10.0f32, 15.0, 20.0, 25.0].map(|depth| 1.0 - (-(0.05 * depth).powi(2)).exp());
    for (fog, shares) in [("12.5..22.5", ranged), ("0.05", dense)] {
        let paper = draw(&format!("scene().fog(`blue`, {fog}); {specks}"));
        paper.assert_row(0.0, &shares.map(|share| RED.lerp(BLUE, share) / 2.0));
        paper.assert([6.0, 0.0], RED);
    }
}

fn without_background(script: &str) -> RgbaImage {
    Paper::of(&mut flat(script), &Shot { transparent: true, ..square(0.0) }).0
}

#[test]
fn a_transparent_picture_has_a_blended_particles_own_colour_and_alpha() {
    for space in ["linear", "srgb"] {
        for [red, green, blue] in [[255; 3], [128; 3], [0; 3], [255, 128, 32]] {
            let speck = format!("speck(0, 0, 0).color(`#{red:02x}{green:02x}{blue:02x}`).opacity(0.25)");
            let found = without_background(&format!("scene().blend_space(`{space}`); {speck};"))[(80, 80)].0;
            let is_close = found.iter().zip([red, green, blue, 64]).all(|(found, wanted)| found.abs_diff(wanted) <= 1);
            assert!(is_close, "{speck} in {space} gives {found:?}");
        }
    }
}

#[test]
fn smoothed_edges_of_a_transparent_picture_keep_their_colour() {
    let picture = without_background("scene().antialias(true); speck(0, 0, 0).size(8).rotation(20);");
    assert!(picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count() > 100);
    assert!(picture.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255; 3]));
}

#[test]
fn a_transparent_picture_plays_back_as_the_original() {
    let blended = "speck(-1, 0, 0).size(8).texture(`blob`).color(`#ff8020`).opacity(0.6);
        speck(1, 0, 1).size(8).texture(`blob`).color(`gray`).opacity(0.5);";
    let added = "speck(0, 0, 0).size(12).texture(`blob`).color(`#ff8020`).opacity(0.1).blending(`additive`);";
    for (original, background) in [(blended, "black"), (blended, "white"), (blended, "teal"), (added, "black")] {
        let scratch = Scratch::new();
        without_background(original).save(scratch.path("baked.png")).unwrap();
        let scene = format!("scene().background(`{background}`);");
        let playback = format!("{scene} speck(0, 0, 0).size(16.1).texture(`baked.png`);");
        let found = Paper::of(&mut flat_in(scratch.folder(), &playback), &square(0.0));
        let wanted = draw(&format!("{scene} {original}"));
        // Blended alpha is rounded to a byte. Light that is added loses nothing by that.
        let tolerance = if original == blended { 1.0 / 255.0 } else { 0.0 };
        Paper::points().for_each(|at| found.assert_within(tolerance, at, wanted.light(at)));
    }
}
