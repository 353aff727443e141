// Splats a sprite as the look kernel makes it, so that a small one is never written down.

const UPRIGHT = !TURNED && ORIENT == ORIENT_CAMERA;

var<private> splatted: Sprite;
var<private> placed: Placed;

fn fragment_at(pixel: vec2i) -> Fragment {
    return flat_fragment(placed, splatted.cell, splatted.tint, vec2f(pixel) + 0.5);
}

fn depth_at(pixel: vec2i) -> f32 {
    return placed.depth;
}

// Gives whether the sprite is dealt with.
fn splat(sprite: Sprite) -> bool {
    if (job.census & CENSUS_SIGHT) != 0u {
        note_sight(sprite);
    }
    splatted = sprite;
    placed = place_on_screen(sprite);
    let small = placed.flat & is_small(placed.xs, placed.ys, placed.area, sprite.tint);
    if small & placed.shows {
        scan(placed.xs, placed.ys);
    }
    return small;
}

fn splat_item(index: u32) {
    look_at(index);
}
