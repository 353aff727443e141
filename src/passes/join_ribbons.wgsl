// Joins cross-sections into ribbons, for drawing and export alike: it gives each its links, and its side and normal
// unless `walk_ribbons` does that.

// {fn store_section_core: store SectionCore in sprites}

// The cosine of the 15 degrees within which the legs of a true corner keep straight for a quarter of the width.
const STRAIGHT = 0.966;
// A miter that is longer than the width by less than this is as good as any other join.
const SLIGHT_MITER = 1.002;

// What lies on each side of a cross-section. A way runs towards the head, and is zero if the ribbon ends there.
struct Surroundings {
    newer: vec3f,
    older: vec3f,
    links: u32,
}

// The three pieces on one side, nearest first. The length of one that is not there is negative.
struct Arm {
    ways: mat3x3f,
    lengths: vec3f,
}

fn arm_of(stretch: Stretch, index: i32, own: SectionCore, step: i32) -> Arm {
    var arm: Arm;
    var inner = own;
    var is_there = own.along != GAP;
    for (var count = 1; count <= 3; count++) {
        let outer = load_section_core(sprite_row(section_at(stretch, index + count * step)));
        let way = (inner.centre - outer.centre) * f32(step);
        let breaks = COURSE && !stretch.is_closed && (select(outer.links, inner.links, step > 0) & LINK_BREAKS) != 0u;
        // A leap across the `wrap` box is not a part of the path.
        is_there &= has_section(stretch, index + count * step) & (outer.along != GAP) & !breaks & (length(way) < output.longest_piece);
        arm = Arm(mat3x3f(arm.ways[1], arm.ways[2], way), vec3f(arm.lengths.yz, select(-1.0, length(way), is_there)));
        inner = outer;
    }
    return arm;
}

// Whether an arm's first piece is far longer than the two on each side of it. The piece at an end may be short by
// chance, so one side must have both. A strip's particles may be born in heaps.
fn starts_with_leap(own: Arm, other: Arm) -> bool {
    let around = max(max(own.lengths.y, own.lengths.z), max(other.lengths.x, other.lengths.y));
    let is_known = max(own.lengths.z, other.lengths.y) >= 0.0 && (KIND != KIND_STRIP || around > 0.0);
    return !STATIC_INSTANCE && is_known && own.lengths.x > LEAP_RATIO * around;
}

// The way of its first piece that is not too short to have one.
fn way_of(arm: Arm, tiny: f32) -> vec3f {
    let counts = arm.lengths > vec3f(tiny);
    return select(select(select(vec3f(), arm.ways[2], counts.z), arm.ways[1], counts.y), arm.ways[0], counts.x);
}

fn surroundings(stretch: Stretch, index: i32, own: SectionCore) -> Surroundings {
    let newer = arm_of(stretch, index, own, -1);
    let older = arm_of(stretch, index, own, 1);
    let has_newer = newer.lengths.x >= 0.0 && !starts_with_leap(newer, older);
    let has_older = older.lengths.x >= 0.0 && !starts_with_leap(older, newer);
    let longest = max(max(newer.lengths.x, newer.lengths.y), max(older.lengths.x, older.lengths.y));
    let tiny = max(5e-7 * length(own.centre), min(0.002 * own.half_width, 0.01 * longest));
    var found = Surroundings(way_of(newer, tiny) * f32(has_newer), way_of(older, tiny) * f32(has_older), own.links & LINK_BREAKS);
    found.links |= select(0u, LINK_RUNS_ON, has_older && index < stretch.first + stretch.pieces)
        | select(0u, LINK_TINY, older.lengths.x <= tiny)
        | select(0u, LINK_NEWER, any(found.newer != vec3f()))
        | select(0u, LINK_OLDER, any(found.older != vec3f()))
        | select(0u, LINK_HEAD, has_older && !has_newer)
        | select(0u, LINK_TAIL, has_newer && !has_older);
    return found;
}

