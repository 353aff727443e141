//! Textures and meshes, kept from one compile to the next while their files stay the same.

mod gltf_file;
mod lettering;
mod mesh;
mod obj_file;
mod picture;
mod shapes;
mod texture;

use std::collections::HashMap;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use mesh::{Mesh, Vertex};
pub use texture::{Cut, Texture};

use crate::diagnostic::Diagnostic;
use crate::effect::{AssetPath, BuiltinShape, MeshSource};
use crate::files::{Asked, Files};
use crate::limits;

/// The cache. An unchanged file is not decoded again, and gives the same `Arc`.
#[derive(Default)]
pub struct Assets {
    pictures: Shelf<(PathBuf, Cut), Texture>,
    meshes: Shelf<PathBuf, Mesh>,
    shapes: HashMap<(BuiltinShape, u32), Arc<Mesh>>,
    labels: HashMap<String, (Arc<Texture>, bool)>,
    pen: Option<lettering::Pen>,
}

impl Assets {
    pub fn picture(&mut self, files: &Files, path: &AssetPath, cut: Cut) -> Result<Arc<Texture>, Diagnostic> {
        self.check_room(path)?;
        let load = |files: &Files| picture::load(files, &path.path, cut);
        self.pictures.fetch(files, path, (path.path.clone(), cut), load, Texture::bytes)
    }

    /// White, premultiplied text. Each of `text.lines()` takes an equal share of the height, margin included.
    pub fn lettering(&mut self, text: &str) -> Arc<Texture> {
        let write = || (Arc::new(self.pen.get_or_insert_with(lettering::Pen::new).write(text)), true);
        let (texture, used) = self.labels.entry(text.to_owned()).or_insert_with(write);
        *used = true;
        texture.clone()
    }

    /// A built-in shape, about as fine as a plane of this many pieces along a side.
    pub fn shape(&mut self, shape: BuiltinShape, pieces: u32) -> Arc<Mesh> {
        self.shapes.entry((shape, pieces)).or_insert_with(|| Arc::new(shapes::build(shape, pieces))).clone()
    }

    pub fn mesh(&mut self, files: &Files, source: &MeshSource) -> Result<Arc<Mesh>, Diagnostic> {
        match source {
            MeshSource::Builtin(shape) => Ok(self.shape(*shape, 1)),
            MeshSource::File(path) => {
                self.check_room(path)?;
                self.meshes.fetch(files, path, path.path.clone(), |files| load_mesh(files, &path.path), Mesh::bytes)
            }
        }
    }

    /// Forgets what was not asked for since the last sweep.
    pub fn sweep(&mut self) {
        self.pictures.sweep();
        self.meshes.sweep();
        self.labels.retain(|_, (_, used)| std::mem::take(used));
    }

    fn check_room(&self, path: &AssetPath) -> Result<(), Diagnostic> {
        if self.pictures.used_bytes + self.meshes.used_bytes <= limits::GPU_BYTES {
            return Ok(());
        }
        let message = format!("the scene's pictures and meshes take more than {} GiB", limits::GPU_BYTES >> 30);
        Err(Diagnostic::error(message).hint("use fewer or smaller ones").at(&path.span))
    }
}

/// What was loaded from files. Failures are kept too, so that many uses of one bad file cost one try.
struct Shelf<Key, Asset> {
    entries: HashMap<Key, Entry<Asset>>,
    used_bytes: u64,
}

struct Entry<Asset> {
    loaded: Result<Arc<Asset>, Diagnostic>,
    from: Asked,
    used: bool,
}

impl<Key, Asset> Default for Shelf<Key, Asset> {
    fn default() -> Self {
        Self { entries: HashMap::new(), used_bytes: 0 }
    }
}

impl<Key: Eq + Hash, Asset> Shelf<Key, Asset> {
    fn fetch(
        &mut self,
        files: &Files,
        path: &AssetPath,
        key: Key,
        load: impl FnOnce(&Files) -> Result<Asset, Diagnostic>,
        bytes: fn(&Asset) -> usize,
    ) -> Result<Arc<Asset>, Diagnostic> {
        let kept = self.entries.remove(&key).and_then(|mut entry| files.unchanged(&mut entry.from).then_some(entry));
        let mut entry = kept.unwrap_or_else(|| {
            // The decoders are other people's, and some index by numbers from the file.
            let guarded = |files: &Files| catch_unwind(AssertUnwindSafe(|| load(files)));
            let (loaded, from) = files.noting(guarded);
            let loaded = loaded.unwrap_or_else(|_| Err(damaged(&path.path, "its parts do not fit together")));
            Entry { loaded: loaded.map(Arc::new), from, used: false }
        });
        if !std::mem::replace(&mut entry.used, true) {
            self.used_bytes += entry.loaded.as_deref().map_or(0, bytes) as u64;
        }
        let loaded = entry.loaded.clone();
        self.entries.insert(key, entry);
        loaded.map_err(|error| error.at(&path.span))
    }

    fn sweep(&mut self) {
        self.entries.retain(|_, entry| std::mem::take(&mut entry.used));
        self.used_bytes = 0;
    }
}

fn load_mesh(files: &Files, path: &Path) -> Result<Mesh, Diagnostic> {
    let bytes = files.bytes(path, limits::ASSET_BYTES)?;
    let parts = match crate::files::ending(path).as_str() {
        "obj" => obj_file::load(path, &bytes)?,
        "gltf" | "glb" => gltf_file::load(files, path, &bytes)?,
        _ => {
            let message = format!("`{}` is not a kind of mesh that Sparkloom reads", path.display());
            return Err(Diagnostic::error(message).hint("export it as .glb, .gltf or .obj"));
        }
    };
    if parts.iter().all(|part| part.indices.is_empty()) {
        let message = format!("`{}` has no triangles", path.display());
        return Err(Diagnostic::error(message).hint("export it with faces; points and lines are not read"));
    }
    parts.iter().try_for_each(|part| part.check().map_err(|why| damaged(path, why)))?;
    Ok(Mesh::new(parts))
}

fn damaged(path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("`{}` is damaged: {why}", path.display())).hint("export it again")
}

fn too_many_triangles(path: &Path) -> Diagnostic {
    let message = format!("`{}` is larger than the limit of {} triangles", path.display(), limits::MESH_TRIANGLES);
    Diagnostic::error(message).hint("export a simpler version")
}

/// The GPU's caches tell assets apart by this.
fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
