//! `shade` and `displace`, and what they may use.

use super::*;

#[test]
fn shade_sees_uv_position_normal_colour_time_and_params() {
    let mut rig = flat(
        "param(`gain`, 0.25);
         speck(-4, 4, 0).size(8).shade(`=vec3(uv, t * gain)`);
         speck(4, 4, 0).size(8).color(`red`).shade(`=vec4(color.brg, position.x / 8.)`);
         speck(-4, -4, 0).size(8).output(`sphere`).shade(`=vec3(normal.xy * .5 + .5, 0)`);
         ribbon(`r`).between([0, -4, 0], [8, -4, 0]).ribbon_width(7.9).ribbon_segments(3).shade(`=vec3(p, uv.x, 1)`);",
    );
    let paper = Paper::of(&mut rig, &square(2.0));
    for [x, y] in [[0.25, 0.5], [0.5, 0.125], [0.75, 0.75]] {
        let at = vec2(x, y) * 8.0;
        paper.assert(at - vec2(8.0, 0.0), vec3(x, y, 0.5).map(to_linear));
        paper.assert(at, GREEN * x);
        paper.assert(at - 8.0, vec3(x, y, 0.0).map(to_linear));
        paper.assert(at - vec2(0.0, 8.0), vec3(x, 1.0 - x, 1.0).map(to_linear));
    }
}

#[test]
fn shade_sees_the_screen_and_the_way_to_the_camera() {
    let on_screen = draw("speck(0, 0, 0).size(20).shade(`=vec3(screen_uv, 100. * fwidth(uv.x))`);");
    on_screen.assert([4.0, -4.0], vec3(0.5 + 4.0 / 16.1, 0.5 - 4.0 / 16.1, 0.5).map(to_linear));
    let deep = draw_deep("speck(0, 0, 0).size(20).shade(`=abs(view)`);");
    deep.assert([7.5, 0.0], vec3(0.6, 0.0, 0.8).map(to_linear));
}

#[test]
fn shade_works_on_every_kind_with_attributes_files_and_pictures() {
    let scratch = with_quarters();
    scratch.write("mix.glsl", "vec3 swapped(vec3 c) { return c.gbr; }");
    let script = "glsl(`mix.glsl`); image(`four`, `cells.png`);
        for (kind, i) in [`point`, `line`, `cube`, `tube`, `strip`] {
            speck(3 * i - 6, -1, 0).burst(1).spawn_rate(1).velocity([0, 1, 0]).attribute(`where`, [0.75, 0.75, 0])
                .output(kind).shade(`=swapped(sample(\"four\", where.xy).rgb)`);
        }";
    let paper = Paper::of(&mut flat_in(scratch.folder(), script), &square(2.0));
    paper.assert_row(1.0, &[RED; 3]);
    paper.assert([3.0, 0.5], RED);
    paper.assert([6.0, 0.5], RED);
}

#[test]
fn displace_bends_the_outline_of_a_built_in_shape() {
    let wave = "displace(`=vec3(0, sin(position.x), 0)`).lit(false)";
    for thing in ["mesh(`m`, `cube`).scale([12, 4, 1])", "mesh(`m`, `plane`).scale([12, 1, 4]).rotation([90, 0, 0])"] {
        let inside = |at: Vec2| at.x.abs() < 6.0 && (at.y - at.x.sin()).abs() < 2.0;
        draw(&format!("{thing}.{wave};")).assert_everywhere(0.0, |at| WHITE * f32::from(inside(at)));
    }
    let paper = draw("speck(0, 0, 0).output(`mesh`).shape(`sphere`).displace(`=1.`);");
    paper.assert_sides([0.0, 0.0], [4.0, 4.0]);
}

#[test]
fn a_displaced_mesh_is_lit_by_its_true_slope() {
    let sun = vec3(2.0, 1.0, 2.0) / 3.0;
    let scene = "scene().light([2, 1, 2], `white`).ambient(0);";
    // A cube's face has a vertex only every 2 m here, so its triangles alone would not give this.
    for height in ["sin(position.x * .5) + cos(position.y * .5)", "sin(uv.x * 32. - 16.) + cos(uv.y * 32. - 16.)"] {
        let paper = draw(&format!("{scene} mesh(`m`, `cube`).scale([64, 64, 8]).displace(`={height}`);"));
        let normal = |at: Vec2| vec3(-0.5 * (at.x / 2.0).cos(), 0.5 * (at.y / 2.0).sin(), 1.0).normalize();
        paper.assert_everywhere(0.02, |at| WHITE * normal(at).dot(sun));
    }
    let ball = |thing: &str| draw(&format!("{scene} mesh(`m`, `sphere`){thing};"));
    let (swollen, large) = (ball(".scale(10).displace(`=2.`)"), ball(".scale(14)"));
    Paper::points().filter(|at| at.length() < 6.0).for_each(|at| swollen.assert_within(0.03, at, large.light(at)));
}

#[test]
fn values_of_the_particle_leave_no_seams_between_triangles() {
    let ball = |by: &str| {
        let shape = format!("output(`mesh`).shape(`sphere`).lit(true).displace(`=.5 * {by} * sin(position.y)`)");
        Paper::of(&mut flat(&format!("speck(0, 0, 0).size(14).color(`gray`).{shape};")), &square(1.0))
    };
    let (own, shared) = (ball("age"), ball("t"));
    Paper::points().filter(|at| at.length() < 6.0).for_each(|at| own.assert_within(0.02, at, shared.light(at)));

    let band = |setter: &str| {
        draw(&format!("ribbon(`r`).between([8, 0, 0], [-8, 0, 0]).ribbon_width(8).texture(`checker`).{setter};"))
    };
    let (scaled, repeated) = (band("uv_scale([2, 1])"), band("ribbon_uv_multiplier(2)"));
    Paper::points().for_each(|at| scaled.assert_within(0.02, at, repeated.light(at)));
}

#[test]
fn sample_gives_a_texels_colour_whatever_its_alpha() {
    for alpha in [0, 2, 255] {
        let scratch = with_cells(1, 4, &[[200, 100, 50, alpha]]);
        let script = "image(`mask`, `cells.png`); speck(0, 0, 0).shade(`=sample(\"mask\", uv).rgb`);";
        let paper = Paper::of(&mut flat_in(scratch.folder(), script), &square(0.0));
        paper.assert([0.0, 0.0], (vec3(200.0, 100.0, 50.0) / 255.0).map(to_linear));
    }
}
