// A particle's way through a step: forces, its speed limit, colliders and pins.
//
// Contacts and chains are too stiff for a whole step. Their emitters travel in substeps, between the two halves of
// `crowd`, and the step then takes up the result.

fn substep_seconds() -> f32 {
    return job.dt / f32(job.substeps);
}

// Loads a record, and moves it along with the node that its emitter is attached to.
fn load_carried() {
    load_record();
    if ATTACHED {
        stepped_position = moved(job.carry, stepped_position);
        previous_position = moved(job.carry, previous_position);
        stepped_velocity = aimed(job.carry, stepped_velocity);
    }
}

fn keep_pins(start: vec3f) {
    for (var pin = 0u; pin < job.pins; pin++) {
        if u32(data[ROW_PINS + 2u * pin + 1u].x) == id {
            stepped_position = data[ROW_PINS + 2u * pin].xyz;
            stepped_velocity = select((stepped_position - start) / substep_seconds(), vec3f(), newborn);
        }
    }
}

// The part of a vector that lies past a length.
fn excess(v: vec3f, most: f32) -> vec3f {
    return v * (1.0 - min(most / max(length(v), 1e-20), 1.0));
}

fn travel(seconds: f32) {
    let start = stepped_position;
    let velocity_before = stepped_velocity;
    stepped_velocity += contact_kick;
    integrate(seconds);
    if SPEED_LIMITED {
        stepped_velocity -= excess(stepped_velocity, max_speed().x);
        stepped_position -= excess(stepped_position - start, max_speed().x * seconds);
    }
    stepped_position += contact_push;
    if COLLIDES {
        collide(start, (stepped_velocity - velocity_before) / max(seconds, 1e-9), seconds);
    }
    if PINNED {
        keep_pins(start);
    }
}

// Takes substep number `job.repeat`. The last one leaves its results by slot, since the list is about to change.
@compute @workgroup_size(GROUP)
fn substep(@builtin(global_invocation_id) at: vec3u) {
    let place = start_thread(at);
    spare = place >= pool[POOL_CROWD];
    slot = slot_at(place);
    load_carried();
    let home = stepped_position;
    let seconds = substep_seconds();
    read_crowd(job.crowd_at + 2u * place);
    if ROW_CONTACT > 0u && job.repeat > 0u {
        contact = unpack(read_row(ROW_CONTACT));
        contact.w += select(0.0, seconds, contact.w >= 0.0);
    }
    let done = f32(job.repeat) * seconds;
    in_dt = job.dt;
    enter(stepped_age + select(0.0, done, AGING), job.time - job.dt + done);
    launched = launch();
    if CROWDED {
        meet_neighbours(home);
    }
    travel(seconds);
    if spare {
        return;
    }
    write_crowd(job.next_crowd_at + 2u * select(place, slot, job.repeat + 1u == job.substeps));
    if ROW_CONTACT > 0u {
        write_row(ROW_CONTACT, bitcast<vec4u>(contact));
    }
    report_loops();
}

fn take_substeps() {
    read_crowd(job.next_crowd_at + 2u * slot);
    if ROW_CONTACT > 0u {
        contact = unpack(read_row(ROW_CONTACT));
    }
}
