//! Ribbons as binary glTF: a node for each output, with its mesh and its look.
//!
//! A ribbon's pieces come and go, so an animation has a mesh for each frame in which they differ, and scales all but one to 0.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::path::PathBuf;

use bytemuck::Pod;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2};
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{FLOAT, UNSIGNED_INT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use gltf::json::texture::{CLAMP_TO_EDGE, REPEAT};
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};

use super::{Bundle, Picture, Still};
use crate::color::to_linear;
use crate::diagnostic::Diagnostic;
use crate::effect::{Blending, Prop, Word};
use crate::files::Files;
use crate::host::Host;
use crate::limits;
use crate::player::RibbonMesh;

const UNLIT: &str = "KHR_materials_unlit";

/// The stills last until `end`.
pub fn encode(host: &Host, stills: &[Still], end: f64) -> Result<Vec<u8>, Diagnostic> {
    let mut file =
        File { files: Files::new(host.clone()), bytes: Vec::new(), lists: BTreeMap::new(), textures: HashMap::new() };
    let times: Vec<f32> =
        stills.iter().map(|still| still.seconds).chain([end]).map(|it| (it - stills[0].seconds) as f32).collect();
    let mut outputs: BTreeMap<[usize; 2], Vec<(usize, &Bundle)>> = BTreeMap::new();
    for (frame, still) in stills.iter().enumerate() {
        still.bundles.iter().for_each(|bundle| outputs.entry(bundle.id).or_default().push((frame, bundle)));
    }
    let roots: Result<Vec<usize>, _> = outputs.values().map(|frames| file.output(frames, &times)).collect();
    file.push("scenes", json!({ "nodes": roots? }));
    if let Some((channels, samplers)) = file.lists.remove("channels").zip(file.lists.remove("tracks")) {
        file.push("animations", json!({ "name": "Ribbons", "channels": channels, "samplers": samplers }));
    }
    file.push("buffers", json!({ "byteLength": file.bytes.len() }));

    let mut document = json!({ "asset": { "version": "2.0", "generator": "Sparkloom" }, "scene": 0 });
    if file.lists["materials"].iter().any(|material| material["extensions"].is_object()) {
        document["extensionsUsed"] = json!([UNLIT]);
    }
    file.lists.into_iter().for_each(|(name, list)| document[name] = list.into());
    // The writer works out the length.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = Glb { header, json: document.to_string().into_bytes().into(), bin: Some(Cow::Owned(file.bytes)) };
    glb.to_vec().map_err(|error| Diagnostic::error(format!("cannot make the GLB: {error}")))
}

/// The scale, rotation and translation that come nearest to a pose.
fn parts(pose: Affine3A) -> (Vec3, Quat, Vec3) {
    let is_flat = !pose.inverse().is_finite();
    let (scale, rotation, translation) =
        if is_flat { Affine3A::from_translation(pose.translation.into()) } else { pose }
            .to_scale_rotation_translation();
    (scale, rotation.normalize(), translation)
}

fn placement(bundle: &Bundle) -> Affine3A {
    let (scale, rotation, translation) = parts(bundle.pose);
    Affine3A::from_scale_rotation_translation(scale, rotation, translation)
}

fn local_positions(bundle: &Bundle) -> impl Iterator<Item = Vec3> + Clone {
    let to_local = placement(bundle).inverse();
    bundle.ribbons.iter().flat_map(|ribbon| &ribbon.positions).map(move |position| to_local.transform_point3(*position))
}

fn look_alike(a: &Bundle, b: &Bundle) -> bool {
    let same = |(a, b): (&RibbonMesh, &RibbonMesh)| (&a.indices, &a.uvs, &a.colors) == (&b.indices, &b.uvs, &b.colors);
    a.picture == b.picture
        && a.ribbons.len() == b.ribbons.len()
        && a.ribbons.iter().zip(&b.ribbons).all(same)
        && local_positions(a).zip(local_positions(b)).all(|(a, b)| a.abs_diff_eq(b, 1e-4))
}

