// Where the points of a lone ribbon lie: on a course that the CPU works out, or along its `ribbon_path`.

// {fn load_course_point: load CoursePoint from course}

// Of the search for a corner, each of which narrows it down by the golden ratio.
const CORNER_ROUNDS = 22;

fn course_point(point: u32) -> CoursePoint {
    return load_course_point(point * COURSE_POINT_ROWS);
}

// The point that a closed path has more than an open one. It has the last `p`, and the place of the first.
fn is_closing(point: u32) -> bool {
    return CLOSES_ITSELF && point + 1u == output.points;
}

// The place to which `ribbon_path` is added.
fn lone_origin(p: f32) -> vec3f {
    return transform_point(emitter.to_world, select(vec3f(8.0 * p - 4.0, 2.0 + 0.8 * sin(TAU * p), 0.0), vec3f(), RIBBON_PATH));
}

// The place and the width.
fn outline_at(particle: ParticleRef, p: f32) -> vec4f {
    var then = *particle;
    then.p = p;
    then.position = lone_origin(p);
    follow_ribbon_path(&then, 0u);
    return vec4f(then.position, ribbon_width(&then).x * ribbon_shape(&then).x);
}

// The `p` of a corner of the path or of the width within reach, which is where they lie farthest from their chord.
fn nearest_corner(particle: ParticleRef, p: f32, reach: f32) -> f32 {
    var ends: mat2x4f;
    var bracket = vec3f(p - reach, p, p + reach);
    var farthest = 0.0;
    var at_middle = 0.0;
    var is_bent = true;
    for (var round = 0; round < CORNER_ROUNDS && is_bent; round++) {
        let wider = select(bracket.x, bracket.z, bracket.z - bracket.y > bracket.y - bracket.x);
        let tried = select(mix(bracket.y, wider, 0.382), bracket.xzy[min(round, 2)], round < 3);
        let found = outline_at(particle, tried);
        let away = distance(found, mix(ends[0], ends[1], 0.5 + 0.5 * (tried - p) / reach));
        if round < 2 {
            ends = mat2x4f(select(ends[0], found, round == 0), found);
        } else if round == 2 {
            farthest = away;
            at_middle = away;
            is_bent = away > 0.002 * distance(ends[0], ends[1]) + 4e-6 * length(found);
        } else if away > farthest {
            farthest = away;
            bracket = select(vec3f(bracket.x, tried, bracket.y), vec3f(bracket.y, tried, bracket.z), tried > bracket.y);
        } else {
            bracket = select(vec3f(tried, bracket.yz), vec3f(bracket.xy, tried), tried > bracket.y);
        }
    }
    // A smooth bend lies farthest in the middle.
    return select(p, bracket.y, farthest > 1.005 * at_middle);
}

// False if the point is trimmed away. One next to the trimmed span moves onto its end.
fn move_along_course(particle: ParticleRef, point: u32, trim: vec2f) -> bool {
    let own = course_point(point);
    let is_before = own.p < trim.x;
    let newer = course_point(max(point, 1u) - 1u);
    let inner = course_point(select(max(point, 1u) - 1u, min(point + 1u, output.points - 1u), is_before));
    particle.p = clamp(own.p, trim.x, max(trim.x, trim.y));
    let fraction = abs(particle.p - own.p) / max(abs(inner.p - own.p), 1e-20);
    particle.position = mix(own.middle, inner.middle, fraction);
    let is_broken = (select(newer.links, own.links, is_before) & LINK_BREAKS) != 0u;
    return !TRIMMED || trim.x < trim.y && (particle.p == own.p || fraction < 1.0 && !is_broken);
}

fn move_along_path(particle: ParticleRef, point: u32, trim: vec2f, is_exact: bool) -> bool {
    let pieces = output.points - 1u - u32(CLOSES_ITSELF);
    let step = 1.0 / f32(pieces);
    let even = f32(min(point, pieces)) / f32(pieces);
    var p = even;
    if FINDS_CORNERS && is_exact {
        p = select(even, nearest_corner(particle, even, 0.55 * step), point > 0u && point < pieces);
    }
    particle.p = clamp(p, trim.x, max(trim.x, trim.y));
    particle.position = lone_origin(select(particle.p, 0.0, is_closing(point)));
    let margin = select(1.0, 1.6, FINDS_CORNERS) * step;
    let is_near = even + margin > trim.x && even - margin < trim.y;
    return !TRIMMED || trim.x < trim.y && select(is_near, trim.x <= 0.0 && trim.y >= 1.0, is_closing(point));
}
