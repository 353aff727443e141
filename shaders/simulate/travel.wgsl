// A particle's way through a step or a substep: forces, its speed limit, colliders and pins.

// {fn load_pin: load PinTarget from data}

fn substep_seconds() -> f32 {
    return emitter.dt / f32(stepping.substeps);
}

// The state of a particle that a pin holds, after a fraction of its way from `start` to the pin. Others keep `free`.
// A newborn is put there, at rest.
fn pinned(id: u32, free: Motion, start: vec3f, fraction: f32, is_newborn: bool) -> Motion {
    var motion = free;
    for (var index = 0u; index < stepping.pins; index++) {
        let pin = load_pin(ROW_PINS + index * PIN_TARGET_ROWS);
        if u32(pin.id) == id {
            let way = pin.position - start;
            motion = Motion(pin.position - way * (1.0 - fraction), select(way / substep_seconds(), vec3f(), is_newborn), 0.0);
        }
    }
    return motion;
}

// The part of a vector that lies past a length.
fn excess(v: vec3f, most: f32) -> vec3f {
    return v * (1.0 - min(most / max(length(v), 1e-20), 1.0));
}

// Gives the first impact with a collider.
fn travel(particle: ParticleRef, around: Surroundings, seconds: f32, is_newborn: bool) -> Contact {
    let velocity_before = particle.stepped.velocity + around.impulse;
    particle.stepped.velocity = velocity_before + around.load;
    particle.velocity = particle.stepped.velocity;
    let motion = integrate(particle, around.flock, seconds);
    return arrive(particle, motion, velocity_before, around.push, seconds, is_newborn);
}

// Takes a particle to where its integrator sends it, as far as its speed limit, colliders and pins allow.
fn arrive(particle: ParticleRef, motion: Motion, velocity_before: vec3f, push: vec3f, seconds: f32, is_newborn: bool) -> Contact {
    let start = particle.stepped.position;
    particle.stepped.position = motion.position;
    particle.stepped.velocity = motion.velocity;
    if SPEED_LIMITED {
        let limit = max_speed(particle).x;
        particle.stepped.velocity -= excess(motion.velocity, limit);
        particle.stepped.position -= excess(motion.position - start, limit * seconds);
    }
    particle.stepped.position += push;
    var impact = NO_CONTACT;
    if COLLIDES {
        let weight = (particle.stepped.velocity - velocity_before) / max(seconds, 1e-9);
        impact = collide(particle, start, weight, motion.lead, seconds);
    }
    if PINNED {
        let held = pinned(particle.id, Motion(particle.stepped.position, particle.stepped.velocity, 0.0), start, 1.0, is_newborn);
        particle.stepped.position = held.position;
        particle.stepped.velocity = held.velocity;
    }
    return impact;
}
