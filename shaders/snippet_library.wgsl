// What only snippets and lowered closures call. `library.glsl` has the built-in functions that are plain GLSL.

// Eight bits of each component, as a number from -1 to 1.
fn library_byte_slopes(bits: vec4u, byte: u32) -> vec4f {
    return vec4f((bits >> vec4u(8u * byte)) & vec4u(255u)) / 127.5 - 1.0;
}

// One of the four squares of a cell in four dimensions.
fn library_square(cell: vec4f, inside: vec4f, corner: vec2f) -> f32 {
    let bits = hash4(library_corners(cell.xy, cell.z + corner.x) + bitcast<u32>(i32(cell.w + corner.y)));
    let corners = library_byte_slopes(bits, 0u) * (inside.x - vec4f(0.0, 1.0, 0.0, 1.0))
        + library_byte_slopes(bits, 1u) * (inside.y - vec4f(0.0, 0.0, 1.0, 1.0))
        + library_byte_slopes(bits, 2u) * (inside.z - corner.x)
        + library_byte_slopes(bits, 3u) * (inside.w - corner.y);
    return library_blend(corners, library_fade(inside.x), library_fade(inside.y));
}

fn noise4(v: vec4f) -> f32 {
    let place = v + vec4f(library_shift, 0.29);
    let cell = floor(place);
    let inside = place - cell;
    let squares = vec4f(
        library_square(cell, inside, vec2f(0.0, 0.0)),
        library_square(cell, inside, vec2f(1.0, 0.0)),
        library_square(cell, inside, vec2f(0.0, 1.0)),
        library_square(cell, inside, vec2f(1.0, 1.0)),
    );
    return clamp(1.4 * library_blend(squares, library_fade(inside.z), library_fade(inside.w)), -1.0, 1.0);
}

// The curves are numbered as in `src/tree/easing.rs`, which has them for scripts.
fn library_ease_in(curve: u32, is_half: bool, x: f32) -> f32 {
    let rise = select(0.0, exp2(10.0 * x - 10.0), x > 0.0);
    let square = x * x;
    switch curve {
        case 0u: { return 1.0 - cos(x * PI / 2.0); }
        case 1u: { return square; }
        case 2u: { return square * x; }
        case 3u: { return square * square; }
        case 4u: { return square * square * x; }
        case 5u: { return rise; }
        case 6u: { return 1.0 - sqrt(max(1.0 - square, 0.0)); }
        case 7u: { return square * (x + (x - 1.0) * select(1.70158, 2.5949095, is_half)); }
        case 8u: { return rise * cos((x - 1.0) * TAU / select(0.3, 0.45, is_half)); }
        default: {
            let along = 2.75 * (1.0 - x) - vec4f(0.0, 1.5, 2.25, 2.625);
            let arcs = vec4f(1.0, 0.25, 0.0625, 0.015625) - along * along;
            return max(max(max(arcs.x, arcs.y), max(arcs.z, arcs.w)), 0.0);
        }
    }
}

// `ends` is 0 for in, 1 for out, and 2 for both.
fn library_ease(curve: u32, ends: u32, unclamped: f32) -> f32 {
    let x = saturate(unclamped);
    let scale = select(1.0, 2.0, ends == 2u);
    let is_out = (ends == 1u) | ((ends == 2u) & (x >= 0.5));
    let eased = library_ease_in(curve, ends == 2u, scale * select(x, 1.0 - x, is_out)) / scale;
    return select(eased, 1.0 - eased, is_out);
}

// By hand, since not every device has WGSL's own. The biases of the two exponents are 112 apart.
fn library_pack_half(v: vec2f) -> u32 {
    let size = min(abs(v), vec2f(65536.0));
    let bits = bitcast<vec2u>(size) - 0x38000000u;
    let normal = (bits + 0xfffu + ((bits >> vec2u(13u)) & vec2u(1u))) >> vec2u(13u);
    let halves = select(normal, vec2u(round(size * 16777216.0)), size < vec2f(6.1035156e-5))
        | ((bitcast<vec2u>(v) >> vec2u(16u)) & vec2u(0x8000u));
    return halves.x | (halves.y << 16u);
}

fn library_unpack_half(bits: u32) -> vec2f {
    let halves = vec2u(bits, bits >> 16u);
    let size = halves & vec2u(0x7fffu);
    let normal = (size << vec2u(13u)) + select(vec2u(0x38000000u), vec2u(0x70000000u), size >= vec2u(0x7c00u));
    let value = select(bitcast<vec2f>(normal), vec2f(size) / 16777216.0, size < vec2u(0x400u));
    return select(value, -value, (halves & vec2u(0x8000u)) != vec2u());
}

// The fraction of a period, in 32 bits, that an epoch adds at this slope. `rate` is 1 / period as the sum of two floats.
// Products of 12-bit halves are exact.
fn library_each_epoch(slope: f32, rate: vec2f) -> u32 {
    let heads = bitcast<vec2f>(bitcast<vec2u>(vec2f(slope, rate.x)) & vec2u(0xfffff000u));
    let tails = vec2f(slope, rate.x) - heads;
    let laps = 256.0 * vec4f(heads.x * heads.y, heads.x * tails.y, tails.x * heads.y, tails.x * tails.y + slope * rate.y);
    let bits = vec4u(vec4i((laps - round(laps)) * 2147483648.0));
    return 2u * (bits.x + bits.y + bits.z + bits.w);
}

// The rest are Rhai's meanings.

// A quotient that is whole comes out whole, though a GPU divides by a rounded reciprocal.
fn library_divide(x: f32, y: f32) -> f32 {
    let whole = round(x / y);
    return select(x / y, whole, whole * y == x);
}

fn library_round(x: f32) -> f32 {
    return trunc(x) + sign(x) * f32(abs(x - trunc(x)) >= 0.5);
}

fn library_unit(v: vec3f) -> vec3f {
    return select(vec3f(), v / length(v), length(v) > 0.0);
}

fn library_hsl(degrees: f32, saturation: f32, lightness: f32) -> vec3f {
    let level = saturate(lightness);
    return level + (2.0 * hsv(degrees / 360.0, 1.0, 1.0) - 1.0) * saturate(saturation) * min(level, 1.0 - level);
}
