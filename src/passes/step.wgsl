// One fixed step of a simulated emitter: births, motion, `update`, deaths, and the flags of its events.

// {fn load_event_header: load EventHeader from events}
// {fn load_event: load Event from events}

// What a particle's step is, and what happened in it.
struct Step {
    is_newborn: bool,
    // A thread with no particle works on like the others, and only writes nothing: a software driver is slow to read
    // uniforms inside a branch.
    exists: bool,
    seconds: f32,
    // The time since birth at the start of this step, to the bit as the last step had it.
    elapsed_before: f32,
}

// Makes the particle of an index among the births that the events in the buffer cause.
fn spawn_from_event(particle: ParticleRef, index: u32) {
    var low = 0u;
    for (var high = pool[POOL_EVENTS] - 1u; low < high;) {
        let middle = (low + high + 1u) / 2u;
        if load_event_header(event_row(middle)).first_birth <= index { low = middle; } else { high = middle - 1u; }
    }
    let header = load_event_header(event_row(low));
    let event_at = event_row(low) + EVENT_HEADER_ROWS;
    particle.elapsed = header.age;
    set_born(particle, emitter.epoch_seconds - header.age);
    set_id(particle, hash(header.id_seed + index - header.first_birth));
    particle.event = load_event(event_at);
    for (var row = 0u; row < CARRIED; row++) {
        particle.carried[row] = bitcast<vec4f>(events[event_at + EVENT_ROWS + row]);
    }
    particle.birth_position = transform_point(emitter.from_world, particle.event.position);
    take_live_birth_values(particle);
}

fn event_row(index: u32) -> u32 {
    return EVENT_COUNTERS_ROWS + index * EVENT_ENTRY_ROWS;
}

fn start_life(particle: ParticleRef, index: u32) {
    let timed = pool[POOL_TIMED];
    if index < timed {
        spawn_from_batch(particle, index);
    } else if HEARS_EVENTS {
        spawn_from_event(particle, index - timed);
    }
    initialise(particle);
    store_origin(particle);
    if COLLIDES_SELF {
        store_straight_path(particle.slot, StraightPath());
    }
    particle.stepped.steps = max(particle.elapsed, 0.0) / emitter.dt;
    particle.end_seconds = select(particle.life, ENDLESS, ROW_STATE > 0u);
}

// Brings a stored particle up to the start of this step.
fn resume_life(particle: ParticleRef) {
    load_carried(particle, particle.slot);
    let elapsed = particle.elapsed;
    if HISTORY {
        // Samples are taken a step late, so that they hold what a closure did. Rounding may put two in one step.
        for (var back = 0.0; back < 2.0; back += 1.0) {
            let sample = floor(elapsed / emitter.history_seconds) - back;
            let seconds = sample * emitter.history_seconds;
            if sample > 0.0 && seconds >= elapsed - 1.01 * emitter.dt && seconds <= particle.end_seconds {
                remember(particle.slot, sample, within_last_step(particle.stepped, seconds));
            }
        }
    }
    if !alive_at(particle, elapsed) {
        let place_of_death = within_last_step(particle.stepped, max(particle.end_seconds, elapsed - emitter.dt));
        particle.stepped.position = place_of_death;
        particle.stepped.previous_position = place_of_death;
    }
    particle.stepped.steps += 1.0;
}

// Moves it through the step, and gives its first impact.
fn advance(particle: ParticleRef, step: Step) -> Contact {
    let start = particle.stepped.position;
    var impact = NO_CONTACT;
    if SUBSTEPPED && !step.is_newborn {
        impact = take_up_substeps(particle);
    } else {
        var around = ALONE;
        if FLOCKS && !SUBSTEPPED {
            around.flock = meet_flock(particle, start, step.exists);
        }
        impact = travel(particle, around, step.seconds, step.is_newborn);
    }
    let end = particle.stepped.position;
    let mean_velocity = select(particle.stepped.velocity, (end - start) / step.seconds, step.seconds > 1e-6);
    particle.stepped.previous_position = end - mean_velocity * emitter.dt;
    if WRAPPED {
        let shift = transform_vector(emitter.to_world, wrap_shift(transform_point(emitter.from_world, end)));
        particle.stepped.position += shift;
        particle.stepped.previous_position += shift;
    }
    return impact;
}

