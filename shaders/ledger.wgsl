// Book-keeping on counts that only the GPU knows, so that nothing is read back.

@group(0) @binding(1) var<uniform> bound_task: Tally;
@group(1) @binding(0) var<storage, read_write> words: array<u32>;
// Its first words count the entries, their births, and the births that found no room.
@group(1) @binding(1) var<storage, read_write> inbox: array<u32>;
// Arguments of indirect dispatches and draws.
@group(1) @binding(2) var<storage, read_write> orders: array<u32>;

var<private> task: Tally;

// For the reasons of `take_uniforms` in `frame.wgsl`.
fn take_task(at: vec3u) {
    task = bound_task;
    if at.z > 0u {
        task = Tally();
    }
}

fn order_threads(count: u32) {
    let groups = (count + GROUP - 1u) / GROUP;
    orders[task.orders_at] = min(groups, GROUPS_ACROSS);
    orders[task.orders_at + 1u] = (groups + GROUPS_ACROSS - 1u) / GROUPS_ACROSS;
    orders[task.orders_at + 2u] = 1u;
}

fn less(a: u32, b: u32) -> u32 {
    return a - min(a, b);
}

// Orders the dispatch and the draw of one chunk of a list. `Batch::orders` does so for counts that the CPU knows.
@compute @workgroup_size(1)
fn plan(@builtin(global_invocation_id) at: vec3u) {
    take_task(at);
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

// The items of a pick, those of them that have its flag, and those that have the flag above that.
struct Picked {
    count: u32,
    flagged: u32,
    next_flagged: u32,
}

// Lists the items that have a flag in order, and the others after them. Each thread takes a block of items, and all
// must have counted before any lists. So that takes two dispatches, unless there is just one block.
fn list_flagged(at: vec3u, only_if_some_lack_it: bool) -> Picked {
    take_task(at);
    let count = words[task.count_at];
    let first = at.x * task.block;
    let end = min(first + task.block, count);
    if task.counts != 0u && first <= count {
        var both = 0u;
        for (var item = first; item < end; item++) {
            let flags = words[task.flags_at + item] >> task.bit;
            both += (flags & 1u) | (flags & 2u) << 15u;
        }
        words[task.counters_at + 1u + at.x] = both;
        // The second dispatch reads this copy, since it may change the count itself.
        words[task.counters_at] = count;
    }
    var picked = Picked(count, 0u, 0u);
    var before = 0u;
    if task.lists != 0u && first <= count {
        for (var block = 0u; block * task.block <= count; block++) {
            let both = words[task.counters_at + 1u + block];
            before = select(before, picked.flagged, block == at.x);
            picked.flagged += both & 0xffffu;
            picked.next_flagged += both >> 16u;
        }
        let last = select(end, first, only_if_some_lack_it && picked.flagged == count);
        for (var item = first; item < last; item++) {
            let flag = words[task.flags_at + item] >> task.bit & 1u;
            var value = item;
            if task.slots_at != NOWHERE {
                value ^= words[task.slots_at + item];
            }
            words[task.list_at + select(picked.flagged + item - before, before, flag != 0u)] = value;
            before += flag;
        }
    }
    return picked;
}

// Whether this is the one thread that acts on a pick's totals.
fn concludes(at: vec3u) -> bool {
    return at.x == 0u && task.lists != 0u;
}

@compute @workgroup_size(ORDER_GROUP)
fn pick(@builtin(global_invocation_id) at: vec3u) {
    let picked = list_flagged(at, false);
    if concludes(at) {
        words[task.total_at] = picked.flagged;
    }
}

// Picks a pool's survivors and admits this step's births, `task.each` of them timed and the rest from the inbox, as far
// as `task.most` slots go. `task.first` is the capacity. Particles that end in this step do not count against it.
@compute @workgroup_size(ORDER_GROUP)
fn admit(@builtin(global_invocation_id) at: vec3u) {
    let picked = list_flagged(at, true);
    if !concludes(at) {
        return;
    }
    let kept = picked.flagged;
    let heard = vec3u(inbox[0], inbox[1], inbox[2]);
    let room = min(less(task.most, kept), less(task.first, picked.next_flagged));
    let timed = min(task.each, room);
    let caused = min(heard.y, room - timed);
    let dropped = task.each - timed + heard.y - caused + heard.z;
    let reordered = select(picked.count, 0u, kept == picked.count);
    words[POOL_DROPPED] += min(dropped, ~words[POOL_DROPPED]);
    words[POOL_LISTED] = kept + timed + caused;
    words[POOL_KEPT] = kept;
    words[POOL_REORDERED] = reordered;
    words[POOL_TIMED] = timed;
    words[POOL_HEARD] = heard.x;
    words[POOL_CROWD] = picked.count;
    order_threads(max(reordered, kept + timed + caused));
    for (var word = 0u; word < 3u; word++) {
        inbox[word] = 0u;
    }
}

// Picks the particles that raised an event of `task.each` births, and makes room in an inbox of `task.most` entries.
@compute @workgroup_size(ORDER_GROUP)
fn reserve(@builtin(global_invocation_id) at: vec3u) {
    let raised = list_flagged(at, false).flagged;
    if !concludes(at) {
        return;
    }
    let held = vec2u(inbox[0], inbox[1]);
    let posted = min(raised, min(less(task.most, held.x), less(0x40000000u, held.y) / task.each));
    words[POOL_RAISED] = posted;
    words[POOL_FIRST_ENTRY] = held.x;
    words[POOL_FIRST_BIRTH] = held.y;
    inbox[0] = held.x + posted;
    inbox[1] = held.y + posted * task.each;
    inbox[2] += u32(min(f32(raised - posted) * f32(task.each), 1e8));
    order_threads(posted);
}
