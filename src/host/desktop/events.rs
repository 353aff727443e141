//! The system's file events. Folders are watched, because a watch on a file dies with the first save by rename.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::host::{FileEvent, FileWatch, folder_of};

/// The pause after which a write counts as complete. Linux says when the file is closed, which comes sooner.
const WRITE_PAUSE: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 500 } else { 10 });

pub struct FolderWatch {
    system: RecommendedWatcher,
    watched: HashSet<PathBuf>,
    filter: Arc<Mutex<Filter>>,
}

/// Picks the events that concern the followed files.
#[derive(Default)]
struct Filter {
    /// The files as events name them: a link, and what it leads to.
    files: HashSet<PathBuf>,
    /// Their folders, less those that have since been moved or removed, and so need a new watch.
    folders: HashSet<PathBuf>,
}

impl FolderWatch {
    /// `None` if the system has no watches left to give.
    pub fn start(listener: Box<dyn Fn(FileEvent) + Send + Sync>) -> Option<Self> {
        let filter = Arc::new(Mutex::new(Filter::default()));
        let shared = filter.clone();
        let pass_on = move |event: notify::Result<Event>| {
            let events = event.map_or(vec![FileEvent::Other], |event| lock(&shared).translate(event));
            events.into_iter().for_each(&listener);
        };
        let writes = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let system = RecommendedWatcher::new(pass_on, writes).ok()?;
        Some(Self { system, watched: HashSet::new(), filter })
    }
}

impl FileWatch for FolderWatch {
    fn follow(&mut self, paths: &[PathBuf]) {
        let files: HashSet<PathBuf> = paths.iter().flat_map(|path| spellings(path)).flatten().collect();
        let wanted: HashSet<PathBuf> = files.iter().map(|file| folder_of(file).to_owned()).collect();
        let earlier = std::mem::replace(&mut *lock(&self.filter), Filter { files, folders: wanted.clone() });
        let still_good = &earlier.folders & &wanted;
        for folder in self.watched.extract_if(|folder| !still_good.contains(folder)) {
            // A deleted folder's watch is gone already.
            let _ = self.system.unwatch(&folder);
        }
        for folder in &wanted - &self.watched {
            if self.system.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                self.watched.insert(folder);
            }
        }
    }
}

impl Filter {
    fn translate(&mut self, event: Event) -> Vec<FileEvent> {
        let moved = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        if moved {
            self.folders.retain(|folder| !event.paths.contains(folder));
        }
        let translate = |path| match event.kind {
            _ if moved => FileEvent::Written(path),
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => FileEvent::Written(path),
            EventKind::Modify(ModifyKind::Metadata(_)) => FileEvent::Other,
            _ => FileEvent::Writing { path, pause: WRITE_PAUSE },
        };
        event.paths.into_iter().filter(|path| self.files.contains(path)).map(translate).collect()
    }
}

/// A file's name in its real folder, and what it leads to if it is a link.
fn spellings(path: &Path) -> [Option<PathBuf>; 2] {
    let folder = folder_of(path).canonicalize().ok();
    let in_real_folder = folder.zip(path.file_name()).map(|(folder, name)| folder.join(name));
    [in_real_folder, path.canonicalize().ok()]
}

fn lock(filter: &Mutex<Filter>) -> MutexGuard<'_, Filter> {
    filter.lock().unwrap_or_else(PoisonError::into_inner)
}
