// The least template that runs the snippet `s1` for a row of particles.

// A row for the time, then the snippet's numbers.
@group(0) @binding(0) var<storage> numbers: array<f32>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4f>;
const s1_numbers = 1u;
const s1_salt = 9u;
var<private> loop_capped: bool;
var<private> id: f32;
var<private> in_time: f32;
var<private> in_time_rest: f32;

fn number(i: u32) -> f32 { return numbers[i]; }
fn fixed(row: u32) -> vec4f { return vec4f(number(4 * row), number(4 * row + 1), number(4 * row + 2), number(4 * row + 3)); }
fn in_epochs_seconds() -> f32 { return 0.0; }
fn in_laps(each_epoch: u32) -> f32 { return 0.0; }
fn exponent_bits(x: f32) -> u32 { return bitcast<u32>(x) & 0x7f800000u; }
fn steady_random(site: u32) -> f32 { return unit_random(hash(hash(site) + u32(id))); }

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) place: vec3u) {
    id = f32(place.x);
    in_time = numbers[0];
    in_time_rest = in_time;
    results[place.x] = vec4f(s1(), f32(loop_capped));
}
