// One round of a stable radix sort, for a driver that runs on a few cores and is slow at barriers.
// Each thread takes a long block of items in order.

@compute @workgroup_size(SERIAL_GROUP)
fn count_digits(@builtin(global_invocation_id) invocation: vec3u) {
    let block = invocation.x;
    let count = item_count();
    if block >= block_count(count) {
        return;
    }
    for (var digit = 0u; digit < DIGITS; digit++) {
        words[counter(block, digit)] = 0u;
    }
    let end = min((block + 1u) * params.block_length, count);
    for (var item = block * params.block_length; item < end; item++) {
        words[counter(block, digit_of(words[params.keys_at + item]))] += 1u;
    }
}

// The prefix sum of each digit's counters, across the blocks.
@compute @workgroup_size(SERIAL_GROUP)
fn sum_digits(@builtin(global_invocation_id) invocation: vec3u) {
    let digit = invocation.x;
    let blocks = block_count(item_count());
    var sum = 0u;
    for (var block = 0u; block < blocks; block++) {
        let count = words[counter(block, digit)];
        words[counter(block, digit)] = sum;
        sum += count;
    }
    words[counter(blocks, digit)] = sum;
}

@compute @workgroup_size(SERIAL_GROUP)
fn scatter(@builtin(global_invocation_id) invocation: vec3u) {
    let block = invocation.x;
    let count = item_count();
    let blocks = block_count(count);
    if block >= blocks {
        return;
    }
    var lower = 0u;
    for (var digit = 0u; digit < DIGITS; digit++) {
        words[counter(block, digit)] += lower;
        lower += words[counter(blocks, digit)];
    }
    let end = min((block + 1u) * params.block_length, count);
    for (var item = block * params.block_length; item < end; item++) {
        let key = words[params.keys_at + item];
        let place = words[counter(block, digit_of(key))];
        words[counter(block, digit_of(key))] = place + 1u;
        place_item(item, key, place);
    }
}
