// A quad between each two joined cross-sections.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec4f,
    @location(1) tint: vec4f,
    // The number of its piece from 1, if that has a knot.
    @location(7) @interpolate(flat) knotted: u32,
    // {detail_varyings}
}

// The place in a picture of ribbons that lie flat and full width, one to a row, from the tail on the left.
fn unrolled_place(index: u32, across: f32) -> vec4f {
    var p = f32(index % output.points) / f32(max(stretch_of(index).pieces, 1));
    if ROW_PARTICLE > 0u {
        p = load_sprite_particle(sprite_row(index) + ROW_PARTICLE).p;
    }
    let ribbon = index / output.points;
    let down = (f32(ribbon % output.unrolled_rows) + 0.5 - across / 2.0) / f32(output.unrolled_rows);
    return select(NOWHERE_ON_SCREEN, vec4f(1.0 - 2.0 * p, 1.0 - 2.0 * down, 0.5, 1.0), ribbon < 8u * output.unrolled_rows);
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let index = sprite_of_item(number / 4u);
    let place = corner_of(number);
    let is_cap = CAP_BANDS > 0u && instance >= SIDES;
    let is_older = place.x == 0.0 && !is_cap;
    let own = index + u32(is_older);
    let section = read_section(own);
    let other = load_section_core(sprite_row(index + u32(!is_older)));
    let links = select(section.core.links, other.links, is_older);
    let shows = select((links & (LINK_PIECE | LINK_SPLATTED)) == LINK_PIECE, (links & (LINK_HEAD | LINK_TAIL)) != 0u, is_cap);
    var varyings: Varyings;
    varyings.tint = section.tint;
    var corner: Corner;
    if KIND == KIND_TUBE {
        corner = tube_corner(own, section, place, instance);
    } else {
        let is_stroked = !UNROLLED && is_knotted(section.core, other) && view.is_light == 0u;
        var beside = other;
        // The end of a knotted piece that is no knot must meet its neighbour's, unturned.
        beside.side = select(other.side, section.core.side, is_stroked);
        corner = piece_corner(section, placement_at(own).offset, beside, place);
        if is_stroked && has(section.core, LINK_KNOT) {
            var tint: vec4f;
            widen(&corner, &tint, index, is_older, 2.0 * place.y - 1.0);
            varyings.tint = tint;
        }
        varyings.knotted = select(0u, index + 1u, is_stroked);
    }
    varyings.clip = to_clip(corner.point);
    varyings.place = corner.place;
    if UNROLLED {
        varyings.place = vec4f(select(2.0 * place.y - 1.0, corner.place.x, KIND == KIND_TUBE), 1.0, corner.place.zw);
        varyings.clip = select(unrolled_place(own, varyings.place.x), NOWHERE_ON_SCREEN, is_cap);
    }
    varyings.clip = select(NOWHERE_ON_SCREEN, varyings.clip, shows);
    return with_detail(varyings, Detail(corner.point, corner.normal, section.core.cell, index, section.uv_scale_bias));
}

fn rasterised(varyings: Varyings) -> Rasterised {
    let detail = detail_of(varyings);
    var uv = band_uv(varyings.place);
    let scale_bias = select(vec4f(1.0, 1.0, 0.0, 0.0), detail.uv_scale_bias, ROW_UV > 0u);
    let slopes = mat2x2f(dpdx(uv) * scale_bias.xy, dpdy(uv) * scale_bias.xy);
    var coverage = band_coverage(varyings.place, vec2f(dpdx(varyings.place.x), dpdy(varyings.place.x)));
    var tint = varyings.tint;
    var towards_next = varyings.place.w;
    var covered = true;
    if STROKED && varyings.knotted > 0u {
        let depth = stroke_at(varyings.knotted - 1u, (varyings.clip.xy - view.size / 2.0) * vec2f(1.0, -1.0));
        coverage = select(1.0, clamp(0.5 - depth.outside + depth.shared_cover, 0.0, saturate(2.0 * depth.half_width)), SMOOTH_EDGES);
        covered = depth.outside < select(0.0, 0.5, SMOOTH_EDGES);
        if depth.fraction != saturate(depth.fraction) {
            let end = read_section(varyings.knotted - u32(depth.fraction < 0.0));
            uv = vec2f(end.core.along, saturate(0.5 + depth.across / 2.0));
            tint = end.tint;
            towards_next = saturate(depth.fraction);
        }
        tint = max(tint, vec4f());
    }
    let normal = facing_eye(detail.normal, detail.position);
    let fragment =
        Fragment(detail.position, normal, scaled_uv(uv, scale_bias), slopes[0], slopes[1], detail.cell, tint, coverage, varyings.clip.xy);
    return Rasterised(fragment, detail.index, towards_next, covered, varyings.clip.z);
}

// Its own colour and opacity, in sRGB, with no light and no blending.
@fragment
fn unrolled(varyings: Varyings) -> Written {
    let pixel = rasterised(varyings);
    var base = base_color(pixel.fragment);
    if SHADED {
        base = apply_shade(pixel, base);
    }
    let color = from_blend_space(base.color / select(1.0, max(base.alpha, 1e-6), PREMULTIPLIES));
    return Written(select(vec4f(), vec4f(color, select(base.alpha, 1.0, BLENDING == BLENDING_NONE)), base.kept));
}
