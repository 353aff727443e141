// A quad between each two joined cross-sections. A tube is one instance for each of its sides.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec4f,
    @location(1) tint: vec4f,
    // {detail_varyings}
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) facet: u32) -> Varyings {
    let index = sprite_of_item(number / 4u);
    let newer = load_section_core(sprite_row(index));
    let section = read_section(index + 1u - (number & 1u));
    let corner = piece_corner(section, newer.side, corner_of(number), facet);
    var varyings: Varyings;
    varyings.clip = select(NOWHERE_ON_SCREEN, to_clip(corner.point), newer.runs_on > 0.0);
    varyings.place = corner.place;
    varyings.tint = section.tint;
    return with_detail(varyings, Detail(corner.point, corner.normal, section.core.cell, index, section.uv_scale_bias));
}

fn rasterised(varyings: Varyings) -> Rasterised {
    let detail = detail_of(varyings);
    var uv = band_uv(varyings.place);
    if ROW_UV > 0u {
        uv = scaled_uv(uv, detail.uv_scale_bias);
    }
    let coverage = band_coverage(varyings.place, vec2f(dpdx(varyings.place.x), dpdy(varyings.place.x)));
    let normal = facing_eye(detail.normal, detail.position);
    let fragment = Fragment(detail.position, normal, uv, dpdx(uv), dpdy(uv), detail.cell, varyings.tint, coverage, varyings.clip.xy);
    return Rasterised(fragment, detail.index, varyings.place.w, true, varyings.clip.z);
}
