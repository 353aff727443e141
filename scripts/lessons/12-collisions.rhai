scene().title("Collisions").background("#10131f").light([-1, 2, 3], "white")
    .note("At a surface, the velocity is split in two. The part into the surface is turned round and scaled by `bounce`; `friction` takes from the part along it.")
    .note("Height goes with the square of speed, so a bounce of 0.8 comes back to 64% of the drop.")
    .note("Try: a bounce of 1, then of 0. Then tilt the ramp.");
camera().position([0, 2.7, 10]).look_at([0, 2.7, 0]).orthographic(8.5);

let keeps = param("keeps", 0.8, 0..1, #{ step: 0.05, label: "Bounce" });
let rubs = param("rubs", 0, 0..1, #{ step: 0.05, label: "Friction" });
let tilt = param("tilt", 0, -20..20, #{ step: 1, label: "Tilt of the ramp", unit: "°" });

node("pivot").rotation([0, 0, tilt]);
mesh("ramp", "cube").attach("pivot").scale([10, 0.3, 2]).at([0, -0.15, 0]).color("#566089");
mesh("boulder", "sphere").attach("pivot").scale(1.6).at([3.6, 0.8, 0]).color("#566089");

emitter("balls")
    .spawn_rate(0.8).life_time(7).emitter_time(5)
    .position([-4.7, 5.6, 0]).velocity([1.1, 0, 0])
    .force(gravity(9.8))
    .collide("ramp").collide("boulder").collide_radius(0.18)
    .bounce(keeps).friction(rubs)
    .color("=hsv(id * .17, .65, 1)")
    .output("ribbon").trail_life_time(1.2).ribbon_width(0.05).opacity([0.8, 0])
    .output("sphere").size(0.36).lit();
