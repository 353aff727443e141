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
    // What those that it touches add to its position and its velocity.
    push: vec3f,
    kick: vec3f,
    first_impact: Contact,
}

const ALONE = Surroundings(Flock(), vec3f(), vec3f(), NO_CONTACT);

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

// Ids rise along the list, so it can be searched.
fn other_particle(wanted: f32) -> Other {
    let count = pool[POOL_NEIGHBOURS];
    let first = load_neighbour(0u).id;
    let goal = (u32(round(wanted)) - first) & 0xffffffu;
    var low = 0u;
    for (var high = count; low < high;) {
        let middle = (low + high) / 2u;
        if load_neighbour(middle).id - first < goal { low = middle + 1u; } else { high = middle; }
    }
    let found = load_neighbour(low);
    if wanted < -0.5 || low >= count || found.id - first != goal {
        return Other(vec3f(), vec3f(), false);
    }
    return Other(found.position, found.velocity, found.mass > 0.0);
}

// Sums up the neighbours and the contacts. `home` is where the particle was when the grid was made. A thread without
// a particle meets nobody.
fn meet_neighbours(particle: ParticleRef, home: vec3f, exists: bool) -> Surroundings {
    let count = pool[POOL_NEIGHBOURS];
    let cell = cell_of(home);
    let position = particle.stepped.position;
    var flock: Flock;
    var contacts = BallContacts(ContactSum(), ContactSum(), NO_CONTACT);
    var ball: Ball;
    if COLLIDES_SELF {
        ball = ball_of(particle);
    }
    for (var row = 0; row < 9; row++) {
        let low = cell_key(cell + vec3i(-1, row % 3 - 1, row / 3 - 1));
        let high = (low + 3u) & stepping.cell_mask;
        let first = pool[stepping.cell_starts_at + low];
        let row_end = pool[stepping.cell_starts_at + high] + select(0u, count, high < low);
        let last = min(row_end, first + select(0u, NEIGHBOURS_PER_ROW, exists));
        for (var entry = first; entry < last; entry++) {
            let place = pool[stepping.cell_list_at + select(entry, entry - count, entry >= count)];
            let candidate = load_neighbour(place);
            let gap = position - candidate.position;
            let apart = length(gap);
            if candidate.id == particle.id || (!COLLIDES_SELF && apart >= stepping.cell_metres) {
                continue;
            }
            // Loaded again, so that the velocity and the mass are read only for those that are near.
            let other = load_neighbour(place);
            if other.mass == 0.0 {
                continue;
            }
            // Two at one point part along a line that both agree on.
            let bits = (vec3u((particle.id ^ candidate.id) * 0x9e3779b9u) >> vec3u(2u, 12u, 22u)) & vec3u(1023u);
            let line = vec3f(bits) / 512.0 - 0.999;
            let aside = select(line, -line, particle.id < candidate.id);
            let away = normalize(select(aside, gap, apart > 1e-9));
            if FLOCKS {
                let within = vec3f(apart) < stepping.flock_radii;
                flock.crowding += select(vec3f(), away * (1.0 - apart / stepping.flock_radii.x), within.x);
                flock.heading += select(vec4f(), vec4f(other.velocity, 1.0), within.y);
                flock.centre += select(vec4f(), vec4f(-gap, 1.0), within.z);
            }
            if COLLIDES_SELF {
                touch(&contacts, ball, other, away, aside, stepping.ball_diameter - apart);
            }
        }
    }
    let parts = max(vec2f(contacts.impacts.count, contacts.rests.count / STABLE_CONTACTS), vec2f(1.0));
    let push = contacts.impacts.push / parts.x + contacts.rests.push / parts.y;
    let kick = contacts.impacts.kick / parts.x + contacts.rests.kick / parts.y;
    return Surroundings(flock, push, kick, contacts.first_impact);
}
