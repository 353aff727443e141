//! Walks a program's list of passes, and builds their pipelines on workers, side by side.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::formats::Destination;
use super::pipelines::{Built, PipelineCell, PipelineKey};
use super::{DevicePath, Gpu, buffers};
use crate::compile::{ListedPass, PassUse, Program};
use crate::diagnostic::Diagnostic;
use crate::passes::{AnyPass, PassKind};
use crate::shader::scene::SceneFeatures;

/// How often a wait for the workers looks at its cancel flag.
const CANCEL_CHECK: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct BuildQueue {
    state: Mutex<QueueState>,
    finished_one: Condvar,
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

    /// Drops what has not been started. A driver cannot be stopped, so the next save gets workers of its own.
    fn cancel(&self) {
        let mut state = self.state();
        for (_, cell) in state.waiting.drain(..) {
            cell.is_queued.store(false, Ordering::Relaxed);
        }
        state.workers = 0;
        state.cancels += 1;
    }
}

/// A pipeline that a program may run on a device.
struct Need {
    key: PipelineKey,
    is_optional: bool,
    is_standby: bool,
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
            if state.workers < std::thread::available_parallelism().map_or(1, usize::from) {
                state.workers += 1;
                let (gpu, cancels) = (self.clone(), state.cancels);
                drop(state);
                self.host().workers.spawn("pipelines", Box::new(move || gpu.build_queued(cancels)));
            }
        }
        None
    }

    fn build_queued(&self, cancels: u64) {
        let queue = &self.0.pipelines.queue;
        loop {
            let mut state = queue.state();
            queue.finished_one.notify_all();
            if state.cancels != cancels {
                return;
            }
            let Some((key, _)) = state.waiting.pop_front() else {
                state.workers -= 1;
                return;
            };
            drop(state);
            // Its error is reported by whoever needs it.
            drop(self.pipeline(&key));
        }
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

    /// Builds the pipelines that a program's frames run, so that an error leaves the playing program alone. Those that
    /// other values of its numbers would run are built too, but are waited for only if `with_standby`.
    ///
    /// It blocks, and returns soon after `cancel` is set.
    pub(crate) fn prepare(&self, program: &Program, with_standby: bool, cancel: &AtomicBool) -> Result<(), Diagnostic> {
        buffers::check_memory(self, program)?;
        let needs = self.needs(program);
        let unbuilt = needs.iter().filter(|need| self.request_pipeline(&need.key).is_none()).count();
        if unbuilt > 0 {
            self.0.pipelines.age();
        }
        let queue = &self.0.pipelines.queue;
        for need in needs.iter().filter(|need| with_standby || !need.is_standby) {
            let built = loop {
                if let Some(built) = self.request_pipeline(&need.key) {
                    break built;
                }
                if cancel.load(Ordering::Relaxed) {
                    queue.cancel();
                    return Ok(());
                }
                let state = queue.state();
                if self.0.pipelines.cell(&need.key).built.get().is_none() {
                    drop(queue.finished_one.wait_timeout(state, CANCEL_CHECK));
                }
            };
            match built {
                Err(error) if !need.is_optional && !need.is_standby && !self.is_lost() => return Err(error),
                _ => {}
            }
        }
        Ok(())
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
