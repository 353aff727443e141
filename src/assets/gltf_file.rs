//! Reads the triangles of a glTF or GLB file's scene, placed by its nodes.
//!
//! The gltf crate parses the file. Its readers and its validator panic on bad counts and indices, so the accessors
//! are followed here, with every step checked.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use gltf::json::accessor::ComponentType;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root, buffer};
use serde_json::{Map, Value, json};

use super::gltf_extensions::{DRACO, Extensions, unsupported};
use super::mesh::Part;
use super::{damaged, too_many_triangles};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::limits::{ASSET_BYTES, GLTF_ELEMENTS, MESH_TRIANGLES};

const USED: &str = "asset scene scenes nodes meshes accessors bufferViews buffers";

pub(super) fn load(files: &Files, path: &Path, bytes: &[u8]) -> Result<Vec<Part>, Diagnostic> {
    let (root, extensions, blob) = parse(path, bytes)?;
    let mut reader =
        Reader { files, path, root: &root, extensions, blob, buffers: HashMap::new(), buffer_bytes: 0, reads: 0 };
    let (mut parts, mut triangles) = (Vec::new(), 0);
    for (mesh, transform) in reader.instances()? {
        for (index, primitive) in reader.get(mesh)?.primitives.iter().enumerate() {
            if reader.extensions.has_draco(mesh.value(), index) && !reader.has_plain_data(primitive)? {
                return Err(unsupported(path, DRACO));
            }
            // One with no triangles takes time too.
            reader.count(1)?;
            let part = reader.part(primitive, transform)?;
            triangles += part.indices.len() / 3;
            if triangles > MESH_TRIANGLES {
                return Err(too_many_triangles(path));
            }
            parts.extend((!part.indices.is_empty()).then_some(part));
        }
    }
    Ok(parts)
}

/// The document, its extensions, and a GLB file's own buffer.
fn parse(path: &Path, bytes: &[u8]) -> Result<(Root, Extensions, Option<Vec<u8>>), Diagnostic> {
    let unreadable = || damaged(path, "it is cut short, or is not glTF 2");
    let (text, blob) = match bytes.strip_prefix(b"glTF") {
        Some([_, _, _, _, 0..12, 0, 0, 0, ..]) => return Err(damaged(path, "its stated length is too short")),
        Some(_) => gltf::Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(|_| unreadable())?,
        None => (bytes.into(), None),
    };
    let parsed = serde_json::from_str(files::decode(&text).trim_end_matches('\0'));
    let mut parts: Map<String, Value> = parsed.map_err(|at| match at.is_eof() || files::ending(path) == "glb" {
        true => unreadable(),
        false => damaged(path, format_args!("line {}, column {} is not glTF 2", at.line(), at.column())),
    })?;
    let extensions = Extensions::read(path, &parts)?;
    // The gltf crate refuses some valid files, over parts that are not used here and over a scene with no nodes.
    parts.retain(|name, _| USED.split(' ').any(|used| used == name));
    let scenes = parts.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    let root =
        serde_json::from_value(parts.into()).map_err(|_| damaged(path, "a part is missing, or has the wrong type"))?;
    Ok((root, extensions, blob.map(Vec::from)))
}

struct Reader<'a> {
    files: &'a Files,
    path: &'a Path,
    root: &'a Root,
    extensions: Extensions,
    blob: Option<Vec<u8>>,
    buffers: HashMap<usize, Vec<u8>>,
    buffer_bytes: u64,
    reads: usize,
}

/// Where an accessor's elements lie, and what they are made of.
struct Layout {
    view: Index<buffer::View>,
    offset: u64,
    count: usize,
    component: ComponentType,
    normalized: bool,
}

impl<'a> Reader<'a> {
    fn get<T>(&self, index: Index<T>) -> Result<&'a T, Diagnostic>
    where
        Root: gltf::json::root::Get<T>,
    {
        self.root.get(index).ok_or_else(|| damaged(self.path, "it refers to a part that is not there"))
    }

