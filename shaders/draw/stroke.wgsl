// Draws the knots of a ribbon that faces the camera: its joins and caps, and wherever it runs over itself without crossing.
//
// A piece is its body, the join at its older end, and its caps. Its quad covers all that, and each pixel is left to the
// piece nearby that it lies deepest within. So the ribbon is the union of its pieces, with no pixel drawn twice.

// A cross-section on screen, in pixels.
struct StrokeEnd {
    point: vec2f,
    bisector: vec2f,
    half_width: f32,
    offset: f32,
    links: u32,
}

// How a pixel lies to a piece.
struct Depth {
    // Pixels past its edge, and past that of a band with round ends.
    outside: f32,
    apart: f32,
    // From -1 at the right edge to 1 at the left, and the half width there.
    across: f32,
    half_width: f32,
    // The fraction of the way to the older end, which is outside 0 to 1 in a join or a cap.
    fraction: f32,
    // On the inside of a corner, the part of the pixel that only the other leg covers.
    shared_cover: f32,
}

fn stroke_end(index: u32, core: SectionCore) -> StrokeEnd {
    let bisector = unit2_or(vec2f(dot(core.side, view.right), dot(core.side, view.up)), vec2f(1.0, 0.0));
    let pixel = pixel_at(core.centre);
    return StrokeEnd(on_screen(core.centre), bisector, core.half_width / pixel, placement_at(index).offset / pixel, core.links);
}

// The unit way from the newer end to the older.
fn stroke_way(newer: StrokeEnd, older: StrokeEnd) -> vec2f {
    return unit2_or(older.point - newer.point, -turned(newer.bisector));
}

// Moves a corner at a knot out, so that the quad covers the join or the cap. All its values go on evenly.
fn widen(corner: ptr<function, Corner>, tint: ptr<function, vec4f>, index: u32, is_older: bool, side: f32) {
    let own = read_section(index + u32(is_older));
    let other = read_section(index + u32(!is_older));
    let near = stroke_end(index + u32(is_older), own.core);
    let far = stroke_end(index + u32(!is_older), other.core);
    let out = select(-stroke_way(near, far), stroke_way(far, near), is_older);
    let left = turned(out) * select(-1.0, 1.0, is_older);
    let reaches = vec2f(near.half_width + abs(near.offset), far.half_width + abs(far.offset));
    let cosine = clamp(abs(dot(left, near.bisector)), 1e-3, 1.0);
    let sine = sqrt(1.0 - cosine * cosine);
    let by_round = select(1.0, 2.0 * sine * cosine, cosine > 0.707);
    let by_join = select(max(sine / cosine, by_round), by_round, has(own.core, LINK_ROUNDED | LINK_BEVELLED)) * f32(is_older);
    let is_end = !has(own.core, select(LINK_NEWER, LINK_OLDER, is_older));
    let pixels = reaches.x * select(by_join, f32(word(P_RIBBON_CAP) != CAP_BUTT), is_end) + 1.0;
    let beyond = pixels / max(distance(near.point, far.point), 1e-3);
    let growth = select(max(reaches.x - reaches.y, 0.0) * beyond, 0.0, has(other.core, LINK_KNOT));
    let across = side * (max(reaches.x, reaches.y) + growth + 1.0);
    let shift = (out * pixels + left * across) * pixel_at(own.core.centre);
    corner.point = own.core.centre + view.right * shift.x + view.up * shift.y;
    let offsets = vec2f(near.offset * pixel_at(own.core.centre), far.offset * pixel_at(other.core.centre));
    let here = vec4f(-offsets.x, own.core.half_width, own.core.along, f32(is_older));
    let there = vec4f(-offsets.y, other.core.half_width, other.core.along, f32(!is_older));
    corner.place = mix(here, there, -beyond) + vec4f(across * pixel_at(own.core.centre), 0.0, 0.0, 0.0);
    *tint = mix(own.tint, other.tint, -beyond);
}

