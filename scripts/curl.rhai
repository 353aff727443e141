// A curl-noise field. It has no sources or sinks, so the particles fold into sheets and never bunch into points.
scene().title("Curl noise").background("#07050f");
camera().position([0, 0, 10]).look_at([0, 0, 0]).fov(42);

param("swirl", 1.5, 0..3, #{ unit: "m/s" });
param("eddy", 2.6, 0.5..6, #{ label: "Size of the eddies", unit: "m" });
let rate = param("rate", 6000, 1000..60000, #{ step: 1000, unit: "/s" });

emitter("ink")
    .spawn_rate(rate).life_time(6).emitter_time(6).step_rate(30)
    .attribute("across", -1..1)
    .position("=vec3(-7.6, 2.6 * across, .03 * rand())")
    // A force that steers each particle towards the velocity of the field.
    .force("=6 * (vec3(2.5, 0, 0) + swirl * curl(position / eddy + vec3(0, 0, .08 * t)) - velocity)")
    .texture("blob").size(0.022).stretch(0.018).blending("additive")
    .color("=across < 0 ? mix(vec3(.75, .2, 1), vec3(.1, .8, 1), -across) : mix(vec3(1, .2, .6), vec3(1, .75, .2), across)")
    .opacity([0.5, 1, 1, 1, 1, 1, 0]);
