scene().title("Recycling with mod").background("#10131f")
    .note("A fountain needs no new particles. A fixed pool of them goes round and round, each with")
    .note("`age = mod(t - start, life)`")
    .note("Each slot of the pool has its own colour. Below, its bar shows its age, which falls back to 0 as the particle starts again.")
    .note("Try: follow one colour. Then untick the box, and each new round takes a new path.");
camera().position([0, 1.2, 10]).look_at([0, 1.2, 0]).orthographic(9);

let slots = param("slots", 8, 2..32, #{ step: 1, label: "Slots in the pool" });
let same = param("same", true, #{ label: "A slot repeats its path" });

fn pool(name, slots) {
    emitter(name).spawn_rate(slots / 2).life_time(2).emitter_time(2).color("=hsv(mod(id, slots) / slots, .65, 1)")
}

pool("fountain", slots).recycle(same)
    .at([0, 0.2, 0]).velocity([-2.2..2.2, 7..8, 0]).acceleration([0, -7.5, 0])
    .output("ribbon").trail_life_time(0.5).ribbon_width(0.1).ribbon_shape("taperout")
    .output("quad").texture("disc").size(0.35);

pool("ages", slots)
    .position("=vec3((mod(id, slots) + .5) / slots * 8 - 4, -2, 0)").offset("=vec3(0, .7 * p, 0)")
    .size(1).scale_xyz("=vec3(6 / slots, 1.4 * p, 1)");
