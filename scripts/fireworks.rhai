// Fireworks in three stages: a rocket's death makes stars, and each star's death makes crackles.
scene().title("Fireworks").background("#050716").bloom(0.5);
camera().position([0, 6, 22]).look_at([0, 8, 0]).fov(45);

let stars = param("stars", 100, 10..300, #{ step: 1, label: "Stars in a shell" });
let power = param("power", 9, 2..12, #{ unit: "m/s" });
let rockets = param("rockets", 1.5, 0.3..5, #{ unit: "/s" });

emitter("rockets")
    .spawn_rate(rockets).life_time(1.2..1.5).emitter_time(4)
    .position("=vec3(8 * sin(id * 2.4), -1, 0)").cone(9, 11..14.5).force(gravity(6))
    .color("=hsv(id * .382, .62, 1.3)")
    .on_death("burst", stars).on_interval(0.02, "exhaust", 2)
    .output("ribbon").trail_life_time(0.4).ribbon_width(0.08).ribbon_shape("taperout").blending("additive");

emitter("exhaust")
    .spawn_on("exhaust").life_time(0.4..0.9)
    .radial_type("sphere").radial_velocity(0..0.6).acceleration([0, -2, 0])
    .texture("blob").size(0.07).color("#ffb45c").opacity([1, 0]).blending("additive");

emitter("stars")
    .spawn_on("burst").inherit(#{ color: 1, velocity: 0.2 }).life_time(1.2..1.6)
    .radial_type("sphere").radial_velocity(power * 0.9..power)
    .force(gravity(1.6)).force(linear_drag(1.5))
    .on_death("crackle", 5).blending("additive")
    .output("ribbon").trail_life_time(0.7).ribbon_segments(10).ribbon_width(0.07).ribbon_shape("taperout")
    .opacity("=(1 - p) * smoothstep(1.3, .6, age / life)")
    .output("quad").texture("spark").size([0.7, 0.5, 0.2]);

emitter("crackles")
    .spawn_on("crackle").life_time(0.5..1.1)
    .radial_type("sphere").radial_velocity(0.4..1.2).drag(1).acceleration([0, -1.2, 0])
    .texture("spark").size("=.4 * (1 - p) * (.6 + .4 * sin(40 * age + id))")
    .color(rgb(1.5, 1.25, 0.8)).blending("additive");
