// Notes whether anything of an output could be seen, so that the window can say why a picture is empty.

fn note_sight(sprite: Sprite) {
    let reach = select(length(sprite.x) + length(sprite.y), sprite.y.x, RIBBON);
    if (reach > 0.0) & ((sprite.tint.a > 0.0) | !FADES) {
        atomicMax(&status[job.status_at + STATUS_SEEN], select(SEEN_VISIBLE, SEEN_IN_VIEW, near_view(sprite.centre, reach)));
    }
}

// A kernel of its own, which all outputs share, so that an edit has less to compile.
@compute @workgroup_size(GROUP)
fn survey(@builtin(global_invocation_id) at: vec3u) {
    let index = start_thread(at);
    if index < sprites[0].x {
        note_sight(read_sprite(index));
    }
}
