// A campfire: additive flames, alpha-blended smoke, embers, and a point light that flickers.
scene().title("Fire and smoke").background("#07080f").ambient(0.01).light([-1, 2, 1], "#1c2440");
camera().position([0, 2.2, 7]).look_at([0, 1.55, 0]).fov(40);

let height = param("height", 1.5, 0.5..3, #{ label: "Lift of the flames" });
let breeze = param("breeze", 0.35, -1.5..1.5, #{ unit: "m/s²" });

light("firelight").at([0, 0.8, 0.2]).color("#ff9440").intensity(|t| 5 + sin(11 * t) * 0.6 + sin(23.7 * t) * 0.4);
mesh("ground", "plane").scale(7).color("#6b5a4c").shade("=vec4(color, smoothstep(.5, .1, length(uv - .5)))").blending("normal").sort_priority(-1);
for i in 0..5 {
    mesh("log " + i, "cube").scale([0.17, 0.17, 1.5]).rotation([14, i * 72 + 20, 30]).at([0, 0.18, 0]).color("#4a2c1a");
}
emitter("stones")
    .burst(15).life_time(FOREVER).position("=vec3(cos(id * TAU / 15), .06, sin(id * TAU / 15)) * 1.1")
    .output("sphere").size(0.3..0.45).color("#77706c").lit();

emitter("smoke")
    .spawn_rate(9).life_time(3..4).emitter_time(4)
    .position([-0.2..0.2, 1.3, -0.4]).velocity([-0.15..0.15, 0.7..0.9, 0]).acceleration([breeze, 0, 0])
    .texture("smoke").size([0.7, 1.4, 2]).rotation([0..360, 0..360])
    .color(["#b8622c", "#4d4446", "#2b2d38"]).opacity([0, 0.4, 0.2, 0]);

emitter("flames")
    .spawn_rate(260).life_time(0.7..1.1).emitter_time(2)
    .at([0, 0.25, 0]).radial_type("circlexz").radial_position(0..0.55).radial_acceleration(-0.6)
    .velocity([0, 0.5..1, 0]).acceleration([breeze, height * 1.6, 0])
    .offset("=vec3(noise(vec2(age * 2 - t * 3, floor(rand() * 5))) * .4 * p, 0, 0)")
    .texture("smoke").size([0.35, 0.5, 0.3, 0.05]).stretch(0.16).blending("additive")
    .color(["#ffd27a", "#ff8a24", "#f0400e", "#8c1404"]).opacity([0, 0.55, 0.6, 0.2]).sort_priority(1);

emitter("embers")
    .spawn_rate(60).life_time(1.5..3).emitter_time(3)
    .position([-0.4..0.4, 0.4, -0.4..0.4]).cone(25, 0.8..1.8).acceleration([breeze, 0, 0])
    .offset("=curl(vec3(id, age, 0)) * .35 * p")
    .texture("blob").size(0.02..0.035).stretch(0.04).blending("additive")
    .color([rgb(2, 1.6, 0.8), rgb(1.8, 0.8, 0.2), "#c22808"]).opacity([1, 1, 0]).sort_priority(2);
