//! Writes a file beside its place and then moves it in, so that a failure leaves what was there.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

use crate::host::folder_of;

/// Windows cannot replace a file that another program has open. A virus scanner or a preview soon lets go.
const RENAME_TRIES: u32 = 10;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

/// The next content of a file. Dropping it uncommitted removes it.
pub struct StagedFile {
    temporary: TempPath,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
}

impl StagedFile {
    /// Starts one, and gives the open file to write it through.
    pub fn create(path: &Path) -> io::Result<(Self, File)> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = Self::replaceable(&target)?;
        // Made like any other file, since tempfile's own are private to their owner.
        let made: NamedTempFile =
            tempfile::Builder::new().prefix(".sparkloom-").make_in(folder_of(&target), |at| File::create_new(at))?;
        let (file, temporary) = made.into_parts();
        if let Some(old) = existing {
            #[cfg(unix)]
            copy_owner_and_attributes(&target, &old, &file);
            file.set_permissions(old.permissions())?;
        }
        Ok((Self { temporary, target }, file))
    }

    /// Fails if something lies at `path` that must not be replaced; otherwise describes what is there.
    pub fn replaceable(path: &Path) -> io::Result<Option<Metadata>> {
        match fs::metadata(path) {
            Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            old => Ok(old.ok()),
        }
    }

    /// One that holds `bytes`, safely on the disk.
    pub fn of(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let (staged, mut file) = Self::create(path)?;
        file.write_all(bytes)?;
        file.sync_data()?;
        Ok(staged)
    }

    /// Where it lies, for another program to write.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    /// Moves it in.
    pub fn commit(mut self) -> io::Result<()> {
        retry_while_in_use(|| fs::rename(&self.temporary, &self.target))?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }

    /// Like `commit`, but fails if the file exists.
    pub fn commit_new(self) -> io::Result<()> {
        Ok(self.temporary.persist_noclobber(self.target)?)
    }

    /// Like `commit`, for a finished export: see [`deliver`].
    pub fn commit_or_keep(mut self) -> io::Result<()> {
        self.temporary.disable_cleanup(true);
        deliver(&self.temporary, &self.target)
    }

    /// Like `commit`, but a file with several names is written in place, since a rename would part them.
    pub fn commit_keeping_links(mut self) -> io::Result<()> {
        if !has_hard_links(&self.target) {
            return self.commit();
        }
        // Not truncated first: the old blocks are used again, and the file is never empty.
        let mut target = File::options().write(true).open(&self.target)?;
        let mut copy = || {
            let length = io::copy(&mut File::open(&self.temporary)?, &mut target)?;
            target.set_len(length)?;
            target.sync_data()
        };
        copy().map_err(|error| {
            self.temporary.disable_cleanup(true);
            kept_as(&error, &keep_beside(&self.temporary, &self.target))
        })
    }
}

/// Moves a finished export in. If that fails it is kept under a free name, which the error gives.
pub fn deliver(finished: &Path, target: &Path) -> io::Result<()> {
    match retry_while_in_use(|| fs::rename(finished, target)) {
        Err(error) if finished.exists() => Err(kept_as(&error, &keep_beside(finished, target))),
        result => result,
    }
}

/// Renames a file to `NAME-kept-1.ENDING` or the next free name beside `target`, and gives where it then lies.
fn keep_beside(file: &Path, target: &Path) -> PathBuf {
    for number in 1.. {
        let mut name = target.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-kept-{number}"));
        if let Some(ending) = target.extension() {
            name.push(".");
            name.push(ending);
        }
        let kept = target.with_file_name(name);
        // An empty file holds the name, so that the rename replaces nothing of the user's.
        match File::create_new(&kept).map(drop) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            Err(_) => break,
            Ok(()) if fs::rename(file, &kept).is_ok() => return kept,
            Ok(()) => {
                let _ = fs::remove_file(&kept);
                break;
            }
        }
    }
    file.to_owned()
}

fn kept_as(error: &io::Error, kept: &Path) -> io::Error {
    let why =
        if is_in_use(error) { "it is protected, or open in another program".into() } else { error.kind().to_string() };
    io::Error::other(format!("{why}; the new file is kept as `{}`", kept.display()))
}

fn retry_while_in_use(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for _ in 1..RENAME_TRIES {
        match attempt() {
            Err(error) if is_in_use(&error) => thread::sleep(RENAME_PAUSE),
            result => return result,
        }
    }
    attempt()
}

fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || (cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION))
}

/// As far as the system allows: only root may give a file away, or set some attributes.
#[cfg(unix)]
fn copy_owner_and_attributes(from: &Path, metadata: &Metadata, to: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    use xattr::FileExt;
    let _ = fchown(to, Some(metadata.uid()), Some(metadata.gid()));
    for name in xattr::list(from).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(from, &name) {
            let _ = to.set_xattr(&name, &value);
        }
    }
}

#[cfg(unix)]
fn has_hard_links(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).is_ok_and(|file| file.nlink() > 1)
}

/// The standard library does not count a file's names on other systems.
#[cfg(not(unix))]
fn has_hard_links(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_in_use_is_tried_again_and_not_for_ever() {
        let tries = |kind: ErrorKind, failures: u32| {
            let mut count = 0;
            let result = retry_while_in_use(|| {
                count += 1;
                if count <= failures { Err(kind.into()) } else { Ok(()) }
            });
            (result.is_ok(), count)
        };
        assert_eq!(tries(ErrorKind::PermissionDenied, 2), (true, 3));
        assert_eq!(tries(ErrorKind::PermissionDenied, u32::MAX), (false, RENAME_TRIES));
        assert_eq!(tries(ErrorKind::NotFound, 2), (false, 1));
    }
}
