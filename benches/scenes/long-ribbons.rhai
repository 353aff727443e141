// Alpha-blended ribbons of 1,000 pieces.
let scale = 1;
emitter("threads").burst(5 * scale).life_time(FOREVER)
    .offset("=vec3(8 * sin(.9 * age + id), 2 + 4 * sin(1.7 * age + 3 * id), sin(age))")
    .output("ribbon").trail_life_time(5).ribbon_segments(1000).ribbon_width(0.1).ribbon_shape("taperout")
    .color(["gold", "teal"]).opacity(0.8);
