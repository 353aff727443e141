//! Cuts a face of any number of corners into triangles.

use glam::{DVec3, Vec3};

use crate::limits::CONCAVE_CORNERS;

/// A concave face has more corners than the limit.
pub(super) struct TooManyCorners;

/// Adds the triangles that cover a face, wound as it is. `face` holds indices into `positions`.
pub(super) fn triangulate(positions: &[Vec3], face: &[u32], indices: &mut Vec<u32>) -> Result<(), TooManyCorners> {
    let fan = || (2..face.len()).map(|last| [face[0], face[last - 1], face[last]]);
    let corner = |index: u32| positions[index as usize].as_dvec3();
    let area = |[a, b, c]: [u32; 3]| (corner(b) - corner(a)).cross(corner(c) - corner(a));
    // Zero if the face has no area, or a corner that is not finite.
    let normal = fan().map(area).sum::<DVec3>().normalize_or_zero();
    let is_backward = |triangle| area(triangle).dot(normal) < 0.0;
    // A fan is exact unless a part of it folds back.
    if !fan().any(is_backward) {
        indices.extend(fan().flatten());
        return Ok(());
    }
    if face.len() > CONCAVE_CORNERS {
        return Err(TooManyCorners);
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = face.iter().map(|index| [corner(*index).dot(across), corner(*index).dot(up)]);
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    for triangle in corners.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|at| face[at]);
        indices.extend(if is_backward([a, b, c]) { [a, c, b] } else { [a, b, c] });
    }
    Ok(())
}
