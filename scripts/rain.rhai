// Rain under a street lamp. Drops are stretched along their velocity, and lit by how near they are to the beam.
scene().title("Rain").background("#0a1222").ambient(0.03).light([0, 1, 0], "#223");
camera().position([0.6, 2.4, 10.5]).look_at([0.6, 2.3, 0]).fov(40);

let drops = param("drops", 5000, 200..20000, #{ step: 100, unit: "/s" });
let slant = param("slant", 1.6, -5..5, #{ label: "Wind", unit: "m/s" });
let lamp = param("lamp", "#ffcf8a");

mesh("post", "cube").scale([0.09, 5, 0.09]).at([2.2, 2.5, 0]).color("#39404f");
mesh("arm", "cube").scale([1.5, 0.07, 0.2]).at([1.5, 5, 0]).color("#39404f");
light("bulb").at([1, 4.85, 0.2]).color(lamp).intensity(8);
emitter("glare").at([1, 4.9, 0.2]).burst(1).life_time(FOREVER).texture("spark").size(2.2).color(lamp).blending("additive");

// The beam, and its reflection in the wet street.
ribbon("beam").between([1, 4.95, 0], [1, 0, 0]).ribbon_width(6).ribbon_shape([0.05, 1]).color(lamp).blending("additive")
    .shade("=vec4(color, .22 * pow(sin(uv.y * PI), 3) * uv.x * uv.x)");
mesh("puddle", "plane").at([1, 0, 0.5]).scale(7).lit(false).color(lamp).blending("additive")
    .shade("=vec4(color, .2 * pow(smoothstep(.5, 0, length(uv - .5)), 3))");

let beam = `=
    float inside = smoothstep(.62, .2, length(position.xz - vec2(1, 0)) / max(5.1 - position.y, .01));
    return mix(vec3(.36, .48, .72), lamp * 1.6, inside);
`;

emitter("drops")
    .spawn_rate(drops).life_time(0.7).emitter_time(1)
    .position([-8..8, 7, -4..4]).velocity([-slant, -10, 0])
    .texture("blob").size(0.014).stretch(0.015..0.03).blending("additive").color(beam).opacity(0.3..1);

emitter("ripples")
    .spawn_rate(drops / 14).life_time(0.7).emitter_time(1)
    .position([-8..8, 0.01, -4..4.5])
    .orient("free").angles([90, 0, 0]).texture("ring").size([0.02, 0.3, 0.45]).blending("additive")
    .color(beam).opacity([0.8, 0.2, 0]);

emitter("spray")
    .spawn_rate(drops / 3).life_time(0.3).emitter_time(1)
    .position([-8..8, 0, -4..4.5]).cone(50, 1..2).acceleration([0, -9.8, 0])
    .texture("blob").size(0.02).blending("additive").color(beam);
