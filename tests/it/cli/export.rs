//! `sparkloom export`, read back by tobj, gltf, roxmltree, kurbo, naga and glslang.

use std::collections::HashMap;

use glam::Vec3;
use kurbo::{BezPath, Shape};

use super::Ran;
use crate::scratch::Scratch;

/// A wedge 8 m long, 2 m wide at its head and 1 m at its tail, and a tube of 1 m across. Names are awkward on purpose.
const RIBBONS: &str = r#"camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
    ribbon("a <b> & c\nv 9 9 9").ribbon_path("=vec3(p * 8. - 4., 2, 0)").ribbon_segments(4)
        .ribbon_width(2).ribbon_shape("=1. - p / 2.").color(rgb(1, 0.5, 0));
    ribbon("tube").ribbon_path("=vec3(p * 8. - 4., -2, 0)").ribbon_segments(4).ribbon_width(1).output("tube");"#;

/// Checks the wedge: its area, its edges, and that its UVs span the picture.
fn assert_wedge(positions: &[Vec3], uvs: &[[f32; 2]], indices: &[u32]) {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| positions[index as usize]);
    let area: f32 =
        indices.as_chunks().0.iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    assert!((area - 12.0).abs() < 1e-3, "{area}");
    for place in positions {
        assert!(((place.y - 2.0).abs() - (1.0 - (place.x + 4.0) / 16.0)).abs() < 1e-3, "{place}");
    }
    for corner in [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]] {
        assert!(uvs.iter().any(|uv| glam::Vec2::from(*uv).abs_diff_eq(corner.into(), 1e-4)), "{uvs:?}");
    }
}

fn assert_tube(positions: &[Vec3]) {
    assert!(positions.len() >= 5 * 6 && positions.iter().all(|at| ((at.y + 2.0).hypot(at.z) - 0.5).abs() < 1e-3));
}

#[test]
fn an_obj_holds_each_ribbon_with_its_uvs() {
    let scratch = Scratch::with_script(RIBBONS);
    scratch.sparkloom("export a.rhai -o a.obj").ok();
    let (models, _) = tobj::load_obj(scratch.path("a.obj"), &tobj::GPU_LOAD_OPTIONS).unwrap();
    let [wedge, tube] = &models[..] else { panic!("{} objects", models.len()) };
    assert_wedge(bytemuck::cast_slice(&wedge.mesh.positions), wedge.mesh.texcoords.as_chunks().0, &wedge.mesh.indices);
    assert_tube(bytemuck::cast_slice(&tube.mesh.positions));
}

#[test]
fn a_glb_is_valid_and_holds_each_ribbon_with_uvs_and_linear_colours() {
    let scratch = Scratch::with_script(RIBBONS);
    scratch.sparkloom("export a.rhai -o a.glb").ok();
    let file = gltf::Gltf::open(scratch.path("a.glb")).unwrap();
    let primitives: Vec<_> = file.meshes().flat_map(|mesh| mesh.primitives()).collect();
    let [wedge, tube] = [0, 1].map(|index| primitives[index].reader(|_| file.blob.as_deref()));
    let positions: Vec<Vec3> = wedge.read_positions().unwrap().map(Vec3::from).collect();
    let uvs: Vec<_> = wedge.read_tex_coords(0).unwrap().into_f32().collect();
    assert_wedge(&positions, &uvs, &wedge.read_indices().unwrap().into_u32().collect::<Vec<_>>());
    assert!(wedge.read_colors(0).unwrap().into_rgba_f32().all(|color| (color[1] - 0.214).abs() < 2e-3));
    assert_tube(&tube.read_positions().unwrap().map(Vec3::from).collect::<Vec<_>>());
}

#[test]
fn an_svg_outlines_each_ribbon_as_the_camera_sees_it() {
    let scratch = Scratch::with_script(RIBBONS);
    scratch.sparkloom("export a.rhai --size 100x100 -o a.svg").ok();
    let text = scratch.text("a.svg");
    let document = roxmltree::Document::parse(&text).unwrap();
    let tagged = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    assert!(tagged("title").next().unwrap().text().unwrap().starts_with("a <b> & c"));
    let area = |path: roxmltree::Node| BezPath::from_svg(path.attribute("d").unwrap()).unwrap().area().abs() as f32;
    // 10 pixels a metre. A tube of flat sides may look a little narrower than it is.
    let areas: Vec<f32> = tagged("path").map(area).collect();
    assert!(areas.len() == 2 && (areas[0] - 1200.0).abs() < 1.0 && (730.0..801.0).contains(&areas[1]), "{areas:?}");
}

