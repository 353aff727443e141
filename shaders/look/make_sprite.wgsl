// Turns an output's items into sprites or cross-sections, in the order in which they are drawn.

// {fn store_sprite_core: store SpriteCore in sprites}
// {fn store_section_core: store SectionCore in sprites}
// {fn store_section_placement: store SectionPlacement in sprites}
// {fn store_section_measures: store SectionMeasures in sprites}
// {fn store_sprite_particle: store SpriteParticle in sprites}

fn basis_along(y: vec3f, point: vec3f) -> mat3x3f {
    // A flat thing turns its face to the camera as far as it can. A solid does not roll as the camera moves.
    let facing = select(towards_eye(point), vec3f(0.0, 0.0, 1.0), SOLID);
    let x = unit_or(cross(y, facing), perpendicular(y));
    return mat3x3f(x, y, cross(x, y));
}

// Halvings of its life so far, which find the moment at which a particle stopped.
const STOP_SEARCH_ROUNDS = 14;

// The last stretch that a formula's path covered before it came to rest.
fn last_movement(particle: ParticleRef, seconds: f32) -> vec3f {
    // Less than this may be rounding.
    let least_metres = 1e-5 * max(length(particle.position), 1.0);
    var moving = 0.0;
    var resting = seconds;
    var movement = vec3f();
    for (var round = 0; round < STOP_SEARCH_ROUNDS; round++) {
        let middle = select((moving + resting) / 2.0, 0.0, round == 0);
        let way = particle.position - position_at(particle, middle);
        if length(way) > least_metres {
            moving = middle;
            movement = way;
        } else if round > 0 {
            resting = middle;
        }
    }
    return movement;
}

// Along its velocity, or at rest along the last that it had. Zero if it has never moved.
fn heading(particle: ParticleRef, seconds: f32) -> vec3f {
    var last = vec3f();
    if INTEGRATED {
        last = particle.heading;
    } else if SWIRL || OFFSET {
        if all(next_heading(vec3f(), particle.velocity) == vec3f()) {
            last = last_movement(particle, seconds);
        }
    } else {
        // A parabola rests only at its turning point, which it reaches against its acceleration.
        let acceleration = posed_direction(particle, particle.launch.acceleration);
        last = transform_vector(emitter.to_world, acceleration) * -min(seconds, 0.01);
    }
    return next_heading(last, particle.velocity);
}

fn basis(particle: ParticleRef, item: Item) -> mat3x3f {
    let frame = mat3x3f(emitter.to_world[0].xyz, emitter.to_world[1].xyz, emitter.to_world[2].xyz);
    switch ORIENT {
        case ORIENT_CAMERA: {
            return mat3x3f(view.right, view.up, -view.forward);
        }
        case ORIENT_CAMERA_POSITION: {
            let z = towards_eye(particle.position);
            let x = unit_or(cross(view.up, z), view.right);
            return mat3x3f(x, cross(z, x), z);
        }
        case ORIENT_VELOCITY: {
            return basis_along(unit_or(heading(particle, item.seconds), view.up), particle.position);
        }
        case ORIENT_AXIS: {
            return basis_along(unit_or(frame * axis(particle).xyz, view.up), particle.position);
        }
        default: {
            // A node's scale sizes its mesh, but only moves particles.
            if STATIC_INSTANCE {
                return frame;
            }
            return mat3x3f(unit_or(frame[0], vec3f()), unit_or(frame[1], vec3f()), unit_or(frame[2], vec3f()));
        }
    }
}

// The axes of a sprite, as long as its sides.
fn sprite_axes(particle: ParticleRef, item: Item, metres: f32) -> mat3x3f {
    var axes = basis(particle, item);
    var sides = vec3f(metres) * vec3f(output.proportion, 1.0);
    if ROTATED {
        var roll = rotation(particle).x;
        if VELOCITY_SCALED {
            if fixed(P_VELOCITY_SCALE).x > 0.0 {
                let on_screen = screen_velocity(particle, item);
                roll -= select(0.0, degrees(atan2(on_screen.x, on_screen.y)), any(on_screen != vec2f()));
            }
        }
        axes = axes * euler(particle_angles(particle)) * euler(vec3f(0.0, 0.0, roll));
        sides *= scale_xyz(particle).xyz;
    }
    if STRETCHED {
        sides.y += length(particle.velocity) * stretch(particle).x;
    }
    if KIND == KIND_POINT {
        sides = vec3f(pixel_at(particle.position) * view.line_pixels);
    }
    return mat3x3f(axes[0] * sides.x, axes[1] * sides.y, axes[2] * sides.z);
}

