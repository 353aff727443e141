//! Background work that is done in turns, so that a host without threads can do it between its frames.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Wake, Waker};
use std::time::Duration;

/// Does one turn of some work. It is given the waker that asks for another.
pub type Task = Box<dyn FnMut(&Waker) -> Next + Send>;

/// When a task wants its next turn. Waking it always gives it one at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Only when it is woken.
    Idle,
    /// After this time at the latest.
    After(Duration),
    /// Never: it is dropped.
    Done,
}

/// A waker that a thread can wait for.
#[derive(Default)]
pub struct Signal {
    is_set: Mutex<bool>,
    was_set: Condvar,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        *self.is_set.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.was_set.notify_all();
    }
}

impl Signal {
    /// Returns once it has been woken since the last wait, or after some time.
    pub fn wait(&self, most: Duration) {
        let is_set = self.is_set.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.was_set.wait_timeout_while(is_set, most, |is_set| !*is_set);
        *waited.unwrap_or_else(PoisonError::into_inner).0 = false;
    }

    /// Gives a task its turns on this thread, until it is done.
    pub fn serve(self: Arc<Self>, mut task: Task) {
        let waker = Waker::from(self.clone());
        loop {
            match task(&waker) {
                Next::Idle => self.wait(Duration::MAX),
                Next::After(time) => self.wait(time),
                Next::Done => return,
            }
        }
    }
}
