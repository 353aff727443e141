//! The built-in meshes. Each is 1 m across and centred on the origin; the plane and the torus lie in xz.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::Mesh;
use super::mesh::Part;
use crate::effect::BuiltinShape;

/// Segments about y, and across. Few, because a mesh output draws the shape once for each particle.
const ROUND: [u32; 2] = [32, 16];
const TORUS_TUBE_RADIUS: f32 = 0.125;

/// `pieces` is how many the plane has along a side. The other shapes get about as many triangles, if they have fewer.
pub(super) fn build(shape: BuiltinShape, pieces: u32) -> Mesh {
    let round = [ROUND[0].max(pieces), ROUND[1].max(pieces / 2)];
    match shape {
        BuiltinShape::Plane => Mesh::new([square(Vec3::Y, Vec3::Z, 0.0, pieces)]),
        BuiltinShape::Cube => {
            let walls = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X].map(|normal| (normal, Vec3::NEG_Y));
            let faces = walls.into_iter().chain([(Vec3::Y, Vec3::Z), (Vec3::NEG_Y, Vec3::NEG_Z)]);
            Mesh::new(faces.map(|(normal, down)| square(normal, down, 0.5, pieces.div_ceil(3))))
        }
        BuiltinShape::Sphere => Mesh::new([sheet(round, |uv| {
            let (out, up) = circle(uv.y / 2.0);
            let normal = outward(uv.x) * out + Vec3::Y * up;
            (normal * 0.5, normal)
        })]),
        BuiltinShape::Torus => Mesh::new([sheet(round, |uv| {
            let (up, inward) = circle(uv.y);
            let normal = Vec3::Y * up - outward(uv.x) * inward;
            (outward(uv.x) * (0.5 - TORUS_TUBE_RADIUS) + normal * TORUS_TUBE_RADIUS, normal)
        })]),
    }
}

fn square(normal: Vec3, down: Vec3, distance: f32, pieces: u32) -> Part {
    let right = normal.cross(down);
    sheet([pieces; 2], |uv| (normal * distance + right * (uv.x - 0.5) + down * (uv.y - 0.5), normal))
}

/// A grid over the picture, placed by a function that gives position and normal.
fn sheet([across, down]: [u32; 2], place: impl Fn(Vec2) -> (Vec3, Vec3)) -> Part {
    let row = |y| (0..=across).map(move |x| Vec2::new(x as f32 / across as f32, y as f32 / down as f32));
    let uvs: Vec<Vec2> = (0..=down).flat_map(row).collect();
    let (positions, normals): (Vec<Vec3>, Vec<Vec3>) = uvs.iter().map(|uv| place(*uv)).unzip();
    let cells = (0..down).flat_map(|y| (0..across).map(move |x| y * (across + 1) + x));
    let triangles = cells.flat_map(|top| {
        let below = top + across + 1;
        [[top, below, top + 1], [top + 1, below, below + 1]]
    });
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        a != c && b != c
    };
    let indices = triangles.filter(has_area).flatten().collect();
    Part { positions, normals, uvs, indices }
}

/// The middle of the picture faces +z.
fn outward(turns: f32) -> Vec3 {
    let (sine, cosine) = circle(turns);
    Vec3::new(-sine, 0.0, -cosine)
}

/// Sine and cosine, exact at the quarter turns so that seams and poles weld.
fn circle(turns: f32) -> (f32, f32) {
    let (sine, cosine) = (turns * TAU).sin_cos();
    if (turns * 4.0).fract() == 0.0 { (sine.round(), cosine.round()) } else { (sine, cosine) }
}
