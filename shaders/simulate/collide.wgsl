// Collisions with the scene. A step's whole path is tested, so that nothing passes through a thin thing.

// {fn load_collider: load ColliderPose from data}

// The gap left at a surface, so that rounding cannot put a particle behind it.
const SKIN = 1e-4;
const DISTANCE_SKIN = 1e-3;
const MISS = 2.0;
// The steps of sphere tracing, and then the even ones over what is left of a path that grazes a surface.
const MARCHES = 256.0;
// A distance that bends more than this within the span of its slope has a crease there.
const CREASE = 0.01;
const MOST_BOUNCES = 6;
const NO_CONTACT = Contact(vec3f(), -1.0);

struct Hit {
    // The fraction of the path before it, or `MISS`.
    along: f32,
    point: vec3f,
    normal: vec3f,
    surface_velocity: vec3f,
    // The data row of its collider.
    collider: u32,
}

// What is left of a particle's way through a step.
struct Path {
    // Where the last hit left it, as that collider lies at the end of the step, and that collider's velocity there.
    start: vec3f,
    carried: vec3f,
    last_collider: u32,
    end: vec3f,
    seconds: f32,
}

// Its start as it truly was, for the colliders that it has not just left.
fn true_start(path: Path) -> vec3f {
    return path.start - path.carried * path.seconds;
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
        return Hit(0.0, start * (1.0 - axis) + normal * reach, normal, vec3f(), NOWHERE);
    }
    let towards = select(vec3f(1.0), vec3f(-1.0), path < vec3f());
    let pace = towards / max(abs(path), vec3f(1e-20));
    let enters = (-towards * reach - start) * pace;
    let leaves = (towards * reach - start) * pace;
    let along = max(enters.x, max(enters.y, enters.z));
    let hits = along >= 0.0 && along <= min(min(leaves.x, 1.0), min(leaves.y, leaves.z));
    return Hit(select(MISS, along, hits), start + path * along, -towards * largest_axis(enters), vec3f(), NOWHERE);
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
    return Hit(select(MISS, along, along <= 1.0), out * reach, normalize(out / reach), vec3f(), NOWHERE);
}

// The path is taken into the collider's frame, so a collider that moves or grows sweeps up what lies in its way.
fn hit_shape(row: u32, is_ball: bool, radius: f32, path: Path) -> Hit {
    let collider = load_collider(row);
    let conjugate = vec4f(-1.0, -1.0, -1.0, 1.0);
    let has_left_it = path.last_collider == row;
    let back = select(path.seconds / substep_seconds(), 0.0, has_left_it);
    let previous_rotation = collider.previous_rotation * sign(dot(collider.previous_rotation, collider.rotation) + 1e-9);
    let rotation_at_start = normalize(mix(collider.rotation, previous_rotation, back));
    let position_at_start = mix(collider.position, collider.previous_position, back);
    let reach = collider.half_size + radius;
    let shrunk = (collider.previous_half_size + radius) / reach;
    let start = select(true_start(path), path.start, has_left_it);
    let local_start = rotate(rotation_at_start * conjugate, start - position_at_start) / mix(vec3f(1.0), shrunk, back);
    let local_end = rotate(collider.rotation * conjugate, path.end - collider.position);
    var hit: Hit;
    if is_ball {
        hit = hit_ball(local_start, local_end, reach);
    } else {
        hit = hit_box(local_start, local_end, reach);
    }
    let point = rotate(collider.rotation, hit.point) + collider.position;
    let normal = rotate(collider.rotation, hit.normal);
    let was = rotate(collider.previous_rotation, hit.point * shrunk) + collider.previous_position;
    return Hit(hit.along, point + normal * SKIN, normal, (point - was) / substep_seconds(), row);
}

struct Nearest {
    metres: f32,
    collider: u32,
}

