// The colour, size and turn of the particle in hand, from its properties, its event and its `update`.

fn owns(part: u32) -> bool {
    return ROW_STYLE > 0u && (marks & part) != 0u;
}

// In sRGB, then opacity. `emitter_color` is not yet applied.
fn particle_color() -> vec4f {
    var result = color() * vec4f(1.0, 1.0, 1.0, opacity().x);
    if HAS_ORIGIN && job.inherit.y != 0.0 {
        result *= vec4f(in_event_color * job.inherit.y, 1.0);
    }
    return select(result, own_color, vec4<bool>(vec3<bool>(owns(OWNS_COLOR)), owns(OWNS_OPACITY)));
}

fn tint() -> vec4f {
    return particle_color() * fixed(P_EMITTER_COLOR);
}

fn inherited_size() -> f32 {
    return select(1.0, in_event_size * job.inherit.z, HAS_ORIGIN && job.inherit.z != 0.0);
}

// In metres. `scale` is not yet applied.
fn particle_metres() -> f32 {
    return select(size().x * job.size_unit * inherited_size(), own_size, owns(OWNS_SIZE));
}

fn particle_angles() -> vec3f {
    // A simulated particle is shown a little before the end of its last step.
    return select(angles().xyz + spun(spin().xyz), own_angles - own_spin * job.back, owns(OWNS_TURN));
}
