// Writes the arguments of the dispatch and the draw for one chunk of a list whose length only the GPU knows.

@compute @workgroup_size(1)
fn write_indirect() {
    let items = counters[params.count_at] * params.items_each;
    let shown = select(u32(ceil(f32(items) * params.shown_fraction)), items, params.shown_fraction >= 1.0);
    let threads = dispatch_arguments(min(saturating_sub(items, params.first), params.most));
    let drawn = min(saturating_sub(shown, params.first), params.most_drawn);
    indirect[params.indirect_at] = with_draw(threads, drawn, params.indices_each, params.instances);
}
