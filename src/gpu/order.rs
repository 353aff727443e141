//! Sorting, picking and counting on the GPU: the commands for `order.wgsl` and `ledger.wgsl`.

use super::Gpu;
use super::bindings::Group;
use super::commands::{Command, Commands, Inputs, Orders, Threads};
use crate::shader::abi::{NOWHERE, ORDER_GROUP, Ordering, Tally};
use crate::shader::template::{Recipe, Template};

const DIGIT_BITS: u32 = 8;
/// Up to this many items, comparing all with all is quicker than the nine dispatches of a sort.
const FEW: u32 = 192;

pub const PICK_KERNELS: [&str; 3] = ["count_digits", "sum_digits", "scatter"];

pub fn kernel(gpu: &Gpu, template: Template, entry: &'static str) -> wgpu::ComputePipeline {
    gpu.kernel(&gpu.shader(template, Recipe::default()), entry, &[Group::Words])
}

/// A number of items.
#[derive(Clone, Copy)]
pub struct Items {
    pub most: u32,
    /// The word that holds the true number, if only the GPU knows it.
    pub count_at: Option<u32>,
}

impl Items {
    /// With blocks as long as they are many, no thread has much more to do than the root of the whole.
    /// An odd length keeps the threads off each other's cache lines.
    fn block(self) -> u32 {
        self.most.isqrt().max(128) | 1
    }

    fn blocks(self) -> u32 {
        self.most.div_ceil(self.block())
    }

    fn task(self) -> Ordering {
        let (count_at, count) = self.count_at.map_or((NOWHERE, self.most), |at| (at, 1));
        Ordering {
            count_at,
            count,
            block: self.block(),
            values_at: NOWHERE,
            new_keys_at: NOWHERE,
            total_at: NOWHERE,
            ..Default::default()
        }
    }
}

/// The words that picking needs: the flags, the list that it makes, and its counters.
pub fn pick_words(most: u64) -> u64 {
    2 * most + 2 * (most.isqrt() + 4)
}

/// The words that sorting needs: keys and values, twice each, and counters.
pub fn sort_words(most: u64) -> u64 {
    4 * most + ((most / most.isqrt().max(128) + 2) << DIGIT_BITS)
}

/// Lists the items whose flags have a bit set, in order, and the others after them.
pub struct Pick {
    pub items: Items,
    /// The start of `pick_words`, where the flags lie.
    pub flags_at: u32,
    pub bit: u32,
    /// A pool's slots, to list in place of the items' numbers.
    pub slots_at: Option<u32>,
    pub total_at: u32,
}

impl Pick {
    pub fn list_at(&self) -> u32 {
        self.flags_at + self.items.most
    }
}

/// Where a sort left its results.
pub struct Sorted {
    pub keys_at: u32,
    pub list_at: u32,
}

impl Commands {
    fn order(&mut self, entry: &'static str, words: &wgpu::Buffer, job: u32, threads: Threads) {
        let (pipeline, groups) =
            (kernel(&self.gpu, Template::Order, entry), vec![self.buffers(Group::Words, [Some(words), None, None])]);
        self.add(Command::Dispatch { pipeline, inputs: Inputs { job, ..Default::default() }, groups, threads });
    }

    fn order_by_digit(&mut self, words: &wgpu::Buffer, items: Items, task: Ordering) {
        let job = self.push(&[task]);
        for (entry, threads) in PICK_KERNELS.into_iter().zip([items.blocks(), task.mask + 1, items.blocks()]) {
            self.order(entry, words, job, Threads::Groups(threads.div_ceil(ORDER_GROUP)));
        }
    }

    pub(super) fn pick(&mut self, words: &wgpu::Buffer, pick: &Pick) {
        let task = Ordering {
            flip: u32::MAX,
            shift: pick.bit,
            mask: 1,
            keys_at: pick.flags_at,
            values_at: pick.slots_at.unwrap_or(NOWHERE),
            values_xor: u32::MAX,
            new_values_at: pick.list_at(),
            counters_at: pick.list_at() + pick.items.most,
            total_at: pick.total_at,
            ..pick.items.task()
        };
        self.order_by_digit(words, pick.items, task);
    }

    /// A stable sort by the low `bits` of the keys that lie at the start of `sort_words`.
    pub(super) fn sort(&mut self, words: &wgpu::Buffer, items: Items, keys_at: u32, bits: u32) -> Sorted {
        let part = |index: u32| keys_at + index * items.most;
        let mut task = Ordering { mask: (1 << DIGIT_BITS) - 1, keys_at, counters_at: part(4), ..items.task() };
        for pass in 0..bits.div_ceil(DIGIT_BITS) {
            (task.shift, task.new_keys_at, task.new_values_at) =
                (pass * DIGIT_BITS, part(1 - pass % 2), part(3 - pass % 2));
            if items.most <= FEW {
                let job = self.push(&[task]);
                self.order("rank", words, job, Threads::Groups(items.most.div_ceil(ORDER_GROUP)));
                break;
            }
            self.order_by_digit(words, items, task);
            (task.keys_at, task.values_at) = (task.new_keys_at, task.new_values_at);
        }
        Sorted { keys_at: task.new_keys_at, list_at: task.new_values_at }
    }

    /// Writes, for each of `keys` possible keys, where it starts among the sorted ones.
    pub(super) fn find_starts(
        &mut self,
        words: &wgpu::Buffer,
        items: Items,
        sorted: &Sorted,
        keys: u32,
        starts_at: u32,
    ) {
        let job = self.push(&[Ordering { keys_at: sorted.keys_at, new_values_at: starts_at, ..items.task() }]);
        self.order("find_starts", words, job, Threads::count(keys));
    }

    /// Runs an entry of `ledger.wgsl`, and gives the orders that it writes.
    pub(super) fn tally(
        &mut self,
        entry: &'static str,
        words: &wgpu::Buffer,
        inbox: Option<&wgpu::Buffer>,
        task: Tally,
    ) -> Orders {
        let (orders, at) = self.blank_orders();
        let job = self.push(&[Tally { orders_at: (at / 4) as u32, ..task }]);
        let groups = vec![self.buffers(Group::Words, [Some(words), inbox, Some(&orders)])];
        let (pipeline, inputs) = (kernel(&self.gpu, Template::Ledger, entry), Inputs { job, ..Default::default() });
        self.add(Command::Dispatch { pipeline, inputs, groups, threads: Threads::Groups(1) });
        Orders::Written(orders, at)
    }
}