#[test]
fn the_shapes_of_several_ribbons_compile_side_by_side() {
    let scratch = Scratch::with_script(
        r#"ribbon("wavy one").ribbon_shape("=noise(p * 4. + t) + mod(p, .3) + float(int(p * 9.) / 2)");
        ribbon("wavy-one").ribbon_shape("=noise(p) * sin(p * PI) + float(int(t) / 3)");
        emitter("é").output("ribbon").ribbon_shape("taper");"#,
    );
    for name in ["a.glsl", "a.wgsl", "a.hlsl"] {
        scratch.sparkloom(&format!("export a.rhai -o {name}")).ok();
    }
    let sum = "ribbon_shape_wavy_one(0.5, 1.0) + ribbon_shape_wavy_one_2(0.5, 1.0) + ribbon_shape_3(0.5, 1.0)";
    let wgsl = format!("{}\nfn total() -> f32 {{ return {sum}; }}", scratch.text("a.wgsl"));
    let module = naga::front::wgsl::parse_str(&wgsl).unwrap();
    naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();

    let glsl = format!("#version 330\n{}\nout float o; void main() {{ o = {sum}; }}\n", scratch.text("a.glsl"));
    scratch.write("glsl.frag", glsl);
    scratch.write("hlsl.frag", format!("{}\nfloat main() : SV_Target {{ return {sum}; }}\n", scratch.text("a.hlsl")));
    for arguments in ["glsl.frag", "-D -V -e main hlsl.frag"] {
        let ran = Ran::of(scratch.command("glslangValidator").args(arguments.split(' ')));
        assert_eq!(ran.status, Some(0), "{}", ran.out);
    }
}

