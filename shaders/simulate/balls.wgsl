// Contacts between particles that collide with each other as balls.
//
// Both balls of a pair work its contact out from the same numbers, so what one gains the other loses. A ball has one
// impact in a substep, with the partners that chose it too, which `impacts.wgsl` solves exactly. Resting contacts are
// soft, and all act at once.

// {fn load_ball_rows: load BallProperties from neighbours}
// {fn store_ball_rows: store BallProperties in neighbours}

// A resting contact does only a fraction of its work in a substep.
// With these fractions a ball is stable among `STABLE_CONTACTS` others.
const FIRMNESS = 0.3;
const GRIP = 0.1;
const STABLE_CONTACTS = 8.0;
// The fraction of an overlap that a resting contact wants undone in a substep.
const SPRINGINESS = 0.8;
// The fraction of their sliding that resting balls lose in a substep, so that a heap without friction calms too.
const VISCOSITY = 0.02;
// The fastest that an overlap parts two balls, in substeps of their own weight. A deeper one is undone in place.
const DEEPEST_LOAD = 140.0;
// A floor holds balls in exactly one plane, from which no straight push could lift one that does not fit. So a resting
// contact slants up or down, by up to this many times the fraction of the diameter that overlaps.
const SLANT = 2.0;
// An impact may wait this many steps for its turn, and is made up for by up to that many. An older overlap bears a
// load, which an impact would drop.
const LATEST_IMPACT = 2.0;
const LATEST_MADE_UP = 1.25;
// Balls that keep this fraction of their diameter apart are not listed as near.
const NEAR_MARGIN = 0.15;

// A ball in a substep.
struct Ball {
    place: u32,
    state: Neighbour,
    properties: BallProperties,
}

// Two balls, as the first sees them.
struct Pair {
    // Straight away from the other, or along `aside` if they are at one point.
    away: vec3f,
    aside: vec3f,
    overlap: f32,
    relative: vec3f,
    weight: f32,
    is_impact: bool,
    is_resting: bool,
    // When they first touch and when they are nearest, on straight lines, from the start of the substep.
    seconds: f32,
    nearest_seconds: f32,
    // Their speed towards each other as they first touch, or 0 if they never do.
    entry_speed: f32,
}

// Where its list of near balls starts in the pool. Its counts of contacts and its partners follow the list.
fn contacts_at(place: u32) -> u32 {
    return stepping.contacts_at + place * CONTACT_WORDS;
}

// As it was at the start of the step.
fn load_start(place: u32) -> Neighbour {
    return load_neighbour_rows((stepping.starts_at + place) * NEIGHBOUR_ROWS);
}

fn load_ball(place: u32) -> Ball {
    return Ball(place, load_neighbour(place), load_ball_rows((stepping.details_at + place) * NEIGHBOUR_ROWS));
}

// Whether two balls may touch within the step that they start in these states.
fn are_near(a: Neighbour, b: Neighbour) -> bool {
    let reach = stepping.ball_diameter * (1.0 + NEAR_MARGIN) + distance(a.velocity, b.velocity) * emitter.dt;
    return distance(a.position, b.position) < reach && a.id != b.id && min(a.mass, b.mass) > 0.0;
}

// A row of cells is searched only so far, however many balls lie on top of each other there.
fn contact_run(cell: vec3i, row: i32) -> Run {
    let run = grid_row(cell, row);
    return Run(run.first, min(run.end, run.first + CONTACTS_PER_ROW), 1u);
}

// Whether a ball lies that near the start of every row that it is in. One that does not waits for the pile to thin,
// since others would not find it.
fn is_findable(place: u32, position: vec3f) -> bool {
    let count = pool[POOL_NEIGHBOURS];
    if count <= CONTACTS_PER_ROW {
        return true;
    }
    let cell = cell_of(position);
    let up_to_own = grid_row(cell - vec3i(1, 0, 0), 4);
    let last = up_to_own.first + CONTACTS_PER_ROW - 1u;
    if last >= up_to_own.end {
        return true;
    }
    // Places rise within a cell.
    let last_place = place_in_grid(last, count);
    return cell_key(cell_of(load_neighbour(last_place).position)) == cell_key(cell) && place <= last_place;
}

// The balls near one are in its list. If there were too many for that, they are looked for in the grid again.
fn is_crowded(ball: Ball) -> bool {
    return ball.properties.near > LISTED_CONTACTS;
}

fn near_run(ball: Ball, row: i32) -> Run {
    if is_crowded(ball) {
        return contact_run(cell_of(load_start(ball.place).position), row);
    }
    return Run(0u, ball.properties.near, 1u);
}

