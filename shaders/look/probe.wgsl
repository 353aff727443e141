// Writes down what the look kernel sees, for `dump`, picking and plots. A sample is the four rows of `RawSample`.

fn write_sample(index: u32, shows: bool) {
    let metres = item_size();
    let paint = tint();
    let sound = job.mode == PROBE_PROFILE || finite3(in_position + paint.rgb + paint.a + metres);
    sprites[4u * index] = vec4u(bitcast<vec3u>(in_position), id);
    sprites[4u * index + 1u] = pack(in_velocity, in_age);
    sprites[4u * index + 2u] = bitcast<vec4u>(paint);
    sprites[4u * index + 3u] = vec4u(bitcast<vec3u>(vec3f(metres, in_life, in_p)), select(0u, slot + 1u, shows && sound));
}

@compute @workgroup_size(GROUP)
fn probe(@builtin(global_invocation_id) at: vec3u) {
    let place = start_thread(at);
    let index = job.first + place;
    let points = select(1u, job.points, TRAIL && job.mode == PROBE_TRAILS);
    let profile = job.mode == PROBE_PROFILE;
    if place >= job.most || (!profile && index >= particle_count() * points) {
        return;
    }
    var shows = take_item(select(index / points, 0u, profile), index % points);
    if profile {
        in_age = select(in_life * f32(index) / f32(job.most - 1u), in_age, RIBBON || in_life >= ENDLESS);
        in_p = f32(index) / f32(job.most - 1u);
    } else if job.mode != PROBE_TRAILS {
        shows = lives;
    } else if KIND == KIND_STRIP {
        in_p = 1.0 - f32(index) / f32(max(particle_count(), 2u) - 1u);
    }
    if profile || job.mode == PROBE_TRAILS {
        follow_ribbon_path();
    }
    if job.mode == PROBE_ONE && id != job.wanted {
        return;
    }
    write_sample(select(place, 0u, job.mode == PROBE_ONE), shows || profile);
    if job.mode == PROBE_ONE {
        sprites[4] = pack(launched.position, 0.0);
        sprites[5] = pack(launched.velocity, 0.0);
        sprites[6] = pack(launched.acceleration, 0.0);
    }
    report_loops();
}
