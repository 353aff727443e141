//! What a glTF file's extensions say about the shape and the UVs of its meshes.
//!
//! A file that requires an extension which is not honoured here is refused. One that only uses it must, by the
//! specification, be right without it.

use std::path::Path;

use glam::{Affine2, Vec2};
use serde_json::{Map, Value};

use crate::diagnostic::Diagnostic;
use crate::effect::grammar::quoted;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
const VISIBILITY: &str = "KHR_node_visibility";
const HONOURED: [&str; 4] = ["KHR_mesh_quantization", INSTANCING, TEXTURE_TRANSFORM, VISIBILITY];
/// The starts of the names of extensions for materials, pictures, lights and the like, none of which is read.
const IRRELEVANT: [&str; 7] =
    ["KHR_materials_", "KHR_texture_basisu", "EXT_texture_", "KHR_lights_", "EXT_lights_", "KHR_animation_", "KHR_xmp"];
/// A material's textures. The first that it has says how a script's one texture lies.
const TEXTURES: [&str; 6] = [
    "/pbrMetallicRoughness/baseColorTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
    "/emissiveTexture",
    "/normalTexture",
    "/pbrMetallicRoughness/metallicRoughnessTexture",
    "/occlusionTexture",
];

/// The parts of the document that can hold such extensions, as plain JSON.
pub(super) struct Extensions {
    nodes: Value,
    meshes: Value,
    materials: Value,
    views: Value,
}

/// Which of a primitive's UVs a texture uses, and how they are changed first.
pub(super) struct UvMapping {
    pub set: u32,
    pub transform: Affine2,
}

impl Extensions {
    pub fn read(path: &Path, document: &Map<String, Value>) -> Result<Self, Diagnostic> {
        let part = |name| document.get(name).cloned().unwrap_or_default();
        for name in part("extensionsRequired").as_array().into_iter().flatten().filter_map(Value::as_str) {
            if !HONOURED.contains(&name) && !IRRELEVANT.iter().any(|start| name.starts_with(start)) {
                return Err(unsupported(path, name));
            }
        }
        Ok(Self {
            nodes: part("nodes"),
            meshes: part("meshes"),
            materials: part("materials"),
            views: part("bufferViews"),
        })
    }

    /// Whether a node and all below it are shown.
    pub fn is_visible(&self, node: usize) -> bool {
        self.nodes[node]["extensions"][VISIBILITY]["visible"] != false
    }

    /// The accessors of the translations, rotations and scales of a node's instances.
    pub fn instance_accessors(&self, node: usize) -> [Option<u32>; 3] {
        let attributes = &self.nodes[node]["extensions"][INSTANCING]["attributes"];
        ["TRANSLATION", "ROTATION", "SCALE"].map(|name| index(&attributes[name]))
    }

    pub fn has_draco(&self, mesh: usize, primitive: usize) -> bool {
        self.meshes[mesh]["primitives"][primitive]["extensions"][DRACO].is_object()
    }

    /// The name of the extension that compresses a buffer view, if one does.
    pub fn compression(&self, view: usize) -> Option<&'static str> {
        MESHOPT.into_iter().find(|name| self.views[view]["extensions"][name].is_object())
    }

    pub fn uv_mapping(&self, material: Option<usize>) -> UvMapping {
        let material = material.map_or(&Value::Null, |material| &self.materials[material]);
        let texture = TEXTURES.iter().find_map(|pointer| material.pointer(pointer)).unwrap_or(&Value::Null);
        let extension = &texture["extensions"][TEXTURE_TRANSFORM];
        let number = |value: &Value, default| value.as_f64().unwrap_or(default) as f32;
        let pair =
            |name, default| Vec2::new(number(&extension[name][0], default), number(&extension[name][1], default));
        // The rotation is anticlockwise on a picture whose v points down.
        let angle = -number(&extension["rotation"], 0.0);
        UvMapping {
            set: index(&extension["texCoord"]).or(index(&texture["texCoord"])).unwrap_or(0),
            transform: Affine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0)),
        }
    }
}

/// The error for a file that cannot be read without an extension.
pub(super) fn unsupported(path: &Path, extension: &str) -> Diagnostic {
    let (path, name) = (path.display(), quoted(extension));
    if extension == DRACO || MESHOPT.contains(&extension) {
        return Diagnostic::error(format!("`{path}` is compressed with {name}, which Sparkloom does not read"))
            .hint("export it without Draco or meshopt compression");
    }
    Diagnostic::error(format!("`{path}` needs the glTF extension {name}, which Sparkloom does not read"))
        .hint("export it without that extension")
}

fn index(value: &Value) -> Option<u32> {
    value.as_u64().map(|index| u32::try_from(index).unwrap_or(u32::MAX))
}
