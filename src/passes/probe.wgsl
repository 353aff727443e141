// Writes down what the look pass sees, for `dump`, picking and plots.

// {fn store_sample: store ProbeSample in samples}
// {fn store_launch: store Launch in samples}

fn write_sample(particle: ParticleRef, item: Item, index: u32) {
    let metres = item_size(particle, item);
    let tint = particle_tint(particle);
    let shows = params.mode == PROBE_PROFILE || (item.shows && finite3(particle.position + tint.rgb + tint.a + metres));
    let slot_from_one = select(0u, particle.slot + 1u, shows);
    let sample =
        ProbeSample(particle.position, particle.id, particle.velocity, particle.age, tint, metres, particle.life, particle.p, slot_from_one);
    store_sample(index * PROBE_SAMPLE_ROWS, sample);
}

@compute @workgroup_size(GROUP)
fn probe(@builtin(global_invocation_id) invocation: vec3u) {
    let thread = thread_index(invocation);
    let index = params.first + thread;
    let points = select(1u, output.points, TRAIL && params.mode == PROBE_TRAILS);
    let is_profile = params.mode == PROBE_PROFILE;
    if thread >= params.most || (!is_profile && index >= particle_count() * points) {
        return;
    }
    var particle = new_particle();
    let place = select(index / points, 0u, is_profile);
    let nearest = u32(round(f32(index) / f32(max(params.most, 2u) - 1u) * f32(output.points - 1u)));
    let point = select(index % points, nearest, is_profile && MEASURES && KIND != KIND_STRIP);
    var item = find_item(&particle, place, point, !is_profile);
    if is_profile {
        let keeps_age = RIBBON || particle.life >= ENDLESS;
        particle.age = select(particle.life * f32(index) / f32(params.most - 1u), particle.age, keeps_age);
        particle.p = f32(index) / f32(params.most - 1u);
    } else if params.mode != PROBE_TRAILS {
        item.shows = item.lives;
    } else if KIND == KIND_STRIP {
        particle.p = 1.0 - f32(index) / f32(max(particle_count(), 2u) - 1u);
    }
    if is_profile || params.mode == PROBE_TRAILS {
        follow_ribbon_path(&particle, point);
        if MEASURES {
            measure(&particle, place, point);
        }
    }
    if params.mode == PROBE_ONE && particle.id != params.id {
        return;
    }
    write_sample(&particle, item, select(thread, 0u, params.mode == PROBE_ONE));
    if params.mode == PROBE_ONE {
        store_launch(PROBE_SAMPLE_ROWS, particle.launch);
    }
    report_loops();
}
