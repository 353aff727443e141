// The fast path for small additive things: their light is added to an integer picture, with no triangles to set up.
// The file that includes this one gives `UPRIGHT`, the struct `Shape`, and `fragment_at` and `depth_at` for it.
//
// `accumulation` has three words and a spare one for each pixel.

// `dither` rounds up as often as the remainder asks for, so that any number of faint layers add up to what they should.
fn add_light(pixel: vec2i, light: vec3f, dither: f32) {
    let at = u32(pixel.y * i32(view.size.x) + pixel.x);
    let amount = vec3u(vec3i(min(light, vec3f(BRIGHTEST_SPLAT)) * view.light_unit + dither));
    for (var channel = 0u; channel < 3u; channel++) {
        // A sum that wraps round would turn dark, so one that has filled up is held there.
        if atomicAdd(&accumulation[4u * at + channel], amount[channel]) > ~amount[channel] {
            atomicMax(&accumulation[4u * at + channel], FULL_LIGHT);
        }
    }
}

// Whether splatting is the quicker way for a thing with these corners, and has room for its light.
fn is_small(xs: vec4f, ys: vec4f, area: f32, tint: vec4f) -> bool {
    let rows = most(ys) - least(ys);
    return (rows < f32(2u * BAND)) & (area + rows + (most(xs) - least(xs)) / 4.0 <= SPLAT_PIXELS) & all(tint.rgb <= vec3f(BRIGHTEST_SPLAT));
}

// Whether something of another output may be drawn over a thing, which must then take its turn among the depth slices.
fn is_occluded(centre: vec3f, xs: vec4f, ys: vec4f) -> bool {
    if output.is_interleaved == 0u {
        return false;
    }
    return depth_key(centre, output.depth_shift) <= nearest_occluder(vec2f(least(xs), least(ys)), vec2f(most(xs), most(ys)));
}

// Adds the light of the pixel centres inside a convex outline, row by row. A triangle repeats a corner.
fn scan(shape: Shape, xs: vec4f, ys: vec4f, dither: f32) {
    let low = pixel_from(vec2f(least(xs), least(ys)));
    let high = pixel_from(vec2f(most(xs), most(ys)));
    let turn = (xs.z - xs.x) * (ys.w - ys.y) - (xs.w - xs.y) * (ys.z - ys.x);
    if any(low >= high) | (turn == 0.0) {
        return;
    }
    mark(low, high);
    // Each edge is followed from its top, so that two outlines which share it part the pixels alike.
    let fall = ys.yzwx - ys;
    let top_x = select(xs.yzwx, xs, fall > vec4f());
    let top_y = min(ys, ys.yzwx);
    let lean = (xs.yzwx - xs) / select(fall, vec4f(1.0), fall == vec4f());
    var pixel = low;
    loop {
        var end = high.x;
        if !UPRIGHT {
            let crossings = top_x + (f32(pixel.y) + 0.5 - top_y) * lean - 0.5;
            let left = most(select(vec4f(f32(pixel.x)), crossings, fall * turn < vec4f()));
            pixel.x = max(pixel.x, i32(ceil(left)));
            end = min(end, i32(ceil(least(select(vec4f(f32(end)), crossings, fall * turn > vec4f())))));
        }
        var covers = pixel.x < end;
        if DEPTH_TESTED {
            covers &= depth_at(shape, pixel) >= textureLoad(scene_depth, pixel, 0);
        }
        let fragment = fragment_at(shape, pixel);
        let painted = surface(fragment, base_color(fragment));
        if covers & painted.kept {
            add_light(pixel, painted.color.rgb, dither);
        }
        continuing {
            pixel = select(pixel + vec2i(1, 0), vec2i(low.x, pixel.y + 1), pixel.x + 1 >= end);
            break if pixel.y >= high.y;
        }
    }
}
