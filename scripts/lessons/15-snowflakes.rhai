scene().title("Snowflakes").background("#101a33").light([1, 1, 2], "white").ambient(0.6)
    .note("A point is one pixel at any distance. A quad has a size, and can tumble and catch the light.")
    .note("On the left, the CPU moves each flake at each step and sends it to the GPU. On the right, the GPU works out all flakes from one formula.")
    .note("Try: with points, raise each count in turn and watch the frame rate. How many can each side move?");
camera().position([0, 0, 14]).look_at([0, 0, 0]).fov(38);

let on_cpu = param("on_cpu", 200, 0..20000, #{ step: 100, label: "Flakes on the CPU" });
let on_gpu = param("on_gpu", 200, 0..200000, #{ step: 100, label: "Flakes on the GPU" });
let quads = param("quads", true, #{ label: "Quads, not points" });

fn snow(title, x, count, quads) {
    label(title).at([x, -3, 0]).size(0.36).color("#aab0d6");
    let flakes = emitter(title).at([x, 0, 0]).seed(1).burst(count).life_time(FOREVER)
        .position([-2..2, -2.5..3.5, -1.5..1.5]).velocity([0, -0.9..-0.4, 0]);
    if quads {
        // Many flakes are made smaller, so that they cover no more of the screen.
        flakes.texture("snowflake").size(0.4 / sqrt(max(count / 200, 1))).color("#cfe4ff").lit()
            .orient("free").angles([0..360, 0..360, 0]).spin([-90..90, -90..90, 0])
    } else {
        flakes.output("point")
    }
}

snow("CPU: a loop", -2.5, on_cpu, quads).update(|p, dt| {
    if p.position.y < -2.5 { p.position.y += 6; }
}, "cpu");

snow("GPU: a formula", 2.5, on_gpu, quads).wrap([-2, -2.5, -1.5]..[2, 3.5, 1.5]);
