//! The system's files.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

use super::StagedFile;
use crate::host::{FileSystem, Replace, Stamp, changed_meanwhile};

/// FAT and some network shares round times this coarsely, so two saves that close may leave one stamp.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);
/// Shared folders cache stamps, so a file that costs nothing to read is always read.
const ALWAYS_READ_BYTES: u64 = 64 << 10;

/// The system's files.
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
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

    fn write(&self, path: &Path, bytes: &[u8], replace: Replace) -> io::Result<()> {
        let staged = StagedFile::of(path, bytes)?;
        match replace {
            Replace::Anything => staged.commit(),
            Replace::Nothing => staged.commit_new(),
            // Compared last, since staging waits for the disk, which is time enough for an editor to save.
            Replace::Content(expected) => match self.read(path, expected.len() as u64) {
                Ok(found) if found == expected => staged.commit_keeping_links(),
                Err(error) if error.kind() != ErrorKind::FileTooLarge => Err(error),
                _ => Err(changed_meanwhile()),
            },
        }
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn list(&self, folder: &Path, limit: usize) -> Vec<String> {
        let entries = folder.read_dir().into_iter().flatten().flatten().take(limit);
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        if folder.is_dir() { Ok(()) } else { fs::create_dir(folder) }
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let metadata = fs::metadata(path).ok()?;
        let modified = metadata.modified().ok()?;
        let distance = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
        if metadata.len() <= ALWAYS_READ_BYTES || distance <= COARSEST_CLOCK {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        (metadata.len(), modified, identity(&metadata)).hash(&mut hasher);
        Some(Stamp(hasher.finish()))
    }

    #[cfg(feature = "file-events")]
    fn watch(
        &self,
        listener: Box<dyn Fn(crate::host::FileEvent) + Send + Sync>,
    ) -> Option<Box<dyn crate::host::FileWatch>> {
        Some(Box::new(super::events::FolderWatch::start(listener)?))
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
