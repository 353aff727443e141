// One round of a stable radix sort, for a GPU's thousands of threads. A workgroup has a thread for each digit, and
// takes a block of items, one item a thread at a time. Atomics only add and set bits, so every run gives one result.

const MASK_WORDS = DIGITS / 32u;

var<workgroup> histogram: array<atomic<u32>, DIGITS>;
var<workgroup> sums: array<u32, DIGITS>;
// For each digit, a bit for each thread whose item has it.
var<workgroup> holders: array<atomic<u32>, DIGITS * MASK_WORDS>;

// The sum of the values of the threads before this one. Afterwards `sums` holds the sums up to and with each thread.
fn exclusive_sum(thread: u32, value: u32) -> u32 {
    var sum = value;
    sums[thread] = sum;
    for (var stride = 1u; stride < DIGITS; stride *= 2u) {
        workgroupBarrier();
        sum += select(0u, sums[max(thread, stride) - stride], thread >= stride);
        workgroupBarrier();
        sums[thread] = sum;
    }
    workgroupBarrier();
    return sum - value;
}

@compute @workgroup_size(DIGITS)
fn count_digits(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = item_count();
    let end = min((group.x + 1u) * SORT_BLOCK, count);
    for (var item = group.x * SORT_BLOCK + thread; item < end; item += DIGITS) {
        atomicAdd(&histogram[digit_of(words[params.keys_at + item])], 1u);
    }
    workgroupBarrier();
    if group.x < block_count(count) {
        words[counter(group.x, thread)] = atomicLoad(&histogram[thread]);
    }
}

// The prefix sum of one digit's counters across the blocks, by a workgroup in which each thread takes a run of blocks.
@compute @workgroup_size(DIGITS)
fn sum_digits(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let digit = group.x;
    let blocks = block_count(item_count());
    let run = (blocks + DIGITS - 1u) / DIGITS;
    let end = min((thread + 1u) * run, blocks);
    var own = 0u;
    for (var block = thread * run; block < end; block++) {
        own += words[counter(block, digit)];
    }
    var sum = exclusive_sum(thread, own);
    for (var block = thread * run; block < end; block++) {
        let count = words[counter(block, digit)];
        words[counter(block, digit)] = sum;
        sum += count;
    }
    if thread == 0u {
        words[counter(blocks, digit)] = sums[DIGITS - 1u];
    }
}

@compute @workgroup_size(DIGITS)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = item_count();
    let blocks = block_count(count);
    let lower_digits = exclusive_sum(thread, words[counter(blocks, thread)]);
    // From here on `sums` holds the next free place for each digit.
    sums[thread] = lower_digits + words[counter(min(group.x, blocks), thread)];
    for (var offset = 0u; offset < SORT_BLOCK; offset += DIGITS) {
        let item = group.x * SORT_BLOCK + offset + thread;
        let key = words[params.keys_at + min(item, count)];
        let mask = digit_of(key) * MASK_WORDS;
        if item < count {
            atomicOr(&holders[mask + thread / 32u], 1u << (thread % 32u));
        }
        workgroupBarrier();
        if item < count {
            var rank = countOneBits(atomicLoad(&holders[mask + thread / 32u]) & ((1u << (thread % 32u)) - 1u));
            for (var word = 0u; word < thread / 32u; word++) {
                rank += countOneBits(atomicLoad(&holders[mask + word]));
            }
            place_item(item, key, sums[digit_of(key)] + rank);
        }
        workgroupBarrier();
        for (var word = 0u; word < MASK_WORDS; word++) {
            sums[thread] += countOneBits(atomicExchange(&holders[thread * MASK_WORDS + word], 0u));
        }
        workgroupBarrier();
    }
}
