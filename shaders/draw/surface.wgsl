// The colour of one pixel of any output: texture, `shade`, light, fog, softness and the blend mode.

@group(2) @binding(2) var scene_depth: texture_depth_2d;
// The nearest opaque thing as the light sees it.
@group(2) @binding(3) var shadow_depth: texture_depth_2d;
// The light that clear things let through, and the depth of the nearest.
@group(2) @binding(4) var shadow_veil: texture_2d<f32>;
@group(2) @binding(5) var shadow_sampler: sampler_comparison;
@group(2) @binding(6) var behind_glass: texture_2d<f32>;
@group(2) @binding(7) var smooth_sampler: sampler;

var<private> in_uv: vec2f;
var<private> in_normal: vec3f;

struct Fragment {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    uv_rightward: vec2f,
    uv_downward: vec2f,
    cell: f32,
    tint: vec4f,
    // The share of the pixel that it covers.
    coverage: f32,
    pixel: vec2f,
}

struct Painted {
    // As the blend mode takes it.
    color: vec4f,
    kept: bool,
}

// Premultiplied if the blend mode weighs by alpha.
fn texel_at(fragment: Fragment) -> vec4f {
    if TEXTURE == TEXTURE_PICTURE {
        let rightward = fragment.uv_rightward * job.texels;
        let downward = fragment.uv_downward * job.texels;
        let level = log2(max(dot(rightward, rightward), dot(downward, downward))) / 2.0;
        let cell = select(0.0, floor(fragment.cell), FLIPBOOK);
        var texel = picture_at(fragment.uv, cell, level);
        if BLENDS_CELLS {
            let next = select(cell + 1.0, 0.0, cell + 1.0 >= job.cells);
            texel = mix(texel, picture_at(fragment.uv, next, level), fragment.cell - cell);
        }
        return texel;
    }
    if TEXTURE == TEXTURE_NONE {
        return vec4f(1.0);
    }
    let texel = builtin_texel(TEXTURE, select(fragment.uv, fract(fragment.uv), TILES));
    return vec4f(texel.rgb * select(1.0, texel.a, WEIGHTED || BLENDING == BLENDING_PREMULTIPLIED), texel.a);
}

fn sunlight(point: vec3f, normal: vec3f) -> f32 {
    if !SHADOWED {
        return 1.0;
    }
    // Looking up from a little way off the surface keeps it from shading itself.
    let seen = (view.to_shadow * vec4f(point + (normal + view.light_direction) * 1.5 * view.shadow_texel, 1.0)).xyz;
    let uv = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let veil = textureSampleLevel(shadow_veil, smooth_sampler, uv, 0.0);
    let open = textureSampleCompareLevel(shadow_depth, shadow_sampler, uv, max(seen.z, 0.0));
    return select(1.0, open * select(1.0, veil.r, veil.a > seen.z + 2e-3), all(abs(seen.xy) < vec2f(1.0)));
}

// Lambert's law, in linear light.
fn light_on(point: vec3f, normal: vec3f) -> vec3f {
    var light = view.ambient + view.light_color * max(dot(normal, view.light_direction), 0.0) * sunlight(point, normal);
    for (var lamp = 0u; lamp < LAMPS; lamp++) {
        let way = setting.lamps.places[lamp].xyz - point;
        let square = max(dot(way, way), 1e-2);
        light += setting.lamps.colors[lamp].rgb * max(dot(normal, way), 0.0) * inverseSqrt(square) / square;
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

fn fog_share(depth: f32) -> f32 {
    let thickness = view.fog_density * depth;
    return select(smoothstep(view.fog_near, view.fog_far, depth), 1.0 - exp(-thickness * thickness), view.fog_density > 0.0);
}

fn surface(fragment: Fragment) -> Painted {
    footprint = max(sqrt(max(dot(fragment.uv_rightward, fragment.uv_rightward), dot(fragment.uv_downward, fragment.uv_downward))), 1e-6);
    let texel = texel_at(fragment);
    var kept = !ALPHA_TESTED || texel.a >= fixed(P_ALPHA_TEST).x;
    var alpha = texel.a * fragment.tint.a;
    var color = texel.rgb * fragment.tint.rgb * select(1.0, fragment.tint.a, WEIGHTED);
    if SHADED {
        in_uv = fragment.uv;
        in_normal = fragment.normal;
        in_position = fragment.position;
        in_color = from_blend_space(color / select(1.0, max(alpha, 1e-6), WEIGHTED));
        let shaded = shade();
        kept = kept && finite3(shaded.rgb + shaded.a);
        alpha *= saturate(shaded.a);
        color = to_blend_space(clamp(shaded.rgb, vec3f(), vec3f(100.0))) * select(1.0, alpha, WEIGHTED);
        report_loops();
    }
    if GLASS {
        color = through_glass(fragment, color);
    } else if LIT {
        let light = light_on(fragment.position, fragment.normal);
        color *= select(light, encode_srgb(light), SRGB_BLENDING);
    }
    if FOGGED {
        let body = select(1.0, alpha, WEIGHTED || BLENDING == BLENDING_PREMULTIPLIED);
        color = mix(color, view.fog_color * body, fog_share(view_depth(fragment.position)));
    }
    var share = fragment.coverage;
    if SOFT {
        let behind = stored_depth(textureLoad(scene_depth, vec2i(fragment.pixel), 0));
        share *= saturate((behind - view_depth(fragment.position)) / max(fixed(P_SOFT_PARTICLES).x, 1e-6));
    }
    // A built-in texture has no colour of its own, so only its alpha can give these two modes a shape.
    let shape = share * select(texel.a, 1.0, TEXTURE == TEXTURE_PICTURE);
    switch BLENDING {
        case BLENDING_NONE: {
            return Painted(vec4f(color, 1.0), kept);
        }
        case BLENDING_MASKED: {
            let cut = select(0.5, fixed(P_ALPHA_TEST).x, ALPHA_TESTED);
            return Painted(vec4f(color / max(alpha, 1e-6), 1.0), kept && alpha * share >= cut);
        }
        case BLENDING_SUBTRACTIVE: {
            return Painted(vec4f(saturate(color), alpha) * shape, kept);
        }
        case BLENDING_MULTIPLY: {
            return Painted(vec4f(mix(vec3f(1.0), color, shape), alpha * share), kept);
        }
        default: {
            return Painted(vec4f(color, alpha) * share, kept);
        }
    }
}
