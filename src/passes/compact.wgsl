// Lists the flagged items, and counts them.

@compute @workgroup_size(SERIAL_GROUP)
fn compact(@builtin(global_invocation_id) invocation: vec3u) {
    let counts = list_flagged(invocation.x, false);
    if has_totals(invocation.x) {
        words[SCRATCH_LISTED] = counts.flagged;
    }
}
