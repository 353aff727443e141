// The shaders of `embed.rs`: lit boxes, and the tone mapping of the finished frame.

@group(0) @binding(0) var<uniform> to_clip: mat4x4f;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

// Each instance is a box of 36 vertices.
@vertex
fn box_vertex(@builtin(vertex_index) index: u32, @location(0) centre: vec3f, @location(1) size: vec3f) -> Corner {
    let square = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
    let axes = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);
    let face = index / 6u;
    let normal = axes[face % 3u] * select(-1.0, 1.0, face < 3u);
    let across = square[index % 6u];
    let corner = normal + across.x * axes[(face + 1u) % 3u] + across.y * axes[(face + 2u) % 3u];
    let light = 0.15 + max(dot(normal, normalize(vec3f(2, 1, 3))), 0.0);
    return Corner(to_clip * vec4f(centre + corner * size / 2.0, 1.0), vec3f(0.07, 0.08, 0.1) * light);
}

@fragment
fn box_fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0);
}

@group(0) @binding(1) var hdr: texture_2d<f32>;

// One triangle that covers the picture.
@vertex
fn cover_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index % 2u) * 4.0 - 1.0, f32(index / 2u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn tone_map(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let light = textureLoad(hdr, vec2u(pixel.xy), 0).rgb;
    return vec4f(1.0 - exp(-light), 1.0);
}
