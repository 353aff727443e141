// Writes the arguments of the dispatch and the draw for one chunk of a list whose length only the GPU knows.

@compute @workgroup_size(1)
fn write_indirect() {
    let items = counters[params.count_at] * params.items_each;
    let shown = select(u32(ceil(f32(items) * params.shown_fraction)), items, params.shown_fraction >= 1.0);
    var arguments = dispatch_arguments(min(saturating_sub(items, params.first), params.most));
    let drawn = min(saturating_sub(shown, params.first), params.most_drawn);
    let is_instanced = params.instances == 0u;
    arguments.index_count = params.indices_each * select(drawn, 1u, is_instanced);
    arguments.instance_count = select(params.instances, drawn, is_instanced);
    indirect[params.indirect_at] = arguments;
}
