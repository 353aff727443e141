// A template that calls the snippet `s1` from every stage.

struct Other { position: vec3f, velocity: vec3f, alive: bool }
@group(0) @binding(0) var<storage> numbers: array<f32>;
var<private> loop_capped: bool;
const s1_numbers: u32 = 7u;
const s1_nodes: u32 = 1u;
const s1_salt: u32 = 99u;

fn number(i: u32) -> f32 { return numbers[i]; }
fn node_place(i: u32) -> vec3f { return vec3f(numbers[i]); }
fn exponent_bits(x: f32) -> u32 { return bitcast<u32>(x) & 0x7f800000u; }
fn steady_random(site: u32) -> f32 { return unit_random(hash(site)); }
fn other_particle(id: f32) -> Other { return Other(vec3f(id), vec3f(), true); }

@compute @workgroup_size(1) fn compute() { s1(); }
@vertex fn vertex() -> @builtin(position) vec4f { s1(); return vec4f(); }
@fragment fn fragment() -> @location(0) vec4f { s1(); return vec4f(); }
