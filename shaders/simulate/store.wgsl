// Writes the stored state of a simulated particle, as `record.wgsl` reads it.

// {fn store_record_core: store RecordCore in write_record()}
// {fn store_record_state: store RecordState in write_record()}
// {fn store_record_style: store RecordStyle in write_record()}
// {fn store_record_origin: store RecordOrigin in write_record()}
// {fn store_record_event: store Event in write_record()}
// {fn store_record_contact: store Contact in write_record()}

fn write_record(row: u32, value: vec4u) {
    if BANKED {
        if row >= BANK_ROWS {
            more_records[row - BANK_ROWS] = value;
            return;
        }
    }
    records[row] = value;
}

// For `birth_position` and `birth_velocity`, which must not follow an attribute that changes.
fn store_start(particle: ParticleRef) {
    find_start(particle);
    write_record(particle.slot * RECORD_ROWS + ROW_START, bitcast<vec4u>(vec4f(particle.first_position, 0.0)));
    write_record(particle.slot * RECORD_ROWS + ROW_START + 1u, bitcast<vec4u>(vec4f(particle.first_velocity, 0.0)));
}

// The part that is written once, at birth.
fn store_origin(particle: ParticleRef) {
    if HAS_ORIGIN {
        let at = particle.slot * RECORD_ROWS + ROW_ORIGIN;
        store_record_origin(at, RecordOrigin(particle.birth_rotation, particle.birth_position, particle.born));
        store_record_event(at + RECORD_ORIGIN_ROWS, particle.event);
        for (var row = 0u; row < CARRIED; row++) {
            write_record(at + RECORD_ORIGIN_ROWS + EVENT_ROWS + row, bitcast<vec4u>(particle.carried[row]));
        }
        for (var row = 0u; row < BIRTH_VALUES; row++) {
            let value = vec4f(particle.birth_values[row], 0.0);
            write_record(at + RECORD_ORIGIN_ROWS + EVENT_ROWS + CARRIED + row, bitcast<vec4u>(value));
        }
    }
}

fn store_particle(particle: ParticleRef) {
    let at = particle.slot * RECORD_ROWS;
    let stepped = particle.stepped;
    store_record_core(at, RecordCore(stepped.position, particle.id, stepped.velocity, particle.life, stepped.previous_position, stepped.steps));
    if ROW_STATE > 0u {
        store_record_state(at + ROW_STATE, RecordState(stepped.age, particle.end_seconds, stepped.marks));
    }
    if ROW_STYLE > 0u {
        store_record_style(at + ROW_STYLE, particle.style);
    }
    if ROW_HEADING > 0u {
        write_record(at + ROW_HEADING, bitcast<vec4u>(vec4f(next_heading(particle.heading, stepped.velocity), 0.0)));
    }
    for (var row = 0u; row < ATTRIBUTES; row++) {
        write_record(at + ROW_ATTRIBUTES + row, bitcast<vec4u>(particle.attributes[row]));
    }
}

fn store_contact(slot: u32, contact: Contact) {
    if ROW_CONTACT > 0u {
        store_record_contact(slot * RECORD_ROWS + ROW_CONTACT, contact);
    }
}

fn load_contact(slot: u32) -> Contact {
    if ROW_CONTACT > 0u {
        return load_record_contact(slot * RECORD_ROWS + ROW_CONTACT);
    }
    return NO_CONTACT;
}

// Adds a point to the history of a trail.
fn remember(slot: u32, sample: f32, point: vec3f) {
    history[history_row(slot, sample)] = vec4f(transform_point(emitter.from_world, point), sample + 1.0);
}

// Loads a particle, and moves it along with the node that its emitter is attached to.
fn load_carried(particle: ParticleRef, slot: u32) {
    load_particle(particle, slot);
    if ATTACHED {
        particle.stepped.position = transform_point(stepping.frame_motion, particle.stepped.position);
        particle.stepped.previous_position = transform_point(stepping.frame_motion, particle.stepped.previous_position);
        particle.stepped.velocity = transform_vector(stepping.frame_motion, particle.stepped.velocity);
        particle.heading = transform_vector(stepping.frame_motion, particle.heading);
    }
}

// Notes the first cause of a value that is not finite, as a `NOT_FINITE_` code. 0 is none.
fn blame(particle: ParticleRef, cause: u32) {
    particle.not_finite = select(particle.not_finite, cause, particle.not_finite == 0u);
}

fn report_not_finite(cause: u32) {
    if cause != 0u {
        pool[POOL_NOT_FINITE] = cause;
    }
}

fn report_loops() {
    if LOOPS {
        if any_loop_capped() {
            pool[POOL_LOOP_CAPPED] = 1u;
        }
    }
}
