//! Reads the faces of a Wavefront OBJ file. Materials are left out.

use std::path::Path;

use glam::{Vec2, Vec3};
use tobj::LoadError;

use super::mesh::Part;
use super::{damaged, too_many_triangles};
use crate::diagnostic::Diagnostic;
use crate::{files, limits};

pub(super) fn load(path: &Path, bytes: &[u8]) -> Result<Vec<Part>, Diagnostic> {
    // tobj takes a comment after a vertex for a colour, and keeps every face before any can be counted.
    let (mut text, mut triangles) = (String::new(), 0);
    for line in files::decode(bytes).lines() {
        let statement = line.split('#').next().unwrap_or_default().trim_start();
        let mut words = statement.split_whitespace();
        let keyword = words.next();
        if keyword == Some("f") {
            triangles += words.count().saturating_sub(2).max(1);
        }
        if matches!(keyword, Some("v" | "vt" | "vn" | "f" | "o" | "g")) {
            text.push_str(statement);
        }
        text.push('\n');
    }
    if triangles > limits::MESH_TRIANGLES {
        return Err(too_many_triangles(path));
    }
    let mut unread = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &tobj::GPU_LOAD_OPTIONS, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| explain(path, error, &text[..text.len() - unread.len()]))?;
    let part = |tobj::Model { mesh, .. }| Part {
        positions: mesh.positions.chunks(3).map(Vec3::from_slice).collect(),
        normals: mesh.normals.chunks(3).map(Vec3::from_slice).collect(),
        uvs: mesh.texcoords.chunks(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect(),
        indices: mesh.indices,
    };
    Ok(models.into_iter().map(part).collect())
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
