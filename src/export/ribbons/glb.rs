//! Ribbons as binary glTF: a two-sided mesh for each output, with UVs, normals and vertex colours.

use std::borrow::Cow;
use std::io::{self, Write};

use bytemuck::Pod;
use glam::{Vec3, Vec4};
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{FLOAT, UNSIGNED_INT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Value, json};

use super::Bundle;
use crate::color::to_linear;

pub fn write(out: &mut impl Write, bundles: &[Bundle]) -> io::Result<()> {
    let mut data = Data::default();
    let meshes: Vec<Value> = bundles.iter().map(|bundle| data.mesh(bundle)).collect();
    let nodes = bundles.iter().enumerate().map(|(mesh, bundle)| json!({ "name": bundle.name, "mesh": mesh }));
    let document = json!({
        "asset": { "version": "2.0", "generator": "Sparkloom" },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..bundles.len()) }],
        "nodes": Vec::from_iter(nodes),
        "meshes": meshes,
        "materials": [{ "doubleSided": true, "alphaMode": "BLEND", "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "accessors": data.accessors,
        "bufferViews": data.views,
        "buffers": [{ "byteLength": data.bytes.len() }],
    });
    // The writer works out the length.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let file = Glb { header, json: serde_json::to_vec(&document)?.into(), bin: Some(Cow::Owned(data.bytes)) };
    file.to_writer(out).map_err(|error| match error {
        gltf::Error::Io(error) => error,
        other => io::Error::other(other),
    })
}

#[derive(Default)]
struct Data {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Data {
    fn mesh(&mut self, Bundle { name, ribbons }: &Bundle) -> Value {
        let positions = || ribbons.iter().flat_map(|ribbon| ribbon.positions.iter().copied());
        let position = self.list(positions(), "VEC3", FLOAT);
        self.accessors[position]["min"] = json!(positions().fold(Vec3::INFINITY, Vec3::min).to_array());
        self.accessors[position]["max"] = json!(positions().fold(Vec3::NEG_INFINITY, Vec3::max).to_array());
        let normals = ribbons.iter().flat_map(|ribbon| &ribbon.normals).map(|normal| normal.normalize_or(Vec3::Y));
        let light = |color: &Vec4| color.truncate().map(to_linear).extend(color.w).clamp(Vec4::ZERO, Vec4::ONE);
        let attributes = json!({
            "POSITION": position,
            "NORMAL": self.list(normals, "VEC3", FLOAT),
            "TEXCOORD_0": self.list(ribbons.iter().flat_map(|ribbon| &ribbon.uvs).copied(), "VEC2", FLOAT),
            "COLOR_0": self.list(ribbons.iter().flat_map(|ribbon| &ribbon.colors).map(light), "VEC4", FLOAT),
        });
        let mut next = 0;
        let indices = ribbons.iter().flat_map(|ribbon| {
            let first = next;
            next += ribbon.positions.len() as u32;
            ribbon.indices.iter().map(move |index| first + index)
        });
        let indices = self.list(indices, "SCALAR", UNSIGNED_INT);
        json!({ "name": name, "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] })
    }

    /// Appends a list, and gives its accessor.
    fn list<T: Pod>(&mut self, items: impl Iterator<Item = T>, shape: &str, component: u32) -> usize {
        let (index, start) = (self.accessors.len(), self.bytes.len());
        items.for_each(|item| self.bytes.extend_from_slice(bytemuck::bytes_of(&item)));
        let length = self.bytes.len() - start;
        let target = if component == FLOAT { ARRAY_BUFFER } else { ELEMENT_ARRAY_BUFFER };
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "target": target }));
        let count = length / size_of::<T>();
        self.accessors.push(json!({ "bufferView": index, "type": shape, "componentType": component, "count": count }));
        index
    }
}
