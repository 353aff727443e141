//! Every read of a user's or an embedded file, remembering what was asked for; and one atomic write.

mod copy;
#[doc(hidden)]
pub mod embedded;
mod version;
mod writing;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

#[doc(hidden)]
pub use version::Version;
#[doc(hidden)]
pub use writing::{cannot_write, changed_on_disk, write, write_on};

use crate::diagnostic::{Diagnostic, Source};
use crate::host::Host;
use crate::host::archive;
#[doc(hidden)]
pub use crate::host::folder_of;
use crate::limits;

/// How many names in a folder are compared with a missing one. More would make a huge folder slow.
const NEIGHBOURS: usize = 2_000;

/// The files that were asked for, missing ones too, each as it was found.
#[doc(hidden)]
pub type Asked = BTreeMap<PathBuf, Version>;

/// The files of one compile. Clones share what they remember. The default is the desktop's.
#[derive(Clone, Default)]
pub struct Files {
    host: Host,
    memory: Arc<Mutex<Memory>>,
}

#[derive(Default)]
struct Memory {
    unsaved: BTreeMap<PathBuf, String>,
    sources: Vec<Arc<Source>>,
    asked: Asked,
}

impl Files {
    /// The files of a host. A script that is run from them also uses that host's clock and workers.
    pub fn new(host: Host) -> Self {
        Self { host, memory: Arc::default() }
    }

    /// The host that the files come from.
    pub fn host(&self) -> &Host {
        &self.host
    }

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
        content.map_err(|error| cannot_read(&self.host, &path, limit, error))
    }

    /// Whether files that an earlier compile asked for still have the same content. If so they count as asked for.
    #[doc(hidden)]
    pub fn unchanged(&self, earlier: &mut Asked) -> bool {
        for (path, version) in &mut *earlier {
            let known = self.memory().asked.get(path).copied();
            let now = known.unwrap_or_else(|| version.refreshed(&*self.host.files, path));
            if !now.same_content(version) || self.memory().unsaved.contains_key(path) {
                return false;
            }
            *version = now;
        }
        self.remember(earlier);
        true
    }

    /// Runs `load`, and tells which files it alone asked for.
    #[doc(hidden)]
    pub fn noting<T>(&self, load: impl FnOnce(&Files) -> T) -> (T, Asked) {
        let apart = Files::new(self.host.clone());
        apart.memory().unsaved = self.memory().unsaved.clone();
        let loaded = load(&apart);
        let asked = apart.asked();
        self.remember(&asked);
        (loaded, asked)
    }

    /// The files that were asked for so far.
    #[doc(hidden)]
    pub fn asked(&self) -> Asked {
        self.memory().asked.clone()
    }

    /// The texts that were read, in order.
    #[doc(hidden)]
    pub fn sources(&self) -> Vec<Arc<Source>> {
        self.memory().sources.clone()
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let (version, content) = Version::read(&*self.host.files, path, limit);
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
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Text from UTF-8, or from the encoding that a byte-order mark names. Lines that all end in CR alone end in LF.
#[doc(hidden)]
pub fn decode(bytes: &[u8]) -> String {
    let text = UTF_8.decode(bytes).0;
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}

/// The reverse of [`decode`]: `text` with the byte-order mark, the encoding and the lone CRs of `model`.
#[doc(hidden)]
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

/// The file that another file names. Either slash parts folders, so that a name means the same on every system.
#[doc(hidden)]
pub fn beside(file: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    let path = file.parent().unwrap_or(Path::new("")).join(&name);
    let Some(zip) = archive::around(file) else { return path };
    let inside = path.strip_prefix(zip).map(crate::host::normalized).ok().filter(|inside| !inside.starts_with(".."));
    zip.join(inside.unwrap_or_else(|| Path::new(archive::OUTSIDE).join(path.file_name().unwrap_or_default())))
}

/// Whether a file is built in or lies in a zip, and so is never written.
#[doc(hidden)]
pub fn is_packed(path: &Path) -> bool {
    embedded::contains(path) || archive::around(path).is_some()
}

/// The path itself, or for a zip that of its script. What is wrong with a zip is told when that is read.
#[doc(hidden)]
pub fn script_in(host: &Host, path: PathBuf) -> PathBuf {
    if !archive::is_zip(&path) {
        return path;
    }
    let bytes = host.files.read(&path, limits::BUNDLE_BYTES);
    let script = bytes.and_then(|bytes| Ok(archive::Archive::open(io::Cursor::new(bytes))?.script()));
    path.join(script.unwrap_or_else(|_| "main.rhai".into()))
}

/// Whether a name is a web address, or a path that Windows would read from another computer.
#[doc(hidden)]
pub fn is_remote(name: &str) -> bool {
    let name = name.replace('\\', "/");
    name.contains("://") || name.starts_with("//") || name.starts_with("/??/")
}

/// The system's own words for an error, without its number.
#[doc(hidden)]
pub fn reason(error: &io::Error) -> String {
    let words = error.to_string();
    match words.split_once(" (os error") {
        Some((words, _)) => words.to_lowercase(),
        // Our own words may hold a file's name.
        None => words,
    }
}

fn cannot_read(host: &Host, path: &Path, limit: u64, error: io::Error) -> Diagnostic {
    let shown = path.display();
    match error.kind() {
        ErrorKind::NotFound => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let error = Diagnostic::error(format!("there is no file `{shown}`"));
            let mut others = host.files.list(folder_of(path), NEIGHBOURS);
            others.retain(|other| *other != name);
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

/// A path's extension in lower case, or nothing.
#[doc(hidden)]
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
