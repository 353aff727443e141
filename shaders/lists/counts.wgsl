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
