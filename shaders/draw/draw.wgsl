// The fragment stages of every kind of output. A kind's own file gives `vertex`, `Varyings` and `rasterised`.

// Outside the picture, so that a hidden sprite costs no pixel.
const NOWHERE_ON_SCREEN = vec4f(2.0, 2.0, 2.0, 1.0);

// A fragment, and where it came from.
struct Rasterised {
    fragment: Fragment,
    // Its sprite, and for a ribbon the fraction of the way to the next cross-section.
    index: u32,
    towards_next: f32,
    // Whether the shape covers the pixel, and its depth there. Only a sphere and a ribbon's knot differ from their triangles.
    covered: bool,
    depth: f32,
}

// What a fragment stage writes.
struct Written {
    @location(0) color: vec4f,
    // {depth_output}
}

// What only some surfaces need. Each varying costs time for every vertex, so the others do not pass these.
struct Detail {
    position: vec3f,
    normal: vec3f,
    cell: f32,
    index: u32,
    uv_scale_bias: vec4f,
}

fn with_detail(lean: Varyings, detail: Detail) -> Varyings {
    var varyings = lean;
    // {write_detail}
    return varyings;
}

fn detail_of(varyings: Varyings) -> Detail {
    var detail: Detail;
    // {read_detail}
    return detail;
}

// The driver picks the level of detail more quickly itself, but cannot across a sphere's seam or among pages.
fn picture_at(uv: vec2f, cell: f32, level: f32) -> vec4f {
    if KIND == KIND_SPHERE || PAGED {
        return flipbook_texel(uv, cell, level);
    }
    return textureSample(pages_0, picture_sampler, vec2f(uv.x, 1.0 - uv.y), i32(cell));
}

// What `shade` and `displace` see of the particle that a sprite was made from, or of a mix of two cross-sections.
// A driver may read zeros from a buffer for the pixels beyond a triangle's edge, so no `dpdx` may rest on these.
fn particle_of_sprite(index: u32, towards_next: f32) -> Particle {
    var particle: Particle;
    particle.t = emitter.epoch_seconds;
    if ROW_PARTICLE > 0u {
        let at = sprite_row(index) + ROW_PARTICLE;
        let stored = load_sprite_particle(at);
        particle.p = stored.p;
        if RIBBON {
            particle.p = mix(stored.p, load_sprite_particle(at + SPRITE_ROWS).p, towards_next);
        }
        if ROW_MEASURES > 0u {
            let newer = load_section_measures(sprite_row(index) + ROW_MEASURES);
            let older = load_section_measures(sprite_row(index + 1u) + ROW_MEASURES);
            particle.tangent = unit_or(mix(newer.tangent, older.tangent, towards_next), newer.tangent);
            particle.metres = mix(newer.metres, older.metres, towards_next);
            particle.curvature = mix(newer.curvature, older.curvature, towards_next);
        }
        particle.age = stored.age;
        particle.life = stored.life;
        particle.number = stored.number;
        particle.velocity = stored.velocity;
        particle.seed = stored.seed;
        if ROW_SPRITE_BIRTH > 0u {
            particle.first_position = bitcast<vec3f>(sprites[sprite_row(index) + ROW_SPRITE_BIRTH].xyz);
            particle.first_velocity = bitcast<vec3f>(sprites[sprite_row(index) + ROW_SPRITE_BIRTH + 1u].xyz);
        }
        for (var row = 0u; row < ATTRIBUTES; row++) {
            particle.attributes[row] = bitcast<vec4f>(sprites[at + SPRITE_PARTICLE_ROWS + row]);
        }
    }
    return particle;
}

// From the lower left corner of the picture to the upper right.
fn screen_uv(point: vec3f) -> vec2f {
    let clip = to_clip(point);
    return 0.5 + 0.5 * clip.xy / clip.w;
}

fn apply_shade(pixel: Rasterised, base: BaseColor) -> BaseColor {
    let fragment = pixel.fragment;
    var particle = particle_of_sprite(pixel.index, pixel.towards_next);
    particle.position = fragment.position;
    let unshaded = from_blend_space(base.color / select(1.0, max(base.alpha, 1e-6), PREMULTIPLIES));
    let shaded = shade(&particle, SurfacePoint(fragment.uv, fragment.normal, unshaded, footprint_of(fragment)));
    if LOOPS {
        if any_loop_capped() {
            atomicStore(&statistics[emitter.statistics_at + STATISTIC_LOOP_CAPPED], 1u);
        }
    }
    let alpha = base.alpha * saturate(shaded.a);
    let color = to_blend_space(clamp(shaded.rgb, vec3f(), vec3f(100.0))) * select(1.0, alpha, PREMULTIPLIES);
    return BaseColor(color, alpha, base.texture_alpha, base.kept && finite3(shaded.rgb + shaded.a));
}

fn paint(pixel: Rasterised) -> Painted {
    var base = base_color(pixel.fragment);
    if SHADED {
        base = apply_shade(pixel, base);
    }
    return surface(pixel.fragment, base);
}

// The sprite that a draw's item stands for. A depth slice is a stretch of a sorted list.
fn sprite_of_item(item: u32) -> u32 {
    if SLICED {
        return order[order[output.slice_at] + item];
    }
    return item;
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2i(vec2u(vertex, vertex >> 1u) & vec2u(1u)));
}

fn scaled_uv(uv: vec2f, scale_bias: vec4f) -> vec2f {
    return uv * scale_bias.xy + scale_bias.zw;
}

// A thing seen from behind is lit on that side.
fn facing_eye(normal: vec3f, point: vec3f) -> vec3f {
    let unit = unit_or(normal, view.up);
    return select(unit, -unit, dot(unit, towards_eye(point)) < 0.0);
}

fn write(color: vec4f, depth: f32, kept: bool) -> Written {
    if DISCARDS {
        if !kept {
            discard;
        }
    }
    var written: Written;
    written.color = color;
    // {write_depth}
    return written;
}

@fragment
fn shaded(varyings: Varyings) -> Written {
    let pixel = rasterised(varyings);
    let painted = paint(pixel);
    return write(painted.color, pixel.depth, painted.kept && pixel.covered);
}

// An opaque thing leaves its depth. A transparent one multiplies the light that gets through, and keeps the nearest depth.
@fragment
fn shadow(varyings: Varyings) -> Written {
    let pixel = rasterised(varyings);
    let painted = paint(pixel);
    let depth = select(0.0, to_clip(pixel.fragment.position).z, painted.color.a > 0.002);
    return write(vec4f(vec3f(1.0 - saturate(painted.color.a)), depth), pixel.depth, painted.kept && pixel.covered);
}

@fragment
fn wireframe(varyings: Varyings) -> Written {
    let pixel = rasterised(varyings);
    let color = pixel.fragment.tint.rgb;
    let within_white = color / max(max(color.r, color.g), max(color.b, 1.0));
    return write(vec4f(mix(within_white, view.ink, 0.35), 1.0), pixel.depth, true);
}

// Counts the times that each pixel is drawn.
@fragment
fn overdraw(varyings: Varyings) -> Written {
    let pixel = rasterised(varyings);
    return write(vec4f(f32(pixel.covered)), pixel.depth, pixel.covered);
}

// White at the eye, and half as bright at the distance that the camera looks at.
@fragment
fn depth(varyings: Varyings) -> Written {
    let pixel = rasterised(varyings);
    let far = max(stored_depth(pixel.depth), 0.0) / view.focus;
    let grey = to_blend_space(vec3f(1.0 / (1.0 + far * far * far)));
    return write(vec4f(grey, 1.0), pixel.depth, paint(pixel).kept && pixel.covered);
}
