// Merges the sorted lists of several outputs, the members, into a fixed number of rounds. In a round each member has
// one draw, of all its next items that lie beyond the next of every other member.
//
// If that takes too many rounds, the keys lose low bits, and the items of one depth slice go member by member. The
// bounds of such slices keep still while particles come and go, so the order does not flicker.

// {fn load_member: load SlicedOutput from members}

const LAST = 0xffffffffu;

fn draw_count() -> u32 {
    return params.rounds * params.members;
}

fn end_word(slicing: u32, draw: u32) -> u32 {
    return params.ends_at + slicing * (draw_count() + 1u) + draw;
}

// Where a member's draw starts in its list, which is where that of the round before ended.
fn start_of(slicing: u32, draw: u32) -> u32 {
    if draw < params.members {
        return 0u;
    }
    return words[end_word(slicing, draw - params.members)];
}

// A member's list, in one slicing.
struct List {
    keys_at: u32,
    length: u32,
    slicing: u32,
    // Orders equal keys.
    rank: u32,
}

fn list_of(member: u32, slicing: u32) -> List {
    let output = load_member(member * SLICED_OUTPUT_ROWS);
    return List(output.keys_at, words[member], slicing, select(member, output.script_rank, slicing == 0u));
}

// Items are drawn from the lowest turn up. No two members have one in common.
fn turn_of(list: List, item: u32) -> u32 {
    if item >= list.length {
        return LAST;
    }
    let key = words[list.keys_at + item];
    return select(((key >> list.slicing) << 8u) | list.rank, LAST, key == HIDDEN_KEY);
}

// The first item from `start` on whose turn is not before `limit`.
fn search(list: List, start: u32, limit: u32) -> u32 {
    var low = start;
    var high = select(start, list.length, turn_of(list, start) < limit);
    while low < high {
        let middle = (low + high) / 2u;
        if turn_of(list, middle) < limit {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// One thread tries each slicing. The coarsest, which leaves no bit of the keys, always fits.
@compute @workgroup_size(GROUP)
fn try_slicings(@builtin(global_invocation_id) invocation: vec3u) {
    let slicing = thread_index(invocation);
    if slicing >= SLICINGS {
        return;
    }
    var earliest = LAST;
    for (var first = 0u; first < draw_count(); first += params.members) {
        // Until a draw's end is known, its word holds the earliest turn of the members after it.
        earliest = LAST;
        for (var member = params.members - 1u; member != LAST; member--) {
            words[end_word(slicing, first + member)] = earliest;
            earliest = min(earliest, turn_of(list_of(member, slicing), start_of(slicing, first + member)));
        }
        earliest = LAST;
        for (var member = 0u; member < params.members; member++) {
            let list = list_of(member, slicing);
            let word = end_word(slicing, first + member);
            let end = search(list, start_of(slicing, first + member), min(earliest, words[word]));
            words[word] = end;
            earliest = min(earliest, turn_of(list, end));
        }
    }
    words[end_word(slicing, draw_count())] = u32(earliest == LAST);
}

// The items of all the draws before one.
fn items_before(slicing: u32, draw: u32) -> u32 {
    var sum = 0u;
    for (var earlier = saturating_sub(draw, params.members); earlier < draw; earlier++) {
        sum += words[end_word(slicing, earlier)];
    }
    return sum;
}

// One thread writes each draw of the finest slicing that fits.
@compute @workgroup_size(GROUP)
fn write_slices(@builtin(global_invocation_id) invocation: vec3u) {
    let draw = thread_index(invocation);
    if draw >= draw_count() {
        return;
    }
    var slicing = 0u;
    while slicing + 1u < SLICINGS && words[end_word(slicing, draw_count())] == 0u {
        slicing++;
    }
    let start = start_of(slicing, draw);
    var items = words[end_word(slicing, draw)] - start;
    if params.shown_fraction < 1.0 {
        let shown = u32(ceil(f32(items_before(slicing, draw_count())) * params.shown_fraction));
        items = min(items, saturating_sub(shown, items_before(slicing, draw)));
    }
    let output = load_member(draw % params.members * SLICED_OUTPUT_ROWS);
    words[params.starts_at + draw] = output.list_at + start;
    indirect[params.indirect_at + draw] = with_draw(IndirectArguments(), items, output.indices_each, output.instances);
}
