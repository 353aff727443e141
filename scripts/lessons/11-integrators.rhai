scene().title("Integrators").background("#10131f").loop_time(8.4)
    .note("A spring pulls each ball to the middle. The exact path is the grey circle, and the ring is the exact place.")
    .note("An integrator follows it in steps. `explicit_euler` gains energy and spirals out; `euler` wobbles, but keeps its orbit. `midpoint` and `rk4` sample the force two and four times a step.")
    .note("Try: halve the steps, and press R.");
camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(9);

let steps = param("steps", 12, 2..60, #{ step: 1, label: "Steps a second" });
let turn = param("turn", 1.5, 0.5..4, #{ step: 0.1, label: "Frequency ω", unit: "rad/s" });

for (method, i) in ["explicit_euler", "euler", "midpoint", "rk4"] {
    let middle = vec3(i % 2 * 4.8 - 2.4, if i < 2 { 2.1 } else { -1.4 }, 0);
    let color = ["#ff5c8f", "#ffc23d", "#2fd6a5", "#4cb4ff"][i];
    label(method).at(middle).color(color);

    emitter(method)
        .at(middle).burst(1).life_time(FOREVER)
        .position([1.2, 0, 0]).velocity([0, 1.2 * turn, 0])
        .force(spring(middle, turn * turn))
        .integrator(method).step_rate(steps).color(color)
        .output("ribbon").trail_life_time(4).ribbon_width(0.05).opacity([1, 0.2])
        .output("quad").texture("disc").size(0.25);

    ribbon(method + " path").at(middle).ribbon_path("=vec3(1.2 * cos(p * TAU), 1.2 * sin(p * TAU), -1)")
        .ribbon_width(0.025).color("#6b7399");
    emitter(method + " exact").at(middle).burst(1).life_time(FOREVER)
        .offset("=1.2 * vec3(cos(turn * t), sin(turn * t), 0)").texture("ring").size(0.42);
}