// A piece's own quad stops at an end that is no knot, so its own shape need not.
fn depth_in(newer: StrokeEnd, older: StrokeEnd, pixel: vec2f, is_own: bool) -> Depth {
    let way = stroke_way(newer, older);
    let left = turned(way);
    let span = max(distance(newer.point, older.point), 1e-6);
    let ahead = dot(pixel - newer.point, way);
    let fraction = ahead / span;
    let half_width = mix(newer.half_width, older.half_width, saturate(fraction));
    let offset = mix(newer.offset, older.offset, saturate(fraction));
    let links = select(newer.links, older.links, fraction > 0.5);
    let past = select(max(max(-ahead, ahead - span), 0.0), 0.0, is_own && (links & LINK_KNOT) == 0u);
    var across = dot(pixel - newer.point, left) - offset;
    let apart = length(vec2f(across, past)) - half_width;
    var outside = abs(across) - half_width;
    if past > 0.0 {
        outside = ENDLESS;
        let cap = word(P_RIBBON_CAP);
        let away = pixel - older.point;
        let cosine = dot(left, older.bisector);
        let next_left = 2.0 * cosine * older.bisector - left;
        // The join goes on a little way into the next body, so that neither rounding nor a tiny piece leaves a crack.
        let overlap = 0.003 + min(0.002 * half_width, 0.02 * span);
        if (links & select(LINK_NEWER, LINK_OLDER, fraction > 0.5)) == 0u {
            outside = select(select(ENDLESS, max(abs(across), past) - half_width, cap == CAP_SQUARE), apart, cap == CAP_ROUND);
            across = select(across, (apart + half_width) * select(-1.0, 1.0, across > 0.0), cap == CAP_ROUND);
        } else if fraction > 0.5 && (links & LINK_KNOT) != 0u && dot(away, turned(next_left)) > -overlap {
            let outer = select(-1.0, 1.0, dot(away, older.bisector) > 0.0);
            let is_mitred = (links & (LINK_ROUNDED | LINK_BEVELLED)) == 0u;
            across = outer * select(length(away), max(outer * dot(away, left), outer * dot(away, next_left)), is_mitred) - offset;
            let cut = abs(dot(away, older.bisector)) - (half_width + outer * offset) * abs(cosine);
            outside = max(abs(across) - half_width, select(-ENDLESS, cut, (links & LINK_BEVELLED) != 0u));
        }
    }
    return Depth(outside, apart, across / max(half_width, 1e-6), half_width, select(saturate(fraction), fraction, past > 0.0), 0.0);
}

// How a pixel lies to its piece. It is endlessly far outside if another piece draws it.
fn stroke_at(index: u32, pixel: vec2f) -> Depth {
    let stretch = stretch_of(index);
    var own = Depth(-ENDLESS, 0.0, 0.0, 0.0, 0.0, 0.0);
    var own_way = vec2f();
    var own_ends = vec4f();
    var own_links = vec2u();
    // The piece itself, then those towards the head, then those towards the tail. One copy of the sums serves them all,
    // so that two pieces agree on which is deeper.
    var step = 0;
    var pieces = 0;
    var arc = 0.0;
    var turning = 0.0;
    var last_way = vec2f();
    var skip: Skip;
    for (var round = 0; round < 256 && step < 2 && own.outside < 0.5; round++) {
        let number = i32(index) + pieces * step;
        let other = section_at(stretch, number);
        let newer_core = load_section_core(sprite_row(other));
        let older_core = load_section_core(sprite_row(other + 1u));
        let newer = stroke_end(other, newer_core);
        let older = stroke_end(other + 1u, older_core);
        let depth = depth_in(newer, older, pixel, step == 0);
        let way = stroke_way(newer, older);
        let span = distance(newer.point, older.point);
        if overshoots(skip, select(older.point, newer.point, step > 0)) {
            pieces -= shorten(&skip);
            continue;
        }
        var goes_on = false;
        if step == 0 {
            own = depth;
            own_way = way;
            own_ends = vec4f(newer.point, older.point);
            own_links = vec2u(newer.links, older.links);
        } else {
            let reach = max(own.half_width, depth.half_width);
            // Past more than half a turn, the ribbon may truly cross itself.
            turning += atan2(dot(way, turned(last_way)), dot(way, last_way));
            let is_crossing = arc > 5.0 * reach && abs(turning) > 3.5;
            goes_on = has_section(stretch, number) && has(newer_core, LINK_RUNS_ON) && pieces < stretch.pieces && !is_crossing
                && arc < KNOT_REACH * reach && is_in_front(newer_core.centre) && is_in_front(older_core.centre);
            let is_deeper = depth.outside < own.outside || depth.outside == own.outside && other < index;
            own.outside = select(own.outside, ENDLESS, goes_on && has(newer_core, LINK_PIECE) && is_deeper);
            let covered = saturate(0.5 - depth.outside) * f32(goes_on && has(newer_core, LINK_PIECE));
            own.shared_cover = max(own.shared_cover, covered * (1.0 - dot(way, own_way)) / 2.0);
            let far = select(newer.point, older.point, step > 0);
            arc += distance(skip.start, far);
            skip = skip_from(far, (depth.apart - own.outside) / 1.5, span);
            pieces += skip.stride;
        }
        last_way = select(own_way, way, goes_on);
        if !goes_on {
            turning = 0.0;
            let towards_tail = select(2, 1, step < 1 && (own_links.y & LINK_KNOT) != 0u);
            step = select(towards_tail, -1, step == 0 && (own_links.x & LINK_KNOT) != 0u);
            pieces = 1;
            arc = 0.0;
            skip = Skip(select(own_ends.xy, own_ends.zw, step > 0), ENDLESS, 1);
        }
    }
    return own;
}
