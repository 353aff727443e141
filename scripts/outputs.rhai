// Every kind of output, side by side.
scene().title("Outputs").background("#10121f").light([-1, 2, 2], "white").ambient(0.25)
    .note("The ten emitters share a seed and a motion, so only the drawing differs.");
camera().position([0, 0, 17]).look_at([0, 0, 0]).fov(30);

let rate = param("rate", 11, 2..60, #{ unit: "/s" });
let size = param("bulk", 0.3, 0.05..0.6, #{ label: "Size", unit: "m" });

fn spiral(kind, place, rate) {
    let at = vec3(place % 5 * 2.35 - 4.7, if place < 5 { 0.75 } else { -2.9 }, 0);
    label(kind).at(at - vec3(0, 0.45, 0)).size(0.34).color("#aab0d6");
    emitter(kind).at(at).seed(1).spawn_rate(rate).life_time(2.5).emitter_time(4)
        .position("=vec3(cos(t * 7), 0, sin(t * 7)) * .1").velocity("=vec3(cos(t * 7) * .33, 1.05, sin(t * 7) * .33)")
        .angular_velocity([0, 100, 0])
        .color([hsl(40 - place * 32, 1, 0.7), hsl(-place * 32, 0.9, 0.58)])
        .output(kind)
}

let grow = [0, size, size, size, 0];
let tumble = [-120, -120, -120]..[120, 120, 120];

spiral("quad", 0, rate).texture("star").size(grow).scale(1.4).rotation([0, 180]);
spiral("mesh", 1, rate / 2).shape("torus").size(grow).scale(1.3).spin(tumble).lit();
spiral("sphere", 2, rate).size(grow).lit();
spiral("cube", 3, rate).size(grow).scale(0.8).spin(tumble).lit();
spiral("point", 4, rate * 100).radial_type("sphere").radial_velocity(0..0.08);
spiral("line", 5, rate * 4).target([-4.7, -2.9, 0]);
spiral("ribbon", 6, rate / 2).trail_life_time(0.8).ribbon_width(size * 0.6).ribbon_shape("taperout");
spiral("ribbon3d", 7, rate / 2).trail_life_time(0.8).ribbon_width(size).ribbon_shape("taper").ribbon_twist([0, 360]).lit();
spiral("tube", 8, rate / 2).trail_life_time(0.8).ribbon_segments(12).ribbon_width(size * 0.6).ribbon_shape("=sqrt(sin(p * PI))").lit();
spiral("strip", 9, rate * 4).ribbon_width(size * 0.6).ribbon_shape("taper");
