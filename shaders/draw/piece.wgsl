// The piece of a ribbon between two joined cross-sections: its corners, and what lies between them.

const SMOOTH_EDGES = KIND != KIND_TUBE && BLENDING != BLENDING_NONE;

struct Corner {
    point: vec3f,
    normal: vec3f,
    // The distance from the middle and the half width, whose ratio runs straight across a piece that tapers.
    // Then the texture coordinate along the ribbon, and the fraction of the way to the older cross-section.
    place: vec4f,
}

// `corner.x` is 0 at the older cross-section. A tube is one piece for each facet.
fn piece_corner(section: Section, newer_side: vec3f, corner: vec2f, facet: u32) -> Corner {
    // Where the side would flip, the far end keeps to the near end's, so the piece is not pinched.
    let flip = select(1.0, -1.0, dot(section.core.side, newer_side) < 0.0);
    var side = section.core.side * flip;
    var centre = section.core.centre;
    if CASTS_SHADOWS && (KIND == KIND_RIBBON || KIND == KIND_STRIP) && !SWEPT && view.is_light != 0u {
        side = unit_or(cross(view.forward, cross(section.normal, side)), side);
        centre += view.forward * section.core.half_width;
    }
    var normal = section.normal * flip;
    var across = vec2f(2.0 * corner.y - 1.0, 1.0) * section.core.half_width;
    if SMOOTH_EDGES {
        across.x += (corner.y - 0.5) * pixel_at(centre);
    }
    var point = centre + side * across.x;
    if KIND == KIND_TUBE {
        let around = (f32(facet) + corner.y) / f32(TUBE_SIDES);
        normal = normal * sin(TAU * around) - side * cos(TAU * around);
        point = centre + normal * section.core.half_width;
        across = vec2f(2.0 * around - 1.0, 1.0);
    }
    return Corner(point, normal, vec4f(across, section.core.along, 1.0 - corner.x));
}

fn band_uv(place: vec4f) -> vec2f {
    return vec2f(place.z, saturate(place.x / max(place.y, 1e-9) / 2.0 + 0.5));
}

// The fraction of a pixel-wide window that the band fills. `slope` is that of the distance from the middle.
fn band_coverage(place: vec4f, slope: vec2f) -> f32 {
    let pixels = place.xy * inverseSqrt(max(dot(slope, slope), 1e-20));
    return select(1.0, clamp(pixels.y + 0.5 - abs(pixels.x), 0.0, saturate(2.0 * pixels.y)), SMOOTH_EDGES);
}
