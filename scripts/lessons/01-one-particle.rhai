scene().title("One particle").background("#10131f")
    .note("A particle is a few numbers: a position, a velocity, an age and a life. It is born, moves, and is gone when its age reaches its life.")
    .note("This one covers `velocity × age`, and leaves a dot every half second.")
    .note("Try: predict where it ends if it lives for 4 s. Then pause with Space, and Ctrl-click it or press N.");
camera().position([4.3, 2.2, 10]).look_at([4.3, 2.2, 0]).orthographic(8.5);

let across = param("across", 2, 0..3, #{ step: 0.1, label: "Velocity in x", unit: "m/s" });
let up = param("up", 1, -1..2, #{ step: 0.1, label: "Velocity in y", unit: "m/s" });
let lasts = param("lasts", 3, 0.5..5, #{ step: 0.1, label: "Life", unit: "s" });

emitter("particle")
    .burst(1, lasts + 1).life_time(lasts)
    .velocity([across, up, 0])
    .texture("disc").color("#ffc23d")
    .output("quad").size(0.12).trail_interval(0.5).trail_life_time(lasts + 1).opacity(0.6)
    .output("quad").size(0.5);

// Rulers, in metres.
ribbon("x").between([0, 0, -1], [9, 0, -1]).ribbon_width(0.02).color("#566089");
ribbon("y").between([0, 0, -1], [0, 5, -1]).ribbon_width(0.02).color("#566089");
for x in 0..10 { label(`${x}`).at([x, -0.45, 0]).color("#aab0d6"); }
for y in 1..6 { label(`${y}`).at([-0.4, y, 0]).color("#aab0d6"); }
