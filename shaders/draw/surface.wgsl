// The colour of one pixel of any output: texture, light, fog, softness and the blend mode.
// The file that includes this one gives `picture_at`.

struct Fragment {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    uv_rightward: vec2f,
    uv_downward: vec2f,
    cell: f32,
    tint: vec4f,
    // The fraction of the pixel that it covers.
    coverage: f32,
    pixel: vec2f,
}

struct BaseColor {
    // Premultiplied if the blend mode weighs by alpha.
    color: vec3f,
    alpha: f32,
    texture_alpha: f32,
    kept: bool,
}

struct Painted {
    // As the blend mode takes it.
    color: vec4f,
    kept: bool,
}

fn footprint_of(fragment: Fragment) -> f32 {
    let squares = vec2f(dot(fragment.uv_rightward, fragment.uv_rightward), dot(fragment.uv_downward, fragment.uv_downward));
    return max(sqrt(max(squares.x, squares.y)), FULL_DETAIL);
}

// Premultiplied if the blend mode weighs by alpha.
fn texel_at(fragment: Fragment) -> vec4f {
    if TEXTURE == TEXTURE_PICTURE {
        let rightward = fragment.uv_rightward * output.texels;
        let downward = fragment.uv_downward * output.texels;
        let level = log2(max(dot(rightward, rightward), dot(downward, downward))) / 2.0;
        let cell = select(0.0, floor(fragment.cell), FLIPBOOK);
        var texel = picture_at(fragment.uv, cell, level);
        if BLENDS_CELLS {
            let next = select(cell + 1.0, 0.0, cell + 1.0 >= output.cells);
            texel = mix(texel, picture_at(fragment.uv, next, level), fragment.cell - cell);
        }
        return texel;
    }
    if TEXTURE == TEXTURE_NONE {
        return vec4f(1.0);
    }
    let texel = builtin_texel(TEXTURE, select(fragment.uv, fract(fragment.uv), TILES), footprint_of(fragment));
    return vec4f(texel.rgb * select(1.0, texel.a, PREMULTIPLIES || BLENDING == BLENDING_PREMULTIPLIED), texel.a);
}

fn sunlight(point: vec3f, normal: vec3f) -> f32 {
    if !SHADOWED {
        return 1.0;
    }
    // Looking up from a little way off the surface keeps it from shading itself.
    let seen = (view.to_shadow * vec4f(point + (normal + view.light_direction) * 1.5 * view.shadow_texel, 1.0)).xyz;
    let uv = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let transmittance = textureSampleLevel(shadow_transmittance, smooth_sampler, uv, 0.0);
    let open = textureSampleCompareLevel(shadow_depth, shadow_sampler, uv, max(seen.z, 0.0));
    return select(1.0, open * select(1.0, transmittance.r, transmittance.a > seen.z + 2e-3), all(abs(seen.xy) < vec2f(1.0)));
}

// Lambert's law, in linear light.
fn light_on(point: vec3f, normal: vec3f) -> vec3f {
    var light = view.ambient + view.light_color * max(dot(normal, view.light_direction), 0.0) * sunlight(point, normal);
    for (var index = 0u; index < POINT_LIGHTS; index++) {
        let way = point_lights[2u * index].xyz - point;
        let square = max(dot(way, way), 1e-2);
        light += point_lights[2u * index + 1u].rgb * max(dot(normal, way), 0.0) * inverseSqrt(square) / square;
    }
    return light;
}

fn through_glass(fragment: Fragment, color: vec3f) -> vec3f {
    let bend = vec2f(-dot(fragment.normal, view.right), dot(fragment.normal, view.up)) * fixed(P_REFRACTION).x;
    let uv = (fragment.pixel + bend / pixel_at(fragment.position)) / view.size;
    let eye = towards_eye(fragment.position);
    // Schlick's rim, and the light's glint.
    let rim = pow(saturate(1.0 - dot(fragment.normal, eye)), 5.0);
    let glint = pow(saturate(dot(fragment.normal, unit_or(eye + view.light_direction, eye))), 200.0);
    let sheen = select(vec3f(), rim * view.ambient + glint * view.light_color, LIT);
    return textureSampleLevel(behind_glass, smooth_sampler, uv, 0.0).rgb * color + sheen;
}

fn fog_fraction(depth: f32) -> f32 {
    let thickness = view.fog_density * depth;
    return select(smoothstep(view.fog_near, view.fog_far, depth), 1.0 - exp(-thickness * thickness), view.fog_density > 0.0);
}

// The texture times the tint.
fn base_color(fragment: Fragment) -> BaseColor {
    let texel = texel_at(fragment);
    let color = texel.rgb * fragment.tint.rgb * select(1.0, fragment.tint.a, PREMULTIPLIES);
    return BaseColor(color, texel.a * fragment.tint.a, texel.a, !ALPHA_TESTED || texel.a >= fixed(P_ALPHA_TEST).x);
}

fn surface(fragment: Fragment, base: BaseColor) -> Painted {
    let kept = base.kept;
    let alpha = base.alpha;
    var color = base.color;
    if GLASS {
        color = through_glass(fragment, color);
    } else if LIT {
        let light = light_on(fragment.position, fragment.normal);
        color *= select(light, encode_srgb(light), SRGB_BLENDING);
    }
    if FOGGED {
        let body = select(1.0, alpha, PREMULTIPLIES || BLENDING == BLENDING_PREMULTIPLIED);
        color = mix(color, view.fog_color * body, fog_fraction(view_depth(fragment.position)));
    }
    var coverage = fragment.coverage;
    if SOFT {
        let behind = stored_depth(textureLoad(scene_depth, vec2i(fragment.pixel), 0));
        coverage *= saturate((behind - view_depth(fragment.position)) / max(fixed(P_SOFT_PARTICLES).x, 1e-6));
    }
    // A built-in texture has no colour of its own, so only its alpha can give these two modes a shape.
    let shape = coverage * select(base.texture_alpha, 1.0, TEXTURE == TEXTURE_PICTURE);
    switch BLENDING {
        case BLENDING_NONE: {
            return Painted(vec4f(color, 1.0), kept);
        }
        case BLENDING_MASKED: {
            let cut = select(0.5, fixed(P_ALPHA_TEST).x, ALPHA_TESTED);
            return Painted(vec4f(color / max(alpha, 1e-6), 1.0), kept && alpha * coverage >= cut);
        }
        case BLENDING_SUBTRACTIVE: {
            return Painted(vec4f(saturate(color), alpha) * shape, kept);
        }
        case BLENDING_MULTIPLY: {
            return Painted(vec4f(mix(vec3f(1.0), color, shape), alpha * coverage), kept);
        }
        default: {
            return Painted(vec4f(color, alpha) * coverage, kept);
        }
    }
}
