// Compacts a pool's survivors, and gives slots to this step's births: the timed ones, then those caused by events.

// {fn load_event_counters: load EventCounters from events}
// {fn store_event_counters: store EventCounters in events}

@compute @workgroup_size(SERIAL_GROUP)
fn allocate_spawns(@builtin(global_invocation_id) invocation: vec3u) {
    let counts = list_flagged(invocation.x, true);
    if !has_totals(invocation.x) {
        return;
    }
    let kept = counts.flagged;
    let asked = load_event_counters(0u);
    // Particles that end in this step do not count against the capacity.
    let room = min(saturating_sub(params.slots, kept), saturating_sub(params.capacity, counts.next_flagged));
    let timed = min(params.timed_births, room);
    let caused = min(asked.births, room - timed);
    let dropped = params.timed_births - timed + asked.births - caused + asked.dropped_births;
    let reordered = select(counts.items, 0u, kept == counts.items);
    words[POOL_DROPPED] += min(dropped, ~words[POOL_DROPPED]);
    words[POOL_LISTED] = kept + timed + caused;
    words[POOL_KEPT] = kept;
    words[POOL_REORDERED] = reordered;
    words[POOL_TIMED] = timed;
    words[POOL_EVENTS] = asked.events;
    words[POOL_NEIGHBOURS] = counts.items;
    indirect[params.indirect_at] = dispatch_arguments(max(reordered, kept + timed + caused));
    store_event_counters(0u, EventCounters());
}
