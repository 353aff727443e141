// What the substeps of colliding balls need to know beforehand.

// Once a step: keeps each ball's start and its properties for the others to read, and lists the balls near it.
@compute @workgroup_size(GROUP)
fn list_contacts(@builtin(global_invocation_id) invocation: vec3u) {
    let place = thread_index(invocation);
    let count = pool[POOL_NEIGHBOURS];
    let exists = place < count;
    var particle = new_particle();
    load_carried(&particle, slot_at(place));
    particle.dt = emitter.dt;
    set_moment(&particle, particle.stepped.age, emitter.epoch_seconds - emitter.dt);
    particle.launch = launch(&particle);
    var start = load_neighbour(place);
    if exists && start.mass > 0.0 {
        add_to_sweeps(place, start.position, 0u);
    }
    start.mass *= f32(is_findable(place, start.position));
    let pull = acceleration_at(&particle, Flock(), start.position, start.velocity, 0.0);
    var properties = BallProperties(select(vec3f(), pull, finite3(pull)), 0u, bounce(&particle).x, friction(&particle).x);
    let list_at = contacts_at(place);
    for (var row = 0; row < 9; row++) {
        let run = contact_run(cell_of(start.position), row);
        for (var entry = run.first; entry < run.end && exists && properties.near <= LISTED_CONTACTS; entry += run.stride) {
            let other = place_in_grid(entry, count);
            let candidate = load_neighbour(other);
            if are_near(start, candidate) && is_findable(other, candidate.position) {
                pool[list_at + properties.near] = other;
                properties.near += 1u;
            }
        }
    }
    if exists {
        store_neighbour_rows((stepping.starts_at + place) * NEIGHBOUR_ROWS, start);
        store_ball_rows((stepping.details_at + place) * NEIGHBOUR_ROWS, properties);
    }
}

// Before each substep.
@compute @workgroup_size(GROUP)
fn choose_partners(@builtin(global_invocation_id) invocation: vec3u) {
    let place = thread_index(invocation);
    if place < pool[POOL_NEIGHBOURS] {
        choose_partners_of(place);
    }
}
