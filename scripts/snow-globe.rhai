// Snowflakes moved by a Rhai closure. It is plain arithmetic, so it runs on the GPU, for each flake at each step.
scene().title("Snow globe").background("#0e1226").light([-1, 2, 2], "#fff0dc").ambient(0.25);
camera().position([0, 0.6, 10]).look_at([0, -0.3, 0]).fov(42);

let flakes = param("flakes", 1200, 100..5000, #{ step: 100 });
let whirl = param("whirl", 0.6, -2..2, #{ unit: "rad/s" });
let fall = param("fall", 0.55, 0.1..2, #{ unit: "m/s" });

emitter("flakes")
    .burst(flakes).life_time(FOREVER)
    .radial_type("sphere").radial_position("=2.8 * pow(rand(), .33)")
    .attribute("phase", 0..TAU)
    .texture("snowflake").size(0.07..0.2).color("#e6f1ff")
    .update(|p, dt| {
        let around = vec3(p.position.z, 0, -p.position.x) * whirl;
        let flutter = vec3(sin(2 * p.age + p.phase) * 0.3, -fall * (1 + 0.4 * sin(p.phase)), 0);
        p.position += (around + flutter) * dt;
        p.angles.z += 60 * cos(p.phase) * dt;
        // A flake that lands starts again at the top, and none leaves the glass.
        if p.position.y < -1.9 { p.position.y = 2.8; }
        if length(p.position) > 2.8 { p.position = normalize(p.position) * 2.8; }
    });

// A fir tree: a spiral of small cubes, under a star.
emitter("tree")
    .burst(700).life_time(FOREVER)
    .position("=vec3(cos(id * 2.4), 0, sin(id * 2.4)) * sqrt(id / 700) * (.8 + .5 * fract(sqrt(id / 700) * 4.99)) + vec3(0, 1.2 - 2.8 * sqrt(id / 700), 0)")
    .output("cube").size(0.17).angles([0..90, 0..90, 0..90]).lit()
    .color("=rand() < .06 ? vec3(1.4, .4, .3) : vec3(.1, .45 + .2 * rand(), .38)");
emitter("star").at([0, 1.5, 0]).burst(1).life_time(FOREVER).texture("star").size(0.55).color("#ffd45e");

mesh("drift", "sphere").scale([4.5, 0.7, 4.5]).at([0, -2, 0]).color("#dce8ff");
mesh("stand", "torus").scale([4.2, 2.6, 4.2]).at([0, -2.5, 0]).color("#9c3a44");
emitter("glass").burst(1).life_time(FOREVER).texture("disc").size(6.2).color("#7fb0ff").blending("additive")
    .shade("=vec4(color, .02 + .4 * pow(length(uv * 2 - 1), 16))");
