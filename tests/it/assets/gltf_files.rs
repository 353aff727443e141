//! glTF and GLB files, built here from the specification.

use glam::{Vec3, vec3};
use serde_json::{Value, json};
use sparkloom::assets::Assets;
use sparkloom::effect::MeshSource;
use sparkloom::files::Files;

use super::{assert_normals_follow_winding, assert_refused, load_mesh, named, triangles};
use crate::scratch::Scratch;

/// A unit square's corners in the order of a strip, four normals, and six 16-bit indices.
fn data() -> Vec<u8> {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y];
    let indices: [u16; 6] = [0, 1, 3, 2, 9, 0];
    [bytemuck::bytes_of(&corners), bytemuck::bytes_of(&[Vec3::Z; 4]), bytemuck::bytes_of(&indices)].concat()
}

fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1 }, "mode": 5 }] }],
        "accessors": [
            { "bufferView": 0, "byteOffset": 0, "count": 4, "componentType": 5126, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "count": 4, "componentType": 5126, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 96, "count": 4, "componentType": 5123, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteOffset": 0, "byteLength": 108 }],
        "buffers": [{ "byteLength": 108 }],
    })
}

/// The square, with values set at JSON pointers.
fn changed(changes: &[(&str, Value)]) -> Value {
    let mut document = square();
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    document
}

fn glb(document: &Value) -> Vec<u8> {
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = document.to_string().into_bytes().into();
    gltf::Glb { header, json, bin: Some(data().into()) }.to_vec().unwrap()
}

#[test]
fn strips_and_fans_become_triangles_that_face_one_way() {
    let fan = [("/meshes/0/primitives/0/mode", json!(6)), ("/meshes/0/primitives/0/indices", json!(2))];
    for document in [square(), changed(&fan)] {
        let mesh = load_mesh("a.glb", glb(&document)).unwrap();
        let areas: Vec<Vec3> = triangles(&mesh).iter().map(|[a, b, c]| (b - a).cross(c - a)).collect();
        assert_eq!(areas, [Vec3::Z; 2]);
    }
}

#[test]
fn nested_and_mirrored_nodes_place_the_mesh_and_keep_its_front() {
    let half = 0.5f32.sqrt();
    let nodes = json!([
        { "translation": [10, 0, 0], "rotation": [0, half, 0, half], "children": [1] },
        { "matrix": [-2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1], "mesh": 0 },
    ]);
    let mesh = load_mesh("a.glb", glb(&changed(&[("/nodes", nodes)]))).unwrap();
    // (1, 1, 0) goes to (−2, 3, 5); a quarter turn about y gives (5, 3, 2).
    assert!(mesh.vertices.iter().any(|vertex| vec3(15.0, 3.0, 2.0).abs_diff_eq(vertex.position.into(), 1e-5)));
    assert!(mesh.vertices.iter().all(|vertex| Vec3::X.abs_diff_eq(vertex.normal.into(), 1e-5)));
    assert_normals_follow_winding(&mesh);
}

#[test]
fn a_sparse_accessor_overrides_some_elements() {
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": 0, "byteOffset": 96, "componentType": 5123 },
        "values": { "bufferView": 0, "byteOffset": 48 },
    });
    let mesh = load_mesh("a.glb", glb(&changed(&[("/accessors/0/sparse", sparse)]))).unwrap();
    assert_eq!(triangles(&mesh)[0], [Vec3::Z, Vec3::X, Vec3::Y]);
}

#[test]
fn data_may_be_in_a_uri_or_in_a_file_that_is_then_watched() {
    let escaped: String = data().iter().map(|byte| format!("%{byte:02x}")).collect();
    let inline = changed(&[("/buffers/0/uri", json!(format!("data:application/octet-stream,{escaped}")))]);
    assert_eq!(load_mesh("a.gltf", format!("\u{feff}{inline}")).unwrap().radius, 2f32.sqrt());

    let (scratch, mut assets) = (Scratch::new(), Assets::default());
    let path = scratch.write("a.gltf", changed(&[("/buffers/0/uri", json!("the%20data.bin"))]).to_string());
    let (source, files) = (MeshSource::File(named(&path)), Files::default());
    assert_refused(assets.mesh(&files, &source), "the data.bin");
    assert!(files.asked().contains_key(&scratch.write("the data.bin", data())));
    assert_eq!(assets.mesh(&Files::default(), &source).unwrap().radius, 2f32.sqrt());
}

