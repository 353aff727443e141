scene().title("Depth and draw order").background("#10131f")
    .note("Unsorted, a far disc can be painted over a near one. Writing depth mends that for solid things, but then a quad's clear corners hide what is drawn later.")
    .note("Sorting from far to near gets both right, and costs a sort on every frame.")
    .note("Try: pause, press V, and drag the slider under Particle by particle.");
camera().position([0, 0, 16]).look_at([0, 0, 0]).fov(32);

let alpha = param("alpha", 1, 0.1..1, #{ label: "Opacity" });
let count = param("count", 13, 3..40, #{ step: 1, label: "Discs" });

// A turning ring of discs. The near ones are at the bottom, and are larger.
fn ring(title, place, count, alpha) {
    label(title).at(place - vec3(0, 1.55, 0)).color("#aab0d6");
    emitter(title).at(place).burst(count).life_time(FOREVER)
        .offset("=float a = id * 2.4 + t / 2; return vec3(1.3 * cos(a), -.55 * sin(a), sin(a));")
        .texture("disc").size(1.15).color("=hsv(id * .382, .7, 1)").opacity(alpha)
}

ring("unsorted", vec3(-2.4, 2.2, 0), count, alpha).sort(false);
ring("unsorted, writes depth", vec3(2.4, 2.2, 0), count, alpha).sort(false).depth_write();
ring("masked: solid or cut away", vec3(-2.4, -1.3, 0), count, alpha).blending("masked");
ring("sorted", vec3(2.4, -1.3, 0), count, alpha).sort(true);
