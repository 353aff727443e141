// A mesh with a shader: `displace` raises the land and `shade` paints it, with functions from planet.glsl.
scene().title("Planet").background("#04050d").light([-2, 1, 1.3], rgb(1.2, 1.15, 1.05)).ambient(0.03);
camera().position([0, 1.6, 10]).look_at([0, 0, 0]).fov(38);
glsl("planet.glsl");

param("sea", 0, -0.5..0.5, #{ label: "Sea level" });
param("peaks", 0.1, 0..0.3, #{ label: "Height of the land" });

// The ground is looked up by `uv`, so it turns with the mesh.
node("tilt").rotation([8, 0, 16]);
mesh("planet", "sphere").attach("tilt").scale(3.6).rotation(|t| [0, 12 * t, 0])
    .displace("=max(land(uv) - sea, 0) * peaks")
    .shade("=paint(ground(uv) - sea, uv.y)");

emitter("air").burst(1).life_time(FOREVER).size(4.4).color("#4d9bff").blending("additive")
    .shade("=vec4(color, pow(smoothstep(1, .78, length(uv * 2 - 1)), 3) * smoothstep(.9, 0, uv.x))");

emitter("rings")
    .attach("tilt").burst(11000).life_time(FOREVER)
    .attribute("radius", "=2.8 + 2.2 * band(rand())")
    .radial_type("circlexz").radial_position("=radius").angular_velocity("=vec3(0, 60 / pow(radius, 1.5), 0)")
    .texture("blob").size(0.032).blending("additive")
    .color("=mix(vec3(1, .8, .55), vec3(.6, .55, .9), (radius - 2.8) / 2.2)").opacity(0.3..1);

emitter("stars")
    .burst(600).life_time(FOREVER).position([-16..16, -12..7, -12])
    .texture("spark").size("=.07 + .2 * pow(rand(), 8)").blending("additive");
