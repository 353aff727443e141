//! Says when the content of a program's files has changed.
//!
//! The host's events only say when to look; content decides. Files are polled too, so a host needs no events.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::Duration;

use crate::files::{Asked, Version, embedded};
use crate::host::{FileEvent, FileWatch, Host, Next};

/// Shared and WSL folders send no events.
const POLL: Duration = Duration::from_millis(500);
/// How long a file must stay empty or gone before that is taken for more than the middle of a save.
const BLANK_GRACE: Duration = Duration::from_millis(500);

/// Watches in the background until it is dropped.
pub struct Watcher {
    snapshot: Arc<Mutex<Snapshot>>,
    messages: Sender<Message>,
    task: Waker,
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
        let snapshot = Arc::<Mutex<Snapshot>>::default();
        let mut watch = Watch {
            host: host.clone(),
            events: None,
            unheard: Some(messages.clone()),
            inbox,
            snapshot: snapshot.clone(),
            being_written: HashSet::new(),
            writes_end: Duration::ZERO,
        };
        let task = host.workers.start("watch", Box::new(move |waker| watch.turn(waker, &changed)));
        Self { snapshot, messages, task }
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
        self.task.wake_by_ref();
        !half_saved
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
        self.task.wake_by_ref();
    }
}

/// The watcher's task.
struct Watch {
    host: Host,
    events: Option<Box<dyn FileWatch>>,
    /// The way in for the host's events, until the first turn subscribes to them.
    unheard: Option<Sender<Message>>,
    inbox: Receiver<Message>,
    snapshot: Arc<Mutex<Snapshot>>,
    being_written: HashSet<PathBuf>,
    /// When those count as complete, if nothing more is heard.
    writes_end: Duration,
}

impl Watch {
    fn turn(&mut self, waker: &Waker, changed: &impl Fn()) -> Next {
        if let Some(messages) = self.unheard.take() {
            let waker = waker.clone();
            self.events = self.host.files.watch(Box::new(move |event| {
                let _ = messages.send(Message::Event(event));
                waker.wake_by_ref();
            }));
        }
        let now = self.host.clock.now();
        for message in self.inbox.try_iter() {
            match message {
                Message::Stop => return Next::Done,
                Message::Event(FileEvent::Writing { path, pause }) => {
                    self.being_written.insert(path);
                    self.writes_end = now + pause;
                }
                Message::Event(FileEvent::Written(path)) => _ = self.being_written.remove(&path),
                Message::Event(FileEvent::Other) => {}
            }
        }
        if !self.being_written.is_empty() && now < self.writes_end {
            return Next::After(self.writes_end - now);
        }
        self.being_written.clear();
        if let Some(events) = &mut self.events {
            let paths = lock(&self.snapshot).host_paths();
            events.follow(&paths);
        }
        if lock(&self.snapshot).update(&self.host) {
            changed();
        }
        let poll = (!self.events.as_ref().is_some_and(|events| events.misses_nothing())).then_some(POLL);
        let grace = lock(&self.snapshot).grace_ends().map(|end| end.saturating_sub(self.host.clock.now()));
        poll.into_iter().chain(grace).min().map_or(Next::Idle, Next::After)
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
