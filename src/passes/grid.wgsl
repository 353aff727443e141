// The window's floor grid: lines a metre apart in the xz plane, fading with distance from the origin.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) strength: f32,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Varyings {
    let line = i32(number / 4u) - i32(GRID_METRES);
    let place = vec2f(f32(line), (2.0 * f32(number & 1u) - 1.0) * f32(GRID_METRES));
    let on_floor = select(place, place.yx, (number & 2u) != 0u);
    // Just above the floor, so that a plane there does not fight with it.
    return Varyings(to_clip(vec3f(on_floor.x, 0.002, on_floor.y)), on_floor, select(0.035, 0.1, line % 5 == 0));
}

@fragment
fn fragment(varyings: Varyings) -> @location(0) vec4f {
    let fade = saturate(1.0 - length(varyings.place) / f32(GRID_METRES));
    let dark_ink = view.ink.r < 0.5;
    return vec4f(view.ink, 1.0) * varyings.strength * fade * fade * select(1.0, 5.0, dark_ink || SRGB_BLENDING);
}
