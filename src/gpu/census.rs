//! Counts of each emitter's particles. Kernels take them while drawing, and they are read back without waiting.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::commands::{Commands, mapped, staging};
use super::simulate::Pool;
use crate::shader::abi::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub living: u32,
    pub capacity: u64,
    pub dropped: u64,
    /// Whether any has an opacity and a size above 0. Only a census that was requested tells this and the next.
    pub any_visible: bool,
    pub any_in_view: bool,
    /// Whether a snippet's loop has been cut short.
    pub capped: bool,
    /// Whether some were left out of a frame, for lack of time.
    pub rationed: bool,
}

/// A census on its way back from the GPU.
pub struct Counting {
    /// What the CPU knows of it.
    known: Vec<Census>,
    staged: wgpu::Buffer,
    arrived: Arc<AtomicBool>,
}

impl Counting {
    /// Submits the commands so far, and asks for what they counted.
    pub fn start(commands: &mut Commands, known: Vec<Census>, pools: &[(usize, &Pool)]) -> Self {
        let byte = |emitter: usize, word: u32| (emitter as u64 * u64::from(STATUS_WORDS) + u64::from(word)) * 4;
        let (status, staged) = (commands.status.clone(), staging(&commands.gpu, byte(known.len().max(1), 0)));
        commands.copy(&status, 0..staged.size(), &staged, 0);
        commands.zero(&status);
        for (emitter, pool) in pools {
            let dropped = u64::from(POOL_DROPPED) * 4;
            commands.copy(&pool.words, dropped..dropped + 4, &staged, byte(*emitter, STATUS_DROPPED));
        }
        commands.submit();
        let arrived = Arc::new(AtomicBool::new(false));
        let on_arrival = arrived.clone();
        staged.map_async(wgpu::MapMode::Read, .., move |_| on_arrival.store(true, Ordering::Release));
        Self { known, staged, arrived }
    }

    pub fn has_arrived(&self) -> bool {
        self.arrived.load(Ordering::Acquire)
    }

    pub fn finish(self) -> Vec<Census> {
        let words: Vec<u32> = mapped(&self.staged);
        let complete = |(known, words): (Census, &[u32])| Census {
            living: words[STATUS_LIVING as usize],
            dropped: known.dropped + u64::from(words[STATUS_DROPPED as usize]),
            any_visible: words[STATUS_SEEN as usize] >= SEEN_VISIBLE,
            any_in_view: words[STATUS_SEEN as usize] >= SEEN_IN_VIEW,
            capped: known.capped || words[STATUS_CAPPED as usize] != 0,
            rationed: words[STATUS_RATIONED as usize] != 0,
            ..known
        };
        self.known.into_iter().zip(words.chunks(STATUS_WORDS as usize)).map(complete).collect()
    }
}
