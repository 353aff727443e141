// A particle at one moment, and how its property values are read from `data`.
//
// Each per-particle property has a generated function of its name, such as `color(particle)`.

struct Particle {
    // Its birth number, and the `id` that snippets see.
    id: u32,
    number: f32,
    slot: u32,
    // A hash of the emitter's seed and the id, from which all of its random values come.
    seed: u32,
    // The time of its birth, as whole epochs and the rest.
    born_epochs: u32,
    born: f32,
    life: f32,
    // The event that caused its birth, and the attributes which that event carried.
    event: Event,
    carried: array<vec4f, CARRIED + 1u>,
    attributes: array<vec4f, ATTRIBUTES + 1u>,
    // The pose of its birth, and its start from there, in the emitter's frame.
    birth_rotation: vec4f,
    birth_position: vec3f,
    launch: Launch,
    // Its position and velocity at birth, if its record or its sprite keeps them.
    first_position: vec3f,
    first_velocity: vec3f,
    // What it keeps of the nodes as they were then: see `BirthValue`.
    birth_values: array<vec3f, BIRTH_VALUES + 1u>,

    // Seconds since birth. It differs from the age only if the script holds or sets that.
    elapsed: f32,
    // The time after birth at which it dies or died.
    end_seconds: f32,
    // The moment that properties and snippets are worked out for. `t` counts from the start of the emitter's epoch.
    age: f32,
    p: f32,
    t: f32,
    dt: f32,
    position: vec3f,
    velocity: vec3f,
    // On a ribbon: the span of `p` that shows, the way from the head, its bend, and the fraction of the way round a tube.
    trim: vec2f,
    metres: f32,
    tangent: vec3f,
    curvature: f32,
    q: f32,

    stepped: Stepped,
    // The last velocity of its steps that had a direction, if an output faces that.
    heading: vec3f,
    // What `update` has made of its look.
    style: RecordStyle,
    // What first made its state not finite in this step.
    not_finite: u32,
}

// A simulated particle at the end of its last step.
struct Stepped {
    position: vec3f,
    velocity: vec3f,
    // The position one step before. A newborn's is carried back along its path.
    previous_position: vec3f,
    // Time since birth in steps, since adding 1 gathers no rounding error.
    steps: f32,
    age: f32,
    // Which parts of its look `update` has taken over, and which conditions held in the last step.
    marks: u32,
}

alias ParticleRef = ptr<function, Particle>;

fn set_moment(particle: ParticleRef, age: f32, time: f32) {
    particle.age = age;
    particle.p = select(saturate(age / max(particle.life, 1e-20)), 0.0, particle.life >= ENDLESS);
    particle.t = time;
}

// Four random values that belong to one key of one property's stream.
fn random4(seed: u32, stream: u32, key: u32) -> vec4f {
    let components = vec4u(0x68e31da4u, 0xb5297a4du, 0x1b56c4e9u, 0x7feb352du);
    let bits = hash4(vec4u(seed + stream * 0x85ebca6bu + key * 0xc2b2ae35u) + components);
    return vec4f(vec4i(bits >> vec4u(8u))) / 16777216.0;
}

fn key_value(seed: u32, stream: u32, keys: vec4f, key: u32) -> vec4f {
    var range = u32(i32(keys.z)) + 2u * key;
    if KEY_TABLES {
        let entry = data[u32(keys.x) + key];
        range = u32(entry.z) + 2u * u32(random4(seed, stream + 1u, key).x * entry.w);
    }
    return data[range] + data[range + 1u] * random4(seed, stream, key);
}

// A value that is sampled once for each particle.
fn random_value(seed: u32, header: u32, stream: u32) -> vec4f {
    if KEY_TABLES {
        return key_value(seed, stream, data[header + 2u], 0u);
    }
    return data[header] + data[header + 1u] * random4(seed, stream, 0u);
}

// The slope at a key of a monotone cubic (Fritsch and Butland), from the runs and slopes of the two spans beside it.
// At an end, the first span is its own and the second the next.
fn monotone_slope(runs: vec2f, first: vec4f, second: vec4f, is_end: bool) -> vec4f {
    let weights = runs + runs.yx * 2.0;
    let mean = (weights.x + weights.y) * first * second / (weights.x * second + weights.y * first);
    let extended = first + (first - second) * runs.x / (runs.x + runs.y);
    let limited = sign(first) * clamp(extended * sign(first), vec4f(), 3.0 * abs(first));
    return select(select(vec4f(), mean, first * second > vec4f()), limited, is_end);
}

fn smooth_curve(seed: u32, stream: u32, keys: vec4f, key: u32, fraction: f32) -> vec4f {
    var values: mat4x4f;
    var places: vec4f;
    for (var near = 0u; near < 4u; near++) {
        let index = min(max(key + near, 1u) - 1u, u32(keys.y) - 1u);
        values = mat4x4f(values[1], values[2], values[3], key_value(seed, stream, keys, index));
        places = vec4f(places.yzw, data[u32(keys.x) + index].x);
    }
    // Two keys at one place are a step, which ends a curve on each side as its first and last keys do.
    let runs = places.yzw - places.xyz;
    let has = runs > vec3f();
    let own = (values[2] - values[1]) / max(runs.y, 1e-9);
    let before = select(own, (values[1] - values[0]) / runs.x, has.x);
    let after = select(own, (values[3] - values[2]) / runs.z, has.z);
    let start = monotone_slope(select(runs.yz, runs.yx, has.x), own, select(after, before, has.x), !has.x);
    let end = monotone_slope(select(runs.yx, runs.yz, has.z), own, select(before, after, has.z), !has.z);
    let bulge = runs.y * fraction * (1.0 - fraction) * mix(start - own, own - end, fraction);
    return mix(values[1], values[2], fraction) + select(vec4f(), bulge, has.y);
}

// A value of so many components that follows `p` through its keys.
fn curve(seed: u32, p: f32, header: u32, stream: u32, components: u32) -> vec4f {
    let keys = data_row(header + 2u);
    let last = u32(i32(keys.y)) - 1u;
    let along = saturate(p) * (keys.y - 1.0);
    var key = u32(i32(along));
    var fraction = fract(along);
    if KEY_TABLES {
        let first = u32(keys.x);
        key = 0u;
        for (var high = last; key < high;) {
            let middle = (key + high + 1u) / 2u;
            if data[first + middle].x <= p { key = middle; } else { high = middle - 1u; }
        }
        let start = data[first + key].x;
        fraction = saturate((p - start) / max(data[first + min(key + 1u, last)].x - start, 1e-9));
    }
    if SMOOTH_KEYS {
        if keys.w == SMOOTH {
            return smooth_curve(seed, stream, keys, key, fraction);
        }
    }
    // A loop holds the code for one key, which is quicker to compile than two, and a single key goes round it once.
    // The count of rounds is the same for every particle: SwiftShader loses the value of one that leaves earlier.
    let used = vec4u(0u, 1u, 2u, 3u) < vec4u(components);
    var value = vec4f();
    var round = 0u;
    loop {
        let at_key = key_value(seed, stream, keys, min(key + round, last));
        value = select(vec4f(), mix(value, at_key, select(fraction, 1.0, round == 0u)), used);
        round++;
        if round > min(last, 1u) {
            break;
        }
    }
    return value;
}

// {properties}
