//! Background work on the system's threads.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::host::Workers;

/// Rhai copies, prints and drops nested data by recursion, and only its budget bounds how deep a script can nest it.
/// This is address space; only the pages that are reached take memory.
const LARGE_STACK_BYTES: usize = 512 << 20;
/// What is tried if the system does not grant that much address space.
const SMALLER_STACK_BYTES: usize = 64 << 20;
/// A job that takes longer may have touched much of the stack. Ending its thread gives that memory back.
const LONG_JOB: Duration = Duration::from_millis(100);

/// A thread for each job.
pub struct Threads;

impl Workers for Threads {
    fn spawn(&self, name: &str, job: Box<dyn FnOnce() + Send>) {
        thread::Builder::new().name(name.to_owned()).spawn(job).expect("the system gives no more threads");
    }
}

thread_local! {
    /// Each caller has its own, so that a slow compile never holds up a frame.
    static LARGE_THREAD: Cell<Option<ThreadPool>> = const { Cell::new(None) };
}

pub fn run_on_large_stack(job: &mut (dyn FnMut() + Send)) {
    let kept = LARGE_THREAD.try_with(Cell::take).ok().flatten();
    let Some(thread) = kept.or_else(|| start(LARGE_STACK_BYTES)).or_else(|| start(SMALLER_STACK_BYTES)) else {
        return job();
    };
    let started = Instant::now();
    thread.install(job);
    if started.elapsed() < LONG_JOB {
        // This fails while the calling thread is ending, and the large one then ends too.
        let _ = LARGE_THREAD.try_with(|slot| slot.set(Some(thread)));
    }
}

fn start(stack_bytes: usize) -> Option<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(1).stack_size(stack_bytes).thread_name(|_| "script".into()).build().ok()
}
