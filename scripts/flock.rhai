// A flock at dusk. Each bird keeps its distance, matches its neighbours and stays with them; nobody leads.
scene().title("Flock").background("#422b56");
camera().position([0, 0, 26]).look_at([0, 0, 0]).fov(42);

let birds = param("birds", 800, 100..6000, #{ step: 100 });
let apart = param("apart", 7, 0..15, #{ label: "Separation" });
let along = param("along", 2.5, 0..8, #{ label: "Alignment" });
let together = param("together", 1.2, 0..6, #{ label: "Cohesion" });

// The sky is a ribbon, coloured from top to bottom.
ribbon("sky").between([0, 15.5, -12], [0, -9.5, -12]).ribbon_width(90).ribbon_segments(8).blending("none")
    .color(["#3d3a78", "#b0608c", "#ff9670", "#ffd590"]);
emitter("sun").at([10, -6.5, -11]).burst(1).life_time(FOREVER).texture("disc").size(5).color("#fff0c4");

// So are the hills, with a rough shape.
for (tint, i) in ["#c4688a", "#422b56"] {
    ribbon("hills " + i).between([-30, -9.6 - 2.4 * i, i - 8], [30, -9.6 - 2.4 * i, i - 8]).ribbon_segments(100).color(tint)
        .ribbon_width(4.6).ribbon_shape(`=1 + .45 * noise(p * 9 + ${7 * i}) + .12 * noise(p * 43)`);
}

node("roost").position(|t| [4 * sin(0.5 * t), 1.5 + 2 * sin(0.9 * t), 2 * cos(0.5 * t)]);

emitter("birds")
    .burst(birds).life_time(FOREVER).emitter_time(4).step_rate(30)
    .position([-9..9, -1..5, -3..3]).velocity([3, 0, 0]).radial_type("sphere").radial_velocity(1.5)
    .force(separate(0.7, apart)).force(align(1.1, along)).force(cohere(1.1, together))
    .force(spring("roost", 0.36)).force(turbulence(1.5, 6))
    .force("=normalize(velocity) * (4.5 - length(velocity)) * 2")   // keeps to a cruising speed
    .force("=vec3(0, .8 * (2 - position.y), -.4 * position.z)")     // and to a height and a depth
    .output("mesh").shape("../samples/bird.obj").orient("velocity").size(0.3..0.42)
    .material_side("double").color("#1d1430")
    .displace("=vec3(0, 0, abs(position.x) * sin(13 * t + id))");   // wing beats
