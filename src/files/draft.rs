//! Writes a file beside its place and then moves it in, so that a failure leaves what was there.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{embedded, folder_of, reason};
use crate::diagnostic::Diagnostic;

/// The next content of a file. Dropping it without [`Draft::commit`] removes it.
pub struct Draft {
    temporary: TempPath,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
}

impl Draft {
    /// Starts a draft, and gives the open file to write it through.
    pub fn create(path: &Path) -> io::Result<(Self, File)> {
        if embedded::contains(path) {
            return Err(io::Error::other("it is built into Sparkloom"));
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = Self::replaceable(&target)?;
        // Made like any other file, since tempfile's own are private to their owner.
        let made: NamedTempFile =
            tempfile::Builder::new().prefix(".sparkloom-").make_in(folder_of(&target), |at| File::create_new(at))?;
        let (file, temporary) = made.into_parts();
        if let Some(old) = existing {
            // Only root may give a file away, and only root is likely to be writing another's.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok((Self { temporary, target }, file))
    }

    /// Fails if something lies at `path` that must not be replaced; otherwise describes what is there.
    pub fn replaceable(path: &Path) -> io::Result<Option<fs::Metadata>> {
        match fs::metadata(path) {
            Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            old => Ok(old.ok()),
        }
    }

    /// A draft that holds `bytes`, safely on the disk.
    pub fn of(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let (draft, mut file) = Self::create(path)?;
        file.write_all(bytes)?;
        file.sync_data()?;
        Ok(draft)
    }

    /// Where the draft lies, for another program to write.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    pub fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.target)?)
    }

    /// Like `commit`, but fails if the file exists.
    pub fn commit_new(self) -> io::Result<()> {
        Ok(self.temporary.persist_noclobber(self.target)?)
    }
}

/// Replaces or makes a file, wholly or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    Draft::of(path, bytes).and_then(Draft::commit).map_err(|error| cannot_write(path, &error))
}

/// Words a failed write.
pub fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let refusal = |why: &str| Diagnostic::error(format!("cannot write `{}`: {why}", path.display()));
    match error.kind() {
        ErrorKind::NotFound => refusal("there is no such folder").hint("make the folder first"),
        ErrorKind::AlreadyExists => refusal("it exists already").hint("choose another name"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => refusal("the disk is full"),
        _ => refusal(&reason(error)),
    }
}
