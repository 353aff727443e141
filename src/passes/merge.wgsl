// Lays what a fast path made over the picture. Each band is four quads, cut down to the columns that were marked.

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> @builtin(position) vec4f {
    let band = number / 16u;
    var marks = 0u;
    for (var first = max(band, 2u) - 2u; first <= band; first++) {
        for (var last = band; last <= first + 2u; last++) {
            marks |= bands[2u * first + last];
        }
    }
    marks &= 0xffu << (number / 4u % 4u * 8u);
    let column = select(firstTrailingBit(marks), firstLeadingBit(marks) + 1u, (number & 1u) != 0u);
    let corner = vec2f(f32(column) * view.column_pixels, f32((band + ((number >> 1u) & 1u)) * BAND));
    let fraction = select(min(corner / view.size, vec2f(1.0)), vec2f(), marks == 0u);
    return vec4f(2.0 * fraction.x - 1.0, 1.0 - 2.0 * fraction.y, 0.0, 1.0);
}

fn pixel_number(pixel: vec4f) -> u32 {
    return u32(i32(pixel.y) * i32(view.size.x) + i32(pixel.x));
}

// It clears the sums as it goes, which costs less than clearing those of every pixel.
@fragment
fn merge_splats(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel_number(pixel);
    let sum = accumulation[at];
    if any(sum != vec3u()) {
        accumulation[at] = vec3u();
    }
    return vec4f(vec3f(vec3i(min(sum, vec3u(FULL_LIGHT)))) / view.light_unit, 0.0);
}

@fragment
fn merge_layer(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return unpack_light(layer[pixel_number(pixel)]);
}
