//! `sparkloom export`, read back by tobj, gltf, roxmltree, naga and glslang.

use glam::Vec3;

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
    let area = |path: roxmltree::Node| {
        let pairs = path.attribute("d").unwrap().split(' ').filter_map(|pair| pair.split_once(','));
        let points: Vec<_> = pairs.map(|(x, y)| glam::vec2(x.parse().unwrap(), y.parse().unwrap())).collect();
        points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum::<f32>().abs()
    };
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
