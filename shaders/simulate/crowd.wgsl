// What a particle knows of the others: a copy of their last state, by id and on a grid.

// Two rows for each place in the last step's list: position and id, then velocity and mass (0 if dead).
@group(1) @binding(6) var<storage, read_write> crowd: array<vec4u>;

// Sums over the neighbours within each force's radius. The last lanes count them.
var<private> crowding: vec3f;
var<private> heading: vec4f;
var<private> centre: vec4f;

// Cells next to each other in x have keys next to each other. The other strides are parts of the table that
// follow the plastic number, which keeps the nine rows around any cell well apart.
fn cell_key(cell: vec3i) -> u32 {
    let strides = vec2u(vec2f(0.7548777, 0.5698403) * f32(job.cell_mask)) | vec2u(1u);
    let index = bitcast<vec3u>(cell);
    return (index.x + index.y * strides.x + index.z * strides.y) & job.cell_mask;
}

fn cell_of(point: vec3f) -> vec3i {
    return vec3i(floor(point / job.cell_metres));
}

@compute @workgroup_size(GROUP)
fn copy_crowd(@builtin(global_invocation_id) at: vec3u) {
    let place = thread(at);
    if place == 0u {
        pool[POOL_CROWD] = pool[POOL_LISTED];
    }
    if place < pool[POOL_LISTED] {
        slot = slot_at(place);
        load_record();
        crowd[2u * place] = vec4u(bitcast<vec3u>(stepped_position), id);
        crowd[2u * place + 1u] = pack(stepped_velocity, select(0.0, mass().x, alive_at(elapsed)));
        if CROWDED {
            pool[job.cell_keys_at + place] = cell_key(cell_of(stepped_position));
        }
    }
}

// Ids rise along the list, so it can be searched.
fn other_particle(wanted: f32) -> Other {
    let count = pool[POOL_CROWD];
    let first = crowd[0].w;
    let goal = (u32(round(wanted)) - first) & 0xffffffu;
    var low = 0u;
    for (var high = count; low < high;) {
        let middle = (low + high) / 2u;
        if crowd[2u * middle].w - first < goal { low = middle + 1u; } else { high = middle; }
    }
    if wanted < -0.5 || low >= count || crowd[2u * low].w - first != goal {
        return Other(vec3f(), vec3f(), false);
    }
    let motion = unpack(crowd[2u * low + 1u]);
    return Other(unpack(crowd[2u * low]).xyz, motion.xyz, motion.w > 0.0);
}

// Sums up the neighbours, and bounces off those that it touches. `job.reach` holds the distances for
// `separate`, `align`, `cohere` and touching.
fn meet_neighbours() {
    let count = pool[POOL_CROWD];
    let home = cell_of(stepped_position);
    var push = vec3f();
    var kick = vec3f();
    var touching = 0.0;
    for (var row = 0; row < 9; row++) {
        let low = cell_key(home + vec3i(-1, row % 3 - 1, row / 3 - 1));
        let high = (low + 3u) & job.cell_mask;
        let first = pool[job.cell_starts_at + low];
        let last = min(pool[job.cell_starts_at + high] + select(0u, count, high < low), first + NEIGHBOURS_PER_ROW);
        for (var entry = first; entry < last; entry++) {
            let place = pool[job.cell_list_at + select(entry, entry - count, entry >= count)];
            let them = crowd[2u * place];
            let gap = stepped_position - unpack(them).xyz;
            let apart = length(gap);
            if apart >= job.cell_metres || them.w == id {
                continue;
            }
            let motion = unpack(crowd[2u * place + 1u]);
            let within = (vec4f(apart) < job.reach) & vec4<bool>(motion.w > 0.0);
            // Two at one point part along a line that both agree on.
            let line = vec3f(vec3u(hash(id ^ them.w)) >> vec3u(0u, 10u, 20u) & vec3u(1023u)) / 512.0 - 0.999;
            let away = normalize(select(select(line, -line, id < them.w), gap, apart > 1e-9));
            crowding += select(vec3f(), away * (1.0 - apart / job.reach.x), within.x);
            heading += select(vec4f(), vec4f(motion.xyz, 1.0), within.y);
            centre += select(vec4f(), vec4f(-gap, 1.0), within.z);
            if COLLIDES_SELF && within.w {
                let share = motion.w / (motion.w + mass().x);
                let relative = stepped_velocity - motion.xyz;
                let closing = max(-dot(relative, away), 0.0);
                let sliding = relative - away * dot(relative, away);
                let grip = min(friction().x * closing, length(sliding)) * unit_or(sliding, vec3f());
                push += away * (job.reach.w - apart) * share;
                kick += (away * closing * (1.0 + bounce().x) - grip) * share;
                touching += 1.0;
            }
        }
    }
    // All contacts are solved at once, so in a heap each may do only part of its work.
    stepped_position += push / max(touching * 0.5, 1.0);
    stepped_velocity += kick / max(touching * 0.6, 1.0);
}
