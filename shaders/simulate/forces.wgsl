// The built-in forces, one for each row of `FORCES`, and the integrators. A force reads `in_position` and `in_velocity`.

var<private> explained_force: vec3f;
// How far into the step an integrator asks.
var<private> seconds_ahead: f32;

fn force_gravity(g: vec3f, unused: f32) -> vec3f {
    return g * mass().x;
}

fn force_wind(wind: vec3f, strength: f32) -> vec3f {
    return strength * (wind - in_velocity);
}

fn force_linear_drag(k: vec3f, unused: f32) -> vec3f {
    return -k.x * in_velocity;
}

fn force_quadratic_drag(k: vec3f, unused: f32) -> vec3f {
    return -k.x * length(in_velocity) * in_velocity;
}

fn force_attract(point: vec3f, strength: f32) -> vec3f {
    return strength * unit_or(point - in_position, vec3f());
}

fn force_spring(point: vec3f, k: f32) -> vec3f {
    return k * (point - in_position);
}

fn force_vortex(axis: vec3f, strength: f32) -> vec3f {
    return strength * unit_or(cross(axis, in_position - job.frame[3].xyz), vec3f());
}

fn force_turbulence(strength: vec3f, metres: f32) -> vec3f {
    // The field drifts, so that no eddy keeps its particles for good.
    return strength.x * curl(in_position / max(abs(metres), 1e-6) + vec3f(0.0, -0.1, 0.04) * in_t);
}

fn force_seek(point: vec3f, speed: f32) -> vec3f {
    return speed * unit_or(point - in_position, vec3f()) - in_velocity;
}

fn force_separate(radius: vec3f, strength: f32) -> vec3f {
    return strength * crowding;
}

fn force_align(radius: vec3f, strength: f32) -> vec3f {
    return select(vec3f(), strength * (heading.xyz / heading.w - in_velocity), heading.w > 0.0);
}

fn force_cohere(radius: vec3f, strength: f32) -> vec3f {
    return select(vec3f(), strength * centre.xyz / centre.w, centre.w > 0.0);
}

// Each link looks a quarter of a substep ahead along itself. That damps the shivers that steps would pump up.
fn force_chain(rest_length: vec3f, k: f32) -> vec3f {
    let seconds = substep_seconds();
    let stable = min(k, 0.5 * mass().x / (seconds * seconds));
    var total = vec3f();
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let link = other_particle(in_id + side);
        let gap = link.position + link.velocity * seconds_ahead - in_position;
        let along = unit_or(gap, vec3f());
        let stretch = dot(gap + (link.velocity - in_velocity) * seconds / 4.0, along) - rest_length.x;
        total += select(vec3f(), stable * stretch * along, link.alive);
    }
    return total;
}

fn noted(index: u32, force: vec3f) -> vec3f {
    explained_force = select(explained_force, force, index == job.repeat);
    return force;
}

// The acceleration at a state `seconds` into the step.
fn pull(point: vec3f, speed: vec3f, seconds: f32) -> vec3f {
    let now = vec3f(in_age, in_p, in_t);
    enter(in_age + select(0.0, seconds, AGING), in_t + seconds);
    in_position = point;
    in_velocity = speed;
    seconds_ahead = seconds;
    var total = vec3f();
    // {forces}
    leave(now, vec4f());
    return total / mass().x + aimed(job.frame, posed_direction(launched.acceleration));
}

fn integrate(h: f32) {
    let x = stepped_position;
    let v = stepped_velocity;
    if INTEGRATOR == INTEGRATOR_NONE {
        return;
    }
    let a = pull(x, v, 0.0);
    stepped_velocity = v + a * h;
    stepped_position = x + select(stepped_velocity, v, INTEGRATOR == INTEGRATOR_EXPLICIT_EULER) * h;
    if INTEGRATOR == INTEGRATOR_MIDPOINT || INTEGRATOR == INTEGRATOR_RK4 {
        let v2 = v + a * h / 2.0;
        let a2 = pull(x + v * h / 2.0, v2, h / 2.0);
        stepped_position = x + v2 * h;
        stepped_velocity = v + a2 * h;
        if INTEGRATOR == INTEGRATOR_RK4 {
            let v3 = v + a2 * h / 2.0;
            let a3 = pull(x + v2 * h / 2.0, v3, h / 2.0);
            let v4 = v + a3 * h;
            let a4 = pull(x + v3 * h, v4, h);
            stepped_position = x + (v + 2.0 * (v2 + v3) + v4) * h / 6.0;
            stepped_velocity = v + (a + 2.0 * (a2 + a3) + a4) * h / 6.0;
        }
    }
}

// Writes force number `job.repeat` on the particle `job.wanted`, for the inspector's arrows.
@compute @workgroup_size(GROUP)
fn explain_force(@builtin(global_invocation_id) at: vec3u) {
    let place = start_thread(at);
    if place >= pool[POOL_LISTED] {
        return;
    }
    slot = slot_at(place);
    load_record();
    if id == job.wanted {
        enter(stepped_age, job.time);
        in_dt = job.dt;
        if CROWDED {
            meet_neighbours(stepped_position);
        }
        pull(stepped_position, stepped_velocity, 0.0);
        inbox[job.repeat] = pack(explained_force, 0.0);
    }
}
