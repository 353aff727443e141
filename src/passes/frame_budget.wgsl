// Hides the sprites that come after a frame's budget of pixels is used up.
//
// Each thread takes a block of sprites. One dispatch sums each block's cost, and a second goes through the blocks in
// the order of drawing, so the same sprites are hidden in every frame.
//
// Costs are in units of `BUDGET_PIXELS`, as pairs: small sprites have a budget of their own, so that they are not
// blamed for huge ones. `costs` holds the frame's cost so far, the same before this chunk, and then each block's.

// {fn load_sprite_core: load SpriteCore from sprites}
// {fn load_section_core: load SectionCore from sprites}
// {fn store_cell: store SpriteCore.cell in sprites}
// {fn store_x_axis: store SpriteCore.x in sprites}

const FIRST_BLOCK = 2u;

fn saturating_add(a: vec2u, b: vec2u) -> vec2u {
    return a + min(b, ~a);
}

fn row_of(index: u32) -> u32 {
    return 1u + index * params.sprite_rows;
}

// By the pixels that a sprite covers, or the piece of a ribbon that starts at it.
fn cost_of(index: u32) -> vec2u {
    let sprite = load_sprite_core(row_of(index));
    var sides = vec2f(length(sprite.x), length(sprite.y)) * params.sprite_extent;
    if params.ribbon_points > 0u {
        let section = load_section_core(row_of(index));
        let next = load_section_core(row_of(index + 1u));
        // Not by `along`, which another thread may be hiding. A cross-section that was never there is all zeros.
        let next_is_there = next.half_width > 0.0 || next.blue_alpha != 0u;
        let runs_on = (index + 1u) % params.ribbon_points != 0u && index + 1u < sprites[0].x && next_is_there;
        sides = vec2f(2.0 * section.half_width, select(0.0, distance(section.centre, next.centre), runs_on));
    }
    let pixels = min(sides / max(pixel_at(sprite.centre), 1e-9), vec2f(length(view.size)));
    let covered = min(pixels.x * pixels.y, view.size.x * view.size.y);
    let shows = sprite.cell != GAP && near_view(sprite.centre, sides.x + sides.y);
    let cost = select(0u, u32(covered / f32(BUDGET_PIXELS)), shows);
    return select(vec2u(cost, 0u), vec2u(0u, cost), cost > 64u);
}

@compute @workgroup_size(GROUP)
fn frame_budget(@builtin(global_invocation_id) invocation: vec3u) {
    let block = thread_index(invocation);
    let count = sprites[0].x;
    let first = block * BUDGET_BLOCK;
    var end = min(first + BUDGET_BLOCK, count);
    if first >= count {
        return;
    }
    var spent = vec2u();
    if params.hides != 0u {
        spent = costs[1];
        for (var earlier = 0u; earlier < block; earlier++) {
            spent = saturating_add(spent, costs[FIRST_BLOCK + earlier]);
        }
        let with_block = saturating_add(spent, costs[FIRST_BLOCK + block]);
        if end == count {
            costs[0] = with_block;
        }
        if all(with_block < vec2u(params.budget)) && params.first + end <= params.affordable_items {
            return;
        }
    }
    for (var index = first; index < end; index++) {
        let cost = cost_of(index);
        let is_over = any((cost > vec2u()) & (spent >= vec2u(params.budget))) || params.first + index >= params.affordable_items;
        spent = saturating_add(spent, cost);
        if params.hides != 0u && is_over && load_sprite_core(row_of(index)).cell != GAP {
            // A cross-section keeps `along` where a sprite keeps its cell, so this hides either.
            store_cell(row_of(index), GAP);
            store_x_axis(row_of(index), vec3f());
            atomicStore(&statistics[params.statistics_at + STATISTIC_OVER_BUDGET], 1u);
        }
    }
    if params.hides == 0u {
        costs[FIRST_BLOCK + block] = spent;
        if block == 0u {
            costs[1] = costs[0];
        }
    }
}
