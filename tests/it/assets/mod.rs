//! Pictures and meshes, good and bad, and the cache that keeps them.

mod gltf_files;
mod meshes;
mod pictures;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use sparkloom::assets::{Assets, Mesh};
use sparkloom::diagnostic::{Diagnostic, Source, Span};
use sparkloom::effect::{AssetPath, MeshSource};
use sparkloom::files::Files;

use crate::scratch::Scratch;

fn named(path: &Path) -> AssetPath {
    let source = Arc::new(Source { path: "scene.rhai".into(), text: "\n  asset".into() });
    AssetPath { path: path.to_owned(), span: Span::new(&source, 3..8) }
}

fn load_mesh(name: &str, content: impl AsRef<[u8]>) -> Result<Arc<Mesh>, Diagnostic> {
    let scratch = Scratch::new();
    Assets::default().mesh(&Files::default(), &MeshSource::File(named(&scratch.write(name, content))))
}

#[track_caller]
fn assert_refused<T>(loaded: Result<T, Diagnostic>, words: &str) {
    let Err(error) = loaded else { panic!("loaded, where `{words}` was expected") };
    assert!(error.render(false).contains(words), "`{words}` is not in {}", error.render(false));
    assert_eq!(error.span.unwrap().line_column(), (2, 3));
}

fn triangles(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    let corner = |index: u32| Vec3::from(mesh.vertices[index as usize].position);
    mesh.indices.as_chunks().0.iter().map(|triangle| triangle.map(corner)).collect()
}

/// Every vertex normal leans the way that its triangles wind.
#[track_caller]
fn assert_normals_follow_winding(mesh: &Mesh) {
    for (indices, [a, b, c]) in mesh.indices.chunks(3).zip(triangles(mesh)) {
        for index in indices {
            let normal = Vec3::from(mesh.vertices[*index as usize].normal);
            assert!(normal.dot((b - a).cross(c - a).normalize()) > 0.9, "{normal} on {a} {b} {c}");
        }
    }
}
