//! Reads a file, and tells cheaply whether it has changed since.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::embedded;

/// FAT and some network shares round times this coarsely, so two saves that close may leave one stamp.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);
/// Shared folders cache stamps, so a file that costs nothing to read is always read.
const ALWAYS_READ_BYTES: u64 = 64 << 10;

/// A file as it was found at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Version {
    content: Content,
    /// Present if an equal stamp proves equal content.
    stamp: Option<Stamp>,
    limit: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Content {
    Empty,
    Hash(u64),
    Unreadable(ErrorKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stamp {
    Embedded,
    Disk { bytes: u64, modified: SystemTime, identity: [i64; 3] },
}

impl Version {
    pub(super) fn read(path: &Path, limit: u64) -> (Self, io::Result<Vec<u8>>) {
        // Taken first, so that a write during the read leaves a stamp that no longer matches.
        let stamp = Stamp::trusted(path);
        let bytes = match embedded::contains(path) {
            true => embedded::read(path).map(<[u8]>::to_vec).ok_or(ErrorKind::NotFound.into()),
            false => read_regular(path, limit),
        };
        let content = match &bytes {
            Ok(bytes) if bytes.is_empty() => Content::Empty,
            Ok(bytes) => {
                let mut hasher = DefaultHasher::new();
                hasher.write(bytes);
                Content::Hash(hasher.finish())
            }
            Err(error) => Content::Unreadable(error.kind()),
        };
        (Self { content, stamp: stamp.filter(|_| bytes.is_ok()), limit }, bytes)
    }

    /// The same file as it is now. A large one is read only if it may have changed.
    pub fn refreshed(&self, path: &Path) -> Self {
        match self.stamp {
            Some(stamp) if Stamp::trusted(path) == Some(stamp) => *self,
            _ => Self::read(path, self.limit).0,
        }
    }

    pub fn same_content(&self, other: &Self) -> bool {
        self.content == other.content
    }

    /// Empty, gone or locked, as a file is in the middle of a save.
    pub fn is_blank(&self) -> bool {
        !matches!(self.content, Content::Hash(_) | Content::Unreadable(ErrorKind::FileTooLarge))
    }
}

impl Stamp {
    fn trusted(path: &Path) -> Option<Self> {
        if embedded::contains(path) {
            return Some(Self::Embedded);
        }
        let metadata = fs::metadata(path).ok()?;
        let modified = metadata.modified().ok()?;
        let distance = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
        (metadata.len() > ALWAYS_READ_BYTES && distance > COARSEST_CLOCK).then(|| Self::Disk {
            bytes: metadata.len(),
            modified,
            identity: identity(&metadata),
        })
    }
}

/// What changes even when a copy keeps the length and the time of the file that it replaces.
#[cfg(unix)]
fn identity(metadata: &Metadata) -> [i64; 3] {
    use std::os::unix::fs::MetadataExt;
    [metadata.ino() as i64, metadata.ctime(), metadata.ctime_nsec()]
}

#[cfg(not(unix))]
fn identity(_: &Metadata) -> [i64; 3] {
    [0; 3]
}

fn read_regular(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Asked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not a plain file" }));
    }
    if metadata.len() > limit {
        return Err(ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    // No further than its stated length: the files of /proc state none, and some of them never end.
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}
