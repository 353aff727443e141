//! The way of a save: the watcher wakes a worker, which compiles and builds pipelines aside.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

use crate::compile::{Compiled, Compiler, Settings};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::effect::ParamValue;
use crate::files::Files;
use crate::gpu::{Gpu, Preparation};
use crate::host::{Host, Next};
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
    worker: Option<Waker>,
    /// What the next compile gives, without running the script.
    refusal: Option<Diagnostic>,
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
        Self::building(host, path, gpu, settings, wake, Compiler::compile)
    }

    fn building(
        host: Host,
        path: PathBuf,
        gpu: Option<Gpu>,
        settings: Settings,
        wake: impl Fn() + Send + Sync + 'static,
        build: impl Build,
    ) -> Self {
        let state = Mutex::new(State { path, settings, wanted: true, ..State::default() });
        let shared = Arc::new(Shared { host, state, changed: Condvar::new(), wake: Box::new(wake) });
        let for_watcher = shared.clone();
        let watcher = Watcher::start(&shared.host, move || for_watcher.request(State::cancel));
        let mut worker =
            Worker { shared: shared.clone(), build, gpu, watcher, compiler: Compiler::default(), job: None };
        let waker = shared.host.workers.start("compile", Box::new(move |waker| worker.turn(waker)));
        shared.state().worker = Some(waker.clone());
        waker.wake();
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

    /// Has the next compile give this error, at the script's start, in place of running it.
    pub fn refuse_next(&self, error: Diagnostic) {
        self.0.request(|state| state.refusal = Some(error));
    }

    /// The newest result, after the newest good one if that was not taken yet.
    ///
    /// Waits up to `wait`, but only while a compile is under way, so that a quick one makes this very frame.
    pub fn take(&self, wait: Duration) -> Option<Reload> {
        let busy = |state: &mut State| state.wanted || state.running.is_some();
        let mut state = self.0.state();
        if !wait.is_zero() && self.0.host.workers.threads() > 0 {
            state = self.0.changed.wait_timeout_while(state, wait, busy).unwrap_or_else(PoisonError::into_inner).0;
        }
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
        state.worker.iter().for_each(Waker::wake_by_ref);
    }

    /// Takes up the request, if there is one.
    fn next_request(&self) -> Option<Request> {
        let mut state = self.state();
        if !std::mem::take(&mut state.wanted) {
            return None;
        }
        state.started = self.host.clock.now();
        let cancel = state.running.insert(Arc::default()).clone();
        let mut files = Files::new(self.host.clone());
        for (path, text) in &state.unsaved {
            files = files.with_text(path, text);
        }
        let (path, settings, started) = (state.path.clone(), state.settings.clone(), state.started);
        Some(Request { path, files, settings, cancel, started, refusal: state.refusal.take() })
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

struct Request {
    path: PathBuf,
    files: Files,
    settings: Settings,
    cancel: Arc<AtomicBool>,
    started: Duration,
    refusal: Option<Diagnostic>,
}

/// A compile that waits for its pipelines.
struct Job {
    request: Request,
    compiled: Compiled,
    preparation: Option<Preparation>,
}

struct Worker<B> {
    shared: Arc<Shared>,
    build: B,
    gpu: Option<Gpu>,
    watcher: Watcher,
    compiler: Compiler,
    job: Option<Job>,
}

fn failure(error: Diagnostic) -> Compiled {
    Compiled { program: None, diagnostics: vec![error], printed: Vec::new() }
}

impl<B: Build> Worker<B> {
    fn turn(&mut self, waker: &Waker) -> Next {
        if self.job.is_none() {
            if self.shared.state().closed {
                return Next::Done;
            }
            self.job = self.shared.next_request().map(|request| self.compile(request));
        }
        let Some(Job { request, compiled, preparation }) = &mut self.job else { return Next::Idle };
        match preparation.as_mut().map(|preparation| preparation.check(waker, &request.cancel)) {
            Some(Poll::Pending) => return Next::Idle,
            Some(Poll::Ready(Err(error))) => {
                compiled.program = None;
                compiled.diagnostics.push(error);
            }
            Some(Poll::Ready(Ok(()))) | None => {}
        }
        if let Some(job) = self.job.take() {
            self.finish(job);
        }
        Next::After(Duration::ZERO)
    }

    fn compile(&mut self, mut request: Request) -> Job {
        self.compiler.settings = request.settings.clone();
        let Request { files, path, cancel, refusal, .. } = &mut request;
        let build = || match (refusal.take(), files.text(path)) {
            (Some(error), Ok(source)) => failure(error.at(&Span::new(&source, 0..0))),
            _ => (self.build)(&mut self.compiler, files, path, cancel),
        };
        let compiled = catch_unwind(AssertUnwindSafe(build)).unwrap_or_else(|_| {
            self.compiler = Compiler::default();
            failure(
                Diagnostic::error("Sparkloom failed while compiling this script; this is a bug in Sparkloom")
                    .hint("undo the last change, and please report the script"),
            )
        });
        let program = compiled.program.as_ref().filter(|_| !request.cancel.load(Ordering::Relaxed));
        let preparation = self.gpu.as_ref().zip(program).map(|(gpu, program)| gpu.start_preparing(program, false));
        Job { request, compiled, preparation }
    }

    fn finish(&self, Job { request, compiled, .. }: Job) {
        let Request { path, files, cancel, started, .. } = request;
        // A cancelled compile stopped before it had asked for all its files.
        let sound = !cancel.load(Ordering::Relaxed) && self.watcher.follow(files.asked());
        let (sources, inputs) = (files.sources(), files.asked().into_keys().collect());
        let took = self.shared.host.clock.now().saturating_sub(started);
        self.shared.end_job(sound.then(|| Reload { path, compiled, took, sources, inputs }));
    }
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
            Reloader::building(host, "a.rhai".into(), None, Settings::default(), move || _ = wake.send(()), panicking);
        let next = || {
            woken.recv_timeout(Duration::from_secs(60)).unwrap();
            reloader.take(Duration::ZERO).unwrap().compiled
        };
        assert!(next().diagnostics[0].message.contains("this is a bug in Sparkloom"));
        files.insert("a.rhai", "// fixed");
        assert!(next().program.is_some());
    }
}
