//! Every read of a user's or an embedded file, remembering what was asked for; and one atomic write.

mod copy;
mod draft;
pub mod embedded;
mod version;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub use draft::{Draft, cannot_write, write};
pub use version::Version;

use crate::diagnostic::{Diagnostic, Source};
use crate::limits;

/// The files that were asked for, missing ones too, each as it was found.
pub type Asked = BTreeMap<PathBuf, Version>;

/// The files of one compile. Clones share what they remember.
#[derive(Clone, Default)]
pub struct Files(Arc<Mutex<Memory>>);

#[derive(Default)]
struct Memory {
    unsaved: BTreeMap<PathBuf, String>,
    sources: Vec<Arc<Source>>,
    asked: Asked,
}

impl Files {
    /// Lets unsaved text stand in for a file, which need not exist.
    pub fn with_text(self, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        self.memory().unsaved.insert(embedded::tidy(&path.into()), text.into());
        self
    }

    /// A script or GLSL file. A second call gives the same text, whatever has happened on disk.
    pub fn text(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let path = embedded::tidy(path);
        if let Some(source) = self.memory().sources.iter().find(|source| source.path == path) {
            return Ok(source.clone());
        }
        let text = decode(&self.bytes(&path, limits::SCRIPT_BYTES)?);
        let source = Arc::new(Source { path, text });
        self.memory().sources.push(source.clone());
        Ok(source)
    }

    /// The content of a regular file of at most `limit` bytes.
    pub fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let path = embedded::tidy(path);
        // Read even under unsaved text, so that an outside save is noticed.
        let on_disk = self.read(&path, limit);
        let content = match self.memory().unsaved.get(&path) {
            Some(text) if text.len() as u64 > limit => Err(ErrorKind::FileTooLarge.into()),
            Some(text) => Ok(text.clone().into_bytes()),
            None => on_disk,
        };
        content.map_err(|error| cannot_read(&path, limit, error))
    }

    /// Whether files that an earlier compile asked for still have the same content. If so they count as asked for.
    pub fn unchanged(&self, earlier: &mut Asked) -> bool {
        for (path, version) in &mut *earlier {
            let known = self.memory().asked.get(path).copied();
            let now = known.unwrap_or_else(|| version.refreshed(path));
            if !now.same_content(version) || self.memory().unsaved.contains_key(path) {
                return false;
            }
            *version = now;
        }
        self.remember(earlier);
        true
    }

    /// Runs `load`, and tells which files it alone asked for.
    pub fn noting<T>(&self, load: impl FnOnce(&Files) -> T) -> (T, Asked) {
        let apart = Files::default();
        apart.memory().unsaved = self.memory().unsaved.clone();
        let loaded = load(&apart);
        let asked = apart.asked();
        self.remember(&asked);
        (loaded, asked)
    }

    pub fn asked(&self) -> Asked {
        self.memory().asked.clone()
    }

    /// The texts that were read, in order.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        self.memory().sources.clone()
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let (version, content) = Version::read(path, limit);
        self.remember(&Asked::from([(path.to_owned(), version)]));
        content
    }

    /// The first version stays: if a file changes between two reads, the watcher must see a difference.
    fn remember(&self, asked: &Asked) {
        let mut memory = self.memory();
        for (path, version) in asked {
            memory.asked.entry(path.clone()).or_insert(*version);
        }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Text from UTF-8, or from the encoding that a byte-order mark names. Lines that all end in CR alone end in LF.
pub fn decode(bytes: &[u8]) -> String {
    let text = UTF_8.decode(bytes).0;
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}

/// The reverse of [`decode`]: `text` with the byte-order mark, the encoding and the lone CRs of `model`.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let before = UTF_8.decode(model).0;
    let text = if before.contains('\r') && !before.contains('\n') { &text.replace('\n', "\r") } else { text };
    let (encoding, mark_length) = Encoding::for_bom(model).unwrap_or((UTF_8, 0));
    let mut bytes = model[..mark_length].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}

/// The folder that holds a path; `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that another file names. Either slash parts folders, so that a name means the same on every system.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}

/// Whether a name is a web address, or a path that Windows would read from another computer.
pub fn is_remote(name: &str) -> bool {
    let name = name.replace('\\', "/");
    name.contains("://") || name.starts_with("//") || name.starts_with("/??/")
}

/// The system's own words for an error, without its number.
pub fn reason(error: &io::Error) -> String {
    let words = error.to_string();
    words.split(" (os error").next().unwrap_or_default().to_lowercase()
}

fn cannot_read(path: &Path, limit: u64, error: io::Error) -> Diagnostic {
    let shown = path.display();
    match error.kind() {
        ErrorKind::NotFound => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let (error, others) = (Diagnostic::error(format!("there is no file `{shown}`")), neighbours(path));
            // Notepad adds `.txt`, and Windows hides it.
            match others.iter().find(|other| **other == format!("{name}.txt")) {
                Some(other) => error.hint(format!("it was saved as `{other}`; rename it")),
                None => error
                    .hint("check the name; a path in a script starts from that script's folder")
                    .suggest(&name, others.iter().map(String::as_str)),
            }
        }
        ErrorKind::FileTooLarge => {
            Diagnostic::error(format!("`{shown}` is larger than the limit of {} MiB", limit >> 20))
        }
        _ => Diagnostic::error(format!("cannot read `{shown}`: {}", reason(&error))),
    }
}

/// The names of the other files in a path's folder, up to a number that keeps a huge folder quick.
fn neighbours(path: &Path) -> Vec<String> {
    let entries = folder_of(path).read_dir().into_iter().flatten().flatten().take(2_000);
    let names = entries.map(|entry| entry.file_name()).filter(|name| Some(&**name) != path.file_name());
    names.filter_map(|name| name.into_string().ok()).collect()
}

/// A path's extension in lower case, or nothing.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
