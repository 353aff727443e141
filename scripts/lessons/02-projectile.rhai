scene().title("p = v₀t + ½at²").background("#10131f")
    .note("Under a constant acceleration, a particle's position is a formula of its age t. No earlier frame is needed, so time can run backward.")
    .note("Blue is v₀t alone, and pink is ½at² alone. The yellow ball is their sum.")
    .note("Try: which angle throws farthest? This is the Moon's gravity: what speed throws as far under Earth's 9.8?");
camera().position([1.8, 1.5, 10]).look_at([1.8, 1.5, 0]).orthographic(11);

let speed = param("speed", 4, 1..10, #{ step: 0.1, label: "Speed |v₀|", unit: "m/s" });
let angle = param("angle", 50, 5..90, #{ step: 1, label: "Angle", unit: "°" });
let g = param("g", 1.6, 1..10, #{ step: 0.1, label: "Gravity |a|", unit: "m/s²" });

let v0 = vec3(cos(radians(angle)), sin(radians(angle)), 0) * speed;
let flight = 2 * v0.y / g;   // the time until the ball is back at y = 0

// A ball that leaves a dot at every fifth of a second.
fn ball(name, flight, color) {
    emitter(name).burst(1, flight + 1.2).life_time(flight).texture("disc").color(color)
        .output("quad").size(0.14).trail_interval(0.2).trail_life_time(flight + 1.2).opacity([1, 0.5])
        .output("quad").size(0.45)
}

ball("v0 t", flight, "#4cb4ff").velocity(v0);
ball("half a t squared", flight, "#ff5c8f").acceleration([0, -g, 0]);
ball("sum", flight, "#ffc23d").velocity(v0).acceleration([0, -g, 0]);

ribbon("ground").between([0, 0, -1], [11, 0, -1]).ribbon_width(0.02).color("#566089");
for x in 1..6 { label(`${2 * x} m`).at([2 * x, -0.5, 0]).size(0.36).color("#aab0d6"); }
