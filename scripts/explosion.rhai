// A flipbook explosion: each fireball plays the 36 cells of one picture over its life.
scene().title("Explosion").background("#0b0a12").loop_time(8);
camera().position([0, 2.4, 10.5]).look_at([0, 1.7, 0]).fov(42);

let force = param("force", 1, 0.4..2);
let smooth = param("blend_cells", true, #{ label: "Blend between cells" });

// Every part starts on this event. Click to set off another.
send("boom").every(2).on_click();

emitter("fireballs")
    .start_on("boom").burst(6).life_time(1.6..2.3)
    .position([0, 0.8, 0]).cone(85, 0.8 * force..2.2 * force).drag(1)
    .texture("../samples/fireball.webp").texture_frame([6, 6])
    .uv_mode(if smooth { "flipbook_blend" } else { "flipbook" })
    .size(2.4..3.4).scale(force).rotation(0..360).opacity([1, 1, 1, 0]);

emitter("flash")
    .start_on("boom").burst(1).life_time(0.3).position([0, 0.8, 0])
    .texture("spark").size([6, 9]).color("#ffe0b0").opacity([1, 0.2, 0]).blending("additive").sort_priority(1);

emitter("shock wave")
    .start_on("boom").burst(2000).life_time(1..1.4)
    .radial_type("circlexz").radial_velocity("=force * (9 - 3 * pow(rand(), 4))").drag(1)
    .texture("blob").size(0.04).stretch(0.02).color(["#ffe9c4", "#ff7a2e", "#7a2a60"]).opacity([1, 0.6, 0])
    .blending("additive").sort_priority(-1);

emitter("shrapnel")
    .start_on("boom").burst(70).life_time(0.9..1.7)
    .position([0, 0.6, 0]).cone(75, 4 * force..11 * force).acceleration([0, -6, 0]).drag(0.7)
    .output("ribbon").trail_life_time(0.35).ribbon_width(0.04).ribbon_shape("taperout")
    .color(["#fff3c8", "#ff9a30", "#c0260a"]).opacity("=smoothstep(1, .6, age / life)").blending("additive");
