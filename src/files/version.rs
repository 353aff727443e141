//! Reads a file, and tells cheaply whether it has changed since.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::embedded;
use crate::host::{FileSystem, Stamp};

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

impl Version {
    pub(super) fn read(system: &dyn FileSystem, path: &Path, limit: u64) -> (Self, io::Result<Vec<u8>>) {
        // Taken first, so that a write during the read leaves a stamp that no longer matches.
        let stamp = stamp(system, path);
        let bytes = match embedded::contains(path) {
            true => embedded::read(path).map(<[u8]>::to_vec).ok_or(ErrorKind::NotFound.into()),
            false => system.read(path, limit),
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
    pub fn refreshed(&self, system: &dyn FileSystem, path: &Path) -> Self {
        if self.stamp.is_some() && self.stamp == stamp(system, path) {
            return *self;
        }
        Self::read(system, path, self.limit).0
    }

    /// Whether the two held the same bytes, or failed in the same way.
    pub fn same_content(&self, other: &Self) -> bool {
        self.content == other.content
    }

    /// Empty, gone or locked, as a file is in the middle of a save.
    pub fn is_blank(&self) -> bool {
        !matches!(self.content, Content::Hash(_) | Content::Unreadable(ErrorKind::FileTooLarge))
    }
}

/// An embedded file never changes.
fn stamp(system: &dyn FileSystem, path: &Path) -> Option<Stamp> {
    if embedded::contains(path) { Some(Stamp(0)) } else { system.stamp(path) }
}
