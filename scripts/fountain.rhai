// A fountain of light. Change a number, save, and watch.
scene().title("Fountain").background("#070b1c");
camera().position([0, 2.6, 9.3]).look_at([0, 1.7, 0]).fov(42);

let speed = param("speed", 9.4, 4..12, #{ unit: "m/s" });
let spread = param("spread", 9, 0..40, #{ unit: "°" });
let water = param("water", "#2f9bff");
let sparks = param("sparks", "#ffa53d");

emitter("jet")
    .spawn_rate(6000)             // particles a second
    .life_time(1.6..1.9)          // each draws its own
    .cone(spread, speed * 0.8..speed)
    .acceleration([0, -9.8, 0])   // gravity
    .texture("blob").blending("additive")
    .size(0.02..0.05).stretch(0.012)
    .color(["white", water, water, "#a45cff"])
    .opacity([0.1, 0.8, 0.9, 0])  // from birth to death
    .emitter_time(2);             // a head start, in seconds

// Sixteen arcs. A string that starts with = runs on the GPU,
// where `id` counts the particles.
emitter("arcs")
    .spawn_rate(4000).life_time(1.1)
    .attribute("turn", "=id * TAU / 16")
    .attribute("way", "=vec3(cos(turn), 0, sin(turn))")
    .position("=way * 3.6")
    .velocity(`=
        float lift = 5 + .5 * sin(2 * t + 2 * turn);
        return vec3(0, lift, 0) - way * 1.8;
    `)
    .radial_type("sphere").radial_velocity(0..0.14)
    .acceleration([0, -9.8, 0])
    .texture("blob").blending("additive")
    .size(0.02..0.04).stretch(0.015)
    .color(["white", sparks, sparks, "#ff3d77"])
    .opacity([0.5, 0.8, 0.8, 0])
    .emitter_time(2);

// The pool: specks that drift outward in rings.
emitter("pool")
    .spawn_rate(2500).life_time(4)
    .radial_type("circlexz").radial_velocity(1)
    .radial_position("=.3 + .5 * fract(t * -1.2) * rand()")
    .texture("blob").size(0.03).blending("additive")
    .color(water).opacity([0.9, 0.6, 0.4, 0])
    .emitter_time(4);
