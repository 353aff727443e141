// A shape made of particles: they are born on a hidden model, shimmer there, and blow away.
scene().title("Knot").background("#080614");
camera().position([0, 0, 9]).look_at([0, 0, 0]).fov(42);

let rate = param("rate", 22000, 1000..100000, #{ step: 1000, unit: "/s" });
param("scatter", 1.6, 0..5, #{ label: "How far the dust blows", unit: "m" });
let edges = param("edges", false, #{ label: "Births on the edges" });

mesh("knot", "../samples/knot.obj").scale(2.9).visible(false);
node("turntable").rotation(|t| [18 * sin(t / 2), 25 * sin(t / 3), 8 * t]);

fn on_knot(edges) {
    this.attach("turntable").model("knot").model_fill(if edges { "edge" } else { "triangle" })
        .emitter_time(3).texture("blob").blending("additive")
        .color("=mix(vec3(1, .3, .5), vec3(.2, .75, 1), smoothstep(-1.2, 1.2, position.z + .25 * position.x))")
}

emitter("skin").on_knot(edges).spawn_rate(rate).life_time(2).size(0.026).opacity([0, 1, 1, 0]);

emitter("dust").on_knot(edges).spawn_rate(rate / 5).life_time(3).size(0.022).opacity([0.8, 0.6, 0])
    .offset("=(curl(vec3(rand(), rand(), p) * 2) * .5 + vec3(1.3, .3, 0)) * scatter * p * p");

emitter("glints").on_knot(edges).spawn_rate(70).life_time(0.8).texture("spark").size([0, 0.4, 0]).color("#fff0d8");
