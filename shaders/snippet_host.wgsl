// What the templates declare for snippets. A snippet is validated against this before any template sees it.

struct Other {
    position: vec3f,
    velocity: vec3f,
    alive: bool,
}

var<private> loop_capped: bool;
var<private> in_time: f32;
var<private> in_time_rest: f32;

fn in_epochs_seconds() -> f32 {
    return 0.0;
}

fn in_laps(each_epoch: u32) -> f32 {
    return 0.0;
}

fn start_closure(salt: vec2f) {}

fn fresh_random() -> f32 {
    return 0.0;
}

fn birth_number() -> u32 {
    return 0u;
}

fn fixed(row: u32) -> vec4f {
    return vec4f();
}

fn number(i: u32) -> f32 {
    return 0.0;
}

fn node_place(i: u32) -> vec3f {
    return vec3f();
}

fn steady_random(site: u32) -> f32 {
    return 0.0;
}

fn other_particle(id: f32) -> Other {
    return Other();
}

fn exponent_bits(x: f32) -> u32 {
    return bitcast<u32>(x) & 0x7f800000u;
}
