// Sums on counts that only the GPU knows, so that nothing is read back.

fn saturating_sub(a: u32, b: u32) -> u32 {
    return a - min(a, b);
}

fn dispatch_arguments(threads: u32) -> IndirectArguments {
    let groups = (threads + GROUP - 1u) / GROUP;
    var arguments: IndirectArguments;
    arguments.groups_across = min(groups, GROUPS_ACROSS);
    arguments.groups_down = (groups + GROUPS_ACROSS - 1u) / GROUPS_ACROSS;
    arguments.groups_deep = 1u;
    return arguments;
}

// `instances` is 0 for one instance an item.
fn with_draw(others: IndirectArguments, items: u32, indices_each: u32, instances: u32) -> IndirectArguments {
    var arguments = others;
    arguments.index_count = indices_each * select(items, 1u, instances == 0u);
    arguments.instance_count = select(instances, items, instances == 0u);
    return arguments;
}
