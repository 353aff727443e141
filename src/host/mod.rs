//! What Sparkloom asks of the place where it runs: files, a clock, background work and storage.
//!
//! The core reaches these only through a [`Host`]. The default one is the desktop's; a program that embeds Sparkloom
//! may replace any part.
//!
//! ```
//! use std::sync::Arc;
//! use sparkloom::host::{Host, MemoryFiles};
//! use sparkloom::{compile::Compiler, files::Files};
//!
//! let pack = Arc::new(MemoryFiles::default());
//! pack.insert("fire.rhai", r#"emitter("fire").spawn_rate(100);"#);
//! let files = Files::new(Host { files: pack, ..Host::default() });
//! let compiled = Compiler::default().compile(&files, "fire.rhai".as_ref(), &Default::default());
//! assert!(compiled.program.is_some());
//! ```

pub mod desktop;
mod file_system;
mod memory;

use std::io;
use std::sync::Arc;
use std::time::Duration;

#[doc(hidden)]
pub use file_system::folder_of;
pub use file_system::{FileEvent, FileSystem, FileWatch, Replace, Stamp, changed_meanwhile};
pub use memory::{MemoryFiles, MemoryStorage};

/// The services of the place where Sparkloom runs. Clones share them.
#[derive(Clone)]
pub struct Host {
    /// Scripts and assets.
    pub files: Arc<dyn FileSystem>,
    /// Real time, for deadlines.
    pub clock: Arc<dyn Clock>,
    /// Work that runs beside the caller.
    pub workers: Arc<dyn Workers>,
    /// What is kept from one start to the next.
    pub storage: Arc<dyn Storage>,
}

impl Default for Host {
    /// The desktop's. Making it touches nothing.
    fn default() -> Self {
        Self {
            files: Arc::new(desktop::Disk),
            clock: Arc::new(desktop::SystemClock),
            workers: Arc::new(desktop::Threads),
            storage: Arc::new(desktop::DataFolder::of_user()),
        }
    }
}

/// A monotonic clock.
pub trait Clock: Send + Sync {
    /// The time since some fixed moment. It never goes back.
    fn now(&self) -> Duration;
}

/// Runs background work.
pub trait Workers: Send + Sync {
    /// Starts `job` and returns at once. The job may block, and may last as long as the program.
    fn spawn(&self, name: &str, job: Box<dyn FnOnce() + Send>);

    /// Calls `job` once, on a stack with room for any script, and waits for it. A panic passes to the caller.
    ///
    /// The default keeps a thread with a large stack for each thread that calls. A host without threads calls `job`
    /// in place.
    fn run_on_large_stack(&self, job: &mut (dyn FnMut() + Send)) {
        desktop::run_on_large_stack(job);
    }
}

/// A small store of bytes that outlives the program. A key has ASCII letters, digits, `-` and `_`.
pub trait Storage: Send + Sync {
    /// The value of a key, if it has one.
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>>;

    /// Sets a key's value, wholly or not at all.
    fn set(&self, key: &str, value: &[u8]) -> io::Result<()>;

    /// Removes a key. One that is not there is no error.
    fn remove(&self, key: &str) -> io::Result<()>;

    /// Every key that has a value, in order.
    fn keys(&self) -> io::Result<Vec<String>>;
}
