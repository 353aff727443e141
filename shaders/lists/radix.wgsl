// What the two radix sorts share. Keys, values and counters all lie in `words`, at the places that `params` names.

const DIGITS = 1u << DIGIT_BITS;

fn item_count() -> u32 {
    if params.count_at == NOWHERE {
        return params.count;
    }
    return words[params.count_at];
}

fn block_count(items: u32) -> u32 {
    return (items + params.block_length - 1u) / params.block_length;
}

// There is one row of counters for each block, and a last row of totals.
fn counter(block: u32, digit: u32) -> u32 {
    return params.counters_at + block * DIGITS + digit;
}

fn digit_of(key: u32) -> u32 {
    return (key >> params.shift) % DIGITS;
}

// Writes an item's key and value at their place in the sorted lists. In the first round a value is the item's number.
fn place_item(item: u32, key: u32, place: u32) {
    var value = item;
    if params.values_at != NOWHERE {
        value = words[params.values_at + item];
    }
    words[params.new_values_at + place] = value;
    words[params.new_keys_at + place] = key;
}
