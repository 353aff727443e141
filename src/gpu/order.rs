//! Sorting, picking and counting on the GPU: the commands for `order.wgsl` and `ledger.wgsl`.

use super::Gpu;
use super::bindings::Group;
use super::commands::{Command, Commands, Inputs, Orders, Threads};
use crate::shader::abi::{DIGIT_BITS, NOWHERE, ORDER_GROUP, Ordering, Tally};
use crate::shader::template::{Recipe, Template};

/// Up to this many items, comparing all with all is quicker than the nine dispatches of a sort.
const FEW: u32 = 192;
/// Below this many items, one thread picks them sooner than a second dispatch would start.
const LONE_PICK: u32 = 128;
const SOFTWARE_LONE_PICK: u32 = 2_048;

pub const SORT_KERNELS: [&str; 3] = ["count_digits", "sum_digits", "scatter"];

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
        let (count_at, count) = (self.count_at.unwrap_or(NOWHERE), self.most);
        Ordering { count_at, count, block: self.block(), values_at: NOWHERE, ..Default::default() }
    }
}

/// The words that picking needs: the flags, the list that it makes, and its counters.
pub fn pick_words(most: u64) -> u64 {
    2 * most + most.isqrt() + 4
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

    /// A stable sort by the low `bits` of the keys that lie at the start of `sort_words`.
    pub(super) fn sort(&mut self, words: &wgpu::Buffer, items: Items, keys_at: u32, bits: u32) -> Sorted {
        let part = |index: u32| keys_at + index * items.most;
        let mut task = Ordering { keys_at, counters_at: part(4), ..items.task() };
        for pass in 0..bits.div_ceil(DIGIT_BITS) {
            (task.shift, task.new_keys_at, task.new_values_at) =
                (pass * DIGIT_BITS, part(1 - pass % 2), part(3 - pass % 2));
            let job = self.push(&[task]);
            if items.most <= FEW {
                self.order("rank", words, job, Threads::Groups(items.most.div_ceil(ORDER_GROUP)));
                break;
            }
            for (entry, threads) in SORT_KERNELS.into_iter().zip([items.blocks(), 1 << DIGIT_BITS, items.blocks()]) {
                self.order(entry, words, job, Threads::Groups(threads.div_ceil(ORDER_GROUP)));
            }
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

    fn ledger(&mut self, entry: &'static str, buffers: [Option<&wgpu::Buffer>; 3], task: Tally, threads: u32) {
        let (job, groups) = (self.push(&[task]), vec![self.buffers(Group::Words, buffers)]);
        let (pipeline, inputs) = (kernel(&self.gpu, Template::Ledger, entry), Inputs { job, ..Default::default() });
        self.add(Command::Dispatch {
            pipeline,
            inputs,
            groups,
            threads: Threads::Groups(threads.div_ceil(ORDER_GROUP)),
        });
    }

    /// Runs an entry of `ledger.wgsl` that starts with a pick.
    fn pick_with(&mut self, entry: &'static str, buffers: [Option<&wgpu::Buffer>; 3], pick: &Pick, task: Tally) {
        let Items { most, count_at } = pick.items;
        let alone = most < if self.gpu.is_software() { SOFTWARE_LONE_PICK } else { LONE_PICK };
        let block = if alone { most + 1 } else { pick.items.block() };
        let counters_at = pick.list_at() + most;
        let task = Tally {
            count_at: count_at.expect("a pick's items are counted on the GPU"),
            counts: 1,
            lists: alone.into(),
            block,
            flags_at: pick.flags_at,
            bit: pick.bit,
            slots_at: pick.slots_at.unwrap_or(NOWHERE),
            list_at: pick.list_at(),
            counters_at,
            total_at: pick.total_at,
            ..task
        };
        self.ledger(entry, buffers, task, most / block + 1);
        if !alone {
            self.ledger(entry, buffers, Tally { count_at: counters_at, counts: 0, lists: 1, ..task }, most / block + 1);
        }
    }

    pub(super) fn pick(&mut self, words: &wgpu::Buffer, pick: &Pick) {
        self.pick_with("pick", [Some(words), None, None], pick, Tally::default());
    }

    /// Runs an entry of `ledger.wgsl`, with its pick if it starts with one, and gives the orders that it writes.
    pub(super) fn tally(
        &mut self,
        entry: &'static str,
        words: &wgpu::Buffer,
        pick: Option<(&Pick, &wgpu::Buffer)>,
        task: Tally,
    ) -> Orders {
        let (orders, at) = self.blank_orders();
        let task = Tally { orders_at: (at / 4) as u32, ..task };
        match pick {
            Some((pick, inbox)) => self.pick_with(entry, [Some(words), Some(inbox), Some(&orders)], pick, task),
            None => self.ledger(entry, [Some(words), None, Some(&orders)], task, 1),
        }
        Orders::Written(orders, at)
    }
}
