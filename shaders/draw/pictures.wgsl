// An output's texture, and the pictures that its `shade` and `displace` sample.

// A flipbook with more cells than one array may have layers is cut into pages.
fn flipbook_texel(uv: vec2f, cell: f32, level: f32) -> vec4f {
    // {later_pages}
    return picture_texel(pages_0, picture_sampler, uv, cell, level);
}

// What `sample` gives a snippet: sRGB, then alpha. Its pictures are not premultiplied.
fn sample_image(image: texture_2d_array<f32>, uv: vec2f, footprint: f32) -> vec4f {
    let texel = picture_texel(image, tiling_sampler, uv, 0.0, log2(footprint * f32(textureDimensions(image).x)));
    return vec4f(from_blend_space(texel.rgb), texel.a);
}

fn sample_builtin(kind: u32, uv: vec2f, footprint: f32) -> vec4f {
    let texel = builtin_texel(kind, fract(uv), footprint);
    return vec4f(from_blend_space(texel.rgb), texel.a);
}
