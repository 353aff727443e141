//! Sorts and compacts lists on the GPU, and runs passes over lists whose length only the GPU knows.

use super::DevicePath;
use super::commands::{Commands, Indirect, Threads};
use crate::compile::SortPasses;
use crate::passes::Pass;
use crate::passes::binding::Binding;
use crate::passes::groups::{CompactionBindings, CompactionParams, SortBindings, SortParams};
use crate::passes::indirect::{IndirectBindings, IndirectParams};
use crate::shader::abi::{DIGIT_BITS, NOWHERE, SERIAL_GROUP, SORT_BLOCK};

/// Up to this many items, comparing all with all is quicker than the nine dispatches of a radix sort.
const FEW: u32 = 192;
const DIGITS: u32 = 1 << DIGIT_BITS;

/// A number of items.
#[derive(Clone, Copy)]
pub struct Items {
    pub most: u32,
    /// The word that holds the true number, if only the GPU knows it.
    pub count_at: Option<u32>,
}

/// The items that one thread takes. With blocks as long as they are many, none has much more to do than the root of
/// the whole. An odd length keeps the threads off each other's cache lines.
fn serial_block(items: u32) -> u32 {
    items.isqrt().max(128) | 1
}

/// The words that compaction needs: the flags, the list that it makes, and its counters.
pub fn compaction_words(most: u64) -> u64 {
    2 * most + most.isqrt() + 4
}

/// The words that either sort needs: keys and values, twice each, and counters.
pub fn sort_words(most: u64) -> u64 {
    let shortest_block = most.isqrt().clamp(128, SORT_BLOCK.into());
    4 * most + (most / shortest_block + 2) * u64::from(DIGITS)
}

/// Lists the items whose flags have a bit set, in order, and the others after them.
pub struct Compaction<'a> {
    pub words: &'a wgpu::Buffer,
    /// The most items, and the word that holds their true number.
    pub most: u32,
    pub count_at: u32,
    /// The start of [`compaction_words`], where the flags lie.
    pub flags_at: u32,
    pub bit: u32,
    /// A pool's slots, to list in place of the items' numbers.
    pub slots_at: Option<u32>,
}

impl Compaction<'_> {
    pub fn list_at(&self) -> u32 {
        self.flags_at + self.most
    }
}

/// Where a sort left its results.
pub struct Sorted {
    pub keys_at: u32,
    pub list_at: u32,
}

impl Commands {
    /// A stable sort by the low `bits` of the keys that lie at the start of [`sort_words`].
    pub fn sort(&mut self, passes: &SortPasses, words: &wgpu::Buffer, items: Items, keys_at: u32, bits: u32) -> Sorted {
        let is_serial = self.gpu.sorts_serially();
        let part = |index: u32| keys_at + index * items.most;
        let mut params = SortParams {
            count_at: items.count_at.unwrap_or(NOWHERE),
            count: items.most,
            block_length: if is_serial { serial_block(items.most) } else { SORT_BLOCK },
            keys_at,
            values_at: NOWHERE,
            counters_at: part(4),
            ..Default::default()
        };
        let blocks = items.most.div_ceil(params.block_length);
        let (kernels, groups) = match is_serial {
            true => (&passes.serial, [blocks, DIGITS, blocks].map(|threads| threads.div_ceil(SERIAL_GROUP))),
            false => (&passes.parallel, [blocks, DIGITS, blocks]),
        };
        for round in 0..bits.div_ceil(DIGIT_BITS) {
            params.shift = round * DIGIT_BITS;
            params.new_keys_at = part(1 - round % 2);
            params.new_values_at = part(3 - round % 2);
            let bindings = SortBindings { params: params.into(), words: words.into() };
            if items.most <= FEW {
                self.dispatch(&passes.rank, bindings, Threads::groups(items.most.div_ceil(SERIAL_GROUP), items.most));
                break;
            }
            for (kernel, groups) in kernels.iter().zip(groups) {
                self.dispatch(kernel, bindings.clone(), Threads::groups(groups, items.most));
            }
            params.keys_at = params.new_keys_at;
            params.values_at = params.new_values_at;
        }
        Sorted { keys_at: params.new_keys_at, list_at: params.new_values_at }
    }

    /// Runs a pass that starts with a compaction. `bindings` adds the pass's own.
    pub fn compact<B: Binding>(
        &mut self,
        pass: &Pass<B>,
        list: &Compaction,
        bindings: impl Fn(CompactionBindings) -> B,
    ) {
        // Below this many items, one thread lists them sooner than a second dispatch would start.
        let is_one_block = list.most < if self.gpu.path() == DevicePath::Software { 2_048 } else { 128 };
        let block_length = if is_one_block { list.most + 1 } else { serial_block(list.most) };
        let counters_at = list.list_at() + list.most;
        let first = CompactionParams {
            count_at: list.count_at,
            counts: 1,
            lists: is_one_block.into(),
            block_length,
            flags_at: list.flags_at,
            bit: list.bit,
            slots_at: list.slots_at.unwrap_or(NOWHERE),
            list_at: list.list_at(),
            counters_at,
        };
        let second =
            (!is_one_block).then_some(CompactionParams { count_at: counters_at, counts: 0, lists: 1, ..first });
        let groups = (list.most / block_length + 1).div_ceil(SERIAL_GROUP);
        for params in std::iter::once(first).chain(second) {
            let shared = CompactionBindings { compaction: params.into(), words: list.words.into() };
            self.dispatch(pass, bindings(shared), Threads::groups(groups, list.most));
        }
    }

    /// Has the arguments written for a part of a list whose length lies in `counters`.
    pub fn write_indirect(
        &mut self,
        pass: &Pass<IndirectBindings>,
        counters: &wgpu::Buffer,
        params: IndirectParams,
    ) -> Indirect {
        let arguments = self.new_indirect();
        let bindings = IndirectBindings {
            params: IndirectParams { indirect_at: arguments.index, ..params }.into(),
            counters: counters.into(),
            indirect: (&arguments.buffer).into(),
        };
        self.dispatch(pass, bindings, Threads::groups(1, 1));
        arguments
    }
}
