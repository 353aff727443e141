// egui's triangles. Colours are premultiplied sRGB, and are blended as they are.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
    @location(1) @interpolate(linear) color: vec4f,
}

// `fraction` runs from 0 to 1 across and down the window.
@vertex
fn vertex(@location(0) fraction: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
    return Varyings(vec4f(2.0 * fraction.x - 1.0, 1.0 - 2.0 * fraction.y, 0.0, 1.0), uv, color);
}

@fragment
fn fragment(varyings: Varyings) -> @location(0) vec4f {
    return varyings.color * textureSample(picture, smooth_sampler, varyings.uv);
}
