// The particle in hand, as snippets see it, and how its property values are read from `data`.

var<private> in_p: f32;
var<private> in_t: f32;
var<private> in_dt: f32;
var<private> in_age: f32;
var<private> in_life: f32;
var<private> in_id: f32;
var<private> in_position: vec3f;
var<private> in_velocity: vec3f;
var<private> in_color: vec3f;
var<private> loop_capped: bool;
// A hash of the seed and the id, from which all of the particle's random values come.
var<private> random_base: u32;
var<private> born: f32;

struct Other {
    position: vec3f,
    velocity: vec3f,
    alive: bool,
}

// {declarations}

fn attributes() -> array<vec4f, ATTRIBUTES + 1u> {
    var rows: array<vec4f, ATTRIBUTES + 1u>;
    // {get_attributes}
    return rows;
}

fn set_attributes(rows: array<vec4f, ATTRIBUTES + 1u>) {
    // {set_attributes}
}

fn number(index: u32) -> f32 {
    return fixed(index / 4u)[index % 4u];
}

fn node_place(row: u32) -> vec3f {
    return fixed(row).xyz;
}

fn steady_random(site: u32) -> f32 {
    return unit_random(hash(random_base ^ (site * 0x9e3779b9u)));
}

// Four random values that belong to one key of one property.
fn random4(header: u32, key: u32) -> vec4f {
    let lanes = vec4u(0x68e31da4u, 0xb5297a4du, 0x1b56c4e9u, 0x7feb352du);
    let bits = hash4(vec4u(random_base + header * 0x85ebca6bu + key * 0xc2b2ae35u) + lanes);
    return vec4f(vec4i(bits >> vec4u(8u))) / 16777216.0;
}

// A property's header is three rows: its first range's start and span, then where its keys lie and their count.
fn fixed(header: u32) -> vec4f {
    return select(data[header], vec4f(), never);
}

fn word(header: u32) -> u32 {
    return u32(i32(fixed(header).x));
}

fn key_value(header: u32, keys: vec4f, key: u32) -> vec4f {
    var range = u32(i32(keys.z)) + 2u * key;
    if KEY_TABLES {
        let entry = data[u32(keys.x) + key];
        range = u32(entry.z) + 2u * u32(random4(header + 1u, key).x * entry.w);
    }
    return data[range] + data[range + 1u] * random4(header, key);
}

// A value that is drawn once for each particle.
fn drawn(header: u32) -> vec4f {
    if KEY_TABLES {
        return key_value(header, data[header + 2u], 0u);
    }
    return data[header] + data[header + 1u] * random4(header, 0u);
}

// A value of so many lanes that follows `p` through its keys.
fn curve(header: u32, lanes: u32) -> vec4f {
    let keys = data[header + 2u];
    let last = u32(i32(keys.y)) - 1u;
    let along = saturate(in_p) * (keys.y - 1.0);
    var key = u32(i32(along));
    var share = fract(along);
    if KEY_TABLES {
        let first = u32(keys.x);
        key = 0u;
        for (var high = last; key < high;) {
            let middle = (key + high + 1u) / 2u;
            if data[first + middle].x <= in_p { key = middle; } else { high = middle - 1u; }
        }
        let start = data[first + key].x;
        share = saturate((in_p - start) / max(data[first + min(key + 1u, last)].x - start, 1e-9));
    }
    // A loop holds the code for one key, and a value with a single key goes round it once.
    let next = min(key + 1u, last);
    var value = vec4f();
    var weight = 1.0;
    loop {
        value = select(vec4f(), mix(value, key_value(header, keys, key), weight), vec4u(0u, 1u, 2u, 3u) < vec4u(lanes));
        continuing {
            weight = share;
            key++;
            break if key > next;
        }
    }
    return value;
}

fn enter(age: f32, time: f32) {
    in_age = age;
    in_p = select(saturate(age / max(in_life, 1e-20)), 0.0, in_life >= ENDLESS);
    in_t = time;
}

// Birth snippets see the moment of birth whenever they run. Gives the moment to `leave` for.
fn enter_birth() -> vec3f {
    let now = vec3f(in_age, in_p, in_t);
    enter(0.0, born);
    return now;
}

fn leave(now: vec3f, value: vec4f) -> vec4f {
    in_age = now.x;
    in_p = now.y;
    in_t = now.z;
    return value;
}

fn report_loops() {
    if LOOPS && loop_capped {
        atomicStore(&status[job.status_at + STATUS_CAPPED], 1u);
    }
}
