// Splats the small pieces of joined ribbons, as the two triangles that `ribbon.wgsl` would draw, and cuts them out.

// Its first word counts the pieces up to the last that is left to draw.
@group(1) @binding(5) var<storage, read_write> scratch: array<atomic<u32>>;

const UPRIGHT = false;

// The triangle in hand. Each column of a matrix and each lane of a vector belongs to one corner.
var<private> places: mat3x4f;
var<private> tints: mat3x4f;
var<private> depths: vec3f;
var<private> nearness: vec3f;
var<private> origin: vec2f;
// The change of the corners' shares with a pixel rightward, and with one downward.
var<private> shares: mat2x3f;
var<private> piece_cell: f32;

fn shares_at(pixel: vec2i) -> vec3f {
    return vec3f(1.0, 0.0, 0.0) + shares * (vec2f(pixel) + 0.5 - origin);
}

fn weights_at(pixel: vec2i) -> vec3f {
    let weights = shares_at(pixel) * nearness;
    return weights / (weights.x + weights.y + weights.z);
}

fn depth_at(pixel: vec2i) -> f32 {
    return dot(shares_at(pixel), depths);
}

// The place at a pixel, and at its neighbours in the same square of four, to which `dpdx` and `dpdy` take slopes.
fn places_around(pixel: vec2i) -> mat3x4f {
    return places * mat3x3f(weights_at(pixel), weights_at(pixel ^ vec2i(1, 0)), weights_at(pixel ^ vec2i(0, 1)));
}

fn fragment_at(pixel: vec2i) -> Fragment {
    let own = places_around(pixel);
    let coverage = band_coverage(own[0], vec2f(own[1].x, own[2].x) - own[0].x);
    // A picture's level of detail is chosen once for the square.
    let square = places_around(select(pixel, pixel & vec2i(-2), TEXTURE == TEXTURE_PICTURE));
    let rightward = band_uv(square[1]) - band_uv(square[0]);
    let downward = band_uv(square[2]) - band_uv(square[0]);
    let position = view.eye + view.forward * stored_depth(depth_at(pixel));
    let tint = tints * weights_at(pixel);
    return Fragment(position, vec3f(), band_uv(own[0]), rightward, downward, piece_cell, tint, coverage, vec2f(pixel) + 0.5);
}

fn splat_item(index: u32) {
    let newer = read_sprite(index);
    let older = read_sprite(index + 1u);
    let a = piece_corner(older, newer.x, vec2f(0.0, 0.0), 0u);
    let b = piece_corner(newer, newer.x, vec2f(1.0, 0.0), 0u);
    let c = piece_corner(older, newer.x, vec2f(0.0, 1.0), 0u);
    let d = piece_corner(newer, newer.x, vec2f(1.0, 1.0), 0u);
    let clip = transpose(mat4x4f(to_clip(a.point), to_clip(b.point), to_clip(c.point), to_clip(d.point)));
    let xs = pixel_columns(clip[0] / clip[3]);
    let ys = pixel_rows(clip[1] / clip[3]);
    let zs = clip[2] / clip[3];
    // Twice the areas of the triangles a b c and d b c.
    let turns = (xs.y - xs.xw) * (ys.z - ys.xw) - (xs.z - xs.xw) * (ys.y - ys.xw);
    let in_front = all((clip[3] > vec4f()) & (zs >= vec4f()) & (zs <= vec4f(1.0)));
    if (index >= sprites[0].x) | (newer.y.z == 0.0) {
        return;
    }
    if !(in_front & is_small(xs, ys, (abs(turns.x) + abs(turns.y)) / 2.0, max(newer.tint, older.tint))) {
        atomicMax(&scratch[SCRATCH_LISTED], index + 1u);
        return;
    }
    sprites[sprite_row(index) + 2u].z = 0u;
    piece_cell = older.y.y;
    var second = false;
    loop {
        let x = vec3f(select(xs.x, xs.w, second), xs.yz);
        let y = vec3f(select(ys.x, ys.w, second), ys.yz);
        places = mat3x4f(select(a.place, d.place, second), b.place, c.place);
        tints = mat3x4f(select(older.tint, newer.tint, second), newer.tint, older.tint);
        depths = vec3f(select(zs.x, zs.w, second), zs.yz);
        nearness = 1.0 / vec3f(select(clip[3].x, clip[3].w, second), clip[3].yz);
        origin = vec2f(x.x, y.x);
        shares = mat2x3f(y.yzx - y.zxy, x.zxy - x.yzx) * (1.0 / select(turns.x, turns.y, second));
        scan(x.xyzz, y.xyzz);
        continuing {
            second = !second;
            break if !second;
        }
    }
}
