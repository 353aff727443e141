//! Walks a program's list of passes, and builds their pipelines on workers, side by side.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use super::formats::Destination;
use super::pipelines::{Built, PipelineCell, PipelineKey};
use super::{DevicePath, Gpu, buffers};
use crate::compile::{ListedPass, PassUse, Program};
use crate::diagnostic::Diagnostic;
use crate::host::{Next, Signal, Task};
use crate::passes::{AnyPass, PassKind};
use crate::shader::scene::SceneFeatures;

/// How often a wait for the workers looks at its cancel flag.
const CANCEL_CHECK: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct BuildQueue {
    state: Mutex<QueueState>,
    /// They are woken when the next pipeline is built.
    waiters: Mutex<Vec<Waker>>,
}

#[derive(Default)]
struct QueueState {
    waiting: VecDeque<(PipelineKey, Arc<PipelineCell>)>,
    /// Those that were started since the last cancel. The others finish their pipeline and stop.
    workers: usize,
    cancels: u64,
}

impl BuildQueue {
    fn state(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn waiters(&self) -> MutexGuard<'_, Vec<Waker>> {
        self.waiters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_waiters(&self) {
        let waiters = std::mem::take(&mut *self.waiters());
        waiters.into_iter().for_each(Waker::wake);
    }

    /// The next for a worker that was started after so many cancels. Nothing means that it is dismissed.
    fn next(&self, cancels: u64) -> Option<(PipelineKey, Arc<PipelineCell>)> {
        let mut state = self.state();
        if state.cancels != cancels {
            return None;
        }
        let next = state.waiting.pop_front();
        state.workers -= usize::from(next.is_none());
        next
    }

    /// Drops what has not been started. A driver cannot be stopped, so the next save gets workers of its own.
    fn cancel(&self) {
        let mut state = self.state();
        for (_, cell) in state.waiting.drain(..) {
            cell.is_queued.store(false, Ordering::Relaxed);
        }
        state.workers = 0;
        state.cancels += 1;
        drop(state);
        // Another program may be waiting for one of them, and asks again.
        self.wake_waiters();
    }
}

/// A pipeline that a program may run on a device.
struct Need {
    key: PipelineKey,
    is_optional: bool,
    is_standby: bool,
}

/// The pipelines that a program still waits for.
pub struct Preparation {
    gpu: Gpu,
    needs: VecDeque<Need>,
    refusal: Option<Diagnostic>,
}

impl Preparation {
    /// It is ready at once if `cancel` is set.
    pub fn check(&mut self, waker: &Waker, cancel: &AtomicBool) -> Poll<Result<(), Diagnostic>> {
        let queue = &self.gpu.0.pipelines.queue;
        let mut is_waiter = false;
        while let Some(need) = self.needs.front() {
            match self.gpu.request_pipeline(&need.key) {
                None if cancel.load(Ordering::Relaxed) => {
                    queue.cancel();
                    break;
                }
                None if is_waiter => return Poll::Pending,
                // It looks once more, since a worker may have finished just now.
                None => {
                    queue.waiters().push(waker.clone());
                    is_waiter = true;
                }
                Some(Err(error)) if !need.is_optional && !need.is_standby && !self.gpu.is_lost() => {
                    return Poll::Ready(Err(error));
                }
                Some(_) => {
                    self.needs.pop_front();
                    is_waiter = false;
                }
            }
        }
        Poll::Ready(self.refusal.take().map_or(Ok(()), Err))
    }
}

impl Gpu {
    /// The pipeline if it is built. If not, a worker builds it for a later call.
    pub(super) fn request_pipeline(&self, key: &PipelineKey) -> Option<Built> {
        let cell = self.0.pipelines.cell(key);
        if let Some(built) = cell.built.get() {
            return Some(built.clone());
        }
        if !cell.is_queued.swap(true, Ordering::Relaxed) {
            let mut state = self.0.pipelines.queue.state();
            state.waiting.push_back((key.clone(), cell));
            if state.workers < self.host().workers.threads().max(1) {
                state.workers += 1;
                let task = self.builder(state.cancels);
                drop(state);
                self.host().workers.start("pipelines", task);
            }
        }
        None
    }

    /// Builds one pipeline a turn. A browser says only later whether it takes one, and the next does not wait for that.
    fn builder(&self, cancels: u64) -> Task {
        let gpu = self.clone();
        let mut unconfirmed = Vec::new();
        let mut is_dismissed = false;
        Box::new(move |waker| {
            let queue = &gpu.0.pipelines.queue;
            match (!is_dismissed).then(|| queue.next(cancels)).flatten() {
                // Its error is reported by whoever needs it.
                Some((key, _)) if gpu.host().workers.threads() > 0 => drop(gpu.pipeline(&key)),
                Some((key, cell)) => unconfirmed.push((cell, Box::pin(gpu.build(&key)))),
                None => is_dismissed = true,
            }
            unconfirmed.retain_mut(|(cell, built)| {
                built.as_mut().poll(&mut Context::from_waker(waker)).map(|built| cell.built.set(built)).is_pending()
            });
            queue.wake_waiters();
            match is_dismissed {
                false => Next::After(Duration::ZERO),
                true if unconfirmed.is_empty() => Next::Done,
                true => Next::Idle,
            }
        })
    }

