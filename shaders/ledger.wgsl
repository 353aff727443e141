// Book-keeping on counts that only the GPU knows, so that nothing is read back. Each entry runs on one thread.

@group(0) @binding(1) var<uniform> task: Tally;
@group(1) @binding(0) var<storage, read_write> words: array<u32>;
// Its first words count the entries, their births, and the births that found no room.
@group(1) @binding(1) var<storage, read_write> inbox: array<u32>;
// Arguments of indirect dispatches and draws.
@group(1) @binding(2) var<storage, read_write> orders: array<u32>;

fn order_threads(count: u32) {
    let groups = (count + GROUP - 1u) / GROUP;
    orders[task.orders_at] = min(groups, GROUPS_ACROSS);
    orders[task.orders_at + 1u] = (groups + GROUPS_ACROSS - 1u) / GROUPS_ACROSS;
    orders[task.orders_at + 2u] = 1u;
}

fn less(a: u32, b: u32) -> u32 {
    return a - min(a, b);
}

// Orders the dispatch and the draw of one chunk of a list. `Extent::orders` does so for counts that the CPU knows.
@compute @workgroup_size(1)
fn plan() {
    let items = words[task.count_at] * task.each;
    order_threads(min(less(items, task.first), task.most));
    let shown = min(less(select(u32(ceil(f32(items) * task.share)), items, task.share >= 1.0), task.first), task.most);
    let instanced = task.instances == 0u;
    orders[task.orders_at + 3u] = task.indices * select(shown, 1u, instanced);
    orders[task.orders_at + 4u] = select(task.instances, shown, instanced);
    for (var word = 5u; word < 8u; word++) {
        orders[task.orders_at + word] = 0u;
    }
}

// Admits this step's births, `task.each` of them timed and the rest from the inbox, as far as `task.most` slots go.
// `task.first` is the capacity, if the script gives one. Particles that end in this step do not count against it.
@compute @workgroup_size(1)
fn admit() {
    let kept = words[POOL_KEPT];
    let room = min(less(task.most, kept), less(task.first, words[POOL_LASTING]));
    let timed = min(task.each, room);
    let caused = min(inbox[1], room - timed);
    let dropped = task.each - timed + inbox[1] - caused + inbox[2];
    words[POOL_DROPPED] += min(dropped, ~words[POOL_DROPPED]);
    words[POOL_BEFORE] = words[POOL_LISTED];
    words[POOL_LISTED] = kept + timed + caused;
    words[POOL_TIMED] = timed;
    words[POOL_HEARD] = inbox[0];
    order_threads(max(words[POOL_BEFORE], words[POOL_LISTED]));
    for (var word = 0u; word < 3u; word++) {
        inbox[word] = 0u;
    }
}

// Makes room in an inbox of `task.most` entries for the events just listed, of `task.each` births each.
@compute @workgroup_size(1)
fn reserve() {
    let raised = words[POOL_RAISED];
    let posted = min(raised, min(less(task.most, inbox[0]), less(0x40000000u, inbox[1]) / task.each));
    words[POOL_RAISED] = posted;
    words[POOL_FIRST_ENTRY] = inbox[0];
    words[POOL_FIRST_BIRTH] = inbox[1];
    inbox[0] += posted;
    inbox[1] += posted * task.each;
    inbox[2] += u32(min(f32(raised - posted) * f32(task.each), 1e8));
    order_threads(posted);
}
