// A fast ball outruns its list of near balls. So before each substep it searches a hash of where all balls are now, and
// claims those that it strikes first.
//
// `sweeps` is zeroed for each step. After its header come a claim on each ball for the even substeps and for the odd
// ones, each ball's link to the next in its cell, and each cell's link to its first. A link holds the number of its
// substep, from 1, above a place.

// A ball is fast if it covers more than this fraction of its diameter in a step.
const FAST = 0.25;
// The most steps that a ball looks back for one that it has passed through.
const LONGEST_LOOK = 8.0;
// The most cells that it searches on each side.
const WIDEST_SWEEP = 12.0;
const PLACE_MASK = 0xffffffu;

// Kept in a ball's record.
struct StraightPath {
    // The time since its last impact, and the last part of that in which it may have passed through another unnoticed.
    seconds: f32,
    unsearched: f32,
}

fn load_straight_path(slot: u32) -> StraightPath {
    let row = bitcast<vec2f>(read_record(slot * RECORD_ROWS + ROW_STRAIGHT_PATH).xy);
    return StraightPath(row.x, row.y);
}

fn store_straight_path(slot: u32, path: StraightPath) {
    write_record(slot * RECORD_ROWS + ROW_STRAIGHT_PATH, bitcast<vec4u>(vec4f(path.seconds, path.unsearched, 0.0, 0.0)));
}

// At the end of a substep. `since_impact` is `ENDLESS` if it had none.
fn extend_straight_path(slot: u32, since_impact: f32) {
    let longest = LONGEST_LOOK * emitter.dt;
    let path = load_straight_path(slot);
    if since_impact < ENDLESS {
        store_straight_path(slot, StraightPath(min(since_impact, longest), min(since_impact, longest)));
    } else if path.seconds < longest || path.unsearched > substep_seconds() {
        store_straight_path(slot, StraightPath(path.seconds + substep_seconds(), substep_seconds()));
    }
}

fn is_fast(velocity: vec3f) -> bool {
    return length(velocity) * emitter.dt > FAST * stepping.ball_diameter;
}

// It need find only slower balls, since a faster one finds it.
fn sweep_metres(velocity: vec3f, seconds: f32) -> f32 {
    return stepping.ball_diameter + 2.0 * length(velocity) * seconds;
}

// The header sums the octaves by which fast balls' searches pass a diameter, in eighths, and counts those balls.
fn note_speed(velocity: vec3f) {
    if is_fast(velocity) {
        let octaves = log2(sweep_metres(velocity, substep_seconds()) / stepping.ball_diameter);
        atomicAdd(&sweeps[0], u32(8.0 * min(octaves, 16.0)));
        atomicAdd(&sweeps[1], 1u);
    }
}

// A cell is as wide as the usual search.
fn sweep_cell_metres() -> f32 {
    return 2.0 * stepping.ball_diameter * exp2(f32(atomicLoad(&sweeps[0]) / max(atomicLoad(&sweeps[1]), 1u)) / 8.0);
}

fn claim_word(place: u32, substep: u32) -> u32 {
    return SWEEPS_HEADER + 2u * place + substep % 2u;
}

fn link_word(place: u32) -> u32 {
    return SWEEPS_HEADER + 2u * stepping.slots + place;
}

fn cell_word(cell: vec3i) -> u32 {
    return link_word(stepping.slots) + cell_key(cell);
}

fn add_to_sweeps(place: u32, position: vec3f, substep: u32) {
    let cell = vec3i(floor(position / sweep_cell_metres()));
    atomicStore(&sweeps[link_word(place)], atomicExchange(&sweeps[cell_word(cell)], ((substep + 1u) << 24u) | place));
}

// The earliest claim wins.
fn claim(place: u32, claimant: u32, instant: f32) {
    let earliness = u32(clamp(64.0 * (1.0 - instant / INSTANTS), 1.0, 255.0));
    atomicMax(&sweeps[claim_word(place, stepping.substep)], (earliness << 24u) | claimant);
}

fn claimant_of(place: u32) -> u32 {
    let word = atomicLoad(&sweeps[claim_word(place, stepping.substep)]);
    return select(word & PLACE_MASK, NOWHERE, word == 0u);
}

// Whether they strike each other in this substep, or came together from outside while both went straight.
fn will_strike(pair: Pair, other_place: u32, unsearched: f32) -> bool {
    if pair.nearest_seconds > 0.0 || pair.entry_speed <= 2.0 * resting_speed(pair.weight, 0.0) {
        return pair.is_impact;
    }
    let seconds = min(unsearched, load_straight_path(slot_at(other_place)).seconds);
    let slack = 0.05 * stepping.ball_diameter / length(pair.relative);
    return pair.seconds > -seconds - slack && pair.nearest_seconds > -0.999 * seconds;
}

// Adds the partners that its list lacks.
fn sweep(ball: Ball, listed: Partners) -> Partners {
    atomicStore(&sweeps[claim_word(ball.place, stepping.substep + 1u)], 0u);
    if !is_fast(ball.state.velocity) || ball.state.mass <= 0.0 {
        return listed;
    }
    let unsearched = load_straight_path(slot_at(ball.place)).unsearched;
    let metres = sweep_metres(ball.state.velocity, max(unsearched, substep_seconds()));
    let cell_metres = sweep_cell_metres();
    let reach = min(metres / cell_metres, WIDEST_SWEEP);
    let low = vec3i(floor(ball.state.position / cell_metres - reach));
    let high = vec3i(floor(ball.state.position / cell_metres + reach));
    // It goes through all the balls instead if they are fewer than the cells.
    let count = pool[POOL_NEIGHBOURS];
    let tries_all = f32(count) < pow(min(2.0 * metres / cell_metres, 2.0 * WIDEST_SWEEP) + 1.0, 3.0);
    var partners = listed;
    var cell = low;
    var link = 0u;
    for (var round = 0u; select(cell.z <= high.z || link != 0u, round < count, tries_all); round++) {
        var place = round;
        if !tries_all {
            if link == 0u {
                link = atomicLoad(&sweeps[cell_word(cell)]);
                let wraps = vec3(cell.x == high.x, all(cell.xy == high.xy), false);
                cell = select(cell + vec3i(1, vec2i(wraps.xy)), low, wraps);
            } else {
                link = atomicLoad(&sweeps[link_word(link & PLACE_MASK)]);
            }
            link = select(0u, link, link >> 24u == stepping.substep + 1u);
            place = select(link & PLACE_MASK, ball.place, link == 0u);
        }
        if place != ball.place && distance(load_neighbour(place).position, ball.state.position) < metres {
            let other = load_ball(place);
            let pair = pair_of(ball, other);
            if other.state.mass > 0.0 && will_strike(pair, place, unsearched) {
                partners = with_partner(partners, place, pair.seconds);
            }
        }
    }
    if any(partners.places != listed.places) {
        claim(ball.place, partners.places.x, partners.instant);
        for (var index = 0; index < 3 && partners.places[index] != NOWHERE; index++) {
            claim(partners.places[index], ball.place, partners.instant);
        }
    }
    return partners;
}
