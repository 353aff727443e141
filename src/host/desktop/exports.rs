//! Exports as the system's files.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Disk, StagedFile};
use crate::host::{Exports, NewFile, Reservation};

impl Exports for Disk {
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        let (staged, file) = StagedFile::create(path)?;
        Ok(Box::new(OpenFile { file, staged }))
    }

    fn reserve(&self, path: &Path) -> io::Result<Box<dyn Reservation>> {
        File::create_new(path)?;
        Ok(Box::new(EmptyFile(path.to_owned())))
    }
}

/// The file is closed first, since Windows neither moves nor removes an open one.
struct OpenFile {
    file: File,
    staged: StagedFile,
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl NewFile for OpenFile {
    fn commit(self: Box<Self>) -> io::Result<()> {
        // The file is closed before it is moved.
        let staged = { *self }.staged;
        staged.commit_or_keep()
    }
}

struct EmptyFile(PathBuf);

impl Reservation for EmptyFile {
    fn saved(&self) -> String {
        format!("saved `{}`", std::path::absolute(&self.0).as_ref().unwrap_or(&self.0).display())
    }
}

impl Drop for EmptyFile {
    fn drop(&mut self) {
        if self.0.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(&self.0);
        }
    }
}
