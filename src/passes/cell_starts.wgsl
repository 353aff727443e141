// For each cell of the neighbour grid, finds the place at which its key starts among the sorted keys.

@compute @workgroup_size(GROUP)
fn cell_starts(@builtin(global_invocation_id) invocation: vec3u) {
    let key = constants.first_thread + invocation.x;
    var low = 0u;
    for (var high = pool[POOL_LISTED]; low < high;) {
        let middle = (low + high) / 2u;
        if pool[params.sorted_keys_at + middle] < key { low = middle + 1u; } else { high = middle; }
    }
    pool[params.starts_at + key] = low;
}
