// Hashes, noise and colour for templates and snippets. All that it asks of the shader around it is `exponent_bits`.

const PI: f32 = 3.14159265;
const TAU: f32 = 6.28318531;

// The constants are those of Chris Wellons's lowbias32.
fn hash(x: u32) -> u32 {
    var bits = (x ^ (x >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn hash4(x: vec4u) -> vec4u {
    var bits = (x ^ (x >> vec4u(16u))) * 0x7feb352du;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x846ca68bu;
    return bits ^ (bits >> vec4u(16u));
}

// A 32-bit integer that came through the data as two halves.
fn library_join(halves: vec2f) -> u32 {
    return (u32(i32(halves.x)) << 16u) | u32(i32(halves.y));
}

// From 0 up to, but never, 1.
fn unit_random(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

// The offset keeps 0 from hashing to 0. Both signs of zero count as one number.
fn library_stir(seed: u32, x: f32) -> u32 {
    return hash(seed + select(bitcast<u32>(x), 0u, x == 0.0) + 0x9e3779b9u);
}

fn rand1(x: f32) -> f32 {
    return unit_random(library_stir(0u, x));
}

fn rand2(v: vec2f) -> f32 {
    return unit_random(library_stir(library_stir(0u, v.x), v.y));
}

fn rand3(v: vec3f) -> f32 {
    return unit_random(library_stir(library_stir(library_stir(0u, v.x), v.y), v.z));
}

// Ten bits of each component, as a number from -1 to 1.
fn library_slopes(bits: vec4u, first_bit: u32) -> vec4f {
    return vec4f((bits >> vec4u(first_bit)) & vec4u(1023u)) / 511.5 - 1.0;
}

// Hashes of the four corners of a lattice square, in the order 00, 10, 01, 11.
fn library_corners(cell: vec2f, layer: f32) -> vec4u {
    let x = bitcast<u32>(i32(cell.x)) + vec4u(0u, 1u, 0u, 1u);
    let y = bitcast<u32>(i32(cell.y)) + vec4u(0u, 0u, 1u, 1u);
    return hash4(x * 0x8da6b343u + y * 0xd8163841u + (bitcast<u32>(i32(layer)) * 0xcb1ab31fu + 0x9e3779b9u));
}

// Perlin's quintic, whose first two derivatives vanish at 0 and 1.
fn library_fade(x: f32) -> f32 {
    return x * x * x * (x * (x * 6.0 - 15.0) + 10.0);
}

fn library_fade_slope(x: f32) -> f32 {
    let hump = x * (1.0 - x);
    return 30.0 * hump * hump;
}

// A blend of the corners' values.
fn library_blend(corners: vec4f, x: f32, y: f32) -> f32 {
    let sides = mix(corners.xz, corners.yw, x);
    return mix(sides.x, sides.y, y);
}

// Gradient noise is 0 at every lattice point. The lattice is shifted so that whole numbers, such as ids, miss them.
const library_shift = vec3f(0.37, 0.61, 0.43);

fn noise1(x: f32) -> f32 {
    let place = x + library_shift.x;
    let inside = fract(place);
    let slopes = library_slopes(library_corners(vec2f(floor(place), 0.0), 0.0), 0u);
    return 2.0 * mix(slopes.x * inside, slopes.y * (inside - 1.0), library_fade(inside));
}

fn noise2(v: vec2f) -> f32 {
    let place = v + library_shift.xy;
    let inside = fract(place);
    let bits = library_corners(floor(place), 0.0);
    let corners = library_slopes(bits, 0u) * (inside.x - vec4f(0.0, 1.0, 0.0, 1.0))
        + library_slopes(bits, 10u) * (inside.y - vec4f(0.0, 0.0, 1.0, 1.0));
    return clamp(1.4 * library_blend(corners, library_fade(inside.x), library_fade(inside.y)), -1.0, 1.0);
}

fn library_layer(bits: vec4u, inside: vec3f) -> f32 {
    let corners = library_slopes(bits, 0u) * (inside.x - vec4f(0.0, 1.0, 0.0, 1.0))
        + library_slopes(bits, 10u) * (inside.y - vec4f(0.0, 0.0, 1.0, 1.0))
        + library_slopes(bits, 20u) * inside.z;
    return library_blend(corners, library_fade(inside.x), library_fade(inside.y));
}

fn noise3(v: vec3f) -> f32 {
    let place = v + library_shift;
    let cell = floor(place);
    let inside = place - cell;
    let low = library_layer(library_corners(cell.xy, cell.z), inside);
    let high = library_layer(library_corners(cell.xy, cell.z + 1.0), inside - vec3f(0.0, 0.0, 1.0));
    return clamp(1.4 * mix(low, high, library_fade(inside.z)), -1.0, 1.0);
}

// The gradient of value noise within one cell, from the values on its two layers.
fn library_gradient(low: vec4f, high: vec4f, inside: vec3f) -> vec3f {
    let fade = vec3f(library_fade(inside.x), library_fade(inside.y), library_fade(inside.z));
    let middle = mix(low, high, fade.z);
    return vec3f(
        mix(middle.y - middle.x, middle.w - middle.z, fade.y) * library_fade_slope(inside.x),
        mix(middle.z - middle.x, middle.w - middle.y, fade.x) * library_fade_slope(inside.y),
        library_blend(high - low, fade.x, fade.y) * library_fade_slope(inside.z),
    );
}

// The curl of three value noises that share eight hashes. It is still at every lattice point.
fn library_swirl(place: vec3f) -> vec3f {
    let cell = floor(place);
    let inside = place - cell;
    let low = library_corners(cell.xy, cell.z);
    let high = library_corners(cell.xy, cell.z + 1.0);
    let x = library_gradient(library_slopes(low, 0u), library_slopes(high, 0u), inside);
    let y = library_gradient(library_slopes(low, 10u), library_slopes(high, 10u), inside);
    let z = library_gradient(library_slopes(low, 20u), library_slopes(high, 20u), inside);
    return vec3f(z.y - y.z, x.z - z.x, y.x - x.y);
}

// Two lattices half a cell apart, so that each flows where the other is still.
fn curl(v: vec3f) -> vec3f {
    let place = v + library_shift;
    return 0.37 * (library_swirl(place) + library_swirl(place + vec3f(17.5, 43.5, 29.5)));
}

fn hsv(h: f32, s: f32, v: f32) -> vec3f {
    let pure = saturate(abs(fract(h + vec3f(3.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return v * mix(vec3f(1.0), pure, s);
}

// Drivers compute pow through a logarithm, which fails for a negative base even where the exponent is whole.
fn library_pow1(x: f32, y: f32) -> f32 {
    let size = pow(select(x, abs(x), y == floor(y)), y);
    return select(select(size, -size, all(vec2(x < 0.0, fract(y * 0.5) == 0.5))), 1.0, y == 0.0);
}

fn library_pow2(x: vec2f, y: vec2f) -> vec2f {
    return vec2f(library_pow1(x.x, y.x), library_pow1(x.y, y.y));
}

fn library_pow3(x: vec3f, y: vec3f) -> vec3f {
    return vec3f(library_pow2(x.xy, y.xy), library_pow1(x.z, y.z));
}

fn library_pow4(x: vec4f, y: vec4f) -> vec4f {
    return vec4f(library_pow2(x.xy, y.xy), library_pow2(x.zw, y.zw));
}

// Shader toys swap the edges to get a falling step, which not every driver allows.
fn library_smoothstep1(low: f32, high: f32, x: f32) -> f32 {
    let along = saturate((x - low) / (high - low));
    return along * along * (3.0 - 2.0 * along);
}

fn library_smoothstep2(low: vec2f, high: vec2f, x: vec2f) -> vec2f {
    return vec2f(library_smoothstep1(low.x, high.x, x.x), library_smoothstep1(low.y, high.y, x.y));
}

fn library_smoothstep3(low: vec3f, high: vec3f, x: vec3f) -> vec3f {
    return vec3f(library_smoothstep2(low.xy, high.xy, x.xy), library_smoothstep1(low.z, high.z, x.z));
}

fn library_smoothstep4(low: vec4f, high: vec4f, x: vec4f) -> vec4f {
    return vec4f(library_smoothstep2(low.xy, high.xy, x.xy), library_smoothstep2(low.zw, high.zw, x.zw));
}

// floor(x / y). A GPU divides by multiplying with a rounded reciprocal, which can leave 41 / 41 just under 1.
fn library_quotient1(x: f32, y: f32) -> f32 {
    let guess = floor(x / y);
    let remainder = (x - y * guess) * sign(y);
    return guess + f32(remainder >= abs(y)) - f32(remainder < 0.0);
}

fn library_quotient3(x: vec3f, y: vec3f) -> vec3f {
    return vec3f(library_quotient1(x.x, y.x), library_quotient1(x.y, y.y), library_quotient1(x.z, y.z));
}

// Always nearer to 0 than y, even where the exact result rounds to y.
fn library_mod1(x: f32, y: f32) -> f32 {
    let remainder = x - y * library_quotient1(x, y);
    return select(remainder, 0.0, abs(remainder) >= abs(y));
}

fn library_mod2(x: vec2f, y: vec2f) -> vec2f {
    return vec2f(library_mod1(x.x, y.x), library_mod1(x.y, y.y));
}

fn library_mod3(x: vec3f, y: vec3f) -> vec3f {
    return vec3f(library_mod2(x.xy, y.xy), library_mod1(x.z, y.z));
}

fn library_mod4(x: vec4f, y: vec4f) -> vec4f {
    return vec4f(library_mod2(x.xy, y.xy), library_mod2(x.zw, y.zw));
}

// Tested by their bits, because drivers may assume that every float is finite.
fn library_isnan(x: f32) -> bool {
    return exponent_bits(x) == 0x7f800000u && (bitcast<u32>(x) & 0x7fffffu) != 0u;
}

fn library_isinf(x: f32) -> bool {
    return exponent_bits(x) == 0x7f800000u && (bitcast<u32>(x) & 0x7fffffu) == 0u;
}
