//! Reads the faces of a Wavefront OBJ file. Materials are left out.

use std::path::Path;

use glam::{Vec2, Vec3};
use tobj::LoadError;

use super::mesh::Part;
use super::{damaged, polygon, too_many_triangles};
use crate::diagnostic::Diagnostic;
use crate::{files, limits};

pub(super) fn load(path: &Path, bytes: &[u8]) -> Result<Vec<Part>, Diagnostic> {
    // tobj is given only what is used, since it stumbles on comments, colours and continued lines. It also keeps
    // every face before any can be counted.
    let (mut text, mut triangles, mut words) = (String::new(), 0, Vec::new());
    let decoded = files::decode(bytes);
    for line in decoded.lines().chain([""]) {
        let statement = line.split('#').next().unwrap_or_default().trim_end();
        words.extend(statement.trim_end_matches('\\').split_whitespace().take(limits::MESH_TRIANGLES + 4));
        if !statement.ends_with('\\') || words.len() > limits::MESH_TRIANGLES + 3 {
            match words[..] {
                ["v" | "vn" | "o" | "g", ..] => words.truncate(4),
                ["vt", _, ..] => words.resize(3, "0"),
                ["vt"] => {}
                ["f", ..] => triangles += words.len().saturating_sub(3).max(1),
                _ => words.clear(),
            }
            text.extend(words.drain(..).flat_map(|word| [word, " "]));
        }
        text.push('\n');
    }
    if triangles > limits::MESH_TRIANGLES {
        return Err(too_many_triangles(path));
    }
    let mut unread = text.as_bytes();
    // tobj would cut every face into a fan, which fills the notches of a concave one.
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| explain(path, error, &text[..text.len() - unread.len()]))?;
    models.into_iter().map(|model| part(path, model.mesh)).collect()
}

fn part(path: &Path, mesh: tobj::Mesh) -> Result<Part, Diagnostic> {
    let mut part = Part {
        positions: mesh.positions.chunks(3).map(Vec3::from_slice).collect(),
        normals: mesh.normals.chunks(3).map(Vec3::from_slice).collect(),
        uvs: mesh.texcoords.chunks(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect(),
        indices: Vec::new(),
    };
    // tobj lists no corner counts if every face is a triangle.
    if mesh.face_arities.is_empty() {
        return Ok(Part { indices: mesh.indices, ..part });
    }
    let mut rest = mesh.indices.as_slice();
    for corners in mesh.face_arities {
        let face;
        (face, rest) = rest.split_at(corners as usize);
        polygon::triangulate(&part.positions, face, &mut part.indices).map_err(|_| {
            let limit = limits::CONCAVE_CORNERS;
            Diagnostic::error(format!("`{}` has a concave face of more than {limit} corners", path.display()))
                .hint("export it with triangulated faces")
        })?;
    }
    Ok(part)
}

/// `read` ends with the line that tobj gave up on.
fn explain(path: &Path, error: LoadError, read: &str) -> Diagnostic {
    let expected = match error {
        LoadError::FaceVertexOutOfBounds | LoadError::FaceColorOutOfBounds => {
            return damaged(path, "a face uses a vertex that is not there");
        }
        LoadError::FaceTexCoordOutOfBounds | LoadError::FaceNormalOutOfBounds => {
            return damaged(path, "a face uses a UV or a normal that is not there");
        }
        LoadError::TexcoordParseError => "a UV such as `vt 0.5 1`",
        LoadError::NormalParseError => "a normal such as `vn 0 1 0`",
        LoadError::FaceParseError | LoadError::InvalidPolygon => "a face such as `f 1 2 3`",
        _ => "a vertex such as `v 0.5 1 0`",
    };
    let error = damaged(path, format_args!("line {} is not {expected}", read.lines().count()));
    match read.lines().next_back() {
        Some(line) if line.contains(',') => error.hint("write numbers with a decimal point, not a comma"),
        _ => error,
    }
}
