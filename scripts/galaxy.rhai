// A spiral galaxy. Each star keeps to its own ellipse; the arms appear where neighbouring ellipses crowd.
scene().title("Galaxy").background("#03040c");
camera().position(|t| [1.5 * sin(t / 9), 5.2, 8]).look_at([0, -0.5, 0]).fov(42);

let stars = param("stars", 40000, 5000..300000, #{ step: 5000 });
param("winding", 1.25, 0..3, #{ label: "Winding of the arms" });
param("oval", 0.24, 0..0.5, #{ label: "Flatness of the orbits" });

node("disc").rotation([0, 0, 12]);

// Called with a dot, a function gets the emitter as `this`.
fn orbiting(count) {
    this.attach("disc").burst(count).life_time(FOREVER)
        .attribute("radius", "=.05 + 6 * pow(rand(), 1.3)")
        .offset(`=
            float along = rand() * TAU + t * .5 / (.6 + radius);
            vec2 q = radius * vec2(cos(along), (1 - oval) * sin(along));
            float turn = -radius * winding;
            float lift = (rand() - rand()) * (.06 + .4 * exp(-radius * radius));
            return vec3(q.x * cos(turn) - q.y * sin(turn), lift, q.x * sin(turn) + q.y * cos(turn));
        `)
        .texture("blob").blending("additive")
        .color("=mix(vec3(1, .72, .42), vec3(.35, .5, 1), smoothstep(.3, 3, radius))")
}

emitter("stars").orbiting(stars).size(0.022..0.035).opacity("=smoothstep(6.5, 3.5, radius) * (.1 + rand())");
emitter("haze").orbiting(900).size(0.25..0.45).opacity("=smoothstep(6.5, 2, radius) * .05");
emitter("nebulae").orbiting(500).texture("spark").size(0.06..0.2).color(one_of(["#ff5c9a", "#bcd4ff"]));

emitter("far stars")
    .burst(900).life_time(FOREVER).position([-22..22, -18..2, -14])
    .texture("spark").size("=.08 + .25 * pow(rand(), 8)").blending("additive").opacity(0.3..1);
