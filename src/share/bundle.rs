//! The format of links and saved pages.
//!
//! Version 1 is `1.`, and then unpadded URL-safe Base64 of a zlib stream. That holds the script and then its other
//! files, each as its path in UTF-8 and its content, and each of those after its length in 32 bits, low byte first.

use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::diagnostic::{Diagnostic, grouped};
use crate::files::{Files, cannot_write, embedded, folder_of, write_on};
use crate::host::archive::{self, Archive};
use crate::host::{Host, MemoryFiles, Replace, normalized};
use crate::limits;

const VERSION: &str = "1";

/// A script, and the files that it reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    /// Each path, with `/` between its folders, and the content. The script is first.
    pub files: Vec<(String, Vec<u8>)>,
}

fn full(path: &Path) -> PathBuf {
    if embedded::contains(path) { path.to_owned() } else { std::path::absolute(path).unwrap_or(path.to_owned()) }
}

/// The folders at the start of `folder` that the way from there to a file never leaves.
fn shared_depth(folder: &Path, script_folder: &Path, file: &Path) -> usize {
    let mut reached = folder.to_owned();
    let mut depth = usize::MAX;
    for part in file.strip_prefix(script_folder).into_iter().flat_map(Path::components) {
        reached = normalized(&reached.join(part));
        depth = depth.min(reached.components().count());
    }
    let place = normalized(&full(file));
    depth.min(folder.components().zip(place.components()).take_while(|(a, b)| a == b).count())
}

impl Bundle {
    /// `inputs` are the files that a compile of the script asked for. No path tells where the script's folder lies.
    pub fn gather(files: &Files, script: &Path, inputs: &[PathBuf]) -> Self {
        let others = inputs.iter().map(PathBuf::as_path).filter(|input| normalized(input) != normalized(script));
        let read = |path| Some((path, files.bytes(path, limits::ASSET_BYTES).ok()?));
        let found: Vec<(&Path, Vec<u8>)> = [script].into_iter().chain(others).filter_map(read).collect();
        let (folder, as_written) = (normalized(&full(folder_of(script))), script.parent().unwrap_or(Path::new("")));
        let root = found.iter().map(|(path, _)| shared_depth(&folder, as_written, path)).min().unwrap_or(0);
        let mut bundle = Self { files: Vec::new() };
        for (path, bytes) in found {
            let place = normalized(&full(path));
            let names = place.components().skip(root).filter(|part| matches!(part, Component::Normal(_)));
            let name = names.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/");
            if bundle.files.iter().all(|(known, _)| *known != name) {
                bundle.files.push((name, bytes));
            }
        }
        bundle
    }

    pub fn script(&self) -> &str {
        self.files.first().map_or("", |(path, _)| path)
    }

    /// For a compile that can read nothing else.
    pub fn as_files(&self) -> Files {
        let memory = MemoryFiles::default();
        self.files.iter().for_each(|(path, bytes)| memory.insert(path, bytes.as_slice()));
        Files::new(Host { files: Arc::new(memory), ..Host::default() })
    }

    fn bytes(&self) -> u64 {
        self.files.iter().map(|(path, bytes)| 8 + path.len() as u64 + bytes.len() as u64).sum()
    }

