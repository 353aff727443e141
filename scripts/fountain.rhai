// A fountain of light. Change a number or a colour, save, and watch.
scene().title("Fountain").background("#070b1c");
camera().position([0, 3, 9]).look_at([0, 2.1, 0]).fov(42);

let speed = param("speed", 9.4, 4..12, #{ unit: "m/s" });
let spread = param("spread", 9, 0..40, #{ unit: "°" });
let water = param("water", "#2f9bff");
let sparks = param("sparks", "#ffa53d");

emitter("jet")
    .spawn_rate(6000)                       // particles a second
    .life_time(1.6..1.9)                    // a range: each particle draws its own
    .cone(spread, speed * 0.8..speed)       // thrown upward, within a cone
    .acceleration([0, -9.8, 0])             // gravity
    .texture("blob").size(0.02..0.05).stretch(0.012).blending("additive")
    .color(["white", water, water, "#a45cff"])   // a list: from birth to death
    .opacity([0.1, 0.8, 0.9, 0])
    .emitter_time(2);                       // starts as if it had run for 2 s

// Sixteen arcs: `id` counts the particles, and a string that starts with = runs on the GPU.
emitter("arcs")
    .spawn_rate(4000).life_time(1.1)
    .attribute("way", "=vec3(cos(id * TAU / 16), 0, sin(id * TAU / 16))")
    .position("=way * 4")
    .velocity("=vec3(0, 5 + .5 * sin(2 * t + id * TAU / 8), 0) - way * 2")
    .radial_type("sphere").radial_velocity(0..0.14)
    .acceleration([0, -9.8, 0])
    .texture("blob").size(0.02..0.04).stretch(0.015).blending("additive")
    .color(["white", sparks, sparks, "#ff3d77"])
    .opacity([0.5, 0.8, 0.8, 0])
    .emitter_time(2);

// The pool: specks that drift outward in rings.
emitter("pool")
    .spawn_rate(2500).life_time(4)
    .radial_type("circlexz").radial_position("=.3 + .5 * fract(t * -1.2) * rand()").radial_velocity(1)
    .texture("blob").size(0.03).blending("additive")
    .color(water).opacity([0.9, 0.6, 0.4, 0])
    .emitter_time(4);
