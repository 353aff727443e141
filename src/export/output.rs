//! A new file that an encoder and its owner both hold.

use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::Diagnostic;
use crate::files::cannot_write;
use crate::host::{Host, NewFile};

#[derive(Clone)]
pub struct Output(Arc<Mutex<Option<Box<dyn NewFile>>>>);

fn closed() -> io::Error {
    io::Error::other("it has been closed")
}

impl Output {
    pub fn create(host: &Host, path: &Path) -> io::Result<Self> {
        Ok(Self(Arc::new(Mutex::new(Some(host.exports.create(path)?)))))
    }

    fn with<T>(&self, job: impl FnOnce(&mut dyn NewFile) -> io::Result<T>) -> io::Result<T> {
        job(self.0.lock().unwrap_or_else(PoisonError::into_inner).as_deref_mut().ok_or_else(closed)?)
    }

    pub fn commit(self) -> io::Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().ok_or_else(closed)?.commit()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(|file| file.flush())
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with(|file| file.seek(to))
    }
}

/// Makes a file of what `write` gives, wholly or not at all.
pub fn save_with(
    host: &Host,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let save = || {
        let mut file = io::BufWriter::new(host.exports.create(path)?);
        write(&mut file)?;
        file.into_inner()?.commit()
    };
    save().map_err(|error| cannot_write(path, &error))
}
