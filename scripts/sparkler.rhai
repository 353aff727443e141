// A sparkler on a moving source. Sparks are born where the tip is at that moment, and are left behind.
scene().title("Sparkler").background("#0a0710").bloom(0.5);
camera().position([0, 0, 9]).look_at([0, 0, 0]).fov(42);

let pace = param("pace", 2, 0.3..4, #{ unit: "rad/s" });
let sparks = param("sparks", 2600, 200..10000, #{ step: 100, unit: "/s" });
let linger = param("linger", 2.7, 0.2..5, #{ label: "Length of the trace", unit: "s" });

// A heart. To draw by hand instead, write `let tip = "mouse";`.
let tip = node("tip").position(|t| {
    let a = t * pace;
    [3 * pow(sin(a), 3), 0.4 + 2.2 * cos(a) - 0.85 * cos(2 * a) - 0.35 * cos(3 * a) - 0.17 * cos(4 * a), 0]
});

emitter("sparks")
    .source(tip).spawn_rate(sparks).life_time(0.25..0.8).emitter_time(1)
    .radial_type("sphere").radial_velocity("=.5 + 5 * pow(rand(), 3)").drag(0.9).acceleration([0, -1.5, 0])
    .texture("blob").size(0.018).stretch(0.1).blending("additive")
    .color([rgb(1.5, 1.4, 1.2), rgb(1.4, 1, 0.5), "#ff6a1a"]).opacity([1, 0.9, 0]);

emitter("glitter")
    .source(tip).spawn_rate(500).life_time(linger * 0.5..linger).emitter_time(5)
    .radial_type("sphere").radial_velocity(0..0.3).drag(1).acceleration([0, -0.3, 0])
    .texture("spark").size("=.3 * rand() * (1 - p) * (.7 + .3 * sin(25 * age + id))").blending("additive")
    .color([rgb(1.5, 1.3, 0.9), rgb(1.4, 0.8, 0.3), "#ff3d6e"]);

ribbon("trace")
    .follow(tip).trail_life_time(linger).ribbon_segments(300).ribbon_width(0.06).ribbon_shape("taperout")
    .color([rgb(2, 1.8, 1.4), rgb(1.5, 0.8, 0.3), "#ff2d6e"]).blending("additive");

emitter("flame").attach(tip).burst(1).life_time(FOREVER)
    .texture("spark").size("=1.5 + .3 * noise(t * 25)").color(rgb(1.6, 1.4, 1.1)).blending("additive");