    /// It has only letters, digits, `.`, `-` and `_`.
    pub fn encode(&self) -> Result<String, Diagnostic> {
        if self.bytes() > limits::BUNDLE_BYTES || self.files.len() > limits::BUNDLE_FILES {
            return Err(too_large());
        }
        let compress = || -> io::Result<Vec<u8>> {
            let mut out = ZlibEncoder::new(Vec::new(), Compression::best());
            for field in self.files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]) {
                out.write_all(&(field.len() as u32).to_le_bytes())?;
                out.write_all(field)?;
            }
            out.finish()
        };
        let compressed = compress().map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok(format!("{VERSION}.{}", BASE64.encode(compressed)))
    }

    /// Gives a copy of the script the files from its folder and below. One that is there already stays.
    pub fn copy_files_beside(&self, host: &Host, copy: &Path) -> Result<(), Diagnostic> {
        let folder = Path::new(self.script()).parent().unwrap_or(Path::new(""));
        for (path, bytes) in self.files.iter().skip(1) {
            let to = Path::new(path).strip_prefix(folder).map(|name| folder_of(copy).join(name));
            if let Some(to) = to.ok().filter(|to| !host.files.exists(to)) {
                host.files.create_folder(folder_of(&to)).map_err(|error| cannot_write(&to, &error))?;
                write_on(host, &to, bytes, Replace::Nothing)?;
            }
        }
        Ok(())
    }

    pub fn to_zip(&self) -> Result<Vec<u8>, Diagnostic> {
        if self.bytes() > limits::BUNDLE_BYTES || self.files.len() > limits::BUNDLE_FILES {
            return Err(too_large());
        }
        archive::pack(&self.files).map_err(|error| Diagnostic::error(format!("cannot make the zip: {error}")))
    }

    pub fn from_zip(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let unpack = || -> io::Result<Self> {
            let mut zip = Archive::open(io::Cursor::new(bytes))?;
            let script = zip.script();
            let mut paths: Vec<String> = zip.paths.iter().map(|(path, _)| path.clone()).collect();
            paths.sort_by_key(|path| *path != script);
            let read = |path: String| zip.read(path.as_ref(), limits::BUNDLE_BYTES).map(|bytes| (path, bytes));
            Ok(Self { files: paths.into_iter().map(read).collect::<Result<_, _>>()? })
        };
        unpack().map_err(|error| Diagnostic::error(format!("cannot open the zip: {error}")))
    }

    /// A file that is named by its full path is not found among the bundle's own.
    pub fn check_is_whole(&self, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
        let files = self.as_files();
        let compiled = crate::compile::Compiler::default().compile(&files, self.script().as_ref(), &Arc::default());
        let is_lost = |path: &PathBuf| path.has_root() && inputs.contains(path);
        match compiled.diagnostics.into_iter().find(Diagnostic::is_error).filter(|_| files.asked().keys().any(is_lost))
        {
            Some(error) => Err(error.hint("only files that are named from the script's folder can be taken along")),
            None => Ok(()),
        }
    }

    /// What [`Self::encode`] gives, if it is short enough for a link.
    pub fn encode_for_link(&self) -> Result<String, Diagnostic> {
        let too_long = || {
            let most = grouped(limits::LINK_CHARACTERS as u64);
            Diagnostic::error(format!("this script and its files make a link of more than {most} characters"))
                .hint("use \"Save as page\", and share that file")
        };
        // zlib shrinks nothing more than a thousandfold.
        let may_fit = self.bytes() <= 1_000 * limits::LINK_CHARACTERS as u64;
        let text = may_fit.then(|| self.encode()).transpose()?;
        text.filter(|text| text.len() <= limits::LINK_CHARACTERS).ok_or_else(too_long)
    }

    pub fn decode(text: &str) -> Result<Self, Diagnostic> {
        let damaged = || Diagnostic::error("this link is cut short or damaged").hint("ask for the whole of it again");
        let (version, data) = text.split_once('.').ok_or_else(damaged)?;
        if version != VERSION {
            let newer = Diagnostic::error("this link was made by a newer Sparkloom").hint("open it on a newer site");
            return Err(if version.parse::<u32>().is_ok() { newer } else { damaged() });
        }
        // The full stop of a sentence may have been taken for a part of the link.
        let data = data.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter));
        let compressed = BASE64.decode(data).map_err(|_| damaged())?;
        let mut bytes = Vec::new();
        ZlibDecoder::new(&*compressed).take(limits::BUNDLE_BYTES + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
        if bytes.len() as u64 > limits::BUNDLE_BYTES {
            return Err(too_large());
        }
        let (mut rest, mut files) = (&bytes[..], Vec::new());
        while !rest.is_empty() || files.is_empty() {
            let mut field = || {
                let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
                rest.split_off(..length as usize)
            };
            let (path, content) = field().zip(field()).ok_or_else(damaged)?;
            let path = str::from_utf8(path).ok().filter(|path| !path.is_empty()).ok_or_else(damaged)?;
            files.push((path.to_owned(), content.to_vec()));
            if files.len() > limits::BUNDLE_FILES {
                return Err(too_large());
            }
        }
        Ok(Self { files })
    }
}

fn too_large() -> Diagnostic {
    let (mebibytes, files) = (limits::BUNDLE_BYTES >> 20, grouped(limits::BUNDLE_FILES as u64));
    Diagnostic::error(format!("a link, a page or a zip holds at most {mebibytes} MiB, in at most {files} files"))
        .hint("use fewer or smaller pictures and meshes")
}
