// Balls that collide with each other, likewise.
let scale = 1;
let side = 3 * pow(scale, 1 / 3);
let room = [-side, -side, -side]..[side, side, side];
emitter("balls").burst(2000 * scale).life_time(FOREVER).position(room).wrap(room).radial_type("sphere").radial_velocity(1)
    .collide_self(0.12).bounce(1).output("point");
