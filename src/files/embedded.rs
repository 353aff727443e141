//! The scripts and samples that are built into the program, under paths like `embedded:/scripts/fountain.rhai`.

use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, include_dir};

pub use super::copy::{save_copy, save_copy_of, write_copy};

/// The text of a new script.
pub const STARTER: &str = include_str!("starter.rhai");
const ROOT: &str = "embedded:";
/// The small web player has no gallery, and is quicker to download without these files.
pub(crate) const IS_LEFT_OUT: bool = cfg!(all(target_arch = "wasm32", not(feature = "panels")));
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// Whether a path names an embedded file rather than one on disk.
pub fn contains(path: &Path) -> bool {
    path.starts_with(ROOT)
}

/// The gallery: `fountain`, then the others by name.
pub fn gallery() -> Vec<PathBuf> {
    let mut scripts = scripts_in(Some(&SCRIPTS));
    scripts.sort_by_key(|path| !path.ends_with("fountain.rhai"));
    scripts
}

/// The lessons, in the order of their numbers.
pub fn lessons() -> Vec<PathBuf> {
    scripts_in(SCRIPTS.get_dir("lessons"))
}

/// The WebP picture of a gallery script or a lesson, which `./dev tiles` has made.
pub fn tile(script: &Path) -> Option<&'static [u8]> {
    SCRIPTS.get_file(format!("tiles/{}.webp", name(script))).filter(|_| contains(script)).map(|file| file.contents())
}

/// What a gallery script or a lesson is called on the command line.
pub fn name(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The gallery script or lesson of this name. A lesson also answers to its number, and to the rest of its name.
pub fn find(wanted: &str) -> Option<PathBuf> {
    let wanted = wanted.strip_suffix(".rhai").unwrap_or(wanted);
    let is_lesson = |path: &PathBuf| {
        let (number, title) = name(path).split_once('-').unwrap_or_default();
        [name(path), number, title].contains(&wanted)
    };
    gallery().into_iter().find(|path| name(path) == wanted).or_else(|| lessons().into_iter().find(is_lesson))
}

pub(super) fn read(path: &Path) -> Option<&'static [u8]> {
    if IS_LEFT_OUT {
        return None;
    }
    let path = path.strip_prefix(ROOT).ok()?;
    let find = |(name, folder): (&str, &'static Dir)| folder.get_file(path.strip_prefix(name).ok()?);
    [("scripts", &SCRIPTS), ("samples", &SAMPLES)].into_iter().find_map(find).map(|file| file.contents())
}

/// Drops each `.`, and resolves `..` in an embedded path. On disk a link may make `..` lead elsewhere.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if contains(path) => {
                if tidy != Path::new(ROOT) {
                    tidy.pop();
                }
            }
            _ => tidy.push(part),
        }
    }
    if tidy.as_os_str().is_empty() { path.to_owned() } else { tidy }
}

fn scripts_in(folder: Option<&Dir>) -> Vec<PathBuf> {
    let files = folder.into_iter().flat_map(Dir::files).map(|file| file.path());
    let scripts = files.filter(|path| path.extension().is_some_and(|ending| ending == "rhai"));
    let mut scripts: Vec<_> = scripts.map(|path| Path::new(ROOT).join("scripts").join(path)).collect();
    scripts.sort();
    scripts
}
