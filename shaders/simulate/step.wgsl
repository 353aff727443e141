// One fixed step of a simulated emitter: births, motion, `update`, deaths, and the flags of its events.

// A header row, then the events that cause births in this emitter. See `raise`.
@group(1) @binding(5) var<storage, read_write> inbox: array<vec4u>;

var<private> in_angles: vec3f;
var<private> in_spin: vec3f;
var<private> in_opacity: f32;
var<private> in_size: f32;
var<private> in_alive: bool;
var<private> newborn: bool;
// The time since birth at the start of this step, to the bit as the last step had it.
var<private> elapsed_before: f32;

fn bear_of_event(index: u32) {
    var low = 0u;
    for (var high = pool[POOL_HEARD] - 1u; low < high;) {
        let middle = (low + high + 1u) / 2u;
        if inbox[1u + middle * INBOX_ROWS].x <= index { low = middle; } else { high = middle - 1u; }
    }
    let at = 1u + low * INBOX_ROWS;
    let head = inbox[at];
    elapsed = bitcast<f32>(head.z);
    born = job.time - elapsed;
    adopt(hash(head.y + index - head.x));
    for (var row = 0u; row < EVENT_ROWS; row++) {
        event_rows[row] = inbox[at + 1u + row];
    }
    pose_place = moved(job.inverse, unpack(event_rows[0]).xyz);
}

fn start_life(index: u32) {
    let timed = pool[POOL_TIMED];
    if index < timed {
        bear(index);
    } else if HEARS_EVENTS {
        bear_of_event(index - timed);
    }
    open_event();
    draw_life();
    store_origin();
    steps = max(elapsed, 0.0) / job.dt;
    stepped_age = 0.0;
    end_seconds = select(in_life, ENDLESS, ROW_STATE > 0u);
}

// Brings a stored particle up to the start of this step.
fn resume_life() {
    load_carried();
    elapsed_before = elapsed;
    if HISTORY {
        // Samples are taken a step late, so that they hold what a closure did. Rounding may put two in one step.
        for (var back = 0.0; back < 2.0; back += 1.0) {
            let sample = floor(elapsed / job.history_seconds) - back;
            let seconds = sample * job.history_seconds;
            if sample > 0.0 && seconds >= elapsed - 1.01 * job.dt && seconds <= end_seconds {
                remember(sample, within_last_step(seconds));
            }
        }
    }
    if !alive_at(elapsed) {
        stepped_position = within_last_step(max(end_seconds, elapsed - job.dt));
        previous_position = stepped_position;
    }
    steps += 1.0;
}

fn advance(seconds: f32) {
    let start = stepped_position;
    if SUBSTEPPED && !newborn {
        take_substeps();
    } else {
        if CROWDED && !SUBSTEPPED {
            meet_neighbours(start);
        }
        travel(seconds);
    }
    previous_position = stepped_position - select(stepped_velocity, (stepped_position - start) / seconds, seconds > 1e-6) * job.dt;
    if WRAPPED {
        let shift = aimed(job.frame, wrap_shift(moved(job.inverse, stepped_position)));
        stepped_position += shift;
        previous_position += shift;
    }
}

// Shows `update` the look that the particle has now. What it changes, it owns from then on.
fn update(seconds: f32) {
    own_angles += own_spin * seconds;
    own_angles = particle_angles();
    own_spin = select(spin().xyz, own_spin, owns(OWNS_TURN));
    own_color = particle_color();
    own_size = particle_metres();
    in_color = own_color.rgb;
    in_opacity = own_color.a;
    in_size = own_size;
    in_angles = own_angles;
    in_spin = own_spin;
    in_alive = true;
    // {update}
    marks |= select(0u, OWNS_COLOR, any(in_color != own_color.rgb)) | select(0u, OWNS_OPACITY, in_opacity != own_color.a)
        | select(0u, OWNS_SIZE, in_size != own_size) | select(0u, OWNS_TURN, any(in_angles != own_angles) || any(in_spin != own_spin));
    own_color = vec4f(in_color, in_opacity);
    own_size = in_size;
    own_angles = in_angles;
    own_spin = in_spin;
    if distance(in_position, stepped_position) > LEAP_METRES {
        previous_position += in_position - stepped_position;
    }
    stepped_position = in_position;
    stepped_velocity = in_velocity;
    stepped_age = in_age;
    if !in_alive {
        end_seconds = elapsed;
    }
}

