// The fast path for a deep pile of large sprites that face the camera. A thread blends them all, in order, for sixteen
// pixels that it keeps in registers, and so the target is read and written once.
//
// For each column of cells and then each row, `masks` has a row that counts the sprites up to its last, then a bit for
// each sprite. `paint` reads copies of the buffers in textures, which a software driver reads several times as fast.

// {fn store_binned: store BinnedSprite in sprites}
// {fn load_binned: load BinnedSprite from copied_sprite_row()}

const CELL = vec2u(CELL_WIDTH, CELL_HEIGHT);

fn copied_sprite_row(row: u32) -> vec4u {
    return textureLoad(sprite_copy, vec2u(row % ROWS_ACROSS, row / ROWS_ACROSS), 0);
}

fn copied_mask_row(row: u32) -> vec4u {
    return textureLoad(mask_copy, vec2u(row % ROWS_ACROSS, row / ROWS_ACROSS), 0);
}

fn cells_across() -> u32 {
    return (u32(i32(view.size.x)) + CELL.x - 1u) / CELL.x;
}

// Replaces each sprite by its place on screen, and sets its bit for the columns and rows that it reaches.
@compute @workgroup_size(GROUP)
fn bin(@builtin(global_invocation_id) invocation: vec3u) {
    let index = thread_index(invocation);
    let sprite = read_sprite(index);
    let on_screen = place_on_screen(sprite);
    let low = pixel_from(vec2f(least(on_screen.xs), least(on_screen.ys)));
    let high = pixel_from(vec2f(most(on_screen.xs), most(on_screen.ys)));
    if (index >= sprite_count()) | !on_screen.shows | any(low >= high) {
        return;
    }
    store_binned(sprite_row(index), BinnedSprite(on_screen.centre, on_screen.depth, sprite.cell, on_screen.slopes, sprite.tint));
    let first = vec2u(low) / CELL + vec2u(0u, cells_across());
    let last = vec2u(high - 1) / CELL + vec2u(0u, cells_across());
    for (var line = first.x; line <= last.y; line = select(line + 1u, first.y, line == last.x)) {
        let word = 4u * line * params.mask_rows;
        atomicMax(&masks[word], index + 1u);
        atomicOr(&masks[word + 4u + index / 32u], 1u << (index % 32u));
    }
}

// Four pixels side by side.
struct Span {
    light: mat4x4f,
    depths: vec4f,
    start: vec2i,
}

fn depth_of(pixel: vec2i) -> f32 {
    if DEPTH_TESTED {
        return textureLoad(scene_depth, pixel, 0);
    }
    return 0.0;
}

fn start_span(start: vec2i) -> Span {
    let depths = vec4f(depth_of(start), depth_of(start + vec2i(1, 0)), depth_of(start + vec2i(2, 0)), depth_of(start + vec2i(3, 0)));
    return Span(mat4x4f(), depths, start);
}

fn blended(span: Span, sprite: BinnedSprite, column: i32) -> vec4f {
    var on_screen: ScreenSprite;
    on_screen.centre = sprite.centre;
    on_screen.depth = sprite.depth;
    on_screen.slopes = sprite.slopes;
    let fragment = flat_fragment(on_screen, sprite.cell, sprite.tint, vec2f(span.start) + vec2f(f32(column) + 0.5, 0.5));
    let painted = surface(fragment, base_color(fragment));
    let out = abs(fragment.uv - 0.5);
    let covers = (max(out.x, out.y) <= 0.5) & painted.kept & (!DEPTH_TESTED | (sprite.depth >= span.depths[column]));
    let color = vec4f(painted.color.rgb, select(painted.color.a, 0.0, BLENDING == BLENDING_ADDITIVE));
    return select(span.light[column], color + span.light[column] * (1.0 - color.a), covers);
}

fn blend_span(span: Span, sprite: BinnedSprite) -> Span {
    let light = mat4x4f(blended(span, sprite, 0), blended(span, sprite, 1), blended(span, sprite, 2), blended(span, sprite, 3));
    return Span(light, span.depths, span.start);
}

fn store_span(span: Span) {
    for (var column = 0; column < 4; column++) {
        let pixel = span.start + vec2i(column, 0);
        if all(pixel < vec2i(view.size)) {
            layer[pixel.y * i32(view.size.x) + pixel.x] = pack_light(span.light[column]);
        }
    }
}

// Eight threads share a cell. A software driver gives each core one stretch of the threads, so rows are dealt out
// with their bits reversed, and every core gets some of each part of the picture.
@compute @workgroup_size(GROUP)
fn paint(@builtin(global_invocation_id) invocation: vec3u) {
    let thread = thread_index(invocation);
    let cell = vec2u((thread / 8u) >> params.row_bits, reverseBits(thread / 8u) >> (32u - params.row_bits));
    let start = vec2i(cell * CELL + 4u * vec2u(thread % 4u, thread / 4u % 2u));
    let lines = (cell + vec2u(0u, cells_across())) * params.mask_rows;
    let count = min(copied_mask_row(lines.x).x, copied_mask_row(lines.y).x);
    let blocks = select(0u, (count + 127u) / 128u, all(start < vec2i(view.size)));
    var spans = array(start_span(start), start_span(start + vec2i(0, 1)), start_span(start + vec2i(0, 2)), start_span(start + vec2i(0, 3)));
    var block = 0u;
    var pending = vec4u();
    var touched = false;
    loop {
        while all(pending == vec4u()) & (block < blocks) {
            block++;
            pending = copied_mask_row(lines.x + block) & copied_mask_row(lines.y + block);
        }
        let places = select(firstTrailingBit(pending) + vec4u(0u, 32u, 64u, 96u), vec4u(128u), pending == vec4u());
        let next = min(min(places.x, places.y), min(places.z, places.w));
        if next == 128u {
            break;
        }
        pending = select(pending, pending & (pending - 1u), places == vec4u(next));
        let sprite = load_binned(sprite_row(128u * (block - 1u) + next));
        spans = array(blend_span(spans[0], sprite), blend_span(spans[1], sprite), blend_span(spans[2], sprite), blend_span(spans[3], sprite));
        touched = true;
    }
    if touched {
        mark(start, min(start + 4, vec2i(view.size)));
        store_span(spans[0]);
        store_span(spans[1]);
        store_span(spans[2]);
        store_span(spans[3]);
    }
}
