// Where a particle is at any time of its life, by formula or from its stepped state.

// Whether it is a snowflake of sorts, so old that its age in 32 bits would make it stutter.
fn is_ancient(particle: ParticleRef) -> bool {
    return WRAPPED && !STEPPED && particle.life >= ENDLESS && particle.elapsed > EPOCH;
}

// The age times a rate in laps a second, less whole laps. Whole epochs are counted in integers, which lose nothing.
fn laps(particle: ParticleRef, rate: vec3f) -> vec3f {
    let each_epoch = vec3u(vec3i(fract(rate * EPOCH) * 16777216.0));
    let in_epochs = vec3f(vec3i((each_epoch * (emitter.epochs - particle.born_epochs)) & vec3u(0xffffffu))) / 16777216.0;
    return in_epochs + rate * emitter.epoch_seconds - fract(rate * particle.born);
}

// The degrees turned since birth at a steady rate.
fn spun(particle: ParticleRef, rate_degrees: vec3f) -> vec3f {
    let within_a_turn = 360.0 * fract(laps(particle, rate_degrees / 360.0));
    return select(rate_degrees * particle.elapsed, within_a_turn, is_ancient(particle));
}

// The formula of the position in the emitter's frame, at the particle's age less some seconds that are left out.
fn flight(particle: ParticleRef, left_out: f32) -> vec3f {
    let start = particle.launch;
    var time = particle.age - left_out;
    if SWIRL {
        // Not by `p`, which stops at 1: the speed on screen looks a little past the end of the life.
        time -= saturate(drag(particle).x) * time * (time / max(particle.life, 1e-20)) / 2.0;
    }
    let half_square = time * time / 2.0;
    var point = start.position + start.velocity * time + start.acceleration * half_square;
    if SWIRL {
        point = euler(angular_velocity(particle).xyz * time + angular_acceleration(particle).xyz * half_square) * point;
        let out = unit_or(start.position, vec3f(0.0, 1.0, 0.0));
        let axis = rotate_about(out, 360.0 * random4(particle.seed, STREAM_ORBITAL_VELOCITY, 1u).x, perpendicular(out));
        let orbit = orbital_velocity(particle).x * time + orbital_acceleration(particle).x * half_square;
        point = rotate_about(axis, select(0.0, orbit, any(start.position != vec3f())), point);
    }
    point = posed(particle, point) + transform_vector(emitter.from_world, inherited_velocity(particle)) * time;
    if SWIRL {
        let destination = emitter.destination + destination_offset(particle).xyz;
        point = mix(point, destination, destination_weight(particle).x * particle.p);
    }
    return point;
}

// In the emitter's frame. With `relative("world")` it keeps the axes that a local particle's would have had at birth.
fn posed_offset(particle: ParticleRef) -> vec3f {
    let own = offset(particle).xyz;
    if TAKES_AXES {
        return posed_direction(particle, own);
    }
    return own;
}

// The step that brings a point of the emitter's frame back into the `wrap` box.
fn wrap_shift(point: vec3f) -> vec3f {
    let low = fixed(P_WRAP).xyz;
    let sides = fixed(P_WRAP + 1u).xyz;
    return select(vec3f(), -sides * library_quotient3(point - low, sides), sides > vec3f());
}

// The way gone since birth at a steady velocity, less whole crossings of the `wrap` box.
fn drift(particle: ParticleRef) -> vec3f {
    let inherited = transform_vector(emitter.from_world, inherited_velocity(particle));
    let velocity = posed_direction(particle, particle.launch.velocity) + inherited;
    let sides = fixed(P_WRAP + 1u).xyz;
    return select(velocity * particle.elapsed, sides * laps(particle, velocity / sides), sides > vec3f());
}

fn wrapped_into_world(point: vec3f) -> vec3f {
    return transform_point(emitter.to_world, point + select(vec3f(), wrap_shift(point), WRAPPED));
}

// The world position `seconds` after birth.
fn position_at(particle: ParticleRef, seconds: f32) -> vec3f {
    var then = *particle;
    set_moment(&then, then.age + select(seconds - then.elapsed, 0.0, !AGING), then.t + (seconds - then.elapsed));
    if INTEGRATED {
        then.position = stepped_position_at(&then, seconds);
        return then.position + transform_vector(emitter.to_world, posed_offset(&then));
    }
    let drifts = !SWIRL && is_ancient(&then) && all(then.launch.acceleration == vec3f());
    var point = flight(&then, select(0.0, then.elapsed, drifts));
    if OFFSET_READS_POSITION {
        then.position = wrapped_into_world(point + select(vec3f(), drift(&then), drifts));
    }
    point += posed_offset(&then);
    if WRAPPED {
        point += select(vec3f(), drift(&then), drifts);
        point += wrap_shift(point);
    }
    return transform_point(emitter.to_world, point);
}

// The world velocity `seconds` after birth. A formula's is the slope of its position.
fn velocity_at(particle: ParticleRef, seconds: f32) -> vec3f {
    var result = particle.stepped.velocity;
    if !INTEGRATED {
        let own = posed_direction(particle, particle.launch.velocity + particle.launch.acceleration * seconds);
        result = transform_vector(emitter.to_world, own) + inherited_velocity(particle);
    }
    if (SWIRL && !INTEGRATED) || OFFSET {
        // Wide enough to keep its digits at any age, and within the life, where `p` moves.
        let reach = max(1.0 / 256.0, seconds / 65536.0);
        let ends = vec2f(max(seconds - reach, 0.0), min(seconds + reach, max(particle.life, seconds)));
        var then = *particle;
        var change = vec3f();
        for (var end = 0; end < 2; end++) {
            set_moment(&then, particle.age + ends[end] - particle.elapsed, particle.t + (ends[end] - particle.elapsed));
            if OFFSET_READS_POSITION {
                if INTEGRATED {
                    then.position = stepped_position_at(particle, seconds) + result * (ends[end] - seconds);
                } else {
                    then.position = wrapped_into_world(flight(&then, 0.0));
                }
            }
            var point = posed_offset(&then);
            if !INTEGRATED {
                point += flight(&then, 0.0);
            }
            change = point - change;
        }
        let slope = transform_vector(emitter.to_world, change) / max(ends.y - ends.x, 1e-9);
        result = select(vec3f(), result, INTEGRATED) + slope;
    }
    return result;
}
