// Shadows: tumbling stars shade the floor, a ring and each other. A texture's alpha shapes its shadow.
scene().title("Shadows").background("#2a1f4d").ambient(0.45).light_color("#e0d2bc");
camera().position([0, 6, 10]).look_at([0, 0.8, 0]).fov(38);

let sun = param("sun", 62, 20..90, #{ label: "Height of the sun", unit: "°" });
let rate = param("rate", 22, 2..100, #{ unit: "/s" });

scene().light_direction(|t| [cos(radians(sun)) * cos(2.6 + t / 6), sin(radians(sun)), cos(radians(sun)) * sin(2.6 + t / 6)]);

mesh("floor", "plane").scale(7.2).texture("disc").blending("masked").color("#ffe2c4");
mesh("ring", "torus").scale(2).at([0, 0.3, 0]).color("#ff6f61").cast_shadows();

emitter("stars")
    .spawn_rate(rate).life_time(3.6).emitter_time(4)
    .cone(17, 3.6..4).acceleration([0, -2.05, 0]).drag(0.1).radial_type("circlexz").radial_velocity(0.1)
    .texture("star").size([0, 0.6, 0.6, 0.6, 0.6, 0.6, 0]).blending("masked")
    .orient("free").angles([0..360, 0..360, 0]).spin([-120, -120, -120]..[120, 120, 120])
    .color(one_of(["#ff5f8a", "#ffc83d", "#2fe0c8", "#7d95ff"])).lit().cast_shadows();
