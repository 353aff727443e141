// The effects of `embed.rs`. The program moves `torch`, sets `tint` and sends `blast`.
let tint = param("tint", "#ff8a2a");

node("torch");
send("blast");

emitter("flame")
    .source("torch").spawn_rate(700).life_time(0.8..1.6)
    .radial_type("sphere").radial_velocity(0.1..0.35).acceleration([0, 0.5, 0])
    .texture("blob").size([0.35, 0.2, 0]).blending("additive").color(tint).opacity(0.5);

// The program's floor hides particles by itself. To bounce off it, the script needs a plane in the same place.
mesh("floor", "plane").scale(30).visible(false);

emitter("sparks")
    .start_on("blast").burst(1500).life_time(1..2)
    .cone(50, 3..7).force(gravity(9.8)).collide("floor")
    .texture("blob").size(0.04).stretch(0.03).blending("additive").color(rgb(1.6, 1.4, 0.9));

emitter("mist")
    .burst(24).life_time(FOREVER).position([-4..4, 0.2, -3..3])
    .texture("smoke").size(2..3).color("#8fa8c8").opacity(0.12).soft_particles(0.8);
