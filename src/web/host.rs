//! A page as a host. Its files stay on JavaScript's side, so that they outlive a crash of the module.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Cursor, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Wake, Waker};

use wasm_bindgen::prelude::*;

use crate::host::desktop::SystemClock;
use crate::host::*;

#[wasm_bindgen(typescript_custom_section)]
const IMPORT: &str = "import type { Owner } from '../protocol';";

#[wasm_bindgen]
extern "C" {
    /// What a view, or the page itself, does for the module. `protocol.ts` describes each method.
    #[wasm_bindgen(typescript_type = "Owner")]
    #[derive(Clone)]
    pub type Owner;

    #[wasm_bindgen(method)]
    fn schedule(this: &Owner, task: u32, milliseconds: f64);
    #[wasm_bindgen(method)]
    pub fn wake(this: &Owner, milliseconds: f64);
    #[wasm_bindgen(method)]
    pub fn crashed(this: &Owner, message: &str);
    #[wasm_bindgen(method, js_name = hasStackRoom)]
    fn has_stack_room(this: &Owner) -> bool;
    #[wasm_bindgen(method)]
    fn read(this: &Owner, path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn version(this: &Owner, path: &str) -> Option<u32>;
    #[wasm_bindgen(method)]
    fn write(this: &Owner, path: &str, bytes: &[u8]) -> bool;
    #[wasm_bindgen(method)]
    pub fn paths(this: &Owner) -> Vec<String>;
    #[wasm_bindgen(method)]
    pub fn download(this: &Owner, name: &str, bytes: &[u8]);
}

/// The host of one view.
pub struct PageHost {
    pub host: Host,
    files: Arc<PageFiles>,
}

impl PageHost {
    pub fn new(owner: Owner) -> Self {
        let files = Arc::new(PageFiles { owner: owner.clone(), listeners: Mutex::default() });
        let host = Host {
            files: files.clone(),
            clock: Arc::new(SystemClock),
            workers: Arc::new(EventLoop(owner.clone())),
            storage: Arc::new(MemoryStorage::default()),
            exports: Arc::new(Downloads { owner, taken: Mutex::default() }),
        };
        Self { host, files }
    }

    /// Has the watcher look at the files.
    pub fn files_changed(&self) {
        self.files.announce();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

thread_local! {
    /// Each task that is not having a turn, with its waker.
    static TASKS: RefCell<HashMap<u32, (Task, Arc<TaskWaker>)>> = RefCell::default();
    static LAST_TASK: Cell<u32> = const { Cell::new(0) };
}

struct TaskWaker {
    owner: Owner,
    task: u32,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.owner.schedule(self.task, 0.0);
    }
}

/// Gives a task the turn that it was scheduled for.
#[wasm_bindgen(js_name = runTask)]
pub fn run_task(number: u32) {
    let Some((mut task, waker)) = TASKS.with_borrow_mut(|tasks| tasks.remove(&number)) else { return };
    match task(&waker.clone().into()) {
        Next::Done => return,
        Next::After(time) => waker.owner.schedule(number, time.as_secs_f64() * 1e3),
        Next::Idle => {}
    }
    TASKS.with_borrow_mut(|tasks| tasks.insert(number, (task, waker)));
}

/// Tasks take their turns between the page's frames.
struct EventLoop(Owner);

impl Workers for EventLoop {
    fn spawn(&self, name: &str, _: Box<dyn FnOnce() + Send>) {
        unreachable!("a page has no thread for `{name}`");
    }

    fn start(&self, _: &str, task: Task) -> Waker {
        LAST_TASK.set(LAST_TASK.get() + 1);
        let waker = Arc::new(TaskWaker { owner: self.0.clone(), task: LAST_TASK.get() });
        TASKS.with_borrow_mut(|tasks| tasks.insert(waker.task, (task, waker.clone())));
        waker.wake_by_ref();
        waker.into()
    }

    fn threads(&self) -> usize {
        0
    }

    fn stack(&self) -> Stack {
        if self.0.has_stack_room() { Stack::Small } else { Stack::Spent }
    }

    fn run_on_large_stack(&self, job: &mut (dyn FnMut() + Send)) {
        job();
    }
}

type Listener = Box<dyn Fn(FileEvent) + Send + Sync>;

struct PageFiles {
    owner: Owner,
    listeners: Mutex<Vec<Weak<Listener>>>,
}

fn name_of(path: &Path) -> String {
    normalized(path).display().to_string()
}

impl PageFiles {
    fn announce(&self) {
        lock(&self.listeners)
            .retain(|listener| listener.upgrade().map(|listener| listener(FileEvent::Other)).is_some());
    }
}

impl FileSystem for PageFiles {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let bytes = self.owner.read(&name_of(path)).ok_or(ErrorKind::NotFound)?;
        if bytes.len() as u64 > limit { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    fn write(&self, path: &Path, bytes: &[u8], replace: Replace) -> io::Result<()> {
        let name = name_of(path);
        match replace {
            Replace::Nothing if self.exists(path) => return Err(ErrorKind::AlreadyExists.into()),
            Replace::Content(old) if self.owner.read(&name).as_deref() != Some(old) => return Err(changed_meanwhile()),
            _ => {}
        }
        if !self.owner.write(&name, bytes) {
            return Err(io::Error::other("the page only watches it; download your version, or save a copy"));
        }
        self.announce();
        Ok(())
    }

    fn exists(&self, path: &Path) -> bool {
        self.stamp(path).is_some()
    }

    fn list(&self, folder: &Path, limit: usize) -> Vec<String> {
        let folder = normalized(folder);
        let inside = self.owner.paths().into_iter().map(PathBuf::from).filter(|path| path.parent() == Some(&folder));
        let names: BTreeSet<String> = inside.filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect();
        names.into_iter().take(limit).collect()
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        self.owner.version(&name_of(path)).map(|version| Stamp(version.into()))
    }

    fn watch(&self, listener: Listener) -> Option<Box<dyn FileWatch>> {
        let listener = Arc::new(listener);
        lock(&self.listeners).push(Arc::downgrade(&listener));
        Some(Box::new(Subscription::of_all(listener)))
    }
}

struct Downloads {
    owner: Owner,
    taken: Mutex<HashSet<PathBuf>>,
}

struct Download {
    owner: Owner,
    name: String,
    content: Cursor<Vec<u8>>,
}

impl Downloads {
    fn start(&self, path: &Path) -> Box<Download> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Box::new(Download { owner: self.owner.clone(), name, content: Cursor::default() })
    }
}

impl Exports for Downloads {
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        Ok(self.start(path))
    }

    fn reserve(&self, path: &Path) -> io::Result<Box<dyn Reservation>> {
        if lock(&self.taken).insert(path.to_owned()) {
            Ok(self.start(path))
        } else {
            Err(ErrorKind::AlreadyExists.into())
        }
    }
}

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Download {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.content.seek(to)
    }
}

