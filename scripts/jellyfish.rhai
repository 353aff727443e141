// Jellyfish: each particle draws one curved ribbon.
scene().title("Jellyfish").background("#02091a").bloom(0.5);
camera().position([0, 0, 10]).look_at([0, 0, 0]).fov(42);

param("beat", 2.2, 0.5..6, #{ unit: "rad/s" });
param("wiggle", 0.45, 0..1.2);
let rim = param("rim", "#ff4fa8");
let glow = param("glow", "#35c8ff");

fn jellyfish(name, place, size, lean, top, edge) {
    let phase = place.x;
    let body = node(name).scale(size).rotation([20, 0, lean])
        .at(|t| place + vec3(0, sin(0.7 * t + phase) / 5, 0));

    emitter(name + " bell").ring(body, 56, phase)
        .ribbon_segments(14)
        .ribbon_path(`=
            float wave = sin(beat * t + phase - 2 * p);
            return way * sin(p * 1.9) * (1.3 + .2 * p * wave)
                + vec3(0, cos(p * 1.9) + .32, 0);
        `)
        .ribbon_width(0.06 * size)
        .ribbon_shape([0.1, 1, 0.6, 1.3])
        .color([top, top, edge])
        .opacity([0.5, 0.12, 0.15, 0.9]);

    emitter(name + " tentacles").ring(body, 28, phase)
        .ribbon_path(`=
            float wave = sin(beat * t + phase - 2 - 9 * p);
            float x = noise(vec2(3 * p - t * .6, id * .13));
            vec3 drift = vec3(x, 0, sin(7 * p - t + id));
            return way * (1.23 + .2 * wave) * (1 - sqrt(p) / 2)
                + drift * 2 * p * wiggle
                - vec3(0, p * (4 + 2.5 * rand()), 0);
        `)
        .ribbon_width(0.02 * size).ribbon_shape("taperout")
        .color([edge, top]).opacity([0.7, 0.5, 0.2]);

    emitter(name + " frills").ring(body, 4, phase)
        .ribbon_segments(110)
        .ribbon_path(`=
            float wave = sin(12 * p - beat * t + id);
            float x = wiggle * p * sin(5 * p - t);
            return way * (.15 + .2 * wave)
                + vec3(x, .7 - 4.5 * p, 0);
        `)
        .ribbon_width(0.3 * size)
        .ribbon_shape(`=
            sin(PI * sqrt(p))
                * (.6 + .4 * sin(70 * p - 3 * t + id))
        `)
        .color([edge, "#ffb070", edge]).opacity(0.19);
}

// A ring of lasting ribbons on a body.
// `way` points from the middle to each.
fn ring(body, count, phase) {
    this.attach(body).burst(count)
        .life_time(FOREVER).emitter_time(2)
        .attribute("turn", `=id * TAU / ${count}`)
        .attribute("way", "=vec3(cos(turn), 0, sin(turn))")
        .attribute("phase", phase)
        .output("ribbon").ribbon_segments(36)
        .blending("additive")
}

jellyfish("large", vec3(1.6, 1.3, 0), 1.25, -48, glow, rim);
jellyfish("small", vec3(-3, 3.1, -3.5), 0.7, -30, "#8a6bff", glow);
jellyfish("far", vec3(6.8, -1.8, -6), 0.7, -20, glow, "#5cffc0");

emitter("plankton")
    .burst(700).life_time(FOREVER)
    .position([-10..10, -6..6, -5..5])
    .velocity([-0.2..-0.1, -0.3..-0.1, 0])
    .wrap([-10, -6, -5]..[10, 6, 5])
    .texture("blob").size(0.02..0.05).blending("additive")
    .color(glow).opacity(0.1..0.6);
