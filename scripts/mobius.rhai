// A Möbius band: half a turn of twist leaves it one side and one edge, which the spark takes two laps to follow.
scene().title("Möbius band").background("#0b1020").ambient(0.45).light([1, 3, 2]).bloom(0.3);
camera().position([0, 5.2, 8.5]).look_at([0, -0.3, 0]).fov(42);
node("turntable").rotation(|t| [0, 40 + 9 * t, 0]);

let width = param("width", 1.7, 0.3..2.5, #{ unit: "m" });
param("halves", 1, 0..5, #{ step: 1, label: "Half turns" });

fn around() {
    this.attach("turntable").ribbon_path("=3 * vec3(cos(p * TAU), 0, sin(p * TAU))").ribbon_closed()
        .output("ribbon3d").ribbon_twist("=180 * halves * p").ribbon_segments(360).blending("none")
}

// The pattern is the same from either edge, so it meets itself.
ribbon("band").around().ribbon_width(width).lit().shade(`=
    float across = abs(2 * uv.y - 1);
    float arrow = smoothstep(.3, .36, abs(fract(24 * p + .45 * across - t) - .5));
    vec3 body = mix(palette(p, vec3(.3, .5, .8), vec3(.25, .25, .15), vec3(1), vec3(0, .35, .1)), vec3(1), .55 * arrow);
    return mix(body, vec3(1, .78, .35), smoothstep(.86, .88, across));
`);

emitter("spark").attach("turntable").burst(1).life_time(FOREVER).emitter_time(3)
    .attribute("reach", width / 2).offset(`=
        float a = 1.4 * t, turn = halves * a / 2;
        return vec3(cos(a), 0, sin(a)) * (3 + reach * cos(turn)) - vec3(0, reach * sin(turn), 0);
    `)
    .color(rgb(1.8, 1.5, 1)).output("tube").trail_life_time(1.5).ribbon_width(0.18).ribbon_shape("taperout").ribbon_cap("round");
