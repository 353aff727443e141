// A slash that noise eats away. Press J to strike; it also strikes by itself.
scene().title("Slash").background("#0a0714").bloom(0.6);
camera().position([0, 0, 10]).look_at([0, 0, 0]).fov(42);
send("strike").on_key("J").at(0.1).every(1.6);

param("lasts", 1.45, 0.3..2, #{ label: "Time to burn out", unit: "s" });
let tint = param("tint", "#ff3d6e");
let arc = spline([[-4.2, 2.4], [1.6, 2.2], [3.9, 0], [0.8, -2.2], [-4.8, -1.9]]);

// `uv.y` runs from the inside of the arc to its edge.
ribbon("slash").ribbon_path(arc).ribbon_width(2.3).ribbon_shape(smooth([0, 0.7, 1, 0.65, 0]))
    .ribbon_trim(0, "=ease_out(since('strike') / .18)").blending("additive")
    .shade(`=
        float burnt = pow(max(since("strike"), 0) / lasts, 2);
        float edge = 1 - uv.y;
        float grain = .5 + .6 * fbm(vec2(s * .45 - 2 * burnt, uv.y * 7), 3);
        float left = .55 * edge + .45 * grain - 1.05 * burnt - .2 + .1 * p;
        vec3 glow = mix(tint * (.4 + 1.2 * edge), vec3(1.4), smoothstep(.88, 1, edge));
        return vec4(mix(vec3(1.8, 1.2, .5), glow, smoothstep(0, .07, left)), smoothstep(0, .02, left) * sqrt(edge));
    `);

emitter("sparks").start_on("strike").burst(500).model(arc).life_time(0.3..1.2)
    .radial_velocity(0.3..2.2).drag(1).texture("blob").size(0.04).stretch(0.08).blending("additive")
    .color([rgb(1.6, 1.4, 1), tint]).opacity([1, 1, 0]);