fn flipbook_cell(particle: ParticleRef) -> f32 {
    if !FLIPBOOK {
        return 0.0;
    }
    var cell = min(particle.p, ALMOST_ONE) * output.cells * fixed(P_TEXTURE_LOOP).x;
    if fixed(P_RANDOMIZE_FRAMES).x != 0.0 {
        cell = floor(random4(particle.seed, STREAM_RANDOMIZE_FRAMES, 0u).x * output.cells);
    }
    return library_mod1(select(cell, tex_index(particle).x, TEX_INDEX), output.cells);
}

// Slides a sprite towards the eye without changing its picture. `rank` is 0 for the oldest and 1 for the newest.
fn offset_depth(sprite: ptr<function, Sprite>, rank: f32) {
    let nearer = 1e-3 * fixed(P_SCREEN_DEPTH_OFFSET).x * rank;
    let shrink = 1.0 / (1.0 + view.perspective * nearer * view_depth(sprite.centre));
    sprite.centre = mix(view.eye, sprite.centre, shrink) - view.forward * 100.0 * nearer * (1.0 - view.perspective);
    sprite.x *= shrink;
    sprite.y *= shrink;
    sprite.z *= shrink;
}

fn blend_space_tint(tint: vec4f) -> vec4f {
    return min(vec4f(to_blend_space(max(tint.rgb, vec3f())), saturate(tint.a)), vec4f(6e4));
}

fn particle_uv_scale_bias(particle: ParticleRef) -> vec4f {
    return vec4f(uv_scale(particle).xy, uv_bias(particle).xy);
}

// An entry of an output's list, with the item that it stands for. An entry is an item, or a whole ribbon.
struct Entry {
    // Among the keys or the sprites of the whole output.
    index: u32,
    // Whether the thread has one. The others work on like the rest and only write nothing: a software driver is slow
    // to read uniforms inside a branch.
    exists: bool,
    // The entries in all, and the threads that have one in all chunks.
    count: u32,
    threads: u32,
    // From 0 for the oldest to 1 for the newest.
    rank: f32,
    point: u32,
    item: Item,
}

// With `LOOK_KEYS` each thread gives an entry its key for the sort, and otherwise writes one sprite of a chunk.
// One kernel does both, since a second would double the time to compile.
fn look_mode() -> u32 {
    // A lone ribbon or mesh has nothing to put in order.
    return select(params.mode, LOOK_UNORDERED, STATIC_INSTANCE && KIND != KIND_STRIP);
}

fn find_entry(particle: ParticleRef, thread: u32) -> Entry {
    let keying = look_mode() == LOOK_KEYS;
    let points = select(1u, output.points, TRAIL);
    let items_each = select(1u, points, RIBBON);
    let entries = particle_count() * (points / items_each);
    let listed = select(entries, scratch[SCRATCH_LISTED], look_mode() == LOOK_COMPACTED);
    let threads = select(listed * items_each, entries, keying);
    let index = params.first + thread;
    var entry = select(index / items_each, index, keying);
    if KIND == KIND_STRIP && !keying {
        entry = listed - 1u - entry;
    }
    if look_mode() >= LOOK_SORTED {
        entry = scratch[params.list_at + entry];
    }
    entry = select(entry, entries - 1u - entry, word(P_PARTICLE_ORDER) == ORDER_OLDEST);
    // Trail points are drawn from the tail to the head, like particles from the oldest.
    var point = select(points - 1u - entry % points, select(index % items_each, 0u, keying), RIBBON);
    let place = entry / (points / items_each);
    var item = find_item(particle, place, point, true);
    if KIND == KIND_STRIP {
        particle.p = f32(index) / f32(max(listed, 2u) - 1u);
        point = output.points - 1u - (listed - 1u - index);
        item.shows = item.shows && (keying || particle.p >= particle.trim.x && particle.p <= particle.trim.y);
    }
    follow_ribbon_path(particle, point);
    if MEASURES {
        measure(particle, place, point);
    }
    let exists = index < threads && thread < params.most;
    return Entry(index, exists, entries, threads, f32(entry) / f32(entries), point, item);
}

// Of several causes, the one that the others may follow from is kept.
fn report_hidden(particle: ParticleRef, has_color: bool) {
    var cause = select(HIDDEN_BY_COLOR, HIDDEN_BY_SHAPE, has_color);
    cause = select(HIDDEN_BY_PATH, cause, finite3(particle.position));
    cause = select(HIDDEN_BY_VELOCITY, cause, INTEGRATED || finite3(particle.launch.velocity));
    cause = select(HIDDEN_BY_POSITION, cause, INTEGRATED || finite3(particle.launch.position));
    atomicMax(&statistics[emitter.statistics_at + STATISTIC_HIDDEN], cause);
}

