// Bloom and tone mapping. Colours may pass 1: bloom spreads the excess, and tone mapping eases it towards white.
let glow = param("glow", 0.8, 0..2, #{ label: "Bloom" });
let exposure = param("light", 1, 0.1..4, #{ label: "Exposure" });
let filmic = param("filmic", true, #{ label: "Tone mapping" });

scene().title("Neon").background("#0a0618")
    .bloom(glow).exposure(exposure).tone_mapping(if filmic { "aces" } else { "none" });
camera().position([0, 0, 6]).look_at([0, 0, 0]).fov(60);

// Each particle is a hexagon that flies down a winding tunnel.
emitter("gates")
    .spawn_rate(3).life_time(9).emitter_time(9)
    .position([0, 0, -34]).velocity([0, 0, 4.4])
    .output("ribbon").trail_life_time(0.001).ribbon_segments(6)
    .ribbon_path(`=
        float turn = p * TAU + id * .09 + t * .2;
        float far = 1 - age / life;
        return vec3(3 * cos(turn) + 9 * far * far * sin(t * .4), 3 * sin(turn) + 4 * far * far * cos(t * .5), 0);
    `)
    .ribbon_width(0.045).blending("additive")
    .color("=2.2 * mix(vec3(1, .15, .55), vec3(.1, .6, 1), .5 + .5 * sin(id * .5))")
    .opacity("=smoothstep(0, 6, age)");

emitter("streaks")
    .spawn_rate(160).life_time(2.5).emitter_time(3)
    .position([0, 0, -28]).radial_position(3.5..9).velocity([0, 0, 13])
    .texture("blob").size(0.03).stretch(0.07).blending("additive")
    .color(one_of([rgb(2, 1.3, 0.4), rgb(0.6, 1.2, 2)])).opacity([0, 1, 1]);
