// Large snowflakes: lit, two-sided quads that tumble, flutter, and come back at the top. One draw call makes them all.
scene().title("Snow").background("#0f2558").fog("#0f2558", 6..20).light([0.5, 1, 2], "#dfeaff").ambient(0.8);
camera().position([0, 0, 10]).look_at([0, 0, 0]).fov(45);

let flakes = param("flakes", 480, 50..3000, #{ step: 50 });
let tumble = param("tumble", 70, 0..400, #{ unit: "°/s" });
param("flutter", 0.35, 0..1.5, #{ unit: "m" });

// The whole snowfall sways as one.
node("cloud").rotation(|t| [0, 12 * sin(t / 5), 6 * sin(t / 3)]);

emitter("flakes")
    .attach("cloud").burst(flakes).life_time(FOREVER)
    .position([-11..11, -7..7, -5..7]).velocity([0, -0.9..-0.4, 0])
    .wrap([-11, -7, -5]..[11, 7, 7])
    .offset("=flutter * vec3(sin(age * 1.3 + id), 0, cos(age * .9 + id))")
    .texture("snowflake").size(0.4..0.95).color(one_of(["#dcf0ff", "#b0e0ff", "#8fc4ff"]))
    .orient("free").angles([-40..40, 0..360, 0..360]).spin([-tumble, -tumble, -tumble]..[tumble, tumble, tumble])
    .material_side("double").lit();

emitter("powder")
    .attach("cloud").burst(2500).life_time(FOREVER)
    .position([-14..14, -8..8, -9..5]).velocity([-0.1..0.2, -0.6..-0.3, 0])
    .wrap([-14, -8, -9]..[14, 8, 5])
    .texture("blob").size(0.03..0.06).blending("additive").color("#bcd6ff").opacity(0.2..0.7);
