// A flock at dusk. Each bird keeps its distance, matches its neighbours and stays with them; nobody leads.
scene().title("Flock").background("#2b2350");
camera().position([0, 0, 20]).look_at([0, 0, 0]).fov(42);

let birds = param("birds", 1200, 100..6000, #{ step: 100 });
let apart = param("apart", 5, 0..15, #{ label: "Separation" });
let along = param("along", 2.5, 0..8, #{ label: "Alignment" });
let together = param("together", 1.2, 0..6, #{ label: "Cohesion" });

// The sky is a ribbon, coloured from top to bottom.
ribbon("sky").between([0, 13, -12], [0, -13, -12]).ribbon_width(70).ribbon_segments(8).blending("none")
    .color(["#3d3a78", "#b0608c", "#ff9670", "#ffd590"]);
emitter("sun").at([9, -7, -11]).burst(1).life_time(FOREVER).texture("disc").size(5).color("#fff0c4");

node("roost").position(|t| [7 * sin(0.5 * t), 1 + 2.5 * sin(0.9 * t), 2 * cos(0.5 * t)]);

emitter("birds")
    .burst(birds).life_time(FOREVER).emitter_time(4).step_rate(30)
    .position([-10..10, -3..4, -3..3]).radial_type("sphere").radial_velocity(3)
    .force(separate(0.6, apart)).force(align(1.1, along)).force(cohere(1.1, together))
    .force(attract("roost", 2.6)).force(turbulence(1.5, 6))
    .force("=normalize(velocity) * (4.5 - length(velocity)) * 2")   // keeps to a cruising speed
    .output("mesh").shape("../samples/bird.obj").orient("velocity").size(0.3..0.42)
    .material_side("double").color("#1d1430")
    .displace("=vec3(0, 0, abs(position.x) * sin(13 * t + id))");   // wing beats
