// Splats the small pieces of joined ribbons, as the two triangles that `draw_ribbons.wgsl` would draw, and cuts them out.

// {fn store_links: store SectionCore.links in sprites}

const UPRIGHT = false;

// A triangle. Each column of a matrix and each component of a vector belongs to one corner.
struct Shape {
    places: mat3x4f,
    tints: mat3x4f,
    depths: vec3f,
    nearness: vec3f,
    origin: vec2f,
    // The change of the barycentric coordinates with a pixel rightward, and with one downward.
    slopes: mat2x3f,
    cell: f32,
}

fn barycentric_at(shape: Shape, pixel: vec2i) -> vec3f {
    return vec3f(1.0, 0.0, 0.0) + shape.slopes * (vec2f(pixel) + 0.5 - shape.origin);
}

// Corrected for perspective.
fn weights_at(shape: Shape, pixel: vec2i) -> vec3f {
    let weights = barycentric_at(shape, pixel) * shape.nearness;
    return weights / (weights.x + weights.y + weights.z);
}

fn depth_at(shape: Shape, pixel: vec2i) -> f32 {
    return dot(barycentric_at(shape, pixel), shape.depths);
}

// The place at a pixel, and at its neighbours in the same square of four, to which `dpdx` and `dpdy` take slopes.
fn places_around(shape: Shape, pixel: vec2i) -> mat3x4f {
    let beside = weights_at(shape, pixel ^ vec2i(1, 0));
    let under_or_over = weights_at(shape, pixel ^ vec2i(0, 1));
    return shape.places * mat3x3f(weights_at(shape, pixel), beside, under_or_over);
}

fn fragment_at(shape: Shape, pixel: vec2i) -> Fragment {
    let own = places_around(shape, pixel);
    let coverage = band_coverage(own[0], vec2f(own[1].x, own[2].x) - own[0].x);
    // A picture's level of detail is chosen once for the square.
    let square = places_around(shape, select(pixel, pixel & vec2i(-2), TEXTURE == TEXTURE_PICTURE));
    let rightward = band_uv(square[1]) - band_uv(square[0]);
    let downward = band_uv(square[2]) - band_uv(square[0]);
    let position = view.eye + view.forward * stored_depth(depth_at(shape, pixel));
    let tint = shape.tints * weights_at(shape, pixel);
    return Fragment(position, vec3f(), band_uv(own[0]), rightward, downward, shape.cell, tint, coverage, vec2f(pixel) + 0.5);
}

@compute @workgroup_size(GROUP)
fn splat_ribbons(@builtin(global_invocation_id) invocation: vec3u) {
    let index = thread_index(invocation);
    let newer = read_section(index);
    let older = read_section(index + 1u);
    let offsets = vec2f(placement_at(index).offset, placement_at(index + 1u).offset);
    let a = piece_corner(older, offsets.y, newer.core, vec2f(0.0, 0.0));
    let b = piece_corner(newer, offsets.x, older.core, vec2f(1.0, 0.0));
    let c = piece_corner(older, offsets.y, newer.core, vec2f(0.0, 1.0));
    let d = piece_corner(newer, offsets.x, older.core, vec2f(1.0, 1.0));
    let clip = transpose(mat4x4f(to_clip(a.point), to_clip(b.point), to_clip(c.point), to_clip(d.point)));
    let xs = pixel_columns(clip[0] / clip[3]);
    let ys = pixel_rows(clip[1] / clip[3]);
    let zs = clip[2] / clip[3];
    // Twice the signed areas of the triangles a b c and d b c.
    let areas = (xs.y - xs.xw) * (ys.z - ys.xw) - (xs.z - xs.xw) * (ys.y - ys.xw);
    let in_front = all((clip[3] > vec4f()) & (zs >= vec4f()) & (zs <= vec4f(1.0)));
    if (index >= sprite_count()) | !has(newer.core, LINK_PIECE) {
        return;
    }
    let small = in_front & is_small(xs, ys, (abs(areas.x) + abs(areas.y)) / 2.0, max(newer.tint, older.tint));
    if !small || is_knotted(newer.core, older.core) || is_occluded((newer.core.centre + older.core.centre) / 2.0, xs, ys) {
        // The pieces up to the last of these are left for the rasteriser.
        atomicMax(&scratch[SCRATCH_LISTED], index + 1u);
        return;
    }
    store_links(sprite_row(index), newer.core.links | LINK_SPLATTED);
    var second = false;
    loop {
        let x = vec3f(select(xs.x, xs.w, second), xs.yz);
        let y = vec3f(select(ys.x, ys.w, second), ys.yz);
        var shape: Shape;
        shape.places = mat3x4f(select(a.place, d.place, second), b.place, c.place);
        shape.tints = mat3x4f(select(older.tint, newer.tint, second), newer.tint, older.tint);
        shape.depths = vec3f(select(zs.x, zs.w, second), zs.yz);
        shape.nearness = 1.0 / vec3f(select(clip[3].x, clip[3].w, second), clip[3].yz);
        shape.origin = vec2f(x.x, y.x);
        shape.slopes = mat2x3f(y.yzx - y.zxy, x.zxy - x.yzx) * (1.0 / select(areas.x, areas.y, second));
        shape.cell = older.core.cell;
        scan(shape, x.xyzz, y.xyzz, even_fraction(index));
        continuing {
            second = !second;
            break if !second;
        }
    }
}
