// Lightning: ribbons between two points, bent by noise that is drawn afresh for each strike.
scene().title("Lightning").background("#080a18").bloom(0.8);
camera().position([0, 2.6, 10]).look_at([0, 3, 0]).fov(42);
glsl("lightning.glsl");

param("strikes", 1.4, 0.3..6, #{ unit: "/s" });
param("jagged", 1, 0..2);
let tint = param("tint", "#8fa2ff");

ribbon("bolt")
    .between([0, 6, 0], [0, 0, 0]).ribbon_segments(200)
    .ribbon_path("=bolt(p, floor(t * strikes)) * jagged")
    .ribbon_width(0.07).ribbon_shape([1, 0.6])
    .color(rgb(tint) * 2.6).opacity("=flash(t * strikes)").blending("additive");

// Each particle is one fork, which leaves the bolt at `root`.
emitter("forks")
    .burst(22).life_time(FOREVER).emitter_time(1)
    .output("ribbon").ribbon_segments(60)
    .ribbon_path(`=
        float strike = floor(t * strikes);
        float root = .75 * rand(vec2(id, strike));
        vec3 way = vec3(6 * rand(vec2(strike, id + 50)) - 3, -2.6, 0) * (1 - root) * (.3 + rand());
        return vec3(0, 6 - 6 * root, 0) + way * p + jagged * (bolt(root, strike) + .4 * p * crooked(p, strike + id));
    `)
    .ribbon_width(0.012..0.03).ribbon_shape("taperout")
    .color(rgb(tint) * 1.8).opacity("=flash(t * strikes)").blending("additive");

emitter("clouds")
    .burst(46).life_time(FOREVER)
    .position([-8..8, 5.7..7, -1..1]).velocity([0.05..0.2, 0, 0]).wrap([-8, 5, -2]..[8, 8, 2])
    .texture("smoke").size(1.8..3).rotation(0..360)
    .color("=mix(vec3(.1, .11, .2), tint, flash(t * strikes) * (.3 + .7 * rand()) / (1 + .2 * position.x * position.x))");

emitter("sparks")
    .spawn_rate(500).life_time(0.3..0.8).emitter_time(1)
    .cone(80, "=6 * rand() * flash(t * strikes)").acceleration([0, -5, 0])
    .texture("blob").size(0.02).stretch(0.04).blending("additive").color([rgb(2, 2, 2), tint]).opacity([1, 0]);
