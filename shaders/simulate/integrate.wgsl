// The integrators, which turn the forces of a step into motion.

// `auto` takes Euler's step while drag takes less than this fraction of the speed in it, and springs swing through
// fewer radians than this.
const GENTLE_DRAG = 0.02;
const GENTLE_SWING = 0.1;
const STAGES = select(2u, 4u, INTEGRATOR == INTEGRATOR_RK4);
const IS_RUNGE_KUTTA = INTEGRATOR == INTEGRATOR_MIDPOINT || INTEGRATOR == INTEGRATOR_RK4;

// The end of a step.
struct Motion {
    position: vec3f,
    velocity: vec3f,
    // Euler's velocities belong to the middle of a step. The velocity along the path lies this many steps ahead.
    lead: f32,
}

// A Runge-Kutta step between two stages.
struct Stages {
    start_position: vec3f,
    start_velocity: vec3f,
    // The weighted sums of the rates so far.
    velocities: vec3f,
    accelerations: vec3f,
}

// The acceleration at a state `seconds` into the step.
fn acceleration_at(particle: ParticleRef, flock: Flock, position: vec3f, velocity: vec3f, seconds: f32) -> vec3f {
    var trial = *particle;
    set_moment(&trial, trial.age + select(0.0, seconds, AGING), trial.t + seconds);
    trial.position = position;
    trial.velocity = velocity;
    let constant = transform_vector(emitter.to_world, posed_direction(particle, particle.launch.acceleration));
    let total = total_force(&trial, flock, ALL_FORCES);
    blame(particle, select(0u, total.first_not_finite, finite3(position + velocity)));
    return total.force / mass(particle).x + constant;
}

fn integrate(particle: ParticleRef, flock: Flock, h: f32) -> Motion {
    let x = particle.stepped.position;
    let v = particle.stepped.velocity;
    if INTEGRATOR == INTEGRATOR_NONE {
        return Motion(x, v, 0.0);
    }
    if IS_RUNGE_KUTTA {
        // The stages are a loop, so that a driver compiles the forces once.
        var stages = Stages(x, v, vec3f(), vec3f());
        var state = Motion(x, v, 0.0);
        for (var stage = 0u; stage < STAGES; stage++) {
            state = take_stage(particle, flock, &stages, stage, state, h);
        }
        return state;
    }
    let a = acceleration_at(particle, flock, x, v, 0.0);
    if INTEGRATOR == INTEGRATOR_EXPLICIT_EULER {
        return Motion(x + v * h, v + a * h, -0.5);
    }
    let next_v = v + a * h;
    if INTEGRATOR == INTEGRATOR_AUTO && RESISTED {
        let given = resistance();
        let laws = max(vec3f(given.drag, given.quadratic_drag, given.stiffness), vec3f()) / mass(particle).x;
        var drag = laws.x;
        if QUADRATIC_DRAG {
            drag += laws.y * max(length(v), length(next_v));
        }
        let swing = laws.z * h * h;
        // A force that varies with the position would gain energy from being held through a step, as under the explicit
        // Euler method. Beside one, only the velocity is solved for, as long as Euler's step can follow.
        let keeps_euler = FIELDS && max(drag * h, swing) < 1.0;
        if drag * h > GENTLE_DRAG || (swing > GENTLE_SWING * GENTLE_SWING && !keeps_euler) {
            let exact = move_exactly(x, v, a, Resistance(laws.x, laws.y, select(laws.z, 0.0, keeps_euler)), h);
            return Motion(select(exact.position, x + exact.velocity * h, keeps_euler), exact.velocity, select(0.0, 0.5, keeps_euler));
        }
    }
    return Motion(x + next_v * h, next_v, 0.5);
}

// The stages lie at 0, h / 2, h / 2 and h.
fn stage_seconds(stage: u32, h: f32) -> f32 {
    return f32((stage + 1u) / 2u) * h / 2.0;
}

// From the state at one stage gives that at the next, and after the last one the step's end.
fn take_stage(particle: ParticleRef, flock: Flock, stages: ptr<function, Stages>, stage: u32, state: Motion, h: f32) -> Motion {
    let a = acceleration_at(particle, flock, state.position, state.velocity, stage_seconds(stage, h));
    let weight = select(f32(stage), select(1.0, 2.0, stage == 1u || stage == 2u) / 6.0, INTEGRATOR == INTEGRATOR_RK4);
    stages.velocities += weight * state.velocity;
    stages.accelerations += weight * a;
    let is_last = stage + 1u == STAGES;
    let ahead = select(stage_seconds(stage + 1u, h), h, is_last);
    let position = stages.start_position + select(state.velocity, stages.velocities, is_last) * ahead;
    return Motion(position, stages.start_velocity + select(a, stages.accelerations, is_last) * ahead, 0.0);
}

