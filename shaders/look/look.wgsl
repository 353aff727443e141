// Turns an output's items into sprites, in the order in which they are drawn.

// A header, then keys and lists for the sort.
@group(1) @binding(5) var<storage, read_write> scratch: array<u32>;

fn basis_along(y: vec3f) -> mat3x3f {
    // A flat thing turns its face to the camera as far as it can. A solid does not roll as the camera moves.
    let facing = select(towards_eye(in_position), vec3f(0.0, 0.0, 1.0), SOLID);
    let x = unit_or(cross(y, facing), square_to(y));
    return mat3x3f(x, y, cross(x, y));
}

fn basis() -> mat3x3f {
    let frame = mat3x3f(job.frame[0].xyz, job.frame[1].xyz, job.frame[2].xyz);
    switch ORIENT {
        case ORIENT_CAMERA: {
            return mat3x3f(view.right, view.up, -view.forward);
        }
        case ORIENT_CAMERA_POSITION: {
            let z = towards_eye(in_position);
            let x = unit_or(cross(view.up, z), view.right);
            return mat3x3f(x, cross(z, x), z);
        }
        case ORIENT_VELOCITY: {
            return basis_along(unit_or(in_velocity, view.up));
        }
        case ORIENT_AXIS: {
            return basis_along(unit_or(frame * axis().xyz, view.up));
        }
        default: {
            // A node's scale sizes its mesh, but only moves particles.
            if FIXTURE {
                return frame;
            }
            return mat3x3f(unit_or(frame[0], vec3f()), unit_or(frame[1], vec3f()), unit_or(frame[2], vec3f()));
        }
    }
}

fn shape_body(sprite: ptr<function, Sprite>, metres: f32) {
    var axes = basis();
    var sides = vec3f(metres) * vec3f(job.proportion, 1.0);
    if TURNED {
        var roll = rotation().x;
        if scales_by_velocity() {
            let heading = screen_velocity();
            roll -= select(0.0, degrees(atan2(heading.x, heading.y)), any(heading != vec2f()));
        }
        axes = axes * euler(particle_angles()) * euler(vec3f(0.0, 0.0, roll));
        sides *= scale_xyz().xyz;
    }
    if STRETCHED {
        sides.y += length(in_velocity) * stretch().x;
    }
    if KIND == KIND_POINT {
        sides = vec3f(pixel_at(in_position));
    }
    (*sprite).x = axes[0] * sides.x;
    (*sprite).y = axes[1] * sides.y;
    (*sprite).z = axes[2] * sides.z;
    if KIND == KIND_LINE {
        (*sprite).y = select((*sprite).y, target_point().xyz - in_position, TARGETED);
        (*sprite).centre += (*sprite).y / 2.0;
    }
}

fn flipbook_cell() -> f32 {
    var cell = min(in_p, ALMOST_ONE) * job.cells * fixed(P_TEXTURE_LOOP).x;
    if fixed(P_RANDOMIZE_FRAMES).x != 0.0 {
        cell = floor(random4(P_RANDOMIZE_FRAMES, 0u).x * job.cells);
    }
    cell = select(cell, tex_index().x, TEX_INDEX);
    return cell - job.cells * floor(cell / job.cells);
}

// Slides a sprite towards the eye without changing its picture. `rank` is 0 for the oldest and 1 for the newest.
fn offset_depth(sprite: ptr<function, Sprite>, rank: f32) {
    let nearer = 1e-3 * fixed(P_SCREEN_DEPTH_OFFSET).x * rank;
    let shrink = 1.0 / (1.0 + view.perspective * nearer * view_depth((*sprite).centre));
    (*sprite).centre = mix(view.eye, (*sprite).centre, shrink) - view.forward * 100.0 * nearer * (1.0 - view.perspective);
    (*sprite).x *= shrink;
    (*sprite).y *= shrink;
    (*sprite).z *= shrink;
}

fn make_sprite(point: u32, metres: f32) -> Sprite {
    let paint = tint();
    let light = vec4f(to_blend_space(max(paint.rgb, vec3f())), saturate(paint.a));
    var sprite = Sprite(in_position, 0.0, vec3f(), vec3f(), vec3f(), min(light, vec4f(6e4)), vec4f(uv_scale().xy, uv_bias().xy));
    if RIBBON {
        let by_interval = word(P_RIBBON_UV_TYPE) == RIBBON_UV_INTERVAL;
        let intervals = select(item_seconds / job.interval, f32(job.points - 1u - point), FIXTURE || KIND == KIND_STRIP);
        sprite.cell = select(1.0 - in_p, intervals, by_interval) * fixed(P_RIBBON_UV_MULTIPLIER).x;
        sprite.x = vec3f(ribbon_twist().x, rotation().x, 0.0);
        sprite.y = vec3f(max(metres, 0.0) / 2.0, select(0.0, flipbook_cell(), FLIPBOOK), 0.0);
        if SWEPT {
            sprite.z = unpack(table[job.course_at + 2u * point + 1u]).xyz;
        }
    } else {
        shape_body(&sprite, max(metres, 0.0));
        sprite.cell = select(0.0, flipbook_cell(), FLIPBOOK);
    }
    // Clamping hides a NaN, so it is handed on to where it will be noticed.
    sprite.centre.x = select(job.not_finite, sprite.centre.x, finite3(paint.rgb + paint.a + metres));
    return sprite;
}

