// What translated snippets call, and their own global variables, which are GLSL's way to take inputs.
//
// A template never touches those. It calls `call_NAME(particle)`, which copies the snippet's inputs in and out.

// {fn load_sending: load Sending from data}

struct Other {
    position: vec3f,
    velocity: vec3f,
    alive: bool,
}

// What `shade` and `displace` see besides the particle.
struct SurfacePoint {
    uv: vec2f,
    normal: vec3f,
    color: vec3f,
    // The change of `uv` across a pixel.
    footprint: f32,
}

// What `update` may change besides the particle.
struct Appearance {
    color: vec3f,
    opacity: f32,
    size: f32,
    angles: vec3f,
    spin: vec3f,
    alive: bool,
}

var<private> in_seed: u32;
var<private> in_birth_number: u32;
var<private> in_random_state: u32;
// The time as one float, and as whole epochs and the rest.
var<private> in_time: f32;
var<private> in_epochs: u32;
var<private> in_time_rest: f32;
var<private> in_birth_values: array<vec3f, BIRTH_VALUES + 1u>;
var<private> in_footprint: f32;
// A distance collider sees its nodes a fraction of a step back. Their earlier places follow their present ones.
var<private> in_steps_back: f32;
var<private> in_node_count: u32;
var<private> loop_capped: bool;

fn number(index: u32) -> f32 {
    return fixed(index / 4u)[index % 4u];
}

fn set_time(epochs: u32, rest: f32) {
    in_epochs = epochs;
    in_time_rest = rest;
    in_time = in_epochs_seconds() + rest;
}

fn in_epochs_seconds() -> f32 {
    return EPOCH * f32(i32(in_epochs));
}

// What the epochs add to a phase, in periods, less whole ones. `each_epoch` is a fraction of 32 bits.
fn in_laps(each_epoch: u32) -> f32 {
    return f32(i32(each_epoch * in_epochs)) / 4294967296.0;
}

// The row says where an event's `Sending`s lie and how many there are. The one that ended last comes first.
fn since_sent(row: u32) -> f32 {
    // About the rounding of a time within an epoch.
    const SLACK = 4e-5;
    let list = fixed(row);
    var least = ENDLESS;
    for (var at = u32(list.x); at < u32(list.x + list.y); at++) {
        let sending = load_sending(at);
        let ago = (in_epochs_seconds() - EPOCH * sending.epochs) + (in_time_rest - sending.rest) + SLACK;
        if ago > least {
            break;
        }
        let within = ago - sending.interval * floor(ago / max(sending.interval, 1e-9));
        least = min(least, select(select(ENDLESS, within, ago + sending.length >= 0.0), ago, ago >= 0.0));
    }
    return select(-1.0, max(least - SLACK, 0.0), least < ENDLESS);
}

// `rand()` in a closure. `src/script/random.rs` gives Rhai the same numbers.
fn start_closure(salt: vec2f) {
    in_random_state = hash(hash(hash(library_join(salt) ^ in_epochs) ^ bitcast<u32>(in_time_rest)) ^ in_birth_number);
}

fn fresh_random() -> f32 {
    in_random_state = hash(in_random_state + 0x9e3779b9u);
    return unit_random(in_random_state);
}

fn birth_number() -> u32 {
    return in_birth_number;
}

// A picture repeats, but one that is read from edge to edge, as a profile is, has nothing of its far side at either.
fn repeated_uv(uv: vec2f) -> vec2f {
    return select(fract(uv), uv, uv == vec2f(1.0));
}

// `sample` outside `shade` and `displace`. It blends the stored values, which may be heights or directions.
fn sample_values(image: texture_2d_array<f32>, uv: vec2f) -> vec4f {
    let margin = 0.5 / vec2f(textureDimensions(image));
    return picture_texel(image, tiling_sampler, clamp(repeated_uv(uv), margin, 1.0 - margin), 0.0, 0.0);
}

// A birth snippet's row has only a w, which numbers a birth value from 1.
fn node_place(row: u32) -> vec3f {
    var place = fixed(row);
    if in_steps_back != 0.0 {
        place = mix(place, fixed(row + in_node_count), in_steps_back);
    }
    if BIRTH_VALUES > 0u {
        return select(place.xyz, in_birth_values[u32(max(place.w - 1.0, 0.0))], place.w > 0.0);
    }
    return place.xyz;
}

fn steady_random(site: u32) -> f32 {
    return unit_random(hash(in_seed ^ (site * 0x9e3779b9u)));
}

// Whether a loop of a snippet that this thread called was cut short.
fn any_loop_capped() -> bool {
    return loop_capped;
}

// {snippets}
