// The items of an output: a particle, or a point of its trail.

var<private> lives: bool;
// The time after birth at which the particle was where the item is.
var<private> item_seconds: f32;

fn particle_count() -> u32 {
    if STEPPED {
        return pool[POOL_LISTED];
    }
    return job.count;
}

// Takes up the particle at a place in birth order. Gives whether anything of it may show.
fn take_particle(place: u32) -> bool {
    if STEPPED {
        slot = slot_at(place);
        load_record();
        elapsed -= job.back;
        enter(stepped_age - select(0.0, job.back, AGING), job.time);
        lives = alive_at(elapsed);
    } else {
        if FIXTURE {
            adopt(0u);
            elapsed = job.time;
        } else {
            bear(place);
        }
        open_event();
        draw_life();
        elapsed = select(elapsed, job.period - elapsed, word(P_DIRECTION) == DIRECTION_BACKWARD);
        enter(elapsed, job.time);
        end_seconds = in_life;
        lives = elapsed * ALMOST_ONE <= in_life;
    }
    launched = launch();
    // A birth that falls on this very instant may come out a rounding error later.
    let present = elapsed > -1e-5;
    elapsed = max(elapsed, 0.0);
    lives = lives && present;
    return present;
}

// Point 0 is the head. The others lie at whole intervals of the particle's life, newest first, so that they keep still.
fn take_trail_point(point: u32) -> bool {
    let lasting = trail_life_time().x;
    let length = select(lasting, select(in_life, 1.0, in_life >= ENDLESS), lasting <= 0.0);
    let head = min(elapsed, end_seconds);
    let tail = max(elapsed - length, 0.0);
    var shows = tail < head || lives;
    if EVEN_POINTS {
        item_seconds = mix(head, tail, f32(point) / f32(job.points - 1u));
    } else if RIBBON {
        let mark = (ceil(head * ALMOST_ONE / job.interval) - f32(point)) * job.interval;
        item_seconds = select(max(mark, tail), head, point == 0u);
        shows = shows && (point == 0u || min(mark + job.interval, head) * ALMOST_ONE > tail);
    } else {
        let mark = (floor(head / (job.interval * ALMOST_ONE)) + 1.0 - f32(point)) * job.interval;
        item_seconds = select(mark, head, point == 0u);
        shows = select(mark >= 0.0 && elapsed - mark < length * ALMOST_ONE, lives, point == 0u);
    }
    in_position = place_at(item_seconds);
    in_p = saturate((elapsed - item_seconds) / length);
    return shows;
}

// A lone ribbon lies along its path, or along a course of two rows a point that the CPU works out.
fn take_course_point(point: u32) {
    in_p = f32(point) / f32(job.points - 1u);
    in_position = job.frame[3].xyz;
    if COURSE {
        in_position = unpack(table[job.course_at + 2u * point]).xyz;
    } else if !RIBBON_PATH {
        in_position = moved(job.frame, vec3f(8.0 * in_p - 4.0, 2.0 + 0.8 * sin(TAU * in_p), 0.0));
    }
}

// Takes up an item: its place, its velocity and its `p`. Gives whether it shows.
fn take_item(place: u32, point: u32) -> bool {
    var shows = take_particle(place);
    item_seconds = elapsed;
    if FIXTURE && RIBBON {
        take_course_point(point);
    } else if TRAIL {
        shows = take_trail_point(point) && shows;
    } else {
        in_position = place_at(elapsed);
        shows = lives;
    }
    in_velocity = velocity_at(item_seconds);
    return shows;
}

fn follow_ribbon_path() {
    if RIBBON_PATH {
        in_position += aimed(job.frame, ribbon_path().xyz);
    }
}

// Without perspective, metres are drawn as they look at 10 m, and `particle_size` as it looks at 1 m.
fn distance_gain() -> f32 {
    return select(pixel_at(in_position) * job.flat_gain, 1.0, fixed(P_USE_PERSPECTIVE).x != 0.0);
}

// On screen, in half pictures a second, over the next 0.02 s.
fn screen_velocity() -> vec2f {
    var next = in_position + in_velocity * 0.02;
    if !INTEGRATED {
        next = place_at(item_seconds + 0.02);
    }
    let here = to_clip(in_position);
    let there = to_clip(next);
    return (there.xy / there.w - here.xy / here.w) / 0.02;
}

fn scales_by_velocity() -> bool {
    return VELOCITY_SCALED && fixed(P_VELOCITY_SCALE).x > 0.0;
}

// A particle's side or a ribbon's width, in metres.
fn item_size() -> f32 {
    if RIBBON {
        return ribbon_width().x * ribbon_shape().x * inherited_size() * distance_gain();
    }
    var metres = particle_metres() * scale().x * distance_gain();
    if scales_by_velocity() {
        let ends = fixed(P_VELOCITY_SCALE_MIN_MAX);
        metres *= min(max(fixed(P_VELOCITY_SCALE).x * length(screen_velocity()) * to_clip(in_position).w, ends.x), ends.y);
    }
    return metres;
}
