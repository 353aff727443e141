// A ball pit. The balls collide with each other, with a paddle, and with a bowl given by its distance function.
scene().title("Ball pit").background("#171a2e").light([-1, 3, 2], "#fff4e0").ambient(0.25);
camera().position([0, 6.2, 9]).look_at([0, 0.5, 0]).fov(40);

let balls = param("balls", 550, 50..2000, #{ step: 50 });
let stir = param("stir", 70, 0..200, #{ unit: "°/s" });
let bounce = param("springiness", 0.4, 0..0.95, #{ label: "Bounce" });

mesh("floor", "plane").scale(20).visible(false);
mesh("paddle", "cube").scale([5.4, 0.9, 0.25]).at([0, 0.45, 0]).rotation(|t| [0, stir * t, 0]).color("#eef0ff");
for level in 0..3 {
    ribbon("hoop " + level).ribbon_path(`=vec3(3.5 * cos(p * TAU), ${0.05 + level * 0.45}, 3.5 * sin(p * TAU))`)
        .output("tube").ribbon_segments(64).ribbon_width(0.09).color("#7f88c4").lit();
}

emitter("balls")
    .spawn_rate(balls / 6).duration(6).life_time(FOREVER).emitter_time(2.5)
    .position([-0.7..0.7, 6..7, -0.7..0.7]).velocity([-0.6..0.6, -2, -0.6..0.6])
    .force(gravity(9.8)).collide_self(0.17).bounce(bounce).friction(0.1)
    .collide("floor").collide("paddle").collide("=3.45 - length(position.xz)")
    .output("sphere").size(0.34).lit()
    .color(one_of(["#ff5470", "#ffc23d", "#2fd6a5", "#3d9bff", "#b577ff"]));
