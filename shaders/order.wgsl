// The one stable sort, a digit at a time.
//
// Each thread takes a block of items in order, so there are no barriers or atomics and the result is the same on
// every run. Everything lies in one buffer, at the places that the task names.

@group(0) @binding(1) var<uniform> bound_task: Ordering;
@group(1) @binding(0) var<storage, read_write> words: array<u32>;

const DIGITS = 1u << DIGIT_BITS;

var<private> task: Ordering;

// Gives the number of items. The task is copied for the reasons of `take_uniforms` in `frame.wgsl`.
fn take_task(at: vec3u) -> u32 {
    task = bound_task;
    if at.z > 0u {
        task = Ordering();
    }
    if task.count_at == NOWHERE {
        return task.count;
    }
    return words[task.count_at];
}

// One row of counters for each block, and a last row of totals.
fn counter(block: u32, digit: u32) -> u32 {
    return task.counters_at + block * DIGITS + digit;
}

fn digit_of(key: u32) -> u32 {
    return (key >> task.shift) % DIGITS;
}

fn value_at(item: u32) -> u32 {
    if task.values_at == NOWHERE {
        return item;
    }
    return words[task.values_at + item];
}

fn blocks_of(count: u32) -> u32 {
    return (count + task.block - 1u) / task.block;
}

@compute @workgroup_size(ORDER_GROUP)
fn count_digits(@builtin(global_invocation_id) at: vec3u) {
    let count = take_task(at);
    if at.x >= blocks_of(count) {
        return;
    }
    for (var digit = 0u; digit < DIGITS; digit++) {
        words[counter(at.x, digit)] = 0u;
    }
    let end = min((at.x + 1u) * task.block, count);
    for (var item = at.x * task.block; item < end; item++) {
        words[counter(at.x, digit_of(words[task.keys_at + item]))] += 1u;
    }
}

// The prefix sum of each digit's counters, across the blocks.
@compute @workgroup_size(ORDER_GROUP)
fn sum_digits(@builtin(global_invocation_id) at: vec3u) {
    let blocks = blocks_of(take_task(at));
    var sum = 0u;
    for (var block = 0u; block < blocks; block++) {
        let count = words[counter(block, at.x)];
        words[counter(block, at.x)] = sum;
        sum += count;
    }
    words[counter(blocks, at.x)] = sum;
}

@compute @workgroup_size(ORDER_GROUP)
fn scatter(@builtin(global_invocation_id) at: vec3u) {
    let count = take_task(at);
    let blocks = blocks_of(count);
    if at.x >= blocks {
        return;
    }
    var lower = 0u;
    for (var digit = 0u; digit < DIGITS; digit++) {
        words[counter(at.x, digit)] += lower;
        lower += words[counter(blocks, digit)];
    }
    let end = min((at.x + 1u) * task.block, count);
    for (var item = at.x * task.block; item < end; item++) {
        let key = words[task.keys_at + item];
        let place = words[counter(at.x, digit_of(key))];
        words[counter(at.x, digit_of(key))] = place + 1u;
        words[task.new_values_at + place] = value_at(item);
        words[task.new_keys_at + place] = key;
    }
}

// The whole sort at once, for a few items: each counts those that go before it.
@compute @workgroup_size(ORDER_GROUP)
fn rank(@builtin(global_invocation_id) at: vec3u) {
    let count = take_task(at);
    if at.x >= count {
        return;
    }
    let key = words[task.keys_at + at.x];
    var place = 0u;
    for (var item = 0u; item < count; item++) {
        place += u32(words[task.keys_at + item] < key + u32(item < at.x));
    }
    words[task.new_values_at + place] = at.x;
    words[task.new_keys_at + place] = key;
}

// For each possible key, the place at which it starts among the sorted keys.
@compute @workgroup_size(GROUP)
fn find_starts(@builtin(global_invocation_id) at: vec3u) {
    var low = 0u;
    for (var high = take_task(at); low < high;) {
        let middle = (low + high) / 2u;
        if words[task.keys_at + middle] < at.x { low = middle + 1u; } else { high = middle; }
    }
    words[task.new_values_at + at.x] = low;
}