#[test]
fn a_scene_without_ribbons_writes_nothing() {
    let scratch = Scratch::with_script(r#"emitter("a");"#);
    scratch.sparkloom("export a.rhai -o a.obj").fails(1, "there is no ribbon");
    scratch.sparkloom("export a.rhai -o a.wgsl").fails(1, "has no ribbon");
    assert_eq!(scratch.names(), ["a.rhai"]);
}

#[test]
fn an_svg_has_few_curves_true_corners_and_gradients() {
    let scratch = Scratch::with_script(
        "camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
        ribbon(`ring`).ribbon_path(`=3 * vec3(cos(p * TAU), sin(p * TAU), 0)`).ribbon_closed();
        ribbon(`corner`).ribbon_path([[0, 0, 0], [4, 0, 0], [4, 4, 0]]).ribbon_cap(`square`);
        ribbon(`fade`).between([-4, 0, 0], [4, 0, 0]).color([`red`, `blue`]);",
    );
    scratch.sparkloom("export a.rhai --size 1000x1000 -o a.svg").ok();
    let text = scratch.text("a.svg");
    let document = roxmltree::Document::parse(&text).unwrap();
    let values = |name| document.descendants().filter_map(move |node| node.attribute(name)).collect::<Vec<_>>();
    for (data, square_metres) in values("d").into_iter().zip([6.0 * std::f64::consts::PI, 9.0, 8.0]) {
        let path = BezPath::from_svg(data).unwrap();
        assert!(
            (path.area().abs() / 1e4 / square_metres - 1.0).abs() < 2e-3 && path.segments().count() <= 16,
            "{data}"
        );
    }
    assert_eq!(values("stop-color"), ["#ff0000", "#0000ff"]);
}

#[test]
fn an_svg_is_filled_where_a_pen_crosses_its_own_stroke_from_the_other_side() {
    let scratch = Scratch::with_script(
        "camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
        ribbon(`x`).ribbon_path([[-3, -3, 0], [3, 3, 0], [-3, 3, 0], [3, -3, 0]]).ribbon_nib(0);",
    );
    scratch.sparkloom("export a.rhai --size 100x100 -o a.svg").ok();
    let text = scratch.text("a.svg");
    let document = roxmltree::Document::parse(&text).unwrap();
    let path = BezPath::from_svg(document.descendants().find_map(|node| node.attribute("d")).unwrap()).unwrap();
    assert_eq!([(50.0, 50.1), (70.0, 30.1), (50.0, 70.1)].map(|at| path.winding(at.into()).abs()), [2, 1, 0]);
}

#[test]
fn an_stl_is_a_watertight_solid() {
    let square = "output(`tube`).ribbon_section([[0.5, 0.5], [0.5, -0.5], [-0.5, -0.5], [-0.5, 0.5]])";
    let (bar, ring) = (
        "ribbon(`a`).between([0, 0, 0], [3, 0, 0])",
        "ribbon(`a`).ribbon_path(`=3 * vec3(cos(p * TAU), 0, sin(p * TAU))`)",
    );
    for (script, volume) in [
        (format!("{bar}.{square};"), 3.0),
        (format!("{bar}.{square}.ribbon_cap(`square`);"), 4.0),
        (format!("{bar}.{square}.ribbon_shape(`taperout`);"), 1.0),
        (
            format!(
                "{bar}.output(`tube`).ribbon_section(`=.5 * vec2(cos(q * TAU), sin(q * TAU))`).ribbon_cap(`round`);"
            ),
            2.88,
        ),
        (format!("{ring}.{square}.ribbon_closed().ribbon_twist([0, 90]);"), 18.85),
    ] {
        let scratch = Scratch::with_script(&script);
        scratch.sparkloom("export a.rhai -o a.stl").ok();
        let bytes = std::fs::read(scratch.path("a.stl")).unwrap();
        let (mut found, mut edges) = (0.0, HashMap::new());
        for record in bytes[84..].chunks(50) {
            let [a, b, c]: [Vec3; 3] = bytemuck::pod_read_unaligned(&record[12..48]);
            found += a.cross(b).dot(c) / 6.0;
            for edge in [[a, b], [b, c], [c, a]] {
                *edges.entry(edge.map(|end| (end + 0.0).to_array().map(f32::to_bits))).or_insert(0) += 1;
            }
        }
        assert!(edges.iter().all(|([a, b], count)| *count == 1 && edges.contains_key(&[*b, *a])), "{script}");
        assert!((found / volume - 1.0).abs() < 0.01, "{script}: {found}");
    }
    Scratch::with_script("ribbon(`a`);").sparkloom("export a.rhai -o a.stl").fails(1, "a flat ribbon is none");
}

#[test]
fn a_glb_has_its_look_baked_and_moves_with_its_node() {
    let scratch = Scratch::with_script(
        "ribbon(`a`).at(|t| [t, 5, 0]).ribbon_path(`=vec3(p, 0, 0)`).output(`ribbon3d`).blending(`additive`).shade(`=vec4(uv, 0, .5)`);
        ribbon(`b`).ribbon_trim(0, `=t / 4`);",
    );
    scratch.sparkloom("export a.rhai --time 1..2 --fps 4 -o a.glb").ok();
    let file = gltf::Gltf::open(scratch.path("a.glb")).unwrap();
    let (blob, roots) = (file.blob.as_deref().unwrap(), Vec::from_iter(file.default_scene().unwrap().nodes()));
    assert_eq!((roots[0].transform().decomposed().0, roots[1].children().count()), ([1.0, 5.0, 0.0], 4));
    let primitive = roots[0].mesh().unwrap().primitives().next().unwrap();
    let gltf::image::Source::View { view, .. } = file.images().next().unwrap().source() else { panic!() };
    let picture = image::load_from_memory(&blob[view.offset()..][..view.length()]).unwrap().into_rgba8();
    let reader = primitive.reader(|_| Some(blob));
    for ([x, y, z], [u, v]) in reader.read_positions().unwrap().zip(reader.read_tex_coords(0).unwrap().into_f32()) {
        let texel = image::imageops::sample_bilinear(&picture, u, v).unwrap().0.map(|byte| f32::from(byte) / 255.0);
        // It travels along −x and faces +y, so its left is +z.
        assert!(
            y.abs() < 1e-5 && glam::Vec4::from(texel).abs_diff_eq(glam::vec4(1.0 - x, 0.5 + z, 0.0, 0.5), 0.02),
            "{texel:?} at {x}, {z}"
        );
    }
    let moved = file
        .animations()
        .next()
        .unwrap()
        .channels()
        .find(|it| it.target().property() == gltf::animation::Property::Translation);
    let Some(gltf::animation::util::ReadOutputs::Translations(places)) =
        moved.unwrap().reader(|_| Some(blob)).read_outputs()
    else {
        panic!()
    };
    assert_eq!(Vec::from_iter(places.map(|[x, ..]| x)), [1.0, 1.25, 1.5, 1.75]);
    assert!(
        String::from_utf8_lossy(&std::fs::read(scratch.path("a.glb")).unwrap())
            .contains(r#""extras":{"blending":"additive"}"#)
    );
}

#[test]
fn every_part_is_a_function_but_one_that_cannot_be() {
    let scratch = Scratch::with_script(
        "node(`n`); send(`go on`).at(1); ribbon(`a`).output(`tube`).ribbon_shape(smooth([0, 1, 0.2])).color([`red`, `gold`])
            .shade(`=color * noise(uv * 9.) * fwidth(uv.x) * s * since('go on')`).ribbon_path(spline([[0, 0], [1, 2], [3, 0]]))
            .ribbon_section(`=noise(p) * vec2(cos(q * TAU), sin(q * TAU))`).opacity(`=node_position('n').x`);",
    );
    for name in ["a.glsl", "a.hlsl"] {
        assert!(
            scratch.sparkloom(&format!("export a.rhai -o {name}")).ok().err.contains("`ribbon_opacity` is left out")
        );
    }
    let sum = "ribbon_shape(.5, 1.) + ribbon_path(.5, 1.).z + ribbon_color(.5, 1.).w + ribbon_section(.5, 1., .2).y
        + ribbon_shade(.5, 1., ribbon_section(.5, 1., .2), ribbon_path(.5, 1.), 2., .3).w";
    scratch.write(
        "glsl.frag",
        format!("#version 330\n{}\nout float o; void main() {{ o = {sum}; }}\n", scratch.text("a.glsl")),
    );
    scratch.write("hlsl.frag", format!("{}\nfloat main() : SV_Target {{ return {sum}; }}\n", scratch.text("a.hlsl")));
    for arguments in ["glsl.frag", "-D -V -e main hlsl.frag"] {
        let ran = Ran::of(scratch.command("glslangValidator").args(arguments.split(' ')));
        assert_eq!(ran.status, Some(0), "{}", ran.out);
    }
}
