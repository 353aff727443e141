// The fast path for a deep pile of large sprites that face the camera. A thread blends them all, in order, for sixteen
// pixels that it keeps in registers, and so the picture is read and written once.

// For each column of cells and then each row: a row that counts the sprites up to its last, then a bit for each sprite.
@group(1) @binding(5) var<storage, read_write> masks: array<atomic<u32>>;
// Premultiplied, as `pack_light` leaves it.
@group(1) @binding(7) var<storage, read_write> layer: array<vec2u>;
// Copies of the buffers, since a software driver reads a texture several times as fast.
@group(3) @binding(0) var mask_rows: texture_2d<u32>;
@group(3) @binding(1) var sprite_rows: texture_2d<u32>;

const CELL = vec2u(CELL_WIDTH, CELL_HEIGHT);

fn row_of(rows: texture_2d<u32>, row: u32) -> vec4u {
    return textureLoad(rows, vec2u(row % ROWS_ACROSS, row / ROWS_ACROSS), 0);
}

fn cells_across() -> u32 {
    return (u32(i32(view.size.x)) + CELL.x - 1u) / CELL.x;
}

// Replaces each sprite by its place on screen, and sets its bit for the columns and rows that it reaches.
@compute @workgroup_size(GROUP)
fn bin(@builtin(global_invocation_id) at: vec3u) {
    let index = start_thread(at);
    let sprite = read_sprite(index);
    let placed = place_on_screen(sprite);
    let low = pixel_from(vec2f(least(placed.xs), least(placed.ys)));
    let high = pixel_from(vec2f(most(placed.xs), most(placed.ys)));
    if (index >= sprites[0].x) | !placed.shows | any(low >= high) {
        return;
    }
    sprites[sprite_row(index)] = pack(vec3f(placed.centre, placed.depth), sprite.cell);
    sprites[sprite_row(index) + 1u] = bitcast<vec4u>(placed.slopes);
    sprites[sprite_row(index) + 2u] = bitcast<vec4u>(sprite.tint);
    let first = vec2u(low) / CELL + vec2u(0u, cells_across());
    let last = vec2u(high - 1) / CELL + vec2u(0u, cells_across());
    for (var line = first.x; line <= last.y; line = select(line + 1u, first.y, line == last.x)) {
        let word = 4u * line * job.mask_rows;
        atomicMax(&masks[word], index + 1u);
        atomicOr(&masks[word + 4u + index / 32u], 1u << (index % 32u));
    }
}

// Four pixels side by side.
struct Run {
    light: mat4x4f,
    depths: vec4f,
    start: vec2i,
}

var<private> placed: Placed;
var<private> cell: f32;
var<private> tint: vec4f;

fn depth_of(pixel: vec2i) -> f32 {
    return select(0.0, textureLoad(scene_depth, pixel, 0), DEPTH_TESTED);
}

fn start_run(start: vec2i) -> Run {
    let depths = vec4f(depth_of(start), depth_of(start + vec2i(1, 0)), depth_of(start + vec2i(2, 0)), depth_of(start + vec2i(3, 0)));
    return Run(mat4x4f(), depths, start);
}

fn blended(run: Run, column: i32) -> vec4f {
    let fragment = flat_fragment(placed, cell, tint, vec2f(run.start) + vec2f(f32(column) + 0.5, 0.5));
    let painted = surface(fragment);
    let out = abs(fragment.uv - 0.5);
    let covers = (max(out.x, out.y) <= 0.5) & painted.kept & (!DEPTH_TESTED | (placed.depth >= run.depths[column]));
    let color = vec4f(painted.color.rgb, select(painted.color.a, 0.0, BLENDING == BLENDING_ADDITIVE));
    return select(run.light[column], color + run.light[column] * (1.0 - color.a), covers);
}

fn blend_run(run: Run) -> Run {
    return Run(mat4x4f(blended(run, 0), blended(run, 1), blended(run, 2), blended(run, 3)), run.depths, run.start);
}

fn store_run(run: Run) {
    for (var column = 0; column < 4; column++) {
        let pixel = run.start + vec2i(column, 0);
        if all(pixel < vec2i(view.size)) {
            layer[pixel.y * i32(view.size.x) + pixel.x] = pack_light(run.light[column]);
        }
    }
}

// Eight threads share a cell. A software driver gives each core one stretch of the threads, so rows are dealt out
// with their bits reversed, and every core gets some of each part of the picture.
@compute @workgroup_size(GROUP)
fn paint(@builtin(global_invocation_id) at: vec3u) {
    let thread = start_thread(at);
    let which = vec2u(thread / 8u >> job.row_bits, reverseBits(thread / 8u) >> (32u - job.row_bits));
    let start = vec2i(which * CELL + 4u * vec2u(thread % 4u, thread / 4u % 2u));
    let lines = (which + vec2u(0u, cells_across())) * job.mask_rows;
    let count = min(row_of(mask_rows, lines.x).x, row_of(mask_rows, lines.y).x);
    let blocks = select(0u, (count + 127u) / 128u, all(start < vec2i(view.size)));
    var runs = array(start_run(start), start_run(start + vec2i(0, 1)), start_run(start + vec2i(0, 2)), start_run(start + vec2i(0, 3)));
    var block = 0u;
    var pending = vec4u();
    var touched = false;
    loop {
        while all(pending == vec4u()) & (block < blocks) {
            block++;
            pending = row_of(mask_rows, lines.x + block) & row_of(mask_rows, lines.y + block);
        }
        let places = select(firstTrailingBit(pending) + vec4u(0u, 32u, 64u, 96u), vec4u(128u), pending == vec4u());
        let next = min(min(places.x, places.y), min(places.z, places.w));
        if next == 128u {
            break;
        }
        pending = select(pending, pending & (pending - 1u), places == vec4u(next));
        let row = sprite_row(128u * (block - 1u) + next);
        let head = unpack(row_of(sprite_rows, row));
        placed.centre = head.xy;
        placed.depth = head.z;
        cell = head.w;
        placed.slopes = unpack(row_of(sprite_rows, row + 1u));
        tint = unpack(row_of(sprite_rows, row + 2u));
        runs = array(blend_run(runs[0]), blend_run(runs[1]), blend_run(runs[2]), blend_run(runs[3]));
        touched = true;
    }
    if touched {
        mark(start, min(start + 4, vec2i(view.size)));
        store_run(runs[0]);
        store_run(runs[1]);
        store_run(runs[2]);
        store_run(runs[3]);
    }
}
