// What a particle knows of the others: a copy of their last state, by id and on a grid.

// Two rows for each place in the last step's list: position and id, then velocity and mass (0 if dead).
@group(1) @binding(6) var<storage, read_write> crowd: array<vec4u>;

// Sums over the neighbours within each force's radius. The last lanes count them.
var<private> crowding: vec3f;
var<private> heading: vec4f;
var<private> centre: vec4f;
// What the neighbours that it touches add to its position and its velocity.
var<private> contact_push: vec3f;
var<private> contact_kick: vec3f;

// All contacts are solved at once, so a resting one does only a share of its work in a substep.
// With these shares a ball is stable among `STABLE_CONTACTS` others.
const FIRMNESS = 0.3;
const GRIP = 0.1;
const STABLE_CONTACTS = 8.0;
// The share of an overlap that a resting contact wants undone in a substep.
const SPRINGINESS = 0.8;
// The share of their sliding that resting balls lose in a substep, so that a heap without friction calms too.
const VISCOSITY = 0.02;
// The fastest that an overlap parts two balls, in substeps of their own weight. A deeper one is undone in place.
const DEEPEST_LOAD = 140.0;
// A floor holds balls in exactly one plane, from which no straight push could lift one that does not fit. So a resting
// contact slants up or down, by up to this many times the share of the diameter that overlaps.
const SLANT = 2.0;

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

fn write_crowd(row: u32) {
    let lives = alive_at(elapsed) && finite3(stepped_position + stepped_velocity);
    crowd[row] = vec4u(bitcast<vec3u>(stepped_position), id);
    crowd[row + 1u] = pack(stepped_velocity, select(0.0, mass().x, lives));
}

fn read_crowd(row: u32) {
    stepped_position = unpack(crowd[row]).xyz;
    stepped_velocity = unpack(crowd[row + 1u]).xyz;
}

@compute @workgroup_size(GROUP)
fn copy_crowd(@builtin(global_invocation_id) at: vec3u) {
    let place = start_thread(at);
    if place == 0u {
        pool[POOL_CROWD] = pool[POOL_LISTED];
    }
    if place < pool[POOL_LISTED] {
        slot = slot_at(place);
        load_carried();
        write_crowd(2u * place);
        if CROWDED {
            pool[job.cell_keys_at + place] = cell_key(cell_of(stepped_position));
        }
    }
}

// Ids rise along the list, so it can be searched.
fn other_particle(wanted: f32) -> Other {
    let count = pool[POOL_CROWD];
    let first = crowd[job.crowd_at].w;
    let goal = (u32(round(wanted)) - first) & 0xffffffu;
    var low = 0u;
    for (var high = count; low < high;) {
        let middle = (low + high) / 2u;
        if crowd[job.crowd_at + 2u * middle].w - first < goal { low = middle + 1u; } else { high = middle; }
    }
    let row = job.crowd_at + 2u * low;
    if wanted < -0.5 || low >= count || crowd[row].w - first != goal {
        return Other(vec3f(), vec3f(), false);
    }
    let motion = unpack(crowd[row + 1u]);
    return Other(unpack(crowd[row]).xyz, motion.xyz, motion.w > 0.0);
}

// The sum of a ball's contacts of one kind.
struct Contacts {
    push: vec3f,
    kick: vec3f,
    count: f32,
}

var<private> impacts: Contacts;
var<private> rests: Contacts;

// What a ball brings to each contact. It is read before the loop over them, where reading is slow.
struct Ball {
    mass: f32,
    bounce: f32,
    friction: f32,
    // Its acceleration's size and direction.
    weight: f32,
    down: vec3f,
}

