// A fountain that splashes. Drops bounce off a ball and a pool, and each collision raises an event.
scene().title("Splash").background("#06121c").light([-1, 2, 2], "#cfe6ff").ambient(0.2);
camera().position([0, 3.6, 9]).look_at([0, 1.2, 0]).fov(40);

let speed = param("speed", 8.3, 5..11, #{ unit: "m/s" });
let bounce = param("springiness", 0.55, 0..0.9, #{ label: "Bounce" });
let water = param("water", "#4cc3ff");

mesh("pool", "plane").scale(30).visible(false);
mesh("sheen", "plane").at([1.2, 0, 0]).scale([7, 1, 4]).lit(false).texture("blob").color(water).opacity(0.2).blending("additive");
mesh("ball", "sphere").scale(1.9).position(|t| [1.05 + 0.1 * sin(t), 0.5, 0.15 * sin(1.7 * t)]).color("#ff7a45");
mesh("nozzle", "cube").scale([0.25, 0.7, 0.25]).rotation([0, 0, -22]).at([-4.1, 0.1, 0]).color("#8494a6");

emitter("jet")
    .spawn_rate(1300).life_time(2.3).emitter_time(3)
    .position([-4, 0.4, 0]).velocity([speed * 0.39, 0, 0]).cone(2, speed * 0.96..speed)
    .force(gravity(9.8)).collide("ball").collide("pool").bounce(bounce * 0.5..bounce).friction(0.1)
    .on_collision("splash", 2).on_condition("=position.y < .05 && rand() < .06", "ripple")
    .texture("blob").size(0.03..0.05).stretch(0.02).blending("additive")
    .color(["white", water, water]).opacity([0.4, 0.8, 0.8, 0]);

emitter("spray")
    .spawn_on("splash").capacity(12000).inherit(#{ velocity: 0.4 }).life_time(0.2..0.5)
    .cone(70, 0.5..2).acceleration([0, -9.8, 0])
    .texture("blob").size(0.025).blending("additive").color("#d8f2ff").opacity([0.8, 0]);

emitter("ripples")
    .spawn_on("ripple").capacity(600).life_time(1)
    .orient("free").angles([90, 0, 0]).texture("ring").size([0.05, 0.5, 0.8]).blending("additive")
    .color(water).opacity([0.5, 0.1, 0]);
