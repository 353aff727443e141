scene().title("p = v₀t + ½at²").background("#10131f")
    .note("Under a constant acceleration, position is a formula of the age t, so time can run backward.")
    .note("Blue is v₀t: the way with no gravity. Pink is ½at²: the fall from there. The ball is at their sum.")
    .note("Try: which angle throws farthest? This is the Moon's gravity: what speed throws as far under Earth's 9.8?");
camera().position([5, 3, 10]).look_at([5, 3, 0]).orthographic(10);

let speed = param("speed", 4, 1..10, #{ step: 0.1, label: "Speed |v₀|", unit: "m/s" });
let angle = param("angle", 35, 5..90, #{ step: 1, label: "Angle", unit: "°" });
let g = param("g", 1.6, 1..10, #{ step: 0.1, label: "Gravity |a|", unit: "m/s²" });

let v0 = vec3(cos(radians(angle)), sin(radians(angle)), 0) * speed;
let flight = 2 * v0.y / g;   // the time until the ball is back at y = 0
let a = vec3(0, -g, 0);
let again = flight + 1.2;

// The ball leaves a dot at every fifth of a second.
emitter("ball")
    .burst(1, again).life_time(flight)
    .velocity(v0).acceleration(a)
    .texture("disc").color("#ffc23d").sort_priority(1)
    .output("quad").size(0.14).trail_interval(0.2).trail_life_time(again).opacity([1, 0.5])
    .output("quad").size(0.45);

// The two terms, as lines from one point to the next.
node("coasting").position(|t| v0 * min(t % again, flight));
node("fallen").attach("coasting").position(|t| a * pow(min(t % again, flight), 2) / 2);
ribbon("v0 t").between([0, 0, 0], "coasting").ribbon_width(0.07).color("#4cb4ff");
ribbon("half a t squared").between("coasting", "fallen").ribbon_width(0.07).color("#ff5c8f");

ribbon("ground").between([0, 0, -1], [11, 0, -1]).ribbon_width(0.02).color("#566089");
for x in 1..6 { label(`${2 * x} m`).at([2 * x, -0.5, 0]).size(0.36).color("#aab0d6"); }
