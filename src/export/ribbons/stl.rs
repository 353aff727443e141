//! Tubes as binary STL. Each is a closed solid, whether or not the script caps it.

use std::io::{self, Write};

use glam::Vec3;

use crate::player::RibbonMesh;

type Triangle = [Vec3; 3];

/// Moves the last ring onto the first if it has the same corners, however it is turned.
fn weld_ends(positions: &mut [Vec3], ring: usize) -> bool {
    let (start, last) = (positions[..ring].to_vec(), positions.len() - ring);
    let size = start.iter().map(|point| point.distance(start[0])).fold(0.0, f32::max);
    let nearest = |point: &Vec3| start.iter().copied().min_by(|a, b| a.distance(*point).total_cmp(&b.distance(*point)));
    let met = |point: &Vec3| nearest(point).filter(|near| near.distance(*point) <= 2e-3 * size);
    let welded: Option<Vec<Vec3>> = positions[last..].iter().map(met).collect();
    welded.inspect(|welded| positions[last..].copy_from_slice(welded)).is_some()
}

/// Its triangles, anticlockwise from outside.
pub fn solid(tube: &RibbonMesh) -> Vec<Triangle> {
    let (mut positions, ring) = (tube.positions.clone(), tube.ring);
    let is_welded = tube.is_closed && weld_ends(&mut positions, ring);
    let corners = |triangle: &[u32; 3]| triangle.map(|index| positions[index as usize]);
    let mut triangles: Vec<Triangle> = tube.indices.as_chunks().0.iter().map(corners).collect();
    for (end, is_head) in
        [(&positions[..ring], true), (&positions[positions.len() - ring..], false)].into_iter().filter(|_| !is_welded)
    {
        let middle = end.iter().sum::<Vec3>() / ring as f32;
        triangles.extend(end.array_windows().map(|&[a, b]| if is_head { [b, a, middle] } else { [a, b, middle] }));
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    let volume = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| (corner - positions[0]).as_dvec3());
        a.cross(b).dot(c)
    };
    if triangles.iter().map(volume).sum::<f64>() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    triangles
}

pub fn write(out: &mut impl Write, triangles: &[Triangle]) -> io::Result<()> {
    write!(out, "{:80}", "Tubes from Sparkloom, in metres; y is up")?;
    out.write_all(&(triangles.len() as u32).to_le_bytes())?;
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        [normal, a, b, c]
            .iter()
            .flat_map(Vec3::to_array)
            .try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
        out.write_all(&[0; 2])?;
    }
    Ok(())
}
