// Small geometry and colour functions that every pass may use.

// The number of a thread of a dispatch that may have been cut into pieces.
fn thread_index(invocation: vec3u) -> u32 {
    return constants.first_thread + invocation.y * GROUPS_ACROSS * GROUP + invocation.x;
}

// Four floats of 16 bits with no sign, from 2^-47 to 2^17. Half floats would lose an opacity of a millionth, and a
// software driver is slow at them.
fn pack_light(light: vec4f) -> vec2u {
    let clamped = clamp(light, vec4f(bitcast<f32>(FAINTEST_BITS)), vec4f(6e4));
    let bits = (bitcast<vec4u>(clamped) - FAINTEST_BITS + (1u << (LIGHT_SHIFT - 1u))) >> vec4u(LIGHT_SHIFT);
    return bits.xz | (bits.yw << vec2u(16u));
}

fn unpack_light(words: vec2u) -> vec4f {
    let bits = (words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
    return select(bitcast<vec4f>((bits << vec4u(LIGHT_SHIFT)) + FAINTEST_BITS), vec4f(), bits == vec4u());
}

// The fraction of a number times the golden ratio. Any run of numbers spreads evenly from 0 to 1.
fn even_fraction(number: u32) -> f32 {
    return f32(i32((number * 0x9e3779b9u) >> 8u)) / 16777216.0;
}

// The exponent's bits of a float. The mask is a uniform, since a compiler that assumes every float to be finite, as
// Metal's does, sees through a constant one.
fn exponent_bits(x: f32) -> u32 {
    return bitcast<u32>(x) & constants.exponent_mask;
}

fn finite(x: f32) -> bool {
    return exponent_bits(x) != 0x7f800000u;
}

// One component that is not finite spoils the sum.
fn finite3(v: vec3f) -> bool {
    return finite(v.x + v.y + v.z);
}

fn unit_or(v: vec3f, otherwise: vec3f) -> vec3f {
    let square = dot(v, v);
    return select(otherwise, v * inverseSqrt(square), square > 1e-20);
}

// The tangent and the curvature where two pieces of a path meet. A piece of no length does not count.
fn bend_of(first: vec3f, second: vec3f) -> vec4f {
    let entering = unit_or(first, unit_or(second, vec3f(1.0, 0.0, 0.0)));
    let leaving = unit_or(second, entering);
    let tangent = unit_or(entering * length(second) + leaving * length(first), entering);
    return vec4f(tangent, 2.0 * distance(entering, leaving) / max(length(first) + length(second), 1e-20));
}

// Some unit vector that is perpendicular to a unit vector.
fn perpendicular(v: vec3f) -> vec3f {
    return normalize(cross(v, select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), abs(v.z) > 0.9)));
}

fn rotate(quaternion: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

// Rodrigues' formula.
fn rotate_about(axis: vec3f, angle_degrees: f32, v: vec3f) -> vec3f {
    let angle = radians(angle_degrees);
    return v * cos(angle) + cross(axis, v) * sin(angle) + axis * dot(axis, v) * (1.0 - cos(angle));
}

// Ry * Rx * Rz.
fn euler(angles_degrees: vec3f) -> mat3x3f {
    let s = sin(radians(angles_degrees));
    let c = cos(radians(angles_degrees));
    return mat3x3f(
        vec3f(c.y * c.z + s.y * s.x * s.z, c.x * s.z, c.y * s.x * s.z - s.y * c.z),
        vec3f(s.y * s.x * c.z - c.y * s.z, c.x * c.z, s.y * s.z + c.y * s.x * c.z),
        vec3f(s.y * c.x, -s.x, c.y * c.x),
    );
}

fn transform_point(transform: mat4x4f, point: vec3f) -> vec3f {
    return (transform * vec4f(point, 1.0)).xyz;
}

fn transform_vector(transform: mat4x4f, direction: vec3f) -> vec3f {
    return (transform * vec4f(direction, 0.0)).xyz;
}

fn decode_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}
