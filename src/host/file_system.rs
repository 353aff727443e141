//! The files that a host offers.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

/// Reads and writes whole files. A missing file is [`io::ErrorKind::NotFound`].
pub trait FileSystem: Send + Sync {
    /// The content of a file. One of more than `limit` bytes is [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// Makes or replaces a file, wholly or not at all.
    fn write(&self, path: &Path, bytes: &[u8], replace: Replace) -> io::Result<()>;

    /// Whether anything has this name.
    fn exists(&self, path: &Path) -> bool;

    /// The names of at most `limit` things in a folder.
    fn list(&self, folder: &Path, limit: usize) -> Vec<String>;

    /// Makes a folder inside one that exists, unless it is there or the host has no need of folders.
    fn create_folder(&self, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    /// A value that stays equal only while the file's content does. Without one, the file is read to find out.
    fn stamp(&self, _path: &Path) -> Option<Stamp> {
        None
    }

    /// Starts to tell `listener` of changes, on any thread. Files are also polled, so a host need not.
    fn watch(&self, _listener: Box<dyn Fn(FileEvent) + Send + Sync>) -> Option<Box<dyn FileWatch>> {
        None
    }
}

/// What a write may replace.
#[derive(Clone, Copy, Debug)]
pub enum Replace<'a> {
    /// Any file of that name.
    Anything,
    /// If the name is taken, the write fails with [`io::ErrorKind::AlreadyExists`].
    Nothing,
    /// If the file holds anything else, the write fails with [`changed_meanwhile`].
    Content(&'a [u8]),
}

/// The error of a write whose [`Replace::Content`] is not what the file holds.
pub fn changed_meanwhile() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it has changed meanwhile")
}

/// Stands for a file's content, such as a hash of its length and times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(pub u64);

/// A subscription to [`FileEvent`]s. It ends when this is dropped.
pub trait FileWatch: Send {
    /// Asks for events about these files, missing ones too, in place of the earlier ones.
    fn follow(&mut self, paths: &[PathBuf]);

    /// Whether every change gives an event, so that files need no polling.
    fn misses_nothing(&self) -> bool {
        false
    }
}

/// A hint that it is time to look at the files.
#[derive(Clone, Debug)]
pub enum FileEvent {
    /// A write has begun, or goes on.
    Writing {
        /// The file.
        path: PathBuf,
        /// The silence after which the write counts as complete.
        pause: Duration,
    },
    /// A file was closed after a write, moved or removed.
    Written(PathBuf),
    /// Something else may have changed.
    Other,
}

/// The folder that holds a path; `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path without its `.` and `..`. On a disk, a link may make `..` lead elsewhere.
pub fn normalized(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => _ = normalized.pop(),
            part => normalized.push(part),
        }
    }
    normalized
}
