// Where the particle in hand is at any time of its life, by formula or from its stepped state.

var<private> launched: Launch;

// Whether it is a snowflake of sorts, so old that its age in 32 bits would make it stutter.
fn is_ancient() -> bool {
    return WRAPPED && !STEPPED && in_life >= ENDLESS && elapsed > EPOCH;
}

// The age times a rate in laps a second, less whole laps. Whole epochs are counted in integers, which lose nothing.
fn laps(rate: vec3f) -> vec3f {
    let each_epoch = vec3u(vec3i(fract(rate * EPOCH) * 16777216.0));
    return vec3f(vec3i(each_epoch * job.epochs & vec3u(0xffffffu))) / 16777216.0 + rate * job.epoch_seconds - fract(rate * born);
}

// The degrees turned since birth at a steady rate.
fn spun(rate_degrees: vec3f) -> vec3f {
    return select(rate_degrees * elapsed, 360.0 * fract(laps(rate_degrees / 360.0)), is_ancient());
}

// The formula of the position in the emitter's frame, at the age last entered less some seconds that are left out.
fn flight(left_out: f32) -> vec3f {
    var time = in_age - left_out;
    if SWIRL {
        // Not by `p`, which stops at 1: the speed on screen looks a little past the end of the life.
        time -= saturate(drag().x) * time * (time / max(in_life, 1e-20)) / 2.0;
    }
    let half_square = time * time / 2.0;
    var point = launched.position + launched.velocity * time + launched.acceleration * half_square;
    if SWIRL {
        point = euler(angular_velocity().xyz * time + angular_acceleration().xyz * half_square) * point;
        let out = unit_or(launched.position, vec3f(0.0, 1.0, 0.0));
        let axis = turned_about(out, 360.0 * random4(P_ORBITAL_VELOCITY, 1u).x, square_to(out));
        let orbit = orbital_velocity().x * time + orbital_acceleration().x * half_square;
        point = turned_about(axis, select(0.0, orbit, any(launched.position != vec3f())), point);
    }
    point = posed(point) + aimed(job.inverse, inherited_velocity()) * time;
    if SWIRL {
        point = mix(point, job.destination + destination_offset().xyz, destination_weight().x * in_p);
    }
    return point;
}

// The step that brings a point of the emitter's frame back into the `wrap` box.
fn wrap_shift(point: vec3f) -> vec3f {
    let low = fixed(P_WRAP).xyz;
    let sides = fixed(P_WRAP + 1u).xyz;
    return select(vec3f(), -sides * floor((point - low) / sides), sides > vec3f());
}

// The way gone since birth at a steady velocity, less whole crossings of the `wrap` box.
fn drift() -> vec3f {
    let velocity = posed_direction(launched.velocity) + aimed(job.inverse, inherited_velocity());
    let sides = fixed(P_WRAP + 1u).xyz;
    return select(velocity * elapsed, sides * laps(velocity / sides), sides > vec3f());
}

// The world position `seconds` after birth.
fn place_at(seconds: f32) -> vec3f {
    let now = vec3f(in_age, in_p, in_t);
    enter(in_age + select(seconds - elapsed, 0.0, !AGING), in_t + seconds - elapsed);
    var point: vec3f;
    if INTEGRATED {
        point = stepped_place(seconds) + aimed(job.frame, offset().xyz);
    } else {
        let drifts = !SWIRL && is_ancient() && all(launched.acceleration == vec3f());
        point = flight(select(0.0, elapsed, drifts)) + offset().xyz;
        if WRAPPED {
            point += select(vec3f(), drift(), drifts);
            point += wrap_shift(point);
        }
        point = moved(job.frame, point);
    }
    return leave(now, vec4f(point, 0.0)).xyz;
}

// The world velocity `seconds` after birth. A formula's is the slope of its position.
fn velocity_at(seconds: f32) -> vec3f {
    var result = stepped_velocity;
    if !INTEGRATED {
        result = aimed(job.frame, posed_direction(launched.velocity + launched.acceleration * seconds)) + inherited_velocity();
    }
    if (SWIRL && !INTEGRATED) || OFFSET {
        let now = vec3f(in_age, in_p, in_t);
        // Wide enough to keep its digits at any age, and within the life, where `p` moves.
        let reach = max(1.0 / 256.0, seconds / 65536.0);
        let ends = vec2f(max(seconds - reach, 0.0), min(seconds + reach, max(in_life, seconds)));
        var change = vec3f();
        for (var end = 0; end < 2; end++) {
            enter(now.x + ends[end] - elapsed, now.z + ends[end] - elapsed);
            change = offset().xyz + select(vec3f(), flight(0.0), !INTEGRATED) - change;
        }
        leave(now, vec4f());
        result = select(vec3f(), result, INTEGRATED) + aimed(job.frame, change) / max(ends.y - ends.x, 1e-9);
    }
    return result;
}
