// Lists the items that have a flag, in order, and the others after them.
//
// Each thread takes a block of items, and all must have counted before any lists. So that takes two dispatches,
// unless there is just one block.

struct FlagCounts {
    items: u32,
    flagged: u32,
    // Those that have the next flag up.
    next_flagged: u32,
}

// The counts are known only in the dispatch that lists.
fn list_flagged(block: u32, only_if_some_lack_it: bool) -> FlagCounts {
    let count = words[compaction.count_at];
    let first = block * compaction.block_length;
    let end = min(first + compaction.block_length, count);
    if compaction.counts != 0u && first <= count {
        var both = 0u;
        for (var item = first; item < end; item++) {
            let flags = words[compaction.flags_at + item] >> compaction.bit;
            both += (flags & 1u) | ((flags & 2u) << 15u);
        }
        words[compaction.counters_at + 1u + block] = both;
        // The second dispatch reads this copy, since it may change the count itself.
        words[compaction.counters_at] = count;
    }
    var counts = FlagCounts(count, 0u, 0u);
    var flagged_before = 0u;
    if compaction.lists != 0u && first <= count {
        for (var other = 0u; other * compaction.block_length <= count; other++) {
            let both = words[compaction.counters_at + 1u + other];
            flagged_before = select(flagged_before, counts.flagged, other == block);
            counts.flagged += both & 0xffffu;
            counts.next_flagged += both >> 16u;
        }
        let last = select(end, first, only_if_some_lack_it && counts.flagged == count);
        for (var item = first; item < last; item++) {
            let flag = (words[compaction.flags_at + item] >> compaction.bit) & 1u;
            var value = item;
            if compaction.slots_at != NOWHERE {
                value ^= words[compaction.slots_at + item];
            }
            words[compaction.list_at + select(counts.flagged + item - flagged_before, flagged_before, flag != 0u)] = value;
            flagged_before += flag;
        }
    }
    return counts;
}

// Whether this is the one thread that acts on the totals.
fn has_totals(block: u32) -> bool {
    return block == 0u && compaction.lists != 0u;
}
