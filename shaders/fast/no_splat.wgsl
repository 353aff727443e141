// Takes the place of `splat_sprite.wgsl` on the plain path, so that outputs which differ only in their surface share a kernel.

fn splat(sprite: Sprite) -> bool {
    return false;
}
