// Jellyfish made of ribbons. The particles stand still, and `ribbon_path` draws a curve from each.
scene().title("Jellyfish").background("#02091a").bloom(0.5);
camera().position([0, 0, 10]).look_at([0, 0, 0]).fov(42);

param("beat", 2.2, 0.5..6, #{ label: "Pulse", unit: "rad/s" });
param("wiggle", 0.45, 0..1.2, #{ label: "Wave in the tentacles" });
let rim = param("rim", "#ff4fa8");
let glow = param("glow", "#35c8ff");

// A ring of lasting ribbons on a body. `way` points from the middle to each.
fn ring(body, count, phase) {
    this.attach(body).burst(count).life_time(FOREVER).emitter_time(2)
        .attribute("way", `=vec3(cos(id * TAU / ${count}), 0, sin(id * TAU / ${count}))`)
        .attribute("phase", phase)
        .output("ribbon").ribbon_segments(48).blending("additive")
}

fn jellyfish(name, place, size, lean, top, edge) {
    let phase = place.x;
    let body = node(name).scale(size).rotation([20, 0, lean])
        .position(|t| place + vec3(0, 0.2 * sin(0.7 * t + phase), 0));

    emitter(name + " bell").ring(body, 72, phase)
        .ribbon_path(`=
            float pulse = 1 + .16 * p * sin(beat * t + phase - 2 * p);
            return way * sin(p * 1.9) * pulse * 1.3 + vec3(0, cos(p * 1.9) + .32, 0);
        `)
        .ribbon_width(0.05 * size).ribbon_shape([0.1, 1, 0.6, 1.3])
        .color([top, top, edge]).opacity([0.5, 0.12, 0.15, 0.9]);

    emitter(name + " tentacles").ring(body, 36, phase)
        .ribbon_path(`=
            float pulse = 1 + .16 * sin(beat * t + phase - 2 - 9 * p);
            vec3 drift = vec3(noise(vec2(3 * p - t * .6, id * .13)), 0, sin(7 * p - t + id)) * 2 * p * wiggle;
            return way * 1.23 * pulse * (1 - .5 * sqrt(p)) + drift - vec3(0, p * (4 + 2.5 * rand()), 0);
        `)
        .ribbon_width(0.02 * size).ribbon_shape("taperout")
        .color([edge, top]).opacity([0.7, 0.5, 0.2]);

    emitter(name + " frills").ring(body, 6, phase).ribbon_segments(160)
        .ribbon_path("=way * (.15 + .2 * sin(12 * p - beat * t + id)) + vec3(wiggle * p * sin(5 * p - t), .7 - 4.5 * p, 0)")
        .ribbon_width(0.3 * size).ribbon_shape("=sin(PI * sqrt(p)) * (.6 + .4 * sin(70 * p - 3 * t + id))")
        .color([edge, "#ffb070", edge]).opacity(0.14);
}

jellyfish("large", vec3(1.6, 1.3, 0), 1.25, -48, glow, rim);
jellyfish("small", vec3(-4.6, 2.6, -3), 0.75, -30, "#8a6bff", glow);
jellyfish("far", vec3(7.5, -1.2, -6), 0.7, -20, glow, "#5cffc0");

emitter("plankton")
    .burst(700).life_time(FOREVER)
    .position([-10..10, -6..6, -5..5]).velocity([-0.2..-0.1, -0.3..-0.1, 0]).wrap([-10, -6, -5]..[10, 6, 5])
    .texture("blob").size(0.02..0.05).blending("additive").color(glow).opacity(0.1..0.6);
