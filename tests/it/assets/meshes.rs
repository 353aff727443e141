//! Built-in shapes, OBJ files, and the tables from which births on a mesh are drawn.

use std::f32::consts::PI;

use glam::Vec3;
use sparkloom::assets::{Assets, Mesh};
use sparkloom::effect::{BuiltinShape, MeshSource, ModelFill};
use sparkloom::files::Files;

use super::{assert_normals_follow_winding, assert_refused, load_mesh, triangles};
use crate::scratch::encodings;

const CUBE: &str = "# a cube of quads\nmtllib missing.mtl\no cube\nusemtl none\n\
    v -1 -1 -1 # a corner\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n\
    f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf -8 -4 -1 -5\n";

fn volume(mesh: &Mesh) -> f32 {
    triangles(mesh).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

#[test]
fn built_in_shapes_are_a_metre_across_closed_and_wound_outward() {
    let shapes = [
        (BuiltinShape::Plane, 0.0, 0.0, 1),
        (BuiltinShape::Cube, 1.0, 0.5, 2),
        (BuiltinShape::Sphere, PI / 6.0, 0.5, 2),
        (BuiltinShape::Torus, 2.0 * PI * PI * 0.375 * 0.125 * 0.125, 0.125, 0),
    ];
    for (shape, exact_volume, top, euler_characteristic) in shapes {
        let mesh = Assets::default().mesh(&Files::default(), &MeshSource::Builtin(shape)).unwrap();
        let corner = mesh.vertices.iter().fold(Vec3::ZERO, |corner, vertex| corner.max(vertex.position.into()));
        assert_eq!(corner, Vec3::new(0.5, top, 0.5), "{shape:?}");
        assert!((volume(&mesh) - exact_volume).abs() <= 0.04 * exact_volume, "{shape:?}");
        assert_normals_follow_winding(&mesh);
        let count = |fill| mesh.fill(fill, Vec3::ONE).len() as i64 / 3;
        assert_eq!(
            count(ModelFill::Vertex) - count(ModelFill::Edge) + count(ModelFill::Triangle),
            euler_characteristic
        );
    }
}

#[test]
fn a_cube_of_bare_quads_gets_sharp_normals_in_every_encoding() {
    for text in [CUBE.to_owned(), CUBE.replace('\n', "\r"), CUBE.replace('\n', "\r\n").replace(' ', "\t")] {
        for bytes in encodings(&text) {
            let mesh = load_mesh("le cube é.OBJ", bytes).unwrap();
            assert!((volume(&mesh) - 8.0).abs() < 1e-5);
            assert_eq!(mesh.radius, 3f32.sqrt());
            assert_normals_follow_winding(&mesh);
        }
    }
}

#[test]
fn a_gentle_bend_without_normals_is_smooth() {
    let mesh = load_mesh("roof.obj", "v 0 0 0\nv 0 1 0\nv 1 0 -0.1\nv -1 0 -0.1\nf 1 3 2\nf 1 2 4\n").unwrap();
    assert_eq!(mesh.vertices.len(), 4);
    assert!(Vec3::from(mesh.vertices[0].normal).abs_diff_eq(Vec3::Z, 1e-6));
}

#[test]
fn an_obj_keeps_its_normals_and_its_v_is_flipped() {
    let mesh = load_mesh("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nvn 0 3 4\nf 1/1/1 2/1/1 3/1/1").unwrap();
    assert!(mesh.vertices.iter().all(|vertex| vertex.uv == [0.5, 0.75] && vertex.normal == [0.0, 0.6, 0.8]));
}

#[test]
fn every_exporters_way_to_write_a_triangle_gives_that_triangle() {
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    let forms = [
        format!("{corners}f -3 -2 -1"),
        format!("{corners}f 1 \\\r\n 2 \\\n 3 \\"),
        format!("{}f 1 2 3", corners.replace("0\n", "0 1 0.5 0 1 # with a colour\n")),
        format!("{corners}vt 0.5\nf 1/1 2/1 3/1"),
        format!("{corners}vn nan nan nan\nf 1//1 2//1 3//1"),
        format!("mtllib a b.mtl\n{corners}g\nusemtl\nl 1 2\nf 1// 2// 3//"),
    ];
    for text in forms {
        let mesh = load_mesh("a.obj", &text).unwrap();
        assert_eq!(triangles(&mesh), [[Vec3::ZERO, Vec3::X, Vec3::Y]], "{text}");
        assert_normals_follow_winding(&mesh);
    }
}

#[test]
fn fill_tables_share_out_area_length_and_count() {
    let mesh = load_mesh("a.obj", "v 0 0 0\nv 3 0 0\nv 0 4 0\nv -9 0 0\nf 1 2 3\nf 1 3 4\n").unwrap();
    let shares = |fill| mesh.fill(fill, Vec3::ONE).iter().step_by(3).map(|row| row[3]).collect::<Vec<_>>();
    assert_eq!(shares(ModelFill::Triangle), [0.25, 1.0]);
    assert_eq!(shares(ModelFill::Vertex), [0.25, 0.5, 0.75, 1.0]);
    let total = 21.0 + 97f32.sqrt();
    let edges = [3.0, 8.0, 12.0, total - 9.0, total].map(|length| length / total);
    assert_eq!(shares(ModelFill::Edge).len(), edges.len());
    assert!(shares(ModelFill::Edge).iter().zip(edges).all(|(share, exact)| (share - exact).abs() < 1e-6));

    let flat = load_mesh("a.obj", "v 1 1 1\nf 1 1 1\n").unwrap();
    assert_eq!(flat.fill(ModelFill::Triangle, Vec3::ONE)[0][3], 1.0);
}

#[test]
fn bad_obj_files_are_refused_with_their_cause() {
    let cases = [
        ("", "has no triangles"),
        ("v 0 0 0\nv 1 0 0\nl 1 2\n", "has no triangles"),
        ("v 0 0 0\n\nv 1 0\nv 0 1 0\n", "line 3 is not a vertex"),
        ("v 0,5 0 0\n", "decimal point"),
        ("v 0 0 0\nf 1 a 1\n", "line 2 is not a face"),
        ("v 0 0 0\nf 1 2 3\n", "a vertex that is not there"),
        ("v 0 0 0\nf 0 -7 1\n", "a vertex that is not there"),
        ("v 0 0 0\nvn 0 1 0\nf 1//1 1//9 1//1\n", "a normal that is not there"),
        ("v nan 0 0\nf 1 1 1\n", "not a number"),
    ];
    for (text, words) in cases {
        assert_refused(load_mesh("a.obj", text), words);
    }
    assert_refused(load_mesh("a.obj", format!("v 0 0 0\nf{}", " 1".repeat(1_000_003))), "limit of 1000000 triangles");
    assert_refused(load_mesh("a.fbx", CUBE), "export it as .glb, .gltf or .obj");
}

#[test]
fn a_concave_face_keeps_its_notches_in_any_plane() {
    use std::f32::consts::PI;
    let star = |turn: glam::Quat, corners: u32| {
        let radius = |corner: u32| [1.0, 0.4][corner as usize % 2];
        let place = |corner| {
            turn * glam::Vec2::from_angle(corner as f32 * 2.0 * PI / corners as f32).extend(0.0) * radius(corner)
        };
        let vertices: String = (0..corners).map(place).map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
        let face: String = (1..=corners).map(|corner| format!(" {corner}")).collect();
        load_mesh("star.obj", format!("{vertices}f 1 1 1\nf{face}"))
    };
    for degrees in [0f32, 90.0, 180.0, 222.0] {
        let turn = glam::Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), degrees.to_radians());
        let mesh = star(turn, 10).unwrap();
        let areas: Vec<f32> =
            triangles(&mesh).iter().map(|[a, b, c]| (b - a).cross(c - a).dot(turn * Vec3::Z) / 2.0).collect();
        // Ten triangles about the middle, each with sides of 1 and 0.4 at 36°.
        assert!((areas.iter().sum::<f32>() - 10.0 * 0.2 * (PI / 5.0).sin()).abs() < 1e-5);
        assert!(areas.iter().all(|area| *area > -1e-6));
    }
    assert_refused(star(glam::Quat::IDENTITY, 10_002), "concave face of more than 10000 corners");
}