    /// Whether an optional pass can be run. One that the driver refuses gives way to the plain one. One that is
    /// not built yet counts as accepted, unless the caller may wait for it.
    pub(super) fn accepts(&self, key: &PipelineKey, may_block: bool) -> bool {
        if may_block {
            self.pipeline(key).is_ok()
        } else {
            self.request_pipeline(key).is_none_or(|built| built.is_ok())
        }
    }

    /// A GPU's own rasteriser is quick, and kernels could lose to it. Another program's depth buffer is not theirs to read.
    pub(super) fn takes_fast_paths(&self) -> bool {
        self.path() == DevicePath::Software && matches!(self.destination(), Destination::Picture(_))
    }

    /// Whether a kernel blends faint sprites, which the rasteriser would round away.
    pub(super) fn layers_faint_sprites(&self) -> bool {
        !self.blends_wide() && matches!(self.destination(), Destination::Picture(_))
    }

    /// Whether a sort has a few long threads.
    pub(super) fn sorts_serially(&self) -> bool {
        self.path() == DevicePath::Software || self.0.is_llvmpipe
    }

    fn key_of(&self, pass: &AnyPass, features: &SceneFeatures) -> PipelineKey {
        let format = match pass.kind {
            PassKind::Compute => None,
            PassKind::Render(state) => Some(self.format_of(state.attachment, features)),
        };
        PipelineKey { pass: pass.clone(), format }
    }

    /// Those that are standby come last.
    fn needs(&self, program: &Program) -> Vec<Need> {
        let now = program.features;
        let mut needs = self.needs_with(program, &now);
        if now.eight_bits_if_solid {
            let other = self.needs_with(program, &SceneFeatures { eight_bits: !now.eight_bits, ..now });
            needs.extend(other.into_iter().map(|need| Need { is_standby: true, ..need }));
        }
        needs
    }

    fn needs_with(&self, program: &Program, features: &SceneFeatures) -> Vec<Need> {
        let is_run = |listed: &&ListedPass| match listed.usage {
            PassUse::Always => true,
            PassUse::Splat => self.takes_fast_paths(),
            PassUse::Layer => self.takes_fast_paths() || self.layers_faint_sprites(),
            PassUse::SerialSort => self.sorts_serially(),
            PassUse::ParallelSort => !self.sorts_serially(),
            PassUse::Post => !features.eight_bits && matches!(self.destination(), Destination::Picture(_)),
            PassUse::OnRequest => false,
        };
        let need = |listed: &ListedPass| Need {
            key: self.key_of(&listed.pass, features),
            is_optional: matches!(listed.usage, PassUse::Splat | PassUse::Layer),
            is_standby: listed.is_standby,
        };
        program.passes.iter().filter(is_run).map(need).collect()
    }

    /// Starts on the pipelines that a program's frames run, so that an error leaves the playing program alone. Those
    /// that other values of its numbers would run are built too, but are waited for only if `with_standby`.
    pub(crate) fn start_preparing(&self, program: &Program, with_standby: bool) -> Preparation {
        let refusal = buffers::check_memory(self, program).err();
        let mut needs = if refusal.is_none() { self.needs(program) } else { Vec::new() };
        let unbuilt = needs.iter().filter(|need| self.request_pipeline(&need.key).is_none()).count();
        if unbuilt > 0 {
            self.0.pipelines.age();
        }
        needs.retain(|need| with_standby || !need.is_standby);
        Preparation { gpu: self.clone(), needs: needs.into(), refusal }
    }

    /// The same, with standby. It blocks, and returns soon after `cancel` is set.
    pub(crate) fn prepare(&self, program: &Program, cancel: &AtomicBool) -> Result<(), Diagnostic> {
        let (mut preparation, signal) = (self.start_preparing(program, true), Arc::new(Signal::default()));
        let waker = Waker::from(signal.clone());
        loop {
            match preparation.check(&waker, cancel) {
                Poll::Ready(outcome) => return outcome,
                Poll::Pending => signal.wait(CANCEL_CHECK),
            }
        }
    }

    /// Builds every pass that a program lists, for every path, and gives the errors.
    #[doc(hidden)]
    pub fn check_every_pass(&self, program: &Program) -> Vec<Diagnostic> {
        program
            .passes
            .iter()
            .filter_map(|listed| self.pipeline(&self.key_of(&listed.pass, &program.features)).err())
            .collect()
    }
}
