//! A triangle mesh: completed with normals and UVs where a file has none, and measured for births on it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::effect::{ModelFill, Path, Word};

/// A corner whose face leans further than this (30°) from the mean there lies on a sharp edge.
const CREASE_COSINE: f32 = 0.866;
/// Beyond this, the square of an area overflows.
const FARTHEST: f32 = 1e9;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// v is 0 at the top of the picture.
    pub uv: [f32; 2],
}

#[derive(Debug)]
pub struct Mesh {
    /// Unique in the process.
    pub id: u64,
    pub vertices: Vec<Vertex>,
    /// Anticlockwise triangles; at least one.
    pub indices: Vec<u32>,
    /// About the origin.
    pub radius: f32,
    /// Of the box around it.
    pub sides: Vec3,
    pieces: [OnceLock<Vec<[Vec3; 3]>>; ModelFill::ALL.len()],
}

/// Triangles as a file gives them. Normals and UVs count only if every position has one.
#[derive(Default)]
pub(super) struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub indices: Vec<u32>,
}

impl Part {
    pub fn check(&self) -> Result<(), &'static str> {
        if self.indices.iter().any(|index| *index as usize >= self.positions.len()) {
            return Err("a face uses a vertex that is not there");
        }
        if !self.positions.iter().all(|position| position.abs().cmplt(Vec3::splat(FARTHEST)).all()) {
            return Err("a vertex is infinitely far away, or not a number");
        }
        Ok(())
    }

    /// The picture as seen from the front, across the part's bounds.
    fn project_uvs(&mut self) {
        let flat = || self.positions.iter().map(|position| position.xy() * Vec2::new(1.0, -1.0));
        let low = flat().fold(Vec2::INFINITY, Vec2::min);
        let extent = (flat().fold(Vec2::NEG_INFINITY, Vec2::max) - low).max(Vec2::splat(f32::MIN_POSITIVE));
        self.uvs = flat().map(|place| (place - low) / extent).collect();
    }

    /// Smooth where the surface bends gently, with vertices split where it has an edge.
    fn derive_normals(&mut self) {
        let corners_of = |positions: &[Vec3], triangle: &[u32; 3]| triangle.map(|index| positions[index as usize]);
        let face = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or_zero();
        let mut sums: HashMap<[u32; 3], Vec3> = HashMap::new();
        for triangle in self.indices.as_chunks().0 {
            let [a, b, c] = corners_of(&self.positions, triangle);
            let normal = face([a, b, c]);
            // Weighted by angle, so that the way a face is cut into triangles does not count.
            for (corner, next, last) in [(a, b, c), (b, c, a), (c, a, b)] {
                let (out, back) = (next - corner, last - corner);
                *sums.entry(weld_key(corner)).or_default() += normal * out.cross(back).length().atan2(out.dot(back));
            }
        }
        let mean = |position: &Vec3| sums.get(&weld_key(*position)).map_or(Vec3::ZERO, |sum| sum.normalize_or_zero());
        self.normals = self.positions.iter().map(mean).collect();
        for triangle in self.indices.as_chunks_mut().0 {
            let normal = face(corners_of(&self.positions, triangle));
            for index in triangle {
                let shared = *index as usize;
                if self.normals[shared].dot(normal) < CREASE_COSINE {
                    *index = self.positions.len() as u32;
                    self.positions.push(self.positions[shared]);
                    self.uvs.push(self.uvs[shared]);
                    self.normals.push(normal);
                }
            }
        }
    }
}