// The flag bits of an interval event, one for each time that it fell in this step. Its row holds the interval.
fn interval_flags(row: u32) -> u32 {
    let interval = data[row].y * ALMOST_ONE;
    let count = floor(min(elapsed, end_seconds) / interval) - floor(elapsed_before / interval);
    return ((1u << u32(clamp(count, 0.0, data[row].z))) - 1u) << u32(data[row].x);
}

fn flag_if(row: u32, happened: bool) -> u32 {
    return select(0u, 1u << u32(data[row].x), happened);
}

fn turned_true(mark: u32, holds: bool) -> bool {
    let held = (marks & mark) != 0u;
    marks = select(marks & ~mark, marks | mark, holds);
    return holds && !held;
}

// Lives through `seconds`, and gives the flags of the events that this raised.
fn live(seconds: f32) -> u32 {
    in_dt = seconds;
    enter(stepped_age, job.time - seconds);
    if INTEGRATED {
        if newborn {
            stepped_position = moved(job.frame, posed(launched.position));
            stepped_velocity = aimed(job.frame, posed_direction(launched.velocity)) + inherited_velocity();
            if HISTORY {
                remember(0.0, stepped_position);
            }
        }
        advance(seconds);
    }
    // An age that nothing has set keeps to the count of steps, and gathers no rounding error.
    let untouched = newborn || ROW_STATE == 0u || stepped_age == elapsed_before;
    if AGING {
        stepped_age = select(stepped_age + seconds, elapsed, untouched);
    }
    enter(stepped_age, job.time);
    in_position = stepped_position;
    in_velocity = stepped_velocity;
    if !INTEGRATED {
        in_position = place_at(elapsed);
        in_velocity = velocity_at(elapsed);
    }
    if ROW_STYLE > 0u {
        update(seconds);
    }
    if ROW_STATE > 0u && REAP && stepped_age >= in_life * ALMOST_ONE {
        end_seconds = min(end_seconds, elapsed - clamp(stepped_age - in_life, 0.0, seconds));
    }
    if !finite3(in_position + in_velocity) || !finite(stepped_age) {
        in_life = -ENDLESS;
        end_seconds = -ENDLESS;
        return 0u;
    }
    let died = !alive_at(elapsed);
    let collided = contact.w >= max(elapsed - end_seconds, 0.0);
    if ROW_CONTACT > 0u {
        write_row(ROW_CONTACT, bitcast<vec4u>(contact));
    }
    var flags = 0u;
    // {flag_events}
    return flags;
}

// If any particle has left, the survivors have been listed anew before the rest. Births take the places after them.
@compute @workgroup_size(GROUP)
fn step_particles(@builtin(global_invocation_id) at: vec3u) {
    let place = start_thread(at);
    let kept = pool[POOL_KEPT];
    let reordered = place < pool[POOL_REORDERED];
    spare = place >= pool[POOL_LISTED];
    slot = pool[select(POOL_HEADER, job.list_at, reordered) + place] ^ select(place, 0u, reordered);
    if reordered {
        pool[POOL_HEADER + place] = slot ^ place;
    }
    newborn = place >= kept && !spare;
    if newborn {
        start_life(place - kept);
    } else if !spare {
        resume_life();
    }
    elapsed = steps * job.dt;
    launched = launch();
    var flags = 0u;
    let lives_on = newborn || alive_at(elapsed_before);
    if !KEEPS_DEAD {
        flags = live(select(job.dt, elapsed, newborn)) * u32(lives_on);
    } else if lives_on {
        flags = live(select(job.dt, elapsed, newborn));
    }
    if spare {
        return;
    }
    store_record();
    // The dead keep their slot while their trail lasts.
    flags |= select(0u, FLAG_KEPT, alive_at(elapsed - job.linger_seconds));
    end_seconds = min(end_seconds, select(ENDLESS, in_life, ENDS_ON_TIME));
    pool[job.keys_at + place] = flags | select(0u, FLAG_LASTING, alive_at((steps + 1.0) * job.dt - job.linger_seconds));
    report_loops();
}
