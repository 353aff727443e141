//! Says when the content of a program's files has changed.
//!
//! The host's events only say when to look; content decides. Files are polled too, so a host needs no events.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::files::{Asked, Version, embedded};
use crate::host::{FileEvent, FileWatch, Host};

/// Shared and WSL folders send no events.
const POLL: Duration = Duration::from_millis(500);
/// How long a file must stay empty or gone before that is taken for more than the middle of a save.
const BLANK_GRACE: Duration = Duration::from_millis(500);

/// Watches in the background until it is dropped.
pub struct Watcher {
    snapshot: Arc<Mutex<Snapshot>>,
    messages: Sender<Message>,
}

/// What the files held when they were last looked at.
#[derive(Default)]
struct Snapshot {
    files: Asked,
    blank_since: HashMap<PathBuf, Duration>,
    /// A compile was thrown away, so another is due even if the files come back unchanged.
    needs_compile: bool,
}

enum Message {
    Event(FileEvent),
    Stop,
}

impl Watcher {
    /// `changed` is called in the background after each change.
    pub fn start(host: &Host, changed: impl Fn() + Send + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let watcher = Self { snapshot: Arc::default(), messages: messages.clone() };
        let snapshot = watcher.snapshot.clone();
        let own_host = host.clone();
        let job = move || {
            let events = own_host.files.watch(Box::new(move |event| _ = messages.send(Message::Event(event))));
            watch(&own_host, events, &inbox, &snapshot, changed);
        };
        host.workers.spawn("watch", Box::new(job));
        watcher
    }

    /// Watches the files that a compile asked for, in place of the earlier ones.
    ///
    /// Gives false if the compile caught a file in the middle of a save. Its result is then not to be shown; a change
    /// is announced when the save ends.
    pub fn follow(&self, asked: Asked) -> bool {
        let mut snapshot = lock(&self.snapshot);
        let had_content = |path| snapshot.files.get(path).is_some_and(|before: &Version| !before.is_blank());
        let half_saved = asked.iter().any(|(path, version)| version.is_blank() && had_content(path));
        snapshot.needs_compile = half_saved;
        if !half_saved {
            snapshot.files = asked;
        }
        let _ = self.messages.send(Message::Event(FileEvent::Other));
        !half_saved
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
    }
}

fn watch(
    host: &Host,
    mut events: Option<Box<dyn FileWatch>>,
    inbox: &Receiver<Message>,
    snapshot: &Mutex<Snapshot>,
    changed: impl Fn(),
) {
    let mut being_written = HashSet::new();
    let mut due = host.clock.now() + POLL;
    loop {
        match inbox.recv_timeout(due.saturating_sub(host.clock.now())) {
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => being_written.clear(),
            Ok(Message::Event(FileEvent::Writing { path, pause })) => {
                being_written.insert(path);
                due = host.clock.now() + pause;
            }
            Ok(Message::Event(FileEvent::Written(path))) => _ = being_written.remove(&path),
            Ok(Message::Event(FileEvent::Other)) => {}
        }
        if !being_written.is_empty() {
            continue;
        }
        if let Some(events) = &mut events {
            let paths = lock(snapshot).host_paths();
            events.follow(&paths);
        }
        if lock(snapshot).update(host) {
            changed();
        }
        let poll = host.clock.now() + POLL;
        due = lock(snapshot).grace_ends().map_or(poll, |end| end.min(poll));
    }
}

fn lock(snapshot: &Mutex<Snapshot>) -> MutexGuard<'_, Snapshot> {
    snapshot.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Snapshot {
    fn host_paths(&self) -> Vec<PathBuf> {
        self.files.keys().filter(|path| !embedded::contains(path)).cloned().collect()
    }

    /// Looks at every file, and tells whether there is a change to announce.
    fn update(&mut self, host: &Host) -> bool {
        let mut found = Asked::new();
        let mut changed = self.needs_compile;
        let earlier = std::mem::take(&mut self.blank_since);
        for (path, before) in &self.files {
            let now = before.refreshed(&*host.files, path);
            if !now.same_content(before) {
                changed = true;
                if now.is_blank() {
                    let since = earlier.get(path).copied().unwrap_or_else(|| host.clock.now());
                    self.blank_since.insert(path.clone(), since);
                }
            }
            found.insert(path.clone(), now);
        }
        // The other files wait as well: a checkout changes several, and half of it would show as errors.
        if self.grace_ends().is_some_and(|end| host.clock.now() < end) {
            return false;
        }
        *self = Self { files: found, ..Self::default() };
        changed
    }

    fn grace_ends(&self) -> Option<Duration> {
        self.blank_since.values().max().map(|since| *since + BLANK_GRACE)
    }
}