    /// Each use of a mesh in the scene, with its place. A file with no scene gives each mesh once.
    fn instances(&mut self) -> Result<Vec<(Index<gltf::json::Mesh>, Mat4)>, Diagnostic> {
        if self.root.scenes.is_empty() {
            return Ok((0..self.root.meshes.len() as u32).map(|mesh| (Index::new(mesh), Mat4::IDENTITY)).collect());
        }
        let scene = self.get(self.root.scene.unwrap_or(Index::new(0)))?;
        let mut waiting: Vec<_> = scene.nodes.iter().rev().map(|node| (*node, Mat4::IDENTITY)).collect();
        let (mut seen, mut instances) = (HashSet::new(), Vec::new());
        while let Some((index, parent)) = waiting.pop() {
            if !seen.insert(index.value()) {
                return Err(damaged(self.path, "a node is inside itself, or has two parents"));
            }
            let node = self.get(index)?;
            if !self.extensions.is_visible(index.value()) {
                continue;
            }
            let transform = parent * local_transform(node);
            if let Some(mesh) = node.mesh {
                let copies = self.instance_transforms(index)?;
                if instances.len() + copies.len() > MESH_TRIANGLES {
                    return Err(too_many_triangles(self.path));
                }
                instances.extend(copies.into_iter().map(|copy| (mesh, transform * copy)));
            }
            waiting.extend(node.children.iter().flatten().rev().map(|child| (*child, transform)));
        }
        Ok(instances)
    }

    /// Where each copy of a node's mesh lies within the node. Without instancing there is one.
    fn instance_transforms(&mut self, node: Index<Node>) -> Result<Vec<Mat4>, Diagnostic> {
        let accessors = self.extensions.instance_accessors(node.value());
        if accessors == [None; 3] {
            return Ok(vec![Mat4::IDENTITY]);
        }
        let [translations, rotations, scales] = accessors.map(|accessor| accessor.map(Index::new));
        let translations = self.read(translations, vector)?;
        let rotations = self.read(rotations, |parts| Quat::from_array(parts.map(|part| part as f32)).normalize())?;
        let scales = self.read(scales, vector)?;
        let lengths = [translations.len(), rotations.len(), scales.len()];
        let count = lengths.into_iter().max().unwrap_or(0);
        if lengths.iter().any(|length| ![0, count].contains(length)) {
            return Err(damaged(self.path, "the lists of a node's instances differ in length"));
        }
        let transform = |index| {
            Mat4::from_scale_rotation_translation(
                scales.get(index).copied().unwrap_or(Vec3::ONE),
                rotations.get(index).copied().unwrap_or(Quat::IDENTITY),
                translations.get(index).copied().unwrap_or(Vec3::ZERO),
            )
        };
        Ok((0..count).map(transform).collect())
    }

