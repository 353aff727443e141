// Writes down one force on one particle, for the inspector's arrows.

@compute @workgroup_size(GROUP)
fn explain_force(@builtin(global_invocation_id) invocation: vec3u) {
    let place = thread_index(invocation);
    if place >= pool[POOL_LISTED] {
        return;
    }
    var particle = new_particle();
    load_particle(&particle, slot_at(place));
    if particle.id != params.id {
        return;
    }
    set_moment(&particle, particle.stepped.age, emitter.epoch_seconds);
    particle.dt = emitter.dt;
    particle.position = particle.stepped.position;
    particle.velocity = particle.stepped.velocity;
    var around = ALONE;
    if FLOCKS {
        around.flock = meet_flock(&particle, particle.position, true);
    }
    forces[params.force] = vec4f(total_force(&particle, around.flock, params.force).force, 0.0);
}