fn write_sprite(index: u32, sprite: Sprite) {
    let at = sprite_row(index);
    let tint = pack_light(sprite.tint);
    sprites[at] = pack(sprite.centre, sprite.cell);
    sprites[at + 1u] = vec4u(bitcast<vec3u>(sprite.x), tint.x);
    sprites[at + 2u] = vec4u(bitcast<vec3u>(sprite.y), tint.y);
    if ROW_Z > 0u {
        sprites[at + ROW_Z] = pack(sprite.z, 0.0);
    }
    if ROW_UV > 0u {
        sprites[at + ROW_UV] = bitcast<vec4u>(sprite.uv_scale_bias);
    }
    if ROW_SELF > 0u {
        sprites[at + ROW_SELF] = pack(vec3f(in_p, in_age, in_life), in_id);
        sprites[at + ROW_SELF + 1u] = vec4u(bitcast<vec3u>(in_velocity), random_base);
        let rows = attributes();
        for (var row = 0u; row < ATTRIBUTES; row++) {
            sprites[at + ROW_SELF + 2u + row] = bitcast<vec4u>(rows[row]);
        }
    }
}

// Far things get low keys. The bits of a positive float rise with it, and the top 24 tell depths 0.003% apart.
fn depth_key(point: vec3f) -> u32 {
    let depth = max(view_depth(point) + (1.0 - view.perspective) * job.depth_shift, 1e-20);
    return 0xffffffu - (bitcast<u32>(depth) >> 7u);
}

// With `MODE_KEYS` it gives each entry its key for the sort, and otherwise writes a chunk of sprites.
// An entry is an item, or a whole ribbon. One kernel does both, since a second would double the time to compile.
fn look_at(place: u32) {
    // A lone ribbon or mesh has nothing to put in order.
    let mode = select(job.mode, MODE_PLAIN, FIXTURE && KIND != KIND_STRIP);
    let keying = mode == MODE_KEYS;
    let points = select(1u, job.points, TRAIL);
    let each = select(1u, points, RIBBON);
    let entries = particle_count() * (points / each);
    let listed = select(entries, scratch[SCRATCH_LISTED], mode == MODE_PICKED);
    let count = select(listed * each, entries, keying);
    let index = job.first + place;
    // Spare threads work on like the others, and only write nothing: see `take_uniforms`.
    let wanted = index < count && place < job.most;
    var entry = select(index / each, index, keying);
    if KIND == KIND_STRIP && !keying {
        entry = listed - 1u - entry;
    }
    if mode >= MODE_SORTED {
        entry = scratch[job.list_at + entry];
    }
    entry = select(entry, entries - 1u - entry, word(P_PARTICLE_ORDER) == ORDER_OLDEST);
    // Trail points are drawn from the tail to the head, like particles from the oldest.
    var point = select(points - 1u - entry % points, select(index % each, 0u, keying), RIBBON);
    var shows = take_item(entry / (points / each), point);
    if KIND == KIND_STRIP {
        in_p = f32(index) / f32(max(listed, 2u) - 1u);
        point = job.points - 1u - (listed - 1u - index);
    }
    follow_ribbon_path();
    var sprite = make_sprite(point, item_size());
    if DEPTH_OFFSET {
        offset_depth(&sprite, f32(entry) / f32(entries));
    }
    shows = shows && finite3(sprite.centre + sprite.x + sprite.y + sprite.cell);
    if !wanted {
        return;
    }
    if (job.census & CENSUS_COUNT) != 0u && lives && (point == 0u || KIND == KIND_STRIP) {
        atomicAdd(&status[job.status_at + STATUS_LIVING], 1u);
    }
    if keying {
        var key = select(depth_key(in_position), slot, BY_SLOT);
        if KIND == KIND_STRIP {
            key = u32(shows);
        }
        if SPLATS {
            key = u32(shows && !splat(sprite));
        }
        scratch[job.keys_at + index] = key;
        // Picking is skipped when there is nothing to pick.
        if select(index == 0u, key != 0u, SPLATS || KIND == KIND_STRIP) {
            scratch[SCRATCH_KEYED] = entries;
        }
    } else {
        if !shows {
            sprite = Sprite(vec3f(), GAP, vec3f(), vec3f(), vec3f(), vec4f(), vec4f());
        }
        write_sprite(place, sprite);
        if place == 0u {
            sprites[0].x = min(count - job.first, job.most);
        }
    }
    report_loops();
}

@compute @workgroup_size(GROUP)
fn look(@builtin(global_invocation_id) at: vec3u) {
    look_at(start_thread(at));
}
