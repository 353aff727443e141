//! What keeps a script from freezing or crashing its caller: a budget, and a stack of its own.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use corosensei::stack::DefaultStack;

use crate::diagnostic::Diagnostic;

/// Rhai copies, prints and drops nested data by recursion, and only the budget bounds how deep a script can nest it.
/// This is address space; only the pages that are reached take memory.
const STACK_BYTES: usize = 512 << 20;
const OPERATIONS_PER_LOOK: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Operations,
    Deadline,
    Cancelled,
}

thread_local! {
    static STACK: RefCell<Option<DefaultStack>> = RefCell::new(DefaultStack::new(STACK_BYTES).ok());
    static OPERATIONS: Cell<(u64, u32)> = const { Cell::new((0, 0)) };
    static STOP: Cell<Stop> = const { Cell::new(Stop::Operations) };
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    static CANCEL: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Runs `job` on this thread's large stack. Switching to it takes nanoseconds, so every use of Rhai does.
pub fn on_large_stack<T>(job: impl FnOnce() -> T) -> T {
    let stack = STACK.try_with(RefCell::take).ok().flatten();
    // With none, this call is within another, and so is on it already.
    let Some(mut stack) = stack else { return job() };
    let result = catch_unwind(AssertUnwindSafe(|| corosensei::on_stack(&mut stack, job)));
    // A runaway may have touched much of it, and a new one gives that memory back.
    STACK.set(if OPERATIONS.get().0 == 0 { DefaultStack::new(STACK_BYTES).ok().or(Some(stack)) } else { Some(stack) });
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Sets when the code that runs next on this thread must stop.
pub fn set_deadline(seconds: f64, cancel: Option<Arc<AtomicBool>>) {
    DEADLINE.set(Some(Instant::now() + Duration::from_secs_f64(seconds)));
    CANCEL.set(cancel);
}

pub fn allow(operations: u64) {
    OPERATIONS.set((operations, OPERATIONS.get().1));
    STOP.set(Stop::Operations);
}

/// Counts one operation. Once it has said to stop, it goes on saying so.
pub fn spend() -> Option<Stop> {
    let (left, count) = OPERATIONS.get();
    if left == 0 {
        return Some(STOP.get());
    }
    OPERATIONS.set((left - 1, count.wrapping_add(1)));
    if !count.is_multiple_of(OPERATIONS_PER_LOOK) {
        return None;
    }
    let stop = interruption()?;
    STOP.set(stop);
    OPERATIONS.set((0, count));
    Some(stop)
}

pub fn interruption() -> Option<Stop> {
    if CANCEL.with_borrow(|cancel| cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed))) {
        return Some(Stop::Cancelled);
    }
    DEADLINE.get().is_some_and(|deadline| Instant::now() > deadline).then_some(Stop::Deadline)
}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Operations => Self::error("this runs for too long")
                .hint("look for a loop that never ends; to change something over time, use a track: `|t| …`"),
            Stop::Deadline => Self::error("this takes too long")
                .hint("look for a loop that never ends, or use fewer variables and smaller lists and strings"),
            Stop::Cancelled => Self::error("the run was cancelled by a newer save"),
        }
    }
}
