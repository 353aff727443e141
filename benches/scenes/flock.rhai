// A flock in a box that grows with it, so that its density stays the same.
let scale = 1;
let side = 4 * pow(scale, 1 / 3);
let room = [-side, -side, -side]..[side, side, side];
emitter("birds").burst(2000 * scale).life_time(FOREVER).position(room).wrap(room).radial_type("sphere").radial_velocity(2)
    .force(separate(0.5, 6)).force(align(0.7, 1)).output("point");
