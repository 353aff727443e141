scene().title("Trails and ribbons").background("#10131f")
    .note("A trail is where a particle has been, sampled at an interval. Draw a sprite at each sample, or join them into a ribbon.")
    .note("Along a ribbon, p runs from 0 at the head to 1 at the tail, and a shape gives the width at each p.")
    .note("Try: lengthen the interval, and look at the Wireframe under V. Press L to write a shape of your own.");
camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(9);

let interval = param("interval", 0.05, 0.01..0.4, #{ step: 0.01, label: "Interval", unit: "s" });
let lasts = param("lasts", 1.6, 0.2..3, #{ step: 0.1, label: "Life of a sample", unit: "s" });
let width = param("width", 0.4, 0.05..0.8, #{ label: "Width", unit: "m" });

fn comet(title, x, interval, lasts) {
    label(title).at([x, -3, 0]).color("#aab0d6");
    emitter(title).at([x, 0.4, 0]).burst(1).life_time(FOREVER).emitter_time(3)
        .offset("=vec3(1.1 * sin(2.4 * age), 2.7 * sin(1.2 * age), 0)")
        .trail_interval(interval).trail_life_time(lasts).color(["#ffe066", "#ff5c8f", "#4c7dff"])
}

comet("sprites", -3.4, interval, lasts).texture("disc").size([width, 0]);
comet("a ribbon", 0, interval, lasts).output("ribbon").ribbon_width(width);
comet("with a shape", 3.4, interval, lasts).output("ribbon").ribbon_width(width)
    .ribbon_shape("=sqrt(p) * (1 - p) * 3");
