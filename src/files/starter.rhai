// Open this with `sparkloom FILE`. Change a number and save:
// the picture follows at once. F1 lists the keys.
// Units are metres, seconds and degrees, and y is up.

scene().background("#0b0d14");

// A parameter is a value with a slider.
let gravity = param("gravity", 6.0, 0..20);

emitter("sparks")
    .spawn_rate(600)        // particles a second
    .life_time(1.5..2.5)    // a range: each draws its own
    .cone(20, 6..8)         // within 20° of up, at 6 to 8 m/s
    .acceleration([0, -gravity, 0])
    .texture("blob").size(0.14)
    .blending("additive")   // light adds up; try "normal"
    .color(["white", "gold", "tomato"])
    .opacity([1, 1, 0]);    // a list: from birth to death

emitter("streamers")
    .spawn_rate(2).life_time(2.5)
    .cone(30, 7..8)
    .acceleration([0, -gravity, 0])
    .color("deepskyblue").blending("additive")
    .output("ribbon").trail_life_time(0.8)
    .ribbon_width(0.2)
    // Text that starts with = is GLSL. p runs from 0 at the
    // head to 1 at the tail, and t is the time.
    .ribbon_shape(
        "=sin(p * PI) * (1 + .3 * sin(20 * p - 8 * t))"
    );
