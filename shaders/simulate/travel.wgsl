// A particle's way through a step or a substep: forces, its speed limit, colliders and pins.

// {fn load_pin: load PinTarget from data}

fn substep_seconds() -> f32 {
    return emitter.dt / f32(stepping.substeps);
}

fn keep_pins(particle: ParticleRef, start: vec3f, is_newborn: bool) {
    for (var index = 0u; index < stepping.pins; index++) {
        let pin = load_pin(ROW_PINS + index * PIN_TARGET_ROWS);
        if u32(pin.id) == particle.id {
            particle.stepped.position = pin.position;
            particle.stepped.velocity = select((pin.position - start) / substep_seconds(), vec3f(), is_newborn);
        }
    }
}

// The part of a vector that lies past a length.
fn excess(v: vec3f, most: f32) -> vec3f {
    return v * (1.0 - min(most / max(length(v), 1e-20), 1.0));
}

// Gives the first impact on the way.
fn travel(particle: ParticleRef, around: Surroundings, seconds: f32, is_newborn: bool) -> Contact {
    let start = particle.stepped.position;
    let velocity_before = particle.stepped.velocity;
    particle.stepped.velocity += around.kick;
    particle.velocity = particle.stepped.velocity;
    integrate(particle, around.flock, seconds);
    if SPEED_LIMITED {
        let limit = max_speed(particle).x;
        particle.stepped.velocity -= excess(particle.stepped.velocity, limit);
        particle.stepped.position -= excess(particle.stepped.position - start, limit * seconds);
    }
    particle.stepped.position += around.push;
    var impact = around.first_impact;
    if COLLIDES {
        let weight = (particle.stepped.velocity - velocity_before) / max(seconds, 1e-9);
        impact = first_contact(impact, collide(particle, start, weight, seconds));
    }
    if PINNED {
        keep_pins(particle, start, is_newborn);
    }
    return impact;
}
