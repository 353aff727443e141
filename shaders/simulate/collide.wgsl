// Collisions with the scene. A step's whole path is tested, so that nothing passes through a thin thing.

// {fn load_collider: load ColliderPose from data}

// The gap left at a surface, so that rounding cannot put a particle behind it.
const SKIN = 1e-4;
const DISTANCE_SKIN = 1e-3;
const MISS = 2.0;
const NO_CONTACT = Contact(vec3f(), -1.0);

struct Hit {
    // The fraction of the path before it, or `MISS`.
    along: f32,
    point: vec3f,
    normal: vec3f,
    surface_velocity: vec3f,
}

fn first_contact(first: Contact, second: Contact) -> Contact {
    if first.seconds_to_step_end < 0.0 {
        return second;
    }
    return first;
}

fn earlier(a: Hit, b: Hit) -> Hit {
    if b.along < a.along {
        return b;
    }
    return a;
}

fn largest_axis(v: vec3f) -> vec3f {
    let y = v.y >= max(v.x, v.z);
    let x = !y && v.x >= v.z;
    return vec3f(vec3<bool>(x, y, !x && !y));
}

fn hit_box(start: vec3f, end: vec3f, reach: vec3f) -> Hit {
    let path = end - start;
    if all(abs(start) < reach) {
        let axis = largest_axis(abs(start) - reach);
        let normal = axis * select(vec3f(1.0), vec3f(-1.0), start < vec3f());
        return Hit(0.0, start * (1.0 - axis) + normal * reach, normal, vec3f());
    }
    let towards = select(vec3f(1.0), vec3f(-1.0), path < vec3f());
    let pace = towards / max(abs(path), vec3f(1e-20));
    let enters = (-towards * reach - start) * pace;
    let leaves = (towards * reach - start) * pace;
    let along = max(enters.x, max(enters.y, enters.z));
    let hits = along >= 0.0 && along <= min(min(leaves.x, 1.0), min(leaves.y, leaves.z));
    return Hit(select(MISS, along, hits), start + path * along, -towards * largest_axis(enters), vec3f());
}

fn hit_ball(start: vec3f, end: vec3f, reach: vec3f) -> Hit {
    let origin = start / reach;
    let path = (end - start) / reach;
    let outside = dot(origin, origin) - 1.0;
    let closing = -dot(origin, path);
    let root = closing * closing - dot(path, path) * outside;
    var along = 0.0;
    if outside > 0.0 {
        along = select(MISS, outside / (closing + sqrt(root)), closing > 0.0 && root >= 0.0);
    }
    let out = unit_or(origin + path * min(along, 1.0), vec3f(0.0, 1.0, 0.0));
    return Hit(select(MISS, along, along <= 1.0), out * reach, normalize(out / reach), vec3f());
}

// The path is taken into the collider's frame, so a moving collider sweeps up what lies in its way.
fn hit_shape(collider: ColliderPose, is_ball: bool, radius: f32, start: vec3f, end: vec3f, first: bool) -> Hit {
    let conjugate = vec4f(-1.0, -1.0, -1.0, 1.0);
    let rotation_at_start = select(collider.rotation, collider.previous_rotation, first);
    let position_at_start = select(collider.position, collider.previous_position, first);
    let local_start = rotate(rotation_at_start * conjugate, start - position_at_start);
    let local_end = rotate(collider.rotation * conjugate, end - collider.position);
    let reach = collider.half_size + radius;
    var hit: Hit;
    if is_ball {
        hit = hit_ball(local_start, local_end, reach);
    } else {
        hit = hit_box(local_start, local_end, reach);
    }
    let point = rotate(collider.rotation, hit.point) + collider.position;
    let normal = rotate(collider.rotation, hit.normal);
    let was = rotate(collider.previous_rotation, hit.point) + collider.previous_position;
    return Hit(hit.along, point + normal * SKIN, normal, (point - was) / substep_seconds());
}

fn distance_at(particle: ParticleRef, point: vec3f) -> f32 {
    particle.position = point;
    var nearest = ENDLESS;
    // {distances}
    return nearest - collide_radius(particle).x;
}

// Sphere tracing. A path that grazes the surface for long is judged by its end.
fn hit_distance(particle: ParticleRef, start: vec3f, end: vec3f) -> Hit {
    let metres = max(distance(start, end), 1e-9);
    var along = 0.0;
    var gap = 0.0;
    for (var march = 0; march <= 32; march++) {
        gap = distance_at(particle, mix(start, end, along));
        if gap < DISTANCE_SKIN / 4.0 || along == 1.0 {
            break;
        }
        along = select(min(along + gap / metres, 1.0), 1.0, march == 31);
    }
    let point = mix(start, end, along);
    // The slope by four corners of a tetrahedron, taken on the side that the particle comes from.
    let before = point - (end - start) / metres * DISTANCE_SKIN;
    var slope = vec3f();
    for (var corner = 0u; corner < 4u; corner++) {
        let way = vec3f(((vec3u(corner) >> vec3u(0u, 1u, 0u)) ^ vec3u(0u, 0u, corner >> 1u)) & vec3u(1u)) * 2.0 - 1.0;
        slope += way * distance_at(particle, before + way * DISTANCE_SKIN);
    }
    let normal = unit_or(slope, vec3f(0.0, 1.0, 0.0));
    return Hit(select(MISS, along, gap < DISTANCE_SKIN / 4.0), point + normal * (DISTANCE_SKIN - gap), normal, vec3f());
}

fn first_hit(particle: ParticleRef, start: vec3f, end: vec3f, first: bool) -> Hit {
    var hit = Hit(MISS, end, vec3f(), vec3f());
    let radius = collide_radius(particle).x;
    // {colliders}
    if DISTANCE_COLLIDER {
        hit = earlier(hit, hit_distance(particle, start, end));
    }
    return hit;
}

// The speed into a surface that an acceleration alone explains, by two steps and a fall through the skin.
// Up to it a particle rests: it does not bounce, and raises no event.
fn resting_speed(weight: f32, skin: f32) -> f32 {
    return 2.0 * (weight * emitter.dt + sqrt(weight * skin)) + 1e-3;
}

// `weight` is the acceleration that forces and neighbours gave it on this way. Gives the first impact.
fn collide(particle: ParticleRef, step_start: vec3f, weight: vec3f, seconds: f32) -> Contact {
    var start = step_start;
    var left = seconds;
    var first_impact = NO_CONTACT;
    for (var bounces = 0; bounces < 4; bounces++) {
        let hit = first_hit(particle, start, particle.stepped.position, bounces == 0);
        if hit.along > 1.0 {
            return first_impact;
        }
        left *= 1.0 - hit.along;
        let relative = particle.stepped.velocity - hit.surface_velocity;
        let closing = max(-dot(relative, hit.normal), 0.0);
        let sliding = relative - hit.normal * dot(relative, hit.normal);
        let is_impact = closing > resting_speed(abs(dot(weight, hit.normal)), select(SKIN, DISTANCE_SKIN, DISTANCE_COLLIDER));
        let grip = friction(particle).x;
        let slowing = select(min(grip * closing / max(length(sliding), 1e-20), 1.0), grip, is_impact);
        let change = hit.normal * closing * select(1.0, 1.0 + bounce(particle).x, is_impact) - sliding * slowing;
        start = hit.point;
        particle.stepped.velocity += change;
        particle.stepped.position += change * left;
        particle.stepped.position += hit.normal * max(dot(start - particle.stepped.position, hit.normal), 0.0);
        if is_impact {
            first_impact = first_contact(first_impact, Contact(start, left));
        }
    }
    particle.stepped.position = start;
    return first_impact;
}
