// Hides the sprites that come after a frame's ration of work is used up.

// In units of `RATION_PIXELS`. Small sprites have a ration of their own, so that they are not blamed for huge ones.
@group(1) @binding(5) var<storage, read_write> spent: array<atomic<u32>, 2>;

// About how many pixels a sprite covers, or the piece of a ribbon that starts at it.
fn pixels_covered(index: u32, row: u32) -> f32 {
    let centre = unpack(sprites[row]).xyz;
    let y = unpack(sprites[row + 2u]).xyz;
    var sides = vec2f(length(unpack(sprites[row + 1u]).xyz), length(y)) * job.sprite_extent;
    if job.points > 0u {
        let next = unpack(sprites[row + job.sprite_rows]);
        let runs_on = (index + 1u) % job.points != 0u && index + 1u < sprites[0].x;
        sides = vec2f(2.0 * y.x, select(0.0, distance(centre, next.xyz), runs_on && next.w != GAP));
    }
    let pixels = min(sides / max(pixel_at(centre), 1e-9), vec2f(length(view.size)));
    return select(0.0, min(pixels.x * pixels.y, view.size.x * view.size.y), near_view(centre, sides.x + sides.y));
}

@compute @workgroup_size(GROUP)
fn ration(@builtin(global_invocation_id) at: vec3u) {
    let index = start_thread(at);
    let row = 1u + index * job.sprite_rows;
    let cost = u32(pixels_covered(index, row) / f32(RATION_PIXELS));
    if index >= sprites[0].x || unpack(sprites[row]).w == GAP {
        return;
    }
    let kind = u32(cost > 64u);
    // Looking first keeps the sum from running over.
    let too_large = cost > 0u && (atomicLoad(&spent[kind]) >= job.ration || atomicAdd(&spent[kind], cost) >= job.ration);
    if too_large || job.first + index >= job.affordable {
        sprites[row].w = bitcast<u32>(GAP);
        sprites[row + 1u] = vec4u();
        atomicMax(&status[job.status_at + STATUS_RATIONED], 1u);
    }
}
