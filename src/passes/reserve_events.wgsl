// Lists the particles that flagged an event, and makes room for those events in the buffer of the emitter that hears them.

// {fn load_event_counters: load EventCounters from events}
// {fn store_event_counters: store EventCounters in events}

@compute @workgroup_size(SERIAL_GROUP)
fn reserve_events(@builtin(global_invocation_id) invocation: vec3u) {
    let flagged = list_flagged(invocation.x, false).flagged;
    if !has_totals(invocation.x) {
        return;
    }
    var held = load_event_counters(0u);
    let free_entries = saturating_sub(params.most_events, held.events);
    let emitted = min(flagged, min(free_entries, saturating_sub(0x40000000u, held.births) / params.births_each));
    words[POOL_EMITTED] = emitted;
    words[POOL_FIRST_EVENT] = held.events;
    words[POOL_FIRST_BIRTH] = held.births;
    held.events += emitted;
    held.births += emitted * params.births_each;
    held.dropped_births += u32(min(f32(flagged - emitted) * f32(params.births_each), 1e8));
    store_event_counters(0u, held);
    indirect[params.indirect_at] = dispatch_arguments(emitted);
}
