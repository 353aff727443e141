// Ropes: particles joined by springs, pinned at the ends, and drawn as one strip and as beads.
scene().title("Rope").background("#100d22").bloom(0.4);
camera().position([0, 0.6, 10]).look_at([0, 0.6, 0]).fov(42);

let stiffness = param("stiffness", 5000, 500..12000, #{ step: 100, unit: "N/m" });
let gust = param("gust", 3, 0..15, #{ label: "Wind" });

// To hold the ropes yourself, write `let hand = "mouse";`.
let hand = mesh("hand", "sphere").scale(0.3).color(rgb(1.5, 1.4, 1.2)).lit(false)
    .position(|t| [2.2 * sin(1.3 * t), 1.6 + 1.1 * sin(2.6 * t), 0]);

for (x, i) in [-6, -4.6, -3.2, 3.2, 4.6, 6] {
    let hook = vec3(x, 3.4, 0);
    emitter("rope " + i)
        .burst(32).life_time(FOREVER).step_rate(240)
        .position(`=mix(vec3(${x}, 3.4, 0), vec3(0, 1.6, 0), id / 31) - vec3(0, ${abs(x) * 0.7} * sin(id / 31 * PI), 0)`)
        .force(chain(0.052 * abs(x) + 0.03, stiffness, 5))
        .force(gravity(9.8)).force(linear_drag(0.7)).force(turbulence(gust, 3))
        .pin(0, hook).pin(31, hand)
        .output("strip").ribbon_width(0.035).color(hsl(190 + 40 * i, 0.7, 0.6))
        .output("quad").texture("spark").blending("additive").color(hsl(190 + 40 * i, 1, 0.68) * 1.5)
        .size("=.42 + .2 * sin(id * .8 - t * 5)");
}
