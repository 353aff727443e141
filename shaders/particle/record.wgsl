// Reads the stored state of a simulated particle. `RecordLayout` says which parts an emitter's records have.

// {fn load_record_core: load RecordCore from read_record()}
// {fn load_record_state: load RecordState from read_record()}
// {fn load_record_style: load RecordStyle from read_record()}
// {fn load_record_origin: load RecordOrigin from read_record()}
// {fn load_record_event: load Event from read_record()}
// {fn load_record_contact: load Contact from read_record()}

// The pool lists all slots, those in use first, in birth order. Each is stored xor its place, so zeros are in order.
fn slot_at(place: u32) -> u32 {
    return pool[POOL_HEADER + place] ^ place;
}

fn read_record(row: u32) -> vec4u {
    if BANKED {
        if row >= BANK_ROWS {
            return more_records[row - BANK_ROWS];
        }
    }
    return records[row];
}

fn load_particle(particle: ParticleRef, slot: u32) {
    let at = slot * RECORD_ROWS;
    let core = load_record_core(at);
    let elapsed = core.steps * emitter.dt;
    set_id(particle, core.id);
    particle.slot = slot;
    particle.life = core.life;
    particle.elapsed = elapsed;
    particle.end_seconds = core.life;
    particle.stepped = Stepped(core.position, core.velocity, core.previous_position, core.steps, elapsed, 0u);
    if ROW_STATE > 0u {
        let state = load_record_state(at + ROW_STATE);
        particle.stepped.age = state.age;
        particle.stepped.marks = state.marks;
        particle.end_seconds = state.end_seconds;
    }
    if ROW_STYLE > 0u {
        particle.style = load_record_style(at + ROW_STYLE);
    }
    if ROW_HEADING > 0u {
        particle.heading = bitcast<vec3f>(read_record(at + ROW_HEADING).xyz);
    }
    if ROW_START > 0u {
        particle.first_position = bitcast<vec3f>(read_record(at + ROW_START).xyz);
        particle.first_velocity = bitcast<vec3f>(read_record(at + ROW_START + 1u).xyz);
    }
    if HAS_ORIGIN {
        let origin = load_record_origin(at + ROW_ORIGIN);
        particle.birth_rotation = origin.rotation;
        particle.birth_position = origin.position;
        set_born(particle, origin.born);
        let event_at = at + ROW_ORIGIN + RECORD_ORIGIN_ROWS;
        particle.event = load_record_event(event_at);
        for (var row = 0u; row < CARRIED; row++) {
            particle.carried[row] = bitcast<vec4f>(read_record(event_at + EVENT_ROWS + row));
        }
        for (var row = 0u; row < BIRTH_VALUES; row++) {
            particle.birth_values[row] = bitcast<vec3f>(read_record(event_at + EVENT_ROWS + CARRIED + row).xyz);
        }
    }
    for (var row = 0u; row < ATTRIBUTES; row++) {
        particle.attributes[row] = bitcast<vec4f>(read_record(at + ROW_ATTRIBUTES + row));
    }
}

// A velocity, or the last heading if it is at rest: too slow to have a direction, or only the rounding error of a stop.
fn next_heading(heading: vec3f, velocity: vec3f) -> vec3f {
    return select(heading, velocity, dot(velocity, velocity) > max(1e-8 * dot(heading, heading), 1e-18));
}

// Whether a stepped particle is alive at a time after its birth. A life of whole steps ends on that step.
fn alive_at(particle: ParticleRef, seconds: f32) -> bool {
    return seconds < particle.end_seconds * ALMOST_ONE;
}

fn within_last_step(stepped: Stepped, seconds: f32) -> vec3f {
    let back = stepped.previous_position - stepped.position;
    return stepped.position + back * (stepped.steps * emitter.dt - seconds) / emitter.dt;
}

// Each slot has a ring of past positions in the emitter's frame, each with its number from 1.
fn history_row(slot: u32, sample: f32) -> u32 {
    return slot * emitter.history_rows + u32(sample) % emitter.history_rows;
}

// Not finite if that part of the past was not kept.
fn stepped_position_at(particle: ParticleRef, seconds: f32) -> vec3f {
    let start = min((particle.stepped.steps - 1.0) * emitter.dt, particle.end_seconds);
    if HISTORY {
        // A ring of one row stands for none: the trail is turned off by its interval.
        if seconds < start && emitter.history_rows > 1u {
            return remembered_position(particle, seconds, start);
        }
    }
    return within_last_step(particle.stepped, seconds);
}

// `step_start` is the time after birth at which the last step began.
fn remembered_position(particle: ParticleRef, seconds: f32, step_start: f32) -> vec3f {
    let sample = floor(seconds / emitter.history_seconds);
    let before = history[history_row(particle.slot, sample)];
    let before_seconds = sample * emitter.history_seconds;
    var after = transform_point(emitter.to_world, history[history_row(particle.slot, sample + 1.0)].xyz);
    var after_seconds = (sample + 1.0) * emitter.history_seconds;
    if after_seconds > step_start - 0.01 * emitter.dt {
        after = particle.stepped.previous_position;
        after_seconds = step_start;
    }
    var fraction = (seconds - before_seconds) / max(after_seconds - before_seconds, 1e-9);
    let start = transform_point(emitter.to_world, before.xyz);
    if ROW_STYLE > 0u || WRAPPED {
        // No point lies within a leap, so that one piece of a ribbon spans all of it and is left out.
        let earlier = history[history_row(particle.slot, max(sample - 1.0, 0.0))];
        let way_before = select(0.0, distance(transform_point(emitter.to_world, earlier.xyz), start), earlier.w == sample);
        let later = history[history_row(particle.slot, sample + 2.0)];
        let by_last_step = distance(particle.stepped.position, particle.stepped.previous_position) * emitter.history_seconds / emitter.dt;
        let is_later_kept = (sample + 2.0) * emitter.history_seconds < step_start - 0.01 * emitter.dt;
        let way_after = select(by_last_step, distance(transform_point(emitter.to_world, later.xyz), after), is_later_kept);
        fraction = select(fraction, round(fraction), distance(start, after) > LEAP_RATIO * max(way_before, way_after));
    }
    let point = mix(start, after, fraction);
    return select(vec3f(constants.not_finite), point, before.w == sample + 1.0);
}
