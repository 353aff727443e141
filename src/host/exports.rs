//! Where the pictures, films and meshes that a user asks for go.

use std::io::{self, Seek, Write};
use std::path::Path;

/// Takes finished files: a disk does, and so do a browser's downloads.
pub trait Exports: Send + Sync {
    /// Starts a file. Any that has the name stays as it is until the new one is committed.
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>>;

    /// Holds a name for a file to come. One that is taken is [`io::ErrorKind::AlreadyExists`].
    fn reserve(&self, path: &Path) -> io::Result<Box<dyn Reservation>>;
}

/// A file being written. Dropping it uncommitted leaves nothing behind.
pub trait NewFile: Write + Seek + Send {
    /// Hands the whole file over.
    fn commit(self: Box<Self>) -> io::Result<()>;
}

/// A name that nothing else can take. Dropping it frees the name, unless a file has been committed there.
pub trait Reservation: Send {
    /// Tells the user where the file has gone.
    fn saved(&self) -> String;
}
