//! Writes a whole file, and words a write that failed.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::{embedded, reason};
use crate::diagnostic::Diagnostic;
use crate::host::{Host, Replace};

/// Replaces or makes a file on the desktop, wholly or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write_on(&Host::default(), path, bytes, Replace::Anything)
}

/// Writes one of a host's files, wholly or not at all.
pub fn write_on(host: &Host, path: &Path, bytes: &[u8], replace: Replace) -> Result<(), Diagnostic> {
    if embedded::contains(path) {
        return Err(cannot_write(path, &ErrorKind::ReadOnlyFilesystem.into()));
    }
    host.files.write(path, bytes, replace).map_err(|error| match replace {
        Replace::Content(_) if error.kind() == ErrorKind::InvalidData => changed_on_disk(path),
        _ => cannot_write(path, &error),
    })
}

/// The error of a save that would replace someone else's.
pub fn changed_on_disk(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("`{}` has changed on disk, so it was not saved", path.display()))
        .hint("load the file again, or save a copy under another name")
}

/// Words a failed write.
pub fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let because = |why: &str| Diagnostic::error(format!("cannot write `{}`: {why}", path.display()));
    match error.kind() {
        _ if embedded::contains(path) => because("it is built into Sparkloom"),
        ErrorKind::NotFound => because("there is no such folder").hint("make the folder first"),
        ErrorKind::AlreadyExists => because("it exists already").hint("choose another name"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => because("the disk is full"),
        _ => because(&reason(error)),
    }
}
