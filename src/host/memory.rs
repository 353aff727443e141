//! Files and storage that live in memory, for tests and for programs that bring their own assets.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::{FileEvent, FileSystem, FileWatch, Replace, Storage, changed_meanwhile, normalized};

type Listener = Box<dyn Fn(FileEvent) + Send + Sync>;

/// Files in memory. A change reaches a reloader at once.
#[derive(Default)]
pub struct MemoryFiles {
    files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    listeners: Mutex<Vec<Weak<Listener>>>,
}

impl MemoryFiles {
    /// Makes or replaces a file.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        lock(&self.files).insert(normalized(path.as_ref()), bytes.into());
        self.announce(path.as_ref());
    }

    fn announce(&self, path: &Path) {
        let listeners: Vec<_> = lock(&self.listeners).iter().filter_map(Weak::upgrade).collect();
        for listener in listeners {
            listener(FileEvent::Written(path.to_owned()));
        }
    }
}

impl FileSystem for MemoryFiles {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match lock(&self.files).get(&normalized(path)) {
            None => Err(ErrorKind::NotFound.into()),
            Some(bytes) if bytes.len() as u64 > limit => Err(ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes.clone()),
        }
    }

    fn write(&self, path: &Path, bytes: &[u8], replace: Replace) -> io::Result<()> {
        let mut files = lock(&self.files);
        let old = files.get(&normalized(path)).map(Vec::as_slice);
        match replace {
            Replace::Nothing if old.is_some() => return Err(ErrorKind::AlreadyExists.into()),
            Replace::Content(expected) if old != Some(expected) => return Err(changed_meanwhile()),
            _ => {}
        }
        files.insert(normalized(path), bytes.to_vec());
        drop(files);
        self.announce(path);
        Ok(())
    }

    fn exists(&self, path: &Path) -> bool {
        lock(&self.files).contains_key(&normalized(path))
    }

    fn list(&self, folder: &Path, limit: usize) -> Vec<String> {
        let folder = normalized(folder);
        let files = lock(&self.files);
        let inside = files.keys().filter(|path| path.parent() == Some(&folder));
        inside.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).take(limit).collect()
    }

    fn watch(&self, listener: Listener) -> Option<Box<dyn FileWatch>> {
        let listener = Arc::new(listener);
        let mut listeners = lock(&self.listeners);
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(&listener));
        Some(Box::new(Subscription::of_all(listener)))
    }
}

/// Keeps alive a listener that is told of every change.
pub(crate) struct Subscription {
    _listener: Arc<Listener>,
}

impl Subscription {
    pub fn of_all(listener: Arc<Listener>) -> Self {
        Self { _listener: listener }
    }
}

impl FileWatch for Subscription {
    /// The listener hears of every file.
    fn follow(&mut self, _: &[PathBuf]) {}

    fn misses_nothing(&self) -> bool {
        true
    }
}

/// Storage that lasts as long as this value.
#[derive(Default)]
pub struct MemoryStorage(Mutex<BTreeMap<String, Vec<u8>>>);

impl Storage for MemoryStorage {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(lock(&self.0).get(key).cloned())
    }

    fn set(&self, key: &str, value: &[u8]) -> io::Result<()> {
        lock(&self.0).insert(key.to_owned(), value.to_vec());
        Ok(())
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        lock(&self.0).remove(key);
        Ok(())
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        Ok(lock(&self.0).keys().cloned().collect())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
