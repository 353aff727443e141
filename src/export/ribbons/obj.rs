//! Ribbons as Wavefront OBJ: an object for each output, with UVs and normals.

use std::io::{self, Write};

use super::Bundle;

pub fn write(out: &mut impl Write, bundles: &[Bundle]) -> io::Result<()> {
    writeln!(out, "# Ribbons from Sparkloom, in metres; y is up")?;
    let mut first = 1;
    for bundle in bundles {
        // A line end, a # or a final backslash in a name would be read as OBJ.
        writeln!(out, "o {}", bundle.name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_"))?;
        for ribbon in &bundle.ribbons {
            for ((position, normal), uv) in ribbon.positions.iter().zip(&ribbon.normals).zip(&ribbon.uvs) {
                writeln!(out, "v {} {} {}", position.x, position.y, position.z)?;
                writeln!(out, "vt {} {}", uv.x, 1.0 - uv.y)?;
                writeln!(out, "vn {} {} {}", normal.x, normal.y, normal.z)?;
            }
            for triangle in ribbon.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| first + index as usize);
                writeln!(out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
            }
            first += ribbon.positions.len();
        }
    }
    Ok(())
}
