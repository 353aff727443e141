scene().title("Events").background("#10131f")
    .note("An event is a name and a place. `launch` makes a rocket. A rocket's death raises `burst`, which makes stars, and each star's death raises `crackle`.")
    .note("Try: click in the picture to launch from there. Then drag the time slider back: your clicks replay.");
camera().position([0, 3, 10]).look_at([0, 3, 0]).orthographic(9.5);

let stars = param("stars", 12, 1..60, #{ step: 1, label: "Stars from a rocket" });
let sparks = param("sparks", 8, 1..30, #{ step: 1, label: "Sparks from a star" });

send("launch").every(0.7).on_click();

emitter("rocket")
    .spawn_on("launch").life_time(1)
    .velocity([-2.5..2.5, 6, 0]).acceleration([0, -5, 0])
    .on_death("burst", stars)
    .output("ribbon").trail_life_time(0.4).ribbon_width(0.16).ribbon_shape("taperout").color("#ffc23d");

emitter("stars")
    .spawn_on("burst").life_time(0.8)
    .radial_velocity(4.5).drag(0.8)
    .on_death("crackle", sparks)
    .output("ribbon").trail_life_time(0.3).ribbon_width(0.1).ribbon_shape("taperout").color("#ff5c8f");

emitter("sparks")
    .spawn_on("crackle").life_time(1)
    .radial_velocity(0.8..1.8).drag(1).acceleration([0, -1, 0])
    .texture("disc").size([0.12, 0.1, 0]).color("#4cb4ff");
