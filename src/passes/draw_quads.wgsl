// Flat sprites: quads, points and lines.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) tint: vec4f,
    // {detail_varyings}
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Varyings {
    let index = sprite_of_item(number / 4u);
    var sprite = read_sprite(index);
    let corner = corner_of(number);
    if CASTS_SHADOWS && view.is_light != 0u && ORIENT <= ORIENT_CAMERA_POSITION && KIND == KIND_QUAD {
        // A sprite that faces the camera stands for something round. It faces the light too, from just behind itself.
        sprite.centre += view.forward * length(sprite.x + sprite.y) / 2.0;
        sprite.x = view.right * length(sprite.x);
        sprite.y = view.up * length(sprite.y);
    }
    var point = sprite.centre + sprite.y * (corner.y - 0.5);
    if KIND == KIND_LINE {
        sprite.x = unit_or(cross(sprite.y, towards_eye(point)), view.right) * pixel_at(point) * view.line_pixels;
    }
    point += sprite.x * (corner.x - 0.5);
    var varyings: Varyings;
    varyings.clip = select(to_clip(point), NOWHERE_ON_SCREEN, sprite.cell == GAP);
    varyings.uv = scaled_uv(corner, sprite.uv_scale_bias);
    varyings.tint = sprite.tint;
    return with_detail(varyings, Detail(point, cross(sprite.x, sprite.y), sprite.cell, index, vec4f()));
}

fn rasterised(varyings: Varyings) -> Rasterised {
    let detail = detail_of(varyings);
    let normal = facing_eye(detail.normal, detail.position);
    let uv = varyings.uv;
    let fragment = Fragment(detail.position, normal, uv, dpdx(uv), dpdy(uv), detail.cell, varyings.tint, 1.0, varyings.clip.xy);
    return Rasterised(fragment, detail.index, 0.0, true, varyings.clip.z);
}
