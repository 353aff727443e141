//! Textures and meshes, kept from one compile to the next while their files stay the same.

#[cfg(target_arch = "wasm32")]
mod canvas_glyphs;
pub mod fonts;
mod gltf_extensions;
mod gltf_file;
mod lettering;
mod mesh;
mod obj_file;
mod picture;
mod polygon;
mod shapes;
pub mod svg;
mod texture;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

pub use mesh::{Mesh, Vertex};
pub use texture::{Cut, Texture};

use crate::diagnostic::{Diagnostic, Span};
use crate::effect::{AssetPath, BuiltinShape, Effect, MeshSource, Prop, TextureSource};
use crate::files::{Asked, Files};
use crate::limits;
use lettering::TextRasterizer;

/// The cache. An unchanged file is not decoded again, and gives the same `Arc`.
#[derive(Default)]
pub struct Assets {
    pictures: FileCache<(PathBuf, Cut), Texture>,
    meshes: FileCache<PathBuf, Mesh>,
    shapes: HashMap<(BuiltinShape, u32), Arc<Mesh>>,
    labels: HashMap<String, Arc<Texture>>,
    label_bytes: u64,
    rasterizer: Option<TextRasterizer>,
}

impl Assets {
    /// Starts to count one effect's assets against the limit, with its labels. They are measured here but not drawn,
    /// so that too many are refused at once. Stops early if `cancel` is set.
    pub fn begin(&mut self, effect: &Effect, cancel: &AtomicBool) -> Result<(), Diagnostic> {
        self.pictures.restart_count();
        self.meshes.restart_count();
        self.label_bytes = 0;
        let mut texts = HashSet::new();
        for emitter in &effect.emitters {
            for output in &emitter.outputs {
                let Some(TextureSource::Lettering(text)) = output.texture() else { continue };
                if cancel.load(Ordering::Relaxed) {
                    return Ok(());
                }
                if texts.insert(text) {
                    self.label_bytes += Texture::bytes_for(self.label_size(text)) as u64;
                    self.check_memory(&emitter.name.span)?;
                }
            }
        }
        self.labels.retain(|text, _| texts.contains(text));
        Ok(())
    }

    /// A warning for each label, title or note with a letter that no font has. A browser draws what it can by itself.
    pub fn missing_glyphs(&mut self, effect: &Effect) -> Vec<Diagnostic> {
        let outputs = effect
            .emitters
            .iter()
            .flat_map(|emitter| emitter.outputs.iter().map(|output| (output, &emitter.name.span)));
        let labels = outputs.filter_map(|(output, span)| match output.texture() {
            Some(TextureSource::Lettering(text)) => Some((text.as_str(), span)),
            _ => None,
        });
        let notes = [Prop::Title, Prop::Note]
            .into_iter()
            .filter_map(|prop| effect.scene.text(prop).zip(effect.scene.span(prop)));
        let warning = |(text, span): (&str, &Span)| {
            let letter = self.rasterizer.get_or_insert_with(TextRasterizer::new).missing(text)?;
            let message = format!("no font on this computer has the character U+{:04X}", u32::from(letter));
            Some(Diagnostic::warning(message).at(span).hint("install a font that has it, or use another character"))
        };
        labels
            .chain(notes)
            .filter(|(text, _)| !text.is_ascii() && !cfg!(target_arch = "wasm32"))
            .filter_map(warning)
            .collect()
    }

    /// The picture in a file, prepared as `cut` says.
    pub fn picture(&mut self, files: &Files, path: &AssetPath, cut: Cut) -> Result<Arc<Texture>, Diagnostic> {
        self.check_memory(&path.span)?;
        let load = |files: &Files| picture::load(files, &path.path, cut);
        let picture = self.pictures.fetch(files, path, (path.path.clone(), cut), load, Texture::bytes)?;
        self.check_memory(&path.span)?;
        Ok(picture)
    }

    /// Whether this effect has asked for the picture in a file, however it was cut.
    pub(crate) fn uses_picture(&self, path: &Path) -> bool {
        self.pictures.entries.iter().any(|((known, _), entry)| entry.used && known == path)
    }

    /// White, premultiplied text. Each of `text.lines()` takes an equal fraction of the height, margin included.
    pub fn lettering(&mut self, text: &str) -> Arc<Texture> {
        let draw = || Arc::new(self.rasterizer.get_or_insert_with(TextRasterizer::new).draw(text));
        self.labels.entry(text.to_owned()).or_insert_with(draw).clone()
    }

    fn label_size(&mut self, text: &str) -> [u32; 2] {
        match self.labels.get(text) {
            Some(texture) => texture.size,
            None => self.rasterizer.get_or_insert_with(TextRasterizer::new).measure(text),
        }
    }

    /// A built-in shape, about as fine as a plane of this many pieces along a side.
    pub fn shape(&mut self, shape: BuiltinShape, pieces: u32) -> Arc<Mesh> {
        self.shapes.entry((shape, pieces)).or_insert_with(|| Arc::new(shapes::build(shape, pieces))).clone()
    }

    /// A built-in shape, or the mesh in a file.
    pub fn mesh(&mut self, files: &Files, source: &MeshSource) -> Result<Arc<Mesh>, Diagnostic> {
        match source {
            MeshSource::Builtin(shape) => Ok(self.shape(*shape, 1)),
            MeshSource::File(path) => {
                self.check_memory(&path.span)?;
                let load = |files: &Files| load_mesh(files, &path.path);
                let mesh = self.meshes.fetch(files, path, path.path.clone(), load, Mesh::bytes)?;
                self.check_memory(&path.span)?;
                Ok(mesh)
            }
        }
    }

    /// Forgets the files that were not asked for since the last sweep, or since [`Self::begin`].
    pub fn sweep(&mut self) {
        self.pictures.sweep();
        self.meshes.sweep();
    }

    fn check_memory(&self, span: &Span) -> Result<(), Diagnostic> {
        if self.pictures.used_bytes + self.meshes.used_bytes + self.label_bytes <= limits::GPU_BYTES {
            return Ok(());
        }
        let message = format!("the scene's pictures, labels and meshes take more than {} GiB", limits::GPU_BYTES >> 30);
        Err(Diagnostic::error(message).hint("use fewer or smaller ones").at(span))
    }
}

/// What was loaded from files. Failures are kept too, so that many uses of one bad file cost one try.
struct FileCache<Key, Asset> {
    entries: HashMap<Key, Entry<Asset>>,
    used_bytes: u64,
}

struct Entry<Asset> {
    loaded: Result<Arc<Asset>, Diagnostic>,
    from: Asked,
    used: bool,
}

impl<Key, Asset> Default for FileCache<Key, Asset> {
    fn default() -> Self {
        Self { entries: HashMap::new(), used_bytes: 0 }
    }
}

impl<Key: Eq + Hash, Asset> FileCache<Key, Asset> {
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
        self.entries.retain(|_, entry| entry.used);
        self.restart_count();
    }

    fn restart_count(&mut self) {
        self.entries.values_mut().for_each(|entry| entry.used = false);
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
