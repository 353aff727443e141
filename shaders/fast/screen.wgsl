// What the fast paths share: places in pixels, as the rasteriser has them, and marks on what they have touched.

fn picture_at(uv: vec2f, cell: f32, level: f32) -> vec4f {
    return flipbook_texel(uv, cell, level);
}

// `bands` has three words for each band of rows, for boxes that start in it and reach over one, two or three bands.
// A word's bits stand for 32 columns.
fn mark(low: vec2i, high: vec2i) {
    let band = vec2u(vec2i(low.y, high.y - 1)) / BAND;
    let columns = vec2u(vec2i((vec2f(vec2i(low.x, high.x - 1)) + 0.5) / view.column_pixels));
    let marks = (0xffffffffu << columns.x) & (0xffffffffu >> (31u - columns.y));
    let at = 2u * band.x + band.y;
    if (atomicLoad(&bands[at]) & marks) != marks {
        atomicOr(&bands[at], marks);
    }
}

fn pixels_of(ndc: vec2f) -> vec2f {
    return ndc * view.size * vec2f(0.5, -0.5);
}

// The rasteriser rounds corners to 1/256 of a pixel.
fn pixel_columns(ndc: vec4f) -> vec4f {
    return round((1.0 + ndc) * view.size.x * 128.0) / 256.0;
}

fn pixel_rows(ndc: vec4f) -> vec4f {
    return round((1.0 - ndc) * view.size.y * 128.0) / 256.0;
}

fn least(v: vec4f) -> f32 {
    return min(min(v.x, v.y), min(v.z, v.w));
}

fn most(v: vec4f) -> f32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// The first pixel whose centre is at or past a place.
fn pixel_from(place: vec2f) -> vec2i {
    return vec2i(clamp(ceil(place - 0.5), vec2f(), view.size));
}

// A sprite on screen.
struct ScreenSprite {
    centre: vec2f,
    depth: f32,
    // The change of u and of v with a pixel rightward, then with a pixel downward.
    slopes: vec4f,
    // Its corners, in order around it.
    xs: vec4f,
    ys: vec4f,
    area: f32,
    shows: bool,
    // Whether its depth varies so little that `depth` and `slopes` hold all over it.
    is_flat: bool,
}

fn place_on_screen(sprite: Sprite) -> ScreenSprite {
    let clip = to_clip(sprite.centre);
    let ndc = clip.xyz / clip.w;
    let centre = pixels_of(ndc.xy) + view.size / 2.0;
    let clip_x = view.to_clip * vec4f(sprite.x, 0.0);
    let clip_y = view.to_clip * vec4f(sprite.y, 0.0);
    let x = pixels_of(clip_x.xy - ndc.xy * clip_x.w) / clip.w;
    let y = pixels_of(clip_y.xy - ndc.xy * clip_y.w) / clip.w;
    let along = vec4f(-0.5, 0.5, 0.5, -0.5);
    let ws = clip.w + along * clip_x.w + along.wxyz * clip_y.w;
    let xs = pixel_columns((clip.x + along * clip_x.x + along.wxyz * clip_y.x) / ws);
    let ys = pixel_rows((clip.y + along * clip_x.y + along.wxyz * clip_y.y) / ws);
    let area = x.x * y.y - x.y * y.x;
    let shows = (clip.w > 0.0) & (ndc.z <= 1.0) & (ndc.z >= 0.0) & (area != 0.0);
    let is_flat = abs(clip_x.w) + abs(clip_y.w) < 0.02 * abs(clip.w);
    return ScreenSprite(centre, ndc.z, vec4f(y.y, -x.y, -y.x, x.x) / area, xs, ys, abs(area), shows, is_flat);
}

fn flat_fragment(sprite: ScreenSprite, cell: f32, tint: vec4f, pixel: vec2f) -> Fragment {
    let out = pixel - sprite.centre;
    let uv = 0.5 + sprite.slopes.xy * out.x + sprite.slopes.zw * out.y;
    // Fog, which is all that asks for the position here, depends on the depth alone.
    let position = view.eye + view.forward * stored_depth(sprite.depth);
    return Fragment(position, vec3f(), uv, sprite.slopes.xy, sprite.slopes.zw, cell, tint, 1.0, pixel);
}