impl Mesh {
    /// Joins parts that have passed [`Part::check`]. Vertices that no triangle uses are left out.
    pub(super) fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for mut part in parts {
            if part.uvs.len() != part.positions.len() || !part.uvs.iter().all(|uv| uv.is_finite()) {
                part.project_uvs();
            }
            if part.normals.len() != part.positions.len()
                || part.normals.iter().all(|normal| normal.try_normalize().is_none())
            {
                part.derive_normals();
            }
            let mut places = vec![None; part.positions.len()];
            for index in part.indices.iter().map(|index| *index as usize) {
                indices.push(*places[index].get_or_insert_with(|| {
                    vertices.push(Vertex {
                        position: part.positions[index].into(),
                        normal: part.normals[index].normalize_or(Vec3::Y).into(),
                        uv: part.uvs[index].into(),
                    });
                    vertices.len() as u32 - 1
                }));
            }
        }
        let radius = vertices.iter().map(|vertex| Vec3::from(vertex.position).length()).fold(0.0, f32::max);
        let positions = || vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let sides = positions().fold(Vec3::MIN, Vec3::max) - positions().fold(Vec3::MAX, Vec3::min);
        Self { id: super::fresh_id(), vertices, indices, radius, sides, pieces: Default::default() }
    }

    /// Triangles of no area, whose edges are the pieces of a path.
    pub fn along(path: &Path) -> Self {
        let pieces = path.stretches().iter().flat_map(|stretch| stretch.points.array_windows());
        let positions: Vec<Vec3> = pieces.flat_map(|[(from, _), (to, _)]| [*from, *to, *to]).collect();
        let (normals, indices) = (vec![Vec3::Y; positions.len()], (0..positions.len() as u32).collect());
        Self::new([Part { positions, normals, indices, ..Part::default() }])
    }

    /// The pieces that particles are born on, as three rows each: the corners a, b, c of a triangle, a, b, b of an
    /// edge, or a, a, a of a vertex. The first row's w is the fraction of all area, length or count that lies in this
    /// piece and those before it, once the mesh is scaled. The corners are not scaled.
    pub fn fill(&self, fill: ModelFill, scale: Vec3) -> Vec<[f32; 4]> {
        let pieces = self.pieces[fill.index()].get_or_init(|| self.pieces(fill));
        let measure = |[a, b, c]: [Vec3; 3]| match fill {
            ModelFill::Triangle => f64::from((b - a).cross(c - a).length()),
            ModelFill::Edge => f64::from(a.distance(b)),
            ModelFill::Vertex => 1.0,
        };
        // Never zero, so that a mesh of no area still has fractions that end at 1.
        let weight = |piece: &[Vec3; 3]| measure(piece.map(|corner| corner * scale)).max(1e-60);
        let total: f64 = pieces.iter().map(weight).sum();
        let mut so_far = 0.0;
        let mut rows = Vec::with_capacity(pieces.len() * 3);
        for piece @ [a, b, c] in pieces {
            so_far += weight(piece);
            rows.extend([a.extend((so_far / total) as f32), b.extend(0.0), c.extend(0.0)].map(<[f32; 4]>::from));
        }
        rows
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.indices[..])
    }

    fn pieces(&self, fill: ModelFill) -> Vec<[Vec3; 3]> {
        let corner = |index: u32| Vec3::from(self.vertices[index as usize].position);
        let triangles = self.indices.as_chunks().0.iter().map(|triangle| triangle.map(corner));
        let mut seen = HashSet::new();
        let is_new = |[a, b, _]: &[Vec3; 3]| {
            let (a, b) = (weld_key(*a), weld_key(*b));
            seen.insert((a.min(b), a.max(b)))
        };
        match fill {
            ModelFill::Triangle => triangles.collect(),
            ModelFill::Edge => {
                triangles.flat_map(|[a, b, c]| [[a, b, b], [b, c, c], [c, a, a]]).filter(is_new).collect()
            }
            ModelFill::Vertex => triangles.flatten().map(|corner| [corner; 3]).filter(is_new).collect(),
        }
    }
}

/// Equal for vertices at one place. Adding zero turns −0 into 0.
fn weld_key(position: Vec3) -> [u32; 3] {
    (position + Vec3::ZERO).to_array().map(f32::to_bits)
}
