// The fast path for small additive sprites: their light is added to an integer picture, with no triangles to set up.

// Three words for each pixel, or one of three fields.
@group(1) @binding(7) var<storage, read_write> light_sums: array<atomic<u32>>;
@group(1) @binding(8) var<storage, read_write> tiles: array<atomic<u32>>;

fn picture_at(uv: vec2f, cell: f32, level: f32) -> vec4f {
    return picture_texel(picture, picture_sampler, uv, cell, level);
}

var<private> packs: bool;

// For an 8-bit picture, which has no use for more than white.
@compute @workgroup_size(GROUP)
fn look_packed(@builtin(global_invocation_id) at: vec3u) {
    packs = true;
    look_at(start_thread(at));
}

// Sums that stop at white still come out the same in any order. A pixel that is full is not written again.
fn add_packed_light(at: u32, light: vec3f) {
    let amount = vec3u(vec3i(saturate(light) * vec3f(PACKED_WHITE) + 0.5));
    var word = atomicLoad(&light_sums[at]);
    loop {
        let sum = min(packed_fields(word) + amount, PACKED_WHITE) << PACKED_SHIFTS;
        if (sum.r | sum.g | sum.b) == word {
            return;
        }
        let swap = atomicCompareExchangeWeak(&light_sums[at], word, sum.r | sum.g | sum.b);
        if swap.exchanged {
            return;
        }
        word = swap.old_value;
    }
}

fn add_light(pixel: vec2i, light: vec3f) {
    if packs {
        add_packed_light(u32(pixel.y * i32(view.size.x) + pixel.x), light);
        return;
    }
    let at = 3u * u32(pixel.y * i32(view.size.x) + pixel.x);
    let amount = vec3u(vec3i(min(light, vec3f(BRIGHTEST_SPLAT)) * LIGHT_UNIT + 0.5));
    for (var channel = 0u; channel < 3u; channel++) {
        // A sum that wraps round would turn dark, so one that has filled up is held there.
        if atomicAdd(&light_sums[at + channel], amount[channel]) > ~amount[channel] {
            atomicMax(&light_sums[at + channel], FULL_LIGHT);
        }
    }
}

// One word marks the tile of the first pixel, and by more bits the tiles to its right, below it and beyond both.
fn mark_tiles(low: vec2i, high: vec2i) {
    let tile = vec2u(low) / TILE;
    let spills = vec2u(high - 1) / TILE - tile;
    let marks = 1u | spills.x << 1u | spills.y << 2u | (spills.x & spills.y) << 3u;
    let at = tile.y * view.tiles_across + tile.x;
    if (atomicLoad(&tiles[at]) & marks) != marks {
        atomicOr(&tiles[at], marks);
    }
}

// Draws a sprite if it is small, at the pixel centres that the rasteriser would. Gives whether it is dealt with.
fn splat(sprite: Sprite) -> bool {
    let clip = to_clip(sprite.centre);
    let to_pixels = view.size * vec2f(0.5, -0.5);
    let ndc = clip.xyz / clip.w;
    let centre = ndc.xy * to_pixels + view.size / 2.0;
    let clip_x = view.to_clip * vec4f(sprite.x, 0.0);
    let clip_y = view.to_clip * vec4f(sprite.y, 0.0);
    let x = (clip_x.xy - ndc.xy * clip_x.w) / clip.w * to_pixels;
    let y = (clip_y.xy - ndc.xy * clip_y.w) / clip.w * to_pixels;
    let reach = (abs(x) + abs(y)) / 2.0;
    // A sprite whose depth varies is not a parallelogram on screen.
    let flat = abs(clip_x.w) + abs(clip_y.w) < 0.02 * abs(clip.w);
    if !flat || max(reach.x, reach.y) > SPLAT_REACH || any(sprite.tint.rgb > vec3f(BRIGHTEST_SPLAT)) {
        return false;
    }
    // The rasteriser rounds corners to 1/256 of a pixel.
    let low = vec2i(clamp(ceil(round((centre - reach) * 256.0) / 256.0 - 0.5), vec2f(), view.size));
    let high = vec2i(clamp(ceil(round((centre + reach) * 256.0) / 256.0 - 0.5), vec2f(), view.size));
    let area = x.x * y.y - x.y * y.x;
    if clip.w <= 0.0 || ndc.z > 1.0 || ndc.z < 0.0 || any(low >= high) || area == 0.0 {
        return true;
    }
    mark_tiles(low, high);
    let u_slope = vec2f(y.y, -y.x) / area;
    let v_slope = vec2f(-x.y, x.x) / area;
    var fragment = Fragment(sprite.centre, vec3f(), vec2f(), vec2f(u_slope.x, v_slope.x), vec2f(u_slope.y, v_slope.y), sprite.cell, sprite.tint, 1.0, vec2f());
    for (var pixel = low; pixel.y < high.y;) {
        fragment.pixel = vec2f(pixel) + 0.5;
        let out = vec2f(dot(u_slope, fragment.pixel - centre), dot(v_slope, fragment.pixel - centre));
        fragment.uv = out + 0.5;
        var covers = (!TURNED && ORIENT == ORIENT_CAMERA) || all(abs(out) <= vec2f(0.5));
        if DEPTH_TESTED {
            covers = covers && ndc.z >= textureLoad(scene_depth, pixel, 0);
        }
        let painted = surface(fragment);
        if covers && painted.kept {
            add_light(pixel, painted.color.rgb);
        }
        pixel = select(pixel + vec2i(1, 0), vec2i(low.x, pixel.y + 1), pixel.x + 1 == high.x);
    }
    return true;
}
