scene().title("Flocking").background("#10131f")
    .note("Each bird sees only its neighbours, and has three rules: keep apart, fly their way, and move to their middle. Nobody leads.")
    .note("Colour shows heading, so a flock is a patch of one colour.")
    .note("Try: set all three to 0, then bring them back one at a time.");
camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(9);

let apart = param("apart", 8, 0..20, #{ step: 0.5, label: "Separation" });
let along = param("along", 3, 0..8, #{ step: 0.1, label: "Alignment" });
let together = param("together", 3, 0..10, #{ step: 0.1, label: "Cohesion" });
let sight = param("sight", 0.7, 0.3..2, #{ step: 0.05, label: "Sight", unit: "m" });

emitter("birds")
    .burst(350).life_time(FOREVER)
    .position([-4.5..4.5, -2.5..3, 0]).radial_velocity(2)
    .force(separate(0.3, apart))
    .force(align(sight, along))
    .force(cohere(sight, together))
    .force("=normalize(velocity) * (2 - length(velocity)) * 3")                 // a cruising speed
    .force("=8 * (clamp(position, vec3(-4, -2, 0), vec3(4, 2.8, 0)) - position)")   // soft walls
    .output("mesh").shape("../../samples/bird.obj").material_side("double").size(0.26).scale_xyz([0.7, 1.3, 0])
    .rotation("=degrees(atan(-velocity.x, velocity.y))")
    .color("=hsv(atan(velocity.y, velocity.x) / TAU, .6, 1)");