// The nearest of the distance colliders, or the one of an index.
fn distance_at(particle: ParticleRef, point: vec3f, time: f32, end_time: f32, wanted: u32) -> Nearest {
    particle.position = point;
    particle.t = time;
    var nearest = Nearest(ENDLESS, NOWHERE);
    in_steps_back = (end_time - time) / substep_seconds();
    // {distances}
    in_steps_back = 0.0;
    return Nearest(nearest.metres - collide_radius(particle).x, nearest.collider);
}

fn nearer(nearest: Nearest, wanted: u32, index: u32, metres: f32) -> Nearest {
    let is_nearer = metres < nearest.metres && (wanted == NOWHERE || wanted == index);
    return Nearest(select(nearest.metres, metres, is_nearer), select(nearest.collider, index, is_nearer));
}

// A distance around a point, at a time.
struct Slope {
    gradient: vec3f,
    metres: f32,
    // How far it is from running straight there. On a crease, the gradient is a blend of two surfaces' normals.
    bend: f32,
    point: vec3f,
    time: f32,
}

// By central differences. They span less than the skin, so that the floor on which a particle slides does not tilt the
// wall that it meets.
fn slope_at(particle: ParticleRef, point: vec3f, spread: f32, time: f32, end_time: f32, collider: u32) -> Slope {
    var slope = Slope(vec3f(), 0.0, 0.0, point, time);
    var around = 0.0;
    // The last is the point itself.
    for (var side = 0u; side < 7u; side++) {
        let way = vec3f(vec3u(side / 2u) == vec3u(0u, 1u, 2u)) * (f32(side & 1u) * 2.0 - 1.0);
        around += slope.metres;
        slope.metres = distance_at(particle, point + way * spread, time, end_time, collider).metres;
        slope.gradient += way * slope.metres / spread;
    }
    slope.bend = abs(around - 6.0 * slope.metres) / spread;
    return slope;
}

// Sphere tracing, through time too if the distance depends on it.
fn hit_distance(particle: ParticleRef, path: Path, end_time: f32) -> Hit {
    let start = true_start(path);
    let metres = max(distance(start, path.end), 1e-9);
    // A surface may come faster than the particle goes, and the nearest one does not tell how fast.
    let longest = select(1.0, 1.0 / 16.0, MOVING_DISTANCE);
    var closing = metres;
    var along = 0.0;
    var gap = 0.0;
    var leap = 0.0;
    var collider = NOWHERE;
    for (var march = 0.0; march <= 2.0 * MARCHES; march += 1.0) {
        let last_gap = gap;
        let nearest = distance_at(particle, mix(start, path.end, along), end_time - path.seconds * (1.0 - along), end_time, NOWHERE);
        gap = nearest.metres;
        collider = nearest.collider;
        if gap < DISTANCE_SKIN / 4.0 || along == 1.0 {
            break;
        }
        let least = select(0.0, (1.0 - along) / max(2.0 * MARCHES - march, 1.0), march >= MARCHES);
        if MOVING_DISTANCE {
            closing = max(closing, select(0.0, (last_gap - gap) / leap, leap > 0.0));
        }
        leap = max(min(gap / closing, longest), least);
        along = min(along + leap, 1.0);
    }
    let point = mix(start, path.end, along);
    let back = path.seconds * (1.0 - along);
    // The slope is taken on the side that the particle comes from, and farther back if two surfaces meet there.
    let spread = DISTANCE_SKIN / 10.0 * max(1.0, length(point) / 4.0);
    var slope = Slope(vec3f(), 0.0, ENDLESS, point, end_time);
    for (var spreads = 1.1; spreads < 10.0 && slope.bend > CREASE; spreads += 4.0) {
        let along_before = max(along - spreads * spread / closing, select(-ENDLESS, 0.0, MOVING_DISTANCE));
        let time = end_time - select(back, path.seconds * (1.0 - along_before), MOVING_DISTANCE);
        let found = slope_at(particle, mix(start, path.end, along_before), spread, time, end_time, collider);
        if found.bend < slope.bend / 2.0 {
            slope = found;
        }
    }
    let normal = unit_or(slope.gradient, vec3f(0.0, 1.0, 0.0));
    var speed = 0.0;
    if MOVING_DISTANCE {
        let earlier_time = min(slope.time - substep_seconds() / 8.0, slope.time - abs(slope.time) * 2e-7);
        let earlier_metres = distance_at(particle, slope.point, earlier_time, end_time, collider).metres;
        speed = (earlier_metres - slope.metres) / (slope.time - earlier_time);
    }
    let rest = point + normal * (DISTANCE_SKIN - gap + speed * back);
    return Hit(select(MISS, along, gap < DISTANCE_SKIN / 4.0), rest, normal, normal * speed, NOWHERE);
}

