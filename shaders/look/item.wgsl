// The items of an output: a particle, or a point of its trail.

// {fn load_course_point: load CoursePoint from course}

struct Item {
    // Whether it is drawn, and whether its particle is alive.
    shows: bool,
    lives: bool,
    // The time after birth at which the particle was where the item is.
    seconds: f32,
}

fn particle_count() -> u32 {
    if STEPPED {
        return pool[POOL_LISTED];
    }
    return emitter.particle_count;
}

// Makes the particle at a place in birth order, at the emitter's time. Its item shows if anything of it may.
fn find_particle(particle: ParticleRef, place: u32) -> Item {
    var lives: bool;
    if STEPPED {
        load_particle(particle, slot_at(place));
        particle.elapsed -= emitter.seconds_to_step_end;
        set_moment(particle, particle.stepped.age - select(0.0, emitter.seconds_to_step_end, AGING), emitter.epoch_seconds);
        lives = alive_at(particle, particle.elapsed);
    } else {
        if STATIC_INSTANCE {
            set_id(particle, 0u);
            particle.elapsed = emitter.time;
        } else {
            spawn_from_batch(particle, place);
        }
        initialise(particle);
        let backward = word(P_DIRECTION) == DIRECTION_BACKWARD;
        particle.elapsed = select(particle.elapsed, emitter.period - particle.elapsed, backward);
        set_moment(particle, particle.elapsed, emitter.epoch_seconds);
        particle.end_seconds = particle.life;
        lives = particle.elapsed * ALMOST_ONE <= particle.life;
    }
    particle.launch = launch(particle);
    // A birth that falls on this very instant may come out a rounding error later.
    let is_born = particle.elapsed > -1e-5;
    particle.elapsed = max(particle.elapsed, 0.0);
    return Item(is_born, lives && is_born, particle.elapsed);
}

// A point of a trail, with its `p`.
struct TrailPoint {
    shows: bool,
    seconds: f32,
    p: f32,
}

// Point 0 is the head. The others lie at whole intervals of the particle's life, newest first, so that they keep still.
fn trail_point(particle: ParticleRef, lives: bool, point: u32) -> TrailPoint {
    let lasting = trail_life_time(particle).x;
    let length = select(lasting, select(particle.life, 1.0, particle.life >= ENDLESS), lasting <= 0.0);
    let head = min(particle.elapsed, particle.end_seconds);
    let tail = max(particle.elapsed - length, 0.0);
    var shows = tail < head || lives;
    var seconds: f32;
    if EVEN_POINTS {
        seconds = mix(head, tail, f32(point) / f32(output.points - 1u));
    } else if RIBBON {
        let mark = (ceil(head * ALMOST_ONE / output.interval) - f32(point)) * output.interval;
        seconds = select(max(mark, tail), head, point == 0u);
        shows = shows && (point == 0u || min(mark + output.interval, head) * ALMOST_ONE > tail);
    } else {
        let mark = (floor(head / (output.interval * ALMOST_ONE)) + 1.0 - f32(point)) * output.interval;
        seconds = select(mark, head, point == 0u);
        shows = select(mark >= 0.0 && particle.elapsed - mark < length * ALMOST_ONE, lives, point == 0u);
    }
    return TrailPoint(shows, seconds, saturate((particle.elapsed - seconds) / length));
}

// A lone ribbon lies along its path, or along a course that the CPU works out.
fn move_along_course(particle: ParticleRef, point: u32) {
    let p = f32(point) / f32(output.points - 1u);
    particle.p = p;
    particle.position = emitter.to_world[3].xyz;
    if COURSE {
        particle.position = load_course_point(point * COURSE_POINT_ROWS).middle;
    } else if !RIBBON_PATH {
        particle.position = transform_point(emitter.to_world, vec3f(8.0 * p - 4.0, 2.0 + 0.8 * sin(TAU * p), 0.0));
    }
}

// Makes a particle, and gives it the position, the velocity and the `p` of one of its items.
fn find_item(particle: ParticleRef, place: u32, point: u32) -> Item {
    var item = find_particle(particle, place);
    if STATIC_INSTANCE && RIBBON {
        move_along_course(particle, point);
    } else if TRAIL {
        // An interval of 0 turns a trail of sprites off, and a changed number must not need another shader.
        let has_trail = RIBBON || output.points > 1u;
        let trail = trail_point(particle, item.lives, point);
        item.seconds = select(item.seconds, trail.seconds, has_trail);
        item.shows = select(item.lives, item.shows && trail.shows, has_trail);
        particle.position = position_at(particle, item.seconds);
        particle.p = select(particle.p, trail.p, has_trail);
    } else {
        particle.position = position_at(particle, item.seconds);
        item.shows = item.lives;
    }
    particle.velocity = velocity_at(particle, item.seconds);
    return item;
}

fn follow_ribbon_path(particle: ParticleRef) {
    if RIBBON_PATH {
        let shift = transform_vector(emitter.to_world, ribbon_path(particle).xyz);
        particle.position += shift;
    }
}

// Without perspective, metres are drawn as they look at 10 m, and `particle_size` as it looks at 1 m.
fn distance_gain(point: vec3f) -> f32 {
    return select(pixel_at(point) * output.flat_gain, 1.0, fixed(P_USE_PERSPECTIVE).x != 0.0);
}

// On screen, in half pictures a second, over the next 0.02 s.
fn screen_velocity(particle: ParticleRef, item: Item) -> vec2f {
    var next = particle.position + particle.velocity * 0.02;
    if !INTEGRATED {
        next = position_at(particle, item.seconds + 0.02);
    }
    let here = to_clip(particle.position);
    let there = to_clip(next);
    return (there.xy / there.w - here.xy / here.w) / 0.02;
}

// A particle's side or a ribbon's width, in metres.
fn item_size(particle: ParticleRef, item: Item) -> f32 {
    let gain = distance_gain(particle.position);
    if RIBBON {
        return ribbon_width(particle).x * ribbon_shape(particle).x * inherited_size(particle) * gain;
    }
    var metres = particle_metres(particle) * scale(particle).x * gain;
    if VELOCITY_SCALED {
        let factor = fixed(P_VELOCITY_SCALE).x;
        if factor > 0.0 {
            let ends = fixed(P_VELOCITY_SCALE_MIN_MAX);
            let by_speed = factor * length(screen_velocity(particle, item)) * to_clip(particle.position).w;
            metres *= min(max(by_speed, ends.x), ends.y);
        }
    }
    return metres;
}

fn report_loops() {
    if LOOPS {
        if any_loop_capped() {
            atomicStore(&statistics[emitter.statistics_at + STATISTIC_LOOP_CAPPED], 1u);
        }
    }
}