    /// Whether a compressed primitive also has its data uncompressed.
    fn has_plain_data(&self, primitive: &Primitive) -> Result<bool, Diagnostic> {
        for accessor in primitive.attributes.values().chain(&primitive.indices) {
            if self.get(*accessor)?.buffer_view.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Empty for points and lines.
    fn part(&mut self, primitive: &Primitive, transform: Mat4) -> Result<Part, Diagnostic> {
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let (Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), Some(positions)) =
            (primitive.mode, attribute(Semantic::Positions))
        else {
            return Ok(Part::default());
        };
        let positions = self.read(Some(positions), |place| transform.transform_point3(vector(place)))?;
        let for_normals = Mat3::from_mat4(transform).inverse().transpose();
        let turn = |normal| (for_normals * vector(normal)).normalize_or_zero();
        let normals = self.read(attribute(Semantic::Normals), turn)?;
        let mapping = self.extensions.uv_mapping(primitive.material.map(|material| material.value()));
        let uvs = attribute(Semantic::TexCoords(mapping.set)).or(attribute(Semantic::TexCoords(0)));
        let uvs = self.read(uvs, |[u, v]| mapping.transform.transform_point2(Vec2::new(u as f32, v as f32)))?;
        let order = match primitive.indices {
            Some(indices) => self.read(Some(indices), |[index]| index as u32)?,
            None => (0..positions.len() as u32).collect(),
        };
        let threes = order.array_windows();
        let mut triangles: Vec<[u32; 3]> = match mode {
            Mode::TriangleStrip => {
                threes.enumerate().map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] }).collect()
            }
            Mode::TriangleFan => threes.map(|&[_, b, c]| [order[0], b, c]).collect(),
            _ => order.as_chunks().0.to_vec(),
        };
        if transform.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Ok(Part { positions, normals, uvs, indices: triangles.into_flattened() })
    }

    /// An accessor's elements of `N` numbers each; none if there is no accessor.
    fn read<const N: usize, T>(
        &mut self,
        index: Option<Index<Accessor>>,
        make: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Diagnostic> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = self.get(index)?;
        let mistyped = damaged(self.path, "a list of numbers has the wrong type");
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else { return Err(mistyped) };
        if shape.multiplicity() != N {
            return Err(mistyped);
        }
        let count = self.count(accessor.count.0)?;
        let (component, normalized) = (component.0, accessor.normalized);
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.elements(Layout { view, offset, count, component, normalized }, &make)?,
            None => (0..count).map(|_| make([0.0; N])).collect(),
        };
        if let Some(sparse) = &accessor.sparse {
            let count = self.count(sparse.count.0)?;
            let (view, offset) = (sparse.values.buffer_view, sparse.values.byte_offset.0);
            let values = self.elements(Layout { view, offset, count, component, normalized }, &make)?;
            let Valid(component) = sparse.indices.component_type else { return Err(mistyped) };
            let (view, offset) = (sparse.indices.buffer_view, sparse.indices.byte_offset.0);
            let layout = Layout { view, offset, count, component: component.0, normalized: false };
            for (at, value) in self.elements(layout, |[at]| at as usize)?.into_iter().zip(values) {
                *elements.get_mut(at).ok_or_else(|| self.overrun())? = value;
            }
        }
        Ok(elements)
    }

    /// Refuses a count before anything of that size is allocated.
    fn count(&mut self, count: u64) -> Result<usize, Diagnostic> {
        if count > 3 * MESH_TRIANGLES as u64 {
            return Err(too_many_triangles(self.path));
        }
        self.reads += count as usize;
        if self.reads > GLTF_ELEMENTS {
            let path = self.path.display();
            let message =
                format!("`{path}` uses more than the limit of {GLTF_ELEMENTS} positions, normals, UVs and indices");
            return Err(Diagnostic::error(message).hint("export a simpler version"));
        }
        Ok(count as usize)
    }

    fn elements<const N: usize, T>(&mut self, at: Layout, make: impl Fn([f64; N]) -> T) -> Result<Vec<T>, Diagnostic> {
        let view = self.get(at.view)?;
        // Uncompressed data beside the compressed would be in a file of its own.
        if let Some(extension) = self.extensions.compression(at.view.value())
            && self.get(view.buffer)?.uri.is_none()
        {
            return Err(unsupported(self.path, extension));
        }
        self.load_buffer(view.buffer)?;
        let width = at.component.size();
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(width * N);
        let in_view = self.buffers[&view.buffer.value()].get(view.byte_offset.unwrap_or_default().0 as usize..);
        let data = in_view.and_then(|data| data.get(at.offset as usize..view.byte_length.0 as usize));
        let element = |bytes: &[u8]| {
            let bytes = bytes.get(..width * N)?;
            Some(make(std::array::from_fn(|component| {
                number(&bytes[component * width..], at.component, at.normalized)
            })))
        };
        let elements: Vec<T> = data.unwrap_or_default().chunks(stride).take(at.count).map_while(element).collect();
        if elements.len() == at.count { Ok(elements) } else { Err(self.overrun()) }
    }

    fn load_buffer(&mut self, index: Index<gltf::json::Buffer>) -> Result<(), Diagnostic> {
        if self.buffers.contains_key(&index.value()) {
            return Ok(());
        }
        let data = match &self.get(index)?.uri {
            None => self.blob.take().unwrap_or_default(),
            Some(uri) => match data_url::DataUrl::process(uri) {
                Ok(url) => url.decode_to_vec().map_err(|_| damaged(self.path, "its embedded data is not base64"))?.0,
                Err(_) => {
                    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                    if files::is_remote(&name) {
                        let message = format!("`{}` keeps its data at a web address", self.path.display());
                        return Err(Diagnostic::error(message).hint("export it as one .glb file"));
                    }
                    self.files.bytes(&files::beside(self.path, &name), ASSET_BYTES)?
                }
            },
        };
        self.buffer_bytes += data.len() as u64;
        if self.buffer_bytes > ASSET_BYTES {
            let limit = ASSET_BYTES >> 20;
            return Err(Diagnostic::error(format!("`{}` has more than {limit} MiB of data", self.path.display())));
        }
        self.buffers.insert(index.value(), data);
        Ok(())
    }

    fn overrun(&self) -> Diagnostic {
        damaged(self.path, "a list of numbers runs past the end of its data")
    }
}

fn vector(values: [f64; 3]) -> Vec3 {
    Vec3::from(values.map(|value| value as f32))
}

fn local_transform(node: &Node) -> Mat4 {
    match node.matrix {
        Some(matrix) => Mat4::from_cols_array(&matrix),
        None => Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            Quat::from_array(node.rotation.unwrap_or_default().0),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

/// The little-endian number that `bytes` starts with.
fn number(bytes: &[u8], component: ComponentType, normalized: bool) -> f64 {
    let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    let (value, largest): (f64, f64) = match component {
        ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
        ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
        ComponentType::U32 => (u32::from_le_bytes(four()).into(), u32::MAX.into()),
        ComponentType::F32 => return f32::from_le_bytes(four()).into(),
    };
    if normalized { (value / largest).max(-1.0) } else { value }
}