// Its cell is `GAP` if it does not show.
fn make_sprite(particle: ParticleRef, entry: Entry) -> Sprite {
    let metres = item_size(particle, entry.item);
    let tint = particle_tint(particle);
    let axes = sprite_axes(particle, entry.item, max(metres, 0.0));
    let cell = flipbook_cell(particle);
    var sprite =
        Sprite(particle.position, cell, axes[0], axes[1], axes[2], blend_space_tint(tint), particle_uv_scale_bias(particle));
    if KIND == KIND_LINE {
        sprite.y = select(sprite.y, target_point(particle).xyz - particle.position, TARGETED);
        sprite.centre += sprite.y / 2.0;
    }
    if DEPTH_OFFSET {
        offset_depth(&sprite, entry.rank);
    }
    // Clamping hides a NaN, so the colour and the size are tested as they were.
    let is_finite = finite3(tint.rgb + tint.a + metres) & finite3(sprite.centre + sprite.x + sprite.y + cell);
    sprite.cell = select(GAP, cell, entry.item.shows & is_finite);
    if entry.exists & entry.item.shows & !is_finite {
        report_hidden(particle, finite3(tint.rgb + tint.a));
    }
    return sprite;
}

// The birth number of a strip's head.
fn newest_id() -> u32 {
    if STEPPED {
        return load_record_core(slot_at(max(particle_count(), 1u) - 1u) * RECORD_ROWS).id;
    }
    let batch = load_spawn_batch((emitter.batch_count - 1u) * BATCH_ROWS);
    return batch.first_id + batch.count - 1u;
}

// The texture coordinate along the ribbon, but for `ribbon_uv_multiplier`.
fn along_ribbon(particle: ParticleRef, entry: Entry) -> f32 {
    var intervals = entry.item.seconds / output.interval;
    if COURSE {
        intervals = course_point(entry.point).intervals;
    } else if STATIC_INSTANCE {
        intervals = f32(output.points - 1u - entry.point);
    } else if KIND == KIND_STRIP {
        // The usual multipliers give whole repeats in so many births, so the wrap is not seen.
        intervals = f32(newest_id() % 25200u) - f32(entry.index);
    }
    let kind = word(P_RIBBON_UV_TYPE);
    return select(select(1.0 - particle.p, intervals, kind == RIBBON_UV_INTERVAL), -particle.metres, kind == RIBBON_UV_LENGTH);
}

// Its `along` is `GAP` if it does not show. It is yet to be joined to its neighbours.
fn make_section(particle: ParticleRef, entry: Entry) -> Section {
    let width = item_size(particle, entry.item);
    let tint = particle_tint(particle);
    var section: Section;
    section.core.centre = particle.position;
    section.core.along = along_ribbon(particle, entry) * fixed(P_RIBBON_UV_MULTIPLIER).x;
    section.core.side = vec3f(ribbon_twist(particle).x, rotation(particle).x, ribbon_nib(particle).x);
    section.core.half_width = max(width, 0.0) / 2.0;
    section.core.cell = flipbook_cell(particle);
    section.tint = blend_space_tint(tint);
    section.uv_scale_bias = particle_uv_scale_bias(particle);
    if COURSE {
        section.normal = course_point(entry.point).across;
        section.core.links = course_point(entry.point).links;
    }
    let core = section.core;
    let is_finite = finite3(tint.rgb + tint.a + width) & finite3(core.centre + core.side + core.cell + core.along);
    section.core.along = select(GAP, core.along, entry.item.shows & is_finite);
    return section;
}

// The rows that sprites and cross-sections have alike.
fn write_optional_rows(particle: ParticleRef, at: u32, z: vec3f, uv_scale_bias: vec4f) {
    if ROW_Z > 0u {
        sprites[at + ROW_Z] = bitcast<vec4u>(vec4f(z, 0.0));
    }
    if ROW_UV > 0u {
        sprites[at + ROW_UV] = bitcast<vec4u>(uv_scale_bias);
    }
    if ROW_SPRITE_BIRTH > 0u {
        sprites[at + ROW_SPRITE_BIRTH] = bitcast<vec4u>(vec4f(position_at_birth(particle), 0.0));
        sprites[at + ROW_SPRITE_BIRTH + 1u] = bitcast<vec4u>(vec4f(velocity_at_birth(particle), 0.0));
    }
    if ROW_PARTICLE > 0u {
        let seen = SpriteParticle(particle.p, particle.age, particle.life, particle.number, particle.velocity, particle.seed);
        store_sprite_particle(at + ROW_PARTICLE, seen);
        for (var row = 0u; row < ATTRIBUTES; row++) {
            sprites[at + ROW_PARTICLE + SPRITE_PARTICLE_ROWS + row] = bitcast<vec4u>(particle.attributes[row]);
        }
    }
}

