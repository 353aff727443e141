scene().title("Textures and flipbooks").background("#10131f")
    .note("The cheapest particle is one pixel. A quad is two triangles that face the camera, and a texture's alpha gives it an outline.")
    .note("A flipbook holds a film in one picture. The particle's age picks the cell.")
    .note("Try: press V and choose Wireframe. Then lengthen the life, and tick the box to smooth the jumps.");
camera().position([0, 0.3, 10]).look_at([0, 0.3, 0]).orthographic(9.5);

let side = param("side", 0.4, 0.05..1, #{ label: "Size of the quads", unit: "m" });
let lasts = param("lasts", 2.5, 0.5..12, #{ step: 0.5, label: "Life of the fireball", unit: "s" });
let blend = param("blend", false, #{ label: "Blend between cells" });

fn spray(title, x, rate) {
    label(title).at([x, 0.9, 0]).color("#aab0d6");
    emitter(title).at([x, 1.4, 0]).seed(1).spawn_rate(rate).life_time(2).emitter_time(2)
        .velocity([-0.7..0.7, 1..1.2, 0]).color(["#ffe066", "#ff5c8f"])
}

spray("points", -3.3, 1500).output("point");
spray("quads", 0, 8).size(side);
spray("textured quads", 3.3, 8).size(side).texture("star");

let sheet = "../../samples/fireball.webp";
label("the picture").at([-2, -3.05, 0]).color("#aab0d6");
emitter("sheet").at([-2, -1.2, 0]).burst(1).life_time(FOREVER).texture(sheet).size(3.3);
emitter("marker").at([-2, -1.2, 1]).burst(1, lasts).life_time(lasts).texture("ring").size(0.65).color("#4cb4ff")
    .offset("=.55 * vec3(mod(floor(p * 36), 6) - 2.5, 2.5 - floor(p * 6), 0)");

label("one cell at a time").at([2.2, -3.05, 0]).color("#aab0d6");
emitter("fireball").at([2.2, -1.2, 0]).burst(1, lasts).life_time(lasts).size(3.3)
    .texture(sheet).texture_frame([6, 6]).uv_mode(if blend { "flipbook_blend" } else { "flipbook" });
