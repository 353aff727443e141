// A ball's impact in a substep: with one other, or with up to three that it meets at the same instant.

// Impacts within so small a part of a substep fall together.
const INSTANTS = 1024.0;
const NO_PARTNERS = Partners(vec4u(NOWHERE), ENDLESS);

// The balls that one meets first: the lowest places, in rising order, so that the order of a search does not matter.
struct Partners {
    places: vec4u,
    instant: f32,
}

fn with_partner(partners: Partners, place: u32, seconds: f32) -> Partners {
    let instant = round(seconds / substep_seconds() * INSTANTS);
    let kept = select(partners.places, vec4u(NOWHERE), instant < partners.instant);
    let is_new = instant <= partners.instant && all(kept != vec4u(place));
    let places = min(kept, max(vec4u(0u, kept.xyz), vec4u(place)));
    return Partners(select(kept, places, is_new), min(instant, partners.instant));
}

// One word counts a ball's partners and its resting contacts, and the next three are the partners.
fn store_partners(place: u32, partners: Partners, resting: u32) {
    let at = contacts_at(place) + LISTED_CONTACTS;
    let count = dot(vec4u(partners.places != vec4u(NOWHERE)), vec4u(1u));
    pool[at] = (resting << 3u) | count;
    pool[at + 1u] = partners.places.x;
    if count > 1u {
        pool[at + 2u] = partners.places.y;
        pool[at + 3u] = partners.places.z;
    }
}

fn resting_contacts(place: u32) -> f32 {
    return f32(pool[contacts_at(place) + LISTED_CONTACTS] >> 3u);
}

fn partner_count(place: u32) -> u32 {
    return pool[contacts_at(place) + LISTED_CONTACTS] & 7u;
}

fn partner_of(place: u32) -> u32 {
    let claimant = claimant_of(place);
    return select(claimant, pool[contacts_at(place) + LISTED_CONTACTS + 1u], claimant == NOWHERE);
}

// The balls of one impact. Each of them finds the same.
struct Meeting {
    middle: u32,
    others: vec3u,
    // Of the others; 0 if there is no impact.
    count: u32,
}

fn meeting_of(place: u32) -> Meeting {
    let partner = partner_of(place);
    if partner == NOWHERE {
        return Meeting();
    }
    let middle = select(partner, place, partner_count(place) > 1u);
    let count = partner_count(middle);
    if count == 2u || count == 3u {
        let at = contacts_at(middle) + LISTED_CONTACTS + 1u;
        let others = vec3u(pool[at], pool[at + 1u], pool[at + 2u]);
        var is_agreed = any(others == vec3u(partner_of(middle))) && (place == middle || any(others == vec3u(place)));
        for (var index = 0u; index < count; index++) {
            is_agreed &= partner_of(others[index]) == middle && partner_count(others[index]) < 2u;
        }
        if is_agreed {
            return Meeting(middle, others, count);
        }
    }
    return Meeting(min(place, partner), vec3u(max(place, partner)), u32(partner_of(partner) == place));
}

// The impulses along the normals that stop the others from closing on the middle ball, by projected Gauss-Seidel.
// `response` gives the speeds at which impulses part them.
fn stopping_impulses(response: mat3x3f, closing: vec3f, rounds: u32) -> vec3f {
    var impulses = vec3f();
    for (var round = 0u; round < rounds; round++) {
        impulses.x = max(impulses.x + (closing.x - dot(response[0], impulses)) / response[0].x, 0.0);
        impulses.y = max(impulses.y + (closing.y - dot(response[1], impulses)) / response[1].y, 0.0);
        impulses.z = max(impulses.z + (closing.z - dot(response[2], impulses)) / response[2].z, 0.0);
    }
    // Scaled so, twice these keep the energy however far the rounds have got.
    return impulses * dot(impulses, closing) / max(dot(impulses, response * impulses), 1e-30);
}

fn in_column(column: vec3f, v: vec3f) -> mat3x3f {
    return mat3x3f(v * column.x, v * column.y, v * column.z);
}

// Masses are in units of the middle ball's, and impulses are those on it.
fn strike(around: ptr<function, Surroundings>, place: u32) {
    let meeting = meeting_of(place);
    if meeting.count == 0u {
        return;
    }
    let middle = load_ball(meeting.middle);
    var normals = mat3x3f();
    var frictions = mat3x3f();
    var closing = vec3f();
    var lightness = vec3f(1.0);
    var bounce = ENDLESS;
    var seconds = 0.0;
    for (var index = 0u; index < meeting.count; index++) {
        let other = load_ball(meeting.others[index]);
        let pair = pair_of(middle, other);
        // One that has passed through the other goes all the way back.
        seconds = select(max(pair.seconds, -LATEST_MADE_UP * emitter.dt), pair.seconds, pair.nearest_seconds <= 0.0);
        let normal = unit_or(middle.state.position - other.state.position + pair.relative * seconds, pair.away);
        let speed = -dot(pair.relative, normal);
        let sliding = pair.relative + normal * speed;
        let friction = (middle.properties.friction + other.properties.friction) / 2.0;
        // One that its weight alone explains emits no event, and its friction is that of sliding.
        let is_heard = speed > resting_speed(pair.weight, 0.0);
        let slowing = select(clamp(friction * speed / max(length(sliding), 1e-20), 0.0, 1.0), friction, is_heard);
        let ratio = middle.state.mass / other.state.mass;
        let is_own = vec3u(index) == vec3u(0u, 1u, 2u);
        normals += in_column(vec3f(is_own), normal);
        frictions += in_column(vec3f(is_own), -sliding * slowing / (1.0 + ratio) / f32(meeting.count));
        closing = select(closing, vec3f(speed), is_own);
        lightness = select(lightness, vec3f(ratio), is_own);
        bounce = min(bounce, (middle.properties.bounce + other.properties.bounce) / 2.0);
        if is_heard && (place == middle.place || place == other.place) {
            let point = middle.state.position + middle.state.velocity * seconds - normal * stepping.ball_diameter / 2.0;
            around.first_impact = Contact(point, substep_seconds() - max(seconds, 0.0));
        }
    }
    let response = transpose(normals) * normals + mat3x3f(lightness.x, 0.0, 0.0, 0.0, lightness.y, 0.0, 0.0, 0.0, lightness.z);
    let impulses = (1.0 + bounce) * stopping_impulses(response, closing, select(1u, 8u, meeting.count > 1u));
    let shares = select(-lightness * vec3f(meeting.others == vec3u(place)), vec3f(1.0), place == middle.place);
    around.impulse = normals * (impulses * shares) + frictions * shares;
    // The substep moves it at its new velocity from the start.
    around.push -= around.impulse * seconds;
    around.since_impact = substep_seconds() - seconds;
}
