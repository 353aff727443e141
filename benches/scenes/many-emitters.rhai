// Small emitters of four structures.
let scale = 1;
for i in 0..80 * scale {
    let it = emitter("e" + i).at([i % 10 * 1.8 - 8, i / scale / 10 - 2.5, 0]).spawn_rate(20).life_time(1.5)
        .velocity([-0.3..0.3, 0.6, 0]).color(hsl(i * 9, 0.8, 0.6));
    if i % 4 != 3 { it.texture("disc").size(0.08); }
    if i % 4 == 1 { it.blending("additive"); }
    if i % 4 == 2 { it.radial_position(0.4).angular_velocity([0, 0, 120]); }
    if i % 4 == 3 { it.spawn_rate(2).output("ribbon").trail_life_time(0.6).ribbon_width(0.1).ribbon_shape("taper"); }
}
