// Mist among standing stones. Soft particles fade where they meet a surface, and three wisps carry flickering lights.
scene().title("Mist and wisps").background("#0c1830").light([1, 2, -1], "#4a6298").ambient(0.02);
camera().position([0, 1.2, 10.5]).look_at([0, 2.3, 0]).fov(38);

let softness = param("softness", 0.9, 0.01..2, #{ label: "Soft edge", unit: "m" });
let flicker = param("flicker", 0.25, 0..1);

mesh("ground", "plane").scale([22, 1, 12]).color("#26333a");
emitter("moon").at([5.2, 6, -9]).burst(1).life_time(FOREVER).texture("disc").size(1.5).color("#e6eeff");
emitter("stars").burst(200).life_time(FOREVER).position([-16..16, 2..10, -10])
    .texture("blob").size(0.03..0.08).blending("additive").opacity(0.3..1);

// Five gates on an arc, each of two uprights and a lintel.
fn stones(count) {
    this.burst(count).life_time(FOREVER)
        .position("=vec3(4.4 * sin(turn), 0, -3.4 * cos(turn))")
        .output("cube").size(1).angles("=vec3(0, -degrees(turn), 3 * rand() - 1.5)").color("#a3a9b0").lit()
}
emitter("uprights").attribute("turn", "=(floor(id / 2) - 2) * .8 + (id % 2 - .5) * .3").at([0, 1.2, 0])
    .stones(10).scale_xyz([0.55..0.65, 2.5, 0.45]);
emitter("lintels").attribute("turn", "=(id - 2) * .8").at([0, 2.65, 0]).stones(5).scale_xyz([2.1, 0.42, 0.55]);

for (tint, i) in ["#4dffc3", "#ff9d4d", "#7d8cff"] {
    let wisp = light("wisp " + i).color(tint)
        .position(|t| [2.3 * sin(0.7 * t + i * 2.1), 1.4 + 0.6 * sin(1.7 * t + i), 1.9 * cos(0.7 * t + i * 2.1)])
        .intensity(|t| 3.5 * (1 + flicker * sin(17 * t + i) * sin(7.3 * t)));
    emitter("trail " + i)
        .source(wisp).spawn_rate(160).life_time(0.4..1.8).emitter_time(2)
        .radial_type("sphere").radial_velocity(0..0.2).acceleration([0, 0.2, 0])
        .texture("spark").size([0.4, 0.16, 0.12, 0]).color(tint).blending("additive").sort_priority(1);
}

emitter("mist")
    .spawn_rate(2).life_time(8).emitter_time(8)
    .position([-4.5..3.5, 0.2..0.5, -2.5..3]).velocity([0.1..0.2, 0, 0])
    .texture("smoke").size(2..3).scale_xyz([1.4, 0.6, 1]).color("#8fa8c8").opacity([0, 0.22, 0.22, 0])
    .soft_particles(softness);
