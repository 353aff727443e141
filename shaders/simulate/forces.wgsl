// The built-in forces, one for each row of `FORCES`.
// A force reads the particle's `position` and `velocity`, which an integrator may have moved ahead.

const ALL_FORCES = NOWHERE;

struct TotalForce {
    force: vec3f,
    // The `NOT_FINITE_` code of the first force that gave such a value, or 0.
    first_not_finite: u32,
}

// The factors of −v, −speed × v and −x in the built-in forces.
struct Resistance {
    drag: f32,
    quadratic_drag: f32,
    stiffness: f32,
}

fn force_gravity(particle: ParticleRef, flock: Flock, g: vec3f, unused: f32) -> vec3f {
    return g * mass(particle).x;
}

fn force_wind(particle: ParticleRef, flock: Flock, wind: vec3f, strength: f32) -> vec3f {
    return strength * (wind - particle.velocity);
}

fn force_linear_drag(particle: ParticleRef, flock: Flock, k: vec3f, unused: f32) -> vec3f {
    return -k.x * particle.velocity;
}

fn force_quadratic_drag(particle: ParticleRef, flock: Flock, k: vec3f, unused: f32) -> vec3f {
    return -k.x * length(particle.velocity) * particle.velocity;
}

fn force_attract(particle: ParticleRef, flock: Flock, point: vec3f, strength: f32) -> vec3f {
    return strength * unit_or(point - particle.position, vec3f());
}

fn force_spring(particle: ParticleRef, flock: Flock, point: vec3f, k: f32) -> vec3f {
    return k * (point - particle.position);
}

fn force_vortex(particle: ParticleRef, flock: Flock, axis: vec3f, strength: f32) -> vec3f {
    return strength * unit_or(cross(axis, particle.position - emitter.to_world[3].xyz), vec3f());
}

fn force_turbulence(particle: ParticleRef, flock: Flock, strength: vec3f, metres: f32) -> vec3f {
    // The field drifts, so that no eddy keeps its particles for good.
    return strength.x * curl(particle.position / max(abs(metres), 1e-6) + vec3f(0.0, -0.1, 0.04) * (EPOCH * f32(emitter.epochs) + particle.t));
}

fn force_seek(particle: ParticleRef, flock: Flock, point: vec3f, speed: f32) -> vec3f {
    return speed * unit_or(point - particle.position, vec3f()) - particle.velocity;
}

fn force_separate(particle: ParticleRef, flock: Flock, radius: vec3f, strength: f32) -> vec3f {
    return strength * flock.crowding;
}

fn force_align(particle: ParticleRef, flock: Flock, radius: vec3f, strength: f32) -> vec3f {
    let heading = flock.heading;
    return select(vec3f(), strength * (heading.xyz / heading.w - particle.velocity), heading.w > 0.0);
}

fn force_cohere(particle: ParticleRef, flock: Flock, radius: vec3f, strength: f32) -> vec3f {
    let centre = flock.centre;
    return select(vec3f(), strength * centre.xyz / centre.w, centre.w > 0.0);
}

// `link` holds the rest length and the damping. Both factors are cut to what a substep can follow.
fn force_chain(particle: ParticleRef, flock: Flock, link: vec3f, k: f32) -> vec3f {
    let seconds = substep_seconds();
    let stiffness = min(k, mass(particle).x * pow(CHAIN_RADIANS / (2.0 * seconds), 2.0));
    let damping = min(link.y, mass(particle).x * CHAIN_DAMPING / seconds);
    var total = vec3f();
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let other = other_particle(particle.number + side);
        let gap = other.position - particle.position;
        let along = unit_or(gap, vec3f());
        let tension = stiffness * (dot(gap, along) - link.x) + damping * dot(other.velocity - particle.velocity, along);
        total += select(vec3f(), tension * along, other.alive);
    }
    return total;
}

// The sum of the emitter's forces, or the one of an index.
fn total_force(particle: ParticleRef, flock: Flock, wanted: u32) -> TotalForce {
    var total: TotalForce;
    // {forces}
    return total;
}

fn add_force(total: TotalForce, wanted: u32, index: u32, force: vec3f) -> TotalForce {
    let is_first = total.first_not_finite == 0u && !finite3(force);
    return TotalForce(
        total.force + select(vec3f(), force, wanted == ALL_FORCES || wanted == index),
        select(total.first_not_finite, NOT_FINITE_FORCE + index, is_first),
    );
}

fn resistance() -> Resistance {
    let factors = data[ROW_RESISTANCE];
    return Resistance(factors.x, factors.y, factors.z);
}
