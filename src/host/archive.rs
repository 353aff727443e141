//! A script with its files in one zip. The disk reads `work.zip/main.rhai` as a file inside `work.zip`.
//!
//! In version 1 the zip's comment is `sparkloom 1`, and the script is its first file. Any other zip opens too.

use std::io::{self, Cursor, ErrorKind, Read, Seek, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::limits;

const FORMAT: &str = "sparkloom ";
const VERSION: &str = "1";
/// The folder, within a zip, of each name that leads out of it.
pub const OUTSIDE: &str = "(outside the zip)";

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

fn is_script(path: &str) -> bool {
    path.to_lowercase().ends_with(".rhai")
}

/// The zip that a path goes into.
pub fn around(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|ancestor| is_zip(ancestor))
}

/// Each file with its path, the script first.
pub fn pack(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment([FORMAT, VERSION].concat())?;
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::DEFAULT)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub struct Archive<R> {
    zip: ZipArchive<R>,
    /// Of its files, with their numbers in the zip. At least one is a script.
    pub paths: Vec<(String, usize)>,
}

impl<R: Read + Seek> Archive<R> {
    /// Nothing is unpacked yet.
    pub fn open(reader: R) -> io::Result<Self> {
        let mut zip = ZipArchive::new(reader).map_err(|_| io::Error::other("it is not a zip, or is cut short"))?;
        if zip.comment().strip_prefix(FORMAT.as_bytes()).is_some_and(|version| version != VERSION.as_bytes()) {
            return Err(io::Error::other("it was made by a newer Sparkloom"));
        }
        let (mut paths, mut bytes) = (Vec::new(), 0u64);
        for number in 0..zip.len() {
            let entry = zip.by_index_raw(number)?;
            let path = entry.name()?.replace('\\', "/");
            if path.starts_with('/') || path.contains(':') || path.split('/').any(|part| part == "..") {
                return Err(io::Error::other(format!(
                    "the zip names `{}`, which lies outside it",
                    path.escape_debug()
                )));
            }
            bytes = bytes.saturating_add(entry.size());
            if bytes > limits::BUNDLE_BYTES || number >= limits::BUNDLE_FILES {
                let (mebibytes, files) = (limits::BUNDLE_BYTES >> 20, limits::BUNDLE_FILES);
                return Err(io::Error::other(format!("a zip holds at most {mebibytes} MiB, in at most {files} files")));
            }
            // macOS adds a shadow of each file.
            if !path.ends_with('/') && !path.starts_with("__MACOSX/") {
                paths.push((path.trim_start_matches("./").to_owned(), number));
            }
        }
        if !paths.iter().any(|(path, _)| is_script(path)) {
            return Err(io::Error::other("the zip holds no .rhai script"));
        }
        Ok(Self { zip, paths })
    }

    pub fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if path.starts_with(OUTSIDE) {
            return Err(io::Error::other("a script in a zip can read only the files in that zip"));
        }
        let (_, number) = self.paths.iter().find(|(known, _)| Path::new(known) == path).ok_or(ErrorKind::NotFound)?;
        let entry = self.zip.by_index(*number)?;
        let (stated, mut bytes) = (entry.size(), Vec::new());
        if stated > limit {
            return Err(ErrorKind::FileTooLarge.into());
        }
        entry.take(stated + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 == stated { Ok(bytes) } else { Err(io::Error::other("the zip misstates its size")) }
    }

    /// In a zip of another program's it is `main.rhai`, or else the uppermost that no other imports.
    pub fn script(&mut self) -> String {
        let all = self.paths.iter().map(|(path, _)| path.clone());
        let mut scripts: Vec<String> = all.filter(|path| is_script(path)).collect();
        if !self.zip.comment().starts_with(FORMAT.as_bytes()) {
            let texts = scripts.iter().filter_map(|path| self.read(path.as_ref(), limits::SCRIPT_BYTES).ok());
            let texts = String::from_utf8_lossy(&texts.flatten().collect::<Vec<_>>()).into_owned();
            let stem = |path: &str| Path::new(path).file_stem().unwrap_or_default().to_owned();
            let imports = texts.split("import \"").skip(1).filter_map(|rest| rest.split('"').next());
            let imported: std::collections::HashSet<_> = imports.map(stem).collect();
            scripts.sort_by_cached_key(|path| {
                (stem(path) != "main", imported.contains(&stem(path)), path.matches('/').count(), path.clone())
            });
        }
        scripts.swap_remove(0)
    }
}
