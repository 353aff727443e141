// Mist among standing stones. Soft particles fade where they meet a surface, and three wisps carry flickering lights.
scene().title("Mist and wisps").background("#070d16").light([1, 2, -1], "#33456b").ambient(0.015);
camera().position([0, 2.6, 10]).look_at([0, 1.2, 0]).fov(38);

let softness = param("softness", 0.9, 0.01..2, #{ label: "Soft edge", unit: "m" });
let flicker = param("flicker", 0.25, 0..1);

mesh("ground", "plane").scale(10).rotation([0, 45, 0]).color("#46524f");
emitter("stones")
    .burst(9).life_time(FOREVER).position("=vec3(3.6 * sin(id * TAU / 9 + .35), .7, 3 * cos(id * TAU / 9 + .35))")
    .output("cube").scale_xyz([0.55..0.75, 2..3.4, 0.4]).size(1).angles([-5..5, 0..90, -5..5]).color("#a3a9b0").lit();

for (tint, i) in ["#4dffc3", "#ff9d4d", "#7d8cff"] {
    let wisp = light("wisp " + i).color(tint)
        .position(|t| [2.3 * sin(0.7 * t + i * 2.1), 1.4 + 0.6 * sin(1.7 * t + i), 1.9 * cos(0.7 * t + i * 2.1)])
        .intensity(|t| 3 * (1 + flicker * sin(17 * t + i) * sin(7.3 * t)));
    emitter("trail " + i)
        .source(wisp).spawn_rate(160).life_time(0.4..1.8).emitter_time(2)
        .radial_type("sphere").radial_velocity(0..0.2).acceleration([0, 0.2, 0])
        .texture("spark").size([0.5, 0.14, 0.1, 0]).color(["white", tint, tint]).blending("additive").sort_priority(1);
}

emitter("mist")
    .spawn_rate(2.4).life_time(8).emitter_time(8)
    .position([-4.5..3.5, 0.2..0.5, -2.5..3]).velocity([0.1..0.2, 0, 0])
    .texture("smoke").size(2..3).scale_xyz([1.4, 0.6, 1]).color("#8fa8c8").opacity([0, 0.22, 0.22, 0])
    .soft_particles(softness);
