// A whole stable sort in one dispatch, for a few items: each counts those that go before it.

@compute @workgroup_size(SERIAL_GROUP)
fn rank_sort(@builtin(global_invocation_id) invocation: vec3u) {
    let own = invocation.x;
    let count = item_count();
    if own >= count {
        return;
    }
    let key = words[params.keys_at + own];
    var place = 0u;
    for (var item = 0u; item < count; item++) {
        place += u32(words[params.keys_at + item] < key + u32(item < own));
    }
    place_item(own, key, place);
}
