//! The way of a save: the watcher wakes a worker, which compiles and builds pipelines aside.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::compile::{Compiled, Compiler, Settings};
use crate::diagnostic::{Diagnostic, Source};
use crate::effect::ParamValue;
use crate::files::Files;
use crate::gpu::Gpu;
use crate::host::Host;
use crate::watch::Watcher;

/// A compile that has taken this long gives way to newer text.
const LONG_COMPILE: Duration = Duration::from_millis(750);

/// The outcome of one compile.
pub struct Reload {
    /// The script.
    pub path: PathBuf,
    /// Its program has had its pipelines built, if the reloader was given a device.
    pub compiled: Compiled,
    /// With the pipelines.
    pub took: Duration,
    /// The text files that were read, as on disk or as [`Reloader::set_text`] gave them.
    pub sources: Vec<Arc<Source>>,
    /// Every file that was asked for.
    pub inputs: Vec<PathBuf>,
}

/// Compiles a script at once, and again whenever it or a file that it asked for changes.
pub struct Reloader(Arc<Shared>);

/// What the owner, the watcher and the worker share.
struct Shared {
    host: Host,
    state: Mutex<State>,
    changed: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct State {
    path: PathBuf,
    unsaved: BTreeMap<PathBuf, String>,
    settings: Settings,
    wanted: bool,
    /// The cancel flag of the compile under way, and the time at which the last one began.
    running: Option<Arc<AtomicBool>>,
    started: Duration,
    results: VecDeque<Reload>,
    closed: bool,
}

impl Reloader {
    /// `wake` is called, on any thread, when there is something to [`take`](Self::take).
    pub fn start(path: PathBuf, gpu: Option<Gpu>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self::start_on(Host::default(), path, gpu, wake)
    }

    /// Like [`start`](Self::start), with the files, clock and workers of another host than the desktop.
    pub fn start_on(host: Host, path: PathBuf, gpu: Option<Gpu>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self::start_with(host, path, gpu, Settings::default(), wake)
    }

    pub(crate) fn start_with(
        host: Host,
        path: PathBuf,
        gpu: Option<Gpu>,
        settings: Settings,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self::building(host, path, settings, wake, move |compiler, files, path, cancel| {
            build(compiler, files, path, cancel, gpu.as_ref())
        })
    }

    fn building(
        host: Host,
        path: PathBuf,
        settings: Settings,
        wake: impl Fn() + Send + Sync + 'static,
        build: impl Build,
    ) -> Self {
        let state = Mutex::new(State { path, settings, wanted: true, ..State::default() });
        let shared = Arc::new(Shared { host, state, changed: Condvar::new(), wake: Box::new(wake) });
        let for_worker = shared.clone();
        shared.host.workers.spawn("compile", Box::new(move || work(&for_worker, build)));
        Self(shared)
    }

    /// Goes over to another script. Unsaved texts are kept.
    pub fn open(&self, path: PathBuf) {
        self.0.request(|state| {
            state.path = path;
            state.results.clear();
            state.cancel();
        });
    }

    /// Lets unsaved text stand in for a file; `None` goes back to the disk.
    ///
    /// A short compile under way is left to finish, or a drag that outpaces the compiler would show nothing until it ends.
    pub fn set_text(&self, path: PathBuf, text: Option<String>) {
        self.0.request(|state| {
            match text {
                Some(text) => state.unsaved.insert(path, text),
                None => state.unsaved.remove(&path),
            };
            if self.0.host.clock.now().saturating_sub(state.started) > LONG_COMPILE {
                state.cancel();
            }
        });
    }

    /// Gives a `param` a value in place of the script's.
    pub(crate) fn set_param(&self, name: &str, value: ParamValue) {
        if self.0.state().settings.params.get(name) != Some(&value) {
            self.0.request(|state| _ = state.settings.params.insert(name.to_owned(), value));
        }
    }