#[test]
fn an_empty_scene_and_parts_that_are_not_used_do_no_harm() {
    let pointer = json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }], "samplers": [] }]);
    let scenes = json!([{ "nodes": [0] }, { "name": "empty" }]);
    let document = changed(&[("/scenes", scenes), ("/animations", pointer), ("/materials", json!("odd"))]);
    assert_eq!(triangles(&load_mesh("a.glb", glb(&document)).unwrap()).len(), 2);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let cases = [
        ("/accessors/0/count", json!(u64::MAX), "limit of 1000000 triangles"),
        ("/accessors/0/count", json!(100), "runs past the end"),
        ("/accessors/0/count", json!(0), "has no triangles"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "runs past the end"),
        ("/accessors/0/type", json!("MAT4"), "wrong type"),
        ("/accessors/0/componentType", json!(1), "wrong type"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "runs past the end"),
        ("/bufferViews/0/buffer", json!(7), "not there"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "not there"),
        ("/meshes/0/primitives/0/mode", json!(0), "has no triangles"),
        ("/nodes/0/children", json!([0]), "inside itself"),
        ("/nodes/0/scale", json!([1e38, 1, 1]), "infinitely far"),
        ("/scene", json!(3), "not there"),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), "web address"),
        ("/buffers/0/uri", json!("%5C%5Cexample.invalid/a.bin"), "web address"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "without Draco"),
    ];
    for (pointer, value, words) in cases {
        assert_refused(load_mesh("a.glb", glb(&changed(&[(pointer, value)]))), words);
    }
    let wild_index = [("/meshes/0/primitives/0/indices", json!(2)), ("/accessors/2/count", json!(6))];
    assert_refused(load_mesh("a.glb", glb(&changed(&wild_index))), "a vertex that is not there");
    assert_refused(load_mesh("a.gltf", "{\n  // a remark\n}"), "line 2, column 3 is not glTF");
    let whole = glb(&square());
    for kept in 0..whole.len() {
        assert_refused(load_mesh("a.glb", &whole[..kept]), "cut short");
    }
}

#[test]
fn instances_are_placed_within_their_node_and_hidden_nodes_are_left_out() {
    // The square's own four corners serve as the translations.
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let nodes = json!([
        { "mesh": 0, "scale": [2, 2, 2], "extensions": instancing, "children": [1] },
        { "mesh": 0, "extensions": hidden },
    ]);
    let required = json!(["EXT_mesh_gpu_instancing", "KHR_node_visibility", "KHR_materials_unlit"]);
    let mesh = load_mesh("a.glb", glb(&changed(&[("/nodes", nodes), ("/extensionsRequired", required)]))).unwrap();
    let starts: Vec<Vec3> = triangles(&mesh).iter().step_by(2).map(|triangle| triangle[0]).collect();
    assert_eq!(starts, [Vec3::ZERO, vec3(2.0, 0.0, 0.0), vec3(0.0, 2.0, 0.0), vec3(2.0, 2.0, 0.0)]);
}

#[test]
fn a_texture_transform_scales_turns_and_moves_the_uvs() {
    let transform =
        json!({ "offset": [10, 20], "rotation": std::f64::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 1 });
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let document = changed(&[
        ("/materials", json!([{ "pbrMetallicRoughness": { "baseColorTexture": texture } }])),
        ("/meshes/0/primitives/0/material", json!(0)),
        // The UVs are the x and y of the corners.
        ("/bufferViews/0/byteStride", json!(12)),
        ("/accessors/1/type", json!("VEC2")),
        ("/accessors/1/byteOffset", json!(0)),
        ("/meshes/0/primitives/0/attributes", json!({ "POSITION": 0, "TEXCOORD_1": 1 })),
    ]);
    for vertex in &load_mesh("a.glb", glb(&document)).unwrap().vertices {
        // A quarter turn anticlockwise takes right to up, which is −v.
        let [u, v, _] = vertex.position;
        assert!(glam::vec2(10.0 + 3.0 * v, 20.0 - 2.0 * u).abs_diff_eq(vertex.uv.into(), 1e-5), "{vertex:?}");
    }
}

#[test]
fn an_extension_that_cannot_be_done_without_is_refused_by_name() {
    let load = |changes: &[(&str, Value)]| load_mesh("a.glb", glb(&changed(changes)));
    assert_refused(load(&[("/extensionsRequired", json!(["ACME_folding"]))]), "`ACME_folding`");
    let draco = ("/meshes/0/primitives/0/extensions", json!({ "KHR_draco_mesh_compression": {} }));
    assert!(load(std::slice::from_ref(&draco)).is_ok());
    assert_refused(load(&[draco, ("/accessors/0/bufferView", Value::Null)]), "`KHR_draco_mesh_compression`");
    let meshopt = ("/bufferViews/0/extensions", json!({ "EXT_meshopt_compression": {} }));
    assert_refused(load(&[meshopt]), "`EXT_meshopt_compression`");
}
