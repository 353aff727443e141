// Notes whether any sprite of a chunk could be seen. Outputs share this kernel, so an edit has less to compile.

@compute @workgroup_size(GROUP)
fn survey(@builtin(global_invocation_id) invocation: vec3u) {
    let index = thread_index(invocation);
    if index >= sprite_count() {
        return;
    }
    if RIBBON {
        let section = read_section(index);
        note_sight(section.core.centre, section.core.half_width, section.tint.a);
    } else {
        note_sight_of_sprite(read_sprite(index));
    }
}
