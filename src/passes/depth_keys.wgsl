// Gives each sprite or piece of ribbon the key by which it is sorted among those of other outputs.

// A box along the camera's axes.
struct ViewBox {
    centre: vec3f,
    reach: vec3f,
    shows: bool,
}

fn reach_of(way: vec3f) -> vec3f {
    return abs(way * mat3x3f(view.right, view.up, view.forward));
}

fn box_of(index: u32) -> ViewBox {
    if RIBBON {
        let newer = load_section_core(sprite_row(index));
        let is_piece = (newer.links & (LINK_PIECE | LINK_SPLATTED)) == LINK_PIECE;
        let older = load_section_core(sprite_row(index + u32(is_piece)));
        let reach = reach_of(older.centre - newer.centre) / 2.0 + max(newer.half_width, older.half_width);
        return ViewBox((newer.centre + older.centre) / 2.0, reach, is_piece || CAP_BANDS > 0u && (newer.links & LINK_TAIL) != 0u);
    }
    let sprite = read_sprite(index);
    var reach = (reach_of(sprite.x) + reach_of(sprite.y) + reach_of(sprite.z)) * params.radius;
    if KIND == KIND_SPHERE {
        reach = vec3f(length(sprite.x) / 2.0);
    }
    return ViewBox(sprite.centre, reach, sprite.cell != GAP);
}

fn pixel_of(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
}

fn occlude(around: ViewBox, key: u32) {
    let aside = view.right * around.reach.x - view.up * around.reach.y;
    let near = around.centre - view.forward * around.reach.z;
    let far = around.centre + view.forward * around.reach.z;
    var low = vec2f();
    var high = view.size;
    if to_clip(near).w > 1e-6 {
        // Lines and smoothed edges reach a little past their box.
        let margin = view.line_pixels + 1.0;
        low = min(pixel_of(to_clip(near - aside)), pixel_of(to_clip(far - aside))) - margin;
        high = max(pixel_of(to_clip(near + aside)), pixel_of(to_clip(far + aside))) + margin;
    }
    if to_clip(far).w > 0.0 && all((high > vec2f()) & (low < view.size)) {
        add_occluder(low, high, key);
    }
}

@compute @workgroup_size(GROUP)
fn depth_keys(@builtin(global_invocation_id) invocation: vec3u) {
    let index = thread_index(invocation);
    let count = min(sprite_count(), params.most_drawn);
    if index >= count {
        return;
    }
    if index == 0u {
        words[params.count_at] = count;
    }
    let around = box_of(index);
    let depth = select(view_depth(around.centre), params.whole_depth, params.is_whole != 0u);
    let key = key_of_depth(depth, output.depth_shift);
    words[params.keys_at + index] = select(HIDDEN_KEY, key, around.shows);
    if params.is_occluder != 0u && around.shows {
        occlude(around, key);
    }
}
