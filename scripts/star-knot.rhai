// A trefoil knot whose cross-section is a star. Its ends meet, however it twists.
scene().title("Star knot").background("#0d1020").ambient(0.25).light([-1, 2, 2]).antialias(true);
camera().position([0, 0, 11]).look_at([0, 0, 0]).fov(42);
node("turntable").rotation(|t| [20 * sin(t / 2), 25 * sin(t / 3), 6 * t]);

param("turns", 2, -4..4, #{ step: 0.2, label: "Turns of twist" });
let notch = param("notch", 0.24, 0.1..0.5, #{ label: "Radius between the points" });

let star = [];
for corner in 0..10 {
    let radius = if corner % 2 == 0 { 0.5 } else { notch };
    star.push([radius * sin(corner * TAU / 10), radius * cos(corner * TAU / 10)]);
}

ribbon("knot").attach("turntable").output("tube").ribbon_closed().ribbon_segments(400)
    .ribbon_path(`=
        float a = p * TAU;
        return vec3(sin(a) + 2 * sin(2 * a), cos(a) - 2 * cos(2 * a), -1.1 * sin(3 * a));
    `)
    .ribbon_section(star).ribbon_width(1.25).ribbon_twist("=360 * turns * p + 30 * t")
    .color("=palette(p, vec3(.72, .55, .6), vec3(.3), vec3(1), vec3(0, .15, .4))").lit();
