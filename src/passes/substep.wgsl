// Contacts and chains are too stiff for a whole step. Their emitters travel in substeps, from one half of `neighbours`
// to the other, and the step then takes up the result.

@compute @workgroup_size(GROUP)
fn substep(@builtin(global_invocation_id) invocation: vec3u) {
    let place = thread_index(invocation);
    let exists = place < pool[POOL_NEIGHBOURS];
    var particle = new_particle();
    load_carried(&particle, slot_at(place));
    let home = particle.stepped.position;
    let seconds = substep_seconds();
    let so_far = load_neighbour(place);
    particle.stepped.position = so_far.position;
    particle.stepped.velocity = so_far.velocity;
    var impact = NO_CONTACT;
    if params.substep > 0u {
        impact = load_contact(particle.slot);
        impact.seconds_to_step_end += select(0.0, seconds, impact.seconds_to_step_end >= 0.0);
    }
    let done = f32(params.substep) * seconds;
    particle.dt = emitter.dt;
    set_moment(&particle, particle.stepped.age + select(0.0, done, AGING), emitter.time - emitter.dt + done);
    particle.launch = launch(&particle);
    var around = ALONE;
    if ON_GRID {
        around = meet_neighbours(&particle, home, exists);
    }
    impact = first_contact(impact, travel(&particle, around, seconds, false));
    if !exists {
        return;
    }
    // The last one leaves its results by slot, since the list is about to change.
    let is_last = params.substep + 1u == stepping.substeps;
    store_neighbour(stepping.next_neighbours_at + select(place, particle.slot, is_last), &particle);
    store_contact(particle.slot, impact);
    report_loops();
}
