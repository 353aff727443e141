// Goes along each joined ribbon from its head, for what builds up on the way: the metres, and a frame that turns no more
// than the path makes it.

// {fn store_section_core: store SectionCore in sprites}
// {fn store_section_measures: store SectionMeasures in sprites}

// A piece's unit way towards the head, and its side.
struct Frame {
    way: vec3f,
    side: vec3f,
}

struct Walker {
    newer: Frame,
    older: Frame,
    was_tiny: bool,
    // The piece that led here.
    way: vec3f,
    metres: f32,
    // In a closed tube: the twist that makes its ends meet, in degrees a metre, and so far.
    twist_rate: f32,
    twist: f32,
}

// By the least rotation. Straight back, that is half a turn about the normal.
fn carried(frame: Frame, way: vec3f) -> Frame {
    let sum = frame.way + way;
    let side = select(-frame.side, frame.side - sum * 2.0 * dot(frame.side, way) / dot(sum, sum), dot(sum, sum) > 1e-8);
    return Frame(way, unit_or(side - way * dot(side, way), perpendicular(way)));
}

// A `ribbon3d` keeps level, but for a stretch that is too steep to tell, and keeps its left edge through a loop.
fn next_frame(frame: Frame, section: Section) -> Frame {
    var next = carried(frame, unit_or(section.normal, frame.way));
    if KIND == KIND_RIBBON3D {
        let level = cross(plane_normal(section.core.side.y), next.way);
        let nearer = unit_or(level, next.side) * select(1.0, -1.0, dot(level, next.side) < 0.0);
        next.side = unit_or(mix(next.side, nearer, smoothstep(0.0, 0.2, length(level))), next.side);
    }
    return next;
}

// A tube that trails a particle must not roll over as its head turns through the vertical.
fn first_frame(section: Section) -> Frame {
    let facing = plane_normal(section.core.side.y);
    let own = unit_or(section.normal, vec3f(1.0, 0.0, 0.0));
    let way = select(own, unit_or(emitter.to_world[0].xyz, own), KIND == KIND_TUBE && !STATIC_INSTANCE);
    return next_frame(Frame(way, unit_or(cross(facing, way), cross(perpendicular(way), way))), section);
}

fn piece_from(index: u32, core: SectionCore) -> vec3f {
    return select(vec3f(), load_section_core(sprite_row(index + 1u)).centre - core.centre, has(core, LINK_RUNS_ON));
}

// Goes round a loop beforehand, to learn how it comes back to its start.
fn enter_loop(walker: ptr<function, Walker>, stretch: Stretch) {
    let start = first_frame(read_section(u32(stretch.first)));
    var frame = start;
    var last = start;
    var metres = 0.0;
    for (var index = u32(stretch.first); index < u32(stretch.first + stretch.pieces); index++) {
        let section = read_section(index);
        frame = next_frame(frame, section);
        if !has(section.core, LINK_TINY) {
            last = frame;
        }
        metres += length(piece_from(index, section.core));
    }
    let back = carried(frame, start.way).side;
    let missing = atan2(dot(cross(back, start.side), start.way), dot(back, start.side));
    walker.older = carried(start, last.way);
    if KIND == KIND_RIBBON3D {
        walker.older.side = last.side * select(1.0, -1.0, dot(last.side, walker.older.side) < 0.0);
    }
    walker.was_tiny = false;
    walker.twist_rate = select(0.0, degrees(missing) / max(metres, 1e-20), KIND == KIND_TUBE);
    walker.twist = 0.0;
}

// Slides a vector along its piece onto the plane that halves a corner.
fn mitred(vector: vec3f, way: vec3f, bisector: vec3f) -> vec3f {
    return vector - way * dot(vector, bisector) / max(dot(way, bisector), 2.0 / (MITER_LIMIT * MITER_LIMIT));
}

fn turn_section(walker: ptr<function, Walker>, index: u32, section: ptr<function, Section>) {
    if ROW_PLACEMENT > 0u {
        let stretch = stretch_of(index);
        if stretch.is_closed && i32(index) == stretch.first {
            enter_loop(walker, stretch);
        }
    }
    if !has(section.core, LINK_NEWER) {
        walker.older = first_frame(*section);
        walker.was_tiny = false;
        walker.twist_rate = 0.0;
        walker.twist = 0.0;
    }
    if !walker.was_tiny {
        walker.newer = walker.older;
    }
    walker.older = next_frame(walker.newer, *section);
    walker.was_tiny = has(section.core, LINK_TINY);
    let newer = walker.newer;
    let older = walker.older;
    let bisector = newer.way + older.way;
    let side = mitred(newer.side, newer.way, bisector);
    let normal = mitred(cross(newer.way, newer.side), newer.way, bisector);
    let twist = radians(section.core.side.x + walker.twist);
    section.core.side = side * cos(twist) + normal * sin(twist);
    section.normal = normal * cos(twist) - side * sin(twist);
    // Past the limit of a miter, the next piece may have to turn this side over.
    section.core.links |= select(0u, LINK_KNOT, dot(bisector, bisector) < 4.0 / (MITER_LIMIT * MITER_LIMIT));
}

@compute @workgroup_size(GROUP)
fn walk_ribbons(@builtin(global_invocation_id) invocation: vec3u) {
    let first = thread_index(invocation) * output.points;
    var walker: Walker;
    for (var index = first; index < min(first + min(output.points, MEASURED_POINTS), sprite_count()); index++) {
        var section = read_section(index);
        let at = sprite_row(index);
        let piece = piece_from(index, section.core);
        if CARRIES_FRAME {
            turn_section(&walker, index, &section);
            sprites[at + ROW_Z] = bitcast<vec4u>(vec4f(section.normal, 0.0));
        }
        if !STATIC_INSTANCE && ROW_MEASURES > 0u {
            let bend = bend_of(walker.way, piece);
            store_section_measures(at + ROW_MEASURES, SectionMeasures(bend.xyz, walker.metres, bend.w));
            if word(P_RIBBON_UV_TYPE) == RIBBON_UV_LENGTH && section.core.along != GAP {
                section.core.along = -walker.metres * fixed(P_RIBBON_UV_MULTIPLIER).x;
            }
        }
        store_section_core(at, section.core);
        walker.way = piece;
        walker.metres += length(piece);
        walker.twist += walker.twist_rate * length(piece);
    }
}