// To the left of a way, or zero if that runs at the camera. It is laid in the picture's plane, like a quad, so that it is
// no wider at the edge of the picture.
fn left_of(way: vec3f, centre: vec3f) -> vec3f {
    var across = cross(towards_eye(centre), unit_or(way, vec3f()));
    across -= view.forward * dot(across, view.forward);
    return select(vec3f(), normalize(across), dot(across, across) > 1e-6);
}

// Whether a leg of a corner keeps its direction. If not, the corner is part of a tight curve or of jitter.
fn keeps_straight(stretch: Stretch, index: i32, own: SectionCore, way: vec3f, step: i32) -> bool {
    let pieces = i32(ceil(min(own.half_width / 2.0 / max(length(way), 1e-9), 1000.0)));
    let far = load_section_core(sprite_row(section_at(stretch, index + pieces * step)));
    let chord = (own.centre - far.centre) * f32(step);
    return pieces <= 1 || far.along == GAP || dot(left_of(chord, own.centre), left_of(way, own.centre)) > STRAIGHT;
}

// Whether a piece other than the two that meet here comes within the width. Pieces that are too far to are skipped.
fn is_crowded(stretch: Stretch, index: i32, centre: vec2f, side: vec2f, reach: f32) -> bool {
    var crowded = false;
    for (var step = -1; step <= 1; step += 2) {
        var pieces = 1;
        var arc = 0.0;
        var skip = Skip(centre, ENDLESS, 1);
        for (var round = 0; round < 40 && arc < KNOT_REACH * reach && !crowded; round++) {
            let near = section_at(stretch, index + pieces * step);
            let start = load_section_core(sprite_row(near));
            let end = load_section_core(sprite_row(section_at(stretch, index + (pieces + 1) * step)));
            let is_there = has_section(stretch, index + (pieces + 1) * step) && start.along != GAP && end.along != GAP
                && is_in_front(start.centre) && is_in_front(end.centre) && pieces < stretch.pieces - 1 + i32(!stretch.is_closed);
            let away = on_screen(start.centre) - centre;
            let way = on_screen(end.centre) - centre - away;
            if overshoots(skip, away + centre) {
                pieces -= shorten(&skip);
                continue;
            }
            let to_edge = side * reach * select(-1.0, 1.0, dot(away + way / 2.0, side) > 0.0) - away;
            let apart = length(to_edge - way * saturate(dot(to_edge, way) / max(dot(way, way), 1e-12)));
            let half_width = min(reach, (start.half_width + abs(placement_at(near).offset)) / pixel_at(start.centre));
            let clearance = apart - half_width;
            // Past a slight corner the overlap is a sliver, which a stride may miss. The line of its leg gives it away.
            let from_line = abs(dot(to_edge, turned(unit2_or(way, turned(side)))));
            let is_folded = length(away) < reach && from_line < 0.9998 * half_width - 0.01;
            crowded = is_there && (clearance < -0.2 || is_folded);
            arc = select(ENDLESS, max(arc + distance(skip.start, centre + away + way), 2.0 * length(away)), is_there);
            skip = skip_from(centre + away + way, max(clearance, reach / 4.0), length(way));
            pieces += skip.stride;
        }
    }
    return crowded;
}

