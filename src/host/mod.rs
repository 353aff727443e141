//! What Sparkloom asks of the place where it runs: files, a clock, background work, storage and exports.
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

#[doc(hidden)]
pub mod archive;
pub mod desktop;
mod exports;
mod file_system;
mod memory;
mod tasks;

use std::io;
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

pub use exports::{Exports, NewFile, Reservation};
pub use file_system::{FileEvent, FileSystem, FileWatch, Replace, Stamp, changed_meanwhile};
#[doc(hidden)]
pub use file_system::{folder_of, normalized};
#[cfg(target_arch = "wasm32")]
pub(crate) use memory::Subscription;
pub use memory::{MemoryFiles, MemoryStorage};
pub(crate) use tasks::Signal;
pub use tasks::{Next, Task};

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
    /// Where pictures, films and meshes go.
    pub exports: Arc<dyn Exports>,
}

impl Default for Host {
    /// The desktop's. Making it touches nothing.
    fn default() -> Self {
        Self {
            files: Arc::new(desktop::Disk),
            clock: Arc::new(desktop::SystemClock),
            workers: Arc::new(desktop::Threads),
            storage: Arc::new(desktop::DataFolder::of_user()),
            exports: Arc::new(desktop::Disk),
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

    /// Starts to give a task its turns, and returns before the first. The default gives it a job of its own.
    fn start(&self, name: &str, task: Task) -> Waker {
        let signal = Arc::new(Signal::default());
        let waker = Waker::from(signal.clone());
        self.spawn(name, Box::new(move || signal.serve(task)));
        waker
    }

    /// How many jobs can run at once. With none, only [`Self::start`] is used, and nothing waits for a task.
    fn threads(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    /// What is left of the stack that [`Self::run_on_large_stack`] gave the caller.
    fn stack(&self) -> Stack {
        Stack::Large
    }

    /// Calls `job` once, on a stack with room for any script, and waits for it. A panic passes to the caller.
    ///
    /// The default keeps a thread with a large stack for each thread that calls. A host without threads calls `job`
    /// in place.
    fn run_on_large_stack(&self, job: &mut (dyn FnMut() + Send)) {
        desktop::run_on_large_stack(job);
    }
}

/// The room that a script has to recurse in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stack {
    /// Enough for all that the limits allow.
    Large,
    /// Enough to go a little deeper, as in a browser.
    Small,
    /// The script must stop.
    Spent,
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
