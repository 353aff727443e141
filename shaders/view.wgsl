// What follows from the camera, and from the space in which the scene blends.

fn to_clip(point: vec3f) -> vec4f {
    return view.to_clip * vec4f(point, 1.0);
}

// Whether something within `reach` metres of a point may be in the picture.
fn near_view(point: vec3f, reach: f32) -> bool {
    let clip = to_clip(point);
    return (clip.w > -reach) & all(abs(clip.xy) <= abs(clip.w) + 2.0 * reach / view.pixel / view.size);
}

fn view_depth(point: vec3f) -> f32 {
    return dot(point - view.eye, view.forward);
}

// Far things get low keys. The bits of a positive float rise with it, and the top 24 tell depths 0.003% apart.
fn key_of_depth(depth: f32, orthographic_shift: f32) -> u32 {
    let positive = max(depth + (1.0 - view.perspective) * orthographic_shift, 1e-20);
    return HIDDEN_KEY - (bitcast<u32>(positive) >> 7u);
}

fn depth_key(point: vec3f, orthographic_shift: f32) -> u32 {
    return key_of_depth(view_depth(point), orthographic_shift);
}

// The view depth that a value of the depth buffer stands for, whichever way that buffer runs.
fn stored_depth(stored: f32) -> f32 {
    let divisor = stored + view.depth_scale;
    let with_perspective = abs(view.depth_bias) / max(abs(divisor), 1e-20);
    return select((view.depth_bias - stored) / view.depth_scale, with_perspective, view.perspective > 0.0);
}

fn towards_eye(point: vec3f) -> vec3f {
    return select(-view.forward, unit_or(view.eye - point, -view.forward), view.perspective > 0.0);
}

// Metres across a pixel at a point.
fn pixel_at(point: vec3f) -> f32 {
    return view.pixel * mix(1.0, abs(view_depth(point)), view.perspective);
}

fn to_blend_space(color: vec3f) -> vec3f {
    if SRGB_BLENDING {
        return color;
    }
    return decode_srgb(color);
}

fn from_blend_space(color: vec3f) -> vec3f {
    if SRGB_BLENDING {
        return color;
    }
    return encode_srgb(color);
}
