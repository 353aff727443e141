// Makes a chunk of an output's sprites or cross-sections, or the keys that put them in order.

@compute @workgroup_size(GROUP)
fn look(@builtin(global_invocation_id) invocation: vec3u) {
    let thread = thread_index(invocation);
    var particle = new_particle();
    let entry = find_entry(&particle, thread);
    var sprite: Sprite;
    var section: Section;
    if RIBBON {
        section = make_section(&particle, entry);
    } else {
        sprite = make_sprite(&particle, entry);
    }
    if !entry.exists {
        return;
    }
    if look_mode() == LOOK_KEYS {
        if KIND == KIND_STRIP {
            write_flag(entry, section.core.along != GAP);
        } else {
            write_sort_key(entry, sort_key(&particle));
        }
    } else if RIBBON {
        write_section(&particle, thread, entry.point, section);
    } else {
        write_sprite(&particle, thread, sprite);
    }
    finish_entry(entry, thread);
}
