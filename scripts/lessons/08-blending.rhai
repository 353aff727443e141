let behind = param("behind", "#10131f", #{ label: "Background" });
let alpha = param("alpha", 0.85, 0..1, #{ label: "Opacity α" });

scene().title("Alpha and additive blending").background(behind)
    .note("Alpha blending lays a colour S over the background B, like paint. It can darken, and the last one drawn wins.")
    .note("Additive blending adds light. It only brightens, and a sum is the same in any order.")
    .note("Try: lower α. Then make the background white. Which would you use for smoke, and which for fire?");
camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(9);

for (mode, side) in [["alpha", "αS + (1 − α)B"], ["additive", "αS + B"]] {
    let x = side * 5 - 2.5;
    label(mode[0] + ":  " + mode[1]).at([x, -3, 0]).size(0.36).color("#7f88bb");

    emitter(mode[0] + " discs")
        .at([x, 2.2, 0]).burst(3).life_time(FOREVER)
        .offset("=.55 * vec3(sin(id * TAU / 3 + t / 2), cos(id * TAU / 3 + t / 2), 0)")
        .texture("disc").size(1.8).color("=hsv(id / 3, 1, 1)")
        .opacity(alpha).blending(mode[0]);

    emitter(mode[0] + " plume")
        .at([x, -2.2, 0]).seed(1).spawn_rate(50).life_time(2).emitter_time(2).velocity([-0.4..0.4, 1..1.3, 0])
        .texture("smoke").size([0.6, 1.3]).rotation(0..360).color(["#ff9430", "#d03a18", "#302830"])
        .opacity([alpha, alpha, 0]).blending(mode[0]).particle_order("newest");
}