fn first_hit(particle: ParticleRef, path: Path, end_time: f32) -> Hit {
    var hit = Hit(MISS, path.end, vec3f(), vec3f(), NOWHERE);
    let radius = collide_radius(particle).x;
    // {colliders}
    if DISTANCE_COLLIDER {
        hit = earlier(hit, hit_distance(particle, path, end_time));
    }
    return hit;
}

// The speed into a surface that an acceleration alone explains, by two steps and a fall through the skin.
// Up to it a contact is not an impact: it emits no event, and its friction is that of sliding.
fn resting_speed(weight: f32, skin: f32) -> f32 {
    return 2.0 * (weight * emitter.dt + sqrt(weight * skin)) + 1e-3;
}

// `weight` is the acceleration that forces and neighbours gave it on this way, and `lead` is its integrator's. Gives the
// first impact.
fn collide(particle: ParticleRef, step_start: vec3f, weight: vec3f, lead: f32, seconds: f32) -> Contact {
    let end_time = particle.t + seconds;
    var path = Path(step_start, vec3f(), NOWHERE, particle.stepped.position, seconds);
    var first_impact = NO_CONTACT;
    for (var bounces = 0; bounces < MOST_BOUNCES; bounces++) {
        let hit = first_hit(particle, path, end_time);
        if hit.along > 1.0 {
            particle.stepped.position = path.end;
            return first_impact;
        }
        let relative = particle.stepped.velocity - hit.surface_velocity;
        let sliding = relative - hit.normal * dot(relative, hit.normal);
        let depth = max(dot(hit.point - path.end, hit.normal), 0.0);
        let pressing = -dot(weight, hit.normal);
        // Back along the parabola from the path's end to the surface, so that a bounce neither adds energy nor takes any.
        let closing_at_end = max(pressing * lead * seconds - dot(relative, hit.normal), 0.0);
        let arrival = sqrt(max(closing_at_end * closing_at_end - 2.0 * pressing * depth, 0.0));
        let since_arrival = 2.0 * depth / max(closing_at_end + arrival, 1e-20);
        // A hop that is shorter than a step and a half is over. So is the way of one that was born inside.
        let restitution = bounce(particle).x;
        let hops = min(restitution, 1.0) * arrival > 0.75 * max(pressing, 0.0) * seconds + 1e-3;
        let is_swept = since_arrival * arrival <= arrival * seconds + 2.0 * DISTANCE_SKIN;

        let left = path.seconds * (1.0 - hit.along);
        let closing = max(-dot(relative, hit.normal), 0.0);
        let is_impact = closing > resting_speed(abs(pressing), select(SKIN, DISTANCE_SKIN, DISTANCE_COLLIDER));
        let rebound = select(closing, (1.0 + restitution) * select(closing, arrival, is_swept), hops);
        let grip = friction(particle).x;
        let slowing = select(min(grip * rebound / max(length(sliding), 1e-20), 1.0), grip, is_impact);
        particle.stepped.velocity += hit.normal * rebound - sliding * slowing;
        var end = path.end - sliding * slowing * left;
        end += hit.normal * select(max(depth, rebound * left), rebound * since_arrival, hops && is_swept);
        path = Path(hit.point, hit.surface_velocity, hit.collider, end, left);
        if is_impact {
            first_impact = first_contact(first_impact, Contact(hit.point, left));
        }
    }
    particle.stepped.position = path.start;
    return first_impact;
}
