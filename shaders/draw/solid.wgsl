// A copy of a mesh for each sprite.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) tint: vec4f,
    @location(2) @interpolate(flat) cell: f32,
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
    @location(5) @interpolate(flat) index: u32,
    // What `displace` was given.
    @location(6) rest: vec3f,
    @location(7) rest_uv: vec2f,
}

fn displacement(rest: vec3f, normal: vec3f, uv: vec2f, tint: vec4f) -> vec3f {
    in_position = rest;
    in_normal = normal;
    in_uv = uv;
    in_color = from_blend_space(tint.rgb);
    let shift = displace().xyz;
    return select(vec3f(), shift, finite3(shift));
}

@vertex
fn vertex(@location(0) place: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f, @builtin(instance_index) index: u32) -> Varyings {
    take_uniforms(index == NOWHERE);
    let sprite = read_sprite(index);
    // The cofactors carry normals rightly under an uneven scale.
    let cofactors = mat3x3f(cross(sprite.y, sprite.z), cross(sprite.z, sprite.x), cross(sprite.x, sprite.y));
    let rest = sprite.centre + mat3x3f(sprite.x, sprite.y, sprite.z) * place;
    let out = unit_or(cofactors * normal, view.up);
    let rising_uv = vec2f(uv.x, 1.0 - uv.y);
    var point = rest;
    if DISPLACED {
        take_self(index, 0.0);
        point += displacement(rest, out, rising_uv, sprite.tint);
    }
    let clip = select(to_clip(point), NOWHERE_ON_SCREEN, sprite.cell == GAP);
    return Varyings(clip, scaled_uv(rising_uv, sprite.uv_scale_bias), sprite.tint, sprite.cell, point, out, index, rest, rising_uv);
}

// The normal on the side that is seen, from the way a surface runs to the next pixel rightward and downward.
fn seen_normal(rightward: vec3f, downward: vec3f, otherwise: vec3f) -> vec3f {
    return unit_or(cross(downward, rightward) * 1e6, otherwise);
}

fn fragment_of(varyings: Varyings) -> Fragment {
    take_uniforms(varyings.clip.x < 0.0);
    take_self(varyings.index, 0.0);
    // The face itself says which side is seen: a smooth normal turns away before the outline does.
    let face = seen_normal(dpdx(varyings.position), dpdy(varyings.position), towards_eye(varyings.position));
    let smoothed = unit_or(varyings.normal, face);
    var normal = select(smoothed, -smoothed, dot(smoothed, face) < 0.0);
    if DISPLACED {
        // The snippet runs for each pixel too, so the normal follows its true slope and not the triangles'.
        let shift = displacement(varyings.rest, smoothed, varyings.rest_uv, varyings.tint);
        let rightward = dpdx(varyings.rest) - smoothed * dot(smoothed, dpdx(varyings.rest));
        let downward = dpdy(varyings.rest) - smoothed * dot(smoothed, dpdy(varyings.rest));
        var slopes = mat2x3f(dpdx(shift), dpdy(shift));
        if READS_SELF {
            let rest = varyings.rest;
            let uv = varyings.rest_uv;
            slopes[0] = displacement(rest + dpdx(rest), smoothed + dpdx(smoothed), uv + dpdx(uv), varyings.tint) - shift;
            slopes[1] = displacement(rest + dpdy(rest), smoothed + dpdy(smoothed), uv + dpdy(uv), varyings.tint) - shift;
        }
        normal = seen_normal(rightward + slopes[0], downward + slopes[1], face);
    }
    let uv = varyings.uv;
    return Fragment(varyings.position, normal, uv, dpdx(uv), dpdy(uv), varyings.cell, varyings.tint, 1.0, varyings.clip.xy);
}
