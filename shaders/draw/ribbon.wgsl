// A quad between each two joined cross-sections. A tube is one instance for each of its sides.

struct Varyings {
    @builtin(position) clip: vec4f,
    // The distance from the middle and the half width, whose ratio runs straight across a piece that tapers.
    // Then the texture coordinate along the ribbon, and the share of the way to the older cross-section.
    @location(0) place: vec4f,
    @location(1) tint: vec4f,
    // {detail_varyings}
}

const SMOOTH_EDGES = KIND != KIND_TUBE && BLENDING != BLENDING_NONE;

@vertex
fn vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) facet: u32) -> Varyings {
    take_uniforms(number == NOWHERE);
    let index = number / 4u;
    let corner = corner_of(number);
    let newer_side = unpack(sprites[sprite_row(index) + 1u]).xyz;
    let runs_on = unpack(sprites[sprite_row(index) + 2u]).z > 0.0;
    var section = read_sprite(index + 1u - (number & 1u));
    // Where the side would flip, the far end keeps to the near end's, so the piece is not pinched.
    let flip = select(1.0, -1.0, dot(section.x, newer_side) < 0.0);
    var side = section.x * flip;
    if CASTS_SHADOWS && view.is_light != 0u && (KIND == KIND_RIBBON || KIND == KIND_STRIP) && !SWEPT {
        side = unit_or(cross(view.forward, cross(section.z, side)), side);
        section.centre += view.forward * section.y.x;
    }
    var normal = section.z * flip;
    var across = vec2f(2.0 * corner.y - 1.0, 1.0) * section.y.x;
    if SMOOTH_EDGES {
        across.x += (corner.y - 0.5) * pixel_at(section.centre);
    }
    var point = section.centre + side * across.x;
    if KIND == KIND_TUBE {
        let around = (f32(facet) + corner.y) / f32(TUBE_SIDES);
        normal = normal * sin(TAU * around) - side * cos(TAU * around);
        point = section.centre + normal * section.y.x;
        across = vec2f(2.0 * around - 1.0, 1.0);
    }
    var varyings: Varyings;
    varyings.clip = select(NOWHERE_ON_SCREEN, to_clip(point), runs_on);
    varyings.place = vec4f(across, section.cell, 1.0 - corner.x);
    varyings.tint = section.tint;
    return with_detail(varyings, Detail(point, normal, section.y.y, index));
}

fn fragment_of(varyings: Varyings) -> Fragment {
    take_uniforms(varyings.clip.x < 0.0);
    let detail = detail_of(varyings);
    take_self(detail.index, varyings.place.w);
    let half_width = max(varyings.place.y, 1e-9);
    var uv = vec2f(varyings.place.z, saturate(varyings.place.x / half_width / 2.0 + 0.5));
    if ROW_UV > 0u {
        uv = scaled_uv(uv, read_sprite(detail.index));
    }
    var coverage = 1.0;
    if SMOOTH_EDGES {
        // The share of a pixel-wide window that the band fills.
        let slope = vec2f(dpdx(varyings.place.x), dpdy(varyings.place.x));
        let pixels = varyings.place.xy * inverseSqrt(max(dot(slope, slope), 1e-20));
        coverage = clamp(pixels.y + 0.5 - abs(pixels.x), 0.0, saturate(2.0 * pixels.y));
    }
    let normal = facing_eye(detail.normal, detail.position);
    return Fragment(detail.position, normal, uv, dpdx(uv), dpdy(uv), detail.cell, varyings.tint, coverage, varyings.clip.xy);
}
