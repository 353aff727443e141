//! The host that Linux, macOS and Windows give.

mod data_folder;
mod disk;
#[cfg(feature = "file-events")]
mod events;
mod exports;
mod staged;
mod threads;

use std::sync::LazyLock;
use std::time::Duration;

use web_time::Instant;

pub use data_folder::DataFolder;
pub use disk::Disk;
pub(crate) use staged::{StagedFile, deliver};
pub use threads::Threads;
pub(super) use threads::run_on_large_stack;

/// The system's monotonic clock. All values of this type tell the same time.
pub struct SystemClock;

impl super::Clock for SystemClock {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }
}
