// What every shader knows: the camera, the task in hand, and small geometry and colour functions.

struct Setting {
    view: View,
    lamps: Lamps,
}

@group(0) @binding(0) var<uniform> setting: Setting;
@group(0) @binding(1) var<uniform> bound_job: Job;
// Property values, snippet numbers and node places. `Data` lays it out.
@group(0) @binding(2) var<uniform> data: array<vec4f, select(DATA_ROWS, DRAWN_ROWS, DRAWS)>;
// Rows that the CPU works out for each frame: volleys and ribbon courses.
@group(0) @binding(3) var<storage, read> table: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> status: array<atomic<u32>>;

var<private> view: View;
var<private> job: Job;
// False, but the driver cannot know it.
var<private> never: bool;

// Every entry point starts here, for two habits of Mesa's software driver. It reads a uniform once for each lane unless
// the read is outside all branches. And it may compile a shader again at every use, with the uniforms that its branches
// test written in, unless they seem to vary.
fn take_uniforms(impossible: bool) {
    never = impossible;
    view = setting.view;
    job = bound_job;
    if never {
        view = View();
        job = Job();
    }
}

fn start_thread(at: vec3u) -> u32 {
    take_uniforms(at.z > 0u);
    return at.y * GROUPS_ACROSS * GROUP + at.x;
}

fn pack(xyz: vec3f, w: f32) -> vec4u {
    return bitcast<vec4u>(vec4f(xyz, w));
}

fn unpack(row: vec4u) -> vec4f {
    return bitcast<vec4f>(row);
}

// Four floats of 16 bits with no sign, from 2^-15 to 2^17. A software driver is slow at the built-in half floats.
fn pack_light(light: vec4f) -> vec2u {
    let bits = (bitcast<vec4u>(clamp(light, vec4f(bitcast<f32>(FAINTEST_BITS)), vec4f(6e4))) - FAINTEST_BITS + 0x800u) >> vec4u(12u);
    return bits.xz | bits.yw << vec2u(16u);
}

fn unpack_light(words: vec2u) -> vec4f {
    let bits = (words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
    return select(bitcast<vec4f>((bits << vec4u(12u)) + FAINTEST_BITS), vec4f(), bits == vec4u());
}

// By the exponent's bits, since drivers may assume that `x != x` is never true.
fn finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7f800000u) != 0x7f800000u;
}

// One lane that is not finite spoils the sum.
fn finite3(v: vec3f) -> bool {
    return finite(v.x + v.y + v.z);
}

fn unit_or(v: vec3f, otherwise: vec3f) -> vec3f {
    let square = dot(v, v);
    return select(otherwise, v * inverseSqrt(square), square > 1e-20);
}

// Some unit vector square to a unit vector.
fn square_to(v: vec3f) -> vec3f {
    return normalize(cross(v, select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), abs(v.z) > 0.9)));
}

fn turned(quaternion: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

// Rodrigues' formula.
fn turned_about(axis: vec3f, angle_degrees: f32, v: vec3f) -> vec3f {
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

fn moved(transform: mat4x4f, point: vec3f) -> vec3f {
    return (transform * vec4f(point, 1.0)).xyz;
}

fn aimed(transform: mat4x4f, direction: vec3f) -> vec3f {
    return (transform * vec4f(direction, 0.0)).xyz;
}

fn to_clip(point: vec3f) -> vec4f {
    return view.to_clip * vec4f(point, 1.0);
}

// Whether something within `reach` metres of a point may be in the picture.
fn near_view(point: vec3f, reach: f32) -> bool {
    let clip = to_clip(point);
    return (clip.w > -reach) & all(abs(clip.xy) <= abs(clip.w) + 2.0 * reach / view.pixel / view.size);
}

fn view_depth(point: vec3f) -> f32 {
    return dot(point - view.eye, view.forward);
}

// The view depth that a value of the depth buffer stands for. The buffer is reversed: 0 is farthest.
fn stored_depth(stored: f32) -> f32 {
    return select((view.depth_bias - stored) / view.depth_scale, view.depth_bias / max(stored, 1e-20), view.perspective > 0.0);
}

fn towards_eye(point: vec3f) -> vec3f {
    return select(-view.forward, unit_or(view.eye - point, -view.forward), view.perspective > 0.0);
}

// Metres across a pixel at a point.
fn pixel_at(point: vec3f) -> f32 {
    return view.pixel * mix(1.0, abs(view_depth(point)), view.perspective);
}

fn decode_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

fn to_blend_space(color: vec3f) -> vec3f {
    if SRGB_BLENDING {
        return color;
    }
    return decode_srgb(color);
}

fn from_blend_space(color: vec3f) -> vec3f {
    if SRGB_BLENDING {
        return color;
    }
    return encode_srgb(color);
}