    /// The newest result, after the newest good one if that was not taken yet.
    ///
    /// Waits up to `wait`, but only while a compile is under way, so that a quick one makes this very frame.
    pub fn take(&self, wait: Duration) -> Option<Reload> {
        let busy = |state: &mut State| state.wanted || state.running.is_some();
        let waited = self.0.changed.wait_timeout_while(self.0.state(), wait, busy);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let (next, more) = (state.results.pop_front(), !state.results.is_empty());
        drop(state);
        if more {
            (self.0.wake)();
        }
        next
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        self.0.request(|state| {
            state.closed = true;
            state.cancel();
        });
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn request(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        state.wanted = true;
        self.changed.notify_all();
    }

    /// Waits for a request. `None` once the reloader is dropped.
    fn next_job(&self) -> Option<(PathBuf, Files, Settings, Arc<AtomicBool>)> {
        let waited = self.changed.wait_while(self.state(), |state| !state.wanted);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        state.wanted = false;
        state.started = self.host.clock.now();
        let cancel = state.running.insert(Arc::default()).clone();
        let mut files = Files::new(self.host.clone());
        for (path, text) in &state.unsaved {
            files = files.with_text(path, text);
        }
        (!state.closed).then(|| (state.path.clone(), files, state.settings.clone(), cancel))
    }

    fn end_job(&self, result: Option<Reload>) {
        let mut state = self.state();
        let cancelled = state.running.take().is_some_and(|cancel| cancel.load(Ordering::Relaxed));
        self.changed.notify_all();
        if let Some(result) = result.filter(|_| !cancelled) {
            let failed = result.compiled.program.is_none();
            state.results.retain(|earlier| failed && earlier.compiled.program.is_some());
            state.results.push_back(result);
            drop(state);
            (self.wake)();
        }
    }
}

impl State {
    fn cancel(&mut self) {
        if let Some(cancel) = &self.running {
            cancel.store(true, Ordering::Relaxed);
        }
    }
}

/// What the worker does for each save.
trait Build: Fn(&mut Compiler, &Files, &Path, &Arc<AtomicBool>) -> Compiled + Send + 'static {}
impl<T: Fn(&mut Compiler, &Files, &Path, &Arc<AtomicBool>) -> Compiled + Send + 'static> Build for T {}

fn work(shared: &Arc<Shared>, build: impl Build) {
    let for_watcher = shared.clone();
    let watcher = Watcher::start(&shared.host, move || for_watcher.request(State::cancel));
    let mut compiler = Compiler::default();
    while let Some((path, files, settings, cancel)) = shared.next_job() {
        compiler.settings = settings;
        let started = shared.host.clock.now();
        let built = catch_unwind(AssertUnwindSafe(|| build(&mut compiler, &files, &path, &cancel)));
        let compiled = built.unwrap_or_else(|_| {
            compiler = Compiler::default();
            let error = Diagnostic::error("Sparkloom failed while compiling this script; this is a bug in Sparkloom")
                .hint("undo the last change, and please report the script");
            Compiled { program: None, diagnostics: vec![error], printed: Vec::new() }
        });
        // A cancelled compile stopped before it had asked for all its files.
        let sound = !cancel.load(Ordering::Relaxed) && watcher.follow(files.asked());
        let (sources, inputs) = (files.sources(), files.asked().into_keys().collect());
        let took = shared.host.clock.now().saturating_sub(started);
        shared.end_job(sound.then(|| Reload { path, compiled, took, sources, inputs }));
    }
}

fn build(compiler: &mut Compiler, files: &Files, path: &Path, cancel: &Arc<AtomicBool>, gpu: Option<&Gpu>) -> Compiled {
    let mut compiled = compiler.compile(files, path, cancel);
    if let (Some(program), Some(gpu)) = (&compiled.program, gpu)
        && !cancel.load(Ordering::Relaxed)
        && let Err(error) = gpu.prepare(program, false, cancel)
    {
        compiled.program = None;
        compiled.diagnostics.push(error);
    }
    compiled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_while_compiling_is_a_diagnostic_and_the_next_save_is_taken() {
        let files = Arc::new(crate::host::MemoryFiles::default());
        files.insert("a.rhai", "// panic");
        let host = Host { files: files.clone(), ..Host::default() };
        let (wake, woken) = std::sync::mpsc::channel();
        let panicking = |compiler: &mut Compiler, files: &Files, path: &Path, cancel: &Arc<AtomicBool>| {
            assert_ne!(files.text(path).unwrap().text, "// panic");
            compiler.compile(files, path, cancel)
        };
        let reloader =
            Reloader::building(host, "a.rhai".into(), Settings::default(), move || _ = wake.send(()), panicking);
        let next = || {
            woken.recv_timeout(Duration::from_secs(60)).unwrap();
            reloader.take(Duration::ZERO).unwrap().compiled
        };
        assert!(next().diagnostics[0].message.contains("this is a bug in Sparkloom"));
        files.insert("a.rhai", "// fixed");
        assert!(next().program.is_some());
    }
}
