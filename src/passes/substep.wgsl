// Contacts and chains are too stiff for a whole step, and each stage of a Runge-Kutta step needs the other particles
// at that stage. Such emitters travel in substeps, from one half of `neighbours` to the other, and the step then takes
// up the result.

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
    if FLOCKS {
        around.flock = meet_flock(&particle, home, exists);
    }
    if COLLIDES_SELF {
        meet_balls(&around, place, exists);
    }
    var is_whole = true;
    if STAGED {
        let state = take_shared_stage(&particle, around.flock, so_far, place, exists);
        is_whole = params.stage + 1u == STAGES;
        if is_whole {
            impact = first_contact(impact, arrive(&particle, state, particle.stepped.velocity, vec3f(), seconds, false));
        } else {
            particle.stepped.position = state.position;
            particle.stepped.velocity = state.velocity;
        }
    } else {
        impact = first_contact(impact, travel(&particle, around, seconds, false));
    }
    if !exists {
        return;
    }
    // The last one leaves its results by slot, since the list is about to change.
    let is_last = is_whole && params.substep + 1u == stepping.substeps;
    store_neighbour(stepping.next_neighbours_at + select(place, particle.slot, is_last), &particle);
    if is_whole {
        store_contact(particle.slot, impact);
    }
    report_loops();
    report_not_finite(select(0u, particle.not_finite, so_far.mass > 0.0));
}

// One stage, with the substep's start and the sums kept in two more parts of `neighbours`. It leaves the particle at
// that start.
fn take_shared_stage(particle: ParticleRef, flock: Flock, so_far: Neighbour, place: u32, exists: bool) -> Motion {
    let start_row = (stepping.starts_at + place) * NEIGHBOUR_ROWS;
    let sums_row = (stepping.details_at + place) * NEIGHBOUR_ROWS;
    var start = so_far;
    var sums: Neighbour;
    if params.stage > 0u {
        start = load_neighbour_rows(start_row);
        sums = load_neighbour_rows(sums_row);
    }
    var stages = Stages(start.position, start.velocity, sums.position, sums.velocity);
    let here = Motion(so_far.position, so_far.velocity, 0.0);
    var state = take_stage(particle, flock, &stages, params.stage, here, substep_seconds());
    if PINNED {
        let ahead = stage_seconds(params.stage + 1u, 1.0);
        state = pinned(particle.id, state, start.position, select(ahead, 1.0, params.stage + 1u == STAGES), false);
    }
    if exists {
        store_neighbour_rows(start_row, start);
        store_neighbour_rows(sums_row, Neighbour(stages.velocities, 0u, stages.accelerations, 0.0));
    }
    particle.stepped.position = start.position;
    particle.stepped.velocity = start.velocity;
    return state;
}
