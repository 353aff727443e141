// Contacts between particles that collide with each other as balls.

// All contacts are solved at once, so a resting one does only a fraction of its work in a substep.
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

// The sum of a ball's contacts of one kind.
struct ContactSum {
    push: vec3f,
    kick: vec3f,
    count: f32,
}

struct BallContacts {
    impacts: ContactSum,
    rests: ContactSum,
    first_impact: Contact,
}

// What a ball brings to each contact. It is read before the loop over them, where reading is slow.
struct Ball {
    position: vec3f,
    velocity: vec3f,
    mass: f32,
    bounce: f32,
    friction: f32,
    // Its acceleration's size and direction.
    weight: f32,
    down: vec3f,
}

fn ball_of(particle: ParticleRef) -> Ball {
    let stepped = particle.stepped;
    let pulled = acceleration_at(particle, Flock(), stepped.position, stepped.velocity, 0.0);
    let down = unit_or(pulled, vec3f());
    return Ball(stepped.position, stepped.velocity, mass(particle).x, bounce(particle).x, friction(particle).x, length(pulled), down);
}

// Meets a ball that it overlaps, or would within this substep. `straight` points away from that ball.
fn touch(contacts: ptr<function, BallContacts>, ball: Ball, other: Neighbour, straight: vec3f, aside: vec3f, overlap: f32) {
    let seconds = substep_seconds();
    let mass_ratio = other.mass / (other.mass + ball.mass);
    let relative = ball.velocity - other.velocity;
    // An overlap that is too deep to be new bears a load, which an impact would drop.
    let resting = resting_speed(ball.weight, 0.0);
    let strikes = -dot(relative, straight) > max(resting, 2.0 * resting + overlap / emitter.dt);
    let slant = ball.down * dot(ball.down, aside);
    let away = unit_or(straight + slant * select(SLANT * max(overlap, 0.0) / stepping.ball_diameter, 0.0, strikes), straight);
    let closing = -dot(relative, away);
    if overlap + max(closing, 0.0) * seconds <= 0.0 {
        return;
    }
    let sliding = relative + away * closing;
    let speed = max(length(sliding), 1e-20);
    if strikes {
        contacts.impacts.push += away * max(overlap, 0.0) * mass_ratio;
        contacts.impacts.kick += (away * closing * (1.0 + ball.bounce) - sliding * ball.friction) * mass_ratio;
        contacts.impacts.count += 1.0;
        let impact = Contact(ball.position - away * (stepping.ball_diameter - overlap) / 2.0, seconds);
        contacts.first_impact = first_contact(contacts.first_impact, impact);
    } else {
        let sprung = min(overlap, DEEPEST_LOAD * ball.weight * seconds * seconds / SPRINGINESS);
        let load = FIRMNESS * max(closing + min(sprung, sprung * SPRINGINESS) / seconds, 0.0);
        let slowing = min(ball.friction * load / speed + select(0.0, VISCOSITY, load > 0.0), GRIP);
        contacts.rests.push += away * (overlap - sprung) * FIRMNESS * mass_ratio;
        contacts.rests.kick += (away * load - sliding * slowing) * mass_ratio;
        contacts.rests.count += 1.0;
    }
}
