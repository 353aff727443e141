//! Counts of each emitter's particles. Passes take them while drawing, and a later frame collects them.

use super::Gpu;
use super::buffers::buffer;
use super::context::FrameContext;
use super::simulate::Pool;
use super::ticket::Ticket;
use crate::limits;
use crate::shader::abi::*;

/// What a frame found of one emitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The particles that are alive.
    pub living: u32,
    /// The most that may be.
    pub capacity: u64,
    /// Births that found no room.
    pub dropped: u64,
    /// Whether any has an opacity and a size above 0. Only statistics that were requested tell this and the next.
    pub any_visible: bool,
    /// Whether any such lies in the picture.
    pub any_in_view: bool,
    /// Whether a snippet's loop has been cut short.
    pub loop_capped: bool,
    /// Whether some were left out of a frame, because its budget was used up.
    pub over_budget: bool,
    /// Why a particle has ended with a value that is not finite, if one has.
    pub(crate) not_finite: Option<NotFinite>,
    /// The `HIDDEN_BY_` code of such a value that has hidden one, or 0.
    pub(crate) hidden_by: u32,
}

/// What gave a particle a value that is not finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotFinite {
    Birth,
    Motion,
    Update,
    Force(usize),
}

impl NotFinite {
    fn of_code(code: u32) -> Option<Self> {
        match code {
            NOT_FINITE_BIRTH => Some(Self::Birth),
            NOT_FINITE_MOTION => Some(Self::Motion),
            NOT_FINITE_UPDATE => Some(Self::Update),
            _ => code.checked_sub(NOT_FINITE_FORCE).map(|index| Self::Force(index as usize)),
        }
    }
}

/// Which statistics a frame takes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Counting {
    pub living: bool,
    pub sight: bool,
}

impl Counting {
    pub fn is_any(self) -> bool {
        self.living || self.sight
    }
}

pub fn new_buffer(gpu: &Gpu) -> wgpu::Buffer {
    use wgpu::BufferUsages as Usage;
    // The scene's axes are three more emitters.
    buffer(gpu, "statistics", byte(limits::EMITTERS + 3, 0), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
}

fn byte(emitter: usize, word: u32) -> u64 {
    (emitter as u64 * u64::from(STATISTIC_WORDS) + u64::from(word)) * 4
}

/// Asks for what the commands so far have counted, to complete what the CPU knows. The counts start again from 0.
pub fn read(cx: &mut FrameContext, known: Vec<Statistics>, pools: &[(usize, &Pool)]) -> Ticket<Vec<Statistics>> {
    for (emitter, pool) in pools {
        let from = u64::from(POOL_DROPPED) * 4..u64::from(POOL_NOT_FINITE + 1) * 4;
        cx.commands.copy(&pool.words, from, cx.statistics, byte(*emitter, STATISTIC_DROPPED));
    }
    let words = cx.commands.read(cx.statistics, 0..byte(known.len(), 0));
    cx.commands.zero(cx.statistics);
    words.map(|words| {
        let complete = |(known, words): (Statistics, &[u32])| {
            let word = |index: u32| words[index as usize];
            Statistics {
                living: word(STATISTIC_LIVING),
                capacity: known.capacity,
                dropped: known.dropped + u64::from(word(STATISTIC_DROPPED)),
                any_visible: word(STATISTIC_SEEN) >= SEEN_VISIBLE,
                any_in_view: word(STATISTIC_SEEN) >= SEEN_IN_VIEW,
                loop_capped: known.loop_capped || word(STATISTIC_LOOP_CAPPED) + word(STATISTIC_STEP_LOOP_CAPPED) != 0,
                over_budget: word(STATISTIC_OVER_BUDGET) != 0,
                not_finite: NotFinite::of_code(word(STATISTIC_NOT_FINITE)),
                hidden_by: word(STATISTIC_HIDDEN),
            }
        };
        known.into_iter().zip(words.chunks(STATISTIC_WORDS as usize)).map(complete).collect()
    })
}
