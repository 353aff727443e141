// Textures. The built-in ones are white with an alpha that is a function, which is sharp at any size and quick.

// A footprint is the change of the texture coordinates across a pixel. This one asks for the sharpest picture.
const FULL_DETAIL = 1e-6;

// The fraction of a pixel that lies inside an edge, `inside` from its centre.
fn edge(inside: f32, footprint: f32) -> f32 {
    return saturate(inside / (2.0 * footprint) + 0.5);
}

fn snowflake(at: vec2f, footprint: f32) -> f32 {
    // Folded into one twelfth, with an arm along x.
    let third = vec2f(-0.5, 0.8660254);
    var q = abs(at.yx);
    q -= 2.0 * max(dot(q, third), 0.0) * third;
    q.y = abs(q.y);
    var inside = min(0.04 - 0.02 * q.x - q.y, 0.95 - q.x);
    inside = max(inside, 0.022 - abs(dot(q, vec2f(0.8660254, 0.5)) - 0.17));
    for (var twig = 0.0; twig < 3.0; twig += 1.0) {
        let out = q - vec2f(0.36 + 0.19 * twig, 0.0);
        let along = clamp(dot(out, vec2f(0.5, 0.8660254)), 0.0, 0.25 - 0.065 * twig);
        inside = max(inside, 0.028 - distance(out, along * vec2f(0.5, 0.8660254)));
    }
    return edge(inside, footprint);
}

// A wave between -1 and 1 with a period of 1, for less than a sine costs.
fn ripple(x: vec4f) -> vec4f {
    let saw = 2.0 * fract(x) - 1.0;
    return 4.0 * saw * (1.0 - abs(saw));
}

fn builtin_alpha(kind: u32, uv: vec2f, footprint: f32) -> f32 {
    let at = 2.0 * uv - 1.0;
    let r = length(at);
    switch kind {
        case TEXTURE_BLOB: {
            return max(1.0 - r, 0.0);
        }
        case TEXTURE_DISC: {
            return edge(1.0 - footprint - r, footprint);
        }
        case TEXTURE_RING: {
            return edge(0.1 - abs(r - 0.88), footprint);
        }
        case TEXTURE_SPARK: {
            let fall = max(1.0 - r, 0.0);
            return saturate(fall * fall * (fall * fall * 1.5 + 0.004 / (abs(at.x * at.y) + 0.004)));
        }
        case TEXTURE_STAR: {
            // Folded into one tenth, with a point along y.
            var q = vec2f(abs(at.x), at.y);
            let fold = vec2f(0.809017, -0.5877853);
            q -= 2.0 * max(dot(q, fold), 0.0) * fold;
            q -= 2.0 * max(dot(q, fold * vec2f(-1.0, 1.0)), 0.0) * fold * vec2f(-1.0, 1.0);
            return edge(dot(vec2f(abs(q.x), q.y - 0.97), vec2f(-0.93, -0.368)), footprint);
        }
        case TEXTURE_SMOKE: {
            let wide = ripple(at.x * vec4f(0.53, -0.41, 0.97, 0.23) + at.y * vec4f(0.31, 0.67, -0.59, 1.13) + vec4f(0.1, 0.7, 0.3, 0.9));
            let fine = ripple(at.x * vec4f(1.3, -1.1, 0.4, 2.3) + at.y * vec4f(0.9, 1.6, -2.1, 0.7) + 0.22 * wide.yzwx);
            let body = saturate(1.0 - r * r);
            return saturate(body * body * (0.75 + dot(wide, vec4f(0.11)) + dot(fine, vec4f(0.055))));
        }
        case TEXTURE_SNOWFLAKE: {
            return snowflake(at, footprint);
        }
        default: {
            return 1.0;
        }
    }
}

// White and grey squares, eight to a side, averaged over the pixel.
fn checker(uv: vec2f, footprint: f32) -> f32 {
    let width = max(footprint * 8.0, 1e-4);
    let wave = (abs(fract((uv * 8.0 - width / 2.0) / 2.0) - 0.5) - abs(fract((uv * 8.0 + width / 2.0) / 2.0) - 0.5)) * 2.0 / width;
    return 0.625 + 0.375 * wave.x * wave.y;
}

// Not premultiplied.
fn builtin_texel(kind: u32, uv: vec2f, footprint: f32) -> vec4f {
    return vec4f(vec3f(select(1.0, checker(uv, footprint), kind == TEXTURE_CHECKER)), builtin_alpha(kind, uv, footprint));
}

fn picture_texel(image: texture_2d_array<f32>, how: sampler, uv: vec2f, cell: f32, level: f32) -> vec4f {
    // Texture coordinates rise upward, and a picture's rows downward.
    return textureSampleLevel(image, how, vec2f(uv.x, 1.0 - uv.y), i32(cell), level);
}