// The side of a ribbon that faces the camera, as long as its miter. It marks the joins that a quad cannot draw.
fn mitred_side(stretch: Stretch, index: i32, core: ptr<function, SectionCore>, around: Surroundings) -> vec3f {
    let own = *core;
    let older = unit_or(left_of(around.older, own.centre), unit_or(left_of(around.newer, own.centre), view.right));
    let newer = unit_or(left_of(around.newer, own.centre), older);
    // Where the path turns straight back, the two cancel.
    let is_reversal = dot(newer, older) < -0.99999;
    let bisector = select(normalize(newer + older), cross(older, -view.forward), is_reversal);
    let miter = 1.0 / max(dot(bisector, older), 1e-6);
    if !STROKED {
        core.links |= select(0u, LINK_KNOT, miter > MITER_LIMIT);
        return select(bisector * miter, older, miter > MITER_LIMIT);
    }
    let join = word(P_RIBBON_JOIN);
    var is_round = join == JOIN_ROUND;
    if miter > SLIGHT_MITER {
        is_round |= !keeps_straight(stretch, index, own, around.newer, -1) || !keeps_straight(stretch, index, own, around.older, 1);
        core.links |= select(select(0u, LINK_BEVELLED, join == JOIN_BEVEL || miter > MITER_LIMIT), LINK_ROUNDED, is_round);
    }
    let is_end = !has(own, LINK_NEWER) || !has(own, LINK_OLDER);
    let reach = (own.half_width + abs(placement_at(u32(index)).offset)) / pixel_at(own.centre);
    let centre = on_screen(own.centre);
    let lengths = vec2f(distance(on_screen(own.centre + around.newer), centre), distance(on_screen(own.centre - around.older), centre));
    var is_knot = has(*core, LINK_ROUNDED | LINK_BEVELLED) || is_end && word(P_RIBBON_CAP) != CAP_BUTT
        || !is_end && reach * sqrt(max(miter * miter - 1.0, 0.0)) > min(lengths.x, lengths.y) / 2.0 + 0.05;
    // What overlaps in a thin line is too small to be seen.
    let shows = reach > 1.0 && is_in_front(own.centre) && is_in_front(own.centre + around.newer) && is_in_front(own.centre - around.older);
    if shows && !is_knot {
        let side = vec2f(dot(bisector, view.right), dot(bisector, view.up));
        is_knot = is_crowded(stretch, index, centre, side * miter, reach);
    }
    core.links |= select(0u, LINK_KNOT, is_knot && shows);
    return bisector * min(miter, MITER_LIMIT);
}

@compute @workgroup_size(GROUP)
fn join_ribbons(@builtin(global_invocation_id) invocation: vec3u) {
    let index = thread_index(invocation);
    if index >= sprite_count() {
        return;
    }
    let section = read_section(index);
    var core = section.core;
    let stretch = stretch_of(index);
    let around = surroundings(stretch, i32(index), core);
    core.links = around.links;
    // For `walk_ribbons`, the normal's row holds the way on.
    var normal = around.older;
    if !CARRIES_FRAME {
        let travel = bend_of(around.older, around.newer).xyz;
        let facing = select(plane_normal(core.side.y), -view.forward, FACES_CAMERA);
        var side: vec3f;
        if SWEPT {
            // Until now the normal's row has held the way from one node to the other.
            side = unit_or(section.normal, unit_or(cross(facing, travel), view.right));
            core.half_width *= length(section.normal);
        } else if NIBBED {
            let level = select(unit_or(emitter.to_world[0].xyz, view.right), view.right, FACES_CAMERA);
            side = rotate_about(facing, core.side.z, level);
        } else {
            side = mitred_side(stretch, i32(index), &core, around);
        }
        core.side = select(rotate_about(travel, core.side.x, side), side, STROKED);
        normal = unit_or(cross(travel, core.side), facing);
    }
    // A piece with no direction is a sliver between two sides, which must then be alike.
    let is_sliver = has(core, LINK_TINY) && (has(core, LINK_KNOT) || !has(core, LINK_NEWER) || !has(core, LINK_OLDER));
    core.links |= select(0u, LINK_PIECE, has(core, LINK_RUNS_ON) && (KIND == KIND_TUBE || !is_sliver));
    // The neighbours read only the centre, the width, `along` and `LINK_BREAKS`. Only a sweep's width changes, and its
    // neighbours do not read that.
    store_section_core(sprite_row(index), core);
    if ROW_Z > 0u {
        sprites[sprite_row(index) + ROW_Z] = bitcast<vec4u>(vec4f(normal, 0.0));
    }
}