// The last substep has left its results by slot.
fn take_up_substeps(particle: ParticleRef) -> Contact {
    if SUBSTEPPED {
        let result = load_neighbour_rows((stepping.next_neighbours_at + particle.slot) * NEIGHBOUR_ROWS);
        particle.stepped.position = result.position;
        particle.stepped.velocity = result.velocity;
    }
    return load_contact(particle.slot);
}

// Shows `update` the look that the particle has now. What it changes, it owns from then on.
fn update(particle: ParticleRef, seconds: f32) {
    particle.style.angles += particle.style.spin * seconds;
    let color = particle_color(particle);
    let spin_now = select(spin(particle).xyz, particle.style.spin, owns(particle, OWNS_ROTATION));
    let before = Appearance(color.rgb, color.a, particle_metres(particle), particle_angles(particle), spin_now, true);
    var after = before;
    // {update}
    particle.stepped.marks |= select(0u, OWNS_COLOR, any(after.color != before.color))
        | select(0u, OWNS_OPACITY, after.opacity != before.opacity)
        | select(0u, OWNS_SIZE, after.size != before.size)
        | select(0u, OWNS_ROTATION, any(after.angles != before.angles) || any(after.spin != before.spin));
    particle.style = RecordStyle(vec4f(after.color, after.opacity), after.angles, after.size, after.spin);
    if distance(particle.position, particle.stepped.position) > LEAP_METRES {
        particle.stepped.previous_position += particle.position - particle.stepped.position;
    }
    particle.stepped.position = particle.position;
    particle.stepped.velocity = particle.velocity;
    particle.stepped.age = particle.age;
    if !after.alive {
        particle.end_seconds = particle.elapsed;
    }
}

// {fn load_event_rule: load EventRule from data}

// The flag bits of an interval event, one for each time that it fell in this step.
fn interval_flags(particle: ParticleRef, step: Step, rule: EventRule) -> u32 {
    let interval = rule.interval * ALMOST_ONE;
    let count = floor(min(particle.elapsed, particle.end_seconds) / interval) - floor(step.elapsed_before / interval);
    return ((1u << u32(clamp(count, 0.0, rule.bits))) - 1u) << u32(rule.first_bit);
}

fn flag_if(rule: EventRule, happened: bool) -> u32 {
    return select(0u, 1u << u32(rule.first_bit), happened);
}

fn turned_true(particle: ParticleRef, mark: u32, holds: bool) -> bool {
    let marks = particle.stepped.marks;
    particle.stepped.marks = select(marks & ~mark, marks | mark, holds);
    return holds && (marks & mark) == 0u;
}

// Ends it if it has outlived its life. A snippet may put that off; a closure is not shown such a particle.
fn reap(particle: ParticleRef, seconds: f32) {
    let age = particle.stepped.age;
    if ROW_STATE > 0u && REAP && age >= particle.life * ALMOST_ONE {
        particle.end_seconds = min(particle.end_seconds, particle.elapsed - clamp(age - particle.life, 0.0, seconds));
    }
}

