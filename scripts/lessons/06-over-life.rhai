scene().title("Curves over life").background("#10131f")
    .note("`p = age / life` runs from 0 to 1. A list of keys is spread over it.")
    .note("Each row is a graph against p.")
    .note("Try: make a puff of smoke that starts small, grows, and fades out.");
camera().position([0.2, 0, 10]).look_at([0.2, 0, 0]).orthographic(9.5);

let sizes = [
    param("first", 0.1, 0..1.2, #{ label: "Size at birth", unit: "m" }),
    param("middle", 0.9, 0..1.2, #{ label: "Size halfway", unit: "m" }),
    param("last", 0.3, 0..1.2, #{ label: "Size at death", unit: "m" }),
];
let opacities = [1, param("faded", 0, 0..1, #{ label: "Opacity at death" })];
let colors = ["#ffe066", "#ff5c8f", param("tint", "#4c7dff", #{ label: "Colour at death" })];

fn row(title, y) {
    label(title).at([-4.2, y, 0]).size(0.36).color("#aab0d6");
    emitter(title).at([-3, y, 0]).spawn_rate(2.5).life_time(4).emitter_time(4).velocity([2, 0, 0]).texture("disc").size(0.55)
}

row("size", 2.6).size(sizes);
row("opacity", 1.1).opacity(opacities);
row("colour", -0.4).color(colors);
row("all", -1.9).size(sizes).opacity(opacities).color(colors);

for p in [0, 0.5, 1] { label(`p = ${p}`).at([8 * p - 3, -3, 0]).color("#aab0d6"); }