// The place of an entry of such a run, or `NOWHERE`.
fn near_place(ball: Ball, entry: u32) -> u32 {
    if is_crowded(ball) {
        let place = place_in_grid(entry, pool[POOL_NEIGHBOURS]);
        return select(NOWHERE, place, are_near(load_start(ball.place), load_start(place)));
    }
    return pool[contacts_at(ball.place) + entry];
}

fn pair_of(ball: Ball, other: Ball) -> Pair {
    var pair: Pair;
    let gap = ball.state.position - other.state.position;
    pair.aside = parting_line(ball.state.id, other.state.id);
    pair.away = normalize(select(pair.aside, gap, length(gap) > 1e-9));
    pair.overlap = stepping.ball_diameter - length(gap);
    pair.relative = ball.state.velocity - other.state.velocity;
    pair.weight = max(length(ball.properties.pull), length(other.properties.pull));

    let approach = -dot(gap, pair.relative);
    let outside = dot(gap, gap) - stepping.ball_diameter * stepping.ball_diameter;
    let root = sqrt(max(approach * approach - dot(pair.relative, pair.relative) * outside, 0.0));
    let squared_speed = max(dot(pair.relative, pair.relative), 1e-20);
    pair.seconds = select((approach - root) / squared_speed, outside / max(approach + root, 1e-20), approach > 0.0);
    pair.nearest_seconds = approach / squared_speed;
    pair.entry_speed = root / stepping.ball_diameter;
    // Weight presses balls together only in a heap. With two others near at most, the slowest contact is an impact.
    let in_heap = max(ball.properties.near, other.properties.near) > 2u;
    let resting = resting_speed(select(0.0, pair.weight, in_heap), 0.0);
    let closing = -dot(pair.relative, pair.away);
    let is_striking = closing > max(resting, 2.0 * resting + pair.overlap / (LATEST_IMPACT * emitter.dt));
    pair.is_impact = is_striking && root > 0.0 && pair.seconds < substep_seconds();
    pair.is_resting = !is_striking && pair.overlap + max(closing, 0.0) * substep_seconds() > 0.0;
    return pair;
}

// Notes the balls that this one strikes first, and how many it rests on.
fn choose_partners_of(place: u32) {
    let ball = load_ball(place);
    var listed = NO_PARTNERS;
    var resting = 0u;
    for (var row = 0; row < select(1, 9, is_crowded(ball)); row++) {
        let run = near_run(ball, row);
        for (var entry = run.first; entry < run.end; entry += run.stride) {
            let near = near_place(ball, entry);
            if near == NOWHERE {
                continue;
            }
            let pair = pair_of(ball, load_ball(near));
            resting += u32(pair.is_resting);
            if pair.is_impact {
                listed = with_partner(listed, near, pair.seconds);
            }
        }
    }
    store_partners(place, sweep(ball, listed), resting);
}

// Adds what the balls that it touches do to one in this substep.
fn meet_balls(around: ptr<function, Surroundings>, place: u32, exists: bool) {
    let ball = load_ball(place);
    let own_contacts = resting_contacts(place);
    for (var row = 0; row < select(1, 9, is_crowded(ball)) && exists && own_contacts > 0.0; row++) {
        let run = near_run(ball, row);
        for (var entry = run.first; entry < run.end; entry += run.stride) {
            let near = near_place(ball, entry);
            if near != NOWHERE {
                rest_on(around, ball, load_ball(near), max(own_contacts, resting_contacts(near)));
            }
        }
    }
    if exists {
        strike(around, place);
    }
}

// `contacts` is the larger of the two balls' counts of resting contacts.
fn rest_on(around: ptr<function, Surroundings>, ball: Ball, other: Ball, contacts: f32) {
    let pair = pair_of(ball, other);
    let seconds = substep_seconds();
    let down = unit_or(ball.properties.pull + other.properties.pull, vec3f());
    let slant = down * dot(down, pair.aside) * SLANT * max(pair.overlap, 0.0) / stepping.ball_diameter;
    let away = unit_or(pair.away + slant, pair.away);
    let closing = -dot(pair.relative, away);
    let sliding = pair.relative + away * closing;
    let sprung = min(pair.overlap, DEEPEST_LOAD * pair.weight * seconds * seconds / SPRINGINESS);
    let load = FIRMNESS * max(closing + min(sprung, sprung * SPRINGINESS) / seconds, 0.0);
    let friction = (ball.properties.friction + other.properties.friction) / 2.0;
    let slowing = min(friction * load / max(length(sliding), 1e-20) + select(0.0, VISCOSITY, load > 0.0), GRIP);
    let mass_ratio = other.state.mass / (other.state.mass + ball.state.mass);
    let fraction = select(0.0, mass_ratio / max(contacts / STABLE_CONTACTS, 1.0), pair.is_resting);
    around.push += away * (pair.overlap - sprung) * FIRMNESS * fraction;
    around.load += (away * load - sliding * slowing) * fraction;
}
