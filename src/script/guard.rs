//! What keeps a script from freezing or crashing its caller: a budget, and enough stack.
//!
//! Rhai recurses over nested data, so a script runs on the host's large stack. Going there takes longer than most calls
//! of a closure do. So a closure first runs in place, for as long as it can have used little stack and nested no
//! data deeply. A call that outgrows that is made again on the large stack.
//!
//! A browser has no large stack to give. There the host is asked for room whenever the code has gone deeper, and the
//! script's variables are looked at from time to time.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rhai::{Dynamic, Scope};

use crate::diagnostic::Diagnostic;
use crate::host::{Clock, Host, Stack, Workers};

const OPERATIONS_PER_CHECK: u32 = 128;
/// An operation nests data at most one level deeper, and a level takes a few hundred bytes to copy, print or drop.
const IN_PLACE_OPERATIONS: u64 = 400;
const IN_PLACE_STACK_BYTES: usize = 64 << 10;
/// The host is asked for room each time that the stack has grown by this much.
const STACK_STEP_BYTES: usize = 8 << 10;
/// On a small stack, data may nest this deep. An operation adds a level at most, so it cannot get far past that unseen.
const SMALL_STACK_LEVELS: usize = 500;
const OPERATIONS_PER_LOOK: u32 = 1_024;

/// Why a script was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Operations,
    Deadline,
    Cancelled,
    /// The host's stack has no room for it.
    Nesting,
    /// The user never sees this: the call is made again.
    NeedsLargeStack,
}

#[derive(Clone, Copy)]
struct Budget {
    operations_left: u64,
    /// Runs on from call to call, so that many short calls are checked too.
    count: u32,
    /// The lowest address that the stack may reach. Stacks grow down on every target.
    stack_floor: usize,
}

struct Deadline {
    clock: Arc<dyn Clock>,
    at: Duration,
    cancel: Option<Arc<AtomicBool>>,
    workers: Arc<dyn Workers>,
}

thread_local! {
    static ON_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
    static BUDGET: Cell<Budget> = const { Cell::new(Budget { operations_left: 0, count: 0, stack_floor: 0 }) };
    /// The reason to give once no operations are left.
    static STOP: Cell<Stop> = const { Cell::new(Stop::Operations) };
    /// The address down to which the stack is known to have room; the highest there is once it has none.
    static ROOM_DOWN_TO: Cell<usize> = const { Cell::new(0) };
    /// The count of operations at the last look at the variables.
    static LOOKED_AT: Cell<u32> = const { Cell::new(0) };
    static DEADLINE: RefCell<Option<Deadline>> = const { RefCell::new(None) };
}

pub fn is_on_large_stack() -> bool {
    ON_LARGE_STACK.get()
}

/// Runs `job` on the host's large stack, which may be another thread's.
pub fn on_large_stack<T: Send>(host: &Host, job: impl FnOnce() -> T + Send) -> T {
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            ON_LARGE_STACK.set(false);
        }
    }
    if is_on_large_stack() {
        return job();
    }
    let mut job = Some(job);
    let mut result = None;
    host.workers.run_on_large_stack(&mut || {
        ON_LARGE_STACK.set(true);
        let _leave = Leave;
        result = job.take().map(|job| job());
    });
    result.expect("the host calls the job once")
}

/// Sets when the code that runs next on this thread must stop.
pub fn set_deadline(host: &Host, seconds: f64, cancel: Option<Arc<AtomicBool>>) {
    let at = host.clock.now() + Duration::from_secs_f64(seconds);
    DEADLINE.set(Some(Deadline { clock: host.clock.clone(), at, cancel, workers: host.workers.clone() }));
    ROOM_DOWN_TO.set(stack_position().saturating_sub(IN_PLACE_STACK_BYTES));
}

