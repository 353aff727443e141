// Copies each particle's state for the others to read during a step, and gives it the key of its grid cell.

@compute @workgroup_size(GROUP)
fn copy_neighbours(@builtin(global_invocation_id) invocation: vec3u) {
    let place = thread_index(invocation);
    if place == 0u {
        pool[POOL_NEIGHBOURS] = pool[POOL_LISTED];
    }
    if place >= pool[POOL_LISTED] {
        return;
    }
    var particle = new_particle();
    load_carried(&particle, slot_at(place));
    store_neighbour(place, &particle);
    if COLLIDES_SELF {
        note_speed(particle.stepped.velocity);
    }
    if ON_GRID {
        pool[stepping.cell_keys_at + place] = cell_key(cell_of(particle.stepped.position));
    }
}
