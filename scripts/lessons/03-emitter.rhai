scene().title("An emitter").background("#10131f")
    .note("An emitter staggers its births: particle i is born at `i / rate`. So about `rate × life` are alive at once.")
    .note("Each takes a random direction within a cone, and then follows the formula of the last lesson.")
    .note("Try: close the cone to 0 and lower the rate, to see the births one by one. Then give birth to all at once.");
camera().position([0, 3.4, 11]).look_at([0, 2.4, 0]).fov(42);

let rate = param("rate", 300, 2..1000, #{ step: 1, label: "Rate", unit: "/s" });
let angle = param("angle", 22, 0..90, #{ step: 1, label: "Half-angle of the cone", unit: "°" });
let at_once = param("at_once", false, #{ label: "All at once" });

emitter("fountain")
    .spawn_type(if at_once { "burst" } else { "continuous" })
    .spawn_rate(rate).life_time(2.4)
    .cone(angle, 4.5)
    .acceleration([0, -2, 0])
    .texture("disc").size(0.1).color(["white", "#4cb4ff", "#7a5cff"]);

// The edges of the cone.
for side in [-1, 1] {
    let edge = vec3(side * sin(radians(angle)), cos(radians(angle)), 0) * 3;
    ribbon("edge " + side).between([0, 0, 0], edge).ribbon_width(0.025).color("#ffc23d");
}
