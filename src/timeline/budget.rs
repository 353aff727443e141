//! The bound on the timeline's memory, and what is said when a scene passes it.

use crate::diagnostic::Diagnostic;
use crate::effect::Emitter;
use crate::limits;

#[derive(Default)]
pub(super) struct Budget {
    bytes: usize,
    /// About the first emitter that was stopped.
    pub problem: Option<Diagnostic>,
}

impl Budget {
    pub fn spend(&mut self, bytes: usize) {
        self.bytes += bytes;
    }

    pub fn is_spent(&self) -> bool {
        self.bytes > limits::TIMELINE_BYTES
    }

    pub fn refuse(&mut self, emitter: &Emitter) {
        let name = &emitter.name;
        self.problem.get_or_insert_with(|| {
            Diagnostic::error(format!("`{}` has more events and changes of rate than the timeline holds", name.name))
                .at(&name.span)
                .hint("send fewer events, use a plain number for `spawn_rate`, or add `scene().loop_time(60);`")
        });
    }
}
