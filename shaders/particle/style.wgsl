// The colour, size and rotation of a particle, from its properties, its event and its `update`.

// Whether `update` has taken over a part of its look.
fn owns(particle: ParticleRef, part: u32) -> bool {
    return ROW_STYLE > 0u && (particle.stepped.marks & part) != 0u;
}

// In sRGB, then opacity. `emitter_color` is not yet applied.
fn particle_color(particle: ParticleRef) -> vec4f {
    var result = color(particle) * vec4f(1.0, 1.0, 1.0, opacity(particle).x);
    if HAS_ORIGIN && emitter.inherited_color != 0.0 {
        result *= vec4f(particle.event.color * emitter.inherited_color, 1.0);
    }
    let owned = vec4<bool>(vec3<bool>(owns(particle, OWNS_COLOR)), owns(particle, OWNS_OPACITY));
    return select(result, particle.style.color, owned);
}

fn particle_tint(particle: ParticleRef) -> vec4f {
    return particle_color(particle) * fixed(P_EMITTER_COLOR);
}

fn inherited_size(particle: ParticleRef) -> f32 {
    return select(1.0, particle.event.size * emitter.inherited_size, HAS_ORIGIN && emitter.inherited_size != 0.0);
}

// In metres. `scale` is not yet applied.
fn particle_metres(particle: ParticleRef) -> f32 {
    let by_properties = size(particle).x * emitter.size_unit * inherited_size(particle);
    return select(by_properties, particle.style.size, owns(particle, OWNS_SIZE));
}

fn particle_angles(particle: ParticleRef) -> vec3f {
    let by_properties = angles(particle).xyz + spun(particle, spin(particle).xyz);
    let by_update = particle.style.angles - particle.style.spin * emitter.seconds_to_step_end;
    return select(by_properties, by_update, owns(particle, OWNS_ROTATION));
}
