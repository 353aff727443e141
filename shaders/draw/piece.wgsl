// The piece of a ribbon between two joined cross-sections: its corners, and what lies between them.

const SMOOTH_EDGES = KIND != KIND_TUBE && BLENDING != BLENDING_NONE;

struct Corner {
    point: vec3f,
    normal: vec3f,
    // The distance from the middle and the half width, whose ratio runs straight across a piece that tapers.
    // Then the texture coordinate along the ribbon, and the fraction of the way to the older cross-section.
    place: vec4f,
}

// A corner of a flat piece, at one of its two cross-sections. `corner.x` is 0 at the older one.
fn piece_corner(section: Section, offset: f32, other: SectionCore, corner: vec2f) -> Corner {
    // Where the side would flip, the far end keeps to the near end's, so the piece is not pinched.
    let may_flip = corner.x == 0.0 && (SWEPT || ((section.core.links | other.links) & LINK_KNOT) != 0u);
    let flip = select(1.0, -1.0, may_flip && dot(section.core.side, other.side) < 0.0);
    var side = section.core.side * flip;
    var centre = section.core.centre;
    if CASTS_SHADOWS && FACES_CAMERA && !SWEPT && view.is_light != 0u {
        side = unit_or(cross(view.forward, cross(section.normal, side)), side);
        centre += view.forward * section.core.half_width;
    }
    var across = vec2f(2.0 * corner.y - 1.0, 1.0) * section.core.half_width;
    if SMOOTH_EDGES {
        across.x += (corner.y - 0.5) * pixel_at(centre);
    }
    return Corner(centre + side * (across.x + offset), section.normal * flip, vec4f(across, section.core.along, 1.0 - corner.x));
}

fn is_knotted(newer: SectionCore, older: SectionCore) -> bool {
    return STROKED && ((newer.links | older.links) & LINK_KNOT) != 0u && is_in_front(newer.centre) && is_in_front(older.centre);
}

fn band_uv(place: vec4f) -> vec2f {
    return vec2f(place.z, saturate(place.x / max(place.y, 1e-9) / 2.0 + 0.5));
}

// The fraction of a pixel-wide window that the band fills. `slope` is that of the distance from the middle.
fn band_coverage(place: vec4f, slope: vec2f) -> f32 {
    let pixels = place.xy * inverseSqrt(max(dot(slope, slope), 1e-20));
    return select(1.0, clamp(pixels.y + 0.5 - abs(pixels.x), 0.0, saturate(2.0 * pixels.y)), SMOOTH_EDGES);
}
