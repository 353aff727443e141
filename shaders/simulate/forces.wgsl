// The built-in forces, one for each row of `FORCES`, and the integrators.
// A force reads the particle's `position` and `velocity`, which an integrator may have moved ahead.

const ALL_FORCES = NOWHERE;

struct ForceContext {
    flock: Flock,
    // How far into the step the integrator asks.
    seconds_ahead: f32,
}

fn force_gravity(particle: ParticleRef, context: ForceContext, g: vec3f, unused: f32) -> vec3f {
    return g * mass(particle).x;
}

fn force_wind(particle: ParticleRef, context: ForceContext, wind: vec3f, strength: f32) -> vec3f {
    return strength * (wind - particle.velocity);
}

fn force_linear_drag(particle: ParticleRef, context: ForceContext, k: vec3f, unused: f32) -> vec3f {
    return -k.x * particle.velocity;
}

fn force_quadratic_drag(particle: ParticleRef, context: ForceContext, k: vec3f, unused: f32) -> vec3f {
    return -k.x * length(particle.velocity) * particle.velocity;
}

fn force_attract(particle: ParticleRef, context: ForceContext, point: vec3f, strength: f32) -> vec3f {
    return strength * unit_or(point - particle.position, vec3f());
}

fn force_spring(particle: ParticleRef, context: ForceContext, point: vec3f, k: f32) -> vec3f {
    return k * (point - particle.position);
}

fn force_vortex(particle: ParticleRef, context: ForceContext, axis: vec3f, strength: f32) -> vec3f {
    return strength * unit_or(cross(axis, particle.position - emitter.to_world[3].xyz), vec3f());
}

fn force_turbulence(particle: ParticleRef, context: ForceContext, strength: vec3f, metres: f32) -> vec3f {
    // The field drifts, so that no eddy keeps its particles for good.
    return strength.x * curl(particle.position / max(abs(metres), 1e-6) + vec3f(0.0, -0.1, 0.04) * particle.t);
}

fn force_seek(particle: ParticleRef, context: ForceContext, point: vec3f, speed: f32) -> vec3f {
    return speed * unit_or(point - particle.position, vec3f()) - particle.velocity;
}

fn force_separate(particle: ParticleRef, context: ForceContext, radius: vec3f, strength: f32) -> vec3f {
    return strength * context.flock.crowding;
}

fn force_align(particle: ParticleRef, context: ForceContext, radius: vec3f, strength: f32) -> vec3f {
    let heading = context.flock.heading;
    return select(vec3f(), strength * (heading.xyz / heading.w - particle.velocity), heading.w > 0.0);
}

fn force_cohere(particle: ParticleRef, context: ForceContext, radius: vec3f, strength: f32) -> vec3f {
    let centre = context.flock.centre;
    return select(vec3f(), strength * centre.xyz / centre.w, centre.w > 0.0);
}

// Each link looks a quarter of a substep ahead along itself. That damps the shivers that steps would pump up.
fn force_chain(particle: ParticleRef, context: ForceContext, rest_length: vec3f, k: f32) -> vec3f {
    let seconds = substep_seconds();
    let stable = min(k, 0.5 * mass(particle).x / (seconds * seconds));
    var total = vec3f();
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let link = other_particle(particle.number + side);
        let gap = link.position + link.velocity * context.seconds_ahead - particle.position;
        let along = unit_or(gap, vec3f());
        let stretch = dot(gap + (link.velocity - particle.velocity) * seconds / 4.0, along) - rest_length.x;
        total += select(vec3f(), stable * stretch * along, link.alive);
    }
    return total;
}

// The sum of the emitter's forces, or the one of an index.
fn total_force(particle: ParticleRef, context: ForceContext, wanted: u32) -> vec3f {
    var total = vec3f();
    // {forces}
    return total;
}

fn if_wanted(wanted: u32, index: u32, force: vec3f) -> vec3f {
    return select(vec3f(), force, wanted == ALL_FORCES || wanted == index);
}

// The acceleration at a state `seconds` into the step.
fn acceleration_at(particle: ParticleRef, flock: Flock, position: vec3f, velocity: vec3f, seconds: f32) -> vec3f {
    var trial = *particle;
    set_moment(&trial, trial.age + select(0.0, seconds, AGING), trial.t + seconds);
    trial.position = position;
    trial.velocity = velocity;
    let constant = transform_vector(emitter.to_world, posed_direction(particle, particle.launch.acceleration));
    return total_force(&trial, ForceContext(flock, seconds), ALL_FORCES) / mass(particle).x + constant;
}

fn integrate(particle: ParticleRef, flock: Flock, h: f32) {
    if INTEGRATOR == INTEGRATOR_NONE {
        return;
    }
    if INTEGRATOR == INTEGRATOR_MIDPOINT || INTEGRATOR == INTEGRATOR_RK4 {
        runge_kutta(particle, flock, h);
        return;
    }
    let x = particle.stepped.position;
    let v = particle.stepped.velocity;
    let next_v = v + acceleration_at(particle, flock, x, v, 0.0) * h;
    particle.stepped.velocity = next_v;
    particle.stepped.position = x + select(next_v, v, INTEGRATOR == INTEGRATOR_EXPLICIT_EULER) * h;
}

// The stages are a loop, so that a driver compiles the forces once.
fn runge_kutta(particle: ParticleRef, flock: Flock, h: f32) {
    const STAGES = select(2u, 4u, INTEGRATOR == INTEGRATOR_RK4);
    let x = particle.stepped.position;
    let v = particle.stepped.velocity;
    var stage_v = vec3f();
    var stage_a = vec3f();
    var sum_v = vec3f();
    var sum_a = vec3f();
    for (var stage = 0u; stage < STAGES; stage++) {
        // The stages lie at 0, h / 2, h / 2 and h, and weigh 1, 2, 2 and 1.
        let ahead = f32((stage + 1u) / 2u) * h / 2.0;
        let weight = select(1.0, 2.0, stage == 1u || stage == 2u);
        let stage_x = x + stage_v * ahead;
        stage_v = v + stage_a * ahead;
        stage_a = acceleration_at(particle, flock, stage_x, stage_v, ahead);
        sum_v += weight * stage_v;
        sum_a += weight * stage_a;
    }
    particle.stepped.position = x + select(stage_v * h, sum_v * h / 6.0, INTEGRATOR == INTEGRATOR_RK4);
    particle.stepped.velocity = v + select(stage_a * h, sum_a * h / 6.0, INTEGRATOR == INTEGRATOR_RK4);
}
