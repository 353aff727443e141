// Stands in for the look pass. It splats each small sprite as it is made, so that only the others are written down.

const UPRIGHT = !ROTATED && ORIENT == ORIENT_CAMERA;

struct Shape {
    on_screen: ScreenSprite,
    cell: f32,
    tint: vec4f,
}

fn fragment_at(shape: Shape, pixel: vec2i) -> Fragment {
    return flat_fragment(shape.on_screen, shape.cell, shape.tint, vec2f(pixel) + 0.5);
}

fn depth_at(shape: Shape, pixel: vec2i) -> f32 {
    return shape.on_screen.depth;
}

// Gives whether the sprite is dealt with.
fn splat(sprite: Sprite, index: u32) -> bool {
    if params.notes_sight != 0u {
        note_sight_of_sprite(sprite);
    }
    let on_screen = place_on_screen(sprite);
    let small = on_screen.is_flat & is_small(on_screen.xs, on_screen.ys, on_screen.area, sprite.tint);
    let is_taken = small && !is_occluded(sprite.centre, on_screen.xs, on_screen.ys);
    if is_taken & on_screen.shows {
        scan(Shape(on_screen, sprite.cell, sprite.tint), on_screen.xs, on_screen.ys, even_fraction(index));
    }
    return is_taken;
}

@compute @workgroup_size(GROUP)
fn splat_sprites(@builtin(global_invocation_id) invocation: vec3u) {
    let thread = thread_index(invocation);
    var particle = new_particle();
    let entry = find_entry(&particle, thread);
    let sprite = make_sprite(&particle, entry);
    if !entry.exists {
        return;
    }
    if look_mode() == LOOK_KEYS {
        write_flag(entry, sprite.cell != GAP && !splat(sprite, thread));
    } else {
        write_sprite(&particle, thread, sprite);
    }
    finish_entry(entry, thread);
}
