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
    let is_first_stage = !STAGED || stepping.stage == 0u;
    if stepping.substep > 0u || !is_first_stage {
        impact = load_contact(particle.slot);
        impact.seconds_to_step_end += select(0.0, seconds, impact.seconds_to_step_end >= 0.0 && is_first_stage);
    }
    let done = f32(stepping.substep) * seconds;
    particle.dt = emitter.dt;
    set_moment(&particle, particle.stepped.age + select(0.0, done, AGING), emitter.epoch_seconds - emitter.dt + done);
    particle.launch = launch(&particle);
    var around = ALONE;
    if FLOCKS {
        around.flock = meet_flock(&particle, home, exists);
    }
    if COLLIDES_SELF {
        meet_balls(&around, place, exists && is_first_stage);
    }
    var is_whole = true;
    var on_collider = NO_CONTACT;
    if STAGED {
        let state = take_shared_stage(&particle, &around, so_far, place, exists);
        is_whole = stepping.stage + 1u == STAGES;
        if is_whole {
            on_collider = arrive(&particle, state, particle.stepped.velocity, vec3f(), seconds, false);
        } else {
            particle.stepped.position = state.position;
            particle.stepped.velocity = state.velocity;
        }
    } else {
        on_collider = travel(&particle, around, seconds, false);
    }
    if !exists {
        return;
    }
    // The last one leaves its results by slot, since the list is about to change.
    let is_last = is_whole && stepping.substep + 1u == stepping.substeps;
    store_neighbour(stepping.next_neighbours_at + select(place, particle.slot, is_last), &particle);
    store_contact(particle.slot, first_contact(first_contact(impact, around.first_impact), on_collider));
    if COLLIDES_SELF && is_whole {
        let since_collider = select(ENDLESS, on_collider.seconds_to_step_end, on_collider.seconds_to_step_end >= 0.0);
        extend_straight_path(particle.slot, min(around.since_impact, since_collider));
        if !is_last && so_far.mass > 0.0 {
            add_to_sweeps(place, particle.stepped.position, stepping.substep + 1u);
        }
    }
    report_loops();
    report_not_finite(select(0u, particle.not_finite, so_far.mass > 0.0));
}

// One stage, with the substep's start and the sums kept in two more parts of `neighbours`. It leaves the particle at
// that start. Contacts act in the first stage, and the sums' mass keeps the time since their impact.
fn take_shared_stage(particle: ParticleRef, around: ptr<function, Surroundings>, so_far: Neighbour, place: u32, exists: bool) -> Motion {
    let start_row = (stepping.stage_starts_at + place) * NEIGHBOUR_ROWS;
    let sums_row = (stepping.stage_sums_at + place) * NEIGHBOUR_ROWS;
    let seconds = substep_seconds();
    let here = Motion(so_far.position, so_far.velocity + around.impulse, 0.0);
    var start = Neighbour(here.position, so_far.id, here.velocity, so_far.mass);
    var sums = Neighbour(around.load + around.push / seconds, 0u, around.load / seconds, around.since_impact);
    if stepping.stage > 0u {
        start = load_neighbour_rows(start_row);
        sums = load_neighbour_rows(sums_row);
    }
    var stages = Stages(start.position, start.velocity, sums.position, sums.velocity);
    around.since_impact = sums.mass;
    var state = take_stage(particle, around.flock, &stages, stepping.stage, here, seconds);
    if PINNED {
        let ahead = stage_seconds(stepping.stage + 1u, 1.0);
        state = pinned(particle.id, state, start.position, select(ahead, 1.0, stepping.stage + 1u == STAGES), false);
    }
    if exists {
        store_neighbour_rows(start_row, start);
        store_neighbour_rows(sums_row, Neighbour(stages.velocities, 0u, stages.accelerations, sums.mass));
    }
    particle.stepped.position = start.position;
    particle.stepped.velocity = start.velocity;
    return state;
}
