// Reads the sprite buffer. Row 0 counts its items; `SpriteLayout` says which rows each one has.

// {fn load_sprite_core: load SpriteCore from sprites}
// {fn load_section_core: load SectionCore from sprites}
// {fn load_section_measures: load SectionMeasures from sprites}
// {fn load_sprite_particle: load SpriteParticle from sprites}

// An item that is ready to draw.
struct Sprite {
    centre: vec3f,
    // Its flipbook cell, or `GAP`.
    cell: f32,
    // Its own axes, as long as its sides.
    x: vec3f,
    y: vec3f,
    z: vec3f,
    // In the blend space, then opacity.
    tint: vec4f,
    uv_scale_bias: vec4f,
}

// A cross-section of a ribbon or a tube.
struct Section {
    core: SectionCore,
    normal: vec3f,
    tint: vec4f,
    uv_scale_bias: vec4f,
}

fn sprite_count() -> u32 {
    return sprites[0].x;
}

fn sprite_row(index: u32) -> u32 {
    return 1u + index * SPRITE_ROWS;
}

fn read_z_axis(at: u32) -> vec3f {
    if ROW_Z > 0u {
        return bitcast<vec3f>(sprites[at + ROW_Z].xyz);
    }
    return vec3f();
}

fn read_uv_scale_bias(at: u32) -> vec4f {
    if ROW_UV > 0u {
        return bitcast<vec4f>(sprites[at + ROW_UV]);
    }
    return vec4f(1.0, 1.0, 0.0, 0.0);
}

fn read_sprite(index: u32) -> Sprite {
    let at = sprite_row(index);
    let core = load_sprite_core(at);
    let tint = unpack_light(vec2u(core.red_green, core.blue_alpha));
    return Sprite(core.centre, core.cell, core.x, core.y, read_z_axis(at), tint, read_uv_scale_bias(at));
}

fn read_section(index: u32) -> Section {
    let at = sprite_row(index);
    let core = load_section_core(at);
    return Section(core, read_z_axis(at), unpack_light(vec2u(core.red_green, core.blue_alpha)), read_uv_scale_bias(at));
}
