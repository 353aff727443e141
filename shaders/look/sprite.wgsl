// A sprite is an item made ready to draw. Row 0 of the buffer counts them. `SpriteLayout` says which rows they have.

struct Sprite {
    centre: vec3f,
    // A flipbook cell, or a ribbon's texture coordinate along its length.
    cell: f32,
    // Its own axes, as long as its sides. For a ribbon see `join.wgsl`.
    x: vec3f,
    y: vec3f,
    z: vec3f,
    // In the blend space, then opacity.
    tint: vec4f,
    uv_scale_bias: vec4f,
}

fn sprite_row(index: u32) -> u32 {
    return 1u + index * SPRITE_ROWS;
}

fn read_sprite(index: u32) -> Sprite {
    let at = sprite_row(index);
    let first = unpack(sprites[at]);
    let x = sprites[at + 1u];
    let y = sprites[at + 2u];
    let tint = unpack_light(vec2u(x.w, y.w));
    var sprite = Sprite(first.xyz, first.w, unpack(x).xyz, unpack(y).xyz, vec3f(), tint, vec4f(1.0, 1.0, 0.0, 0.0));
    if ROW_Z > 0u {
        sprite.z = unpack(sprites[at + ROW_Z]).xyz;
    }
    if ROW_UV > 0u {
        sprite.uv_scale_bias = unpack(sprites[at + ROW_UV]);
    }
    return sprite;
}