// A million equal layers would all round the same way when blended, even in 32 bits. So opacities differ a little.
fn packed_tint(tint: vec4f, thread: u32) -> vec2u {
    let dither = min(tint.a, OPACITY_DITHER) * (2.0 * even_fraction(thread) - 1.0);
    return pack_light(vec4f(tint.rgb, tint.a + dither));
}

fn write_sprite(particle: ParticleRef, thread: u32, made: Sprite) {
    var sprite = made;
    if made.cell == GAP {
        sprite = Sprite(vec3f(), GAP, vec3f(), vec3f(), vec3f(), vec4f(), vec4f());
    }
    let tint = packed_tint(sprite.tint, thread);
    store_sprite_core(sprite_row(thread), SpriteCore(sprite.centre, sprite.cell, sprite.x, tint.x, sprite.y, tint.y));
    write_optional_rows(particle, sprite_row(thread), sprite.z, sprite.uv_scale_bias);
}

fn placement_of(particle: ParticleRef, point: u32) -> SectionPlacement {
    let offset = ribbon_offset(particle).x * distance_gain(particle.position);
    var placement = SectionPlacement(select(0.0, offset, finite(offset)), 0u, select(0u, output.points - 1u, CLOSES_ITSELF));
    var span = vec2f(0.0, 1.0);
    if COURSE {
        let own = course_point(point);
        placement.loop_first = own.loop_first;
        placement.loop_pieces = own.loop_pieces;
        span = vec2f(course_point(own.loop_first).p, course_point(own.loop_first + own.loop_pieces).p);
    }
    placement.loop_pieces *= u32(particle.trim.x <= span.x && particle.trim.y >= span.y);
    return placement;
}

// The corners of a tube's cross-section, two to a row, and after them their mean.
fn write_ring(particle: ParticleRef, at: u32) {
    var sum = vec2f();
    var previous = vec2f();
    for (var corner = 0u; corner <= SIDES; corner++) {
        particle.q = f32(corner % SIDES) / f32(SIDES);
        var point: vec2f;
        if SECTION_IS_LISTED {
            point = key_value(particle.seed, STREAM_RIBBON_SECTION, data_row(P_RIBBON_SECTION + 2u), corner % SIDES).xy;
        } else {
            point = ribbon_section(particle).xy;
        }
        point = select(select(vec2f(), point, finite(point.x + point.y)), sum / f32(SIDES), corner == SIDES);
        sprites[at + corner / 2u] = bitcast<vec4u>(vec4f(select(previous, point, corner % 2u == 0u), point));
        sum += point;
        previous = point;
    }
}

fn write_section(particle: ParticleRef, thread: u32, point: u32, made: Section) {
    var section = made;
    if made.core.along == GAP {
        section = Section();
        section.core.along = GAP;
    }
    let tint = packed_tint(section.tint, thread);
    section.core.red_green = tint.x;
    section.core.blue_alpha = tint.y;
    store_section_core(sprite_row(thread), section.core);
    write_optional_rows(particle, sprite_row(thread), section.normal, section.uv_scale_bias);
    if ROW_PLACEMENT > 0u {
        store_section_placement(sprite_row(thread) + ROW_PLACEMENT, placement_of(particle, point));
    }
    if ROW_MEASURES > 0u {
        store_section_measures(sprite_row(thread) + ROW_MEASURES, SectionMeasures(particle.tangent, particle.metres, particle.curvature));
    }
    if ROW_RING > 0u {
        write_ring(particle, sprite_row(thread) + ROW_RING);
    }
}

fn sort_key(particle: ParticleRef) -> u32 {
    return select(depth_key(particle.position, output.depth_shift), particle.slot, BY_SLOT);
}

fn write_sort_key(entry: Entry, key: u32) {
    scratch[SCRATCH_HEADER + entry.index] = key;
    if entry.index == 0u {
        scratch[SCRATCH_KEYED] = entry.count;
    }
}

// For compaction, which is skipped if nothing is flagged.
fn write_flag(entry: Entry, is_kept: bool) {
    scratch[SCRATCH_HEADER + entry.index] = u32(is_kept);
    if is_kept {
        scratch[SCRATCH_KEYED] = entry.count;
    }
}

// What every thread that has an entry does last.
fn finish_entry(entry: Entry, thread: u32) {
    if params.counts_living != 0u && entry.item.lives && (entry.point == 0u || KIND == KIND_STRIP) {
        atomicAdd(&statistics[emitter.statistics_at + STATISTIC_LIVING], 1u);
    }
    if thread == 0u && look_mode() != LOOK_KEYS {
        sprites[0].x = min(entry.threads - params.first, params.most);
    }
    report_loops();
}
