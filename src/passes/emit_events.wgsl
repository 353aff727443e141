// Writes the events that particles raised in this step into the buffer of an emitter that is born of them.

// {fn store_event_header: store EventHeader in events}
// {fn store_event: store Event in events}

// How long before the end of the step the event fell.
fn event_lag(particle: ParticleRef) -> f32 {
    let end = min(particle.elapsed, particle.end_seconds);
    switch params.trigger {
        case TRIGGER_BIRTH: {
            return particle.elapsed;
        }
        case TRIGGER_COLLISION: {
            return load_contact(particle.slot).seconds_to_step_end;
        }
        case TRIGGER_INTERVAL: {
            return particle.elapsed - (floor(end / (params.interval * ALMOST_ONE)) - f32(params.repeat)) * params.interval;
        }
        default: {
            return particle.elapsed - end;
        }
    }
}

@compute @workgroup_size(GROUP)
fn emit_events(@builtin(global_invocation_id) invocation: vec3u) {
    let index = thread_index(invocation);
    if index >= pool[POOL_EMITTED] {
        return;
    }
    var particle = new_particle();
    load_particle(&particle, pool[stepping.list_at + index]);
    let lag = max(event_lag(&particle), 0.0);
    particle.elapsed -= lag;
    set_moment(&particle, particle.stepped.age - select(0.0, lag, AGING), emitter.epoch_seconds - lag);
    particle.launch = launch(&particle);
    particle.position = position_at(&particle, particle.elapsed);
    particle.velocity = velocity_at(&particle, particle.elapsed);
    if ROW_CONTACT > 0u && params.trigger == TRIGGER_COLLISION {
        particle.position = load_contact(particle.slot).position;
    }
    let at = EVENT_COUNTERS_ROWS + (pool[POOL_FIRST_EVENT] + index) * EVENT_ENTRY_ROWS;
    let id_seed = hash(hash(particle.id ^ emitter.seed) + hash(params.salt));
    store_event_header(at, EventHeader(pool[POOL_FIRST_BIRTH] + index * params.births_each, id_seed, lag + params.delay));
    let metres = particle_metres(&particle) * scale(&particle).x;
    let color = particle_tint(&particle).rgb;
    let event = Event(particle.position, metres, particle.velocity, particle.age, color, particle.life, f32(particle.id & 0xffffffu));
    store_event(at + EVENT_HEADER_ROWS, event);
    var carried = particle.carried;
    // {carry_attributes}
    for (var row = 0u; row < CARRIED; row++) {
        events[at + EVENT_HEADER_ROWS + EVENT_ROWS + row] = bitcast<vec4u>(carried[row]);
    }
}
