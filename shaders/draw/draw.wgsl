// The fragment stages of every kind of output. A kind's own file gives `vertex`, `Varyings` and `fragment_of`.

@group(1) @binding(0) var<storage, read> sprites: array<vec4u>;

// Outside the picture, so that a hidden sprite costs no pixel.
const NOWHERE_ON_SCREEN = vec4f(2.0, 2.0, 2.0, 1.0);

// What a fragment stage writes. Only a sphere has a depth of its own.
struct Written {
    @location(0) color: vec4f,
    // {depth_output}
}

// What only some surfaces need. Each varying costs time for every vertex, so the others do not pass these.
struct Detail {
    position: vec3f,
    normal: vec3f,
    cell: f32,
    index: u32,
    uv_scale_bias: vec4f,
}

fn with_detail(lean: Varyings, detail: Detail) -> Varyings {
    var varyings = lean;
    // {write_detail}
    return varyings;
}

fn detail_of(varyings: Varyings) -> Detail {
    var detail: Detail;
    // {read_detail}
    return detail;
}

// The driver picks the level of detail more quickly itself, but cannot across a sphere's seam.
fn picture_at(uv: vec2f, cell: f32, level: f32) -> vec4f {
    if KIND == KIND_SPHERE {
        return picture_texel(picture, picture_sampler, uv, cell, level);
    }
    return textureSample(picture, picture_sampler, vec2f(uv.x, 1.0 - uv.y), i32(cell));
}

// Set by `fragment_of`.
var<private> covered: bool = true;
var<private> own_depth: f32;

// Lets `shade` and `displace` see the particle that a sprite was made from, or a mix of two cross-sections.
// Mesa's software driver reads zeros from a buffer for the pixels beyond a triangle's edge, so no `dpdx` may rest on these.
fn take_self(index: u32, towards_next: f32) {
    in_t = job.time;
    if ROW_SELF > 0u {
        let at = sprite_row(index) + ROW_SELF;
        let own = unpack(sprites[at]);
        in_p = own.x;
        if RIBBON {
            in_p = mix(own.x, unpack(sprites[at + SPRITE_ROWS]).x, towards_next);
        }
        in_age = own.y;
        in_life = own.z;
        in_id = own.w;
        in_velocity = unpack(sprites[at + 1u]).xyz;
        random_base = sprites[at + 1u].w;
        var rows = attributes();
        for (var row = 0u; row < ATTRIBUTES; row++) {
            rows[row] = unpack(sprites[at + 2u + row]);
        }
        set_attributes(rows);
    }
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2i(vec2u(vertex, vertex >> 1u) & vec2u(1u)));
}

fn scaled_uv(uv: vec2f, scale_bias: vec4f) -> vec2f {
    return uv * scale_bias.xy + scale_bias.zw;
}

// A thing seen from behind is lit on that side.
fn facing_eye(normal: vec3f, point: vec3f) -> vec3f {
    let unit = unit_or(normal, view.up);
    return select(unit, -unit, dot(unit, towards_eye(point)) < 0.0);
}

fn write(color: vec4f, kept: bool) -> Written {
    if DISCARDS && !(kept && covered) {
        discard;
    }
    var written: Written;
    written.color = color;
    // {write_depth}
    return written;
}

@fragment
fn shaded(varyings: Varyings) -> Written {
    let painted = surface(fragment_of(varyings));
    return write(painted.color, painted.kept);
}

// An opaque thing leaves its depth. A clear one multiplies the light that gets through, and keeps the nearest depth.
@fragment
fn shadow(varyings: Varyings) -> Written {
    let fragment = fragment_of(varyings);
    let painted = surface(fragment);
    let depth = select(0.0, to_clip(fragment.position).z, painted.color.a > 0.002);
    return write(vec4f(vec3f(1.0 - saturate(painted.color.a)), depth), painted.kept);
}

@fragment
fn wireframe(varyings: Varyings) -> Written {
    own_depth = varyings.clip.z;
    let color = fragment_of(varyings).tint.rgb;
    covered = true;
    return write(vec4f(mix(color / max(max(color.r, color.g), max(color.b, 1.0)), view.ink, 0.35), 1.0), true);
}

// Counts the times that each pixel is drawn.
@fragment
fn overdraw(varyings: Varyings) -> Written {
    fragment_of(varyings);
    return write(vec4f(1.0), true);
}

// White at the eye, and half as bright at the distance that the camera looks at.
@fragment
fn depth(varyings: Varyings) -> Written {
    let fragment = fragment_of(varyings);
    let far = max(stored_depth(select(varyings.clip.z, own_depth, KIND == KIND_SPHERE)), 0.0) / view.focus;
    return write(vec4f(to_blend_space(vec3f(1.0 / (1.0 + far * far * far))), 1.0), surface(fragment).kept);
}
