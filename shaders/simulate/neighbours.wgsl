// What a particle knows of the others: a copy of their last state, by id and on a grid.

// {fn load_neighbour_rows: load Neighbour from neighbours}
// {fn store_neighbour_rows: store Neighbour in neighbours}

// Sums over the neighbours within each force's radius. The last components count them.
struct Flock {
    crowding: vec3f,
    heading: vec4f,
    centre: vec4f,
}

// All that its neighbours do to a particle in a step or a substep.
struct Surroundings {
    flock: Flock,
    // What those that it touches add to its position, and to its velocity by impacts and by resting on it.
    push: vec3f,
    impulse: vec3f,
    load: vec3f,
    first_impact: Contact,
    // From its impact to the end of the substep.
    since_impact: f32,
}

const ALONE = Surroundings(Flock(), vec3f(), vec3f(), vec3f(), NO_CONTACT, ENDLESS);

// By its place in the last step's list.
fn load_neighbour(place: u32) -> Neighbour {
    return load_neighbour_rows((stepping.neighbours_at + place) * NEIGHBOUR_ROWS);
}

fn store_neighbour(index: u32, particle: ParticleRef) {
    let stepped = particle.stepped;
    let lives = alive_at(particle, particle.elapsed) && finite3(stepped.position + stepped.velocity);
    let living_mass = select(0.0, mass(particle).x, lives);
    store_neighbour_rows(index * NEIGHBOUR_ROWS, Neighbour(stepped.position, particle.id, stepped.velocity, living_mass));
}

// Cells next to each other in x have keys next to each other. The other strides are parts of the table that
// follow the plastic number, which keeps the nine rows around any cell well apart.
fn cell_key(cell: vec3i) -> u32 {
    let strides = vec2u(vec2f(0.7548777, 0.5698403) * f32(stepping.cell_mask)) | vec2u(1u);
    let index = bitcast<vec3u>(cell);
    return (index.x + index.y * strides.x + index.z * strides.y) & stepping.cell_mask;
}

fn cell_of(point: vec3f) -> vec3i {
    return vec3i(floor(point / stepping.cell_metres));
}

// Ids rise along the list, so it can be searched. The search is over as many places as there are gaps in the ids, and
// halves them four times a round, since Mesa's software driver ends a thread's loops after 65,535 rounds in all.
fn other_particle(wanted: f32) -> Other {
    let count = pool[POOL_NEIGHBOURS];
    let first = load_neighbour(0u).id;
    let goal = (u32(round(wanted)) - first) & 0xffffffu;
    let gaps = load_neighbour(max(count, 1u) - 1u).id - first + 1u - count;
    var range = min(vec2u(goal - min(goal, gaps), goal), vec2u(count));
    while range.x < range.y {
        range = halve(halve(halve(halve(range, first, goal), first, goal), first, goal), first, goal);
    }
    let low = range.x;
    let found = load_neighbour(low);
    if wanted < -0.5 || low >= count || found.id - first != goal {
        return Other(vec3f(), vec3f(), false);
    }
    return Other(found.position, found.velocity, found.mass > 0.0);
}

// The half of a range of places that holds the first id to lie `goal` or more above `first`.
fn halve(range: vec2u, first: u32, goal: u32) -> vec2u {
    let middle = (range.x + range.y) / 2u;
    let is_above = range.x < range.y && load_neighbour(middle).id - first < goal;
    return select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), is_above);
}

// Entries of the grid's list, of which every `stride`th is looked at.
struct Run {
    first: u32,
    end: u32,
    stride: u32,
}

// The particles in one of the nine rows of three cells around a cell.
fn grid_row(cell: vec3i, row: i32) -> Run {
    let low = cell_key(cell + vec3i(-1, row % 3 - 1, row / 3 - 1));
    let high = (low + 3u) & stepping.cell_mask;
    let first = pool[stepping.cell_starts_at + low];
    let end = pool[stepping.cell_starts_at + high] + select(0u, pool[POOL_NEIGHBOURS], high < low);
    return Run(first, end, 1u);
}

// A crowded row is sampled evenly, and `chance`, from 0 to 1, says from where.
fn sampled_row(cell: vec3i, row: i32, chance: f32) -> Run {
    let run = grid_row(cell, row);
    let stride = max((run.end - run.first + NEIGHBOURS_PER_ROW - 1u) / NEIGHBOURS_PER_ROW, 1u);
    return Run(run.first + u32(chance * f32(stride)), run.end, stride);
}

// A run may go round the end of the list, which has `count` entries.
fn place_in_grid(entry: u32, count: u32) -> u32 {
    return pool[stepping.cell_list_at + select(entry, entry - count, entry >= count)];
}

// Two particles at one point part along a line that both agree on.
fn parting_line(id: u32, other_id: u32) -> vec3f {
    let bits = (vec3u((id ^ other_id) * 0x9e3779b9u) >> vec3u(2u, 12u, 22u)) & vec3u(1023u);
    let line = vec3f(bits) / 512.0 - 0.999;
    return select(line, -line, id < other_id);
}

// Sums up the neighbours. `home` is where the particle was when the grid was made. A thread without a particle meets
// nobody.
fn meet_flock(particle: ParticleRef, home: vec3f, exists: bool) -> Flock {
    let cell = cell_of(home);
    let position = particle.stepped.position;
    let chance = f32(hash(particle.seed ^ bitcast<u32>(particle.age)) >> 16u) / 65536.0;
    let radii = stepping.flock_radii;
    let reach = max(radii.x, max(radii.y, radii.z));
    let count = pool[POOL_NEIGHBOURS];
    var flock: Flock;
    for (var row = 0; row < 9; row++) {
        let run = sampled_row(cell, row, chance);
        let end = select(0u, run.end, exists);
        for (var entry = run.first; entry < end; entry += run.stride) {
            let place = place_in_grid(entry, count);
            let candidate = load_neighbour(place);
            let gap = position - candidate.position;
            let apart = length(gap);
            if candidate.id == particle.id || apart >= reach {
                continue;
            }
            // Loaded again, so that the velocity and the mass are read only for those that are near.
            let other = load_neighbour(place);
            // A sample stands for those that were skipped too.
            let weight = select(0.0, f32(run.stride), other.mass > 0.0);
            let away = normalize(select(parting_line(particle.id, candidate.id), gap, apart > 1e-9));
            let within = (vec3f(apart) < radii) & vec3(weight > 0.0);
            flock.crowding += select(vec3f(), weight * away * (1.0 - apart / radii.x), within.x);
            flock.heading += select(vec4f(), weight * vec4f(other.velocity, 1.0), within.y);
            flock.centre += select(vec4f(), weight * vec4f(-gap, 1.0), within.z);
        }
    }
    return flock;
}
