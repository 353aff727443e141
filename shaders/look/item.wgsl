// The items of an output: a particle, or a point of its trail.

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
    let head = min(particle.elapsed - max(particle.trim.x, 0.0) * length, particle.end_seconds);
    let tail = max(particle.elapsed - min(particle.trim.y, 1.0) * length, 0.0);
    var shows = tail < head || lives && (!TRIMMED || tail == head);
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

// Makes a particle, and gives it the position, the velocity and the `p` of one of its items.
// Unless it `is_exact`, a lone ribbon is not trimmed and its corners are not looked for.
fn find_item(particle: ParticleRef, place: u32, point: u32, is_exact: bool) -> Item {
    var item = find_particle(particle, place);
    particle.trim = vec2f(0.0, 1.0);
    if TRIMMED && (is_exact || !STATIC_INSTANCE) {
        particle.trim = saturate(vec2f(ribbon_from(particle).x, ribbon_to(particle).x));
    }
    if STATIC_INSTANCE && RIBBON && COURSE {
        item.shows = move_along_course(particle, point, particle.trim);
    } else if STATIC_INSTANCE && RIBBON {
        item.shows = move_along_path(particle, point, particle.trim, is_exact);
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

fn follow_ribbon_path(particle: ParticleRef, point: u32) {
    if RIBBON_PATH {
        let p = particle.p;
        particle.p = select(p, 0.0, is_closing(point));
        particle.position += transform_vector(emitter.to_world, ribbon_path(particle).xyz);
        particle.p = p;
    }
}

// Gives snippets `s`, `tangent` and `curvature`, by working out the points around this one, or all from the head on.
fn measure(particle: ParticleRef, place: u32, point: u32) {
    let last = select(output.points, particle_count(), KIND == KIND_STRIP) - 1u;
    let own = select(point, last - place, KIND == KIND_STRIP);
    let middle = min(max(own, 1u), max(last, 1u) - 1u);
    let is_listed = COURSE && !RIBBON_PATH;
    var around: mat3x3f;
    var metres = 0.0;
    for (var at = select(max(middle, 1u) - 1u, 0u, COUNTS_METRES && !is_listed); at <= min(middle + 1u, last); at++) {
        var other = new_particle();
        _ = find_item(&other, select(place, last - at, KIND == KIND_STRIP), at, false);
        other.p = select(other.p, f32(at) / f32(max(last, 1u)), KIND == KIND_STRIP);
        follow_ribbon_path(&other, at);
        let way = distance(other.position, around[2]);
        metres += select(0.0, way, at > 0u && at <= own && finite(way));
        around = mat3x3f(select(around[1], other.position, at == 0u), select(around[2], other.position, at == 0u), other.position);
    }
    let newer = around[1] - around[0];
    let older = around[2] - around[1];
    let bend = bend_of(newer, older);
    particle.tangent = select(select(bend.xyz, unit_or(newer, bend.xyz), own == 0u), unit_or(older, bend.xyz), own == last);
    particle.curvature = bend.w;
    if is_listed {
        metres = course_point(own).metres;
    }
    let measured = select(select(around[1], around[0], own == 0u), around[2], own == last);
    particle.metres = metres + select(dot(particle.position - measured, particle.tangent), 0.0, is_closing(point));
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
