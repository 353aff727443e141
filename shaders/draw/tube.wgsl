// A tube is one instance for each facet, and one more for each facet of each band of its caps.

// The cosine of the 30 degrees past which an edge is shaded hard.
const HARD_EDGE = 0.866;

// In half widths, with y along the normal. The corner after the last is their mean.
fn ring_corner(index: u32, corner: u32) -> vec2f {
    if ROW_RING > 0u {
        let pair = bitcast<vec4f>(sprites[sprite_row(index) + ROW_RING + corner / 2u]);
        return 2.0 * select(pair.zw, pair.xy, corner % 2u == 0u);
    }
    let angle = TAU * f32(corner) / f32(SIDES);
    return select(vec2f(cos(angle), sin(angle)), vec2f(), corner == SIDES);
}

// At one edge of a facet.
fn ring_normal(index: u32, facet: u32, edge: u32) -> vec2f {
    let here = ring_corner(index, (facet + edge) % SIDES);
    if ROW_RING > 0u {
        let onward = 2.0 * f32(edge) - 1.0;
        let own = unit2_or((here - ring_corner(index, (facet + 1u - edge) % SIDES)) * onward, vec2f());
        let next = unit2_or((ring_corner(index, (facet + SIDES + 3u * edge - 1u) % SIDES) - here) * onward, own);
        return turned(select(own, own + next, dot(own, next) > HARD_EDGE));
    }
    return here;
}

// For the edge of a band of a cap: the factor on the ring, and how far out it lies, in half widths.
fn cap_profile(edge: f32) -> vec2f {
    let angle = TAU / 4.0 * edge / f32(max(CAP_BANDS, 1u));
    let flat = vec2f(f32(edge < f32(CAP_BANDS)), f32(CAP_BANDS == 2u && edge > 0.0));
    return select(flat, vec2f(cos(angle), sin(angle)), CAP_BANDS > 2u);
}

fn tube_corner(index: u32, section: Section, corner: vec2f, instance: u32) -> Corner {
    let core = section.core;
    let facet = instance % SIDES;
    var local = ring_corner(index, (facet + u32(corner.y)) % SIDES);
    let facing = ring_normal(index, facet, u32(corner.y));
    var normal = unit_or(section.normal * facing.y - core.side * facing.x, section.normal);
    var centre = core.centre + core.side * placement_at(index).offset;
    if CAP_BANDS > 0u && instance >= SIDES {
        let band = f32(instance / SIDES);
        let is_head = has(core, LINK_HEAD);
        let profile = cap_profile(select(band - corner.x, band - 1.0 + corner.x, is_head));
        let out = unit_or(cross(core.side, section.normal), vec3f()) * select(-1.0, 1.0, is_head);
        local = mix(ring_corner(index, SIDES), local, profile.x);
        centre += out * profile.y * core.half_width;
        normal = select(select(normal, out, band == f32(CAP_BANDS)), normal * profile.x + out * profile.y, CAP_BANDS > 2u);
    }
    let around = (f32(facet) + corner.y) / f32(SIDES);
    let point = centre + (section.normal * local.y - core.side * local.x) * core.half_width;
    return Corner(point, normal, vec4f(2.0 * around - 1.0, 1.0, core.along, select(1.0 - corner.x, 0.0, instance >= SIDES)));
}