/// Starts the budget of a run or a call. Off the large stack it is a small one, unless the code cannot nest data.
pub fn allow(operations: u64, keeps_data_flat: bool) {
    let in_place = !is_on_large_stack();
    let is_short = in_place && !keeps_data_flat;
    STOP.set(if is_short { Stop::NeedsLargeStack } else { Stop::Operations });
    BUDGET.set(Budget {
        operations_left: if is_short { IN_PLACE_OPERATIONS } else { operations },
        count: BUDGET.get().count,
        stack_floor: if in_place { stack_position().saturating_sub(IN_PLACE_STACK_BYTES) } else { 0 },
    });
}

/// Counts one operation. Once it has said to stop, it goes on saying so.
pub fn spend() -> Option<Stop> {
    let Budget { operations_left, count, stack_floor } = BUDGET.get();
    if operations_left == 0 {
        return Some(STOP.get());
    }
    if stack_position() < stack_floor {
        return Some(halt(Stop::NeedsLargeStack));
    }
    BUDGET.set(Budget { operations_left: operations_left - 1, count: count.wrapping_add(1), stack_floor });
    let is_due = count.is_multiple_of(OPERATIONS_PER_CHECK) || stack_position() < ROOM_DOWN_TO.get();
    if is_due { interruption().map(halt) } else { None }
}

/// Ends the budget of the run or call in progress.
pub fn halt(stop: Stop) -> Stop {
    BUDGET.set(Budget { operations_left: 0, ..BUDGET.get() });
    STOP.set(stop);
    stop
}

/// Whether the last call was cut short for want of stack. Its result does not tell: Rhai's own functions hide errors.
pub fn needs_large_stack() -> bool {
    BUDGET.get().operations_left == 0 && STOP.get() == Stop::NeedsLargeStack
}

/// Whether the deadline has passed, the run was cancelled, or the stack is spent.
pub fn interruption() -> Option<Stop> {
    DEADLINE.with_borrow(|deadline| {
        let deadline = deadline.as_ref()?;
        if deadline.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            return Some(Stop::Cancelled);
        }
        if stack_position() < ROOM_DOWN_TO.get() {
            if ROOM_DOWN_TO.get() == usize::MAX || deadline.workers.stack() == Stack::Spent {
                ROOM_DOWN_TO.set(usize::MAX);
                return Some(Stop::Nesting);
            }
            ROOM_DOWN_TO.set(stack_position().saturating_sub(STACK_STEP_BYTES));
        }
        (deadline.clock.now() > deadline.at).then_some(Stop::Deadline)
    })
}

/// Stops a script whose variables have come to nest too deep for a small stack.
pub fn look_at(scope: &Scope) {
    let count = BUDGET.get().count;
    if count.wrapping_sub(LOOKED_AT.get()) < OPERATIONS_PER_LOOK {
        return;
    }
    LOOKED_AT.set(count);
    let stack = DEADLINE.with_borrow(|deadline| deadline.as_ref().map(|deadline| deadline.workers.stack()));
    if stack != Some(Stack::Large) && scope.iter_raw().any(|(.., value)| nests_past(value, SMALL_STACK_LEVELS)) {
        halt(Stop::Nesting);
    }
}

/// A shared value may be locked, or hold itself, so it is not looked into.
fn nests_past(value: &Dynamic, levels: usize) -> bool {
    let Some(levels) = levels.checked_sub(1) else { return true };
    let is_deep = |item: &Dynamic| nests_past(item, levels);
    !value.is_shared()
        && (value.as_array_ref().is_ok_and(|list| list.iter().any(is_deep))
            || value.as_map_ref().is_ok_and(|map| map.values().any(is_deep)))
}

fn stack_position() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Operations | Stop::NeedsLargeStack => Self::error("this runs for too long")
                .hint("look for a loop that never ends; to change something over time, use a track: `|t| …`"),
            Stop::Deadline => Self::timeout()
                .hint("look for a loop that never ends, or use fewer variables and smaller lists and strings"),
            Stop::Nesting => Self::error("this goes too deep for the browser")
                .hint("nest fewer brackets, calls or lists in one another, or use the desktop program"),
            Stop::Cancelled => Self::error("the run was cancelled by a newer save"),
        }
    }
}
