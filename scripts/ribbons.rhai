// A ribbon playground. Change a shape and save.
scene().title("Ribbons").background("#0d0b1e")
    .note("A shape is a factor on the width, as `p` runs from 0 at the head to 1 at the tail.")
    .note("Try: press L for the ribbon lab, or E to edit a shape.");
camera().position([0, 0, 12]).look_at([0, 0, 0]).fov(40);

let width = param("width", 0.6, 0.05..1.2, #{ unit: "m" });
param("waves", 5, 1..16, #{ step: 1 });
param("sway", 0.25, 0..1, #{ unit: "m" });

// Each line is one ribbon. Add your own.
let shapes = [
    "=1 - p",
    "=sin(p * PI) * (.6 + .4 * sin(p * waves * TAU - 4 * t))",
    "=sqrt(abs(sin(p * waves * PI - t))) * sin(p * PI)",
    "=fract(t * .5 - p * waves * 2) * (1 - p)",
    "=sqrt(p) * (1 - p) * (2.4 + noise(p * 30 - t * 4))",
];

for (shape, row) in shapes {
    let y = 2.9 - row * 5.4 / max(shapes.len() - 1, 1);
    ribbon("shape " + (row + 1))
        .at([-1.9, y, 0])
        .ribbon_path(`=vec3(p * 7 - 3.5, sway * sin(p * 6 - t * 1.5 + ${row * 0.6}) * p, 0)`)
        .ribbon_width(width).ribbon_shape(shape).ribbon_segments(400)
        .color([hsl(48 - row * 42, 1, 0.66), hsl(-row * 42, 0.95, 0.58)]);
    label(shape).at([-1.9, y - 0.62, 0]).size(0.27).color("#b4b0dc");
}

// The same shapes work behind particles.
emitter("streamers")
    .at([3.7, -3.3, 0])
    .spawn_rate(7).life_time(3.4).emitter_time(5)
    .radial_type("circlexz").radial_position(0.2).radial_velocity(0.15..0.4)
    .velocity([0, 1.6..1.9, 0]).angular_velocity([0, 130..170, 0])
    .output("ribbon").trail_life_time(1.1).ribbon_segments(80)
    .ribbon_width(width * 0.4).ribbon_shape(shapes[1])
    .color("=hsv(fract(.12 - .5 * rand() - .1 * p), .75, 1)");