/// A baked picture has a row for the ribbon, whose edges are kept clear of the next row's.
fn uvs(ribbon: &RibbonMesh, picture: Option<&Picture>) -> Vec<Vec2> {
    let Some(Picture::Baked(image, rows)) = picture else { return ribbon.uvs.clone() };
    let (row, margin) = ((ribbon.number % *rows as usize) as f32, 0.5 * *rows as f32 / image.height() as f32);
    let baked = |(vertex, uv): (usize, &Vec2)| {
        vec2(1.0 - ribbon.places[vertex / ribbon.ring], (row + uv.y.clamp(margin, 1.0 - margin)) / *rows as f32)
    };
    ribbon.uvs.iter().enumerate().map(baked).collect()
}

struct File {
    files: Files,
    bytes: Vec<u8>,
    /// The document's lists, and those of its animation, by name.
    lists: BTreeMap<&'static str, Vec<Value>>,
    /// Those of picture files.
    textures: HashMap<PathBuf, usize>,
}

impl File {
    fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), self.bytes.len().into(), bytes.len().into());
        self.bytes.extend_from_slice(bytes);
        self.push("bufferViews", view)
    }

    /// Appends a list, and gives its accessor. `target` is 0 for an animation's.
    fn accessor<T: Pod>(&mut self, items: impl IntoIterator<Item = T>, target: u32, mut accessor: Value) -> usize {
        let items: Vec<T> = items.into_iter().collect();
        accessor["bufferView"] = self
            .view(bytemuck::cast_slice(&items), if target == 0 { json!({}) } else { json!({ "target": target }) })
            .into();
        accessor["type"] = ["SCALAR", "VEC2", "VEC3", "VEC4"][size_of::<T>() / 4 - 1].into();
        accessor["componentType"] = (if target == ELEMENT_ARRAY_BUFFER { UNSIGNED_INT } else { FLOAT }).into();
        accessor["count"] = items.len().into();
        self.push("accessors", accessor)
    }

    fn animate<T: Pod>(&mut self, node: usize, path: &str, interpolation: &str, keys: &[(f32, T)]) {
        let span = json!({ "min": [keys[0].0], "max": [keys[keys.len() - 1].0] });
        let input = self.accessor(keys.iter().map(|(time, _)| *time), 0, span);
        let output = self.accessor(keys.iter().map(|(_, value)| *value), 0, json!({}));
        let sampler = self.push("tracks", json!({ "input": input, "output": output, "interpolation": interpolation }));
        self.push("channels", json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }

    /// `frames` are those in which it has ribbons, and `times` has the start of every frame and then the end. Gives its node.
    fn output(&mut self, frames: &[(usize, &Bundle)], times: &[f32]) -> Result<usize, Diagnostic> {
        let (name, (scale, rotation, translation)) = (&frames[0].1.name, parts(frames[0].1.pose));
        let mut node = json!({ "name": name, "translation": translation.to_array(), "rotation": rotation.to_array(), "scale": scale.to_array() });
        let mut children = Vec::new();
        for run in frames.chunk_by(|(first, a), (second, b)| first + 1 == *second && look_alike(a, b)) {
            let (mesh, start, end, last) = (self.mesh(run[0].1)?, run[0].0, run[run.len() - 1].0 + 1, times.len() - 1);
            if (start, end) == (0, last) {
                node["mesh"] = mesh.into();
                continue;
            }
            let scale_in = |frame: usize| Vec3::splat(f32::from((start..end).contains(&frame.min(last - 1))));
            let child = self.push(
                "nodes",
                json!({ "name": format!("{name} {start}"), "mesh": mesh, "scale": scale_in(0).to_array() }),
            );
            let mut keys = [0, start, end, last].map(|frame| (times[frame], scale_in(frame))).to_vec();
            keys.dedup();
            self.animate(child, "scale", "STEP", &keys);
            children.push(child);
        }
        if !children.is_empty() {
            node["children"] = children.into();
        }
        let node = self.push("nodes", node);
        if frames.iter().any(|(_, bundle)| bundle.pose != frames[0].1.pose) {
            let poses = || frames.iter().map(|(frame, bundle)| (times[*frame], parts(bundle.pose)));
            self.animate(node, "scale", "LINEAR", &Vec::from_iter(poses().map(|(time, pose)| (time, pose.0))));
            self.animate(node, "rotation", "LINEAR", &Vec::from_iter(poses().map(|(time, pose)| (time, pose.1))));
            self.animate(node, "translation", "LINEAR", &Vec::from_iter(poses().map(|(time, pose)| (time, pose.2))));
        }
        Ok(node)
    }

    fn mesh(&mut self, bundle: &Bundle) -> Result<usize, Diagnostic> {
        let (ribbons, picture, positions) = (&bundle.ribbons, bundle.picture.as_ref(), local_positions(bundle));
        let [low, high] =
            [positions.clone().fold(Vec3::INFINITY, Vec3::min), positions.clone().fold(Vec3::NEG_INFINITY, Vec3::max)];
        let to_local = placement(bundle).matrix3.transpose();
        let normals =
            ribbons.iter().flat_map(|ribbon| &ribbon.normals).map(|normal| (to_local * *normal).normalize_or(Vec3::Y));
        let mut attributes = json!({
            "POSITION": self.accessor(positions, ARRAY_BUFFER, json!({ "min": low.to_array(), "max": high.to_array() })),
            "NORMAL": self.accessor(normals, ARRAY_BUFFER, json!({})),
            "TEXCOORD_0": self.accessor(ribbons.iter().flat_map(|ribbon| uvs(ribbon, picture)), ARRAY_BUFFER, json!({})),
        });
        if !matches!(picture, Some(Picture::Baked(..))) {
            let light = |color: &Vec4| color.truncate().map(to_linear).extend(color.w).clamp(Vec4::ZERO, Vec4::ONE);
            let colors = ribbons.iter().flat_map(|ribbon| &ribbon.colors).map(light);
            attributes["COLOR_0"] = self.accessor(colors, ARRAY_BUFFER, json!({})).into();
        }
        let mut next = 0;
        let indices = ribbons.iter().flat_map(|ribbon| {
            let first = next;
            next += ribbon.positions.len() as u32;
            ribbon.indices.iter().map(move |index| first + index)
        });
        let (indices, material) = (self.accessor(indices, ELEMENT_ARRAY_BUFFER, json!({})), self.material(bundle)?);
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": material });
        Ok(self.push("meshes", json!({ "name": bundle.name, "primitives": [primitive] })))
    }

    fn material(&mut self, Bundle { name, output, picture, .. }: &Bundle) -> Result<usize, Diagnostic> {
        let mut material = json!({ "name": name, "doubleSided": true, "alphaMode": "BLEND", "pbrMetallicRoughness": { "metallicFactor": 0 } });
        match output.blending() {
            Blending::Normal => {}
            Blending::None => material["alphaMode"] = "OPAQUE".into(),
            Blending::Masked => {
                let cutoff = if output.props.has(Prop::AlphaTest) { output.props.number(Prop::AlphaTest) } else { 0.5 };
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into());
            }
            other => material["extras"] = json!({ "blending": other.word() }),
        }
        if !output.props.flag(Prop::Lit) {
            material["extensions"] = json!({ UNLIT: {} });
        }
        if let Some(picture) = picture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": self.texture(picture)? });
        }
        let known = self.lists.get("materials").and_then(|all| all.iter().rposition(|known| *known == material));
        Ok(known.unwrap_or_else(|| self.push("materials", material)))
    }

    fn texture(&mut self, picture: &Picture) -> Result<usize, Diagnostic> {
        let failed =
            |error: image::ImageError| Diagnostic::error(format!("cannot put a picture into the GLB: {error}"));
        let (image, wrap) = match picture {
            Picture::File(path) if let Some(known) = self.textures.get(path) => return Ok(*known),
            Picture::File(path) => {
                (image::load_from_memory(&self.files.bytes(path, limits::ASSET_BYTES)?).map_err(failed)?, REPEAT)
            }
            Picture::Baked(image, _) => (DynamicImage::from(image.clone()), CLAMP_TO_EDGE),
        };
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png).map_err(failed)?;
        let view = self.view(png.get_ref(), json!({}));
        let source = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        let sampler = self.push("samplers", json!({ "wrapS": wrap, "wrapT": CLAMP_TO_EDGE }));
        let texture = self.push("textures", json!({ "source": source, "sampler": sampler }));
        if let Picture::File(path) = picture {
            self.textures.insert(path.clone(), texture);
        }
        Ok(texture)
    }
}
