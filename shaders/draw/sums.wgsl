// Adds the light that `splat.wgsl` summed to the picture. Only touched tiles are drawn.

@group(1) @binding(0) var<storage, read> tiles: array<u32>;
@group(1) @binding(1) var<storage, read_write> sums: array<u32>;

fn marked(tile: vec2u, back: vec2u) -> bool {
    let bit = 1u << (back.x + 2u * back.y);
    return all(tile >= back) && (tiles[(tile.y - back.y) * view.tiles_across + tile.x - back.x] & bit) != 0u;
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> @builtin(position) vec4f {
    take_uniforms(number == NOWHERE);
    let tile = vec2u(number / 4u % view.tiles_across, number / 4u / view.tiles_across);
    let touched = marked(tile, vec2u(0u, 0u)) || marked(tile, vec2u(1u, 0u)) || marked(tile, vec2u(0u, 1u)) || marked(tile, vec2u(1u, 1u));
    let corner = select(vec2u(), vec2u(number, number >> 1u) & vec2u(1u), touched);
    let share = min(vec2f((tile + corner) * TILE) / view.size, vec2f(1.0));
    return vec4f(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
}

// It clears the sums as it goes, which costs less than clearing all three words of every pixel.
@fragment
fn add_sums(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    take_uniforms(pixel.x < 0.0);
    let at = 3u * u32(i32(pixel.y) * i32(view.size.x) + i32(pixel.x));
    let sum = vec3u(sums[at], sums[at + 1u], sums[at + 2u]);
    if any(sum != vec3u()) {
        sums[at] = 0u;
        sums[at + 1u] = 0u;
        sums[at + 2u] = 0u;
    }
    return vec4f(vec3f(vec3i(min(sum, vec3u(FULL_LIGHT)))) / LIGHT_UNIT, 0.0);
}

@fragment
fn add_packed_sums(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    take_uniforms(pixel.x < 0.0);
    let at = u32(i32(pixel.y) * i32(view.size.x) + i32(pixel.x));
    return vec4f(vec3f(vec3i(packed_fields(sums[at]))) / vec3f(PACKED_WHITE), 0.0);
}
