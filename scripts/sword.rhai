// A sword slash: one ribbon swept between two nodes on the blade.
scene().title("Sword slash").background("#090c18").bloom(0.5).ambient(0.5);
camera().position([0, 0.8, 10.5]).look_at([0, -0.5, 0]).fov(42);

let pace = param("pace", 1, 0.1..2);
let linger = param("linger", 0.75, 0.05..1, #{ label: "Length of the slash", unit: "s" });
let tint = param("tint", "#2fa8ff");

// The arm leans from side to side, while the wrist swings round in surges.
node("arm").rotation(|t| [-48, 0, 28 * sin(1.3 * t * pace + 1)]);
node("wrist").attach("arm").rotation(|t| [0, 0, -330 * t * pace - 35 * sin(4 * t * pace) + 200]);
node("hilt").attach("wrist").at([0, 1.3, 0]);
node("tip").attach("wrist").at([0, 3.9, 0]);

mesh("sword", "../samples/sword.obj").attach("wrist").at([0, 0.9, 0]).scale(3)
    .shade("=uv.x < .5 ? vec3(1, .72, .3) : vec3(.9, .96, 1.1)");

// `uv.x` runs from the tail to the blade, and `uv.y` from the hilt to the tip.
ribbon("slash")
    .follow("hilt", "tip").trail_life_time(linger).ribbon_segments(96).blending("additive")
    .shade(`=
        float streaks = .5 + .5 * noise(vec2(uv.y * 26, uv.x * 2 - t * 3));
        float body = smoothstep(1 - uv.x, 1.3, uv.y) * (.2 + streaks) * uv.x;
        float edge = smoothstep(1 - .07 * uv.x, 1, uv.y);
        return vec4(mix(tint * 1.3, vec3(1.5), edge), body + edge * uv.x);
    `);

emitter("sparks")
    .source("tip").spawn_rate(900).life_time(0.4..1).emitter_time(1)
    .position([0, -0.5..0, 0]).velocity([0.5..3, 0..1.2, -0.4..0.4]).drag(1)
    .texture("blob").size(0.025).stretch(0.06).blending("additive")
    .color([rgb(1.5, 1.5, 1.5), tint, "#a04dff"]).opacity([1, 1, 0]);
