// Joins cross-sections into ribbons, for drawing and export alike: it gives each its side, its normal, and whether a
// piece runs on from it to the next.

// {fn store_section_core: store SectionCore in sprites}

// The direction from a neighbour of the same ribbon to here, and 1 if there is one.
fn direction_from(neighbour: u32, same_ribbon: bool, centre: vec3f) -> vec4f {
    let other = load_section_core(sprite_row(neighbour));
    let way = centre - other.centre;
    // A leap across the `wrap` box is not a part of the path.
    let joined = same_ribbon && other.along != GAP && dot(way, way) < output.longest_piece * output.longest_piece;
    return select(vec4f(), vec4f(unit_or(way, vec3f()), 1.0), joined);
}

@compute @workgroup_size(GROUP)
fn join_ribbons(@builtin(global_invocation_id) invocation: vec3u) {
    let index = thread_index(invocation);
    let count = sprite_count();
    if index >= count {
        return;
    }
    let section = read_section(index);
    var core = section.core;
    let twist_degrees = core.side.x;
    let tilt = radians(core.side.y);
    let point = index % output.points;
    let newer = direction_from(max(index, 1u) - 1u, point > 0u, core.centre);
    let older = direction_from(min(index + 1u, count - 1u), point + 1u < output.points && index + 1u < count, core.centre);
    // Where the path turns straight back, the two directions cancel.
    let travel = unit_or(older.xyz - newer.xyz, unit_or(older.xyz, view.right));
    var facing = unit_or(transform_vector(emitter.to_world, vec3f(0.0, cos(tilt), -sin(tilt))), view.up);
    var otherwise = unit_or(cross(newer.xyz, older.xyz), cross(perpendicular(travel), travel));
    if KIND == KIND_RIBBON || KIND == KIND_STRIP {
        facing = towards_eye(core.centre);
        otherwise = view.right;
    }
    var across = cross(facing, travel);
    if KIND == KIND_RIBBON || KIND == KIND_STRIP {
        // Laid in the picture's plane, like a quad, so that it is no wider at the edge of the picture.
        across -= view.forward * dot(across, view.forward);
    }
    var side = select(otherwise, normalize(across), dot(across, across) > 1e-6);
    if SWEPT {
        // Until now the normal's row has held the way from one node to the other.
        side = unit_or(section.normal, side);
        core.half_width *= length(section.normal);
    }
    core.side = rotate_about(travel, twist_degrees, side);
    core.runs_on = select(older.w, 0.0, core.along == GAP);
    // The neighbours read only the centre and `along`, which stay as they are.
    store_section_core(sprite_row(index), core);
    if ROW_Z > 0u {
        sprites[sprite_row(index) + ROW_Z] = bitcast<vec4u>(vec4f(unit_or(cross(travel, core.side), facing), 0.0));
    }
}
