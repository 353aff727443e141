// The stored state of a simulated particle. `RecordLayout` says which rows an emitter has.

// A header, then all slots: those in use first, in birth order. Each is stored xor its place, so zeros are in order.
@group(1) @binding(0) var<storage, read_write> pool: array<u32>;
@group(1) @binding(1) var<storage, read_write> records: array<vec4u>;
// The records that do not fit one binding.
@group(1) @binding(2) var<storage, read_write> more_records: array<vec4u>;
// For each slot, a ring of past places in the emitter's frame, each with its number from 1.
@group(1) @binding(3) var<storage, read_write> history: array<vec4f>;
@group(1) @binding(4) var<storage, read> model: array<vec4f>;

var<private> stepped_position: vec3f;
var<private> stepped_velocity: vec3f;
// The position one step before. A newborn's is carried back along its path.
var<private> previous_position: vec3f;
// Time since birth in steps, since adding 1 gathers no rounding error.
var<private> steps: f32;
var<private> stepped_age: f32;
// The time after birth at which it dies or died.
var<private> end_seconds: f32;
// Which parts of its look `update` has taken over, and which conditions held in the last step.
var<private> marks: u32;
var<private> own_color: vec4f;
var<private> own_size: f32;
var<private> own_angles: vec3f;
var<private> own_spin: vec3f;
// A thread with no particle works on like the others, and only writes nothing: see `take_uniforms`.
var<private> spare: bool;

fn slot_at(place: u32) -> u32 {
    return pool[POOL_HEADER + place] ^ place;
}

fn read_row(row: u32) -> vec4u {
    let at = slot * RECORD_ROWS + row;
    if BANKED && at >= BANK_ROWS {
        return more_records[at - BANK_ROWS];
    }
    return records[at];
}

fn write_row(row: u32, value: vec4u) {
    let at = slot * RECORD_ROWS + row;
    if spare {
        return;
    }
    if BANKED && at >= BANK_ROWS {
        more_records[at - BANK_ROWS] = value;
    } else {
        records[at] = value;
    }
}

fn load_record() {
    let first = read_row(0u);
    let second = unpack(read_row(1u));
    let third = unpack(read_row(2u));
    adopt(first.w);
    stepped_position = unpack(first).xyz;
    stepped_velocity = second.xyz;
    in_life = second.w;
    previous_position = third.xyz;
    steps = third.w;
    elapsed = steps * job.dt;
    stepped_age = elapsed;
    end_seconds = in_life;
    if ROW_STATE > 0u {
        let state = read_row(ROW_STATE);
        stepped_age = bitcast<f32>(state.x);
        end_seconds = bitcast<f32>(state.y);
        marks = state.z;
    }
    if ROW_STYLE > 0u {
        own_color = unpack(read_row(ROW_STYLE));
        own_angles = unpack(read_row(ROW_STYLE + 1u)).xyz;
        own_size = unpack(read_row(ROW_STYLE + 1u)).w;
        own_spin = unpack(read_row(ROW_STYLE + 2u)).xyz;
    }
    if HAS_ORIGIN {
        pose_turn = unpack(read_row(ROW_ORIGIN));
        pose_place = unpack(read_row(ROW_ORIGIN + 1u)).xyz;
        born = unpack(read_row(ROW_ORIGIN + 1u)).w;
        for (var row = 0u; row < EVENT_ROWS; row++) {
            event_rows[row] = read_row(ROW_ORIGIN + 2u + row);
        }
        open_event();
    }
    var rows = attributes();
    for (var row = 0u; row < ATTRIBUTES; row++) {
        rows[row] = unpack(read_row(ROW_ATTRIBUTES + row));
    }
    set_attributes(rows);
}

fn store_origin() {
    if HAS_ORIGIN {
        write_row(ROW_ORIGIN, bitcast<vec4u>(pose_turn));
        write_row(ROW_ORIGIN + 1u, pack(pose_place, born));
        for (var row = 0u; row < EVENT_ROWS; row++) {
            write_row(ROW_ORIGIN + 2u + row, event_rows[row]);
        }
    }
}

fn store_record() {
    write_row(0u, vec4u(bitcast<vec3u>(stepped_position), id));
    write_row(1u, pack(stepped_velocity, in_life));
    write_row(2u, pack(previous_position, steps));
    if ROW_STATE > 0u {
        write_row(ROW_STATE, vec4u(bitcast<u32>(stepped_age), bitcast<u32>(end_seconds), marks, 0u));
    }
    if ROW_STYLE > 0u {
        write_row(ROW_STYLE, bitcast<vec4u>(own_color));
        write_row(ROW_STYLE + 1u, pack(own_angles, own_size));
        write_row(ROW_STYLE + 2u, pack(own_spin, 0.0));
    }
    let rows = attributes();
    for (var row = 0u; row < ATTRIBUTES; row++) {
        write_row(ROW_ATTRIBUTES + row, bitcast<vec4u>(rows[row]));
    }
}

// Whether a stepped particle is alive at a time after its birth. A life of whole steps ends on that step.
fn alive_at(seconds: f32) -> bool {
    return seconds < end_seconds * ALMOST_ONE;
}

fn within_last_step(seconds: f32) -> vec3f {
    return stepped_position + (previous_position - stepped_position) * (steps * job.dt - seconds) / job.dt;
}

fn history_row(sample: f32) -> u32 {
    return slot * job.history_rows + u32(sample) % job.history_rows;
}

fn remember(sample: f32, point: vec3f) {
    if !spare {
        history[history_row(sample)] = vec4f(moved(job.inverse, point), sample + 1.0);
    }
}

// Not finite if that part of the past was not kept.
fn stepped_place(seconds: f32) -> vec3f {
    let start = min((steps - 1.0) * job.dt, end_seconds);
    if !HISTORY || seconds >= start {
        return within_last_step(seconds);
    }
    let sample = floor(seconds / job.history_seconds);
    let before = history[history_row(sample)];
    var after = moved(job.frame, history[history_row(sample + 1.0)].xyz);
    var after_seconds = (sample + 1.0) * job.history_seconds;
    if after_seconds > start - 0.01 * job.dt {
        after = previous_position;
        after_seconds = start;
    }
    let before_seconds = sample * job.history_seconds;
    let point = mix(moved(job.frame, before.xyz), after, (seconds - before_seconds) / max(after_seconds - before_seconds, 1e-9));
    return select(vec3f(job.not_finite), point, before.w == sample + 1.0);
}
