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

fn displacement(particle: ParticleRef, rest: vec3f, normal: vec3f, uv: vec2f, tint: vec4f) -> vec3f {
    particle.position = rest;
    // A vertex has no pixel, so it samples pictures at full detail.
    let shift = displace(particle, SurfacePoint(uv, normal, from_blend_space(tint.rgb), FULL_DETAIL)).xyz;
    return select(vec3f(), shift, finite3(shift));
}

@vertex
fn vertex(@location(0) place: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f, @builtin(instance_index) item: u32) -> Varyings {
    let index = sprite_of_item(item);
    let sprite = read_sprite(index);
    // The cofactors carry normals rightly under an uneven scale.
    let cofactors = mat3x3f(cross(sprite.y, sprite.z), cross(sprite.z, sprite.x), cross(sprite.x, sprite.y));
    let rest = sprite.centre + mat3x3f(sprite.x, sprite.y, sprite.z) * place;
    let out = unit_or(cofactors * normal, view.up);
    let rising_uv = vec2f(uv.x, 1.0 - uv.y);
    var point = rest;
    if DISPLACED {
        var particle = particle_of_sprite(index, 0.0);
        point += displacement(&particle, rest, out, rising_uv, sprite.tint);
    }
    let clip = select(to_clip(point), NOWHERE_ON_SCREEN, sprite.cell == GAP);
    return Varyings(clip, scaled_uv(rising_uv, sprite.uv_scale_bias), sprite.tint, sprite.cell, point, out, index, rest, rising_uv);
}

// The normal on the side that is seen, from the way a surface runs to the next pixel rightward and downward.
fn seen_normal(rightward: vec3f, downward: vec3f, otherwise: vec3f) -> vec3f {
    return unit_or(cross(downward, rightward) * 1e6, otherwise);
}

fn rasterised(varyings: Varyings) -> Rasterised {
    // The face itself says which side is seen: a smooth normal turns away before the outline does.
    let face = seen_normal(dpdx(varyings.position), dpdy(varyings.position), towards_eye(varyings.position));
    let smoothed = unit_or(varyings.normal, face);
    var normal = select(smoothed, -smoothed, dot(smoothed, face) < 0.0);
    if DISPLACED {
        // The snippet runs for each pixel too, so the normal follows its true slope and not the triangles'.
        var particle = particle_of_sprite(varyings.index, 0.0);
        let shift = displacement(&particle, varyings.rest, smoothed, varyings.rest_uv, varyings.tint);
        let rightward = dpdx(varyings.rest) - smoothed * dot(smoothed, dpdx(varyings.rest));
        let downward = dpdy(varyings.rest) - smoothed * dot(smoothed, dpdy(varyings.rest));
        var slopes = mat2x3f(dpdx(shift), dpdy(shift));
        if DISPLACE_READS_PARTICLE {
            // The slopes of the shift would rest on the sprite buffer: see `particle_of_sprite`.
            let rest = varyings.rest;
            let uv = varyings.rest_uv;
            slopes[0] = displacement(&particle, rest + dpdx(rest), smoothed + dpdx(smoothed), uv + dpdx(uv), varyings.tint) - shift;
            slopes[1] = displacement(&particle, rest + dpdy(rest), smoothed + dpdy(smoothed), uv + dpdy(uv), varyings.tint) - shift;
        }
        normal = seen_normal(rightward + slopes[0], downward + slopes[1], face);
    }
    let uv = varyings.uv;
    let fragment = Fragment(varyings.position, normal, uv, dpdx(uv), dpdy(uv), varyings.cell, varyings.tint, 1.0, varyings.clip.xy);
    return Rasterised(fragment, varyings.index, 0.0, true, varyings.clip.z);
}
