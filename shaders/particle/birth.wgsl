// A particle's birth: its volley, the event and the pose that it came from, and its start in the emitter's frame.

var<private> id: u32;
var<private> slot: u32;
// Seconds since birth. It differs from the age only if the script holds or sets that.
var<private> elapsed: f32;
var<private> pose_turn: vec4f = vec4f(0.0, 0.0, 0.0, 1.0);
var<private> pose_place: vec3f;
var<private> event_rows: array<vec4u, EVENT_ROWS>;
var<private> in_event_position: vec3f;
var<private> in_event_velocity: vec3f;
var<private> in_event_color: vec3f;
var<private> in_event_size: f32;
var<private> in_event_age: f32;
var<private> in_event_life: f32;
var<private> in_event_id: f32;

struct Launch {
    position: vec3f,
    velocity: vec3f,
    acceleration: vec3f,
}

fn open_event() {
    in_event_position = unpack(event_rows[0]).xyz;
    in_event_size = unpack(event_rows[0]).w;
    in_event_velocity = unpack(event_rows[1]).xyz;
    in_event_age = unpack(event_rows[1]).w;
    in_event_color = unpack(event_rows[2]).xyz;
    in_event_life = unpack(event_rows[2]).w;
    in_event_id = f32(event_rows[3].x & 0xffffffu);
    // {open_event}
}

fn adopt(new_id: u32) {
    id = new_id;
    let identity = select(id, id % job.slots, RECYCLE);
    in_id = f32(identity & 0xffffffu);
    random_base = hash(hash(identity) ^ job.seed);
}

fn draw_life() {
    in_life = life_time().x;
    let now = enter_birth();
    // {draw_attributes}
    leave(now, vec4f());
}

// Makes the particle of a number among this job's volleys. `Context::volley_rows` writes their rows.
fn bear(index: u32) {
    var low = 0u;
    for (var high = job.volleys - 1u; low < high;) {
        let middle = (low + high + 1u) / 2u;
        if table[job.volleys_at + middle * VOLLEY_ROWS].x <= index { low = middle; } else { high = middle - 1u; }
    }
    let at = job.volleys_at + low * VOLLEY_ROWS;
    let head = table[at];
    let series = table[at + 1u];
    let place = index - head.x;
    let interval = bitcast<f32>(head.w);
    elapsed = bitcast<f32>(head.z) - f32(place) * interval;
    born = bitcast<f32>(series.x) + f32(series.y + place) * interval;
    if !STEPPED {
        slot = (series.z + place) % job.slots;
    }
    adopt(head.y + place);
    if HAS_ORIGIN {
        let share = f32(place) / f32(max(series.w, 2u) - 1u);
        pose_turn = normalize(mix(unpack(table[at + 2u]), unpack(table[at + 4u]), share));
        pose_place = mix(unpack(table[at + 3u]), unpack(table[at + 5u]), share).xyz;
        for (var row = 0u; row < EVENT_ROWS; row++) {
            event_rows[row] = table[at + 6u + row];
        }
    }
}

fn radial_direction() -> vec3f {
    let random = random4(P_RADIAL_TYPE, 0u);
    let around = vec2f(cos(TAU * random.x), sin(TAU * random.x));
    let kind = word(P_RADIAL_TYPE);
    // Archimedes: an even height gives an even spread over the sphere.
    let height = select(0.0, 2.0 * random.y - 1.0, kind == RADIAL_SPHERE);
    let level = around * sqrt(1.0 - height * height);
    return select(vec3f(level.x, height, level.y), vec3f(around, 0.0), kind == RADIAL_CIRCLE);
}

fn cone_direction() -> vec3f {
    let random = random4(P_CONE_ANGLE, 1u);
    // 1 - cos, by the half angle so that narrow cones keep their digits.
    let half_sine = sin(radians(cone_angle().x) / 2.0);
    let drop = 2.0 * half_sine * half_sine * random.y;
    let level = sqrt(max(drop * (2.0 - drop), 0.0));
    return vec3f(level * cos(TAU * random.x), 1.0 - drop, level * sin(TAU * random.x));
}

// Pieces are three corners each, the first with the share of the mesh up to the piece's end.
fn model_point() -> vec3f {
    let random = random4(P_MODEL, 0u);
    var low = 0u;
    for (var high = arrayLength(&model) / 3u - 1u; low < high;) {
        let middle = (low + high) / 2u;
        if model[3u * middle].w <= random.x { low = middle + 1u; } else { high = middle; }
    }
    let out = select(random.y, sqrt(random.y), word(P_MODEL_FILL) == FILL_TRIANGLE);
    return mix(model[3u * low].xyz, mix(model[3u * low + 1u].xyz, model[3u * low + 2u].xyz, random.z), out) * job.model_scale;
}

fn launch() -> Launch {
    var start = Launch(position().xyz, velocity().xyz, acceleration().xyz);
    if RADIAL {
        let out = radial_direction();
        start.position += out * radial_position().x;
        start.velocity += out * radial_velocity().x + cone_direction() * cone_speed().x;
        start.acceleration += out * radial_acceleration().x;
    }
    return start;
}

// Lays a point of the particle's own motion where its birth put it, in the emitter's frame.
fn posed(point: vec3f) -> vec3f {
    var placed = point;
    if MODELLED {
        placed += model_point();
    }
    return posed_direction(placed) + pose_place;
}

fn posed_direction(direction: vec3f) -> vec3f {
    if HAS_ORIGIN {
        return turned(pose_turn, direction);
    }
    return direction;
}

// In the world.
fn inherited_velocity() -> vec3f {
    return select(vec3f(), in_event_velocity * job.inherit.x, HAS_ORIGIN);
}