// Solves drag and springs in closed form, with the other forces held as they are. `laws` are for each kilogram.
fn move_exactly(start: vec3f, start_velocity: vec3f, acceleration: vec3f, laws: Resistance, h: f32) -> Motion {
    let speed = length(start_velocity);
    let undragged = acceleration + (laws.drag + laws.quadratic_drag * speed) * start_velocity;
    if !QUADRATIC_DRAG {
        return oscillate(Motion(start, start_velocity, 0.0), undragged, laws.drag, laws.stiffness, h);
    }
    // Quadratic drag is linear over a part of the step in which the speed falls by a fifth or so.
    var motion = Motion(start, start_velocity, 0.0);
    var left = h;
    for (var parts = clamp(ceil(5.0 * log(1.0 + laws.quadratic_drag * speed * h)), 1.0, 32.0); parts > 0.5; parts -= 1.0) {
        let rate = laws.quadratic_drag * length(motion.velocity);
        let part = select(left / parts, (pow(1.0 + rate * left, 1.0 / parts) - 1.0) / rate, rate * left > 0.1 && parts > 1.5);
        let pull = undragged - laws.stiffness * (motion.position - start);
        let drag = laws.drag + laws.quadratic_drag * mean_speed(motion.velocity, pull, laws, part);
        motion = oscillate(motion, pull, drag, laws.stiffness, part);
        left -= part;
    }
    return motion;
}

// The speed at which a linear drag does over some seconds what the quadratic one does.
fn mean_speed(velocity: vec3f, pull: vec3f, laws: Resistance, seconds: f32) -> f32 {
    let before = length(velocity);
    // A fall from rest follows a hyperbolic tangent, which this approximates.
    let settling = seconds * inverseSqrt(1.0 + laws.quadratic_drag * length(pull) * seconds * seconds);
    let after = length(velocity + pull * settling) / (1.0 + (laws.drag + laws.quadratic_drag * before) * settling);
    let gaining = mix(before, after, 1.0 - 0.5 * settling / max(seconds, 1e-20));
    return select(gaining, sqrt(before * after), after < before);
}

// The motion under y'' = pull − drag × y' − stiffness × y, where y starts at 0.
fn oscillate(start: Motion, pull: vec3f, drag: f32, stiffness: f32, seconds: f32) -> Motion {
    let damping = drag * seconds;
    let swing = stiffness * seconds * seconds;
    let response = responses(damping, swing);
    let kept = 1.0 - damping * response.x - swing * response.y;
    let position = start.position + (start.velocity * response.x + pull * seconds * response.y) * seconds;
    return Motion(position, start.velocity * kept + pull * seconds * response.x, 0.0);
}

// How far a unit velocity, and a unit acceleration, move a damped oscillator in a unit of time.
fn responses(damping: f32, swing: f32) -> vec2f {
    // The closed forms cancel badly near 0, where the series is quick to converge.
    let second = -damping;
    let third = -damping * second - swing;
    let fourth = -damping * third - swing * second;
    let fifth = -damping * fourth - swing * third;
    let sixth = -damping * fifth - swing * fourth;
    let seventh = -damping * sixth - swing * fifth;
    if max(damping * damping, swing) < 0.25 {
        return vec2f(1.0, 0.5) + second / vec2f(2.0, 6.0) + third / vec2f(6.0, 24.0) + fourth / vec2f(24.0, 120.0)
            + fifth / vec2f(120.0, 720.0) + sixth / vec2f(720.0, 5040.0) + seventh / vec2f(5040.0, 40320.0);
    }
    let decay = damping / 2.0;
    if !SPRUNG {
        let coasted = mean_decay(damping);
        return vec2f(coasted, (1.0 - coasted) / damping);
    }
    let root = sqrt(abs(decay - sqrt(swing))) * sqrt(decay + sqrt(swing));
    if decay < sqrt(swing) {
        // Scaled to a unit length, so that a driver's coarse sine cannot pump a spring up.
        let phase = normalize(vec2f(cos(root), sin(root)));
        let sine = select(phase.y / root, 1.0 - root * root / 6.0, root < 0.05);
        return vec2f(exp(-decay) * sine, (1.0 - exp(-decay) * (phase.x + decay * sine)) / swing);
    }
    let fast = decay + root;
    let slow = swing / fast;
    let coasted = exp(-slow) * mean_decay(fast - slow);
    return vec2f(coasted, (mean_decay(slow) - coasted) / fast);
}

// The mean of e^−x from 0 to `end`.
fn mean_decay(end: f32) -> f32 {
    return select((1.0 - exp(-end)) / end, 1.0 - end * (0.5 - end * (1.0 / 6.0 - end / 24.0)), end < 0.05);
}
