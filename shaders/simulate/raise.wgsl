// Posts the events that particles raised in this step to the inbox of an emitter that is born of them.

// How long before the end of the step the event fell.
fn event_lag() -> f32 {
    let end = min(elapsed, end_seconds);
    switch job.trigger {
        case TRIGGER_BIRTH: {
            return elapsed;
        }
        case TRIGGER_COLLISION: {
            return unpack(read_row(ROW_CONTACT)).w;
        }
        case TRIGGER_INTERVAL: {
            return elapsed - (floor(end / (job.interval * ALMOST_ONE)) - f32(job.repeat)) * job.interval;
        }
        default: {
            return elapsed - end;
        }
    }
}

// An entry is a row with its first birth's number, a hash for their ids and their age, then the event's rows.
@compute @workgroup_size(GROUP)
fn raise(@builtin(global_invocation_id) at: vec3u) {
    let index = start_thread(at);
    if index >= pool[POOL_RAISED] {
        return;
    }
    slot = pool[job.list_at + index];
    load_record();
    let lag = max(event_lag(), 0.0);
    elapsed -= lag;
    enter(stepped_age - select(0.0, lag, AGING), job.time - lag);
    launched = launch();
    in_position = place_at(elapsed);
    in_velocity = velocity_at(elapsed);
    if ROW_CONTACT > 0u && job.trigger == TRIGGER_COLLISION {
        in_position = unpack(read_row(ROW_CONTACT)).xyz;
    }
    let entry = 1u + (pool[POOL_FIRST_ENTRY] + index) * INBOX_ROWS;
    let family = hash(hash(id ^ job.seed) + hash(job.step ^ job.salt));
    inbox[entry] = vec4u(pool[POOL_FIRST_BIRTH] + index * job.count, family, bitcast<u32>(lag + job.delay), 0u);
    inbox[entry + 1u] = pack(in_position, particle_metres() * scale().x);
    inbox[entry + 2u] = pack(in_velocity, in_age);
    inbox[entry + 3u] = pack(tint().rgb, in_life);
    inbox[entry + 4u] = vec4u(id, 0u, 0u, 0u);
    // {post_attributes}
}
