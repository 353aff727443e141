// A particle's birth: its spawn batch, the event and the pose that it came from, and its start in the emitter's frame.

// {fn load_spawn_batch: load GpuSpawnBatch from spawn_batches}
// {fn load_spawn_poses: load SpawnPoses from spawn_batches}
// {fn load_spawn_event: load Event from spawn_batches}

fn new_particle() -> Particle {
    var particle: Particle;
    particle.birth_rotation = vec4f(0.0, 0.0, 0.0, 1.0);
    return particle;
}

fn set_id(particle: ParticleRef, id: u32) {
    let identity = select(id, id % emitter.slots, RECYCLE);
    particle.id = id;
    particle.number = f32(identity & 0xffffffu);
    particle.seed = hash(hash(identity) ^ emitter.seed);
}

// The epochs are not stored, since they follow from how long ago it was.
fn set_born(particle: ParticleRef, rest: f32) {
    particle.born = rest;
    particle.born_epochs = u32(i32(max(round((emitter.time - particle.elapsed - rest) / EPOCH), 0.0)));
}

// Samples its life and its attributes.
fn initialise(particle: ParticleRef) {
    particle.life = life_time(particle).x;
    // {initialise_attributes}
}

// Makes the particle of an index among the emitter's spawn batches.
fn spawn_from_batch(particle: ParticleRef, index: u32) {
    var low = 0u;
    for (var high = emitter.batch_count - 1u; low < high;) {
        let middle = (low + high + 1u) / 2u;
        if load_spawn_batch(middle * BATCH_ROWS).first_index <= index { low = middle; } else { high = middle - 1u; }
    }
    let at = low * BATCH_ROWS;
    let batch = load_spawn_batch(at);
    let place = index - batch.first_index;
    particle.elapsed = batch.first_age - f32(place) * batch.interval;
    set_born(particle, batch.series_start + f32(batch.skipped + place) * batch.interval);
    if !STEPPED {
        particle.slot = (batch.first_slot + place) % emitter.slots;
    }
    set_id(particle, batch.first_id + place);
    if HAS_ORIGIN {
        let poses = load_spawn_poses(at + GPU_SPAWN_BATCH_ROWS);
        let fraction = f32(place) / f32(max(batch.count, 2u) - 1u);
        particle.birth_rotation = normalize(mix(poses.first_rotation, poses.last_rotation, fraction));
        particle.birth_position = mix(poses.first_position, poses.last_position, fraction);
        let event_at = at + GPU_SPAWN_BATCH_ROWS + SPAWN_POSES_ROWS;
        particle.event = load_spawn_event(event_at);
        for (var row = 0u; row < CARRIED; row++) {
            particle.carried[row] = bitcast<vec4f>(spawn_batches[event_at + EVENT_ROWS + row]);
        }
        for (var row = 0u; row < BIRTH_VALUES; row++) {
            let pair_at = event_at + EVENT_ROWS + CARRIED + 2u * row;
            let first = bitcast<vec3f>(spawn_batches[pair_at].xyz);
            particle.birth_values[row] = mix(first, bitcast<vec3f>(spawn_batches[pair_at + 1u].xyz), fraction);
        }
    }
}

// For a birth whose time only the GPU knows. The data has each value at the end of this step, and at its start.
fn take_live_birth_values(particle: ParticleRef) {
    for (var row = 0u; row < BIRTH_VALUES; row++) {
        let at = ROW_LIVE_BIRTH_VALUES + 2u * row;
        particle.birth_values[row] = mix(data[at].xyz, data[at + 1u].xyz, particle.elapsed / emitter.dt);
    }
}

fn radial_direction(seed: u32) -> vec3f {
    let random = random4(seed, STREAM_RADIAL_TYPE, 0u);
    let around = vec2f(cos(TAU * random.x), sin(TAU * random.x));
    let kind = word(P_RADIAL_TYPE);
    // Archimedes: a uniformly random height gives a uniform spread over the sphere.
    let height = select(0.0, 2.0 * random.y - 1.0, kind == RADIAL_SPHERE);
    let level = around * sqrt(1.0 - height * height);
    return select(vec3f(level.x, height, level.y), vec3f(around, 0.0), kind == RADIAL_CIRCLE);
}

fn cone_direction(particle: ParticleRef) -> vec3f {
    let random = random4(particle.seed, STREAM_CONE_ANGLE, 1u);
    // 1 - cos, by the half angle so that narrow cones keep their digits.
    let half_sine = sin(radians(cone_angle(particle).x) / 2.0);
    let drop = 2.0 * half_sine * half_sine * random.y;
    let level = sqrt(max(drop * (2.0 - drop), 0.0));
    return vec3f(level * cos(TAU * random.x), 1.0 - drop, level * sin(TAU * random.x));
}

