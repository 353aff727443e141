// Glass bends what is drawn before it: opaque things, and outputs marked `pre_refraction`.
scene().title("Glass").background("#0c0a20").light([-1, 2, 2], "white").ambient(0.6);
camera().position([0, 0, 10]).look_at([0, 0, 0]).fov(40);

let strength = param("strength", 0.8, 0..2, #{ label: "Refraction" });
let behind = param("behind", true, #{ label: "Glass bends the ribbons" });

emitter("ribbons")
    .burst(22).life_time(FOREVER).emitter_time(1).position("=vec3(0, id * .2 - 2.1, -2.5)")
    .output("ribbon").ribbon_segments(80).pre_refraction(behind)
    .ribbon_path("=vec3(p * 18 - 9, sin(p * 7 - t * .8 + id * .13) + .3 * sin(p * 13 + t), 0)")
    .ribbon_width(0.1).ribbon_shape("=sin(p * PI)")
    .color("=hsv(.5 + id / 36 + p * .1, .75, 1)");

mesh("ball", "sphere").scale(3).position(|t| [0.4 * sin(t * 0.6), 0.5 * sin(t), 0]).refraction(strength).color("#f2f8ff");
mesh("ring", "torus").scale(2.6).at([-3.8, 0, 0]).rotation(|t| [60 + 20 * t, 0, 25]).refraction(strength / 2).color("#ffeef6");
mesh("block", "cube").scale(1.7).at([3.8, 0, 0]).rotation(|t| [20 * t, 30 * t, 20]).refraction(strength).color("#e2fff6");
