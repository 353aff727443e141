// Where outputs share depth slices, a thing may be splatted only if it is in front of all that could dim it. After its
// marks, `bands` has a word for each column of each band, with the depth key of the nearest such occluder.

struct Cells {
    first: vec2u,
    last: vec2u,
}

fn cells_under(low: vec2f, high: vec2f) -> Cells {
    let cell = vec2f(view.column_pixels, f32(BAND));
    return Cells(vec2u(clamp(low, vec2f(), view.size - 1.0) / cell), vec2u(clamp(high, vec2f(), view.size - 1.0) / cell));
}

fn occluder_word(cell: vec2u) -> u32 {
    let band_count = (u32(view.size.y) + BAND - 1u) / BAND;
    return 3u * band_count + cell.y * COLUMNS + min(cell.x, COLUMNS - 1u);
}

// Row by row.
fn next_cell(cells: Cells, cell: vec2u) -> vec2u {
    return select(cell + vec2u(1u, 0u), vec2u(cells.first.x, cell.y + 1u), cell.x >= cells.last.x);
}

// The corners are in pixels.
fn add_occluder(low: vec2f, high: vec2f, key: u32) {
    let cells = cells_under(low, high);
    for (var cell = cells.first; cell.y <= cells.last.y; cell = next_cell(cells, cell)) {
        atomicMax(&bands[occluder_word(cell)], key);
    }
}

fn nearest_occluder(low: vec2f, high: vec2f) -> u32 {
    let cells = cells_under(low, high);
    var nearest = 0u;
    for (var cell = cells.first; cell.y <= cells.last.y; cell = next_cell(cells, cell)) {
        nearest = max(nearest, atomicLoad(&bands[occluder_word(cell)]));
    }
    return nearest;
}
