// What the templates declare for snippets. A snippet is validated against this before any template sees it.

struct Other {
    position: vec3f,
    velocity: vec3f,
    alive: bool,
}

var<private> loop_capped: bool;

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