// Meets a ball that it overlaps, or would within this substep.
fn touch(me: Ball, straight: vec3f, aside: vec3f, overlap: f32, motion: vec4f) {
    let seconds = substep_seconds();
    let share = motion.w / (motion.w + me.mass);
    let relative = stepped_velocity - motion.xyz;
    // An overlap that is too deep to be new bears a load, which an impact would drop.
    let resting = resting_speed(me.weight, 0.0);
    let strikes = -dot(relative, straight) > max(resting, 2.0 * resting + overlap / job.dt);
    let slant = me.down * dot(me.down, aside);
    let away = unit_or(straight + slant * select(SLANT * max(overlap, 0.0) / job.reach.w, 0.0, strikes), straight);
    let closing = -dot(relative, away);
    if overlap + max(closing, 0.0) * seconds <= 0.0 {
        return;
    }
    let sliding = relative + away * closing;
    let speed = max(length(sliding), 1e-20);
    if strikes {
        impacts.push += away * max(overlap, 0.0) * share;
        impacts.kick += (away * closing * (1.0 + me.bounce) - sliding * me.friction) * share;
        impacts.count += 1.0;
        if contact.w < 0.0 {
            contact = vec4f(stepped_position - away * (job.reach.w - overlap) / 2.0, seconds);
        }
    } else {
        let sprung = min(overlap, DEEPEST_LOAD * me.weight * seconds * seconds / SPRINGINESS);
        let load = FIRMNESS * max(closing + min(sprung, sprung * SPRINGINESS) / seconds, 0.0);
        let slowing = min(me.friction * load / speed + select(0.0, VISCOSITY, load > 0.0), GRIP);
        rests.push += away * (overlap - sprung) * FIRMNESS * share;
        rests.kick += (away * load - sliding * slowing) * share;
        rests.count += 1.0;
    }
}

// Sums up the neighbours and the contacts. `home` is where the particle was when the grid was made, and `job.reach`
// holds the distances for `separate`, `align`, `cohere` and touching.
fn meet_neighbours(home: vec3f) {
    let count = pool[POOL_CROWD];
    let cell = cell_of(home);
    var me: Ball;
    if COLLIDES_SELF {
        let pulled = pull(stepped_position, stepped_velocity, 0.0);
        me = Ball(mass().x, bounce().x, friction().x, length(pulled), unit_or(pulled, vec3f()));
    }
    for (var row = 0; row < 9; row++) {
        let low = cell_key(cell + vec3i(-1, row % 3 - 1, row / 3 - 1));
        let high = (low + 3u) & job.cell_mask;
        let first = pool[job.cell_starts_at + low];
        let last = min(pool[job.cell_starts_at + high] + select(0u, count, high < low), first + select(NEIGHBOURS_PER_ROW, 0u, spare));
        for (var entry = first; entry < last; entry++) {
            let at = job.crowd_at + 2u * pool[job.cell_list_at + select(entry, entry - count, entry >= count)];
            let them = crowd[at];
            let gap = stepped_position - unpack(them).xyz;
            let apart = length(gap);
            if them.w == id || (!COLLIDES_SELF && apart >= job.cell_metres) {
                continue;
            }
            let motion = unpack(crowd[at + 1u]);
            if motion.w == 0.0 {
                continue;
            }
            // Two at one point part along a line that both agree on.
            let line = vec3f(vec3u((id ^ them.w) * 0x9e3779b9u) >> vec3u(2u, 12u, 22u) & vec3u(1023u)) / 512.0 - 0.999;
            let aside = select(line, -line, id < them.w);
            let away = normalize(select(aside, gap, apart > 1e-9));
            if FLOCKS {
                let within = vec3f(apart) < job.reach.xyz;
                crowding += select(vec3f(), away * (1.0 - apart / job.reach.x), within.x);
                heading += select(vec4f(), vec4f(motion.xyz, 1.0), within.y);
                centre += select(vec4f(), vec4f(-gap, 1.0), within.z);
            }
            if COLLIDES_SELF {
                touch(me, away, aside, job.reach.w - apart, motion);
            }
        }
    }
    let parts = max(vec2f(impacts.count, rests.count / STABLE_CONTACTS), vec2f(1.0));
    contact_push = impacts.push / parts.x + rests.push / parts.y;
    contact_kick = impacts.kick / parts.x + rests.kick / parts.y;
}
