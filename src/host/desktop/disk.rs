//! The system's files.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::StagedFile;
use crate::host::archive::{self, Archive};
use crate::host::{FileSystem, Replace, Stamp, changed_meanwhile, normalized};

/// FAT and some network shares round times this coarsely, so two saves that close may leave one stamp.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);
/// Shared folders cache stamps, so a file that costs nothing to read is always read.
const ALWAYS_READ_BYTES: u64 = 64 << 10;

/// The system's files.
pub struct Disk;

/// The zip that a path goes into, and the rest of the path.
fn zip_around(path: &Path) -> io::Result<Option<(Archive<BufReader<File>>, PathBuf)>> {
    let Some(zip) = archive::around(path).filter(|zip| zip.is_file()) else { return Ok(None) };
    let inside = normalized(path.strip_prefix(zip).unwrap_or(path));
    Ok(Some((Archive::open(BufReader::new(File::open(zip)?))?, inside)))
}

impl FileSystem for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if let Some((mut zip, inside)) = zip_around(path)? {
            return zip.read(&inside, limit);
        }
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
        if let Ok(Some((zip, inside))) = zip_around(&folder.join("file")) {
            let paths =
                zip.paths.iter().map(|(path, _)| Path::new(path)).filter(|path| path.parent() == inside.parent());
            return paths.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).take(limit).collect();
        }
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