impl NewFile for Download {
    fn commit(self: Box<Self>) -> io::Result<()> {
        self.owner.download(&self.name, self.content.get_ref());
        Ok(())
    }
}

impl Reservation for Download {
    fn saved(&self) -> String {
        format!("downloaded `{}`", self.name)
    }
}

/// For the window's settings, which are text.
#[cfg(feature = "panels")]
pub struct LocalStorage;

#[cfg(feature = "panels")]
impl LocalStorage {
    const PREFIX: &str = "sparkloom-";

    fn with<T>(key: &str, job: impl FnOnce(web_sys::Storage, &str) -> Result<T, JsValue>) -> io::Result<T> {
        let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
        storage
            .and_then(|storage| job(storage, &[Self::PREFIX, key].concat()).ok())
            .ok_or(ErrorKind::PermissionDenied.into())
    }
}

#[cfg(feature = "panels")]
impl Storage for LocalStorage {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(Self::with(key, |storage, key| storage.get_item(key))?.map(String::into_bytes))
    }

    fn set(&self, key: &str, value: &[u8]) -> io::Result<()> {
        let text = str::from_utf8(value).map_err(io::Error::other)?;
        Self::with(key, |storage, key| storage.set_item(key, text))
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        Self::with(key, |storage, key| storage.remove_item(key))
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        Self::with("", |storage, prefix| {
            let all = (0..storage.length()?).filter_map(|index| storage.key(index).ok()?);
            Ok(BTreeSet::from_iter(all.filter_map(|key| Some(key.strip_prefix(prefix)?.to_owned())))
                .into_iter()
                .collect())
        })
    }
}
