// Notes whether anything of an output could be seen, so that the window can say why a picture is empty.

// `reach` is about the radius of the thing, in metres.
fn note_sight(centre: vec3f, reach: f32, opacity: f32) {
    if (reach > 0.0) & ((opacity > 0.0) | !PREMULTIPLIES) {
        let seen = select(SEEN_VISIBLE, SEEN_IN_VIEW, near_view(centre, reach));
        atomicMax(&statistics[emitter.statistics_at + STATISTIC_SEEN], seen);
    }
}

fn note_sight_of_sprite(sprite: Sprite) {
    note_sight(sprite.centre, length(sprite.x) + length(sprite.y), sprite.tint.a);
}
