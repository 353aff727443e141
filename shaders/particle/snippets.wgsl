// What translated snippets call, and their own global variables, which are GLSL's way to take inputs.
//
// A template never touches those. It calls `call_NAME(particle)`, which copies the snippet's inputs in and out.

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
var<private> in_birth_values: array<vec3f, BIRTH_VALUES + 1u>;
var<private> in_footprint: f32;
// A distance collider sees its nodes a fraction of a step back. Their earlier places follow their present ones.
var<private> in_steps_back: f32;
var<private> in_node_count: u32;
var<private> loop_capped: bool;

fn number(index: u32) -> f32 {
    return fixed(index / 4u)[index % 4u];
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
