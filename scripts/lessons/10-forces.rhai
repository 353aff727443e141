scene().title("Forces and drag").background("#10131f")
    .note("These particles are simulated. At each step the forces add up, and `a = F / m` changes the velocity.")
    .note("Drag is `k × (wind − v)`, so it turns light things most. With no drag, all masses fly alike.")
    .note("Try: set the drag to 0. Then Ctrl-click a ball to see an arrow for each force.");
camera().position([4.8, 2.3, 10]).look_at([4.8, 2.3, 0]).orthographic(9.5);

let g = param("g", 4, 0..10, #{ step: 0.1, label: "Gravity", unit: "m/s²" });
let k = param("k", 0.5, 0..2, #{ step: 0.05, label: "Drag k", unit: "kg/s" });
let breeze = param("breeze", 0, -4..4, #{ step: 0.1, label: "Wind", unit: "m/s" });

for (ball, i) in [[0.5, "#4cb4ff"], [2, "#2fd6a5"], [10, "#ffc23d"]] {
    let name = `${ball[0]} kg`;
    label(name).at([2.8 + 2.8 * i, -0.6, 0]).size(0.4).color(ball[1]);
    emitter(name)
        .spawn_rate(5).life_time(6).emitter_time(4)
        .velocity([3.1, 6.4, 0]).mass(ball[0])
        .force(gravity(g)).force(wind([breeze, 0, 0], k))
        .update("=alive = position.y >= 0;")
        .texture("disc").size(0.2 + 0.06 * i).color(ball[1]);
}

ribbon("ground").between([-0.5, 0, -1], [10, 0, -1]).ribbon_width(0.02).color("#566089");