// Lives through the step, and gives the flags of the events that this raised.
fn live(particle: ParticleRef, step: Step) -> u32 {
    particle.dt = step.seconds;
    set_moment(particle, particle.stepped.age, emitter.epoch_seconds - step.seconds);
    var impact = NO_CONTACT;
    if INTEGRATED {
        if step.is_newborn {
            let own_velocity = posed_direction(particle, particle.launch.velocity);
            particle.stepped.position = transform_point(emitter.to_world, posed(particle, particle.launch.position));
            particle.stepped.velocity = transform_vector(emitter.to_world, own_velocity) + inherited_velocity(particle);
            particle.heading = particle.stepped.velocity;
            if HISTORY {
                remember(particle.slot, 0.0, particle.stepped.position);
            }
        }
        blame(particle, select(NOT_FINITE_BIRTH, 0u, finite3(particle.stepped.position + particle.stepped.velocity)));
        impact = advance(particle, step);
    }
    // An age that nothing has set keeps to the count of steps, and gathers no rounding error.
    let untouched = step.is_newborn || ROW_STATE == 0u || particle.stepped.age == step.elapsed_before;
    if AGING {
        particle.stepped.age = select(particle.stepped.age + step.seconds, particle.elapsed, untouched);
    }
    set_moment(particle, particle.stepped.age, emitter.epoch_seconds);
    particle.position = particle.stepped.position;
    particle.velocity = particle.stepped.velocity;
    if !INTEGRATED {
        particle.position = position_at(particle, particle.elapsed);
        particle.velocity = velocity_at(particle, particle.elapsed);
    }
    blame(particle, select(NOT_FINITE_MOTION, 0u, finite3(particle.position + particle.velocity)));
    if LOWERED {
        reap(particle, step.seconds);
    }
    if ROW_STYLE > 0u {
        update(particle, step.seconds);
    }
    if !LOWERED {
        reap(particle, step.seconds);
    }
    let age = particle.stepped.age;
    if !finite3(particle.position + particle.velocity) || !finite(age) {
        blame(particle, NOT_FINITE_UPDATE);
        particle.life = -ENDLESS;
        particle.end_seconds = -ENDLESS;
        return 0u;
    }
    let died = !alive_at(particle, particle.elapsed);
    let collided = impact.seconds_to_step_end >= max(particle.elapsed - particle.end_seconds, 0.0);
    if step.exists {
        store_contact(particle.slot, impact);
    }
    var flags = 0u;
    // {flag_events}
    return flags;
}

// If any particle has left, the survivors have been listed anew before the rest. Births take the places after them.
@compute @workgroup_size(GROUP)
fn step_particles(@builtin(global_invocation_id) invocation: vec3u) {
    let place = thread_index(invocation);
    let kept = pool[POOL_KEPT];
    let reordered = place < pool[POOL_REORDERED];
    var particle = new_particle();
    particle.slot = pool[select(POOL_HEADER, stepping.list_at, reordered) + place] ^ select(place, 0u, reordered);
    if reordered {
        pool[POOL_HEADER + place] = particle.slot ^ place;
    }
    var step: Step;
    step.exists = place < pool[POOL_LISTED];
    step.is_newborn = place >= kept && step.exists;
    if step.is_newborn {
        start_life(&particle, place - kept);
    } else if step.exists {
        resume_life(&particle);
        step.elapsed_before = particle.elapsed;
    }
    particle.elapsed = particle.stepped.steps * emitter.dt;
    particle.launch = launch(&particle);
    if ROW_START > 0u {
        if step.is_newborn {
            store_start(&particle);
        }
    }
    step.seconds = select(emitter.dt, particle.elapsed, step.is_newborn);
    var flags = 0u;
    let lives_on = step.is_newborn || alive_at(&particle, step.elapsed_before);
    if !KEEPS_DEAD {
        flags = live(&particle, step) * u32(lives_on);
    } else if lives_on {
        flags = live(&particle, step);
    }
    if !step.exists {
        return;
    }
    store_particle(&particle);
    // The dead keep their slot while their trail lasts.
    flags |= select(0u, FLAG_KEPT, alive_at(&particle, particle.elapsed - stepping.trail_seconds));
    particle.end_seconds = min(particle.end_seconds, select(ENDLESS, particle.life, ENDS_ON_TIME));
    let after_next_step = (particle.stepped.steps + 1.0) * emitter.dt;
    flags |= select(0u, FLAG_LASTING, alive_at(&particle, after_next_step - stepping.trail_seconds));
    pool[stepping.flags_at + place] = flags;
    // A substep has told the cause already.
    let is_told = SUBSTEPPED && particle.not_finite == NOT_FINITE_MOTION && pool[POOL_NOT_FINITE] != 0u;
    report_not_finite(select(0u, particle.not_finite, lives_on && particle.life == -ENDLESS && !is_told));
    report_loops();
}
