// A copy of a mesh for each sprite.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) tint: vec4f,
    @location(2) @interpolate(flat) cell: f32,
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
    @location(5) @interpolate(flat) index: u32,
}

@vertex
fn vertex(@location(0) place: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f, @builtin(instance_index) index: u32) -> Varyings {
    let sprite = read_sprite(index);
    // The cofactors carry normals rightly under an uneven scale.
    let cofactors = mat3x3f(cross(sprite.y, sprite.z), cross(sprite.z, sprite.x), cross(sprite.x, sprite.y));
    var point = sprite.centre + mat3x3f(sprite.x, sprite.y, sprite.z) * place;
    in_uv = vec2f(uv.x, 1.0 - uv.y);
    in_normal = unit_or(cofactors * normal, view.up);
    if DISPLACED {
        take_self(index, 0.0);
        in_position = point;
        let shift = displace().xyz;
        point += select(vec3f(), shift, finite3(shift));
    }
    let clip = select(to_clip(point), NOWHERE_ON_SCREEN, sprite.cell == GAP);
    return Varyings(clip, scaled_uv(in_uv, sprite), sprite.tint, sprite.cell, point, in_normal, index);
}

fn fragment_of(varyings: Varyings) -> Fragment {
    take_self(varyings.index, 0.0);
    // The face itself says which side is seen: a smooth normal turns away before the outline does.
    let face = facing_eye(cross(dpdx(varyings.position), dpdy(varyings.position)) * 1e6, varyings.position);
    let smoothed = unit_or(varyings.normal, face);
    let normal = select(select(smoothed, -smoothed, dot(smoothed, face) < 0.0), face, DISPLACED);
    let uv = varyings.uv;
    return Fragment(varyings.position, normal, uv, dpdx(uv), dpdy(uv), varyings.cell, varyings.tint, 1.0, varyings.clip.xy);
}
