//! Saves a copy of an embedded script, with the files that it needs in `assets/` beside it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Files, cannot_write, decode, embedded, ending, folder_of, write_on};
use crate::diagnostic::Diagnostic;
use crate::host::{Host, Replace};

const FOLDER: &str = "assets";

/// Copies an embedded script to a file on the desktop that does not exist yet.
pub fn save_copy(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    save_copy_of(&Host::default(), &Files::default().text(from)?.text, from, to)
}

/// The same on any host, for text that has been changed since it was read from `from`.
pub fn save_copy_of(host: &Host, text: &str, from: &Path, to: &Path) -> Result<(), Diagnostic> {
    if host.files.exists(to) {
        return Err(cannot_write(to, &ErrorKind::AlreadyExists.into()));
    }
    write_copy(host, text, from, to, Replace::Nothing)
}

/// The same, where the user may have agreed to replace a file.
pub fn write_copy(host: &Host, text: &str, from: &Path, to: &Path, replace: Replace) -> Result<(), Diagnostic> {
    let mut needed = Vec::new();
    let text = relink(text, from, &format!("{FOLDER}/"), &mut needed);

    let folder = folder_of(to).join(FOLDER);
    let mut copies = BTreeMap::new();
    while let Some(original) = needed.pop() {
        let bytes = embedded::read(&original).unwrap_or_default();
        copies.entry(folder.join(original.file_name().unwrap_or_default())).or_insert_with(|| {
            match ending(&original).as_str() {
                "rhai" | "gltf" => relink(&decode(bytes), &original, "", &mut needed).into_bytes(),
                _ => bytes.to_vec(),
            }
        });
    }
    // A file of the same name that is there already may be the user's own, changed version. It stays, and is used.
    copies.retain(|path, _| !host.files.exists(path));
    if !copies.is_empty() {
        host.files.create_folder(&folder).map_err(|error| cannot_write(to, &error))?;
    }
    for (path, bytes) in &copies {
        write_on(host, path, bytes, Replace::Nothing)?;
    }
    write_on(host, to, text.as_bytes(), replace)
}

/// Points each mention of an embedded file at `prefix` and the file's name, and lists those files.
fn relink(text: &str, from: &Path, prefix: &str, needed: &mut Vec<PathBuf>) -> String {
    let ends_path = |letter: char| !letter.is_alphanumeric() && !"./_-".contains(letter);
    let mut linked = String::new();
    for line in text.split_inclusive('\n') {
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        for piece in code.split_inclusive(ends_path) {
            let word = piece.trim_end_matches(ends_path);
            let name = if linked.ends_with("import \"") { format!("{word}.rhai") } else { word.to_owned() };
            let mentioned = embedded::tidy(&folder_of(from).join(name));
            if embedded::contains(from) && embedded::read(&mentioned).is_some() {
                needed.push(mentioned);
                linked += prefix;
                linked += &piece[word.rfind('/').map_or(0, |slash| slash + 1)..];
            } else {
                linked += piece;
            }
        }
        linked += comment;
    }
    linked
}
