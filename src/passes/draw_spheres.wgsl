// A sprite on which a true sphere is traced, with that sphere's depth.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) tint: vec4f,
    @location(2) @interpolate(flat) centre_radius: vec4f,
    @location(3) @interpolate(flat) index: u32,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Varyings {
    let index = sprite_of_item(number / 4u);
    let sprite = read_sprite(index);
    let radius = length(sprite.x) / 2.0;
    let z = towards_eye(sprite.centre);
    let x = unit_or(cross(view.up, z), view.right);
    // The cone of sight that touches the sphere is wider than it at its centre.
    let sine = view.perspective * radius / max(distance(view.eye, sprite.centre), 1e-9);
    let corner = (2.0 * corner_of(number) - 1.0) * radius * inverseSqrt(max(1.0 - sine * sine, 1e-4));
    let point = sprite.centre + x * corner.x + cross(z, x) * corner.y;
    return Varyings(select(to_clip(point), NOWHERE_ON_SCREEN, sprite.cell == GAP), point, sprite.tint, vec4f(sprite.centre, radius), index);
}

fn rasterised(varyings: Varyings) -> Rasterised {
    let radius = varyings.centre_radius.w;
    let back = towards_eye(varyings.position);
    let out = varyings.position - varyings.centre_radius.xyz;
    let aside = out - back * dot(out, back);
    let rise = radius * radius - dot(aside, aside);
    let surface_point = aside + back * sqrt(max(rise, 0.0)) * select(1.0, -1.0, word(P_MATERIAL_SIDE) == SIDE_BACK);
    let point = varyings.centre_radius.xyz + surface_point;
    let clip = to_clip(point);
    let sprite = read_sprite(varyings.index);
    let own = surface_point * mat3x3f(sprite.x, sprite.y, sprite.z) / (2.0 * radius * radius);
    let uv = scaled_uv(vec2f(atan2(own.x, own.z) / TAU, asin(clamp(own.y, -1.0, 1.0)) / PI) + 0.5, sprite.uv_scale_bias);
    // The slope of the coordinates leaps at the seam, so it is taken from the sphere's size.
    let slope = sprite.uv_scale_bias.xy * pixel_at(point) / (radius * vec2f(TAU, PI));
    let normal = facing_eye(surface_point, point);
    let fragment = Fragment(point, normal, uv, vec2f(slope.x, 0.0), vec2f(0.0, slope.y), sprite.cell, varyings.tint, 1.0, varyings.clip.xy);
    return Rasterised(fragment, varyings.index, 0.0, rise >= 0.0, clip.z / clip.w);
}
