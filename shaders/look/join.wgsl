// Joins cross-sections into ribbons, for drawing and export alike.
//
// `look` leaves the twist and the tilt in `x`, and the half width in `y.x`. This puts the unit side in `x`, the
// normal in `z`, and in `y.z` whether a piece runs on to the next cross-section.

// The way from a neighbour of the same ribbon to here, and 1 if there is one.
fn way_from(neighbour: u32, same_ribbon: bool, centre: vec3f) -> vec4f {
    let row = unpack(sprites[sprite_row(neighbour)]);
    let way = centre - row.xyz;
    // A leap across the `wrap` box is not a part of the path.
    let joined = same_ribbon && row.w != GAP && dot(way, way) < job.leap * job.leap;
    return select(vec4f(), vec4f(unit_or(way, vec3f()), 1.0), joined);
}

@compute @workgroup_size(GROUP)
fn join(@builtin(global_invocation_id) at: vec3u) {
    let index = start_thread(at);
    let count = sprites[0].x;
    if index >= count {
        return;
    }
    let section = read_sprite(index);
    let point = index % job.points;
    let newer = way_from(max(index, 1u) - 1u, point > 0u, section.centre);
    let older = way_from(min(index + 1u, count - 1u), point + 1u < job.points && index + 1u < count, section.centre);
    // Where the path turns straight back, the two ways cancel.
    let travel = unit_or(older.xyz - newer.xyz, unit_or(older.xyz, view.right));
    let tilt = radians(section.x.y);
    var facing = unit_or(aimed(job.frame, vec3f(0.0, cos(tilt), -sin(tilt))), view.up);
    var otherwise = unit_or(cross(newer.xyz, older.xyz), cross(square_to(travel), travel));
    if KIND == KIND_RIBBON || KIND == KIND_STRIP {
        facing = towards_eye(section.centre);
        otherwise = view.right;
    }
    var across = cross(facing, travel);
    if KIND == KIND_RIBBON || KIND == KIND_STRIP {
        // Laid in the picture's plane, like a quad, so that it is no wider at the edge of the picture.
        across -= view.forward * dot(across, view.forward);
    }
    var side = select(otherwise, normalize(across), dot(across, across) > 1e-6);
    var half_width = section.y.x;
    if SWEPT {
        side = unit_or(section.z, side);
        half_width *= length(section.z);
    }
    side = turned_about(travel, section.x.x, side);
    let row = sprite_row(index);
    sprites[row + 1u] = vec4u(bitcast<vec3u>(side), sprites[row + 1u].w);
    let runs_on = select(older.w, 0.0, section.cell == GAP);
    sprites[row + 2u] = vec4u(bitcast<vec3u>(vec3f(half_width, section.y.y, runs_on)), sprites[row + 2u].w);
    if ROW_Z > 0u {
        sprites[row + ROW_Z] = pack(unit_or(cross(travel, side), facing), 0.0);
    }
}
