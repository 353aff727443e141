//! Says when the content of a program's files has changed.
//!
//! Events only say when to look; content decides. Folders are followed rather than files, because a watch on a file
//! dies with the first save by rename.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::{self, Asked, embedded};

/// Shared and WSL folders send no events.
const POLL: Duration = Duration::from_millis(500);
/// How long a file must stay empty or gone before that is taken for more than the middle of a save.
const BELIEVE_BLANK: Duration = Duration::from_millis(500);
/// The pause after which a write counts as complete. Linux says when the file is closed, which comes sooner.
const WRITE_PAUSE: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 500 } else { 10 });

/// Watches on a thread of its own until it is dropped.
pub struct Watcher {
    belief: Arc<Mutex<Belief>>,
    messages: Sender<Message>,
}

/// What the files are taken to hold.
#[derive(Default)]
struct Belief {
    files: Asked,
    blank_since: HashMap<PathBuf, Instant>,
    /// A compile was thrown away, so another is due even if the files come back unchanged.
    owed: bool,
}

enum Message {
    Event(Event),
    Look,
    Stop,
}

impl Watcher {
    pub fn start(changed: impl Fn() + Send + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let belief = Arc::default();
        let (shared, events) = (Arc::clone(&belief), messages.clone());
        thread::spawn(move || Folders::new(events).run(&inbox, &shared, changed));
        Self { belief, messages }
    }

    /// Watches the files that a compile asked for, in place of the earlier ones.
    ///
    /// Gives false if the compile caught a file in the middle of a save. Its result is then not to be shown; a change
    /// is announced when the save ends.
    pub fn follow(&self, asked: Asked) -> bool {
        let mut belief = lock(&self.belief);
        let had_content = |path| belief.files.get(path).is_some_and(|before: &files::Version| !before.is_blank());
        let half_saved = asked.iter().any(|(path, version)| version.is_blank() && had_content(path));
        belief.owed = half_saved;
        if !half_saved {
            belief.files = asked;
        }
        let _ = self.messages.send(Message::Look);
        !half_saved
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
    }
}

fn lock(belief: &Mutex<Belief>) -> MutexGuard<'_, Belief> {
    belief.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Belief {
    /// Looks at every file, and tells whether there is a change to announce.
    fn update(&mut self) -> bool {
        let (mut found, mut changed) = (Asked::new(), self.owed);
        let earlier = std::mem::take(&mut self.blank_since);
        for (path, believed) in &self.files {
            let now = believed.refreshed(path);
            if !now.same_content(believed) {
                changed = true;
                if now.is_blank() {
                    self.blank_since.insert(path.clone(), earlier.get(path).copied().unwrap_or_else(Instant::now));
                }
            }
            found.insert(path.clone(), now);
        }
        // The other files wait as well: a checkout changes several, and half of it would show as errors.
        if self.doubt_ends().is_some_and(|end| Instant::now() < end) {
            return false;
        }
        *self = Self { files: found, ..Self::default() };
        changed
    }

    fn doubt_ends(&self) -> Option<Instant> {
        self.blank_since.values().max().map(|since| *since + BELIEVE_BLANK)
    }
}

/// The system's events for the folders that hold the files.
struct Folders {
    /// None if the system has no watches left to give. Polling still works.
    system: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
    /// The files as events name them: a link, and what it leads to.
    names: HashSet<PathBuf>,
    being_written: HashSet<PathBuf>,
}

impl Folders {
    fn new(events: Sender<Message>) -> Self {
        let pass_on = move |event: notify::Result<Event>| {
            let _ = events.send(event.map_or(Message::Look, Message::Event));
        };
        let writes = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let system = RecommendedWatcher::new(pass_on, writes).ok();
        Self { system, watched: HashSet::new(), names: HashSet::new(), being_written: HashSet::new() }
    }

    fn run(mut self, inbox: &Receiver<Message>, belief: &Mutex<Belief>, changed: impl Fn()) {
        let mut due = Instant::now() + POLL;
        loop {
            match inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => self.being_written.clear(),
                Ok(Message::Look) if self.being_written.is_empty() => due = Instant::now(),
                Ok(Message::Event(event)) if self.note(&event) => {
                    due = Instant::now() + if self.being_written.is_empty() { Duration::ZERO } else { WRITE_PAUSE };
                }
                Ok(_) => {}
            }
            if Instant::now() >= due {
                let paths: Vec<PathBuf> = lock(belief).files.keys().cloned().collect();
                self.cover(&paths);
                if lock(belief).update() {
                    changed();
                }
                let poll = Instant::now() + POLL;
                due = lock(belief).doubt_ends().map_or(poll, |end| end.min(poll));
            }
        }
    }

    /// Takes in an event, and tells whether it concerns one of the files.
    fn note(&mut self, event: &Event) -> bool {
        let moved = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let mut concerned = false;
        for path in &event.paths {
            if moved && self.watched.contains(path) {
                self.unwatch(path);
            }
            if !self.names.contains(path) {
                continue;
            }
            concerned = true;
            if moved || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write)) {
                self.being_written.remove(path);
            } else if !matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_))) {
                self.being_written.insert(path.clone());
            }
        }
        concerned
    }

    /// Watches the folders of these files that exist now, and no others.
    fn cover(&mut self, paths: &[PathBuf]) {
        let spellings = |path: &PathBuf| {
            let folder = files::folder_of(path).canonicalize().ok();
            [folder.zip(path.file_name()).map(|(folder, name)| folder.join(name)), path.canonicalize().ok()]
        };
        self.names = paths.iter().filter(|path| !embedded::contains(path)).flat_map(spellings).flatten().collect();
        let wanted: HashSet<PathBuf> = self.names.iter().map(|name| files::folder_of(name).to_owned()).collect();
        for folder in &self.watched - &wanted {
            self.unwatch(&folder);
        }
        for folder in &wanted - &self.watched {
            if self.system.as_mut().is_some_and(|system| system.watch(&folder, RecursiveMode::NonRecursive).is_ok()) {
                self.watched.insert(folder);
            }
        }
    }

    fn unwatch(&mut self, folder: &std::path::Path) {
        self.watched.remove(folder);
        if let Some(system) = &mut self.system {
            // A deleted folder's watch is gone already.
            let _ = system.unwatch(folder);
        }
    }
}
