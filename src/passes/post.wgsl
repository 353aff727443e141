// From the HDR target to the 8-bit picture: bloom, exposure, tone mapping and edge smoothing.

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Varyings {
    let uv = 2.0 * vec2f(vec2u(number, number >> 1u) & vec2u(1u));
    return Varyings(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, smooth_sampler, uv, 0.0);
}

// Four taps, each of which mixes four texels. The distances in use give bell-shaped weights, and so a round glow.
fn blurred(uv: vec2f, texels: f32) -> vec4f {
    let texel = texels / vec2f(textureDimensions(source));
    let other = texel * vec2f(1.0, -1.0);
    return min((tap(uv - texel) + tap(uv + texel) + tap(uv - other) + tap(uv + other)) / 4.0, vec4f(256.0));
}

// Dim things hardly glow, so the background keeps its colour.
@fragment
fn shrink_bright(varyings: Varyings) -> @location(0) vec4f {
    let light = blurred(varyings.uv, 1.0);
    return light * smoothstep(0.0, 0.25, max(light.r, max(light.g, light.b)));
}

@fragment
fn shrink(varyings: Varyings) -> @location(0) vec4f {
    return blurred(varyings.uv, 0.75);
}

// Added to the next larger level.
@fragment
fn spread(varyings: Varyings) -> @location(0) vec4f {
    return blurred(varyings.uv, 0.5) * BLOOM_SPREAD;
}

fn tone_mapped(light: vec3f) -> vec3f {
    switch TONE_MAPPING {
        case TONE_ACES: {
            // Narkowicz's fit of the ACES curve.
            return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
        }
        case TONE_REINHARD: {
            return light / (1.0 + light);
        }
        default: {
            return light;
        }
    }
}

// Black, then blue, green, yellow and red at each fourfold count, and white at 256.
fn heat(count: f32) -> vec3f {
    let level = log2(max(count, 1.0)) / 2.0;
    var color = mix(vec3f(0.1, 0.2, 0.7), vec3f(0.1, 0.7, 0.4), saturate(level));
    color = mix(color, vec3f(1.0, 0.9, 0.1), saturate(level - 1.0));
    color = mix(color, vec3f(1.0, 0.15, 0.1), saturate(level - 2.0));
    return mix(color, vec3f(1.0), saturate(level - 3.0)) * min(count, 1.0);
}

// A fit of `encode_srgb` from 0 to 1, good to a tenth of a byte's step, at a third of the cost.
fn srgb_for_8_bits(light: vec3f) -> vec3f {
    let root = sqrt(light);
    let curve = 0.29811961 * sqrt(root) + 0.83374746 * root - 0.05532255 * light - 0.07690694;
    return select(curve, light * 12.92, light <= vec3f(0.0031308));
}

@fragment
fn resolve(varyings: Varyings) -> @location(0) vec4f {
    let texel = textureLoad(source, vec2i(varyings.pixel.xy), 0);
    if OVERDRAW {
        return vec4f(heat(texel.r), 1.0);
    }
    var light = min(texel.rgb, vec3f(6e4));
    if BLOOM {
        light += textureSampleLevel(glow, smooth_sampler, varyings.uv, 0.0).rgb * view.bloom;
    }
    light *= view.exposure;
    var color = saturate(light);
    if TONE_MAPPING != TONE_NONE {
        color = saturate(tone_mapped(select(light, decode_srgb(light), SRGB_BLENDING)));
        color = select(color, srgb_for_8_bits(color), SRGB_BLENDING);
    }
    // Alpha is divided out in the blend space, where it was multiplied in.
    let alpha = straight_alpha(color, saturate(texel.a));
    color = saturate(color / max(alpha, 1e-6));
    return vec4f(select(srgb_for_8_bits(color), color, SRGB_BLENDING), alpha);
}

// Added light has no alpha of its own, and gets the least that can carry its colour. That is rounded up to a whole
// byte, since in linear light one step of alpha is up to 13 steps of the picture.
fn straight_alpha(color: vec3f, coverage: f32) -> f32 {
    let brightest = max(color.r, max(color.g, color.b));
    // White is as bright as its coverage, but for the rounding of 16-bit floats.
    return select(coverage, ceil(brightest * 255.0) / 255.0, brightest > coverage * 1.004);
}

fn luma(color: vec4f) -> f32 {
    return dot(color.rgb, vec3f(0.299, 0.587, 0.114)) * color.a;
}

// As `tap`, but with the colours multiplied by their alphas before they are mixed.
fn premultiplied_tap(uv: vec2f) -> vec4f {
    let place = uv * view.size - 0.5;
    var sum = vec4f();
    for (var index = 0; index < 4; index++) {
        let corner = floor(place) + vec2f(vec2i(index & 1, index >> 1u));
        let texel = textureLoad(source, vec2i(clamp(corner, vec2f(), view.size - 1.0)), 0);
        let weights = 1.0 - abs(place - corner);
        sum += vec4f(texel.rgb, 1.0) * texel.a * weights.x * weights.y;
    }
    return sum;
}

// After Lottes' FXAA: blurs along an edge, whose direction comes from the four corners of the pixel.
@fragment
fn smooth_edges(varyings: Varyings) -> @location(0) vec4f {
    let texel = 1.0 / view.size;
    let middle = textureLoad(source, vec2i(varyings.pixel.xy), 0);
    let other = texel * vec2f(0.5, -0.5);
    let corners = vec4f(luma(tap(varyings.uv - texel / 2.0)), luma(tap(varyings.uv + other)), luma(tap(varyings.uv - other)), luma(tap(varyings.uv + texel / 2.0)));
    let along = vec2f(dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4f(1.0, -1.0, 1.0, -1.0)));
    let reach = clamp(along / (min(abs(along.x), abs(along.y)) + 0.03), vec2f(-4.0), vec2f(4.0)) * texel / 3.0;
    var smoothed = (tap(varyings.uv - reach) + tap(varyings.uv + reach)) / 2.0;
    if smoothed.a < 0.999 {
        // An empty pixel has no colour to give.
        let sum = premultiplied_tap(varyings.uv - reach) + premultiplied_tap(varyings.uv + reach);
        smoothed = vec4f(sum.rgb / max(sum.a, 1e-6), sum.a / 2.0);
    }
    return select(middle, smoothed, length(along) > 0.06);
}