// The model is pieces of three corners each, the first with the fraction of the mesh up to the piece's end.
fn model_piece(fraction: f32) -> mat3x3f {
    var low = 0u;
    for (var high = arrayLength(&model) / 3u - 1u; low < high;) {
        let middle = (low + high) / 2u;
        if model[3u * middle].w <= fraction { low = middle + 1u; } else { high = middle; }
    }
    return mat3x3f(model[3u * low].xyz, model[3u * low + 1u].xyz, model[3u * low + 2u].xyz);
}

// How much a scale enlarges a piece, as a fraction of the most that it enlarges any.
fn relative_growth(piece: mat3x3f, scale: vec3f) -> f32 {
    let is_triangle = word(P_MODEL_FILL) == FILL_TRIANGLE;
    let side = piece[1] - piece[0];
    let measure = select(side, cross(side, piece[2] - piece[0]), is_triangle);
    let gains = select(scale, scale.yzx * scale.zxy, is_triangle);
    let most = length(measure) * max(gains.x, max(gains.y, gains.z));
    return select(1.0, length(measure * gains) / most, most > 0.0);
}

const MODEL_TRIES = 64u;

fn model_point(particle: ParticleRef) -> vec3f {
    let random = random4(particle.seed, STREAM_MODEL, 0u);
    var piece = model_piece(random.x);
    if MODEL_RESIZES {
        // The fractions are those of the unscaled mesh, so rejection sampling makes the births even.
        let scale = particle.birth_values[min(select(0u, 3u, TAKES_AXES), BIRTH_VALUES)];
        var chance = random.w;
        for (var tries = 1u; tries < MODEL_TRIES && chance * ALMOST_ONE > relative_growth(piece, scale); tries++) {
            let next = random4(particle.seed, STREAM_MODEL, tries);
            piece = model_piece(next.x);
            chance = next.w;
        }
    }
    let out = select(random.y, sqrt(random.y), word(P_MODEL_FILL) == FILL_TRIANGLE);
    return mix(piece[0], mix(piece[1], piece[2], random.z), out) * emitter.model_scale;
}

fn launch(particle: ParticleRef) -> Launch {
    var start = Launch(position(particle).xyz, velocity(particle).xyz, acceleration(particle).xyz);
    if RADIAL {
        let out = radial_direction(particle.seed);
        start.position += out * radial_position(particle).x;
        start.velocity += out * radial_velocity(particle).x + cone_direction(particle) * cone_speed(particle).x;
        start.acceleration += out * radial_acceleration(particle).x;
    }
    return start;
}

// Lays a point of the particle's own motion where its birth put it, in the emitter's frame.
fn posed(particle: ParticleRef, point: vec3f) -> vec3f {
    var placed = point;
    if MODELLED {
        placed += model_point(particle);
    }
    return posed_direction(particle, placed) + particle.birth_position;
}

fn posed_direction(particle: ParticleRef, direction: vec3f) -> vec3f {
    if TAKES_AXES {
        let axes = &particle.birth_values;
        let scaled = mat3x3f(axes[0], axes[min(1u, BIRTH_VALUES)], axes[min(2u, BIRTH_VALUES)]) * direction;
        return rotate(particle.birth_rotation, scaled);
    }
    if HAS_ORIGIN {
        return rotate(particle.birth_rotation, direction);
    }
    return direction;
}

// In the world.
fn inherited_velocity(particle: ParticleRef) -> vec3f {
    return select(vec3f(), particle.event.velocity * emitter.inherited_velocity, HAS_ORIGIN);
}

// Works out its position and velocity at birth, in the emitter's frame.
fn find_start(particle: ParticleRef) {
    particle.first_position = posed(particle, particle.launch.position);
    particle.first_velocity = posed_direction(particle, particle.launch.velocity)
        + transform_vector(emitter.from_world, inherited_velocity(particle));
}

// In the world, as the emitter's frame lies now.
fn position_at_birth(particle: ParticleRef) -> vec3f {
    if !STEPPED {
        find_start(particle);
    }
    return transform_point(emitter.to_world, particle.first_position);
}

fn velocity_at_birth(particle: ParticleRef) -> vec3f {
    if !STEPPED {
        find_start(particle);
    }
    return transform_vector(emitter.to_world, particle.first_velocity);
}
